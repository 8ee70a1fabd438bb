//! Splits a sentence into tokens, and tells names from words.

use super::super::pattern::pattern;
use super::super::term::Term;

/// An invisible mark before a word that the markup showed to be a name.
pub const NAME_MARK: char = '\u{2063}';

/// An invisible mark before a name that is to be taken as it stands, with no subscript in it.
pub const VERBATIM: char = '\u{2064}';

pub const FUNCTIONS: [&str; 6] = ["min", "max", "gcd", "len", "sum", "abs"];

const RELATIONS: [char; 7] = ['≤', '<', '≥', '>', '≠', '=', '∈'];

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Word,
    /// A name, a number or quoted text.
    Atom(Term),
    Mark(char),
}

pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub follows_space: bool,
}

pub fn tokens(sentence: &str) -> Vec<Token<'_>> {
    let token = pattern!(
        r#"["']?`(?<code>[^`]+)`["']?|"(?<quoted>[^"]{1,24})"|'(?<letter>[^' ]{1,12}| )'
        |(?<number>[0-9]{1,3}(?:(?:, ?000|[, ][0-9]{3}))+\b|[0-9]+(?:\.[0-9]+)?(?:e[0-9]+\b)?)
        |\x{2064}(?<verbatim>[A-Za-z0-9_]+)|(?<word>\x{2063}?[A-Za-z]+(?:'[st]\b|[0-9]{1,2}\b)?)|[^ ]"#
    );
    let is_english = !sentence.contains(|c| c >= '\u{3040}');
    let tokens = token.captures_iter(sentence).map(|found| {
        let whole = found.get_match();
        let (before, after) = (&sentence[..whole.start()], &sentence[whole.end()..]);
        let quoted = ["code", "quoted", "letter"].iter().find_map(|group| found.name(group));
        let kind = if let Some(quoted) = quoted {
            Kind::Atom(Term::Text(quoted.as_str().replace(NAME_MARK, "")))
        } else if found.name("number").is_some() {
            Kind::Atom(number(whole.as_str()))
        } else if let Some(name) = found.name("verbatim") {
            Kind::Atom(Term::name(name.as_str()))
        } else if found.name("word").is_none() {
            Kind::Mark(whole.as_str().chars().next().unwrap_or(' '))
        } else if is_name(whole.as_str(), before, after, is_english) {
            Kind::Atom(name(whole.as_str().trim_start_matches(NAME_MARK)))
        } else {
            Kind::Word
        };
        let text = whole.as_str().trim_start_matches(NAME_MARK);
        Token { kind, text, follows_space: before.ends_with(' ') }
    });
    tokens.collect()
}

fn number(text: &str) -> Term {
    let digits = text.replace([',', ' '], "");
    match digits.split_once('e') {
        Some((mantissa, exponent)) => {
            product(number(mantissa), power(Term::Number(10), number(exponent)))
        }
        None => digits.parse().map_or(Term::Literal(digits), Term::Number),
    }
}

/// Powers of ten become numbers, and others stay as the statement wrote them.
pub fn power(base: Term, exponent: Term) -> Term {
    let is_of_ten = base == Term::Number(10);
    let power = Term::binary("^", base, exponent);
    power.constant().filter(|_| is_of_ten).map_or(power, Term::Number)
}

pub fn product(left: Term, right: Term) -> Term {
    let whole = || match (&left, &right) {
        (Term::Number(left), Term::Number(right)) => left.checked_mul(*right),
        (Term::Literal(decimal), Term::Number(right)) => {
            let scale = 10_i128.checked_pow(decimal.split_once('.')?.1.len() as u32)?;
            let scaled = decimal.replace('.', "").parse::<i128>().ok()?.checked_mul(*right)?;
            (scaled % scale == 0).then_some(scaled / scale)
        }
        _ => None,
    };
    whole().map_or_else(|| Term::binary("*", left, right), Term::Number)
}

fn is_name(word: &str, before: &str, after: &str, is_english: bool) -> bool {
    let bare = word.trim_start_matches(NAME_MARK);
    let is_common = pattern!(
        "^(?:and|or|for|all|if|is|are|of|the|th|st|nd|rd|to|in|not|where|then|min|max|gcd|EOF)$"
    );
    if after.starts_with('(') && FUNCTIONS.contains(&bare) {
        return false;
    }
    if after.starts_with('_') || (bare.len() < word.len() && !is_common.is_match(bare)) {
        return true;
    }
    if is_common.is_match(bare) || bare.contains('\'') {
        return false;
    }
    let is_compared =
        before.trim_end().ends_with(RELATIONS) || after.trim_start().starts_with(RELATIONS);
    let ends_a_run = bare.len() == 2 && before.trim_end_matches([' ', ',']).ends_with('…');
    let is_article = || {
        ["a", "A", "I"].contains(&bare)
            && pattern!(r#"^ (?:[a-zA-Z]{2}|[0-9"'`\x{2063}])"#).is_match(after)
            && !pattern!(r"^ (?:and|is|are|or|to|will|has|lines|integers|numbers)\b")
                .is_match(after)
    };
    let is_short = pattern!("^[A-Za-z](?:[0-9]+|i|j|ij)?$").is_match(bare);
    (is_compared && bare.len() <= 4)
        || ends_a_run
        || if is_english { is_short && !is_article() } else { is_short || bare.len() == 2 }
}

/// Plain text writes `x1` and `ai` for names with subscripts.
fn name(word: &str) -> Term {
    match pattern!("^([A-Za-z]+)([0-9]+)$|^([A-Za-hk-z])(i|j|ij)$").captures(word) {
        Some(found) => {
            let (_, [base, subscript]) = found.extract();
            let subscripts = match subscript.parse() {
                Ok(number) => vec![Term::Number(number)],
                Err(_) => subscript.chars().map(|letter| Term::name(&letter.to_string())).collect(),
            };
            Term::Name(base.to_owned(), subscripts)
        }
        None => Term::name(word),
    }
}
