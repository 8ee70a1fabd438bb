//! Descriptions that are derived from testlib validators.

use super::*;

fn with_validator(body: &str, samples: &[&str]) -> Folder {
    let source = format!(
        "#include \"testlib.h\"\n#include <algorithm>\n#include <set>\nusing namespace std;\n\
         int main() {{\nregisterValidation();\n{body}\ninf.readEof();\n}}\n"
    );
    let folder =
        Folder::with(&[("p/testlib.h", include_str!("testlib.h")), ("p/validator.cpp", &source)]);
    for (index, sample) in samples.iter().enumerate() {
        folder.write(&format!("p/sample_{index}.in"), sample);
    }
    folder
}

fn described(body: &str, samples: &[&str]) -> String {
    with_validator(body, samples).expect(0, "banrye describe p")
}

const DISTINCT_LIST: &str = r#"
int n = inf.readInt(1, 1000, "N");
inf.readEoln();
vector<int> a = inf.readInts(n, -500, 500, "A_i");
inf.readEoln();
ensuref(set<int>(a.begin(), a.end()).size() == a.size(), "a value repeats");"#;

#[test]
fn tests_rows_capped_bounds_and_a_total_are_found_with_no_sample() {
    let validator = r#"
        int t = inf.readInt(1, 100, "T"), total = 0;
        inf.readEoln();
        while (t--) {
            int n = inf.readInt(2, 3000, "n");
            inf.readSpace();
            inf.readInt(1, min(n - 1, 200), "k");
            inf.readEoln();
            for (int i = 1; i < n; i++) {
                inf.readInt(1, i, "p_i");
                i + 1 < n ? (void)inf.readSpace() : inf.readEoln();
            }
            ensuref((total += n) <= 5000, "too many in all");
        }"#;
    let expected = "\
T in 1..100
repeat T:
  n in 2..3000, k in 1..min(n-1, 200)
  repeat n-1 as j across: p in 1..j
where sum(n) <= 5000
";
    assert_eq!(described(validator, &[]), expected);
}

#[test]
fn a_tree_a_grid_and_queries_that_need_earlier_ones_are_found() {
    let validator = r#"
        int n = inf.readInt(2, 50, "N");
        inf.readEoln();
        for (int row = 0; row < 2; row++) {
            ensuref(int(inf.readToken("[.#]{1,50}", "G").size()) == n, "a short row");
            inf.readEoln();
        }
        vector<int> part(n + 1);
        for (int v = 1; v <= n; v++) part[v] = v;
        for (int i = 1; i < n; i++) {
            int u = part[inf.readInt(1, n, "u")];
            inf.readSpace();
            int v = part[inf.readInt(1, n, "v")];
            inf.readEoln();
            ensuref(u != v, "a cycle");
            replace(part.begin(), part.end(), u, v);
        }
        int q = inf.readInt(1, 99, "Q"), held = 0;
        inf.readEoln();
        while (q--) {
            string op = inf.readToken("[a-z]+", "op");
            ensuref(op == "push" || op == "pop", "no such query");
            if (op == "push") {
                inf.readSpace();
                inf.readInt(0, 9, "x");
                held++;
            } else {
                ensuref(held-- > 0, "nothing to pop");
            }
            inf.readEoln();
        }"#;
    let expected = r#"N in 2..50
G[2][N] in [#.]
repeat N-1: u v in 1..N
where tree(u, v)
Q in 1..99
let held = 0
repeat Q:
  | op = "pop" if held > 0 then held = held - 1
  | op = "push", x in 0..9 then held = held + 1
"#;
    assert_eq!(described(validator, &["3\r\n.#.\r\n...\r\n1 2\r\n3 2\r\n1\r\npush 4"]), expected);
}

#[test]
fn rows_places_and_a_closing_line_are_found_with_no_sample() {
    let validator = r#"
        int n = inf.readInt(3, 40, "n");
        inf.readSpace();
        int s = inf.readInt(1, n / 3, "s");
        inf.readEoln();
        vector<int> a = inf.readInts(n, 0, 99, "a");
        inf.readEoln();
        ensuref(a[s - 1] == 0, "the start is not free");
        for (int row = 0; row < n; row++) {
            vector<int> p = inf.readInts(3, 1, 9, "p");
            inf.readEoln();
            ensuref(is_sorted(p.begin(), p.end()), "a row falls");
        }
        for (int rounds = 1, x; (x = inf.readInt(-1, a.back(), "x"), inf.readEoln(), x != -1);)
            ensuref(rounds++ <= 500, "too many");"#;
    let expected = "\
n in 3..40, s in 1..n/3
a[n] in 0..99
where a[s] = 0
repeat n:
  p[3] in 1..9
  where sorted(p)
repeat 1..500 until \"-1\": x in -1..a[len(a)]
";
    assert_eq!(described(validator, &[]), expected);
}

#[test]
fn an_alphabet_is_the_validators_and_not_the_samples() {
    let validator = r#"
        string s = inf.readToken("[^ ]{1,30}", "s");
        inf.readEoln();
        for (char c : s) ensuref(c == '$' || ('k' <= c && c <= 'q'), "a strange character");"#;
    assert_eq!(described(validator, &["kl\n"]), "s[1..30] in [$k-q]\n");
}

#[test]
fn a_valid_input_beyond_the_description_is_a_todo() {
    // No script draws a number so large, and nothing is refused.
    let validator = r#"
        int n = inf.readInt(1, 900, "n");
        inf.readSpace();
        inf.readInt(1, n > 400 && n < 900 ? 6 : 5, "k");
        inf.readEoln();"#;
    assert_says(&described(validator, &[]), &["k in 1..5\n# TODO The validator accepts an input"]);
}

#[test]
fn a_guess_falls_to_one_valid_input_that_breaks_it() {
    // Nearly every list that is not sorted is refused, but not all.
    let validator = r#"
        vector<int> a = inf.readInts(12, 1, 1000000, "a");
        inf.readEoln();
        ensuref(is_sorted(a.begin() + 1, a.end()), "the tail falls");"#;
    let description = described(validator, &[]);
    assert!(!description.contains("sorted(a)"), "{description}");
}

#[test]
fn what_is_not_found_is_a_todo_and_no_guess_takes_its_place() {
    let validator = r#"
        for (int n; (n = inf.readInt(0, 900, "n"), inf.readEoln(), n != 0);)
            ensuref(n % 7 != 3, "an unlucky number");"#;
    let folder = with_validator(validator, &["5\n8\n0\n"]);
    assert_says(&folder.run("banrye gen p").stderr, &["may leave out valid inputs"]);
    let said = folder.json(0, "banrye describe p");
    let description = said["description"].as_str().unwrap();
    assert_says(description, &["until \"0\": n in 0..900\n# TODO ", "an unlucky number"]);
    assert_eq!(said["doubts"].as_array().unwrap().len(), 2, "{description}");
}

#[test]
fn a_folder_with_only_a_validator_is_searched_and_shrunk() {
    let folder = with_validator(DISTINCT_LIST, &["2\n1 2\n"]);
    folder.write("p/correct.py", SUM);
    folder.write("wrong.py", "n = int(input())\nprint(sum(map(int, input().split())) + (n > 2))\n");
    let stress = format!("banrye stress p wrong.py {LEAST_FAILURE}");
    assert_eq!(folder.counterexample("WA", &stress), "3\n0 1 -1\n");
    // Right for distinct values, which are all that the validator allows.
    folder.write("right.py", SUM_OF_SET);
    assert_says(&folder.expect(0, "banrye stress p right.py --cases 60"), &["from the validator"]);
    assert!(folder.expect(0, "banrye gen p --max").starts_with("1000\n"));
}

#[test]
fn what_cannot_be_described_is_refused_with_its_cause() {
    let folder = with_validator(DISTINCT_LIST, &["2\n1 1\n"]);
    folder.refuses(
        "banrye describe p",
        "sample_0.in: the validator refuses it: FAIL a value repeats",
    );
    folder.write("v.py", "input()\n");
    folder.refuses("banrye describe --validator v.py", "v.py does not include testlib.h");
    folder.refuses("banrye describe", "nothing to describe");
}
