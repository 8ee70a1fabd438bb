//! Cuts the input section where it moves on to another line of the input.

use std::ops::Range;

use regex::Regex;

use super::super::pattern::pattern;
use super::super::term::Term;
use super::super::text::{Section, Sentence};
use super::shape::{Place, fixed_tag};

const MAX_MENTIONS: usize = 24;

/// What the statement says of one line, or of several lines that are alike.
#[derive(Clone, Debug, Default)]
pub struct Passage {
    pub places: Range<Place>,
    /// The `m` of "the next m lines".
    pub lines: Option<Term>,
    pub is_plural: bool,
    /// Whether it speaks of "the second line" or the like.
    pub is_of_one_line: bool,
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
        |(?<each2>\bone(?: [a-z]+){0,2} (?:per|in each|on each|on a separate) line|(?:각각 )?한 ?줄에 (?:하나|한|<c>))
        |(?<single>\b(?:first|second|third|fourth|fifth|sixth|next|last|final|following|only|single|one|another)
        (?: [a-z]+){0,3}? (?:line|row)\b|\bthe (?:first|second|third|last) (?:one|of (?:these|them))\b
        |\bthe (?:second|third) contains
        |(?:첫|째|다음|마지막|번) ?(?:줄|행|라인)|째에는|行目)
        |(?<each>\b(?:each|every|-th)(?: [a-z]+){0,3}? lines?\b|\blines\b|(?:각|각각의|매) ?줄|줄마다)
        |(?<test>\b(?:each|every) (?:test|case|data ?set|query)|(?:각|각각의) (?:테스트|케이스))"
    )
}

pub fn is_about_lines(sentence: &Sentence) -> bool {
    cue().is_match(&sentence.skeleton)
}

/// A count of values, as in "n integers".
fn counted() -> &'static Regex {
    pattern!(
        r"(<t>|\b(?:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)|두|세|네|다섯|여섯|일곱|여덟|아홉)
        (?:(?: (?:space|single|non|pairwise|distinct|different|positive|negative|separated|integer|real
        |lowercase|uppercase|english|latin|-)[a-z-]*)*
         (?:integers|numbers|characters|symbols|letters|digits|elements|values|strings|words)\b| ?개| ?個)"
    )
}

/// Words that point to a line of the input, such as "the next m lines".
struct Cue {
    range: Range<usize>,
    lines: Option<Term>,
    is_of_each_line: bool,
    is_of_one_line: bool,
    is_of_tests: bool,
}

fn cues(sentence: &Sentence) -> impl Iterator<Item = Cue> {
    cue().captures_iter(&sentence.skeleton).map(|found| {
        let first_of = |groups: &[&str]| groups.iter().find_map(|group| found.name(group));
        let count = first_of(&["count", "count2", "count3"]);
        Cue {
            range: found.get_match().range(),
            lines: count.and_then(|count| sentence.number(count.as_str())),
            is_of_each_line: first_of(&["each", "each2"]).is_some(),
            is_of_one_line: found.name("single").is_some(),
            is_of_tests: found.name("test").is_some(),
        }
    })
}

pub fn passages(sentences: &[Sentence]) -> Vec<Passage> {
    let input =
        &sentences[..sentences.partition_point(|sentence| sentence.section == Section::Input)];
    let mut passages = Vec::new();
    let mut open = Passage::default();
    for (index, sentence) in input.iter().enumerate() {
        let mut done = 0;
        for cue in cues(sentence) {
            let gap = &sentence.skeleton[done..cue.range.start];
            // "From the second line on, n lines" is one passage.
            let is_restated = done > 0 && !pattern!("<v>[^번]|<r>|,|contain|주어").is_match(gap);
            if !is_restated && !open.goes_on_with(&cue) {
                // What stands before a sentence's first cue belongs to that cue's line.
                let start = if done == 0 { 0 } else { cue.range.start };
                open.read(sentence, index, &sentence.skeleton[done..start]);
                open.places.end = (index, start);
                let next = Passage { places: (index, start)..(index, start), ..Passage::default() };
                passages.push(std::mem::replace(&mut open, next));
                done = start;
            }
            open.read(sentence, index, &sentence.skeleton[done..cue.range.start]);
            done = cue.range.end;
            open.note(cue);
        }
        open.read(sentence, index, &sentence.skeleton[done..]);
    }
    open.places.end = (input.len(), 0);
    passages.push(open);

    passages.retain(|passage| !passage.places.is_empty());
    let indices = Vec::from_iter(
        ["i", "j"].map(Term::name).into_iter().filter(|letter| is_index(letter, sentences)),
    );
    for passage in &mut passages {
        passage.mentions.retain(|mention| !indices.contains(&mention.name));
    }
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
    let is_paired = |sentence: &Sentence| {
        let lists = pattern!("(?:integers|numbers) (<names>)|(<names>)(?:가|이|로) ")
            .captures_iter(&sentence.skeleton);
        lists
            .map(|found| sentence.terms(found.extract::<1>().1[0]))
            .any(|names| names.len() > 1 && names.contains(&name))
    };
    !input().any(is_paired)
        && (input().any(|sentence| sentence.text.contains(&subscript)) || !input().any(is_bounded))
}

impl Passage {
    /// Whether the cue is about these same lines, as "each of these lines" is.
    fn goes_on_with(&self, cue: &Cue) -> bool {
        let is_bare = self.mentions.is_empty() && self.values.is_none();
        (cue.is_of_each_line && self.is_plural)
            || (cue.lines.is_some() && cue.lines == self.lines && is_bare)
    }

    fn note(&mut self, cue: Cue) {
        self.is_plural |= cue.is_of_each_line || cue.lines.is_some();
        self.is_of_one_line |= cue.is_of_one_line;
        self.mentions_tests |= cue.is_of_tests;
        self.lines = self.lines.take().or(cue.lines);
    }

    fn read(&mut self, sentence: &Sentence, index: usize, part: &str) {
        let is_opening = index == self.places.start.0;
        self.mentions_tests |= pattern!("test|테스트|ケース").is_match(part);
        let counts = counted().captures_iter(part).filter_map(|found| sentence.number(&found[1]));
        // "Two integers n and m" tells no more than the names do.
        let count = counts.max_by_key(|count| count.constant().is_none());
        self.values = self.values.take().or(count);

        let passing = pattern!(
            r"<v>(?: ?-? ?(?:th|st|nd)\b| ?번| ?番| ?개|의 |(?: [a-z]+)? (?:integers|numbers|characters|lines)\b)"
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
        let has_room = self.mentions.len() < MAX_MENTIONS;
        match self.mentions.iter_mut().find(is_same) {
            Some(known) => {
                known.is_firm |= is_firm;
                if matches!(name, Term::Run(..)) && !matches!(known.name, Term::Run(..)) {
                    known.name = name.clone();
                }
            }
            None if name.base().is_some() && has_room => {
                self.mentions.push(Mention { name: name.clone(), is_firm })
            }
            None => {}
        }
    }
}
