//! Counts finds and misses.

use std::collections::BTreeSet;

use anyhow::Result;

use crate::stress::{Report, Search};

/// The outcomes of some searches. An error is neither a find nor a miss.
#[derive(Default)]
pub struct Tally {
    times_to_find: Vec<f64>,
    verdicts: BTreeSet<String>,
    pub missed: usize,
    pub errors: usize,
}

impl Tally {
    pub fn record(&mut self, search: &Search, outcome: &Result<Report>) {
        let Ok(report) = outcome else {
            self.errors += 1;
            return;
        };
        if let Some(seconds) = search.time_to_find(report) {
            self.times_to_find.push(seconds);
            self.verdicts.insert(report.verdict.clone());
        } else {
            self.missed += 1;
        }
    }

    pub fn merge(&mut self, other: &Self) {
        self.times_to_find.extend(&other.times_to_find);
        self.verdicts.extend(other.verdicts.iter().cloned());
        self.missed += other.missed;
        self.errors += other.errors;
    }

    pub fn runs(&self) -> usize {
        self.times_to_find.len() + self.missed + self.errors
    }

    /// One mistake over all seeds, such as `3/4  0.120 s RE,WA`.
    pub fn cell(&self) -> String {
        let mut words: Vec<&str> = self.verdicts.iter().map(String::as_str).collect();
        if self.errors > 0 {
            words.push("error");
        } else if words.is_empty() {
            words.push("missed");
        }
        let found = self.times_to_find.len();
        format!("{found}/{} {:>8} {}", self.runs(), self.median(), words.join(","))
    }

    /// Many mistakes, under [`Tally::HEADINGS`].
    pub fn totals(&self) -> String {
        let found = self.times_to_find.len();
        let share = 100.0 * found as f64 / self.runs() as f64;
        format!("{found:5} {share:6.1}% {:7} {:7} {:>15}", self.missed, self.errors, self.median())
    }

    pub const HEADINGS: &str = "found   share  missed  errors  median to find";

    /// Over the finds alone: a search that finds more can well have the higher median.
    fn median(&self) -> String {
        let mut times = self.times_to_find.clone();
        times.sort_by(f64::total_cmp);
        match times.len() {
            0 => "-".to_owned(),
            n => format!("{:.3} s", times[(n - 1) / 2].midpoint(times[n / 2])),
        }
    }
}
