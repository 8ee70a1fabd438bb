//! Learns a solver's constants from what it compares: a constant meets many different numbers.

const SLOTS: usize = 4096;
const PARTNERS: u8 = 3;
const MOST_CONSTANTS: usize = 16;

pub struct Constants {
    /// By a hash of the number. One that keeps coming holds its slot against those that come once.
    sightings: Vec<Sighting>,
    /// The most recently confirmed come last.
    pub known: Vec<i64>,
}

#[derive(Clone, Copy, Default)]
struct Sighting {
    number: i64,
    latest_partner: i64,
    first_run: u32,
    partners: u8,
}

pub fn hash(number: i64) -> u64 {
    (number as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32
}

impl Constants {
    pub fn new() -> Self {
        Self { sightings: vec![Sighting::default(); SLOTS], known: Vec::new() }
    }

    /// The run in which a number first came up. One that has been forgotten counts as the newest.
    pub fn first_run(&self, number: i64) -> u32 {
        let slot = &self.sightings[hash(number) as usize % SLOTS];
        if slot.number == number { slot.first_run } else { u32::MAX }
    }

    /// Notes, once for a run, that it compared a number with `partner`. Says whether it is a constant.
    pub fn observe(&mut self, number: i64, partner: i64, run: u32) -> bool {
        let slot = &mut self.sightings[hash(number) as usize % SLOTS];
        if slot.number != number {
            match slot.partners {
                0 => {
                    *slot =
                        Sighting { number, latest_partner: partner, first_run: run, partners: 1 }
                }
                _ => slot.partners -= 1,
            }
            return false;
        }
        if slot.latest_partner != partner {
            (slot.latest_partner, slot.partners) = (partner, PARTNERS.min(slot.partners + 1));
            if slot.partners == PARTNERS {
                self.known.retain(|&known| known != number);
                self.known.drain(..self.known.len().saturating_sub(MOST_CONSTANTS - 1));
                self.known.push(number);
            }
        }
        slot.partners == PARTNERS
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_number_that_meets_new_partners_run_after_run_is_a_constant() {
        let mut constants = Constants::new();
        for run in 1..100 {
            let value = 1000 + i64::from(run);
            constants.observe(777, value, run);
            constants.observe(555, 1, run);
            constants.observe(value, 777, run);
        }
        assert_eq!(constants.known, [777]);
    }
}
