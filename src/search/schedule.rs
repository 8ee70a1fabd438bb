//! Shares a worker's time, not its count of cases, among the sources of cases.

use std::time::Duration;

use super::{Search, Technique};

#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    /// Every small case in turn.
    Listing,
    /// Cases just past what the reference has answered so far.
    Probes,
    /// The generator, within one class of sizes.
    Class(usize),
    /// Seeds that set a record, again at the largest size.
    Regrow,
    /// One of the user's generators.
    Program(usize),
}

struct Account {
    source: Source,
    /// Seconds, divided by `share`.
    spent: f64,
    share: f64,
}

pub struct Schedule(Vec<Account>);

impl Schedule {
    pub fn new(search: &Search, worker: usize) -> Self {
        let mut accounts = Vec::new();
        let mut open = |source, spent, share| accounts.push(Account { source, spent, share });
        let classes = search.task.own_generator().map_or(&[][..], |generator| &generator.classes);
        let uses = |technique| !classes.is_empty() && search.settings.uses(technique);
        // There is one listing and one reach, so the first worker sees to both.
        if worker == 0 && uses(Technique::Listing) {
            open(Source::Listing, 0.0, 3.0);
        }
        if worker == 0 && search.task.generator.is_some() {
            open(Source::Probes, 0.0, 16.0);
        }
        for (class, &values) in classes.iter().enumerate() {
            // A debt to start with holds large cases back until the small ones have had their turn.
            let debt = (values as f64 * 1e-6).min(0.02);
            let share = if class + 1 == classes.len() {
                12.0
            } else {
                f64::min(16.0 / classes.len() as f64, 2.0)
            };
            open(Source::Class(class), debt, share);
        }
        if uses(Technique::Feedback) {
            open(Source::Regrow, 0.01, 8.0);
        }
        let programs = search.cast.generators.len();
        (0..programs)
            .for_each(|program| open(Source::Program(program), 0.0, 16.0 / programs as f64));
        Self(accounts)
    }

    /// The source that is furthest behind.
    pub fn next(&self) -> Option<Source> {
        self.0.iter().min_by(|a, b| a.spent.total_cmp(&b.spent)).map(|account| account.source)
    }

    pub fn charge(&mut self, source: Source, time: Duration) {
        // A source with nothing to give must not spin, so no turn is cheaper than a quick run.
        const LEAST: Duration = Duration::from_micros(20);
        if let Some(account) = self.0.iter_mut().find(|account| account.source == source) {
            account.spent += time.max(LEAST).as_secs_f64() / account.share;
        }
    }

    pub fn close(&mut self, source: Source) {
        self.0.retain(|account| account.source != source);
    }
}
