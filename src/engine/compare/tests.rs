use super::*;

fn differs(expected: &str, actual: &str) -> Option<Difference> {
    Comparison::default().first_difference(expected.as_bytes(), actual.as_bytes())
}

fn close(expected: &str, actual: &str) -> bool {
    let comparison = Comparison { tolerance: Some(1e-6), ..Comparison::default() };
    comparison.first_difference(expected.as_bytes(), actual.as_bytes()).is_none()
}

#[test]
fn white_space_only_separates_tokens() {
    assert_eq!(differs("1 2\n3\n", "  1\t2 3"), None);
    assert_eq!(differs("", " \n"), None);
    assert!(differs("1 2", "12").is_some());
}

#[test]
fn a_stored_answer_may_have_a_bom_and_crlf() {
    assert_eq!(differs("\u{feff}1\r\n2\r\n", "1\n2\n"), None);
    assert_eq!(differs("\u{feff}1\r\n2\r\n", "1\n3\n").unwrap().expected, 6..7);
}

#[test]
fn a_solution_may_not_add_a_bom() {
    let difference = differs("1", "\u{feff}1").unwrap();
    assert_eq!(difference.to_string(), r"line 1, token 1: expected 1, got \u{feff}1");
}

#[test]
fn names_the_line_the_token_and_both_values() {
    let difference = differs("5\n1 10\n", "5\n1  11\n").unwrap();
    assert_eq!(difference.to_string(), "line 2, token 2: expected 10, got 11");
    assert_eq!((difference.expected, difference.actual), (4..6, 5..7));
}

#[test]
fn an_output_that_ends_early_or_late_differs() {
    let early = differs("1\n2\n", "1\n").unwrap();
    assert_eq!(early.to_string(), "line 2, token 1: expected 2, got the end of the output");
    assert_eq!(early.actual, 2..2);
    let late = differs("1", "1 2").unwrap();
    assert_eq!(late.to_string(), "line 1, token 2: expected the end of the output, got 2");
}

#[test]
fn long_tokens_are_shown_around_the_first_differing_character() {
    let [wanted, got] = ["b", "c"].map(|odd| "a".repeat(5000) + odd + &"z".repeat(5000));
    let message = differs(&wanted, &got).unwrap().to_string();
    assert!(message.contains("abz") && message.contains("acz"), "{message}");
    assert!(message.len() < 160, "{message}");
}

#[test]
fn the_tolerance_is_absolute_or_relative() {
    assert!(close("0.5", "0.500001") && !close("0.5", "0.500002"));
    assert!(close("-1000000.0", "-1000000.9") && !close("-1000000.0", "-1000001.1"));
    assert!(close("3", "3.0000001") && close("0.0000001", "1e-7") && close("0", "-0"));
    assert!(differs("0.5", "0.50").is_some());
}

#[test]
fn the_tolerance_leaves_integers_and_words_differs() {
    assert!(!close("1000000000", "1000000001"));
    assert!(!close("7", "007"));
    assert!(!close("1.0", "one"));
    assert!(!close("0.0", ""));
}

#[test]
fn the_tolerance_never_lets_nan_or_infinity_through() {
    for odd in ["nan", "-nan", "NaN", "inf", "-inf", "1e999"] {
        assert!(!close("1.0", odd) && !close(odd, "1.0"), "{odd}");
    }
}

#[test]
fn agrees_with_splitting_on_every_short_pair() {
    // The shared head moves the pair across the edge of a block.
    let texts = (0..=4).flat_map(|length| {
        (0..3usize.pow(length)).map(move |code| {
            let tail = (0..length).map(|place| ['a', 'b', ' '][code / 3usize.pow(place) % 3]);
            "0123456789 abc".chars().chain(tail).collect::<String>()
        })
    });
    for a in texts.clone() {
        for b in texts.clone() {
            let same = a.split_whitespace().eq(b.split_whitespace());
            assert_eq!(verdict("tokens", &a, &b) == "AC", same, "{a:?} {b:?}");
        }
    }
}

/// The comparison that these words ask for.
fn with(words: &str) -> Comparison {
    let mut comparison = Comparison::default();
    for word in words.split_whitespace() {
        if let Some(unit) = word.strip_prefix("any-") {
            comparison.unordered = Some(unit.parse().unwrap());
        } else if let Ok(tolerance) = word.parse() {
            comparison.tolerance = Some(tolerance);
        } else if word == "caseless" {
            comparison.ignore_case = true;
        } else {
            comparison.spacing = word.parse().unwrap();
        }
    }
    comparison
}

fn verdict(words: &str, expected: &str, actual: &str) -> &'static str {
    match with(words).first_difference(expected.as_bytes(), actual.as_bytes()) {
        None => "AC",
        Some(difference) if difference.is_layout => "PE",
        Some(_) => "WA",
    }
}

#[test]
fn each_option_and_each_combination_gives_its_verdict() {
    for (words, expected, actual, wanted) in [
        ("", "  *\n **\n", "*\n**\n", "PE"),
        ("", "1  2\n", "1 2\n", "PE"),
        ("", "  *\n **\n", "  * \r\n **\n\n", "AC"),
        ("", "1 2  \n \n3\n", "1\n2 3", "AC"),
        ("", "  *\n **\n", "*\n***\n", "WA"),
        ("tokens", "  *\n", "*", "AC"),
        ("exact", "1\n", "1", "PE"),
        ("exact", "1\n", "1\r\n", "PE"),
        ("exact", "\u{feff}1\r\n2\r\n", "1\n2\n", "AC"),
        ("exact caseless", "Yes\n", "YES\n", "AC"),
        ("lines 1e-6", "0.5 1\n", "0.5000001 1", "AC"),
        ("lines 1e-6", "0.5 1\n", "0.50\n1", "PE"),
        ("any-lines", "1 2\n3\n", "3\n\n1  2", "AC"),
        ("any-lines", "1 2\n3\n", "3\n2 1\n", "WA"),
        ("any-lines", "1\n1\n2\n", "1\n2\n2\n", "WA"),
        ("any-lines", " a\nb\n", "b\n a \n", "AC"),
        ("any-lines", " a\nb\n", " b\na\n", "PE"),
        ("any-lines lines", "a\nb\n", "b\n\na\n", "PE"),
        ("any-lines exact", "a\r\nb\r\n", "b\na\n", "AC"),
        ("any-lines exact", "a\nb\n", "b\na", "PE"),
        ("any-lines caseless", "a\nB\n", "b\nA\n", "AC"),
        ("any-lines 1e-6", "1.0 7\n1.0000001 5\n", "1.0 5\n1.0000001 7\n", "AC"),
        ("any-tokens", " 1 10\n", "10\n1", "AC"),
        ("any-tokens", "1 2", "2 1 1", "WA"),
        ("any-tokens lines", "1 2\n3", "3 2\n1", "AC"),
        ("any-tokens lines", "1 2\n3", "3\n2 1", "PE"),
        ("any-tokens 0.1", "0.0 0.1", "0.05 -0.09", "AC"),
        ("any-tokens 1e-6 caseless", "10 9.5 no", "NO 9.50 10.0", "AC"),
    ] {
        assert_eq!(verdict(words, expected, actual), wanted, "{words}: {expected:?} {actual:?}");
    }
}

#[test]
fn spacing_agrees_with_its_definition_on_every_short_pair() {
    let texts = (0..=5).flat_map(|length| {
        (0..3usize.pow(length)).map(move |code| {
            let symbol = |place| ['a', ' ', '\n'][code / 3usize.pow(place) % 3];
            (0..length).map(symbol).collect::<String>()
        })
    });
    let lines = |text: &str| -> Vec<String> {
        text.trim_end().lines().map(|line| line.trim_end().to_owned()).collect()
    };
    for a in texts.clone() {
        for b in texts.clone().filter(|b| a.split_whitespace().eq(b.split_whitespace())) {
            assert_eq!(verdict("lines", &a, &b) == "AC", lines(&a) == lines(&b), "{a:?} {b:?}");
            assert_eq!(verdict("exact", &a, &b) == "AC", a == b, "{a:?} {b:?}");
        }
    }
}

#[test]
fn messages_say_what_differs() {
    for (words, expected, actual, message) in [
        ("", "  *\n", "*\n", "line 1: expected 2 spaces before `*`, got none"),
        ("lines", "1\n\t2", "1 \n 2", "line 2: expected 1 tab before `2`, got 1 space"),
        ("lines", "1 2", "1\n2", "line 2: expected 1 space before `2`, got 1 line break"),
        ("exact", "1\n", "1", "line 1: expected 1 line break at the end of the output, got none"),
        ("any-lines", "1 2\n3\n", "3\n", "the line `1 2` is missing"),
        ("any-tokens", "1 3", "3\n1 0", "line 2: the token `0` is one too many"),
        ("any-lines", " a\n", "a\n", "the line ` a` is missing, counting white space"),
    ] {
        let difference = with(words).first_difference(expected.as_bytes(), actual.as_bytes());
        assert_eq!(difference.unwrap().to_string(), message);
    }
}

#[test]
fn the_advice_is_the_least_that_would_accept() {
    for (words, expected, actual, advice) in [
        ("", "YES", "Yes", Some("--ignore-case")),
        ("", "0.5", "0.50", Some("--tolerance 1e-9")),
        ("1e-9", "0.3333333", "0.333333", Some("--tolerance 1e-6")),
        ("", "1 2\n3\n", "3\n1 2\n", Some("--unordered lines")),
        ("", "1 2\n", "2 1\n", Some("--unordered tokens")),
        ("", " *", "*", Some("--compare tokens")),
        ("exact", "1\n", "1 \n", Some("--compare lines")),
        ("", "Yes 0.333", "YES 0.33", Some("--ignore-case --tolerance 1e-2")),
        ("", "0.5", "0.6", None),
        ("", "1000", "1001", None),
        ("", "1", "1\n", None),
    ] {
        let given = with(words).option_that_accepts(expected.as_bytes(), actual.as_bytes());
        assert_eq!(given.as_deref(), advice, "{expected:?} {actual:?}");
    }
}

#[test]
fn an_unknown_word_is_answered_with_the_known_ones() {
    assert_eq!("rows".parse::<Unordered>().unwrap_err(), "write one of lines, tokens");
}
