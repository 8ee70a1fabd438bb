//! Every input in turn, smallest first.

use anyhow::Result;

use super::{Draw, Source, Turn};
use crate::engine::Input;
use crate::input::generate::{Generator, Listed, Listing};

pub struct EveryInput<'a> {
    generator: &'a Generator,
    listing: Listing<'a>,
    /// What has been passed on. It lags by a turn, in which the last case is judged.
    told: Listed,
}

impl<'a> EveryInput<'a> {
    pub fn new(generator: &'a Generator) -> Self {
        Self { generator, listing: Listing::new(generator), told: Listed::default() }
    }
}

impl Source for EveryInput<'_> {
    fn next(&mut self, _: &Turn) -> Result<Draw> {
        const MOST_DEAD_ENDS: usize = 32;
        for _ in 0..MOST_DEAD_ENDS {
            if self.told != self.listing.listed && !self.generator.is_derived {
                self.told = self.listing.listed;
                return Ok(Draw::Listed(self.told));
            }
            if let Some(Some(case)) = self.listing.next() {
                return Ok(Draw::Case(Input::parsed(case, self.generator), None));
            }
        }
        Ok(Draw::Nothing)
    }

    fn share(&self) -> f64 {
        2.0
    }
}
