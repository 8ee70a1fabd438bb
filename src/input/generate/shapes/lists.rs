//! Lists and strings: which values occur, how they are arranged, and some noise on top.

use super::numbers::{self, Mix};
use crate::input::description::Set;
use crate::input::generate::Entropy;

type ListShape = fn(&mut Entropy, &Set, usize) -> Vec<i64>;
type Arrangement = fn(&mut Entropy, &mut [i64]);

const SOURCES: [ListShape; 11] = [
    uniform,
    uniform,
    few_values,
    few_values,
    constant,
    constant,
    special_numbers,
    half_and_half,
    ramp,
    shuffled_ramp,
    random_walk,
];

const ARRANGEMENTS: [Arrangement; 8] = [
    |_, list| list.sort_unstable(),
    |_, list| list.sort_unstable_by(|a, b| b.cmp(a)),
    periodic,
    palindrome,
    runs,
    sawtooth,
    peak,
    self_similar,
];

pub fn list(entropy: &mut Entropy, set: &Set, len: usize) -> Vec<i64> {
    let window = window(entropy, set, len);
    let source = entropy.pick(&SOURCES);
    let arrangements: Vec<_> =
        (0..entropy.pick(&[0, 0, 1, 1, 1, 2])).map(|_| entropy.pick(&ARRANGEMENTS)).collect();
    let mut list = entropy.bulk(len, |entropy| source(entropy, &window, len));
    if len > 1 {
        arrangements
            .iter()
            .for_each(|arrange| entropy.bulk(len, |entropy| arrange(entropy, &mut list)));
        outliers(entropy, set, &mut list);
    }
    list
}

/// All of the set or a stretch of it. In a short stretch, equal and adjacent values come up.
pub fn window(entropy: &mut Entropy, set: &Set, len: usize) -> Set {
    if set.size() <= 2 {
        return set.clone();
    }
    let width = match entropy.below(if set.size() <= 10 { 10 } else { 6 }) {
        0 => 1 + entropy.up_to(3),
        1 => 1 + entropy.up_to(2 * len as u64 + 8),
        2 => 1 + entropy.any_scale(set.size() / 2),
        _ => return set.clone(),
    } as i64;
    let centre = match entropy.below(6) {
        0 => set.high,
        1 => set.low,
        2 => numbers::any(entropy, set),
        _ => set.nearest(0),
    };
    set.between(centre.saturating_sub(width), centre.saturating_add(width))
}

pub fn uniform(entropy: &mut Entropy, set: &Set, len: usize) -> Vec<i64> {
    let last = set.size() - 1;
    (0..len).map(|_| set.nth(entropy.up_to(last))).collect()
}

fn constant(entropy: &mut Entropy, set: &Set, len: usize) -> Vec<i64> {
    let any = numbers::any(entropy, set);
    let value = entropy.pick(&[set.high, set.high, set.low, set.nearest(0), any, any]);
    vec![value; len]
}

/// A few values, one of which may be far more common than the rest.
fn few_values(entropy: &mut Entropy, set: &Set, len: usize) -> Vec<i64> {
    let mut values = match entropy.below(3) {
        0 => vec![set.low, set.high],
        _ => (0..entropy.between(2, 5)).map(|_| numbers::any(entropy, set)).collect(),
    };
    values.extend(std::iter::repeat_n(entropy.pick(&values), entropy.pick(&[0, 0, 3, 20])));
    (0..len).map(|_| entropy.pick(&values)).collect()
}

/// One value takes half of the cells, so that it is a majority in some stretches and not in others.
fn half_and_half(entropy: &mut Entropy, set: &Set, len: usize) -> Vec<i64> {
    let rivals = entropy.between(1, 3);
    let mut values = uniform(entropy, set, 1 + rivals);
    values.extend(std::iter::repeat_n(values[0], rivals - 1));
    (0..len).map(|_| entropy.pick(&values)).collect()
}

fn special_numbers(entropy: &mut Entropy, set: &Set, len: usize) -> Vec<i64> {
    // Primes take too long to find one for every cell.
    const MOST_VALUES: usize = 256;
    let mix = Mix::draw(entropy, false);
    let values: Vec<_> = (0..len.min(MOST_VALUES)).map(|_| mix.number(entropy, set)).collect();
    if len <= MOST_VALUES { values } else { (0..len).map(|_| entropy.pick(&values)).collect() }
}

/// Evenly rising or falling.
fn ramp(entropy: &mut Entropy, set: &Set, len: usize) -> Vec<i64> {
    let last = set.size() - 1;
    let step = entropy.pick(&[1, (last / len.max(2) as u64).max(1)]);
    let from_top = entropy.one_in(3);
    let position = |index: u64| (index * step) % (last + 1);
    let mut list: Vec<_> = (0..len as u64)
        .map(position)
        .map(|at| set.nth(if from_top { last - at } else { at }))
        .collect();
    if entropy.one_in(3) {
        list.reverse();
    }
    list
}

/// As many different values as there can be.
pub fn shuffled_ramp(entropy: &mut Entropy, set: &Set, len: usize) -> Vec<i64> {
    let mut list = ramp(entropy, set, len);
    entropy.shuffle(&mut list);
    list
}

fn random_walk(entropy: &mut Entropy, set: &Set, len: usize) -> Vec<i64> {
    let (mut value, stride) = (numbers::any(entropy, set), 1 + entropy.any_scale(set.size() / 8));
    let mut step = |_| {
        value = set.nearest(value.saturating_add(entropy.up_to(2 * stride) as i64 - stride as i64));
        value
    };
    (0..len).map(&mut step).collect()
}

fn periodic(entropy: &mut Entropy, list: &mut [i64]) {
    let period = 1 + entropy.some(list.len() / 2);
    (period..list.len()).for_each(|index| list[index] = list[index - period]);
}

fn palindrome(_: &mut Entropy, list: &mut [i64]) {
    let last = list.len() - 1;
    (0..list.len() / 2).for_each(|index| list[last - index] = list[index]);
}

fn runs(entropy: &mut Entropy, list: &mut [i64]) {
    let longest = 1 + entropy.some(list.len());
    let mut rest = &mut list[..];
    while !rest.is_empty() {
        let (run, after) = rest.split_at_mut(entropy.between(1, longest).min(rest.len()));
        run.fill(run[0]);
        rest = after;
    }
}

fn sawtooth(entropy: &mut Entropy, list: &mut [i64]) {
    let tooth = 1 + entropy.some(list.len() / 2);
    list.chunks_mut(tooth).for_each(<[i64]>::sort_unstable);
}

/// Up and then down, or the other way round.
fn peak(entropy: &mut Entropy, list: &mut [i64]) {
    list.sort_unstable();
    if entropy.one_in(2) {
        list.reverse();
    }
    let folded: Vec<i64> =
        list.iter().step_by(2).chain(list.iter().skip(1).step_by(2).rev()).copied().collect();
    list.copy_from_slice(&folded);
}

/// The Thue-Morse word, or a ruler sequence such as `abacaba`: worst cases for hashes and for borders.
fn self_similar(entropy: &mut Entropy, list: &mut [i64]) {
    let mut letters = list[..list.len().min(64)].to_vec();
    letters.dedup();
    let letter: fn(usize) -> u32 = entropy
        .pick(&[|index: usize| index.count_ones() % 2, |index: usize| index.trailing_ones()]);
    list.iter_mut()
        .enumerate()
        .for_each(|(index, cell)| *cell = letters[letter(index) as usize % letters.len()]);
}

/// Usually changes nothing; otherwise one cell or a few, often at an end.
pub fn outliers(entropy: &mut Entropy, set: &Set, list: &mut [i64]) {
    let count = match entropy.below(8) {
        0 | 1 => 1,
        2 => entropy.some((list.len() / 8).min(64)),
        _ => 0,
    };
    for _ in 0..count.min(list.len()) {
        let anywhere = entropy.below(list.len());
        list[entropy.pick(&[0, list.len() - 1, anywhere, anywhere])] = numbers::any(entropy, set);
    }
}
