//! Facts from the common guarantees: distinct, sorted, a permutation, a tree and the like.

use regex::Regex;

use super::super::pattern::pattern;
use super::super::structure::{Extent, Rounds};
use super::super::term::Term;
use super::super::text::Relation;
use super::relations::comparison;
use super::{Fact, Finding, Known, Phrase, Reader, Side};

impl<'a> Reader<'a> {
    pub(super) fn read_guarantees(&mut self) {
        let of_graphs = pattern!(
            r"(?<tree>\btree\b|트리|木)
            |(?<connected>\b(?:is|are|and|a|undirected|simple) connected\b(?: (?:by|with|to))?|연결 ?그래프|連結
            |(?:get|reach|reachable|travel|go|move)[a-z ]* (?:any|every|each) [a-z ]*(?:any|every|each) (?:other|another)[a-z ]*
            |from (?:any|every|each) [a-z ,]*(?:get|reach|travel|go)[a-z ]* (?:any|every|each) other
            |(?:path|route|way) between (?:any|every|each) (?:pair|two))
            |(?<acyclic>(?:directed )?acyclic graph(?: \(dag\))?|\bdag\b)
            |(?<simple>\bsimple\b|단순 ?그래프|単純)
            |(?<loops>(?:self ?-?)?loops?\b|自己ループ|to itself|with itself|루프)
            |(?<doubles>(?:multiple|multi|parallel|duplicate|double|repeated) ?-?(?:edges|roads)|多重辺|중복 간선|같은 (?:간선|도로)[가-힣 ]+(?:한 번만|않|없)
            |(?:at most|no more than) one (?:direct )?(?:edge|road|street|connection))"
        );
        for phrase in self.take(of_graphs) {
            let facts = self.graph_facts(&phrase);
            self.settle(&phrase, facts);
        }
        let of_values = pattern!(
            r"(?<permutation>permutations?|순열|順列|並び?べ?替え)
            |(?<rising>non ?-?(?:decreasing|descending)|비내림차순|감소하지 않는|広義単調増加)
            |(?<falling>non ?-?(?:increasing|ascending)|비오름차순|증가하지 않는|広義単調減少)
            |(?<strict>strictly )?(?:(?<rising2>(?<strict2>increasing)|ascending|오름차순|증가하는 순|昇順)|(?<falling2>(?<strict3>decreasing)|descending|내림차순|降順))
            |(?<distinct>\b(?:distinct|different|unique)\b|\bno two [a-z ]*(?:same|equal|coincide)|서로 ?다[르른]|모두 다[르른]
            |중복되(?:지|어 있지) ?않|중복[은이]? 없|같은 경우는 없|중복되는 [가-힣]+ 없|같은 [가-힣 ]+(?:두 번|여러 번)[가-힣 _]+(?:않|없)|相?異なる|互いに異な)
            |(?<balanced>(?:is|are) an? (?:valid|correct|regular|balanced) (?:parenthes[ie]s|bracket) (?:sequence|string))
            |(?<even>\b(?:is|are|an) even\b|짝수|偶数)|(?<odd>\b(?:is|are|an) odd\b|홀수|奇数)
            |(?<prime>\b(?:is|are|a) prime\b|素数|소수이)|\ba multiple of (?<divisor1><c>)|(?<divisor2><c>) ?(?:의 배수|の倍数)"
        );
        for phrase in self.take(of_values) {
            let facts = self.value_facts(&phrase).filter(|_| !self.is_story(phrase.sentence));
            self.settle(&phrase, facts);
        }
    }

    /// Adds the facts, or leaves the phrase unread if there are none.
    fn settle(&mut self, phrase: &Phrase, facts: Option<Vec<Fact>>) {
        match facts {
            Some(facts) => facts.into_iter().for_each(|fact| self.add(phrase.sentence, fact)),
            None => self.untake(phrase),
        }
    }

    /// Each pair of fields that can be the ends of edges.
    fn edges(&self) -> Vec<[&'a Known<'a>; 2]> {
        let is_end = |known: &Known| {
            !known.is_text && known.field.extent == Extent::One && known.column_of.is_some()
        };
        let pairs = self.fields.all.windows(2).filter(|pair| {
            pair.iter().all(is_end)
                && pair[0].row[0].name == pair[0].field.name
                && std::ptr::eq(pair[0].row, pair[1].row)
        });
        pairs.map(|pair| [&pair[0], &pair[1]]).collect()
    }

    fn graph_facts(&self, phrase: &Phrase) -> Option<Vec<Fact>> {
        let vertices = |edge: &[&Known; 2]| match edge[0].column_of? {
            Rounds::Count(count) => {
                Some(count.clone().plus(1)).filter(|vertices| vertices.base().is_some())
            }
            _ => None,
        };
        let holds = |predicate, edge: &[&Known; 2]| {
            Fact::Condition(Term::Call(predicate, edge.map(|end| end.field.term()).to_vec()))
        };
        let edges = self.edges();
        if phrase.group("tree").is_some()
            || (phrase.group("connected").is_some() && vertices(edges.first()?).is_some())
        {
            let mut facts = Vec::new();
            for (edge, vertices) in edges.iter().filter_map(|edge| Some((edge, vertices(edge)?))) {
                facts.extend(edge.iter().flat_map(|end| self.numbering(end, &vertices)));
                facts.push(holds("tree", edge));
            }
            return Some(facts).filter(|facts| !facts.is_empty());
        }
        let edge = edges.first()?;
        let skeleton = &self.sentences[phrase.sentence].skeleton;
        let is_denied =
            pattern!(r"\b(?:no|not|without|neither)\b|n't|없|않|ない|ません|한 번만|at most one")
                .is_match(skeleton);
        let is_of_graph = pattern!("graph|그래프|グラフ").is_match(skeleton);
        let is_given = !self.is_story(phrase.sentence)
            || (is_of_graph
                && pattern!("given|there is|have|주어|与え|あります").is_match(skeleton));
        let is_directed = self.sentences.iter().any(|sentence| {
            pattern!(r"\bdirected|one-way|단방향|유향|有向").is_match(&sentence.skeleton)
        });
        let no_loops =
            Fact::Condition(Term::binary("!=", edge[0].field.term(), edge[1].field.term()));
        match phrase.groups.first()?.0 {
            _ if !is_given => None,
            "connected" => {
                let is_of_two = pattern!(" (?:by|with|to)$").is_match(phrase.group("connected")?);
                (!is_of_two && !is_directed).then(|| vec![holds("connected", edge)])
            }
            "acyclic" => is_directed.then(|| vec![holds("dag", edge)]),
            "simple" if !is_of_graph => None,
            "loops" | "doubles" if !is_denied => None,
            "loops" => Some(vec![no_loops]),
            "simple" if is_directed => Some(vec![no_loops, holds("distinct", edge)]),
            _ if is_directed => Some(vec![holds("distinct", edge)]),
            _ => Some(vec![holds("simple", edge)]),
        }
    }

    /// The bounds of a field that numbers `count` things, where it has none.
    fn numbering(&self, known: &Known, count: &Term) -> Vec<Fact> {
        let first = i128::from(known.seen.values.is_none_or(|(least, _)| least > 0));
        let own = known.field.term();
        let mut facts = Vec::new();
        if !self.is_bounded(&own, Side::Low) {
            facts.extend(comparison(Term::Number(first), Relation::AtMost, own.clone()));
        }
        // A constant such as `p_i ≤ 50` says less than the count does.
        let is_counted = |finding: &Finding| matches!(&finding.fact, Fact::AtMost { small, big, .. } if *small == own && !big.names().is_empty());
        if !known.is_text && !self.findings.iter().any(is_counted) {
            facts.extend(comparison(own, Relation::AtMost, count.clone().plus(first - 1)));
        }
        facts
    }

    fn value_facts(&self, phrase: &Phrase) -> Option<Vec<Fact>> {
        let names = self.names(phrase);
        let mut fields = self.fields_of(&names, phrase);
        let holds = |predicate, term| Fact::Condition(Term::call(predicate, term));
        if let Some(group) = ["even", "odd", "prime", "divisor"]
            .into_iter()
            .find(|group| phrase.group(group).is_some())
        {
            let is_direct = !self.names_after(phrase).is_empty()
                || pattern!(r"<v> ?(?:<r>|[()_ ]|은|는|は|is|are|항상|모두|의)*$")
                    .is_match(self.clause_before(phrase));
            let divisor = self.sentences[phrase.sentence]
                .terms(phrase.group("divisor").unwrap_or_default())
                .pop();
            let divisor = divisor.cloned().unwrap_or(Term::Number(2));
            let parity = |known: &&Known| match group {
                "prime" => holds("prime", known.field.term()),
                _ => Fact::Condition(Term::binary(
                    "=",
                    Term::binary("%", known.field.term(), divisor.clone()),
                    Term::Number((group == "odd").into()),
                )),
            };
            return (is_direct && !fields.is_empty()).then(|| fields.iter().map(parity).collect());
        }

        if phrase.group("balanced").is_some() {
            let texts = fields.iter().filter(|known| known.is_text);
            let facts: Vec<_> = texts.map(|known| holds("balanced", known.field.term())).collect();
            return Some(facts).filter(|facts| !facts.is_empty());
        }
        let is_distinct = phrase.group("distinct").is_some();
        let is_tuple = matches!(names[..], [Term::Call("", _)]);
        let are_singles = fields.len() > 1 && fields.iter().all(|known| !known.field.is_list());
        if names.len() > 1 && names.iter().any(|name| matches!(name, Term::Call("", _))) {
            return None;
        }
        if is_distinct
            && are_singles
            && !is_tuple
            && (!fields[0].is_many() || !self.names_after(phrase).is_empty())
        {
            let pairs = fields
                .iter()
                .enumerate()
                .flat_map(|(index, a)| fields[..index].iter().map(move |b| (b, a)));
            return Some(
                pairs
                    .map(|(a, b)| {
                        Fact::Condition(Term::binary("!=", a.field.term(), b.field.term()))
                    })
                    .collect(),
            );
        }
        fields.retain(|known| known.is_many() || known.is_text);
        if fields.is_empty() {
            let is_count =
                pattern!("number of|개수|종류|個数").is_match(self.clause_before(phrase));
            fields = self.implied(phrase, |known| known.is_many() && !is_count);
            let first = fields.first()?;
            fields.iter().all(|known| std::ptr::eq(known.row, first.row)).then_some(())?;
        }
        if is_distinct && fields.len() > 1 && fields.iter().all(|known| !known.field.is_list()) {
            let mentions =
                |words: &Regex| words.is_match(&self.sentences[phrase.sentence].skeleton);
            // With two points on a line, it is those that differ, and not the lines.
            let is_of_ends = fields.len() == 4 && mentions(pattern!("점|points"));
            let is_pairs = is_tuple
                || (mentions(pattern!("pairs|points|edges|position|좌표|위치|점|쌍"))
                    && !is_of_ends);
            let tuple =
                Term::Call("distinct", fields.iter().map(|known| known.field.term()).collect());
            return is_pairs.then(|| vec![Fact::Condition(tuple)]);
        }
        if names.is_empty() && fields.len() > 1 {
            return None;
        }
        let mut facts = Vec::new();
        for known in fields {
            let list = known.field.term();
            if phrase.group("permutation").is_some() {
                // A permutation of another list has that list's values.
                let after = &self.unread[phrase.sentence][phrase.end..];
                let other = pattern!("^ of (?:the |array )*(<v>)").captures(after);
                let other = other.map(|found| self.sentences[phrase.sentence].terms(&found[1]));
                if self
                    .fields_of(&other.unwrap_or_default(), phrase)
                    .iter()
                    .any(|other| other.is_many() || other.is_text)
                {
                    return None;
                }
                facts.extend(self.numbering(known, known.count()?));
                facts.push(holds("distinct", list));
                continue;
            }
            facts.extend(phrase.group("rising").map(|_| holds("sorted", list.clone())));
            facts.extend(phrase.group("falling").map(|_| holds("sorted", list.clone().negated())));
            facts.extend(
                (is_distinct || phrase.group("strict").is_some()).then(|| holds("distinct", list)),
            );
        }
        Some(facts)
    }
}
