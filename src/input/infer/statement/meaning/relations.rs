//! What one chain of relations says about the fields.

use super::super::term::Term;
use super::super::text::{Chain, Relation};
use super::{Fact, Reader};

impl Reader<'_> {
    /// The facts, and whether they are all that the chain says.
    pub(super) fn chain_facts(&self, chain: &Chain, sentence: usize) -> (Vec<Fact>, bool) {
        let mut facts = Vec::new();
        let Some(chain) = self.without_run(chain, sentence, &mut facts) else {
            return (Vec::new(), false);
        };
        let mut is_whole = true;
        for (pair, relation) in chain.groups.windows(2).zip(&chain.relations) {
            let pairs =
                pair[0].iter().flat_map(|left| pair[1].iter().map(move |right| (left, right)));
            for (left, right) in pairs {
                match self.pair_facts(left, *relation, right, sentence) {
                    Some(more) => facts.extend(more),
                    None => is_whole = false,
                }
            }
        }
        (facts, is_whole)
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
            (end > start).then_some((start, end, list.clone()?))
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
            _ if lists[start..end].iter().flatten().any(|other| *other != list) => return None,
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
            (_, Relation::Unequal, _) if self.fields.is_index(left) => {
                return self.below_index(right, relation, left, sentence);
            }
            _ => {}
        }
        // Subscripts that differ, as in `r_i < l_j`, do not pair up elements.
        let mut running = [left.last_subscripts(), right.last_subscripts()].concat();
        running.retain(|index| {
            index.names().iter().any(|name| self.fields.is_index(&Term::name(name)))
        });
        if running.windows(2).any(|pair| pair[0] != pair[1]) {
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
            match term {
                _ if term == index => Some(value.clone()),
                Term::Binary(sign @ ("+" | "-"), left, right)
                    if let Term::Number(shift) = **right =>
                {
                    Some(with_index(left, index, value)?.plus(if *sign == "+" {
                        shift
                    } else {
                        shift.saturating_neg()
                    }))
                }
                _ => term.map(|operand| with_index(operand, index, value)),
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
        _ if left == right || (left.names().is_empty() && right.names().is_empty()) => Vec::new(),
        (Relation::Equal, Term::Call("sum", _)) => {
            vec![at_most(&left, &right), Fact::Condition(Term::binary("=", left.clone(), right))]
        }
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
