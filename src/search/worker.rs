//! One thread of a search: takes a case from each source in its turn, and runs it.

use std::hash::BuildHasher;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use arbitrary::Unstructured;
use foldhash::quality::FixedState;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::feedback::{Feedback, Growth};
use super::schedule::{Schedule, Source};
use super::tally::Tally;
use super::{Search, Technique};
use crate::confirm::{Finding, confirm};
use crate::input::description::MAX_VALUES;
use crate::input::generate::{Aim, Discard, Entropy, Generator, Listing, Scale};
use crate::judge::HOPELESS;
use crate::referee::{Input, Player, Referee, Verdict, Warmth, all_refused, ignores_seed};

pub struct Worker<'s, 'a> {
    search: &'s Search<'a>,
    referee: Referee<'a>,
    solution: Player,
    rng: Xoshiro256PlusPlus,
    started: Instant,
    schedule: Schedule,
    listing: Option<Listing<'a>>,
    /// Listed cases that have passed, and the next if it is waiting for the reference to reach it.
    listed: (u64, Option<Input>),
    feedback: Feedback,
    /// The seed and the class that the case in hand came from.
    recipe: Option<(u64, usize)>,
    obstacle: Option<Discard>,
    objection: Option<String>,
    /// Attempts since the last one that gave a new case.
    idle: u64,
    /// Of those, the ones that gave a case that had been run already.
    repeats: u64,
    pub tally: Tally,
}

impl<'s, 'a> Worker<'s, 'a> {
    pub fn new(search: &'s Search<'a>, index: usize, seed: u64) -> Self {
        let generator = search.task.own_generator();
        Self {
            search,
            referee: Referee::new(search.task, search.cast),
            solution: Player::solution(search.task, search.solution),
            rng: Xoshiro256PlusPlus::seed_from_u64(FixedState::default().hash_one((
                seed,
                index,
                search.settings.shard.index,
            ))),
            started: Instant::now(),
            schedule: Schedule::new(search, index),
            listing: generator.map(Listing::new),
            listed: (0, None),
            feedback: Feedback::default(),
            recipe: None,
            obstacle: None,
            objection: None,
            idle: 0,
            repeats: 0,
            tally: Tally::default(),
        }
    }

    pub fn run(&mut self) -> Result<Option<Finding>> {
        let (mut now, mut last_new) = (Instant::now(), Instant::now());
        while self.search.goes_on() {
            let Some(source) = self.schedule.next() else { break };
            self.idle += 1;
            if let Some(finding) = self.turn(source)? {
                return Ok(Some(finding));
            }
            let before = std::mem::replace(&mut now, Instant::now());
            self.schedule.charge(source, now - before);
            if self.idle == 0 {
                (last_new, self.repeats) = (now, 0);
            } else if self.repeats > 20_000 || now - last_new > HOPELESS {
                return self.give_up().map(|()| None);
            }
        }
        Ok(None)
    }

    /// Ends a search that finds no new case. That is only an error if it found next to none.
    pub fn give_up(&mut self) -> Result<()> {
        match (self.search.cases(), self.search.cast.generators.first()) {
            (0, _) => match (
                self.objection.take(),
                self.obstacle.take(),
                self.search.task.own_generator(),
            ) {
                (Some(objection), ..) => bail!(all_refused(&objection)),
                (_, Some(obstacle), Some(generator)) => Err(generator.hopeless(obstacle).into()),
                _ if self.repeats > 0 => Ok(()),
                _ => bail!("no generated case meets the conditions of --where"),
            },
            (..=1, Some(generator))
                if self.repeats > 10 && self.search.task.own_generator().is_none() =>
            {
                bail!(ignores_seed(generator))
            }
            _ => Ok(()),
        }
    }

    fn close(&mut self, source: Source) -> Result<Option<Finding>> {
        self.schedule.close(source);
        Ok(None)
    }

    fn turn(&mut self, source: Source) -> Result<Option<Finding>> {
        let (seed, own) = (self.rng.random(), self.search.task.own_generator());
        self.recipe = None;
        match (source, own) {
            (Source::Listing, _) => self.list(),
            (Source::Probes, _) if !self.search.oracle.reach().is_growing() => self.close(source),
            (Source::Probes, _) => {
                let probed = self.search.oracle.probe(
                    &mut self.referee,
                    &mut Entropy::seeded(seed),
                    false,
                )?;
                probed
                    .filter(|_| own.is_some())
                    .map_or(Ok(None), |(input, expected)| self.judge(input, Some(expected)))
            }
            (Source::Program(program), _) => {
                let input = self.referee.generate(program, seed)?;
                if self.search.task.check_conditions(&input.text).is_err() {
                    self.discard()
                } else {
                    self.examine(input)
                }
            }
            (Source::Class(class), Some(generator)) => {
                self.recipe = (class + 1 < generator.classes.len()).then_some((seed, class));
                let scale = self.scale(generator, class);
                self.generate(generator, seed, &scale)
            }
            (Source::Regrow, Some(generator)) => {
                self.feedback.take().map_or(Ok(None), |(seed, growth)| {
                    let aim = if growth == Growth::AllLargest { Aim::Largest } else { Aim::Varied };
                    self.generate(generator, seed, &Scale::new(MAX_VALUES, aim))
                })
            }
            (Source::Class(_) | Source::Regrow, None) => self.close(source),
        }
    }

    fn scale(&mut self, generator: &Generator, class: usize) -> Scale {
        let entropy = &mut Entropy::seeded(self.rng.random());
        let mut scale = generator.scale(entropy, class);
        if !self.search.settings.uses(Technique::Shapes) {
            scale.aim = Aim::Uniform;
        }
        // Most cases keep to what the reference can answer. The rest test the solution alone.
        let mut confined = scale.clone();
        let (fits, is_growing) = {
            let reach = self.search.oracle.reach();
            (reach.confine(&mut confined, entropy.below(2)), reach.is_growing())
        };
        let is_early = is_growing && self.started.elapsed() < Duration::from_secs(1);
        if is_early
            || (fits && !entropy.one_in(8))
            || (!fits && class + 1 < generator.classes.len() && entropy.one_in(2))
        {
            scale = confined;
        }
        scale
    }

    fn generate(
        &mut self,
        generator: &Generator,
        seed: u64,
        scale: &Scale,
    ) -> Result<Option<Finding>> {
        match generator.generate(&mut Entropy::new(Unstructured::new(&seed.to_le_bytes())), scale) {
            Ok(generated) => self.examine(generated.case.into()),
            Err(obstacle) => {
                self.obstacle = Some(obstacle);
                self.discard()
            }
        }
    }

    fn discard(&mut self) -> Result<Option<Finding>> {
        self.tally.discarded += 1;
        Ok(None)
    }

    fn list(&mut self) -> Result<Option<Finding>> {
        let Some(listing) = &mut self.listing else { return Ok(None) };
        let next = self
            .listed
            .1
            .take()
            .map(Some)
            .or_else(|| listing.next().map(|case| case.map(Input::from)));
        let listed = listing.listed;
        if let Some(input) = next.flatten() {
            let (covered, is_growing) = {
                let reach = self.search.oracle.reach();
                (reach.covers(&input), reach.is_growing())
            };
            if !covered {
                self.listed.1 = Some(input);
                return if is_growing { Ok(None) } else { self.close(Source::Listing) };
            }
            let (discarded, uncompared) =
                (self.tally.discarded, self.tally.cases - self.tally.compared);
            let finding = self.examine(input)?;
            if finding.is_some() || !self.search.goes_on() {
                return Ok(finding);
            }
            if self.referee.compares() && self.tally.cases - self.tally.compared > uncompared {
                return self.close(Source::Listing);
            }
            self.listed.0 += u64::from(self.tally.discarded == discarded);
        }
        if listed.values != self.tally.listed.values || listed.is_finished {
            self.tally.listed = crate::input::generate::Listed { cases: self.listed.0, ..listed };
        }
        if listed.is_finished && !listed.is_partial && self.listed.0 > 0 {
            self.search.stop();
        }
        if listed.is_finished { self.close(Source::Listing) } else { Ok(None) }
    }

    fn examine(&mut self, input: Input) -> Result<Option<Finding>> {
        if let Some(objection) = self.referee.objection(&input.text, Warmth::Warm)? {
            self.objection = Some(objection);
            return self.discard();
        }
        let is_covered = self.search.oracle.reach().covers(&input);
        if !self.search.seen.is_new(&input.text, is_covered) {
            self.repeats += 1;
            return Ok(None);
        }
        let expected = self.search.oracle.answer(&mut self.referee, &input, input.warmth())?;
        self.judge(input, expected)
    }

    fn judge(&mut self, input: Input, expected: Option<Vec<u8>>) -> Result<Option<Finding>> {
        if !self.search.take_ticket() {
            return Ok(None);
        }
        self.idle = 0;
        let trial =
            self.referee.judge(&mut self.solution, &input, expected.as_deref(), input.warmth())?;
        self.tally.record(&input, expected.as_deref(), trial.outcome.cold);
        // A timeout is costly to repeat, and shrinking is about to repeat it anyway.
        if trial.verdict == Verdict::TimeLimit && trial.outcome.cold {
            return Ok(Some(Finding { input, expected, trial }));
        }
        if trial.failed() {
            return confirm(
                &mut self.referee,
                &self.search.oracle,
                &mut self.solution,
                Finding { input, expected, trial },
            );
        }
        if let Some((seed, class)) = self.recipe {
            self.feedback.offer(
                seed,
                class,
                input.size(),
                trial.outcome.time,
                expected.as_deref().unwrap_or(&trial.outcome.stdout),
            );
        }
        Ok(None)
    }
}
