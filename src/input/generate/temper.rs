//! A leaning that all the values of one case share. Drawn one by one, five numbers would seldom all
//! be at their least.

use super::shapes::numbers;
use super::{Entropy, Plan, Role};
use crate::input::description::{Set, VarId};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Temper {
    /// Each variable takes a shape of its own.
    Usual,
    /// All but one or two variables stay near their least value.
    Sparse,
    /// Each variable keeps to one end of its domain, or to both.
    Extreme,
    /// Every quantity is at this end of its domain.
    Highest,
    Lowest,
    /// Every value is uniform in its domain.
    Random,
    /// Likewise, but a list has as few equal values as it can.
    Different,
}

/// Where a temper holds the values of one variable.
#[derive(Clone, Copy)]
pub enum Leaning {
    NearZero,
    Low,
    High,
    EitherEnd,
}

impl Temper {
    pub fn draw(entropy: &mut Entropy) -> Self {
        match entropy.below(16) {
            14 | 13 => Self::Sparse,
            15 => Self::Extreme,
            _ => Self::Usual,
        }
    }

    /// By variable. It is empty if none has a leaning.
    pub fn leanings(self, entropy: &mut Entropy, plan: &Plan) -> Vec<Option<Leaning>> {
        if matches!(self, Self::Usual | Self::Random | Self::Different) {
            return Vec::new();
        }
        let is_quantity = |&var: &VarId| plan.roles[var] == Role::Value;
        let quantities: Vec<VarId> = (0..plan.roles.len()).filter(is_quantity).collect();
        let free = [(); 2].map(|()| quantities.get(entropy.below(quantities.len())).copied());
        let leaning = |var: VarId| match (self, plan.roles[var]) {
            (Self::Sparse, Role::Value) if !free.contains(&Some(var)) => Some(Leaning::NearZero),
            (Self::Extreme, Role::Value | Role::Label) => Some(entropy.pick(&[
                Leaning::Low,
                Leaning::High,
                Leaning::High,
                Leaning::EitherEnd,
            ])),
            (Self::Highest, Role::Value) => Some(Leaning::High),
            (Self::Lowest, Role::Value) => Some(Leaning::Low),
            _ => None,
        };
        (0..plan.roles.len()).map(leaning).collect()
    }
}

impl Leaning {
    pub fn number(self, entropy: &mut Entropy, set: &Set) -> i64 {
        match self {
            Self::NearZero => numbers::near_zero(entropy, set),
            Self::Low => set.low,
            Self::High => set.high,
            Self::EitherEnd => entropy.pick(&[set.low, set.high]),
        }
    }
}
