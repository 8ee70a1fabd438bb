//! Finds the cheapest reading of the passages by which every sample can be read.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::super::pattern::pattern;
use super::super::text::{Section, Sentence};
use super::kinds::alternatives;
use super::options::{Options, Priced, left_out};
use super::passage::{Passage, passages};
use super::shape::{Extent, Field, Node, Rounds, Row, Shape};
use super::walk::{self, Lines, Progress};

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
        let progress: Option<Vec<_>> =
            samples.iter().map(|sample| walk::after(&start, sample)).collect();
        let Some(progress) = progress else { continue };
        search.try_to_finish(&path, &start);
        expansions += 1;
        if expansions <= MAX_EXPANSIONS
            && (samples.is_empty() || progress.iter().any(|sample| !sample.rest.is_empty()))
        {
            search.expand(&path, &start, &progress);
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

    fn has_tests(&self) -> bool {
        self.passages.iter().any(|passage| passage.mentions_tests)
    }

    fn skipping_cost(&self, index: usize, declared: &[&Field]) -> u32 {
        let passage = &self.passages[index];
        let options = Options { passage, declared, sizes: &[], samples: &[] };
        let is_sized = [&passage.lines, &passage.values]
            .into_iter()
            .flatten()
            .any(|size| size.constant().is_none());
        left_out(&options.fresh()).min(4) + u32::from(is_sized || passage.is_of_one_line)
    }

    fn try_to_finish(&mut self, path: &Path, start: &[Node]) {
        let whole = nodes(&path.steps, true);
        let ends_in_a_line = path.steps.last().is_some_and(|step| matches!(**step, Step::Read(_)));
        if ends_in_a_line && self.samples.iter().all(|sample| walk::fits(&whole, sample)) {
            let declared: Vec<_> = start.iter().flat_map(Node::fields).collect();
            let skipped = (path.passed..self.passages.len())
                .map(|index| self.skipping_cost(index, &declared));
            // A sample with one test can also be read as if there were no tests.
            let is_flat = self.has_tests()
                && !matches!(whole[..], [.., Node::Repeat(..)] if whole.len() <= 2);
            let cost = path.cost + skipped.sum::<u32>().min(8) + u32::from(is_flat);
            self.push(Path { passed: usize::MAX, cost, ..path.clone() });
        }
    }

    fn expand(&mut self, path: &Path, start: &[Node], samples: &[Progress]) {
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
        let options = Options { passage: &passage, declared: &declared, sizes: &sizes, samples };
        let is_preamble =
            index == 0 && self.passages.len() > 1 && !passage.is_of_one_line && !passage.is_plural;
        let surcharge = if is_extra { 4 } else { u32::from(is_preamble) };
        let next = |step, passed, cost, is_guess: bool| {
            let surcharge = if matches!(step, Step::Open(_)) { 0 } else { surcharge };
            let mut next = Path { passed, cost: path.cost + cost + surcharge, ..path.clone() };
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
        let lines = self.lines(path, &options);
        let names = options.fresh().len();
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
                if !is_extra && line.choice.len() == 1 && line.choice[0].len() < names {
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

    /// What one line can hold: a single row, or one of several kinds of query.
    fn lines(&self, path: &Path, options: &Options) -> Vec<Priced<Vec<Row>>> {
        let single = |row: Priced<Row>| Priced {
            choice: vec![row.choice],
            cost: row.cost,
            is_guess: row.is_guess,
        };
        let rows = options.rows().into_iter().map(single);
        if path.steps.is_empty() {
            return rows.collect();
        }
        let stated =
            Some(alternatives(self.sentences, options.declared)).filter(|rows| rows.len() > 1);
        // Only a sample can show that it is this line which has those kinds.
        let cost = if self.samples.is_empty() { 2 } else { 0 };
        let stated = stated.map(|choice| Priced { choice, cost, is_guess: false });
        let seen = options.kinds().map(|choice| Priced { choice, cost: 6, is_guess: true });
        stated.into_iter().chain(rows).chain(seen).collect()
    }

    /// The repeats of several lines that can start here.
    fn openings(&self, path: &Path, options: &Options) -> Vec<Priced<Rounds>> {
        let open = path.steps.iter().filter(|step| matches!(***step, Step::Open(_))).count();
        match path.steps.last().map(|step| &**step) {
            None => self.endings.clone(),
            Some(Step::Read(_)) if open < 2 => {
                let is_first = path.steps.len() == 1 && options.sizes.len() == 1;
                let are_tests = is_first && self.has_tests();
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
