//! One thread of a search: takes a case from each source in its turn, and has it judged.

use std::hash::BuildHasher;
use std::time::Duration;

use anyhow::Result;
use foldhash::quality::FixedState;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::schedule::Schedule;
use super::{ENOUGH, Search, Shortfall, Standing, State, ensure_seed_is_used};
use crate::engine::cost::LEAST_PATIENCE;
use crate::engine::sources::{self, Draw, Origin, Strategy, Turn};
use crate::engine::*;

/// Small inputs come first and are the ones that come again, so memory can stop growing here.
const MOST_REMEMBERED: usize = 1 << 20;

/// With no valid case after this long and this many turns, there is none to be had.
const HOPELESS: (Duration, u64) = (Duration::from_secs(2), 1000);
/// Likewise a reference that has answered nothing after crashing this often.
const HOPELESS_REFUSALS: u64 = 300;
/// A search with no time limit ends after this long or this many turns with no new case.
const RUN_DRY: (Duration, u64) = (Duration::from_secs(60), 100_000);

pub struct Worker<'s, 'a> {
    search: &'s Search<'a>,
    judge: Judge<'a>,
    solution: Box<dyn Solver + 'a>,
    schedule: Schedule<'a>,
    rng: Xoshiro256PlusPlus,
    has_own_generator: bool,
    /// How often in a row an essential source's case has been too slow for the reference.
    setbacks: i32,
    /// Whether it has left cases for when the checked build is ready.
    is_behind: bool,
}

/// How much more the search may do.
struct Leeway {
    elapsed: Duration,
    remaining: Option<Duration>,
    /// Whether the rest must go to checked cases, for a pass to be possible.
    needs_answers: bool,
    has_too_few: bool,
}

impl<'s, 'a> Worker<'s, 'a> {
    pub fn new(search: &'s Search<'a>, index: usize) -> Self {
        let (engine, settings) = (search.engine, &search.settings);
        let seed = FixedState::default().hash_one((settings.seed, index, settings.shard.index));
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let (mut judge, solution) = (Judge::new(engine), (search.solution)());
        let mut constants = solution.constants();
        constants.extend(judge.reference().iter().flat_map(|reference| reference.constants()));
        let mut all = engine.generator.map_or(Vec::new(), |own| {
            sources::of(
                own,
                settings.strategy,
                settings.seed,
                (index, settings.workers),
                constants,
                solution.time_limit(),
            )
        });
        let has_own_generator = !all.is_empty();
        if index == 0 && settings.strategy == Strategy::ByTime {
            all.extend(engine.generator.map(sources::listing));
        }
        all.extend(engine.setup.generators());
        let schedule = Schedule::new(all, || rng.random());
        Self {
            search,
            judge,
            solution,
            schedule,
            rng,
            has_own_generator,
            setbacks: 0,
            is_behind: false,
        }
    }

    pub fn run(&mut self) -> Result<()> {
        while let Some(leeway) = self.leeway()? {
            if self.catch_up()? {
                continue;
            }
            let Some(source) = self.schedule.next() else { break };
            let judgement = self.take_turn(source, &leeway)?;
            let took = self.search.elapsed().saturating_sub(leeway.elapsed);
            match judgement {
                None => self.schedule.charge_idle(source, took),
                Some(Judgement::Passes(_)) => self.schedule.charge(source, took, true),
                // Counted twice, to move the search towards what can be judged.
                Some(Judgement::NotJudged(_, None)) => {
                    self.schedule.charge(source, 2 * took, false)
                }
                Some(_) => self.schedule.charge(source, took, !self.checks_answers()),
            }
        }
        Ok(())
    }

    /// Inspects a case that has waited for the checked build, if that is ready by now.
    fn catch_up(&mut self) -> Result<bool> {
        if !self.is_behind || !self.solution.is_ready_to_inspect() {
            return Ok(false);
        }
        self.is_behind = self.search.inspect_overdue(&mut self.judge, &mut *self.solution)?;
        Ok(self.is_behind)
    }

    /// Gives a case a checked run too, now or later, if its source can afford one.
    fn inspect(&mut self, source: usize, input: &Input, judgement: &mut Judgement) -> Result<()> {
        let search = self.search;
        if !search.may_learn_from(&*self.solution, judgement) {
            return Ok(());
        }
        let usual = judgement.outcome().map_or(Duration::ZERO, |outcome| outcome.time);
        let Some(estimate) = self.schedule.affordable_inspection(source, usual) else {
            search.state().backlog.offer(input);
            return Ok(());
        };
        let (began, mut took) = (search.elapsed(), estimate);
        if self.solution.is_ready_to_inspect() {
            search.inspect(&mut self.judge, &mut *self.solution, (input, None), judgement)?;
            took = search.elapsed().saturating_sub(began);
        } else {
            search.state().backlog.add(input, None);
            self.is_behind = true;
        }
        self.schedule.charge_inspection(source, took);
        Ok(())
    }

    fn checks_answers(&self) -> bool {
        self.search.engine.setup.checks_answers()
    }

    /// `None` once the search is over: its time or its cases are spent, or it has tried every input.
    fn leeway(&self) -> Result<Option<Leeway>> {
        let (search, settings) = (self.search, &self.search.settings);
        drop(locked(&search.floor));
        let (state, elapsed) = (search.state(), search.elapsed());
        let has_cases = settings.cases.is_none_or(|most| state.tickets < most);
        let is_exhausted = state.tally.has_tried_every_input() && state.tally.too_slow == 0;
        let is_decided = state.conviction.is_some() || state.error.is_some();
        if is_decided || !has_cases || is_exhausted || search.engine.clock.is_interrupted() {
            return Ok(None);
        }
        if self.is_hopeless(&state, elapsed)? {
            return Ok(None);
        }
        let wants_more =
            matches!(search.shortfall(&state), Some(Shortfall::TooFew | Shortfall::TooSmall));
        let is_overtime = settings.time.is_some_and(|time| elapsed >= time);
        let may_go_on =
            is_overtime && wants_more && state.lesser.is_empty() && self.may_judge_more(&state);
        let end = if may_go_on { settings.overtime.or(settings.time) } else { settings.time };
        let remaining = end.map(|end| end.saturating_sub(elapsed));
        // However short the time, a search that has tried nothing has nothing to report.
        let has_begun =
            state.has_met_a_case || state.idle_turns >= HOPELESS.1 || elapsed > HOPELESS.0;
        if remaining.is_some_and(|remaining| remaining.is_zero()) && has_begun {
            return Ok(None);
        }
        let are_cases_short = settings.cases.is_some_and(|most| most - state.tickets <= ENOUGH);
        let needs_answers = wants_more && self.checks_answers() && (is_overtime || are_cases_short);
        Ok(Some(Leeway {
            elapsed,
            remaining,
            needs_answers,
            has_too_few: state.tally.checked.count < ENOUGH,
        }))
    }

    /// More time is of no use when there are no cases, or when the reference has no answers to give.
    fn may_judge_more(&self, state: &State) -> bool {
        let tally = &state.tally;
        let may_answer =
            tally.checked.count + tally.too_slow + self.search.engine.history().refusals > 0;
        state.has_met_a_case && (!self.checks_answers() || may_answer)
    }

    /// Whether the set-up is at fault, so that going on would only put off the error.
    fn is_hopeless(&self, state: &State, elapsed: Duration) -> Result<bool> {
        const SAME_INPUTS: u64 = 50;
        if !self.has_own_generator && state.idle_turns > SAME_INPUTS && state.obstruction.is_none()
        {
            ensure_seed_is_used(state.seen.len())?;
        }
        let idle_time = elapsed.saturating_sub(state.last_new);
        let has_no_case =
            !state.has_met_a_case && idle_time > HOPELESS.0 && state.idle_turns > HOPELESS.1;
        let has_run_dry = self.search.settings.time.is_none()
            && (idle_time > RUN_DRY.0 || state.idle_turns > RUN_DRY.1);
        let history = self.search.engine.history();
        Ok(has_no_case
            || has_run_dry
            || (!history.has_answered() && history.refusals > HOPELESS_REFUSALS))
    }

    /// Returns what the source's case showed, if it had a new one.
    fn take_turn(&mut self, source: usize, leeway: &Leeway) -> Result<Option<Judgement>> {
        const LEAST_TIME_TO_GENERATE: Duration = Duration::from_secs(2);
        let search = self.search;
        let share = search
            .settings
            .time
            .map_or(Duration::MAX, |time| (time / 4).max(LEAST_TIME_TO_GENERATE));
        let allowed = share.min(leeway.remaining.unwrap_or(Duration::MAX)).max(LEAST_PATIENCE);
        // A timeout may be a slip on that one case, so the cases that matter most get more chances.
        let is_essential = self.schedule.source(source).is_essential();
        let is_bold = is_essential && self.rng.random_bool(0.5f64.powi(self.setbacks / 2));
        let turn = Turn {
            seed: self.rng.random(),
            is_beyond: &|footprint| !is_bold && search.engine.history().is_beyond(footprint),
            needs_answer: leeway.needs_answers,
            is_late: &|| {
                search.elapsed() > leeway.elapsed.saturating_add(allowed)
                    || search.engine.clock.is_interrupted()
            },
        };
        let draw = self.schedule.source(source).next(&turn)?;
        let mut state = search.state();
        state.idle_turns += 1;
        match draw {
            Draw::Case(input, origin) => {
                drop(state);
                let patience = self.patience(source, &input, leeway);
                let patience = patience.or(is_bold.then_some(LEAST_PATIENCE));
                let judgement = self.try_case(source, &input, origin, patience, leeway)?;
                match judgement {
                    Some(Judgement::Passes(_)) if is_bold => {
                        self.setbacks = (self.setbacks - 2).max(0)
                    }
                    Some(Judgement::NotJudged(Unjudged::TooSlow, _)) if is_bold => {
                        self.setbacks += 1
                    }
                    _ => {}
                }
                return Ok(judgement);
            }
            Draw::Discarded(obstruction) => {
                state.tally.discarded += 1;
                state.obstruction = Some(obstruction);
            }
            Draw::Listed(listed) => state.tally.listed = listed,
            Draw::Nothing => {}
        }
        Ok(None)
    }

    /// How long the reference is worth waiting for: about what this source's share has come to.
    fn patience(&mut self, source: usize, input: &Input, leeway: &Leeway) -> Option<Duration> {
        // An overflow that the language defines is told from a hash only by the answer.
        let counts_cases = self.search.settings.cases.is_some();
        let may_do_without =
            !leeway.needs_answers && !counts_cases && self.solution.checks() != Checks::Overflow;
        if !self.schedule.source(source).needs_answers()
            && may_do_without
            && self.rng.random_ratio(3, 4)
        {
            return None;
        }
        let mut wait = leeway.elapsed.mul_f64((2.0 * self.schedule.fraction(source)).min(0.3));
        let mut least = Duration::ZERO;
        if !self.has_own_generator {
            least = self.judge.full_patience();
        } else if leeway.has_too_few && self.schedule.source(source).is_essential() {
            wait = wait.max(Duration::from_secs(1));
        }
        let history = self.search.engine.history();
        let mut patience = history.work_within(wait).max(least);
        // Now and then it gets the whole time, in case what looks like hanging is only slow.
        if let Some(usual) = history.usual_patience(input.footprint())
            && !self.rng.random_ratio(1, 24)
        {
            patience = patience.min(usual);
        }
        let remaining = leeway.remaining.map(|remaining| history.work_within(remaining));
        patience = patience.min(remaining.unwrap_or(patience)).max(LEAST_PATIENCE);
        history.is_worth_asking(input.footprint(), patience).then_some(patience)
    }

    fn try_case(
        &mut self,
        source: usize,
        input: &Input,
        origin: Option<Origin>,
        patience: Option<Duration>,
        leeway: &Leeway,
    ) -> Result<Option<Judgement>> {
        let (search, identity) = (self.search, input.identity());
        let is_ours = search.settings.shard.owns(input);
        let mut state = search.state();
        state.has_met_a_case |= !is_ours;
        let before = state.seen.get(&identity).copied().unwrap_or(Standing::New);
        let is_repeat = before == Standing::Done || (before != Standing::New && patience.is_none());
        if !is_ours || is_repeat || search.settings.cases.is_some_and(|most| state.tickets >= most)
        {
            return Ok(None);
        }
        state.remember(identity, Standing::Done);
        state.tickets += 1;
        drop(state);

        let has_run = before == Standing::Waiting { has_run: true };
        let terms = Terms {
            runs_alone: !leeway.needs_answers && !has_run,
            ..Terms::new(Start::Warm, patience.map_or(Ask::Never, Ask::Within))
        };
        let judgement = self.judge.judge(&mut *self.solution, input, terms)?;
        let mut judgement =
            search.follow_up(&mut self.judge, &mut *self.solution, judgement, None)?;
        self.inspect(source, input, &mut judgement)?;
        self.schedule.sources().for_each(|source| source.learn(input, origin, &judgement));

        let mut state = search.state();
        let standing = state.tally.record(input, &judgement, before);
        state.remember(identity, standing);
        if let Judgement::NotJudged(Unjudged::Invalid(objection), _) = &judgement {
            state.objection = Some(objection.clone());
        } else {
            state.has_met_a_case = true;
        }
        if has_run || judgement.outcome().is_none() {
            state.tickets -= 1;
        } else {
            (state.last_new, state.idle_turns) = (leeway.elapsed, 0);
            search.engine.setup.observe(Stage::Searched { cases: state.tally.run.count });
        }
        Ok(Some(judgement))
    }
}

impl State {
    fn remember(&mut self, identity: u64, standing: Standing) {
        if self.seen.len() < MOST_REMEMBERED || self.seen.contains_key(&identity) {
            self.seen.insert(identity, standing);
        }
    }
}
