use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::input::description::Number;

/// Samples and sketches are written with `;` for a line end.
fn guessed(samples: &[&str]) -> Vec<Layout> {
    let samples: Vec<_> = samples.iter().map(|sample| sample.replace(';', "\n") + "\n").collect();
    layouts(&samples.iter().map(String::as_bytes).collect::<Vec<_>>())
}

fn sketches(samples: &[&str]) -> Vec<String> {
    let one_line = |layout: &Layout| layout.sketch.to_string().trim_end().replace('\n', ";");
    guessed(samples).iter().map(one_line).collect()
}

#[track_caller]
fn likeliest(samples: &[&str], expected: &str) {
    assert_eq!(sketches(samples)[0], expected);
}

#[test]
fn a_row_is_as_long_as_a_formula_says() {
    likeliest(&["3;7 -1 9", "2;5 5"], "v1 in 2..3;v2[v1] in -1..9");
    likeliest(&["5;1 1 2 2", "3;1 2"], "v1 in 3..5;v2[v1-1] in 1..2");
    likeliest(&["3;1 2 3 4 5 6 7 8", "1;4 4"], "v1 in 1..3;v2[2^v1] in 1..8");
    likeliest(&["2 4;1 2 3 4 5 6 7 8", "3 1;1 1 1"], "v1 in 2..3, v2 in 1..4;v3[v1*v2] in 1..8");
}

#[test]
fn a_line_may_carry_its_own_count() {
    likeliest(&["3;2 7 8;0;1 9"], "v1 in 3..3;repeat v1: v2 in 0..2, v3[v2] in 7..9");
}

#[test]
fn grids_hold_numbers_or_characters() {
    likeliest(&["2 4;1 2 3 4;5 6 7 8"], "v1 in 2..2, v2 in 4..4;v3[v1][v2] in 1..8");
    likeliest(&["2 3;#.#;..S"], "v1 in 2..2, v2 in 3..3;v3[v1][v2] in [#.S]");
    likeliest(&["2 4;1101;1000"], "v1 in 2..2, v2 in 4..4;v3[v1][v2] in [01]");
}

#[test]
fn a_triangle_counts_by_its_round() {
    likeliest(&["4;7;8 9;7 8 9;9 9 8 7"], "v1 in 4..4;repeat v1 as i1: v2[i1] in 7..9");
}

#[test]
fn queries_are_told_apart_by_their_first_token() {
    likeliest(
        &["4;push 70;pop;push 90;pop"],
        "v1 in 4..4;repeat v1:;  | v2 = \"pop\";  | v3 = \"push\", v4 in 70..90",
    );
    likeliest(
        &["3;1 40 50;2 60;1 70 80"],
        "v1 in 3..3;repeat v1:;  | v2 = 1, v3 in 40..70, v4 in 50..80;  | v5 = 2, v6 in 60..60",
    );
}

#[test]
fn tests_have_a_structure_of_their_own() {
    likeliest(
        &["2;3;1 2;2 3;70 80 90;4;1 2;1 3;3 4;60 70 80 90"],
        "v1 in 2..2;repeat v1:;  v2 in 3..4;  repeat v2-1: v3 in 1..3, v4 in 2..4;  v5[v2] in 60..90",
    );
}

#[test]
fn tests_may_run_to_the_end_or_to_a_closing_line() {
    likeliest(
        &["10 20;30 40", "50 60;70 80;90 90"],
        "repeat 2..3 until eof: v1 in 10..90, v2 in 20..90",
    );
    likeliest(&["2;8 9;3;7 8 9;0"], "repeat 2..2 until \"0\":;  v1 in 2..3;  v2[v1] in 7..9");
}

#[test]
fn an_empty_line_is_spacing_or_an_empty_row() {
    likeliest(
        &["2;;2;8 9;;3;7 8 9"],
        "v1 in 2..2;repeat v1:;  blank;  v2 in 2..3;  v3[v2] in 7..9",
    );
    likeliest(&["2;0;;3;7 8 9"], "v1 in 2..2;repeat v1:;  v2 in 0..3;  v3[v2] in 7..9");
    assert!(
        sketches(&["4;70 80;;90;60"]).contains(&"v1 in 4..4;v2[v1][0..2] in 60..90".to_owned())
    );
}

#[test]
fn strings_share_a_line_and_tokens_have_parts() {
    likeliest(&["4;ab ba abb b"], "v1 in 4..4;repeat v1 across: v2[1..3] in [ab]");
    likeliest(&["17:05", "9:30"], "v1 in 9..17 & \":\" & v2 in 5..30 digits 2");
}

#[test]
fn what_the_samples_leave_open_is_offered_both_ways() {
    let all = sketches(&["3;4 5 6"]);
    assert!(all.contains(&"v1 in 3..3;v2[v1] in 4..6".to_owned()));
    assert!(all.contains(&"v1 in 3..3;v2 in 4..4, v3 in 5..5, v4 in 6..6".to_owned()));
    let all = sketches(&["4 4;1 2;2 3;3 4;1 4"]);
    for count in ["v1", "v2"] {
        assert!(all.contains(&format!("v1 v2 in 4..4;repeat {count}: v3 in 1..3, v4 in 2..4")));
    }
}

#[test]
fn each_slot_says_what_it_held() {
    let layout = &guessed(&["2;0.5 abc;-1.25 ba"])[0];
    let [count, decimal, string] = &layout.seen[..] else { panic!("{}", layout.sketch) };
    assert!(count.is_count && count.kind == Kind::Integer);
    assert!(!decimal.is_count && decimal.kind == Kind::Decimal);
    assert_eq!(
        decimal.values.as_ref().map(|values| values.start()),
        Number::parse("-1.25").as_ref()
    );
    assert_eq!(string.kind, Kind::String);
    assert_eq!(String::from_iter(&string.characters), "abc");
}

#[test]
fn a_long_sample_is_guessed_like_a_short_one() {
    let edges: String = (1..100_000).map(|vertex| format!(";{vertex} {}", vertex + 1)).collect();
    likeliest(
        &[&format!("100000{edges}")],
        "v1 in 100000..100000;repeat v1-1: v2 in 1..99999, v3 in 2..100000",
    );
}

#[test]
fn any_text_has_a_layout_and_what_is_not_text_has_none() {
    let pieces =
        ["0", "1", "2", "3", "-1", "07", "1:2", "a", "\"\\]", "반", "99999999999999999999"];
    for seed in 0..40 {
        let mut random = Random::seed_from_u64(seed);
        let mut piece = |_| {
            let gap = [" ", ";", ";", ";;"][random.random_range(0..4)];
            [pieces[random.random_range(0..pieces.len())], gap].concat()
        };
        let sample: String = (0..=seed % 12).map(&mut piece).collect();
        assert!(!guessed(&[&sample]).is_empty(), "{sample}");
    }
    assert!(
        layouts(&[b"\xff\n"]).is_empty() && layouts(&[b""]).is_empty() && layouts(&[]).is_empty()
    );
}
