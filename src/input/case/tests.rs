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

/// Each description, an input that it allows, and some that it does not.
#[track_caller]
fn assert_meanings(meanings: &[(&str, &str, &[&str])]) {
    for (source, valid, invalid) in meanings {
        let read = parse(source).read_as(valid.as_bytes(), Strictness::Canonical);
        assert_eq!(read.map(|case| case.to_string()).expect(source), *valid, "{source}");
        invalid.iter().for_each(|input| drop(error(source, input)));
    }
}

const STACK: &str = "let size = 0\nrepeat until eof:\n | t = 1 then size = size + 1\n | t = 2 if size > 0 then size = size - 1\n | t = 3, k in 1..size";
const LIVE: &str = "let live = {}\nrepeat until eof:\n | op = \"+\", x in 1..9 if x not in live then live = live + {x}\n | op = \"-\", x in live then live = live - {x}";

#[test]
fn state_decides_what_each_round_may_be() {
    assert_meanings(&[
        (STACK, "1\n1\n3 2\n2\n2\n", &["2", "3 1", "1\n2\n2", "1\n3 2"]),
        (LIVE, "+ 1\n+ 3\n- 1\n+ 1\n", &["- 1", "+ 1\n+ 1", "+ 1\n+ 3\n- 2", "+ 1\n- 1\n- 1"]),
        (
            "let end = 0\nrepeat 2: l in end+1..9, r in l..9 then end = r",
            "1 4\n5 5\n",
            &["1 4\n4 5"],
        ),
        (
            "repeat 2:\n let n = 0\n repeat 2: x in 1..9 then n = n + x\n where n = 5",
            "1 4\n2 3\n".replace(' ', "\n").as_str(),
            &["1\n4\n1\n1"],
        ),
        ("let a = 1, b = a + 1\nx in 1..9\nthen a = b + x, b = a\ny = b", "3\n5\n", &["3\n1"]),
        (
            "let bag = {}\nrepeat 2: x in 1..9 then bag[x] = bag[x] + 1\nrepeat 2: y in bag then bag[y] = bag[y] - 1",
            "4\n4\n4\n4\n",
            &["4\n5\n4\n4"],
        ),
        ("let s = {2..4, 9} - {3}\nn = len(s), m = max(s), t = sum(s)", "3 9 15\n", &["4 9 18"]),
        ("let last = \"x\"\nrepeat 2: c in [a-c] if c != last then last = c", "a\nb\n", &["a\na"]),
    ]);
    assert_eq!(error(STACK, "1\n2\n2\n"), "3:2: `size > 0` does not hold");
    assert_eq!(error(LIVE, "+ 1\n+ 3\n- 2\n"), "3:4: `x in live` does not hold");
}

#[test]
fn a_list_is_a_domain() {
    assert_meanings(&[
        ("A[2] in 1..9\nrepeat 2: x in A", "2 7\n7\n2\n", &["2 7\n7\n3"]),
        (
            "A[2] in 1..9, B[2] in A, x in 1..9\nwhere x not in A",
            "2 7 7 7 3\n",
            &["2 7 7 3 3", "2 7 7 7 2"],
        ),
        (
            "repeat 2:\n A[2] in 1..9\n repeat 1: x in A",
            "1 3\n3\n4 6\n4\n",
            &["1 3\n3\n4 6\n3", "1 3\n3\n4 6\n5"],
        ),
        ("W[2][1..3] in [a-c]\nrepeat 1: w in W", "ab\nc\nab\n", &["ab\nc\na"]),
        ("S[3] in [a-z]\nc in S", "cat\nt\n", &["cat\nb"]),
        ("n in 0..1\nA[n] in 1..9\nB[n] in A", "0\n\n\n", &["1\n2\n3"]),
    ]);
}

#[test]
fn tokens_have_parts_and_lines_have_rounds() {
    assert_meanings(&[
        (
            "h in 0..23 digits 2 & \":\" & m in 0..59 digits 2",
            "07:05\n",
            &["7:05", "07: 05", "07:055", "07-05", "24:00"],
        ),
        (
            "h in 0..23 digits 2 & m in 0..59 digits 2, A[2] in 0..999 digits 2",
            "1705 03 100\n",
            &["175 03 10", "1705 003 10"],
        ),
        (
            "n in {\"C\", \"C#\"} & o in -1..9, \"(\" & w[1..3] in [a-z] & \")\"",
            "C#-1 (ab)\n",
            &["C 1 (a)", "C1 (abcd)", "C1 (a)b"],
        ),
        (
            "K in 0..3, repeat K across: w[1..3] in [a-z]\nx = 1",
            "2 ab c\n1\n",
            &["2 ab\nc\n1", "1 ab c\n1"],
        ),
        ("K in 0..3\nrepeat K across: a b in 1..9\nx = 1", "0\n\n1\n", &["1\n1\n1"]),
        (
            "repeat 2: repeat_ in 1..2, repeat 1..2 across: a in 1..9, c in [xy]",
            "1 5 x\n2 6 y 7 x\n",
            &["1\n2 6 y", "1 5 x 5 x 5 x\n1 5 x"],
        ),
        ("repeat 2 across:\n | t = \"a\", n in 1..9\n | t = \"b\"", "a 3 b\n", &["a b", "b\nb"]),
    ]);
}

#[test]
fn conditions_on_numbers_places_grids_and_points() {
    let points =
        |condition: &str| format!("repeat until eof: x y in 0..9\nwhere {condition}(x, y)");
    let (square, bow, dent) =
        ("0 0\n4 0\n4 4\n0 4\n", "0 0\n4 4\n4 0\n0 4\n", "0 0\n4 0\n1 1\n0 4\n");
    assert_meanings(&[
        ("a b in -9..9\nwhere gcd(a, b) = 2, not prime(a)", "4 -6\n", &["2 4", "4 8", "0 0"]),
        ("A[3] in 1..99\nwhere gcd(A) = 1", "6 10 15\n", &["6 10 14"]),
        ("S[1..9] in [()[\\]x]\nwhere balanced(S)", "([x])()\n", &["([)]", "(()", ")("]),
        ("A[3] B[3] in [a-z]\nwhere count(A != B) = 1", "cat cut\n", &["cat cat", "cat dog"]),
        ("A[3] in 1..9\nwhere count(A > 5) = 1, sorted(A[2..3])", "9 1 5\n", &["1 2 5", "9 2 1"]),
        (
            "repeat 2: s[1..9] in [a-z]\nwhere sum(len(s)) = 7, max(len(s)) = 4, len(s) = 2",
            "abc\nabcd\n",
            &["abc\nabc", "ab\nabcde"],
        ),
        (
            "repeat 2: s[1..9] t[1..9] in [a]\nwhere sum(len(s) * len(t)) = 7",
            "a a\naa aaa\n",
            &["a a\naa aa"],
        ),
        (
            "a b in {\"do\", \"re\", \"a\"}\nwhere ordinal(a) + 2 = ordinal(b)",
            "do a\n",
            &["do re", "a re"],
        ),
        ("G[2][2] in [.#]\nwhere connected(G, \"#\")", "#.\n##\n", &["#.\n.#"]),
        ("repeat 2: l r y in 1..9\nwhere disjoint(l, r, y)", "1 3 1\n3 4 2\n", &["1 3 1\n3 4 1"]),
        ("t in 1..2\nrepeat count(t = 2): x = 5", "2\n5\n", &["1\n5", "2"]),
        (&points("convex"), square, &[bow, dent, "0 0\n1 0\n2 0\n0 4"]),
        (&points("polygon"), dent, &[bow, "0 0\n1 1", "0 0\n1 1\n2 2"]),
        (&points("counterclockwise"), dent, &["0 0\n0 4\n4 0"]),
        (&points("noncollinear"), bow, &["0 0\n5 1\n4 4\n2 2", "1 1\n1 1"]),
    ]);
}

#[test]
fn the_newer_keywords_are_still_free_as_names() {
    let source = "let if then in 1..9\nnot digits across in 1..9\nprime in 1..not\nrepeat across: gcd = if\nwhere not - 1 > 0";
    assert_meanings(&[(source, "1 2 3\n2 1 1\n2\n2\n", &["1 2 3\n1 1 1\n1\n2"])]);
}

#[test]
fn text_means_what_it_seems_to() {
    assert_meanings(&[
        ("a b in [A2-9TJQK]\nwhere ordinal(a) < ordinal(b)", "T J\n", &["J T", "K Q", "2 A"]),
        ("S[3] in [ab]\nwhere count(S != \"aba\") <= 1", "abb\n", &["bab"]),
        ("S[3] in [a-c]\nwhere S not in [a]", "bcb\n", &["abb"]),
        ("N in 1..200\nx in 1..N digits 2 & y in 0..9", "50\n075\n", &["50\n515"]),
        ("repeat 2: a in 0..9 digits 2\nx in a", "03\n04\n03\n", &["03\n04\n3"]),
    ]);
}

#[test]
fn a_list_that_no_round_looks_at_need_not_have_a_value() {
    let source = "N in 1..2\nA[N] in 1..2\nrepeat N-1: x in A[1..2]";
    assert_meanings(&[(source, "1\n1\n", &["2\n1 1\n2"])]);
    assert!(
        error("A[1] in 1..2\nrepeat 1: x in 1..2 if x in A[1..2]", "1\n1")
            .contains("does not hold")
    );
}

#[test]
fn a_set_past_a_limit_is_refused() {
    assert!(error("N in 1..1e9\nlet free = {1..N}", "19000000").contains("two million members"));
    assert!(error("N in 1..9\nlet s = {10^19..10^19+N}", "1").contains("within 9e18"));
}

#[test]
fn a_total_that_rounds_share_is_that_of_their_own_list() {
    let description = Description::parse(
        "repeat 2:\n  A[70] in 1..2\n  repeat 2:\n    B[70] in 0..1\n    repeat 2: x in sum(A) + sum(B)..sum(A) + sum(B)",
    )
    .unwrap();
    let row = |value: u32| format!("{value} ").repeat(70);
    let test = |a, sums: [u32; 2]| {
        format!(
            "{}\n{}\n{low}\n{low}\n{}\n{high}\n{high}\n",
            row(a),
            row(0),
            row(1),
            low = sums[0],
            high = sums[1]
        )
    };
    let is_valid =
        |second| description.read((test(1, [70, 140]) + &test(2, second)).as_bytes()).is_ok();
    assert_eq!([[140, 210], [140, 140], [70, 140]].map(is_valid), [true, false, false]);
}
