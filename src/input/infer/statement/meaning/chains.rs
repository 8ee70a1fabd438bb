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
                let (facts, is_whole) = self.chain_facts(chain, index);
                if !is_whole {
                    self.doubt(index);
                }
                match &facts[..] {
                    _ if is_story && !is_whole => {}
                    // What stands beside a range that was taken is a constraint too.
                    _ if is_story && self.used.contains(&index) => {
                        self.unsure.extend(is_hedged.then_some(index));
                        facts.into_iter().for_each(|fact| self.add(index, fact))
                    }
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
        let is_open = |term: &Term, side| {
            self.fields.all.iter().any(|known| known.measure() == *term)
                && !self.is_bounded(term, side)
        };
        let is_missing = |fact: &Fact| match fact {
            Fact::AtMost { small, big, .. } if small.names().is_empty() => {
                is_range && is_open(big, Side::Low)
            }
            Fact::AtMost { small, big, .. } => {
                (is_range || big.names().is_empty()) && is_open(small, Side::High)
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
            r"(?<first><r>),? ?(?:or|または|또는|もしくは|あるいは) ?(?<second><r>)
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
        let is_free = |index: &Term| {
            terms().all(|term| {
                !term.last_subscripts().contains(&index) && !term.subscripts().contains(index)
            })
        };
        terms().any(|term| self.fields.is_index(term) && is_free(term))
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
