//! Tells an answer that has overflowed from one that is merely different.

use dashu_int::IBig;

use super::Doubt;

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
        // Nor is a small negative answer a wrapped one: here an unsigned number went below zero.
        Ok(whole) if (modulus - (1 << 16)..modulus).contains(&whole) => false,
        _ => true,
    }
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
            ("-1", "18446744073709551615"),
            ("9007199254740993", "9007199254740992"),
            ("-2147483648 1", "2147483648 2"),
            ("-2147483648", "2147483648 2"),
        ] {
            assert_eq!(doubt(expected, actual), None, "{expected} against {actual}");
        }
    }
}
