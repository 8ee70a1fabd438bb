//! Facts from formulas such as `1 ≤ l ≤ r ≤ n`, which read alike in every language.

use super::super::pattern::pattern;
use super::super::term::Term;
use super::super::text::{Chain, Relation, Section};
use super::{Fact, Reader, Side};

impl Reader<'_> {
    /// The story's formulas are about much else, so they only give bounds that are missing.
    pub(super) fn read_chains(&mut self, is_story: bool) {
        for (index, sentence) in self.sentences.iter().enumerate() {
            if self.is_story(index) != is_story {
                continue;
            }
            let is_hedged = is_hedged(&self.unread[index]);
            let mut distinct = Vec::new();
            for chain in sentence.chains(&self.unread[index]) {
                let is_range = chain.groups.len() > 2;
                let is_remark = chain.relations == [Relation::Equal]
                    && sentence.section != Section::Constraints
                    && !pattern!(r"guarantee|보장|\([^()]*<r>[^()]*<r>")
                        .is_match(&sentence.skeleton);
                if self.is_about_indices(chain) || is_remark {
                    continue;
                }
                let Some(facts) = self.chain_facts(chain, index) else {
                    self.doubt(index);
                    continue;
                };
                match &facts[..] {
                    _ if is_story => self.add_missing(index, facts, is_range),
                    [Fact::Condition(Term::Call("distinct", lists))] if is_hedged => {
                        distinct.extend(lists.clone())
                    }
                    _ if is_hedged && !is_range || is_for_some_tests(&sentence.skeleton) => {
                        self.doubt(index)
                    }
                    _ => facts.into_iter().for_each(|fact| self.add(index, fact)),
                }
            }
            // "x_i ≠ x_j or y_i ≠ y_j" is about the pairs.
            if !distinct.is_empty() {
                self.add(index, Fact::Condition(Term::Call("distinct", distinct)));
            }
        }
    }

    fn add_missing(&mut self, sentence: usize, facts: Vec<Fact>, is_range: bool) {
        let is_missing = |fact: &Fact| match fact {
            Fact::AtMost { small, big, .. } if small.names().is_empty() => {
                is_range && !self.is_bounded(big, Side::Low)
            }
            Fact::AtMost { small, big, .. } => {
                (is_range || big.names().is_empty()) && !self.is_bounded(small, Side::High)
            }
            _ => false,
        };
        if facts.iter().any(is_missing) {
            facts.into_iter().for_each(|fact| self.add(sentence, fact));
        }
    }

    /// Takes the `-1` out of "a = -1 or 1 ≤ a ≤ n", so that the rest reads as a plain range.
    pub(super) fn read_exceptions(&mut self) {
        let either = pattern!(
            r"(?<first><r>),? ?(?:or|または|또는|もしくは) ?(?<second><r>)
            |(?<name><v>) (?:is )(?:either )?(?<value><c>) or (?:an integer)?"
        );
        for phrase in self.take(either) {
            let sentence = &self.sentences[phrase.sentence];
            let whole = &sentence.skeleton[phrase.start..phrase.end];
            let chains = sentence.chains(whole);
            let equation = chains.iter().position(|chain| chain.relations == [Relation::Equal]);
            let (name, value, kept) = match (equation, &sentence.terms(whole)[..]) {
                (Some(at), _) if chains[1 - at].groups.len() > 2 => (
                    &chains[at].groups[0][0],
                    &chains[at].groups[1][0],
                    phrase.group(["second", "first"][at]),
                ),
                (_, [name, value]) if whole.ends_with("integer") => {
                    (*name, *value, phrase.group("name"))
                }
                _ => {
                    self.untake(&phrase);
                    continue;
                }
            };
            self.put_back(&phrase, kept.unwrap_or_default());
            match (&self.fields.named(name, phrase.sentence)[..], value.constant()) {
                _ if self.is_story(phrase.sentence) => {}
                ([known], Some(value)) => {
                    self.add(phrase.sentence, Fact::Exception(known.field.name.clone(), value))
                }
                _ => self.doubt(phrase.sentence),
            }
        }
    }

    fn is_about_indices(&self, chain: &Chain) -> bool {
        let terms = || chain.groups.iter().flatten();
        let is_subscript = |term: &Term| {
            let used =
                self.sentences.iter().flat_map(|sentence| sentence.chains(&sentence.skeleton));
            ["i", "j"].map(Term::name).contains(term)
                || used
                    .flat_map(|chain| chain.groups.iter().flatten())
                    .any(|name| name.subscripts().contains(term))
        };
        terms().any(|term| self.fields.is_index(term) && is_subscript(term))
            && terms().all(|term| term.subscripts().is_empty())
    }

    fn chain_facts(&self, chain: &Chain, sentence: usize) -> Option<Vec<Fact>> {
        let mut facts = Vec::new();
        let chain = self.without_run(chain, sentence, &mut facts)?;
        for (pair, relation) in chain.groups.windows(2).zip(&chain.relations) {
            for (left, right) in
                pair[0].iter().flat_map(|left| pair[1].iter().map(move |right| (left, right)))
            {
                facts.extend(self.pair_facts(left, *relation, right, sentence)?);
            }
        }
        Some(facts)
    }

    /// Takes `a_1 < a_2 < … < a_n` or `a_i ≠ a_j` out of a chain, and leaves `a` in its place.
    fn without_run(&self, chain: &Chain, sentence: usize, facts: &mut Vec<Fact>) -> Option<Chain> {
        let list = |group: &Vec<Term>| match &self.fields.named(group.first()?, sentence)[..] {
            [known] if group.len() == 1 && !group[0].subscripts().is_empty() && known.is_many() => {
                Some(known.field.term())
            }
            _ => None,
        };
        let lists: Vec<_> = chain.groups.iter().map(list).collect();
        let ends = lists.iter().enumerate().find_map(|(start, list)| {
            let end = lists.iter().rposition(|other| list.is_some() && other == list)?;
            Some((start, end, list.clone()?)).filter(|_| end > start)
        });
        let Some((start, end, list)) = ends else { return Some(chain.clone()) };
        let (first, last) = (&chain.groups[start][0], &chain.groups[end][0]);
        let position = |name: &Term| {
            name.subscripts().last()?.value(&|name| {
                Some(match name {
                    "i" => 10,
                    "j" => 20,
                    _ => 1000,
                })
            })
        };
        let is_general = first.subscripts().iter().any(|index| !index.names().is_empty())
            || chain.groups[start..end].contains(&vec![Term::Dots]);
        let is_adjacent = position(first)?.abs_diff(position(last)?) == 1;
        let rising =
            if position(first)? < position(last)? { list.clone() } else { list.clone().negated() };
        let holds = |predicate, term: &Term| Fact::Condition(Term::call(predicate, term.clone()));
        match chain.relations[start] {
            _ if !is_general => return Some(chain.clone()),
            _ if chain.relations[start..end]
                .iter()
                .any(|other| *other != chain.relations[start]) =>
            {
                return None;
            }
            Relation::Below => facts.extend([holds("sorted", &rising), holds("distinct", &list)]),
            Relation::AtMost => facts.push(holds("sorted", &rising)),
            Relation::Unequal if !is_adjacent => facts.push(holds("distinct", &list)),
            Relation::Equal if first.subscripts().iter().rev().eq(last.subscripts()) => {
                facts.push(holds("symmetric", &list))
            }
            _ => return None,
        }
        let mut rest = chain.clone();
        rest.groups.splice(start..=end, [vec![Term::name(first.base()?)]]);
        rest.relations.drain(start..end);
        // In `0 = a_1 < … < a_n`, only the first is zero.
        for (side, element) in [(start.checked_sub(1), first), (Some(start), last)] {
            if let Some(at) = side.filter(|at| rest.relations.get(*at) == Some(&Relation::Equal)) {
                let other = &rest.groups[if at < start { at } else { at + 1 }][0];
                facts.extend(self.pair_facts(element, Relation::Equal, other, sentence)?);
                rest.relations[at] = Relation::AtMost;
            }
        }
        Some(rest)
    }

    fn pair_facts(
        &self,
        left: &Term,
        relation: Relation,
        right: &Term,
        sentence: usize,
    ) -> Option<Vec<Fact>> {
        let has_index =
            |term: &Term| term.names().iter().any(|name| self.fields.is_index(&Term::name(name)));
        match (left, relation, right) {
            (Term::Call("", left), Relation::Unequal, Term::Call("", right)) => {
                return Some(vec![self.unequal_tuples(left, right, sentence)?]);
            }
            (_, Relation::Member, Term::Call("set", members))
                if members
                    .iter()
                    .all(|member| matches!(member, Term::Number(_) | Term::Text(_))) =>
            {
                let fields =
                    Some(self.fields.named(left, sentence)).filter(|found| !found.is_empty())?;
                return Some(
                    fields
                        .iter()
                        .map(|known| Fact::Members(known.field.name.clone(), members.clone()))
                        .collect(),
                );
            }
            (_, Relation::Member, _) => return None,
            _ if has_index(right) && !left.subscripts().is_empty() => {
                return self.below_index(left, relation, right, sentence);
            }
            _ if self.fields.is_index(left) && right.subscripts().is_empty() => {
                return Some(Vec::new());
            }
            _ => {}
        }
        // Subscripts that differ, as in `r_i < l_j`, do not pair up elements.
        if let ([.., own], [.., other]) = (left.subscripts(), right.subscripts())
            && own != other
            && own.constant().is_none()
        {
            return None;
        }
        let mut facts = Vec::new();
        for left in self.fields.resolve(left, sentence)? {
            for right in self.fields.resolve(right, sentence)? {
                facts.extend(comparison(left.clone(), relation, right));
            }
        }
        Some(facts)
    }

    /// `p_i < i`, which also keeps `p_i` below the last index.
    fn below_index(
        &self,
        element: &Term,
        relation: Relation,
        limit: &Term,
        sentence: usize,
    ) -> Option<Vec<Fact>> {
        fn with_index(term: &Term, index: &Term, value: &Term) -> Option<Term> {
            if term == index {
                Some(value.clone())
            } else {
                term.map(|operand| with_index(operand, index, value))
            }
        }
        let [known] = self.fields.named(element, sentence)[..] else { return None };
        let [index] = element.subscripts() else { return None };
        let offset = known.field.first_index.checked_sub(1)?;
        let own = with_index(limit, index, &Term::call("index", known.field.term()).plus(offset))?;
        let mut facts =
            comparison(known.field.term(), relation, self.fields.resolve_one(&own, sentence)?);
        let is_shifted_index = (-1..=1).any(|shift| index.clone().plus(shift) == *limit);
        if is_shifted_index && matches!(relation, Relation::Below | Relation::AtMost) {
            let last = known.count()?.clone().plus(offset.checked_add(limit.value(&|_| Some(0))?)?);
            facts.extend(comparison(known.field.term(), relation, last));
        }
        Some(facts)
    }

    fn unequal_tuples(&self, left: &[Term], right: &[Term], sentence: usize) -> Option<Fact> {
        let resolved = |terms: &[Term]| {
            terms
                .iter()
                .map(|term| self.fields.resolve_one(term, sentence))
                .collect::<Option<Vec<_>>>()
        };
        let (left, right) = (resolved(left)?, resolved(right)?);
        if left == right {
            return Some(Fact::Condition(Term::Call("distinct", left)));
        }
        if left.len() == 2 && left.iter().rev().eq(&right) {
            return Some(Fact::Condition(Term::Call("simple", left)));
        }
        let differences = left.into_iter().zip(right).map(|(a, b)| Term::binary("!=", a, b));
        differences.reduce(|a, b| Term::binary("or", a, b)).map(Fact::Condition)
    }
}

pub fn comparison(left: Term, relation: Relation, right: Term) -> Vec<Fact> {
    let at_most = |small: &Term, big: &Term| Fact::AtMost {
        small: small.clone(),
        big: big.clone(),
        is_strict: relation == Relation::Below,
    };
    let is_plain = |term: &Term| {
        matches!(term, Term::Call("len", _))
            || (term.base().is_some() && term.subscripts().is_empty())
    };
    match (relation, &left) {
        _ if left.names().is_empty() && right.names().is_empty() => Vec::new(),
        (Relation::Below | Relation::AtMost, Term::Call("abs", inner)) if is_plain(&inner[0]) => {
            vec![at_most(&right.clone().negated(), &inner[0]), at_most(&inner[0], &right)]
        }
        (Relation::Below | Relation::AtMost, _) => vec![at_most(&left, &right)],
        (Relation::Equal, _) if is_plain(&left) && !matches!(right, Term::Text(_)) => {
            vec![at_most(&left, &right), at_most(&right, &left)]
        }
        (Relation::Equal, _) => vec![Fact::Condition(Term::binary("=", left, right))],
        (Relation::Unequal | Relation::Member, _) => {
            vec![Fact::Condition(Term::binary("!=", left, right))]
        }
    }
}

/// Whether the sentence's formulas may hold only in some case.
fn is_hedged(skeleton: &str) -> bool {
    pattern!(
        r"\b(?:if|when|unless|either|otherwise|exists?|at least one|such that)\b|<r>,? or\b|\bor <r>
        |<r> ?(?:또는|이거나|이면|라면|인 경우|일 때|인 |または|ならば|なら|のとき|を満たす.*存在)|少なくとも"
    ).is_match(skeleton)
}

pub fn is_for_some_tests(skeleton: &str) -> bool {
    pattern!(r"<c> ?%|<c> points|subtask|서브태스크|부분 ?점수|部分点|<c> ?点").is_match(skeleton)
}
