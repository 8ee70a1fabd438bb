//! Learns which cases a slow reference can answer.
//!
//! Sizes grow in small steps, and stop before a step is expected to time out. So a `1 << n` loop
//! is left behind while it is merely slow, long before it wraps around and answers nonsense at once.

use std::collections::VecDeque;
use std::time::Duration;

use crate::input::description::{Kind, Syntax};
use crate::input::generate::{Aim, Axis, Generator, Measure, Role, Scale};
use crate::referee::{Input, Warmth};

/// Lengths first grow to this, so that large numbers get tried while the reference is still quick.
const SHORT: u64 = 6;
/// What "small numbers" means, for a reference whose time depends on both lengths and numbers.
const SMALL: u64 = 16;
/// Probes in a row that may fail to make a case larger before the axes count as done.
const MOST_STALLS: u32 = 6;

/// All cases with at most so many values, and at most so large along each axis.
#[derive(Clone)]
struct Region {
    values: u64,
    caps: Option<Measure>,
}

/// Some axes that grow together up to a ceiling.
struct Stage {
    axes: VecDeque<Axis>,
    ceiling: u64,
    /// After a slow step they take turns, to tell which of them is to blame.
    takes_turns: bool,
    stalls: u32,
}

pub struct Reach {
    /// The last is the one that grows.
    regions: Vec<Region>,
    stages: VecDeque<Stage>,
    sizes: Vec<Axis>,
    numbers: Vec<Axis>,
    /// The bounds that the description sets.
    limits: Option<Measure>,
    /// The axes along which the reference was too slow or failed.
    blocked: Vec<Axis>,
    is_limited: bool,
    last_time: Duration,
    longest_time: Duration,
    /// How long the reference may take on a probe.
    pub patience: Duration,
}

fn step(size: u64) -> u64 {
    match size {
        0..8 => size + 1,
        8..32 => size + 2,
        32..64 => size + 8,
        64..0x10_0000 => size * 2,
        _ => size.saturating_mul(4),
    }
}

impl Reach {
    /// For a reference that is taken to answer everything until it fails to.
    pub fn everything(patience: Duration) -> Self {
        let (stages, sizes, numbers, blocked) = Default::default();
        let regions = vec![Region { values: u64::MAX, caps: None }];
        Self {
            regions,
            stages,
            sizes,
            numbers,
            limits: None,
            blocked,
            is_limited: false,
            last_time: Duration::ZERO,
            longest_time: Duration::ZERO,
            patience,
        }
    }

    /// Covers nothing yet: the first probe is the smallest case.
    pub fn unknown(generator: &Generator, patience: Duration) -> Self {
        let (syntax, plan) = (generator.description.syntax(), &generator.plan);
        let mut limits = Measure::filled(syntax, u64::MAX);
        let (mut sizes, mut numbers) = (Vec::new(), Vec::new());
        for (var, variable) in
            syntax.variables.iter().enumerate().filter(|(_, variable)| !variable.is_hidden())
        {
            limits[Axis::Magnitude(var)] =
                plan.ranges[var].greatest_magnitude().try_into().unwrap_or(u64::MAX);
            // A digit is not what makes a reference slow, and a grid of them is not meant to be all zeros.
            let is_digit = variable.kind == Kind::Integer && limits[Axis::Magnitude(var)] <= 9;
            match plan.roles[var] {
                Role::Size | Role::Tests | Role::Extent => sizes.push(Axis::Magnitude(var)),
                Role::Value if variable.is_numeric() && !is_digit => {
                    numbers.push(Axis::Magnitude(var))
                }
                Role::Value | Role::Label => {}
            }
            sizes.extend(
                syntax.blocks[variable.block]
                    .fields()
                    .any(|field| field.var == var && field.is_open_ended())
                    .then_some(Axis::Length(var)),
            );
        }
        sizes.extend(
            (0..syntax.blocks.len())
                .filter(|&block| syntax.blocks[block].until.is_some())
                .map(Axis::Rounds),
        );

        let mut caps = Measure::filled(syntax, u64::MAX);
        sizes.iter().chain(&numbers).for_each(|&axis| caps[axis] = 0);
        let stages = [(&numbers, SHORT), (&sizes, SHORT), (&numbers, u64::MAX), (&sizes, u64::MAX)]
            .map(|(axes, ceiling)| Stage::new(axes, ceiling));
        let regions = vec![Region { values: 0, caps: Some(caps) }];
        Self {
            regions,
            stages: stages.into(),
            sizes,
            numbers,
            limits: Some(limits),
            is_limited: true,
            ..Self::everything(patience)
        }
    }

    fn axes(&self) -> impl Iterator<Item = Axis> {
        self.sizes.iter().chain(&self.numbers).copied()
    }

    fn measure(&self, input: &Input) -> Region {
        Region {
            values: input.size() as u64,
            caps: input.case.as_ref().map(|case| Measure::of(case, self.axes())),
        }
    }

    fn growing(&mut self) -> &mut Region {
        self.regions.last_mut().expect("there is always a region")
    }

    pub fn is_growing(&self) -> bool {
        !self.stages.is_empty()
    }

    /// Whether some valid cases are left out for good, and not just not reached yet.
    pub fn falls_short(&self) -> bool {
        self.is_limited && (!self.blocked.is_empty() || !self.is_growing())
    }

    /// How long the reference may take on a case within reach. A run that decides a verdict gets the most.
    pub fn time_limit(&self, warmth: Warmth) -> Duration {
        let is_measured = self.limits.is_some() && warmth == Warmth::Warm;
        if is_measured {
            (4 * self.longest_time).clamp(self.patience / 3, 2 * self.patience)
        } else {
            2 * self.patience
        }
    }

    pub fn note_time(&mut self, time: Duration) {
        self.longest_time = self.longest_time.max(time);
    }

    pub fn covers(&self, input: &Input) -> bool {
        if !self.is_limited {
            return true;
        }
        let size = self.measure(input);
        self.regions.iter().any(|region| {
            let within =
                |(caps, own): (&Measure, &Measure)| self.axes().all(|axis| own[axis] <= caps[axis]);
            size.values <= region.values
                && region.caps.as_ref().zip(size.caps.as_ref()).is_none_or(within)
        })
    }

    /// Keeps `scale` to one of the regions. Says whether its budget was within that region already.
    pub fn confine(&self, scale: &mut Scale, pick: usize) -> bool {
        let region = &self.regions[pick % self.regions.len()];
        let fits = !self.is_limited || scale.values <= region.values.saturating_mul(2);
        if self.is_limited {
            (scale.values, scale.caps) = (scale.values.min(region.values), region.caps.clone());
        }
        fits
    }

    /// The next case to try the reference on, while there is more to learn.
    pub fn probe(&mut self) -> Option<Scale> {
        loop {
            let region = self.regions.last()?;
            let (stage, mut caps, limits) =
                (self.stages.front_mut()?, region.caps.clone()?, self.limits.as_ref()?);
            stage.axes.retain(|&axis| {
                caps[axis] < limits[axis].min(stage.ceiling) && !self.blocked.contains(&axis)
            });
            if stage.axes.is_empty() && region.values > 0 {
                self.finish_stage();
                continue;
            }
            let moving = if stage.takes_turns { 1 } else { stage.axes.len() };
            stage.axes.iter().take(moving).for_each(|&axis| {
                caps[axis] = (0..=stage.stalls / 3).fold(caps[axis], |cap, _| step(cap))
            });
            let values = (0..=stage.stalls).fold(region.values, |values, _| step(values));
            return Some(Scale {
                values: values.min(crate::input::description::MAX_VALUES),
                aim: Aim::Caps,
                caps: Some(caps),
            });
        }
    }

    fn finish_stage(&mut self) {
        self.stages.pop_front();
        if !self.stages.is_empty() {
            return;
        }
        let is_blocked = |axes: &[Axis]| axes.iter().any(|axis| self.blocked.contains(axis));
        if self.regions.len() == 1 && is_blocked(&self.numbers) && is_blocked(&self.sizes) {
            // Its time may be a product, as in a table of N by W: with small numbers it can go further.
            let mut region = self.growing().clone();
            region.caps.iter_mut().for_each(|caps| {
                self.numbers.iter().for_each(|&axis| caps[axis] = caps[axis].min(SMALL))
            });
            self.regions.push(region);
            self.blocked.retain(|axis| !self.sizes.contains(axis));
            self.stages.push_back(Stage::new(&self.sizes, u64::MAX));
        }
        self.is_limited = !self.blocked.is_empty();
    }

    /// Takes in a probe: no input if none could be made, and no time if the reference gave no answer.
    pub fn learn(&mut self, input: Option<&Input>, time: Option<Duration>) {
        // Below this, the ratio of two times is noise.
        const MEASURABLE: Duration = Duration::from_millis(3);
        self.note_time(time.unwrap_or_default());
        let is_first = self.growing().values == 0;
        let next = time.map(|time| {
            time.mul_f64(time.div_duration_f64(self.last_time.max(MEASURABLE)).max(1.0))
        });
        let is_slow = input.is_some() && !is_first && next.is_none_or(|next| next > self.patience);
        let Some(stage) = self.stages.front() else { return };
        let is_alone = stage.takes_turns || stage.axes.len() == 1;
        // A slow step is taken back unless it is the last, or every later probe would be slow too.
        let is_last = self.stages.iter().map(|stage| stage.axes.len()).sum::<usize>() == 1;
        let grew = input
            .filter(|_| time.is_some() && (is_last || !is_slow))
            .is_some_and(|input| self.include(input));
        if !is_slow {
            self.last_time = time.unwrap_or(self.last_time);
        }
        let Some(stage) = self.stages.front_mut() else { return };
        stage.stalls = if grew || is_slow { 0 } else { stage.stalls + 1 };
        match (is_slow, is_alone) {
            (true, true) => self.blocked.extend(stage.axes.pop_front()),
            (true, false) => stage.takes_turns = true,
            _ if stage.stalls > MOST_STALLS && !is_first => {
                stage.axes.drain(..if stage.takes_turns { 1 } else { stage.axes.len() });
                stage.stalls = 0;
            }
            _ if stage.takes_turns && grew => stage.axes.rotate_left(1),
            _ => {}
        }
    }

    /// Takes in a case that the reference is known to answer, and says whether that is news.
    pub fn include(&mut self, input: &Input) -> bool {
        let (size, axes) = (self.measure(input), self.axes().collect::<Vec<_>>());
        let region = self.growing();
        let mut grew = size.values.max(1) > region.values;
        region.values = region.values.max(size.values).max(1);
        if let (Some(caps), Some(own)) = (&mut region.caps, &size.caps) {
            for axis in axes {
                grew |= own[axis] > caps[axis];
                caps[axis] = caps[axis].max(own[axis]);
            }
        }
        grew
    }

    /// Leaves out a case on which the reference failed, and all past it.
    ///
    /// A case that is `minimal`, or that has hardly any values, is to blame by its largest number; any other by its size.
    pub fn exclude(&mut self, input: &Input, minimal: bool) {
        let size = self.measure(input);
        let largest = size.caps.as_ref().and_then(|own| {
            self.axes().map(|axis| (own[axis], axis)).max_by_key(|(size, _)| *size)
        });
        let culprit = largest
            .filter(|(largest, _)| minimal || (size.values <= SMALL && *largest > size.values));
        let below = |size: u64| (size - size / 4).min(size.saturating_sub(1));
        for region in &mut self.regions {
            if !self.is_limited {
                (region.values, region.caps) = (u64::MAX, self.limits.clone());
            }
            match (culprit, &mut region.caps) {
                (Some((largest, axis)), Some(caps)) => caps[axis] = caps[axis].min(below(largest)),
                _ => region.values = region.values.min(below(size.values)),
            }
        }
        match culprit {
            Some((_, axis)) => self.blocked.push(axis),
            None => {
                self.blocked.extend(&self.sizes);
                self.stages.clear();
            }
        }
        self.is_limited = true;
    }

    /// Such as "N = 22", for the axes that hold the reference back.
    pub fn bounds(&self, syntax: &Syntax) -> Vec<String> {
        let greatest = |axis: Axis| {
            self.regions.iter().filter_map(|region| Some(region.caps.as_ref()?[axis])).max()
        };
        let is_short = |axis: &Axis| {
            self.blocked.contains(axis)
                && greatest(*axis) < self.limits.as_ref().map(|limits| limits[*axis])
        };
        self.axes()
            .filter(is_short)
            .filter_map(|axis| Some(format!("{} = {}", axis.name(syntax), greatest(axis)?)))
            .collect()
    }
}

impl Stage {
    fn new(axes: &[Axis], ceiling: u64) -> Self {
        Self { axes: axes.iter().copied().collect(), ceiling, takes_turns: false, stalls: 0 }
    }
}

#[cfg(test)]
mod tests;
