//! What a statement says of the answer that a plain comparison would get wrong.

use super::super::pattern::pattern;
use super::super::text::Sentence;

/// A doubt for each way in which two right solutions may answer differently.
pub fn doubts(sentences: &[Sentence]) -> Vec<String> {
    let kinds = [
        (
            pattern!(
                r"(?i)\b(?:return|answer|output|result)[^.]* in any order|order of [^.]*(?:output|answer|result)[^.]* (?:does not|doesn't) matter|순서는? 상관 ?없"
            ),
            "the answer may be in any order, so give `--unordered`",
        ),
        (
            pattern!(
                r"(?i)\b(?:return|output) any\b|\bany (?:one )?of them\b|\bany (?:valid |such |correct )?(?:answer|solution|one)s? (?:will|would|is|are)|\b(?:multiple|several) (?:valid |possible |correct )?(?:answers|solutions)[^.]* any\b|\b(?:return|pick|generate)s?\b[^.]*\brandom|\brandomly (?:pick|return|output|generate)|아무 ?거나|아무 [가-힣]+나 "
            ),
            "several answers may be right, so it may need a checker",
        ),
    ];
    let doubt = |(words, advice): (&regex::Regex, &str)| {
        let sentence = sentences.iter().find(|sentence| words.is_match(&sentence.text))?;
        Some(format!("{advice}: {}", sentence.quote()))
    };
    kinds.into_iter().filter_map(doubt).collect()
}

/// Whether the story asks to change an argument and to return nothing.
pub fn is_in_place(sentences: &[Sentence]) -> bool {
    let says =
        |words: &regex::Regex| sentences.iter().any(|sentence| words.is_match(&sentence.text));
    says(pattern!(r"(?i)\bin[ -]place\b")) && !says(pattern!(r"(?i)(?:^|[,.] |then |and )return\b"))
}
