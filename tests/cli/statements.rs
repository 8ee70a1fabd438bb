//! Descriptions that are drafted from statements.

use super::*;

const STATEMENT: &str = "\
Add up the list.

Input
The first line contains an integer n (1 ≤ n ≤ 1000).
The second line contains n integers a_1, a_2, ..., a_n (-50 ≤ a_i ≤ 50).

Output
Print the sum.

Sample Input 1
3
4 -1 2

Sample Output 1
5
";

#[test]
fn a_folder_from_a_statement_finds_a_counterexample() {
    let folder =
        Folder::with(&[("problem.txt", STATEMENT), ("right.py", SUM), ("wrong.py", SUM_OF_SET)]);
    folder.expect(0, "banrye new p --statement problem.txt");
    assert_eq!(folder.read("p/input.spec"), "n in 1..1000\na[n] in -50..50\n");
    assert_eq!(
        [folder.read("p/sample_1.in"), folder.read("p/sample_1.out")],
        ["3\n4 -1 2\n", "5\n"]
    );
    let stress = format!("banrye stress p wrong.py --against right.py {LEAST_FAILURE}");
    assert_eq!(folder.counterexample("WA", &stress), "2\n1 1\n");
    folder.refuses("banrye new p --statement problem.txt", "exists already");
}

#[test]
fn a_statement_means_the_same_however_it_is_saved() {
    let folder = Folder::with(&[("clean.txt", STATEMENT)]);
    let windows = format!("\u{feff}{}", STATEMENT.replace('\n', " \r\n"));
    folder.write("문제.txt", &windows);
    folder.write("wide.txt", windows.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    let described = |file| folder.expect(0, &format!("banrye describe --statement {file}"));
    assert_eq!(
        [described("문제.txt"), described("wide.txt")],
        [0, 1].map(|_| described("clean.txt"))
    );
}

#[test]
fn a_guarantee_that_is_not_understood_is_a_todo_until_it_is_settled() {
    let statement = STATEMENT
        .replace("\n\nOutput", "\nIt is guaranteed that a dragon would like the list.\n\nOutput");
    let folder = Folder::with(&[("problem.txt", &statement), ("right.py", SUM)]);
    let said = folder.json(0, "banrye describe --statement problem.txt");
    assert_says(said["doubts"][0].as_str().unwrap(), &["a dragon"]);
    folder.expect(0, "banrye new p --statement problem.txt");
    let stress = folder.run("banrye stress p right.py --against right.py --cases 5");
    assert_says(&stress.stderr, &["input.spec still has a `# TODO`"]);
}

#[test]
fn half_of_a_sentence_is_not_dropped_in_silence() {
    for more in
        ["The sum of a_i is at most 900, and so is its square.", "50은 정확히 한 번 주어진다."]
    {
        let statement = STATEMENT.replace("\n\nOutput", &format!("\n{more}\n\nOutput"));
        let said =
            Folder::with(&[("p.txt", &statement)]).expect(0, "banrye describe --statement p.txt");
        assert_says(&said, &["# TODO", more]);
    }
}

#[test]
fn what_is_no_statement_is_refused() {
    let folder = Folder::with(&[("empty.txt", " \n"), ("huge.txt", &"Input\n".repeat(1 << 20))]);
    folder.write("image.png", b"\x89PNG\r\n\x1a\n\0\0");
    folder.write("old.txt", b"\xc0\xd4\xb7\xc2\n");
    for (file, why) in [
        ("empty.txt", "is empty"),
        ("huge.txt", "over 1 MiB"),
        ("image.png", "not text"),
        ("old.txt", "as UTF-8"),
    ] {
        folder.refuses(&format!("banrye describe --statement {file}"), why);
        folder.refuses(&format!("banrye new p --statement {file}"), file);
    }
    assert!(!folder.path("p").exists());
}

#[test]
fn a_folder_for_a_function_has_its_examples_and_an_outline() {
    let statement = "Add up `heights`.\n\nExample 1:\nInput: heights = [4, -1], from = 1\nOutput: 3\n\n\
        Constraints:\n1 <= heights.length <= 50\n-9 <= heights[i], from <= 9\n";
    let folder = Folder::with(&[("problem.txt", statement)]);
    assert_says(&folder.expect(0, "banrye new p --statement problem.txt"), &["write reference.py"]);
    assert_eq!(
        [folder.read("p/input.spec"), folder.read("p/sample_1.in"), folder.read("p/sample_1.out")],
        [
            "call solution(heights, from)\nheights[1..50] in -9..9\nfrom in -9..9\n",
            "[4,-1]\n1\n",
            "3\n"
        ]
    );
    assert_says(
        &folder.read("p/reference.py"),
        &["class Solution:", "def solution(self, heights, from_):"],
    );
    folder.expect(0, "banrye validate p/input.spec p/sample_1.in --strict");
}
