use crate::input::description::JsonType::*;
use crate::input::description::{Description, JsonType, Signature};

fn signature(source: &str) -> Signature {
    Description::parse(source).unwrap().signature().unwrap().clone()
}

fn types(signature: &Signature) -> Vec<(&str, JsonType)> {
    signature.arguments.iter().map(|it| (it.name.as_str(), it.holds.clone())).collect()
}

fn list(of: JsonType) -> JsonType {
    List(of.into())
}

#[test]
fn each_argument_has_the_type_of_its_declaration() {
    let digit = || Integer(0, 9);
    for (argument, lines, expected) in [
        ("x", "x in 0..10^30", Integer(0, i64::MAX)),
        ("x", "x in 0..1 decimals 2", Decimal),
        ("x", "x[2] in {false, true}", list(Boolean)),
        ("x", "x in {\"true\", \"false\"}", Text),
        ("x", "x[2][2] in [ab]", list(Text)),
        ("x", "x[2][2] in {\"a\", \"b\"}", list(list(Text))),
        ("x", "repeat 2: x[0..2] in 0..9", list(list(digit()))),
        ("x = [a, s]", "repeat 2: a in 0..9, s[2] in [ab]", list(Tuple(vec![digit(), Text]))),
        ("x = [a, b]", "a b in 0..9", Tuple(vec![digit(), digit()])),
        ("x = [a, b]", "repeat 2:\n | a = 0\n | a = 1, b in 5..9", list(list(digit()))),
        ("x = bst(v)", "v[2] in 0..9", Tree),
        ("complete(x)", "x[2] in 0..9", Tree),
        ("tree(x)", "repeat 2: x[2] in 0..9", list(Tree)),
        ("x = linked(v)", "repeat 2: v in 0..9", Linked),
        ("x = linked(v)", "repeat 2: v[2] in 0..9", list(Linked)),
    ] {
        let function = signature(&format!("call f({argument})\n{lines}"));
        assert_eq!(types(&function), [("x", expected)], "{lines}");
    }
    let function = signature("call repeat(until = k, A) changes A\nk A[2] in 0..9");
    assert_eq!(
        (&*function.name, types(&function)[0].0, function.changes),
        ("repeat", "until", Some(1))
    );
}

#[test]
fn a_class_has_each_method_once() {
    let class = signature(
        "call Grid(n)\nn in 1..9\nrepeat 1..9:
          | call get(x), x in 0..9
          | call set(p = [r, c]), r c in 1..n
          | call get(x = y), y in -5..5",
    );
    let names: Vec<_> = class.methods.iter().map(|method| &*method.name).collect();
    assert_eq!((&*class.name, &names[..]), ("Grid", &["get", "set"][..]));
    assert_eq!(types(&class.methods[0]), [("x", Integer(-5, 9))]);
    assert_eq!(types(&class.methods[1]), [("p", Tuple(vec![Integer(1, 9); 2]))]);
}

#[test]
fn the_words_of_a_call_are_free_as_names() {
    for (source, text) in [
        ("call in (1)..9\ntrue false in 1..call\nx in {true, false}", "3\n1 2\n2\n"),
        ("call tree bst linked changes in 1..9", "1 2 3 4 5\n"),
        ("call in 1..9, c in [a-z] if (call > 0 and c in [a-c])", "1 a\n"),
        ("repeat 2:\n | call in (1)..2, c in [ab]\n | call = 3", "1 a\n3\n"),
        (
            "call f(call, true, tree, changes)\ncall true in 1..9\ntree changes in {true}",
            "1\n2\n2\n2\n",
        ),
    ] {
        let case = Description::parse(source).unwrap().read(text.as_bytes());
        assert_eq!(case.unwrap().to_string(), text);
    }
}

#[test]
fn a_mistake_in_a_call_gets_advice_that_fits() {
    let class = |methods: &str| format!("call C(n)\nn in 1..9\nrepeat 2:\n{methods}");
    for (source, advice) in [
        ("n in 1..9\ncall f(n)", "must be the first line"),
        ("call f(nums)\nnum[2] in 1..9", "did you mean `num`?"),
        ("call f(nums[n])", "give its length and domain on a later line"),
        ("call f(a)\na k in 1..9", "`k` is in no argument, and is no length"),
        ("call f(a)\nn in 1..9\na[1..n] in 1..9", "no list's length tells it"),
        ("call f(a)\nn in 1..9\na[n/2] in 1..9", "no list's length tells it"),
        ("call f(a)\nn m in 1..9\na[n+m] in 1..9", "only earlier names"),
        ("call f(a)\na in 1..9\nrepeat 1..9: x = 1", "how often this repeats"),
        ("call f(a, b = a)\na in 1..9", "in this call twice"),
        ("call f(a, a = b)\na b in 1..9", "two arguments are named `a`"),
        ("call f([a, b])\na b in 1..9", "write `items = [a, b]`"),
        ("call f(tre(v))\nv[2] in 1..9", "did you mean `tree`?"),
        ("call f(tree(v))\nv[2] in [a-z]", "no row of integers"),
        ("call f(linked(v))\nv in 1..9", "no list of integers"),
        ("call f(nums) changes num\nnums[2] in 1..9", "did you mean `nums`?"),
        ("call f(s) changes s\ns[2] in [ab]", "only a list or a tree"),
        ("call f(b)\nb in {true, 1}", "expected `true` or `false`"),
        ("call f(h)\nh in 0..23 digits 2", "cannot use `&` or `digits`"),
        ("call f(x)\nrepeat until \"0\": x in 1..9", "no closing line"),
        ("call f(G)\nG[1..3][1..3] in 1..9", "give that a name first"),
        ("call f(t, x)\nrepeat 2:\n | t = 1\n | t = 2, x in 1..9", "make it part of a tuple"),
        ("call f(q = [t, x])\nrepeat 2:\n | t = 1\n | t = 2, x in [ab]", "hold one type"),
        ("call C()\ncall get()", "belongs in a repeat"),
        (&class(" call a()\n call b()"), "one call in each round"),
        (&class(" | call a()\nrepeat 2:\n | call b()"), "one repeat of calls"),
        (&class(" | call a()\n | call = 1"), "each `|` line of a class is a call"),
        (&class(" call a(n)"), "a name of its own"),
        (&class(" | call a(x), x in 1..9\n | call b(x)"), "has no domain"),
        (&class(" x in 1..9\n | call a(x)\n | call b()"), "`x` is in no argument"),
        (&class(" | call a(x), x in 1..9\n | call a()"), "had other arguments before"),
        (&format!("call f(a = {}", "[".repeat(9000)), "nest at most 16"),
    ] {
        let shown = Description::parse(source).expect_err(source).to_string();
        assert!(shown.contains(advice), "{source:?} gave\n{shown}");
    }
}

#[test]
fn extra_conditions_see_the_lengths_that_the_text_leaves_out() {
    let description =
        Description::parse("call f(a, b)\nn in 1..9\na[n] in 1..9\nb in {true, false}");
    let narrowed = description.unwrap().narrowed("n <= 2, b = true").unwrap();
    let is_valid = |text: &str| narrowed.read(text.as_bytes()).is_ok();
    assert!(is_valid("[1,2] true") && !is_valid("[1,2,3] true") && !is_valid("[1] false"));
}
