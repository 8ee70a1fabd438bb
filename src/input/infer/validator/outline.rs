//! The lines and repeats that a validator's traces have in common.

use std::collections::{BTreeMap, BTreeSet};

use super::flow::{self, Stage};
use super::formula::Known;
use super::gaps::Gap;
use super::trace::{Read, Site, TextLine, Traces};
use crate::input::infer::sketch::{Part, Sketch, quoted};

/// A repeat that nothing bounds gets so many rounds at most.
const MOST_OPEN_ROUNDS: usize = 100;
const MOST_DEPTH: usize = 6;

pub struct Outline {
    pub sketch: Sketch,
    pub gaps: Vec<Gap>,
}

pub struct Outliner<'a> {
    pub traces: &'a Traces,
    pub gaps: Vec<Gap>,
    pub names: BTreeMap<Site, String>,
    /// For an empty line, by where its end is read: the site that starts it when it has values.
    starts: BTreeMap<usize, &'a Site>,
    depth: usize,
}

/// Tells the lines of the source apart.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind<'a> {
    StartsAt(&'a Site),
    EmptyAt(usize),
}

pub fn of(traces: &Traces) -> Outline {
    let lines = traces.whole.iter().flatten();
    let starts = lines.filter_map(|line| Some((line.end, &line.reads.first()?.site))).collect();
    let mut outliner =
        Outliner { traces, gaps: Vec::new(), names: BTreeMap::new(), starts, depth: 0 };
    let whole: Vec<&[TextLine]> = traces.whole.iter().map(Vec::as_slice).collect();
    let parts = outliner.block(&whole, Known::default());
    Outline { sketch: Sketch { parts, doubts: Vec::new() }, gaps: outliner.gaps }
}

/// Whether an expression uses a name.
pub fn mentions(text: &str, name: &str) -> bool {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == name)
}

impl<'a> Outliner<'a> {
    fn kind(&self, line: &'a TextLine) -> Kind<'a> {
        let start =
            line.reads.first().map(|read| &read.site).or(self.starts.get(&line.end).copied());
        start.map_or(Kind::EmptyAt(line.end), Kind::StartsAt)
    }

    /// Runs `attempt`, and gives its result with the gaps that it would leave.
    pub fn trying<T>(&mut self, attempt: impl FnOnce(&mut Self) -> T) -> (T, Vec<Gap>) {
        let before = self.gaps.len();
        let result = attempt(self);
        (result, self.gaps.split_off(before))
    }

    pub fn doubt(&mut self, sentence: String) {
        self.gaps.push(Gap::Other(sentence));
    }

    fn block(&mut self, occasions: &[&'a [TextLine]], mut known: Known) -> Vec<Part> {
        let kinds: Vec<Vec<Kind>> = occasions
            .iter()
            .map(|lines| lines.iter().map(|line| self.kind(line)).collect())
            .collect();
        let mut parts = Vec::new();
        for stage in flow::stages(&kinds) {
            let own: Vec<&[TextLine]> = occasions
                .iter()
                .zip(&stage.spans)
                .map(|(lines, span)| &lines[span.clone()])
                .collect();
            if stage.is_single() {
                parts.push(
                    self.line(&own.iter().map(|lines| &lines[0]).collect::<Vec<_>>(), &mut known),
                );
            } else if self.depth < MOST_DEPTH {
                self.depth += 1;
                parts.push(self.repeat(&own, (&kinds, &stage), &known));
                self.depth -= 1;
                self.add_lists(&own, &mut known);
            }
        }
        parts
    }

    fn repeat(
        &mut self,
        occasions: &[&'a [TextLine]],
        (kinds, stage): (&[Vec<Kind>], &Stage),
        known: &Known,
    ) -> Part {
        let kinds: Vec<&[Kind]> =
            kinds.iter().zip(&stage.spans).map(|(kinds, span)| &kinds[span.clone()]).collect();
        let different: BTreeSet<&Kind> = kinds.iter().copied().flatten().collect();
        let first = kinds.iter().find_map(|kinds| kinds.first());
        let mut split = |has_inner_loop| {
            let rounds = kinds.iter().zip(occasions).map(|(kinds, lines)| {
                let rounds =
                    first.iter().flat_map(|first| flow::rounds(kinds, first, has_inner_loop));
                rounds.map(|round| &lines[round]).collect()
            });
            self.trying(|outliner| outliner.rounds(rounds.collect(), known))
        };
        let plain = split(false);
        let nested = (!plain.1.is_empty() && different.len() > 1).then(|| split(true));
        let (part, gaps) = nested.filter(|nested| nested.1.len() < plain.1.len()).unwrap_or(plain);
        self.gaps.extend(gaps);
        part
    }

    fn rounds(&mut self, mut rounds: Vec<Vec<&'a [TextLine]>>, known: &Known) -> Part {
        let counts: Vec<i128> = rounds.iter().map(|rounds| rounds.len() as i128).collect();
        let count = known.fit(&counts, &[]).or_else(|| known.fit_presence(&counts));
        let closing = closing_line(&rounds, self.traces.asks_for_eof)
            .filter(|_| rounds.len() > 1 || count.is_none());
        let header = match (count, closing) {
            (Some(count), _) => count,
            (None, closing) => {
                let until = closing.as_deref().map_or("eof".to_owned(), quoted);
                if closing.is_some() {
                    rounds.iter_mut().for_each(|own| own.truncate(own.len().saturating_sub(1)));
                }
                let most = rounds
                    .iter()
                    .filter(|own| is_from_sample(own))
                    .map(Vec::len)
                    .fold(MOST_OPEN_ROUNDS, usize::max) as i128;
                self.gaps.push(match closing.is_some() || self.traces.asks_for_eof {
                    true => Gap::Rounds(until.clone(), most),
                    false => Gap::Other(
                        "The number of rounds of one repeat follows no formula that was tried."
                            .to_owned(),
                    ),
                });
                format!("1..{most} until {until}")
            }
        };
        let (outer, numbers): (Vec<usize>, Vec<i128>) = rounds
            .iter()
            .enumerate()
            .flat_map(|(outer, rounds)| {
                (1..=rounds.len()).map(move |number| (outer, number as i128))
            })
            .unzip();
        let (mut inside, counter) = (known.at(&outer), self.counter(self.depth));
        inside.add(counter.clone(), numbers, None, self.traces);
        let body = spread_out(self.block(&rounds.concat(), inside));
        let is_counted =
            mentions(&Sketch { parts: body.clone(), doubts: Vec::new() }.to_string(), &counter);
        // `T` counts tests, which stay a repeat so that each can be tried alone.
        let is_tests = ["t", "tc"].contains(&&*header.to_lowercase());
        match body.as_slice() {
            _ if is_counted => Part::Repeat(format!("{header} as {counter}"), body),
            [Part::Line(row)]
                if matches!(&row.slots[..], [only] if only.lengths.len() == 1)
                    && row.across.is_none()
                    && !is_tests
                    && !header.contains("until") =>
            {
                let mut grid = row.clone();
                grid.slots[0].lengths.insert(0, header);
                Part::Line(grid)
            }
            _ => Part::Repeat(header, body),
        }
    }

    /// After a repeat of one line, a bound may use a name as a list.
    fn add_lists(&self, occasions: &[&[TextLine]], known: &mut Known) {
        let first = occasions.iter().find_map(|lines| lines.first());
        for read in first
            .iter()
            .flat_map(|line| line.reads.iter().take(2))
            .filter(|read| read.integer().is_some())
        {
            let values = |lines: &&[TextLine]| {
                let reads = lines.iter().flat_map(|line| &line.reads);
                reads.filter(|other| other.site == read.site).filter_map(Read::integer).collect()
            };
            if let Some(name) = self.names.get(&read.site) {
                known.add_list(
                    name,
                    &occasions.iter().map(values).collect::<Vec<_>>(),
                    self.traces,
                );
            }
        }
    }

    /// A name for the number of a round, which no read is given.
    pub fn counter(&self, depth: usize) -> String {
        let mut reads = self.traces.whole.iter().flatten().flat_map(|line| &line.reads);
        let letter = char::from(b'h' + depth as u8).to_string();
        if reads.any(|read| super::values::identifier(&read.name) == letter) {
            format!("round{depth}")
        } else {
            letter
        }
    }

    pub fn inner_counter(&self) -> String {
        self.counter(self.depth + 1)
    }
}

/// Two `repeat`s cannot share a line, so one that is all of another's body becomes a block.
fn spread_out(mut body: Vec<Part>) -> Vec<Part> {
    if let [Part::Line(row)] = &mut body[..]
        && let Some((count, _)) = row.across.take_if(|(_, slots)| *slots == row.slots.len())
    {
        return vec![Part::Repeat(format!("{count} across"), body)];
    }
    body
}

/// The line that every run of a loop ends on, and that comes nowhere before.
fn closing_line(rounds: &[Vec<&[TextLine]>], asks_for_eof: bool) -> Option<String> {
    let text =
        |line: &TextLine| line.reads.iter().map(|read| &*read.text).collect::<Vec<_>>().join(" ");
    // A scripted run may end on `0 5`, where only the first value counts and a check is skipped.
    let is_astray = |own: &[&[TextLine]]| {
        let last = own.last().into_iter().copied().flatten();
        !asks_for_eof && last.flat_map(|line| &line.reads).any(|read| read.is_suspect)
    };
    let those = |wanted: &dyn Fn(&[&[TextLine]]) -> bool| {
        Some(Vec::from_iter(rounds.iter().filter(|own| wanted(own)))).filter(|it| !it.is_empty())
    };
    let shown = those(&is_from_sample)
        .or_else(|| those(&|own| !is_astray(own)).filter(|fit| fit.len() > 1))
        .or_else(|| those(&|_| true))?;
    let first_value =
        |rounds: &Vec<&[TextLine]>| Some(rounds.last()?.first()?.reads.first()?.text.clone());
    let closing = text(shown.first()?.last()?.first()?);
    let is_closed =
        |rounds: &&Vec<&[TextLine]>| matches!(rounds.last(), Some([last]) if text(last) == closing);
    let agrees = |own: &&Vec<_>| first_value(own) == first_value(shown[0]);
    let (agree, astray) = (
        rounds.iter().filter(agrees).count(),
        rounds.iter().filter(|own| !agrees(own) && is_astray(own)).count(),
    );
    (shown.iter().all(is_closed) && agree > astray / 8 && 2 * agree > rounds.len() - astray)
        .then_some(closing)
}

fn is_from_sample(rounds: &[&[TextLine]]) -> bool {
    rounds.iter().copied().flatten().flat_map(|line| &line.reads).any(|read| read.is_from_sample)
}
