//! Changes a fuzzer's input as a case, so that it stays valid and a small change stays small.

use std::cmp::Reverse;
use std::sync::Arc;

use foldhash::HashSet;

use super::constants::{self, Constants};
use super::libfuzzer::{self, Coverage};
use crate::engine::Input;
use crate::input::edit::{Dimension, Hints, mutate};
use crate::input::generate::{Entropy, Generator};

pub struct Mutator {
    generator: Arc<Generator>,
    dimensions: Vec<Dimension>,
    /// libFuzzer changes the input that it has just run, several times over. This is that input.
    latest: (Vec<u8>, Option<Input>),
    /// Of the latest input, once it has run.
    pub coverage: Coverage,
    constants: Constants,
    runs: u32,
    frontier: Option<Frontier>,
}

/// The latest input on which the solvers looked for the newest constant.
struct Frontier {
    input: Input,
    comparisons: Vec<[i64; 2]>,
    first_run: u32,
}

impl Mutator {
    pub fn new(generator: Arc<Generator>) -> Self {
        Self {
            dimensions: Dimension::all(generator.description.syntax(), &generator.plan),
            generator,
            latest: Default::default(),
            coverage: Coverage::new(),
            constants: Constants::new(),
            runs: 0,
            frontier: None,
        }
    }

    pub fn decode(&mut self, bytes: &[u8]) -> Option<Input> {
        if self.latest.0 != bytes || self.latest.1.is_none() {
            let input =
                self.generator.decode(bytes).map(|case| Input::parsed(case, &self.generator));
            self.latest = (bytes.to_vec(), input);
            self.coverage.comparisons.clear();
        }
        self.latest.1.clone()
    }

    /// Keeps one comparison for each number that the solvers looked for and the case lacks, newest first. One that
    /// looks for a new constant has come a step further, even if on no new edge.
    pub fn learn_from_run(&mut self, input: &Input) {
        const MOST_VALUES: u64 = 256;
        const MOST_OTHERS: usize = 4;
        let Some(case) = input.case().filter(|_| input.size() <= MOST_VALUES) else { return };
        if self.coverage.comparisons.is_empty() {
            return;
        }
        self.runs = self.runs.wrapping_add(1);
        let own: HashSet<i64> =
            case.columns.iter().flat_map(|column| &column.cells).copied().collect();
        let (mut sought, mut others) = (Vec::<[i64; 2]>::new(), Vec::new());
        for [left, right] in self.coverage.comparisons.drain(..) {
            let [number, partner] = match (own.contains(&left), own.contains(&right)) {
                (false, true) => [left, right],
                (true, false) => [right, left],
                (is_own, _) => {
                    others.push((is_own, Reverse(left.abs_diff(right)), [left, right]));
                    continue;
                }
            };
            if sought.iter().all(|known| known[0] != number) {
                sought.push([number, partner]);
            }
        }
        // Two small numbers are more likely a counter and a length.
        let is_telling = |pair: &[i64; 2]| pair.iter().any(|n| n.unsigned_abs() > MOST_VALUES);
        let mut newest = None;
        for &[number, partner] in sought.iter().filter(|pair| is_telling(pair)) {
            if self.constants.observe(number, partner, self.runs) {
                libfuzzer::mark(constants::hash(number));
                newest = newest.max(Some(self.constants.first_run(number)));
            }
        }
        sought.sort_by_key(|pair| Reverse((is_telling(pair), self.constants.first_run(pair[0]))));
        // A total against its goal, sooner than two counters or two of the case's own values.
        others.sort_unstable();
        others.dedup();
        sought.extend(others.into_iter().take(MOST_OTHERS).map(|(.., pair)| pair));
        let known = self.frontier.as_ref().map_or(0, |frontier| frontier.first_run);
        if let Some(first_run) = newest.filter(|&newest| newest >= known) {
            let (input, comparisons) = (input.clone(), sought.clone());
            self.frontier = Some(Frontier { input, comparisons, first_run });
        }
        self.coverage.comparisons = sought;
    }

    /// Changes the first `size` bytes of `data` into at most `room`, and returns how many.
    pub fn mutate(&mut self, data: &mut [u8], size: usize, room: usize, seed: u32) -> usize {
        const CHOICES: usize = 16;
        let entropy = &mut Entropy::seeded(seed.into());
        let changed = match entropy.below(16) {
            0 | 1 => None,
            // This brings in the dictionary, and the strings that were compared.
            2 => libfuzzer::mutate(data, size, room),
            3 if let Some(Frontier { input, comparisons, .. }) = &self.frontier => {
                self.coverage.comparisons.clone_from(comparisons);
                self.edit(entropy, &input.clone(), &mut data[..room])
            }
            _ => self.edit_given(entropy, data, size, room),
        };
        changed.unwrap_or_else(|| {
            let fresh = &mut data[..room.min(CHOICES)];
            fresh.fill_with(|| entropy.up_to(u8::MAX.into()) as u8);
            fresh.len()
        })
    }

    fn edit_given(
        &mut self,
        entropy: &mut Entropy,
        data: &mut [u8],
        size: usize,
        room: usize,
    ) -> Option<usize> {
        let has_run = self.latest.0 == data[..size];
        let parent = self.decode(&data[..size])?;
        // An input from the corpus has to run once more to tell what it is compared with.
        if !has_run && !self.constants.known.is_empty() && size <= room && entropy.one_in(2) {
            return Some(size).filter(|&size| size > 0);
        }
        // A case too large for the fuzzer's buffer can only be kept as the generator's choices.
        if parent.size() as usize > room {
            return libfuzzer::mutate(data, size, room);
        }
        self.edit(entropy, &parent, &mut data[..room])
    }

    /// Writes the text of a case near `parent`, if it fits.
    fn edit(&mut self, entropy: &mut Entropy, parent: &Input, data: &mut [u8]) -> Option<usize> {
        const TRIES: usize = 4;
        // Nothing tells in which order the source has them.
        let mut constants = self.constants.known.clone();
        entropy.shuffle(&mut constants);
        let all = &self.coverage.comparisons[..];
        let comparisons = all.get(..entropy.pick(&[1, 3, all.len()])).unwrap_or(all);
        let hints = Hints { constants: &constants, comparisons };
        let is_new = |child: &Input| !child.text().is_empty() && child.text() != parent.text();
        let child = (0..TRIES)
            .filter_map(|_| mutate(entropy, &self.dimensions, parent.case()?, hints))
            .map(|case| Input::parsed(case, &self.generator))
            .find(is_new)?;
        let (text, size) = (child.text().to_vec(), child.text().len());
        data.get_mut(..size)?.copy_from_slice(&text);
        self.latest = (text, Some(child));
        Some(size)
    }
}
