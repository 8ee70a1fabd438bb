use super::Strictness;
use crate::Description;

const QUERIES: &str = r#"
N in 1..9, A[N] in -9..99
S[1..4] in [a-c]
repeat until "0 0":
  | op = "add", x in 0..1 decimals 1..2
  | op = "cut", l in 1..N, r in l..N
"#;
const CLEAN: &str = "2 -3 40\nabc\nadd 0.50\ncut 1 2\n0 0\n";

fn parse(source: &str) -> Description {
    Description::parse(source).unwrap()
}

fn error(source: &str, input: &str) -> String {
    parse(source).read(input.as_bytes()).expect_err(input).to_string()
}

#[test]
fn accessors_give_the_values_of_the_rounds_that_read_them() {
    let case = parse(QUERIES).read(CLEAN.as_bytes()).unwrap();
    assert_eq!((case.int("N"), case.int("r"), case.rows("A")), (2, 2, vec![vec![-3, 40]]));
    assert_eq!(
        [case.texts("S"), case.texts("op"), case.texts("x")].concat(),
        ["abc", "add", "cut", "0.50"]
    );
    assert_eq!(case.size(), 11);
}

#[test]
fn text_as_people_save_it_reads_as_the_clean_text_but_not_strictly() {
    let variants = [
        CLEAN.replace('\n', "\r\n"),
        format!("\u{feff}{CLEAN}"),
        CLEAN.replace(' ', "\t"),
        CLEAN.replace(' ', "  "),
        CLEAN.replace('\n', " \n "),
        format!("\n{}", CLEAN.replace('\n', "\n\n")),
        CLEAN.trim_end().to_owned(),
    ];
    assert!(parse(QUERIES).read_as(CLEAN.as_bytes(), Strictness::Canonical).is_ok());
    for text in variants {
        assert_eq!(parse(QUERIES).read(text.as_bytes()).unwrap().to_string(), CLEAN, "{text:?}");
        assert!(
            parse(QUERIES).read_as(text.as_bytes(), Strictness::Canonical).is_err(),
            "{text:?}"
        );
    }
}

#[test]
fn empty_lines_and_rows_are_kept_where_they_belong() {
    for (source, typed, canonical) in [
        ("N in 0..2\nA[N] in 1..2\nx in 1..2", "0\n1", "0\n\n1\n"),
        ("N in 0..2, A[N] in 1..2, x in 1..2", "0 1", "0 1\n"),
        ("repeat 2:\n  blank\n  x in 1..2", "1\n\n\n2", "\n1\n\n2\n"),
        ("A[0..2] in 1..2\nB[0..2] in 1..2", "\n1", "\n1\n"),
        ("repeat until eof: A[0..2] in 1..2", "1\n\n2\n\n", "1\n\n2\n\n"),
        ("repeat until eof: x in 1..2", "1\n\n2\n\n", "1\n2\n"),
        ("k in 1..2, S[1..5] in [a가 ]", "1  a 가\r\n", "1  a 가\n"),
    ] {
        assert_eq!(
            parse(source).read(typed.as_bytes()).unwrap().to_string(),
            canonical,
            "{source}"
        );
        assert!(
            parse(source).read_as(canonical.as_bytes(), Strictness::Canonical).is_ok(),
            "{source}"
        );
    }
}

#[test]
fn an_error_names_the_line_the_column_and_the_rule() {
    let grid = "R C in 1..9\nA[R][C] in 0..1\nwhere border(A) = 0, count(A, 1) >= 1";
    for (source, input, message) in [
        (grid, "3 3\n0 0 0\n0 1 1\n0 0 0\n", "3:5: `border(A) = 0` does not hold"),
        (grid, "1 2\n0 0\n", "2:1: `count(A, 1) >= 1` does not hold: count(A, 1) is 0"),
        (grid, "2 3\n0 2 0\n", "2:3: expected `A in 0..1`, found `2`"),
        (grid, "2 3\n0 0\n0 0 0\n", "2:4: expected `A in 0..1`, found the end of the line"),
        (grid, "2 2\n0 0\n", "3:1: expected `A in 0..1`, found the end of the input"),
        (grid, "1 2 3\n", "1:5: expected the end of the line, found `3`"),
        ("n in 1..9", "1\n2\n", "2:1: expected the end of the input, found `2`"),
        ("n in 1..9", "\u{1b}[2J", "1:1: expected `n in 1..9`, found `\\u{1b}[2J`"),
        (
            "n in 0..9",
            "07",
            "1:1: expected `n in 0..9`, found `07`; numbers have no `+`, exponent, leading zeros or negative zero",
        ),
        ("A[4] in 1..9\nwhere distinct(A)", "1 2 1 3", "1:5: `distinct(A)` does not hold"),
        ("repeat 2: u v in 1..9\nwhere u < v", "1 2\n4 3", "2:3: `u < v` does not hold"),
        ("n in 0..9\nwhere 1 / n >= 0", "0", "1:1: `1 / n >= 0` does not hold: division by zero"),
        (QUERIES, "1 5\nab\ncut 1 2\n0 0\n", "3:7: expected `r in l..N` (here 1..1), found `2`"),
        (QUERIES, "1 5\nabcab\n0 0\n", "2:5: `S` must have at most 4 characters here"),
        (QUERIES, "1 5\nab\n", "3:1: expected the closing line `0 0`, found the end of the input"),
    ] {
        assert_eq!(error(source, input), message);
    }
    assert!(error(QUERIES, "1 5\rab\r0 0\r").contains("lone carriage return"));
    assert!(
        error(QUERIES, "1 5\nab\npop\n0 0\n")
            .starts_with("3:1: found `pop`, which fits none of the alternatives")
    );
}

#[test]
fn every_function_and_predicate_means_what_the_manual_says() {
    let list = "A[0..9] in -9..9";
    let grid = "A[2][2] in 0..3";
    let maze = "A[2][3] in [.#SE]";
    let edges = "repeat until eof: u v in 1..3";
    let words = "repeat until eof: S[1..3] in [a-c]";
    for (lines, condition, holds, fails) in [
        (list, "len(A) = 2", "1 1", "1"),
        (list, "count(A, {1, 3..4}) = 2", "1 2 4", "1 2 2"),
        (list, "sum(abs(A) * index(A)) = 5", "-1 2", "2 1"),
        (list, "max(A, 3) - min(A) = 4", "-1", ""),
        (list, "-2^2 = A[1] / 2, A[1] % 2 = 1", "-7", "-8"),
        (list, "A[2] = 1", "0 1", "1"),
        (list, "A = 0 or 6 / A > 2", "0 2", "0 3"),
        (list, "len(A) > 0 and A[1] > 0 or len(A) = 0", "", "0"),
        (list, "sorted(-A)", "2 2 1", "1 2"),
        ("A[0..9] in 1..3", "permutation(A)", "2 3 1", "2 1"),
        (
            "A[2] in 0..10^30",
            "distinct(A), sum(A) > 2^64",
            "1 18446744073709551616",
            "18446744073709551616 18446744073709551616",
        ),
        ("A[2] in 0..1 decimals 1..2", "distinct(A), sum(A) = 1", "0.25 0.75", "0.5 0.50"),
        (grid, "symmetric(A), diagonal(A) = 0", "0 1\n1 0", "0 1\n2 0"),
        (grid, "distinct(A)", "0 1\n2 3", "0 1\n1 2"),
        (grid, "walk(A, (1, 1), (2, 2), 0)", "1 0\n1 1", "1 0\n0 1"),
        (maze, r##"walk(A, "S", "E", "#")"##, "S#E\n...", "S#E\n.#."),
        (maze, r##"walk(A, "S", "E", "#")"##, "S.E\n...", "S.E\n..E"),
        (edges, "distinct(u, v)", "1 2\n2 1", "1 2\n1 2"),
        (edges, "sorted(u, -v)", "1 3\n1 2\n2 3", "1 2\n1 3"),
        (edges, "simple(u, v)", "1 2\n2 3", "1 2\n2 1"),
        (edges, "connected(u, v)", "1 2\n3 2\n1 3", "1 2\n2 1"),
        (edges, "tree(u, v)", "1 2\n3 2", "1 2\n3 2\n1 3"),
        (edges, "dag(u, v)", "1 2\n2 3\n1 3", "1 2\n2 3\n3 1"),
        (edges, "reachable(u, v, 1, 3), reachable(u, v, 2, 2)", "1 2\n2 3", "1 2\n3 2"),
        (words, "distinct(S), sorted(S)", "aa\nab\nb", "ab\nab"),
        (words, r#"S < "b", count(S, "a") = 2"#, "ac\nab", "aa\nb"),
        ("S[1..3] in [a-c]", r#"distinct(S), S[1] = "c""#, "cab", "cac"),
        (r#"W[2] in {"pop", "add"}"#, "sorted(W)", "add pop", "pop add"),
        (
            "repeat 2 as i:\n  k in 1..3\n  repeat k: x in i..3",
            "sum(x) = 6, len(x[2]) = 2",
            "1\n1\n2\n2\n3",
            "2\n1\n2\n1\n3",
        ),
    ] {
        let description = parse(&format!("{lines}\nwhere {condition}"));
        assert!(
            description.read(holds.as_bytes()).is_ok(),
            "{condition} should hold for {holds:?}"
        );
        let refusal = description.read(fails.as_bytes()).expect_err(condition).to_string();
        assert!(refusal.contains("does not hold"), "{condition}: {refusal}");
    }
}

#[test]
fn a_huge_count_of_empty_rounds_is_refused_and_not_read() {
    assert!(
        error("N in 0..1e18\nrepeat N: A[0] in 1..2", "1000000000000000000")
            .contains("ten million")
    );
}
