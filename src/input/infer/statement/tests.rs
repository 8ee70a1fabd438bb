use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::{RngExt, SeedableRng};

use super::*;

/// Samples and drafts are written with `;` for a line end.
fn draft(statement: &str, samples: &[&str]) -> Sketch {
    let samples: Vec<_> = samples.iter().map(|sample| sample.replace(';', "\n") + "\n").collect();
    read(statement, &samples.iter().map(String::as_bytes).collect::<Vec<_>>()).unwrap().sketch
}

fn body(sketch: &Sketch) -> String {
    let body = Sketch { parts: sketch.parts.clone(), doubts: Vec::new() };
    body.to_string().trim_end().replace('\n', ";")
}

#[track_caller]
pub fn sure(statement: &str, samples: &[&str], expected: &str) {
    unsure(statement, samples, expected, &[]);
}

#[track_caller]
pub fn unsure(statement: &str, samples: &[&str], expected: &str, doubts: &[&str]) {
    let sketch = draft(statement, samples);
    assert_eq!(body(&sketch), expected, "{:?}", sketch.doubts);
    assert_eq!(sketch.doubts.len(), doubts.len(), "{:?}", sketch.doubts);
    for (doubt, expected) in sketch.doubts.iter().zip(doubts) {
        assert!(doubt.contains(expected), "{doubt}");
    }
}

fn with_format(constraints: &str, format: &str) -> String {
    let [constraints, format] = [constraints, format].map(|lines| lines.replace(';', "\n"));
    format!("## Constraints\n{constraints}\n## Input\n{format}\n## Output\nPrint it.")
}

const MARKDOWN: &str = r"A heron counts the fish in a row of ponds.

## Constraints
- $2 \leq N \leq 2 \times 10^{5}$
- $1 \le K \lt N$
- $|F_i| \le 10^9\ (1 \le i \le N)$
- All values are integers.

## Input
The heron's notes have the following format:

> $N$ $K$
> $F_1$ $F_2$ $\ldots$ $F_N$

## Output
Print the catch.

```input1
3 1
5 -2 7
```

```output1
12
```
";

const HTML: &str = r#"<html><head><title>Input</title></head><body><p>Moles dig tunnels.</p>
<div class="section-title">Input</div><p>The first line holds <i>t</i> (1 &le; <i>t</i> &le; 500),
the number of test cases.</p><p>The first line of each test case holds <i>n</i> (2 ≤ <i>n</i> ≤
10<sup>5</sup>). Each of the next <i>n</i> - 1 lines holds <i>u</i> and <i>v</i>
(1 ≤ <i>u</i>, <i>v</i> ≤ <i>n</i>). The tunnels form a tree.</p>
<p>The sum of <i>n</i> over all test cases does not exceed 300 000.</p>
<div>Output</div><p>Print it.</p><div>Example</div><div>Input</div>
<pre><div>1</div><div>3</div><div>1 2</div><div>3 1</div></pre><div>Output</div><pre>2</pre>"#;

const KOREAN: &str = "문제\n두더지가 굴을 판다.\n입력\n\
    첫째 줄에 굴의 수 N이 주어진다. N은 10만 이하의 자연수이다.\n\
    둘째 줄부터 N개의 줄에 굴의 깊이가 주어진다. 깊이는 0보다 크거나 같고, 1,000보다 작은 정수이다. \
    깊이는 모두 다르다.\n출력\n답을 출력한다.\n예제 입력 1 복사\n2\n7\n0\n예제 출력 1 복사\n7\n";

#[test]
fn a_format_block_gives_the_lines_and_the_constraints_their_bounds() {
    sure(MARKDOWN, &[], "N in 2..2e5, K in 1..N-1;F[N] in -1e9..1e9");
}

#[test]
fn samples_come_with_their_answers() {
    let sample =
        |input: &str, answer: &str| [Sample { input: input.into(), answer: Some(answer.into()) }];
    assert_eq!(read(MARKDOWN, &[]).unwrap().samples, sample("3 1\n5 -2 7\n", "12\n"));
    assert_eq!(read(HTML, &[]).unwrap().samples, sample("1\n3\n1 2\n3 1\n", "2\n"));
    assert_eq!(read(KOREAN, &[]).unwrap().samples, sample("2\n7\n0\n", "7\n"));
}

#[test]
fn tests_are_found_though_the_sample_has_only_one() {
    let test = "repeat t:;  n in 2..1e5;  repeat n-1: u v in 1..n;  where tree(u, v)";
    sure(HTML, &[], &format!("t in 1..500;{test};where sum(n) <= 3e5"));
}

#[test]
fn bounds_in_korean_words_go_to_the_line_that_has_no_name() {
    sure(KOREAN, &[], "N in 1..1e5;repeat N: x in 0..999;where distinct(x)");
}

#[test]
fn japanese_gives_lengths_and_alphabets() {
    let statement = "制約\n$W$ は長さ $2$ 以上 $30$ 以下の英小文字からなる文字列\n入力\n$W$\n出力";
    sure(statement, &["mole"], "W[2..30] in [a-z]");
}

#[test]
fn a_grid_of_digits_keeps_its_rows_joined() {
    let constraints = r"$1 \le H, W \le 50$;$G_{i,j}$ is `0` or `1`.";
    let format = r"$H$ $W$;$G_{1,1}\ldots G_{1,W}$;$\vdots$;$G_{H,1}\ldots G_{H,W}$";
    sure(&with_format(constraints, format), &["2 3;101;110"], "H W in 1..50;G[H][W] in [01]");
}

#[test]
fn queries_are_spelled_out_after_the_block() {
    let format = r"$Q$;$\text{query}_1$;$\vdots$;$\text{query}_Q$;Each has one of two formats.;$1$ $l$ $r$;$2$";
    let statement = with_format(r"$1 \le Q \le 9$;$1 \le l < r \le 70$", format);
    sure(
        &statement,
        &["2;1 3 4;2"],
        "Q in 1..9;repeat Q:;  | op = 1, l in 1..69, r in l+1..70;  | op = 2",
    );
}

#[test]
fn formulas_about_elements_become_conditions() {
    let list = |constraint: &str, sample, expected: &str| {
        let constraints = format!(r"$2 \le N \le 9$;{constraint}");
        let statement = with_format(&constraints, r"$N$;$A_1$ $\dots$ $A_N$");
        sure(&statement, &[sample], &format!("N in 2..9;A[N] in {expected}"));
    };
    list(r"$0 \le A_1 < A_2 < \dots < A_N \le 99$", "2;3 4", "0..99;where sorted(A), distinct(A)");
    list(r"$99 \ge A_1 \ge \dots \ge A_N \ge 0$", "2;4 4", "0..99;where sorted(-A)");
    list(r"$0 \le A_i < i$", "2;0 1", "0..N-1;where A < index(A)");
    list(r"$A_i = -1$ or $1 \le A_i \le N$", "2;-1 2", "{-1, 1..N}");
    list(r"$A$ is a permutation of $(1, \dots, N)$.", "2;2 1", "1..N;where distinct(A)");
}

#[test]
fn a_comma_may_list_names_or_start_another_inequality() {
    let statement = "Input\nThe only line holds $a$, $b$, $c$ ($1 ≤ a, b ≤ 20, 3 ≤ c ≤ a, a ≠ b$).";
    sure(statement, &["5 6 4"], "a b in 1..20, c in 3..a;where a != b");
}

#[test]
fn what_is_allowed_is_no_guarantee() {
    let graph = |remark: &str, expected: &str| {
        let statement = format!(
            "Input\nThe first line holds $n$ and $m$ ($2 ≤ n, m ≤ 9$). \
             The next $m$ lines hold $a$ and $b$ ($1 ≤ a, b ≤ n$). {remark}"
        );
        sure(&statement, &["3 2;1 2;2 3"], &format!("n m in 2..9;repeat m: a b in 1..n{expected}"));
    };
    graph("The graph has no loops or multiple edges.", ";where simple(a, b)");
    graph("The graph may contain loops and multiple edges.", "");
}

#[test]
fn a_closing_line_ends_the_tests() {
    let statement = "Input\nThere are several tests. Each line holds $a$ and $b$ ($1 ≤ a, b ≤ 9$). \
                     The input is terminated by two zeroes.";
    unsure(
        statement,
        &["1 2;3 4;0 0"],
        r#"repeat 1..100 until "0 0": a b in 1..9"#,
        &["rounds", "terminated"],
    );
}

#[test]
fn what_is_not_understood_or_not_found_is_a_doubt() {
    let statement = with_format(r"$1 \le N \le 9$;The herons can all be fed.", "$N$ $M$");
    let doubts = ["no bounds for `M`", "\"The herons can all be fed.\""];
    unsure(&statement, &["3 8"], "N in 1..9, M in 1..8", &doubts);
}

#[test]
fn what_is_said_of_the_answer_bounds_no_input() {
    let statement = "Input\nThe only line holds $n$ ($n ≥ 1$). The answer is at most 500.\n\
                     Output\nIt is guaranteed that a mole wins.";
    unsure(
        statement,
        &["7"],
        "n in 1..7",
        &["a mole wins", "no upper bound for `n`", "The answer"],
    );
}

#[test]
fn a_bound_that_a_sample_breaks_is_left_out_and_named() {
    let statement = with_format(r"$1 \le N \le 9$", "$N$");
    unsure(&statement, &["12"], "N in 1..12", &["no upper bound for `N`", "1 ≤ N ≤ 9"]);
}

#[test]
fn a_draft_says_which_sample_it_rejects() {
    let sketch = read(MARKDOWN, &[b"\xff\n"]).unwrap().sketch;
    assert!(sketch.doubts[0].starts_with("this draft does not accept sample 2"), "{sketch}");
}

#[test]
fn flattened_and_doubled_formulas_are_restored_with_a_doubt() {
    let expected = "n in 1..2e5;a[n] in 1..1e9";
    let flat =
        "Input\nThe first line holds n (1≤n≤2⋅105). The next line holds a1,a2,…,an (1≤ai≤10 9).";
    let doubled = "Input\nThe first line holds nn (1≤n≤2⋅1051≤n≤2⋅105). \
                   The next line holds a1,…,ana1,…,an (1≤ai≤1091≤ai≤109).";
    unsure(flat, &["2;5 6"], expected, &["105 as 10^5"]);
    unsure(doubled, &["2;5 6"], expected, &["109 as 10^9"]);
}

#[test]
fn scripts_on_lines_of_their_own_are_rejoined() {
    let statement = "Constraints\n1≤N≤10 \n5\n \n0≤A \ni\n\u{200b}\n ≤9\nInput\nN\n\
                     A \n1\n\u{200b}\n  … A \nN\n\u{200b}\n \nOutput";
    sure(statement, &["2;5 6"], "N in 1..1e5;A[N] in 0..9");
}

#[test]
fn samples_alone_still_give_a_draft() {
    unsure("Moles dig.", &["2;4 5", "3;4 6 5"], "v1 in 2..3;v2[v1] in 4..6", &["samples alone"]);
}

#[test]
fn refusals_name_their_cause() {
    let refusal = |statement: &str| read(statement, &[]).unwrap_err();
    assert_eq!(refusal(" \n"), Refusal::Empty);
    assert_eq!(refusal("PK\x03\x04\0"), Refusal::Binary);
    assert_eq!(refusal(&"a ".repeat(MAX_BYTES)), Refusal::TooLong);
    assert_eq!(refusal("Moles dig."), Refusal::NothingOnInput);
}

#[test]
fn every_draft_of_a_damaged_statement_parses() {
    drafts_parse_when_damaged([MARKDOWN, HTML, KOREAN]);
}

pub fn drafts_parse_when_damaged(statements: [&str; 3]) {
    let mut random = Random::seed_from_u64(1);
    let texts = statements.map(|text| Vec::from_iter(text.chars()));
    for round in 0..150 {
        let mut text = texts[round % 3].clone();
        for _ in 0..3 {
            let donor = &texts[random.random_range(0..3)];
            let (from, at) =
                (random.random_range(0..donor.len() - 12), random.random_range(0..text.len() - 6));
            let graft = &donor[from..from + random.random_range(0..12)];
            text.splice(at..at + random.random_range(0..6), graft.iter().copied());
        }
        if let Ok(reading) = read(String::from_iter(text), &[]) {
            reading.sketch.description().unwrap();
        }
    }
}

#[test]
fn a_list_after_an_alphabet_narrows_it() {
    let said = |what: &str| with_format(&format!("- $1 \\le |S| \\le 9$;- $S$ {what}"), "$S$");
    sure(&said("consists of uppercase letters `A`, `C` and `T`."), &["CAT"], "S[1..9] in [ACT]");
    sure(&said("consists of uppercase letters, `+` and `*`."), &["A+B"], "S[1..9] in [*+A-Z]");
    let brackets = said("consists of `(` and `)`.;- $S$ is a valid bracket sequence.");
    sure(&brackets, &["(())"], "S[1..9] in [()];where balanced(S)");
}

#[test]
fn korean_means_the_same_in_single_letters() {
    let statement = "입력\n첫째 줄에 자연수 N이 주어진다. N은 500보다 작거나 같다.\n출력\n답";
    sure(&statement.nfd().collect::<String>(), &["7"], "N in 1..500");
}

#[test]
fn a_korean_promise_is_noticed_wherever_it_stands() {
    let with = |story: &str, input: &str, output: &str| {
        format!(
            "문제\n{story}\n입력\n첫째 줄에 N (1 ≤ N ≤ 9)이 주어진다. 둘째 줄에 N개의 깊이가 주어진다. 깊이는 9 이하의 자연수이다. {input}\n출력\n{output}"
        )
    };
    let doubts = |statement: String| draft(&statement, &["2;7 1"]).doubts;
    assert_eq!(doubts(with("굴을 판다.", "", "합을 출력한다.")), [""; 0]);
    for statement in [
        with("각각의 굴이 가진 깊이는 다르다.", "", ""),
        with("", "깊이는 깊은 순서로 주어진다.", ""),
        with("", "항상 굴을 이을 수 있다.", ""),
        with("", "", "합은 20보다 작다."),
    ] {
        assert_eq!(doubts(statement.clone()).len(), 1, "{statement}");
    }
}

#[test]
fn listed_letters_narrow_a_korean_alphabet() {
    for letters in ["대문자 알파벳 `M`과 `O`", "대문자 M, O"] {
        let statement = format!(
            "입력\n첫째 줄에 문자열 S가 주어진다. S의 길이는 1 이상 9 이하이다. S는 {letters}로만 이루어져 있다."
        );
        sure(&statement, &["MOO"], "S[1..9] in [MO]");
    }
}

#[test]
fn a_heading_may_say_where_the_input_comes_from() {
    let statement = "INPUT FORMAT (file cows.in):\nThe only line contains N (1 ≤ N ≤ 70).\nOUTPUT FORMAT (file cows.out):\nPrint it.";
    sure(statement, &["5"], "N in 1..70");
}

#[test]
fn a_promise_about_a_figure_is_not_passed_over() {
    let fences = "입력\n첫째 줄에 울타리의 수 n이 주어진다. (1 ≤ n ≤ 50)\n\
        다음 n개의 줄에 a, b, c, d가 주어진다. (1 ≤ a, b, c, d ≤ 90)\n\
        한 울타리의 양 끝 점이 같은 경우는 없다.\n출력\n답을 쓴다.";
    unsure(fences, &["2;1 2 3 4;5 6 7 8"], "n in 1..50;repeat n: a b c d in 1..90", &["양 끝 점"]);
    let field = "입력\n첫째 줄에 n이 주어진다. (3 ≤ n ≤ 50)\n\
        다음 n개의 줄에 다각형 밭의 꼭짓점 x, y가 주어진다. (0 ≤ x, y ≤ 90)\n출력\n답을 쓴다.";
    unsure(field, &["3;0 0;4 0;0 3"], "n in 3..50;repeat n: x y in 0..90", &["다각형"]);
}
