use super::*;

fn objection(source: &str, input: &str) -> Option<String> {
    let script = Script::parse("v.ctd".into(), source).unwrap();
    script.validator().objection(&Input::plain(input.into()), Start::Cold).unwrap()
}

#[track_caller]
fn sorts(source: &str, valid: &[&str], invalid: &[&str]) {
    for input in valid {
        assert_eq!(objection(source, input), None, "{input:?}");
    }
    for input in invalid {
        assert!(objection(source, input).is_some(), "{input:?}");
    }
}

#[test]
fn a_list_is_read_to_the_byte() {
    sorts(
        "# a list\nINT(1, 3, n) NEWLINE REP(n, SPACE) INT(-10^2, 2*10^20) END NEWLINE",
        &["1\n0\n", "3\n-100 5 200000000000000000000\n"],
        &["1\n0", "1\n0 \n", "2\n1\n", "1\n-101\n", "1\n01\n", "1\n-0\n", "1\n1\n\n", "1\n1.5\n"],
    );
}

#[test]
fn arrays_hold_what_was_read() {
    let pairs = "REPI(i, 2) INT(1, 9, x[i]) SPACE INT(1, 9, y[i]) NEWLINE END";
    let source = format!("{pairs} ASSERT(UNIQUE(x, y) && !INARRAY(9, y) && x[0] <= x[i - 1])");
    sorts(&source, &["1 2\n1 3\n"], &["1 2\n1 2\n", "1 2\n1 9\n", "2 2\n1 3\n"]);
    sorts(
        "SET(a[0] = 1, a[0] = 2) ASSERT(!INARRAY(1, a)) UNSET(a) ASSERT(!INARRAY(2, a))",
        &[""],
        &[],
    );
}

#[test]
fn a_pattern_takes_the_longest_text_and_steers_a_choice() {
    sorts(
        r#"WHILE(!ISEOF) REGEX("go|gone", w) IF(w == "go") SPACE INT(0, 9) ELSE ASSERT(MATCH("\n")) END NEWLINE END"#,
        &["", "go 1\ngone\n"],
        &["go\n", "gone 1\n", " go 1\n"],
    );
}

#[test]
fn decimals_are_counted_and_integers_divide_towards_zero() {
    sorts("FLOATP(0, 1.5, 1, 2, x, FIXED)", &["1.50", "0.1"], &["1", "0.125", "1.51", "1.0e0"]);
    sorts(
        "ASSERT(-7 / 2 == -3 && 7 / 2.0 == 3.5 && -2^2 == -4 && STRLEN(\"a\\142\") == 2)",
        &[""],
        &[],
    );
}

#[test]
fn an_objection_names_both_places() {
    let said = objection("INT(1, 9) NEWLINE\nSTRING(\"x\") INT(1, 9)", "1\nx0").unwrap();
    assert_eq!(said, "line 2, column 2: a number is out of range (v.ctd:2)");
}

#[test]
fn a_mistake_in_the_script_is_named_by_its_line() {
    let deep = format!("ASSERT({}1", "(".repeat(100_000));
    for (source, said) in [
        ("INT(1, 9)\nREP(3) SPACE", "v.ctd:2: expected END, found the end"),
        ("SPACE\n\nint(1, 2)", "v.ctd:3: expected a command, found int"),
        (&deep, "v.ctd:1: expected at most 100 levels of nesting, found ("),
    ] {
        assert_eq!(Script::parse("v.ctd".into(), source).err().unwrap().to_string(), said);
    }
}
