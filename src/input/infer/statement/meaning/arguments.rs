//! Decides which sentences say more about a function's arguments than was understood.
//!
//! Such a statement has no input section to explain, so nearly every constraint must give a fact.

use super::super::pattern::pattern;
use super::super::text::Section;
use super::leftovers::filler;
use super::{Fact, Finding, Reader};

/// Whether the text has a word by which a story restricts what is given.
pub fn restricts(text: &str) -> bool {
    pattern!(
        r"(?i:\b(?:distinct|unique|no two|sorted|permutation|(?:in|de)creasing|(?:a|de)scending|overlap(?:ping)?|disjoint|valid|balanced|tree|acyclic|dag|(?:is|a|are) connected|in the (?:following )?format
        |complete|perfect|full|palindrom(?:e|ic)|even|odd|prime|rotated|exactly (?:one|two|once|twice)|at (?:most|least) (?:one|once)|twice|without|convex|duplicates?
        |guaranteed?|assume|always|never|there (?:is|are) no|no (?:self|cycles?|leading|repeated|node|vertex|spaces?))\b)
        |서로 ?다른|중복|정렬된|오름차순|내림차순|순열|트리|항상|보장|가정|없습니다|주어지지 않"
    )
    .is_match(text)
}

impl Reader<'_> {
    pub(super) fn says_more_of_arguments(&self, index: usize) -> bool {
        let (sentence, unread) = (&self.sentences[index], &self.unread[index]);
        let has_facts = self.used.contains(&index);
        match sentence.section {
            Section::Story => false,
            Section::Input if has_facts => restricts(
                &pattern!("guaranteed?|assume|there (?:is|are) no")
                    .replace_all(&self.news(unread), ""),
            ),
            Section::Input => restricts(&self.news(unread)),
            Section::Constraints if sentence.is_cut => true,
            Section::Constraints if has_facts || pattern!("<r>").is_match(unread) => {
                self.has_remainder(index) || self.has_no_subject(index)
            }
            Section::Constraints => !is_harmless(unread),
        }
    }

    /// A premise without the words whose facts the draft has already.
    fn news(&self, premise: &str) -> String {
        let words = [
            (pattern!(r"(?:\ba )?connected|\btree|acyclic|no cycles?|no self"), &["tree"][..]),
            (pattern!("sorted|(?:in|de)creasing|(?:a|de)scending"), &["sorted"]),
            (pattern!("distinct|unique|permutation"), &["distinct"]),
            (pattern!(r"(?:\ba|is|are) connected"), &["connected"]),
        ];
        words.into_iter().fold(premise.to_owned(), |text, (words, predicates)| {
            let is_stated = |finding: &Finding| matches!(&finding.fact, Fact::Condition(condition) if condition.calls(predicates));
            if self.findings.iter().any(is_stated) { words.replace_all(&text, "").into_owned() } else { text }
        })
    }

    fn has_remainder(&self, index: usize) -> bool {
        let unread = &self.unread[index];
        let is_of_graph = self
            .facts_of(index)
            .any(|fact| matches!(fact, Fact::Condition(condition) if condition.names().len() == 2));
        let more_filler = pattern!(
            r"\b(?:will|range|arrays?|made|up|represents?|guarantee|comprised|possible|where|nodes?|brackets|round|parentheses|between|connecting|vertex|cities|positions|generated|such)\b
            |으?로만|정수형?|자연수|문자열?|배열|이?차원|원소|알파벳|영어|영문|숫자|길이|크기|범위|형태|형식|임의|모두|모든|전부|각각|항상|구성|이루어|주어|포함|담고|담긴|사이|또는|혹은|그리고|값|개|수|단"
        );
        let rest = filler().replace_all(unread, "");
        let rest = more_filler.replace_all(&rest, "");
        // "The sum of a and b" is one sum, where the reader makes two.
        let is_miscounted =
            pattern!(r"number of|\bsum of [a-z ]*<v>,? (?:and )?<v>").is_match(unread);
        is_miscounted
            || restricts_in_korean(&rest)
            || pattern!(r"[a-z≤<≥>≠=\\]|<q>").is_match(&rest)
            || pattern!("<c>").is_match(&rest) && !pattern!("<c>차원").is_match(unread)
            || !is_of_graph && pattern!(r"\b(?:no|not)\b").is_match(unread)
    }

    /// Whether a bound in words went to the only field that lacked one, with no name to show it.
    fn has_no_subject(&self, index: usize) -> bool {
        let sentence = &self.sentences[index];
        let terms = sentence.terms(&sentence.skeleton);
        let named: Vec<_> = terms.iter().flat_map(|term| term.names()).collect();
        let is_named = |name: &&str| named.contains(name);
        sentence.chains(&sentence.skeleton).is_empty()
            && self.facts_of(index).any(|fact| match fact {
                Fact::AtMost { small, big, .. } => {
                    !small.names().iter().chain(&big.names()).any(is_named)
                }
                _ => false,
            })
    }

    fn facts_of(&self, index: usize) -> impl Iterator<Item = &Fact> {
        let own = self.findings.iter().filter(move |finding| finding.sentence == index);
        own.map(|finding| &finding.fact)
    }
}

/// A Korean remainder is mostly a name for what is bounded, so only certain words count.
fn restricts_in_korean(text: &str) -> bool {
    pattern!(
        "않|없|다[르른]|중복|적어도|최소|최대|이상|이하|정확히|유일|짝수|홀수|배수|정렬|순열|트리|보다|같|경우|합[은이]|번씩|한 번|공백|제곱|지수|순서대로 [^(]*담|만 "
    )
    .is_match(text)
}

/// Whether a constraint that gave no fact only names a type, explains, or speaks of the answer.
fn is_harmless(unread: &str) -> bool {
    let is_remark = pattern!(
        r"^(?:<names>|[ _.,;:-]|\b(?:all|the|an?|is|are|integers?|values?|either|true|false|or|and|given|graph|there)\b|[은는]|모두|정수|입니다|형태|형식|의|로|이루어져|있습니다)*$
        |^answers within|this question is the same|^(?:could|can) you|\?$"
    );
    let is_explanation = pattern!(
        r"의미합니다|나타냅니다|뜻입니다|^<v>[은는] .*(?:번째|번|[는할된의한]) [가-힣 ]+입니다"
    );
    is_remark.is_match(unread)
        || is_explanation.is_match(unread)
            && !restricts_in_korean(unread)
            && !pattern!("<q>|형식|형태").is_match(unread)
}
