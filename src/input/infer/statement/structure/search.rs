//! Finds the cheapest reading of the passages by which every sample can be read.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::super::pattern::pattern;
use super::super::text::{Section, Sentence};
use super::format::alternatives;
use super::options::{Options, Priced, left_out};
use super::passage::{Passage, passages};
use super::shape::{Extent, Field, Node, Rounds, Row, Shape};
use super::walk::{self, Lines};

/// A reading that costs more has too little to do with the statement.
const MAX_COST: u32 = 24;
const MAX_EXPANSIONS: usize = 250;
/// About this many lines of samples are read in all.
const MAX_LINES: usize = 1_000_000;
const MAX_TRIALS: usize = 8_000;

enum Step {
    /// Starts a repeat that holds all later steps.
    Open(Rounds),
    Read(Node),
}

#[derive(Clone, Default)]
struct Path {
    steps: Vec<Rc<Step>>,
    /// The number of passages that are behind it.
    passed: usize,
    cost: u32,
    /// The passages whose sizes were taken from the samples.
    guessed: Vec<usize>,
}

/// With `is_whole`, open repeats have all their rounds; without, only the start of the first.
fn nodes(steps: &[Rc<Step>], is_whole: bool) -> Vec<Node> {
    let mut built = Vec::new();
    for (index, step) in steps.iter().enumerate() {
        match &**step {
            Step::Read(node) => built.push(node.clone()),
            Step::Open(rounds) if is_whole => {
                built.push(Node::Repeat(rounds.clone(), nodes(&steps[index + 1..], true)));
                break;
            }
            Step::Open(_) => {}
        }
    }
    built
}

struct Search<'a> {
    sentences: &'a [Sentence],
    samples: &'a [Lines<'a>],
    passages: Vec<Passage>,
    /// The ways for a repeat to end without a count.
    endings: Vec<Priced<Rounds>>,
    /// By cost, then by age.
    queue: BTreeMap<(u32, usize), Path>,
    queued: usize,
}

pub fn shape(sentences: &[Sentence], samples: &[Lines]) -> Option<Shape> {
    let passages = Some(passages(sentences)).filter(|passages| !passages.is_empty())?;
    let endings = endings(sentences, samples);
    let mut search =
        Search { sentences, samples, passages, endings, queue: BTreeMap::new(), queued: 0 };
    search.push(Path::default());
    let lines: usize = samples.iter().flatten().map(|line| 1 + line.len() / 8).sum();
    let mut expansions = 0;
    for _ in 0..MAX_TRIALS.min(MAX_LINES / (lines + 1) + 20) {
        let (_, path) = search.queue.pop_first()?;
        if path.passed > search.passages.len() {
            return Some(search.finished(&path));
        }
        let start = nodes(&path.steps, false);
        let rests: Option<Vec<_>> =
            samples.iter().map(|sample| walk::after(&start, sample)).collect();
        let Some(rests) = rests else { continue };
        search.try_to_finish(&path, &start);
        let width = rests.iter().filter_map(|rest| rest.first()).map(Vec::len).max();
        expansions += 1;
        if expansions <= MAX_EXPANSIONS && (width.is_some() || samples.is_empty()) {
            let lines_left = rests
                .first()
                .map(|rest| rest.len())
                .filter(|left| rests.iter().all(|rest| rest.len() == *left));
            search.expand(&path, &start, width, lines_left);
        }
    }
    None
}

fn endings(sentences: &[Sentence], samples: &[Lines]) -> Vec<Priced<Rounds>> {
    let input = || sentences.iter().filter(|sentence| sentence.section == Section::Input);
    let says = |words: &regex::Regex| input().any(|sentence| words.is_match(&sentence.skeleton));
    let is_said = says(pattern!(
        r"eof|end of (?:the )?(?:file|input)|terminat|ends with|until|last line|several|multiple|one or more
        |끝|마지막|종료|여러|終わ"
    ));
    let ending = |choice, cost| Priced {
        choice,
        cost: if is_said { cost } else { cost + 7 },
        is_guess: !is_said,
    };
    let last = samples.first().and_then(|sample| sample.last());
    let closing = last.filter(|last| samples.iter().all(|sample| sample.last() == Some(last)));
    let closing = closing
        .map(|line| line.join(" "))
        .filter(|line| pattern!(r"^(?:(?:0|0\.0+|-1|[^0-9a-z ]+|end) ?)+$").is_match(line));
    let until = closing.map(|line| ending(Rounds::Until(line), 0));
    until.into_iter().chain([ending(Rounds::ToEnd, 3)]).filter(|_| !samples.is_empty()).collect()
}

impl Search<'_> {
    fn push(&mut self, path: Path) {
        if path.cost <= MAX_COST {
            self.queued += 1;
            self.queue.insert((path.cost, self.queued), path);
        }
    }

    fn skipping_cost(&self, index: usize, declared: &[&Field]) -> u32 {
        let passage = &self.passages[index];
        let options = Options { passage, declared, sizes: &[], width: None, lines_left: None };
        let is_sized = [&passage.lines, &passage.values]
            .into_iter()
            .flatten()
            .any(|size| size.constant().is_none());
        left_out(&options.fresh()).min(4) + u32::from(is_sized)
    }

    fn try_to_finish(&mut self, path: &Path, start: &[Node]) {
        let whole = nodes(&path.steps, true);
        let ends_in_a_line = path.steps.last().is_some_and(|step| matches!(**step, Step::Read(_)));
        if ends_in_a_line && self.samples.iter().all(|sample| walk::fits(&whole, sample)) {
            let declared: Vec<_> = start.iter().flat_map(Node::fields).collect();
            let skipped = (path.passed..self.passages.len())
                .map(|index| self.skipping_cost(index, &declared));
            let cost = path.cost + skipped.sum::<u32>().min(8);
            self.push(Path { passed: usize::MAX, cost, ..path.clone() });
        }
    }

    fn expand(
        &mut self,
        path: &Path,
        start: &[Node],
        width: Option<usize>,
        lines_left: Option<usize>,
    ) {
        let declared: Vec<_> = start.iter().flat_map(Node::fields).collect();
        let on_single_lines =
            start.iter().filter(|node| matches!(node, Node::Line(_))).flat_map(Node::fields);
        let sizes: Vec<_> = on_single_lines.filter(|field| field.extent == Extent::One).collect();
        let is_extra = path.passed == self.passages.len();
        let index = path.passed.min(self.passages.len() - 1);
        let passage = match &self.passages[index] {
            last if is_extra => Passage { places: last.places.clone(), ..Passage::default() },
            passage => passage.clone(),
        };
        let options =
            Options { passage: &passage, declared: &declared, sizes: &sizes, width, lines_left };
        let next = |step, passed, cost, is_guess: bool| {
            let mut next =
                Path { passed, cost: path.cost + cost + 4 * u32::from(is_extra), ..path.clone() };
            next.steps.push(Rc::new(step));
            next.guessed.extend((is_guess || is_extra).then_some(index));
            next
        };

        for opening in self.openings(path, &options) {
            self.push(next(
                Step::Open(opening.choice),
                path.passed,
                opening.cost,
                opening.is_guess,
            ));
        }
        let rows = options.rows().into_iter();
        let mut lines: Vec<Priced<Vec<Row>>> = rows
            .map(|row| Priced { choice: vec![row.choice], cost: row.cost, is_guess: row.is_guess })
            .collect();
        if !path.steps.is_empty() {
            let kinds = Some(alternatives(self.sentences, &declared)).filter(|rows| rows.len() > 1);
            let cost = if self.samples.is_empty() { 2 } else { 0 };
            lines.splice(..0, kinds.map(|choice| Priced { choice, cost, is_guess: false }));
        }
        let endings = self.endings.iter().map(|ending| Priced {
            choice: Some(ending.choice.clone()),
            cost: ending.cost + 3,
            is_guess: ending.is_guess,
        });
        for rounds in options.rounds().into_iter().chain(endings).collect::<Vec<_>>() {
            for line in lines.iter().filter(|line| path.cost + rounds.cost + line.cost <= MAX_COST)
            {
                let node = || match &rounds.choice {
                    Some(rounds) => {
                        Node::Repeat(rounds.clone(), vec![Node::Line(line.choice.clone())])
                    }
                    None => Node::Line(line.choice.clone()),
                };
                let (cost, is_guess) = (rounds.cost + line.cost, rounds.is_guess || line.is_guess);
                self.push(next(Step::Read(node()), index + 1, cost, is_guess));
                // The names that it left out may be on a line of their own.
                if !is_extra && line.choice[0].len() < options.fresh().len() {
                    self.push(next(
                        Step::Read(node()),
                        index,
                        cost.saturating_sub(1).max(1),
                        is_guess,
                    ));
                }
            }
        }
        if !is_extra {
            let cost = path.cost + self.skipping_cost(index, &declared);
            self.push(Path { passed: index + 1, cost, ..path.clone() });
        }
    }

    /// The repeats of several lines that can start here.
    fn openings(&self, path: &Path, options: &Options) -> Vec<Priced<Rounds>> {
        let open = path.steps.iter().filter(|step| matches!(***step, Step::Open(_))).count();
        match path.steps.last().map(|step| &**step) {
            None => self.endings.clone(),
            Some(Step::Read(_)) if open < 2 => {
                let is_first = path.steps.len() == 1 && options.sizes.len() == 1;
                let are_tests =
                    is_first && self.passages.iter().any(|passage| passage.mentions_tests);
                let counts = options.sizes.iter().rev().take(3).map(|size| Priced {
                    choice: Rounds::Count(size.term()),
                    cost: if are_tests { 0 } else { 4 },
                    is_guess: options.sizes.len() > 1,
                });
                counts.collect()
            }
            Some(_) => Vec::new(),
        }
    }

    fn finished(&self, path: &Path) -> Shape {
        let doubt = |&index: &usize| {
            let sentence = &self.sentences[self.passages[index].places.start.0];
            format!("the samples, not the words, gave the layout of {}", sentence.quote())
        };
        Shape { nodes: nodes(&path.steps, true), doubts: path.guessed.iter().map(doubt).collect() }
    }
}
