//! The many ways to speak of a part of an argument, as one: `words[i].length`.
//!
//! `X[]` is any element. `Node.val` and `Node.length` are the values and the size of each tree or
//! linked list, and `Calls.length` is the number of calls on a class.

use regex::{Captures, Regex};

use super::super::pattern::pattern;
use super::super::text::VERBATIM;

pub const NODE: &str = "Node";
pub const CALLS: &str = "Calls";
/// What a binary search tree is said as.
pub const IN_ORDER: &str = "strictly increasing Node.val";

/// A name with what follows it.
pub struct Mention<'a> {
    pub name: &'a str,
    pub subscripts: Vec<&'a str>,
    pub is_length: bool,
}

pub fn normalized(sentence: &str, has_nodes: bool) -> String {
    let mut text = pattern!("`([^`]*)`").replace_all(sentence, without_backticks).replace('`', "");
    text = rewritten(text, &english());
    if has_nodes {
        text = rewritten(text, &of_nodes());
    }
    if pattern!("[가-힣]").is_match(&text) {
        text = rewritten(with_korean_parts(without_glosses(&text)), &korean());
    }
    text
}

/// "표(board)" is `board`, but in "길이(N)" and "행(row)" the Korean word is the one that counts.
fn without_glosses(text: &str) -> String {
    let glossed = pattern!(r"(?:길이|행|열)\(<ident>\)|[가-힣]+\((<ident>)\)");
    let name = |found: &Captures| found.get(1).unwrap_or(found.get_match()).as_str().to_owned();
    glossed.replace_all(text, name).into_owned()
}

fn rewritten(text: String, rules: &[(&Regex, &str)]) -> String {
    rules.iter().fold(text, |text, (from, to)| from.replace_all(&text, *to).into_owned())
}

/// Code is a formula, unless it is only signs. A word in it is surely no word of the sentence.
fn without_backticks(found: &Captures) -> String {
    match found[1].trim() {
        code if pattern!("^<ident>$").is_match(code) => format!("{VERBATIM}{code}"),
        code if pattern!(r#"^[^\pL0-9'" ≤<=]+$"#).is_match(code) => format!("\"{code}\""),
        _ => found[1].to_owned(),
    }
}

fn english() -> [(&'static Regex, &'static str); 17] {
    [
        (pattern!(r"_\{([A-Za-z0-9]+)\}"), "_$1"),
        (
            pattern!(
                r"^(<place>) (?:does not (?:contain|have)|has no|contains no)(?: any)? leading zeroe?s(?: except [a-z '0]*)?\.?$"
            ),
            "$1[0] ≠ '0'",
        ),
        (
            pattern!(
                r"\b(?:does not contain|contains? no|has no|without)(?: any)? duplicates?(?: (?:values?|elements?|points?))?"
            ),
            "is distinct",
        ),
        (pattern!("=="), "="),
        (pattern!(r"\.(?:length|size)\b(?:\(\))?"), ".length"),
        (pattern!(r"\blen\((<place>)\)"), "$1.length"),
        (
            pattern!(
                r"(?i:the )?(?:total length|sum of (?:the )?lengths) of (?:all )?(?:the )?(?:strings|words) in (<place>)"
            ),
            "sum($1[].length)",
        ),
        (
            pattern!(r"(?i:the )?\b[Ll]ength of (?:the )?(?:array |string )?(\x{2064}<place>)"),
            "$1.length",
        ),
        (
            pattern!(
                r"^(?:There will be )?[Aa]t most ([0-9][0-9n ,*^]*) (?:total |function )?calls\b[^0-9;]*$
            |^[^0-9;]* (?:will be|is|are) called at most ([0-9][0-9 ,*^]*) times(?: in total)?\.?$"
            ),
            "1 ≤ Calls.length ≤ $1$2",
        ),
        (
            pattern!(
                r"\b(?:inputs?|tests?|test ?cases?) (?:is|are|will be) (?:generated|designed) (?:such|so|in a way) that"
            ),
            "guaranteed",
        ),
        (pattern!(r"\b(?:valid |undirected )+trees?\b"), "tree"),
        (pattern!(r"\b(between|permutation of) \["), "$1 range ["),
        (pattern!(r"\b(?:between )?range (?:of )?\[([^,\]]+), ?"), "range [$1 , "),
        (pattern!(r"\b(and|or|and/or) (?:white ?|empty )?spaces?\b(?: \(?' '\)?)?"), "$1 ' '"),
        (pattern!(r", spaces?(?: ' ')?,"), ", ' ',"),
        (pattern!(r"\bsorted((?: integer)? (?:arrays?|linked lists?) |\.?$)"), "non-decreasing$1"),
        (
            pattern!(
                r"(<place>\.length) (?:is|equals)(?: equal to)? (<place>(?:\.length)?|[0-9]+)\.?$"
            ),
            "$1 = $2",
        ),
    ]
}

fn of_nodes() -> [(&'static Regex, &'static str); 8] {
    [
        (pattern!(r"\x{2064}?\bnode\.val\b"), "Node.val"),
        (
            pattern!(
                r"\b(?:number|count) of (?:the )?nodes (?:in|of) (?:the |tree |list )*(\x{2064}<ident>)(?: tree| list)?"
            ),
            "$1.length",
        ),
        (
            pattern!(
                r"\b(?:number|count) of (?:the )?nodes(?: (?:in|of) <nodes>)?|\blength of <nodes>"
            ),
            "Node.length",
        ),
        (pattern!(r"(\.length) is (<ident>)\.?$"), "$1 = $2"),
        (
            pattern!(
                r"\bvalues? (?:of|in|for) (?:(?:each|every|all|the) )+nodes?(?: (?:in|of) <nodes>)?
            |\bvalues (?:in|of) <nodes>|\bnode(?:'s|s')? values?(?: in <nodes>)?"
            ),
            "Node.val",
        ),
        (
            pattern!(r"\b(?:Each|Every) node(?: in <nodes>)? has a unique value"),
            "Node.val is unique",
        ),
        (
            pattern!(
                r"\b(?:of|be|is) (?:an?|two) (?:valid )?(?:[Bb]inary [Ss]earch [Tt]rees?(?: \(BST\))?|BSTs?\b)"
            ),
            IN_ORDER,
        ),
        (
            pattern!(
                r"\b(?:(?:[Aa]|[Tt]he|two|given|each|both|non-empty) binary trees?|(?:singly[ -])?linked[ -]lists?|[Tt]he (?:given )?(?:list|tree))\b"
            ),
            "Node.val",
        ),
    ]
}

/// "X의 원소" is `X[]`, and "X의 길이" is `X.length`. Each may follow a list of names.
fn with_korean_parts(mut text: String) -> String {
    let part = pattern!(
        r"(?<places>(?:<place>(?:\.length)?(?:, ?|[와과] ))*<place>)(?: ?배열| 문자열| 리스트)?
        (?:(?<length>의? (?:원소의? 개수|행(?:\(row\))?의 (?:개수|크기)|길이|크기))
        |(?:의|에 담긴|에 있는)? (?:각 |모든 )*(?:원소|요소|수)들?(?:\([가-힣]+\))?(?:의 (?:값|크기))?(?<next>[은는의이가 ,≤<]|$))"
    );
    // Twice, for the length of an element.
    for _ in 0..2 {
        let replaced = part.replace_all(&text, |found: &Captures| {
            let suffix = if found.name("length").is_some() { ".length" } else { "[]" };
            let next = found.name("next").map_or("", |next| next.as_str());
            let places = pattern!(r"<place>(\.length)?").replace_all(
                &found["places"],
                |place: &Captures| {
                    format!("{}{}", &place[0], if place.get(1).is_some() { "" } else { suffix })
                },
            );
            format!("{places}{next}")
        });
        text = replaced.into_owned();
    }
    text
}

fn korean() -> [(&'static Regex, &'static str); 12] {
    [
        (pattern!(r"\|(<ident>)\|"), "$1.length"),
        (pattern!(r"(<ident>)의 열(?:\(column\))?의 (?:개수|크기)"), "$1[].length"),
        (pattern!(r"\.length\([^()]*\)"), ".length"),
        (
            pattern!(r"(<ident>)[은는] [^.]*(?:배열로|배열이며),? 길이(?:\([^()]*\))?[은는]"),
            "$1.length는",
        ),
        (pattern!(r"([,와과] ?)공백(?: ?문자)?(?:\([^()]*\))?(으?로)"), "$1 ' '$2"),
        (pattern!(r"중복(?:된|되는|해서) [가-힣 ]*(?:없|않)"), "중복 없"),
        (pattern!(r"([0-9]) ?[명편회장] ?(이[상하])"), "$1 $2"),
        (pattern!(r"(<place>)[은는] 길이[가는]? "), "$1.length는 "),
        (pattern!(r"(<place>(?:\.length)?) ?: "), "${1}는 "),
        (
            pattern!(
                r"(<place>\.length)[와과] (<place>\.length)[은는] (?:서로 )?같(?:습니다|으며|고)"
            ),
            "$1 = $2 ;",
        ),
        (
            pattern!(
                r"(<place>\.length)[은는] (?:항상 )?(<place>\.length|[\x{2064}A-Za-z0-9 *+-]+)(?:입니다|이다|인 |이며|이고|[와과] 같(?:습니다|다))"
            ),
            "$1 = $2 ; ",
        ),
        (pattern!(r"(<place>)[은는] (\[<ident>(?:, ?<ident>)+\])"), "$1 = $2"),
    ]
}

/// The sentence with each mention replaced, where `spell` gives a formula for it.
pub fn respelled(sentence: &str, spell: &mut dyn FnMut(&Mention) -> Option<String>) -> String {
    let mention = pattern!(
        r#""[^"]{1,24}"|'[^' ]{1,12}'
        |(?<code>\x{2064})?\b(?<name>[A-Za-z][A-Za-z0-9_]*)(?<lowered>\{[^{}]*\})?
        (?<subscripts>(?:\[[^\[\]]*\])*)(?<member>\.(?:length|val)\b)?"#
    );
    let is_prose = !pattern!("[≤<≥>≠=가-힣]").is_match(sentence);
    let replace = |found: &Captures| {
        let (whole, part) = (found.get_match(), |name| found.name(name).map_or("", |m| m.as_str()));
        let after = &sentence[whole.end()..];
        let is_bare = whole.as_str() == part("name");
        if part("name").is_empty()
            || after.starts_with('(')
                && pattern!("^(?:min|max|sum|abs|gcd)$").is_match(whole.as_str())
            || is_bare
                && is_prose
                && is_vocabulary(whole.as_str(), &sentence[..whole.start()], after)
        {
            return whole.as_str().to_owned();
        }
        // `u_{i+1}` is `u_i[i+1]`.
        let name = part("name").to_owned() + if part("lowered").is_empty() { "" } else { "i" };
        let brackets = format!("{}{}", part("lowered"), part("subscripts"));
        let inside = pattern!(r"[\[{]([^\[\]{}]*)[\]}]").captures_iter(&brackets);
        let subscripts: Vec<_> = inside.map(|found| respelled(&found[1], spell)).collect();
        // In `grid[row][col]`, the words are indices.
        let is_free = |text: &str| pattern!("^[A-Za-hl-z][A-Za-z]*$").is_match(text);
        let indices =
            subscripts.iter().map(|text| text.trim()).zip(["i", "j", "k"].into_iter().cycle());
        let subscripts =
            indices.map(|(text, index)| if is_free(text) { index } else { text }).collect();
        match spell(&Mention { name: &name, subscripts, is_length: part("member") == ".length" }) {
            Some(formula) => verbatim(&formula),
            None if is_prose && pattern!(r"^\x{2064}[A-Z]+$").is_match(whole.as_str()) => {
                format!("\"{name}\"")
            }
            None => whole.as_str().to_owned(),
        }
    };
    mention.replace_all(sentence, replace).into_owned()
}

/// Whether a word that may also name an argument is used as plain English here.
fn is_vocabulary(word: &str, before: &str, after: &str) -> bool {
    let common = pattern!(
        "^(?:a|A|s|digits?|letters?|characters?|edges?|nodes?|values?|integers?|numbers?|strings?|words?|tree|graph|length|order|range|sum)$"
    );
    let is_subject =
        before.is_empty() || pattern!("^ (?:is|are|and|consists?|contains?)\\b").is_match(after);
    match word {
        "s" => before.ends_with('\''),
        "A" => !pattern!("^ (?:is|and|consists|contains)\\b").is_match(after),
        _ => {
            common.is_match(word)
                && (!is_subject || before.ends_with("of ") && after.starts_with(" and"))
        }
    }
}

/// Marks the names in a formula, so that `num_list` and `s1` stay whole.
fn verbatim(formula: &str) -> String {
    let marked = pattern!(r"\x{2064}?\b([A-Za-z][A-Za-z0-9_]*)(\()?").replace_all(
        formula,
        |found: &Captures| {
            if found.get(2).is_some() {
                found[0].to_owned()
            } else {
                format!("{VERBATIM}{}", &found[1])
            }
        },
    );
    marked.into_owned()
}
