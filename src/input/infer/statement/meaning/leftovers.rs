//! Decides which sentences say more about the input than was understood.

use std::collections::BTreeSet;

use regex::Regex;

use super::super::pattern::pattern;
use super::super::structure::{is_about_lines, is_format_line};
use super::super::text::Section;
use super::{Fact, Reader};

/// Clauses that allow something, and so forbid nothing.
fn permissions() -> &'static Regex {
    pattern!(
        r"(?:not necessarily|not guaranteed|\b(?:may|can|might) (?:contain|coincide|be equal|be the same|be (?:multiple|several|more)|have (?:multiple|self|loops|repeated|duplicate)))[a-z ,-]*
        |(?:it is (?:possible|allowed) that|please,? (?:do not|don't)|it is preferred|hacks are)[^.]*
        |[가-힣 ]*(?:수도 있|[을일될질할올] 수 있(?:다|습니다))[가-힣]*|[^、。]*とは限(?:らない|りません)"
    )
}

/// Words that restrict the input, wherever they stand.
fn restrictions() -> &'static Regex {
    pattern!(
        r"\b(?:distinct|different|unique|no two|exactly (?:one|once)|at (?:least|most)|exceeds?|even|odd|prime|divisible|multiple of|sorted|chronological|clockwise|lexicographical(?:ly)?|equal lengths?|same length
        |permutation|tree|acyclic|cycles?|always|never|cannot|valid|correct|leading zero(?:e?s)?|convex|polygon|coincide|at most once|no|assume|(?:neither|nor|so) (?:does|is)|sum of <v>)\b
        |[≤<≥>≠]|\[formula|서로 ?다|다르|중복|항상|반드시|않|없|적어도|이상|이하|정확히|유일|하나만|짝수|홀수|배수|정렬|순열|트리|다각형|보다|뿐|만 주어|겹치
        |한 ?번씩|번만|고유한|모두 같|[은는이가] 같[고다으]|증가하|감소하|무조건|올바른|유효한|날짜|문제 설명|조건을 만족|(?:[은운른]|큰) 순서|(?:described|defined) above
        |異な|必ず|ない|ません|少なくとも|ちょうど"
    )
}

/// What may be left of a constraint once its bounds, alphabets and guarantees are taken out.
pub fn filler() -> &'static Regex {
    pattern!(
        r"\b(?:all|an?|the|and|or|is|are|be|of|in|on|for|each|every|any|both|it|its|that|whose|which|with|to|as|by|from|over|across|there|then|if
        |inputs?|given|values?|numbers?|integers?|integral|real|strings?|characters?|letters?|english|latin|alphabets?|lengths?|consist(?:s|ing|ed)?|composed|only
        |inclusive|either|one|kinds?|two|pairwise|graph|undirected|vertices|edges|guaranteed|satisf(?:y|ies|ying)|holds?|sum|total|tests?|cases?|single|file|contained
        |elements?|sequence|pairs?|sorted|order|no|not|does|do|has|have|contains?|forms?|represents?|query|queries|type|kind|first|second|third|most|at|other|words|points|i|e)\b
        |入力|与え|値|全|整数|実数|文字列?|英|長|数|各|含|満|総和|合計|グラフ|テスト|ケース|クエリ|存在|無向|任意|対|相|互|保証|何|共|種類|番目|形式|及|頂点|要素|内|中|一|構成|成|個|記号|アルファベット|超|タイプ|点|列"
    )
}

impl Reader<'_> {
    /// "One can always choose" is a promise, though it is worded as a permission.
    pub(super) fn read_permissions(&mut self) {
        for phrase in self.take(permissions()) {
            let before = &self.sentences[phrase.sentence].skeleton[..phrase.end];
            if pattern!("항상|반드시|언제나").is_match(before) {
                self.untake(&phrase);
            }
        }
    }

    pub(super) fn unused(&self) -> BTreeSet<usize> {
        let unsure = self.unsure.iter().copied();
        let says_more = |index: &usize| {
            if self.fields.are_arguments {
                self.says_more_of_arguments(*index)
            } else {
                self.says_more(*index)
            }
        };
        unsure.chain((0..self.sentences.len()).filter(says_more)).collect()
    }

    fn says_more(&self, index: usize) -> bool {
        let (sentence, unread) = (&self.sentences[index], &self.unread[index]);
        let has_facts = self.used.contains(&index);
        let is_guarantee = pattern!(r"guarantee|(?:may|can) assume|보장|가정해도|만 (?:입력으로 )?주어|경우는 (?:없|주어지지|입력)|保証").is_match(unread);
        match sentence.section {
            Section::Story => {
                // A list of constraints repeats what the story guarantees, but seldom in Korean.
                let is_listed =
                    self.sentences.iter().any(|other| other.section == Section::Constraints)
                        && !pattern!("[가-힣]").is_match(unread);
                let is_interactive =
                    pattern!("is an interactive|인터랙티브|インタラクティブ").is_match(unread);
                let has_distinct = self.findings.iter().any(|finding| matches!(&finding.fact, Fact::Condition(condition) if condition.calls(&["distinct", "simple", "tree"])));
                let is_on_repeats = pattern!(
    r"(?:are|all|pairwise) distinct|no two|(?:모두|서로) 다르[다고며]|모두 다른|개의 서로 다른|서로 다른 (?:<t>|[두세네] |위치|정수|자연수)|중복(?:되지|[은이]? ?없)
                    |(?:같은|동일한) [^.]{1,30}(?:없|않는)다|겹치지 않는다|각각[^.]{0,30}다르다|고유한|한 번씩 (?:등장|나타|나온|적혀|쓰여)"
).is_match(unread);
                is_interactive
                    || (!has_facts
                        && !is_listed
                        && (is_guarantee || (is_on_repeats && !has_distinct)))
            }
            _ if sentence.is_cut => true,
            Section::Constraints => {
                let rest = filler().replace_all(unread, "");
                let has_terms = !has_facts && pattern!("<c>|<q>").is_match(&rest);
                has_terms
                    || pattern!(r"[a-z\p{Han}\p{Katakana}]").is_match(&rest)
                    || pattern!(r"[≤<≥>≠=\\]|\p{Hangul}").is_match(&rest)
                        && (restrictions().is_match(&rest)
                            || !has_facts && !pattern!("정수").is_match(&rest))
            }
            Section::Input => {
                let harmless = pattern!(
                    r"no (?:spaces|_)|sorted(?: in| by)?(?: the)? _|(?:in|of) (?:the|a) (?:given )?(?:tree|permutation)|(?:no|any) leading zeroe?s
                    |(?:describing|meaning|means|indicating|denoting) that[^(;]*|<c>으로 시작하지 않|항상 [가-힣 ]*_|공백 ?없이|빈 ?칸 ?없이|없으면|없는 [칸곳]"
                );
                let is_restricted = restrictions().is_match(&harmless.replace_all(unread, ""));
                let is_explanation = pattern!(
                    r"\b(?:format|follows?|following|denot|represent|mean|describ|descript|indicat|correspond|where|here|test|separat|contain|consist|given|integers?|if|is the|are the|numbered|respectively|listed|note that|both ways|directional|two-way|example)
                    |주어|입력|의미|뜻|나타|이루어|구분|정수|테스트|다음과|이다|형식|与え|形式|表|整数|テスト"
                ).is_match(unread);
                let is_used = has_facts
                    || is_format_line(sentence)
                    || is_about_lines(sentence)
                    || unread.contains('_')
                    || !sentence.chains(unread).is_empty();
                is_restricted || (is_guarantee && !has_facts) || !(is_used || is_explanation)
            }
        }
    }
}
