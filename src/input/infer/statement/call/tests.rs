use super::super::tests::{drafts_parse_when_damaged, sure, unsure};
use super::super::{Refusal, Sample, read};

/// Markdown with one example. The constraints are written with `;` between them.
fn page(story: &str, input: &str, constraints: &str) -> String {
    let constraints = constraints.replace(';', "\n- ");
    format!(
        "{story}\n\n**Example 1:**\n\n    Input: {input}\n    Output: 1\n\n**Constraints:**\n\n- {constraints}"
    )
}

#[track_caller]
fn drafts(input: &str, constraints: &str, expected: &str) {
    sure(&page("Count the herons.", input, constraints), &[], expected);
}

fn sample(input: &str, answer: &str) -> Sample {
    Sample { input: input.to_owned(), answer: Some(answer.to_owned()) }
}

const HTML: &str = r#"<p>Herons stand in <code>ponds</code>. Return the name of the largest flock.</p>
<p><strong>Example 1:</strong></p>
<pre><strong>Input:</strong> ponds = [4, -1, 2], k = 2, tag = &quot;ab&quot;
<strong>Output:</strong> &quot;b&quot;
<strong>Explanation:</strong> It is the second.</pre>
<p><strong>Constraints:</strong></p>
<ul><li><code>1 &lt;= k &lt;= ponds.length &lt;= 10<sup>5</sup></code></li>
<li><code>-2<sup>31</sup> &lt;= ponds[i] &lt;= 2<sup>31</sup> - 1</code></li>
<li><code>1 &lt;= tag.length &lt;= k</code></li>
<li><code>tag</code> consists of lowercase English letters and <code>'_'</code>.</li></ul>
<p><strong>Follow up:</strong> Is there a way with no loop?</p>"#;

const CLASS: &str = r#"Implement the `Pond` class:
- `Pond(int size)` digs it.
- `void land(int spot, String bird)` lands a bird.
- `int count()` counts them.
- `boolean isFree(int spot)` looks at a spot.

Example 1:
Input
["Pond", "land", "count"]
[[3], [2, "owl"], []]
Output
[null, null, 1]

Constraints:
- `1 <= size <= 50`
- `0 <= spot < size`
- `1 <= bird.length <= 8`
- `bird` consists of lowercase English letters.
- At most `2 * 10^4` calls will be made to `land`, `count` and `isFree`.
"#;

const KOREAN: &str = "문제 설명\n두더지가 판 굴의 깊이 depths가 매개변수로 주어집니다.\n제한사항\n\
    depths의 길이는 1 이상 100 이하입니다.\n\
    depths의 각 원소는 0 이상 10,000 이하인 정수입니다.\n\
    1 ≤ mole_name의 길이 ≤ 20\n\
    mole_name은 알파벳 소문자로만 이루어져 있습니다.\n\
    budget은 1,000,000 이하의 자연수입니다.\n\
    입출력 예\ndepths\tmole_name\tbudget\tresult\n[1, 2]\t\"dodo\"\t5,500\t[3, 4]\n[7]\t\"a\"\t1\t[]\n입출력 예 설명\n";

#[test]
fn examples_give_the_arguments_and_constraints_their_bounds() {
    let expected = "call solution(ponds, k, tag);n in 1..1e5;ponds[n] in -2^31..2^31-1;k in 1..n;tag[1..k] in [_a-z]";
    sure(HTML, &[], expected);
    assert_eq!(read(HTML, &[]).unwrap().samples, [sample("[4,-1,2]\n2\n\"ab\"\n", "\"b\"\n")]);
}

#[test]
fn a_korean_table_reads_the_same_in_every_form() {
    let expected = "call solution(depths, mole_name, budget);depths[1..100] in 0..1e4;mole_name[1..20] in [a-z];budget in 1..1e6";
    let markdown =
        KOREAN.replace("\tresult\n", "\tresult |\n|---|---|---|---|\n").replace('\t', " | ");
    let html = KOREAN.replace('\t', "</td>\n<td>");
    for statement in [KOREAN, &markdown, &html] {
        sure(statement, &[], expected);
        let samples =
            [sample("[1,2]\n\"dodo\"\n5500\n", "[3,4]\n"), sample("[7]\n\"a\"\n1\n", "[]\n")];
        assert_eq!(read(statement, &[]).unwrap().samples, samples);
    }
}

#[test]
fn text_copied_from_a_page_gets_its_powers_and_subscripts_back() {
    let statement = "Herons fly along paths, where paths[i] = [fromi, toi].\nExample 1:\n\
        Input: n = 3, paths = [[0,1]]\nOutput: 2\nConstraints:\n2 <= n <= 105\n0 <= paths.length <= 2 * 104\n\
        0 <= fromi, toi < n\nfromi != toi";
    let expected = "call solution(n, paths = [from, to]);n in 2..1e5;m in 0..2e4;repeat m: from to in 0..n-1;where from != to";
    unsure(statement, &[], expected, &["104 as 10^4, 105 as 10^5"]);
}

#[test]
fn equal_lengths_become_one_name() {
    drafts(
        "a = [1,2], b = [3,4], s = \"xy\"",
        "`a.length == b.length == s.length`;`1 <= a.length <= 9`;`1 <= a[i], b[i] <= 5`;`s[i]` is `'x'` or `'y'`.",
        "call solution(a, b, s);n in 1..9;a[n] in 1..5;b[n] in 1..5;s[n] in [xy]",
    );
    drafts(
        "links = [[0,1],[2,1]]",
        "`n == links.length + 1`;`2 <= n <= 9`;`links[i] = [u_i, v_i]`;`0 <= u_i, v_i < n`;`links` represents a valid tree.",
        "call solution(links = [u, v]);n in 2..9;repeat n-1: u v in 0..n-1;where tree(u, v)",
    );
}

#[test]
fn lists_of_lists_are_grids_tuples_or_ragged() {
    let sides = "`m == g.length`;`n == g[i].length`;`1 <= m, n <= 9`;";
    let grid = |cells| format!("call solution(g);m in 1..9;n in 1..9;g[m][n] in {cells}");
    drafts("g = [[0,1]]", &format!("{sides}`g[i][j]` is either `0` or `1`."), &grid("{0, 1}"));
    let marks = format!("{sides}`g[i][j]` is `'.'` or `'#'`.");
    drafts(r##"g = [".#"]"##, &marks, &grid("[#.]"));
    drafts(r##"g = [[".","#"]]"##, &marks, &grid(r##"{"#", "."}"##));
    drafts(
        "p = [[1,7]]",
        "`1 <= p.length <= 9`;`p[i].length == 2`;`1 <= p[i][0] <= p[i][1] <= 8`",
        "call solution(p = [p_0, p_1]);n in 1..9;repeat n: p_0 in 1..8, p_1 in p_0..8",
    );
    drafts(
        "rows = [[1],[2,3]], lit = [true]",
        "`1 <= rows.length, rows[i].length, lit.length <= 9`;`1 <= rows[i][j] <= 5`",
        "call solution(rows, lit);n in 1..9;repeat n: rows[1..9] in 1..5;lit[1..9] in {true, false}",
    );
}

#[test]
fn the_story_tells_trees_from_linked_lists() {
    let drafted = |story, input, nodes, expected| {
        let constraints = format!(
            "The number of nodes in the {nodes} is in the range `[0, 50]`.;`-9 <= Node.val <= 9`"
        );
        sure(&page(story, input, &constraints), &[], expected);
    };
    let values = "val[0..50] in -9..9";
    let tree = format!("call solution(root = tree(val));{values}");
    drafted(
        "Given the `root` of a binary tree, return its height.",
        "root = [3,null,1]",
        "tree",
        &tree,
    );
    let search =
        format!("call solution(root = bst(val));{values};where sorted(val), distinct(val)");
    drafted(
        "Given the `root` of a binary search tree, return its height.",
        "root = [2,1]",
        "tree",
        &search,
    );
    let linked = format!("call solution(head = linked(val));{values}");
    drafted("Given the `head` of a linked list, return its sum.", "head = [2,1]", "list", &linked);
}

#[test]
fn a_class_has_every_method_of_its_story() {
    let expected = "call Pond(size);size in 1..50;Q in 1..2e4;repeat Q:\
        ;  | call land(spot, bird), spot in 0..size-1, bird[1..8] in [a-z]\
        ;  | call count();  | call isFree(spot), spot in 0..size-1";
    sure(CLASS, &[], expected);
    let calls = sample("[\"Pond\",\"land\",\"count\"]\n[[3],[2,\"owl\"],[]]\n", "[null,null,1]\n");
    assert_eq!(read(CLASS, &[]).unwrap().samples, [calls]);
}

const BOUNDS: &str = "`1 <= a.length <= 9`;`1 <= a[i] <= 50`";
const LIST: &str = "call solution(a);a[1..9] in 1..50";

#[test]
fn a_premise_of_the_story_is_kept_and_its_task_is_not() {
    let with = |story| page(story, "a = [1,2]", BOUNDS);
    sure(
        &with("You are given an array `a` of distinct integers."),
        &[],
        &format!("{LIST};where distinct(a)"),
    );
    sure(&with("Given an array `a`, return the number of distinct values."), &[], LIST);
    let permutation = "call solution(a);n in 1..9;a[n] in 1..min(n, 50);where distinct(a)";
    sure(
        &page("Count.", "a = [1,2]", &format!("{BOUNDS};`a` is a permutation.")),
        &[],
        permutation,
    );
}

#[test]
fn nothing_that_restricts_the_arguments_is_dropped_in_silence() {
    for more in [
        "`7` is in `a`.",
        "`a` does not contain `7`.",
        "`a` is a mountain.",
        "The answer fits in 32 bits.",
    ] {
        unsure(&page("Count.", "a = [1,2]", &format!("{BOUNDS};{more}")), &[], LIST, &[more]);
    }
    for story in ["You may assume that a heron exists.", "You are given a rotated array `a`."] {
        unsure(&page(story, "a = [1,2]", BOUNDS), &[], LIST, &[story]);
    }
}

#[test]
fn an_answer_that_is_free_in_some_way_gets_a_hint() {
    let with = |story| page(story, "a = [1,2]", BOUNDS);
    unsure(&with("Return the pairs in any order."), &[], LIST, &["`--unordered`"]);
    unsure(&with("If there are several, return any of them."), &[], LIST, &["a checker"]);
}

#[test]
fn an_argument_that_is_changed_in_place_is_the_answer() {
    let changed = LIST.replace("(a)", "(a) changes a");
    sure(&page("Turn `a` over in-place.", "a = [1,2]", BOUNDS), &[], &changed);
    let counted = page("Return how many stay.", "a = [1,1]", BOUNDS)
        .replace("Output: 1", "Output: 1, a = [1,_]");
    sure(&counted, &[], &changed);
    assert_eq!(read(counted, &[]).unwrap().samples, [sample("[1,1]\n", "[1]\n")]);
}

#[test]
fn starter_code_names_the_function() {
    for code in ["def herons(self, a: List[int]) -> int:", "int herons(vector<int>& a) {"] {
        let statement = page(&format!("Count.\n```\n{code}\n```"), "a = [1,2]", BOUNDS);
        sure(&statement, &[], &LIST.replace("solution", "herons"));
    }
}

#[test]
fn values_with_no_form_are_refused_by_name() {
    let refusal = read(page("Count.", "nest = [1,[2]]", BOUNDS), &[]).unwrap_err();
    assert_eq!(refusal, Refusal::NoForm("nest".to_owned()));
}

#[test]
fn every_draft_of_a_damaged_statement_parses() {
    drafts_parse_when_damaged([HTML, CLASS, KOREAN]);
}

#[test]
fn equations_that_build_on_each_other_stay_small() {
    let doubling: String = (0..50).map(|at| format!(";`x{at} == x{0} + x{0}`", at + 1)).collect();
    let statement = page("Count.", "a = [1,2]", &format!("`a.length == x0 + x0`{doubling}"));
    assert!(!read(statement, &[]).unwrap().sketch.doubts.is_empty());
}

#[test]
fn a_range_of_letters_narrows_its_alphabet() {
    let constraints =
        "`1 <= s.length <= 9`;`s` consists of lowercase English letters from `'a'` to `'f'`.";
    drafts("s = \"ab\"", constraints, "call solution(s);s[1..9] in [a-f]");
}
