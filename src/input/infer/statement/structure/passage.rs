//! Cuts the input section where it moves on to another line of the input.

use std::ops::Range;

use regex::Regex;

use super::super::pattern::pattern;
use super::super::term::Term;
use super::super::text::{Section, Sentence};
use super::shape::{Place, fixed_tag};

const NUMBER_WORDS: [&str; 12] = [
    "one|single|한|하나",
    "two|두|pair",
    "three|세",
    "four|네",
    "five|다섯",
    "six|여섯",
    "seven|일곱",
    "eight|여덟",
    "nine|아홉",
    "ten|열",
    "eleven",
    "twelve",
];

/// What the statement says of one line, or of several lines that are alike.
#[derive(Clone, Debug, Default)]
pub struct Passage {
    pub places: Range<Place>,
    /// The `m` of "the next m lines".
    pub lines: Option<Term>,
    pub is_plural: bool,
    /// The `n` of "n integers".
    pub values: Option<Term>,
    /// The names that it may introduce.
    pub mentions: Vec<Mention>,
    pub mentions_tests: bool,
}

#[derive(Clone, Debug)]
pub struct Mention {
    pub name: Term,
    /// Whether it stands in the opening sentence or has bounds, and so is hardly a passing remark.
    pub is_firm: bool,
}

fn cue() -> &'static Regex {
    pattern!(
        r"(?<count><t>|\b(?:two|three|four|five|six|seven|eight|nine|ten)\b)
        (?: (?:more|following|next|subsequent|additional|further))? (?:lines|rows)\b
        |\b(?:next|following) (?<count2><t>) line\b
        |(?<count3><t>|\b두|세|네|다섯|여섯|일곱|여덟|아홉) ?(?:개의? ?(?:각 )?)?(?:줄|행에|라인|行に|行の)
        |(?<single>\b(?:first|second|third|fourth|fifth|sixth|next|last|final|following|only|single|one|another)
        (?: [a-z]+){0,3}? (?:line|row)\b|\bthe (?:first|second|third|last) (?:one|of (?:these|them))\b
        |\bthe (?:second|third) contains
        |(?:첫|째|다음|마지막|번) ?(?:줄|행|라인)|째에는|行目)
        |(?<each>\b(?:each|every|-th)(?: [a-z]+){0,3}? lines?\b|\blines\b|(?:각|각각의|매) ?줄|줄마다|한 ?줄에 (?:하나|한))
        |(?<test>\b(?:each|every) (?:test|case|data ?set|query)|(?:각|각각의) (?:테스트|케이스))"
    )
}

pub fn is_about_lines(sentence: &Sentence) -> bool {
    cue().is_match(&sentence.skeleton)
}

/// A name that is followed by one of these words counts things, and is not introduced there.
pub fn counted() -> &'static Regex {
    pattern!(
        r"(<t>|\b(?:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)|두|세|네|다섯|여섯|일곱|여덟|아홉)
        (?:(?: (?:space|single|non|pairwise|distinct|different|positive|negative|separated|integer|real
        |lowercase|uppercase|english|latin|-)[a-z-]*)*
         (?:integers|numbers|characters|symbols|letters|digits|elements|values|strings|words)\b| ?개| ?個)"
    )
}

fn number(sentence: &Sentence, text: &str) -> Option<Term> {
    let word = NUMBER_WORDS.iter().position(|words| words.split('|').any(|word| word == text));
    let word = word.map(|index| Term::Number(index as i128 + 1));
    word.or_else(|| sentence.terms(text).first().copied().cloned())
}

pub fn passages(sentences: &[Sentence]) -> Vec<Passage> {
    let mut passages = vec![Passage::default()];
    let input =
        sentences.iter().enumerate().filter(|(_, sentence)| sentence.section == Section::Input);
    for (index, sentence) in input {
        let mut done = 0;
        let mut is_first_cue = true;
        for found in cue().captures_iter(&sentence.skeleton) {
            let whole = found.get_match();
            let count = ["count", "count2", "count3"].iter().find_map(|group| found.name(group));
            let lines = count.and_then(|count| number(sentence, count.as_str()));
            let is_each = found.name("each").is_some();
            let gap = &sentence.skeleton[done..whole.start()];
            let Some(open) = passages.last_mut() else { break };
            // "From the second line on, n lines" and "each of these lines" stay in one passage.
            let is_restated =
                !is_first_cue && !pattern!("<v>[^번]|<r>|,|contain|주어").is_match(gap);
            let is_same = is_restated
                || (is_each && open.is_plural)
                || (lines.is_some()
                    && lines == open.lines
                    && open.mentions.is_empty()
                    && open.values.is_none());
            if is_same {
                open.read(sentence, index, gap);
            } else {
                // The names before a sentence's first cue belong to its line.
                let start = if is_first_cue { 0 } else { whole.start() };
                open.read(sentence, index, &sentence.skeleton[done..start]);
                let mut next =
                    Passage { places: (index, start)..(index, start), ..Passage::default() };
                next.read(sentence, index, &sentence.skeleton[start..whole.start()]);
                passages.push(next);
            }
            let Some(open) = passages.last_mut() else { break };
            open.is_plural |= is_each || lines.is_some();
            open.mentions_tests |= found.name("test").is_some();
            open.lines = open.lines.take().or(lines);
            (done, is_first_cue) = (whole.end(), false);
        }
        if let Some(open) = passages.last_mut() {
            open.read(sentence, index, &sentence.skeleton[done..]);
        }
    }
    let starts: Vec<_> = passages.iter().skip(1).map(|passage| passage.places.start).collect();
    let end = sentences.iter().filter(|sentence| sentence.section == Section::Input).count();
    for (passage, end) in passages.iter_mut().zip(starts.into_iter().chain([(end, 0)])) {
        passage.places.end = end;
        passage.mentions.retain(|mention| !is_index(&mention.name, sentences));
    }
    passages.retain(|passage| !passage.places.is_empty());
    passages
}

/// Whether this is the `i` of `a_i` or of "the i-th line", and not a value that is called `i`.
fn is_index(name: &Term, sentences: &[Sentence]) -> bool {
    let input = || sentences.iter().filter(|sentence| sentence.section != Section::Story);
    let is_bounded = |sentence: &Sentence| {
        sentence
            .chains(&sentence.skeleton)
            .iter()
            .any(|chain| chain.groups.iter().flatten().any(|term| term == name))
    };
    let subscript = format!("_{name}");
    ["i", "j"].map(Term::name).contains(name)
        && (input().any(|sentence| sentence.text.contains(&subscript)) || !input().any(is_bounded))
}

impl Passage {
    fn read(&mut self, sentence: &Sentence, index: usize, part: &str) {
        let is_opening = index == self.places.start.0;
        self.mentions_tests |= pattern!("test|테스트|ケース").is_match(part);
        let counts = counted().captures_iter(part).filter_map(|found| number(sentence, &found[1]));
        // "Two integers n and m" tells no more than the names do.
        let count = counts.max_by_key(|count| count.constant().is_none());
        self.values = self.values.take().or(count);

        let passing = pattern!(
            r"<v>(?: ?-? ?(?:th|st|nd)\b| ?번| ?番| ?개|(?: [a-z]+)? (?:integers|numbers|characters|lines)\b)"
        );
        let part = passing.replace_all(part, "");
        for term in sentence.terms(&part) {
            match term {
                Term::Call("", members) => {
                    members.iter().for_each(|name| self.mention(name, is_opening))
                }
                _ => self.mention(term, is_opening),
            }
        }
        for chain in sentence.chains(&part) {
            let is_range = chain.groups.len() > 2;
            let inner = if is_range {
                &chain.groups[1..chain.groups.len() - 1]
            } else {
                &chain.groups[..1]
            };
            for term in inner.iter().flatten() {
                let name = if let Term::Call("abs", operand) = term { &operand[0] } else { term };
                self.mention(name, is_range || is_opening);
            }
        }
    }

    fn mention(&mut self, name: &Term, is_firm: bool) {
        let is_same = |known: &&mut Mention| {
            let (own, other) = (fixed_tag(&known.name), fixed_tag(name));
            known.name.base() == name.base() && (own.is_empty() || other.is_empty() || own == other)
        };
        match self.mentions.iter_mut().find(is_same) {
            Some(known) => {
                known.is_firm |= is_firm;
                if matches!(name, Term::Run(..)) && !matches!(known.name, Term::Run(..)) {
                    known.name = name.clone();
                }
            }
            None if name.base().is_some() => {
                self.mentions.push(Mention { name: name.clone(), is_firm })
            }
            None => {}
        }
    }
}
