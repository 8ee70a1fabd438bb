use super::Description;

fn error(source: &str) -> String {
    Description::parse(source).expect_err(source).to_string()
}

#[test]
fn a_mistake_is_shown_with_its_line_a_caret_and_a_suggestion() {
    let shown = error("size in 1..9\nA[sise] in 0..1\n");
    let expected = "\
`sise` has not been read at this point
 --> description:2:3
  |
2 | A[sise] in 0..1
  |   ^^^^
  |
  = help: did you mean `size`?";
    assert_eq!(shown, expected);
}

#[test]
fn common_mistakes_get_advice_that_fits() {
    for (source, advice) in [
        ("", "start with a line"),
        ("N, M in 1..9", "take no comma"),
        ("N in 1..100,000", "without commas"),
        ("N in 1~9", "write `..`"),
        ("1 ≤ N", "write `<=`"),
        ("N in 5", "a domain looks like"),
        ("N in 1..9\nA[2N] in 0..1", "multiply with `*`"),
        ("N in 1..9\nA [N] in 0..1", "no space before"),
        ("N in 1..9\nrepaet N: x in 1..2", "did you mean `repeat`"),
        ("N in 1..9\nrepeat N x in 1..2", "a repeat looks like"),
        ("N in 1..9\nrepeat N:\nx in 1..2", "indent the lines"),
        ("N in 1..9\nrepeat N:\n\tx in 1..2", "indent with spaces"),
        ("repeat 1..5: x in 1..2", "add `until eof`"),
        ("N in 1..9\nN in 1..9", "already declared"),
        ("N in 1..9\nwhere 1 <= N <= 5", "do not chain"),
        ("N in 1..9\nwhere N", "compare it"),
        ("A[3] in 1..9\nwhere distnct(A)", "did you mean `distinct`"),
        ("A[3] in 1..9\nwhere tree(A)", "write `tree(u, v)`"),
        ("S[3] in [01]\nwhere count(S, 1) = 2", "put it in quotes"),
        ("x in 0..0.5", "decimals 1..3"),
        ("op = \" add\"", "no blank at either end"),
        ("a in 1..2\rb in 1..2\r", "lone carriage return"),
        ("c in [z-a]", "write `a-z`"),
        ("c in [a–z]", "write `-`, or `\\–`"),
        ("c in [a-z0−9]", "`−` does not make a range"),
        ("S[3] in [a-z", "end it with `]`"),
        ("A[1..3] in 1..9, k in 1..2", "must come last"),
        ("N in 1..2, A[N][N] in 1..9", "must stand alone"),
        ("repeat 2:\n  u v in 1..3\n  where tree(u, v)", "indent the `where` less"),
        ("repeat 2: n in 1..3\nA[n] in 1..2", "after its repeat a name is a list"),
        ("repeat 2:\n  | op = 1, x in 1..3\n  | op = 2\n  where x > 1", "not every alternative"),
        ("N in {1..100,000}", "without commas"),
        ("N in {1..262,144}", "without commas"),
        ("repeat 9:\n | t = 1\n | t = 2\n where count(t, 2) <= count(t, 1)", "if size > 0"),
        ("n in 0..9\nA[n] in 1..9 if n > 0", "`repeat count(n > 0): ...`"),
        ("repeat 2: x in 1..9 then total = x", "`let total = 0`"),
        ("let s = {}\nx in 1..9 then s = s + x", "`then s = s + {x}`"),
        ("let s = {1}\nw[2] in [ab] then s = s + {w}", "another kind of value"),
        ("k in 1..9, repeat k: x in 1..9", "`repeat K across:`"),
        ("k in 1..9, W[k][1..9] in [a-z]", "`repeat K across: w"),
        ("A[2] in 1..9 & \"x\"", "one value or one string"),
        ("x in -9..9 digits 2", "only numbers from 0"),
    ] {
        let shown = error(source);
        assert!(shown.contains(advice), "{source:?} gave\n{shown}");
    }
}

#[test]
fn a_description_past_a_limit_is_refused() {
    let nested: String = (0..20).map(|depth| format!("{}repeat 1:\n", " ".repeat(depth))).collect();
    for (source, limit) in [
        ("n in 1..10^10^10".to_owned(), "100,000 digits"),
        ("n in 1..1e999999999999".to_owned(), "100,000 digits"),
        ("n in 1..10^100000".to_owned(), "100,000 digits"),
        ("A[1e9] in 0..1".to_owned(), "ten million values"),
        ("N in 1e5..1e6\nrepeat N: A[N] in 0..1".to_owned(), "ten million values"),
        ("repeat 10^30: blank".to_owned(), "ten million values"),
        (format!("n in 1..{}1{}", "(".repeat(5000), ")".repeat(5000)), "nest at most 64"),
        (format!("n in 1..2, m in 1..n{}", "+n".repeat(5000)), "nest at most 64"),
        (format!("{nested}{}x in 1..2", " ".repeat(20)), "nest at most 16"),
        ("# comment\n".repeat(10_000), "64 KiB"),
    ] {
        assert!(error(&source).contains(limit), "{limit}");
    }
    Description::parse("n in 1..10^100000-1").unwrap();
}

#[test]
fn a_description_saved_on_windows_means_the_same() {
    let saved =
        Description::parse("\u{feff}N in 1..3  \r\nrepeat N:  # 반복\r\n  x in 1..2\r\n\r\n")
            .unwrap();
    assert_eq!(*saved.read(b"2\n1\n2\n").unwrap().ints("x"), [1, 2]);
}

#[test]
fn a_mistake_in_extra_conditions_is_shown_in_them() {
    let shown = Description::parse("  N in 1..9")
        .unwrap()
        .narrowed("N < 5, n > 1")
        .unwrap_err()
        .to_string();
    assert!(shown.contains("--> --where:1:8") && shown.contains("did you mean `N`"), "{shown}");
}

#[test]
fn a_dash_that_is_escaped_or_at_an_end_of_a_class_is_a_character() {
    for class in ["[a\\–z]", "[–az]", "[az–]"] {
        let description = Description::parse(&format!("c in {class}")).unwrap();
        assert!(description.read("–".as_bytes()).is_ok() && description.read(b"b").is_err());
    }
}
