//! Tells an answer that has overflowed from one that is merely different.

use dashu_int::IBig;

use super::Doubt;
use crate::engine::Input;

/// How the reference has spoilt the solution's numbers, if all that differs is so spoilt.
pub fn between(expected: &[u8], actual: &[u8]) -> Option<Doubt> {
    let (mut expected, mut actual) = (words(expected)?, words(actual)?);
    let mut doubt = None;
    loop {
        match (expected.next(), actual.next()) {
            (None, None) => return doubt,
            (wanted, got) if wanted == got => {}
            (wanted, got) => doubt = Some(spoilt(wanted?, got?)?),
        }
    }
}

fn words(text: &[u8]) -> Option<impl Iterator<Item = &str>> {
    str::from_utf8(text).ok().map(str::split_ascii_whitespace)
}

fn spoilt(wanted: &str, got: &str) -> Option<Doubt> {
    const MOST_DIGITS: usize = 10_000;
    if ["NaN", "nan", "-nan", "undefined"].contains(&wanted)
        && got.parse().is_ok_and(f64::is_finite)
    {
        return Some(Doubt::NotANumber);
    }
    let whole: IBig = got.parse().ok().filter(|_| got.len() <= MOST_DIGITS)?;
    if let Ok(cut) = wanted.parse::<i128>()
        && let Some(bits) = [32, 64].into_iter().find(|&bits| wraps_to(&whole, cut, bits))
    {
        return Some(Doubt::Wrapped(bits));
    }
    // JavaScript prints the shortest digits that name the number, and other languages all of them.
    let near: f64 = wanted.parse().ok()?;
    let is_its_own_name = [format!("{near}"), format!("{near:.0}")].contains(&wanted.to_owned());
    let is_rounded = near.abs() >= (1u64 << 53) as f64 && got.parse() == Ok(near);
    (is_rounded && (is_its_own_name || wanted.contains('e'))).then_some(Doubt::Rounded)
}

fn wraps_to(whole: &IBig, cut: i128, bits: u32) -> bool {
    let (modulus, half) = (1i128 << bits, 1i128 << (bits - 1));
    let is_congruent = (whole - IBig::from(cut)) % IBig::from(modulus) == IBig::ZERO;
    if !is_congruent || !(-half..modulus).contains(&cut) {
        return false;
    }
    match i128::try_from(whole) {
        // A number that fits has not been wrapped: here it is the solution that overflows.
        Ok(whole) if (-half..half).contains(&whole) => false,
        Ok(whole) => !is_stand_in(whole),
        Err(_) => true,
    }
}

/// What a solution prints for -1 or 0 by mistake: its infinity, or an unsigned number below zero.
fn is_stand_in(number: i128) -> bool {
    let is_just_below = |bits: u32| ((1 << bits) - (1 << 16)..1 << bits).contains(&number);
    [32, 63, 64].into_iter().any(is_just_below) || (60..=63).any(|bits| number.abs() == 1 << bits)
}

/// Whether it takes more than 32 bits to add up a shrunk input, or to hold the solution's answer to it.
pub fn outgrows_32_bits(input: &Input, actual: &[u8]) -> bool {
    /// With smaller numbers than this, a huge answer is more likely the solution's infinity.
    const LARGE: u64 = 1000;
    let magnitudes = |text| {
        let words = words(text).into_iter().flatten();
        words
            .filter_map(|word| word.parse::<i64>().ok())
            .map(|number| u128::from(number.unsigned_abs()))
    };
    magnitudes(input.text()).sum::<u128>() >= 1 << 31
        || (input.footprint().magnitude >= LARGE
            && magnitudes(actual).any(|number| number >= 1 << 31))
}

/// Whether an input has 31 or more of anything, so that `1 << n` may overflow.
pub fn outgrows_a_shift(input: &Input) -> bool {
    const BITS: u64 = 31;
    let footprint = input.footprint();
    if input.case().is_some() {
        let is_lone_number = footprint.length == 0 && footprint.magnitude >= BITS;
        return footprint.length >= BITS || footprint.values > BITS || is_lone_number;
    }
    // With no description, a count is an early number that the rest of the input could make up.
    let mut early =
        words(input.text()).into_iter().flatten().take(4).filter_map(|word| word.parse().ok());
    early.any(|count: u64| count >= BITS && (count <= footprint.values || footprint.values <= 2))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn doubt(expected: &str, actual: &str) -> Option<Doubt> {
        between(expected.as_bytes(), actual.as_bytes())
    }

    #[test]
    fn a_reference_that_wraps_or_rounds_is_doubted() {
        assert_eq!(doubt("#1 -2147483648", "#1 2147483648"), Some(Doubt::Wrapped(32)));
        assert_eq!(doubt("2147483647", "-2147483649"), Some(Doubt::Wrapped(32)));
        assert_eq!(doubt("5 0", "5 4294967296"), Some(Doubt::Wrapped(32)));
        assert_eq!(doubt("-4249290049419214848", "51090942171709440000"), Some(Doubt::Wrapped(64)));
        assert_eq!(doubt("9007199254740992", "9007199254740993"), Some(Doubt::Rounded));
        assert_eq!(doubt("1.1240007277776077e+21", "1124000727777607680000"), Some(Doubt::Rounded));
    }

    #[test]
    fn a_solution_that_wraps_or_rounds_is_not_excused() {
        for (expected, actual) in [
            ("2147483648", "-2147483648"),
            ("4294967296", "0"),
            ("9223372036854775808", "-9223372036854775808"),
            ("-1", "4294967295"),
            ("-1", "9223372036854775807"),
            ("0", "1152921504606846976"),
            ("-1", "18446744073709551615"),
            ("9007199254740993", "9007199254740992"),
            ("-2147483648 1", "2147483648 2"),
            ("-2147483648", "2147483648 2"),
        ] {
            assert_eq!(doubt(expected, actual), None, "{expected} against {actual}");
        }
    }
}
