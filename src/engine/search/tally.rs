//! What a search has tried, and whether that is enough for a pass.

use std::hash::BuildHasher;
use std::time::Duration;

use foldhash::HashMap;
use foldhash::fast::FixedState;

use crate::engine::{Diagnosis, Extremes, Input, Judgement, Outcome, Unjudged};
use crate::input::description::Number;
use crate::input::generate::Listed;

/// A pass needs this many cases, and this many of them well past the smallest size.
pub const ENOUGH: u64 = 30;
const ENOUGH_LARGER: usize = 10;
/// A list of five is well past a list of one.
const WELL_PAST: u64 = 4;

/// Why a search that found nothing is no pass.
#[derive(Clone, Debug, PartialEq)]
pub enum Shortfall {
    TooFew,
    TooSmall,
    /// The checker could not judge some outputs without an answer.
    NeedsReference,
    /// Every output was the same.
    Monotonous,
    /// The solution prints that output with no input, too.
    IgnoresInput,
    /// The solution overflows, and only on inputs that have no answer.
    Wraps(Box<Diagnosis>),
}

/// Some of the inputs that a search has met. None is counted twice.
#[derive(Clone, Default)]
pub struct Census {
    pub count: u64,
    /// The greatest sizes, from the top down.
    sizes: Vec<u64>,
    /// By variable: its values, or the lengths of its strings.
    pub ranges: Vec<Option<Extremes>>,
}

#[derive(Clone, Default)]
pub struct Tally {
    /// The inputs that the solution ran on, and those of them whose output was checked.
    pub run: Census,
    pub checked: Census,
    pub cold: u64,
    /// Runs of the checked build.
    pub inspected: u64,
    /// Generated, but turned down by a condition or by the validator.
    pub discarded: u64,
    /// Valid inputs with no verdict, and those of them that more time might give one.
    pub unjudged: u64,
    pub too_slow: u64,
    lacks_means: bool,
    /// The sizes of the smallest and the largest valid input, and of the smallest with no verdict.
    span: Option<(u64, u64)>,
    pub smallest_unjudged: Option<u64>,
    /// The largest sizes up to which every input has been tried.
    pub listed: Listed,
    /// The longest that the solution took, and the size of that input.
    pub slowest: (Duration, u64),
    /// Of the first number in each checked output.
    pub answers: Option<Extremes>,
    /// How often each of the first few different outputs came up, and how it starts.
    outputs: HashMap<u64, (u64, Vec<u8>)>,
}

/// The first word of an output, if it is a number.
pub fn leading_number(output: &[u8]) -> Option<Number> {
    let word = output.split(u8::is_ascii_whitespace).find(|word| !word.is_empty())?;
    let is_plain =
        word.len() < 40 && word.iter().all(|byte| matches!(byte, b'0'..=b'9' | b'-' | b'.'));
    let word = str::from_utf8(word).ok().filter(|_| is_plain)?;
    word.parse().map(Number::Int).ok().or_else(|| Number::parse(word))
}

fn widen(extremes: &mut Option<Extremes>, Extremes(low, high): &Extremes) {
    let Extremes(least, greatest) =
        extremes.get_or_insert_with(|| Extremes(low.clone(), high.clone()));
    if *low < *least {
        *least = low.clone();
    }
    if *high > *greatest {
        *greatest = high.clone();
    }
}

impl Census {
    fn add(&mut self, input: &Input) {
        self.count += 1;
        let place = self.sizes.partition_point(|&size| size >= input.size());
        if place < ENOUGH_LARGER {
            self.sizes.insert(place, input.size());
            self.sizes.truncate(ENOUGH_LARGER);
        }
        self.ranges.resize(input.ranges().len(), None);
        for (all, own) in self.ranges.iter_mut().zip(input.ranges()) {
            own.iter().for_each(|own| widen(all, own));
        }
    }

    pub fn largest(&self) -> u64 {
        self.sizes.first().copied().unwrap_or(0)
    }
}

/// How far an input has come, once it has been met.
#[derive(Clone, Copy, PartialEq)]
pub enum Standing {
    New,
    /// It was too slow for the reference, and may get another chance.
    Waiting {
        has_run: bool,
    },
    Done,
}

impl Tally {
    /// Counts a judgement of an input that stood as `before`, and says how it stands now.
    pub fn record(&mut self, input: &Input, judgement: &Judgement, before: Standing) -> Standing {
        if let Judgement::NotJudged(Unjudged::Invalid(_), _) = judgement {
            self.discarded += 1;
            return Standing::Done;
        }
        let size = input.size();
        let (least, most) = self.span.unwrap_or((size, size));
        self.span = Some((least.min(size), most.max(size)));
        let had_run = before == Standing::Waiting { has_run: true };
        if let Some(outcome) = judgement.outcome().filter(|_| !had_run) {
            self.run.add(input);
            self.add_time(input, outcome);
            self.cold += u64::from(outcome.cold);
        }
        if before != Standing::New {
            (self.unjudged, self.too_slow) = (self.unjudged - 1, self.too_slow - 1);
        }
        let why = match judgement {
            Judgement::NotJudged(why, _) => why,
            _ => {
                judgement
                    .outcome()
                    .into_iter()
                    .for_each(|outcome| self.add_checked(input, outcome));
                return Standing::Done;
            }
        };
        self.unjudged += 1;
        self.lacks_means |= matches!(why, Unjudged::NothingToCheckBy);
        self.smallest_unjudged = Some(self.smallest_unjudged.map_or(size, |least| least.min(size)));
        if !matches!(why, Unjudged::TooSlow) {
            return Standing::Done;
        }
        self.too_slow += 1;
        Standing::Waiting { has_run: had_run || judgement.outcome().is_some() }
    }

    fn add_checked(&mut self, input: &Input, outcome: &Outcome) {
        self.checked.add(input);
        if let Some(number) =
            leading_number(&outcome.stdout).filter(|_| outcome.conversation.is_none())
        {
            widen(&mut self.answers, &Extremes(number.clone(), number));
        }
        self.add_output(outcome);
    }

    pub fn add_time(&mut self, input: &Input, outcome: &Outcome) {
        self.slowest = self.slowest.max((outcome.time, input.size()));
    }

    pub fn add_output(&mut self, outcome: &Outcome) {
        const MOST_OUTPUTS: usize = 64;
        // An interactor may well write the same for every solution that it accepts.
        let (output, None) = (&outcome.stdout[..], &outcome.conversation) else { return };
        let key = FixedState::default().hash_one(output);
        if self.outputs.len() < MOST_OUTPUTS || self.outputs.contains_key(&key) {
            let start = || (0, output[..output.len().min(40)].to_vec());
            self.outputs.entry(key).or_insert_with(start).0 += 1;
        }
    }

    /// The output that nearly every checked case had, if there is one, and how many had it.
    pub fn dominant_output(&self) -> Option<(u64, &[u8])> {
        let (count, start) = self.outputs.values().max()?;
        let checked = self.checked.count;
        (checked >= 20 && count * 100 >= checked * 95).then_some((checked.min(*count), start))
    }

    pub fn has_output(&self, output: &[u8]) -> bool {
        self.outputs.contains_key(&FixedState::default().hash_one(output))
    }

    pub fn is_monotonous(&self) -> bool {
        self.checked.count > 1 && self.outputs.len() == 1
    }

    pub fn has_tried_every_input(&self) -> bool {
        self.listed.is_finished && !self.listed.is_partial
    }

    /// The inputs that a pass rests on.
    pub fn judged(&self, checks_answers: bool) -> &Census {
        if checks_answers { &self.checked } else { &self.run }
    }

    /// What is missing for a pass, given how many cases were `asked` for and how large one may be.
    pub fn shortfall(
        &self,
        checks_answers: bool,
        asked: Option<u64>,
        most_values: u64,
    ) -> Option<Shortfall> {
        if checks_answers && self.lacks_means {
            return Some(Shortfall::NeedsReference);
        }
        let judged = self.judged(checks_answers);
        // Of a handful of inputs, the last may be past any brute force.
        let is_exhausted =
            self.has_tried_every_input() && (!checks_answers || judged.count >= self.unjudged);
        if is_exhausted || asked.is_some_and(|asked| judged.count >= asked) {
            return None;
        }
        let (least, most) = self.span.unwrap_or_default();
        let well_past = least + WELL_PAST.min((most.max(most_values) - least) / 2);
        if judged.count < ENOUGH {
            Some(Shortfall::TooFew)
        } else if judged.sizes.last().is_none_or(|&size| size < well_past) {
            Some(Shortfall::TooSmall)
        } else {
            self.is_monotonous().then_some(Shortfall::Monotonous)
        }
    }
}
