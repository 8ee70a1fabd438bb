//! Single numbers that programs tend to get wrong.

use crate::input::description::Set;
use crate::input::generate::Entropy;

/// Aims at a value. The nearest member of the set is taken.
type NumberShape = fn(&mut Entropy, &Set) -> i64;

const SHAPES: [NumberShape; 12] = [
    uniform,
    |_, set| set.low,
    |_, set| set.high,
    |_, _| 0,
    |entropy, set| set.low.saturating_add(entropy.up_to(3) as i64),
    |entropy, set| set.high.saturating_sub(entropy.up_to(3) as i64),
    |entropy, set| signed(entropy, set, |entropy, _| entropy.up_to(3)),
    |entropy, set| signed(entropy, set, |entropy, most| entropy.any_scale(most)),
    |entropy, set| signed(entropy, set, beside_a_power),
    |entropy, set| signed(entropy, set, prime),
    |entropy, set| signed(entropy, set, beside_a_square),
    |entropy, set| signed(entropy, set, many_divisors),
];

const QUICK_SHAPES: usize = 9;

#[inline]
pub fn uniform(entropy: &mut Entropy, set: &Set) -> i64 {
    set.nth(entropy.up_to(set.size() - 1))
}

/// The shapes that are switched on for a stretch of data.
#[derive(Clone, Copy)]
pub struct Mix {
    shapes: [u8; 4],
}

impl Mix {
    /// A `quick` mix leaves out the shapes that are too slow to draw for every cell of a large case.
    pub fn draw(entropy: &mut Entropy, quick: bool) -> Self {
        let mut shapes = [0; 4];
        let kinds = entropy.below(shapes.len() + 1);
        for slot in 0..shapes.len() {
            shapes[slot] = if slot < kinds {
                entropy.below(if quick { QUICK_SHAPES } else { SHAPES.len() }) as u8
            } else {
                shapes[0]
            };
        }
        Self { shapes }
    }

    #[inline]
    pub fn number(self, entropy: &mut Entropy, set: &Set) -> i64 {
        set.nearest(SHAPES[usize::from(entropy.pick(&self.shapes))](entropy, set))
    }
}

/// A number of any shape. Half of them are uniform or at a bound.
pub fn any(entropy: &mut Entropy, set: &Set) -> i64 {
    let shapes = if entropy.one_in(3) { &SHAPES[..4] } else { &SHAPES };
    let shape = entropy.pick(shapes);
    set.nearest(entropy.bulk(1, |entropy| shape(entropy, set)))
}

/// The member nearest to zero, or one of the next few.
pub fn near_zero(entropy: &mut Entropy, set: &Set) -> i64 {
    let (floor, distance) = (set.nearest(0), entropy.pick(&[0, 0, 0, 1, 1, 2]));
    set.nearest(if floor == set.high { floor - distance } else { floor + distance })
}

/// `other`, or a value next to it.
pub fn echo(entropy: &mut Entropy, set: &Set, other: i64) -> i64 {
    set.nearest(other.saturating_add(entropy.pick(&[0, 0, 0, 1, -1])))
}

/// Gives a magnitude a sign that the set allows.
fn signed(entropy: &mut Entropy, set: &Set, magnitude: fn(&mut Entropy, u64) -> u64) -> i64 {
    let negative = set.low < 0 && (set.high <= 0 || entropy.one_in(2));
    let magnitude = magnitude(entropy, if negative { set.low } else { set.high }.unsigned_abs())
        .min(i64::MAX as u64) as i64;
    if negative { -magnitude } else { magnitude }
}

/// Half of the time `most`, since the largest number of a kind is the likeliest to overflow.
fn ceiling(entropy: &mut Entropy, most: u64) -> u64 {
    if entropy.one_in(2) { most } else { entropy.any_scale(most) }
}

fn beside(entropy: &mut Entropy, number: u64) -> u64 {
    number.saturating_add_signed(entropy.pick(&[0, 0, -1, 1]))
}

fn beside_a_power(entropy: &mut Entropy, most: u64) -> u64 {
    let base: u64 = entropy.pick(&[2, 2, 2, 10]);
    let power = base.pow(entropy.up_to(most.max(1).ilog(base).into()) as u32);
    beside(entropy, power)
}

fn prime(entropy: &mut Entropy, most: u64) -> u64 {
    (2..=ceiling(entropy, most))
        .rev()
        .find(|&number| primal_check::miller_rabin(number))
        .unwrap_or(2)
}

fn beside_a_square(entropy: &mut Entropy, most: u64) -> u64 {
    let root = match entropy.below(3) {
        0 => prime(entropy, most.isqrt()),
        1 => entropy.up_to(most.isqrt()),
        _ => ceiling(entropy, most.isqrt()),
    };
    beside(entropy, root * root)
}

fn many_divisors(entropy: &mut Entropy, most: u64) -> u64 {
    let (most, mut product) = (ceiling(entropy, most), 1u64);
    let factors = &[2, 3, 5, 7, 11, 13, 17, 19][..entropy.between(1, 8)];
    while let Some(larger) =
        product.checked_mul(entropy.pick(factors)).filter(|&larger| larger <= most)
    {
        product = larger;
    }
    product
}
