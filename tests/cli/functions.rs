//! Solutions that are functions or classes.

use super::*;

const DISTINCT: &str = "call countValues(nums)\nnums[1..50] in 1..9\n";
const BRUTE: &str = "def brute(a):\n    return len(set(a))\nprint(brute([1, 2]))\n";

#[test]
fn a_mistake_shrinks_to_the_same_arguments_in_every_language() {
    // Each counts the runs of equal values, and forgets to sort.
    let solutions = [
        (
            "a.py",
            "class Solution:
    def countValues(self, nums: List[int]) -> int:
        return len(list(groupby(nums)))",
        ),
        (
            "Solution.java",
            "class Solution { public int countValues(int[] a) {
                return 1 + (int) IntStream.range(1, a.length).filter(i -> a[i] != a[i - 1]).count();
            } }",
        ),
        (
            "a.cpp",
            "class Solution { public: int countValues(vector<int>& a) {
                return unique(a.begin(), a.end()) - a.begin(); } };",
        ),
        ("a.js", "var countValues = a => a.filter((x, i) => x !== a[i - 1]).length;"),
    ];
    for (file, source) in solutions {
        let folder = Folder::with(&[("input.spec", DISTINCT), ("brute.py", BRUTE), (file, source)]);
        let line = format!("banrye stress input.spec {file} --against brute.py --seed 1 -j 1");
        let found = folder.counterexample("WA", &format!("{line} --no-sanitize {LEAST_FAILURE}"));
        assert!(["[1,2,1]\n", "[2,1,2]\n"].contains(&found.as_str()), "{file}: {found}");
    }
}

#[test]
fn a_misfit_is_an_error_and_no_counterexample() {
    let folder = problem(DISTINCT, BRUTE, "def countValues(nums, k):\n    return k\n");
    folder.refuses(STRESS, "countValues(nums: integer[])\n  line 1 declares ");
    assert!(!folder.path("fixtures").exists());
}

#[test]
fn a_package_that_the_site_supplies_is_used_if_it_is_installed() {
    let solution = "var countValues = a => new Deque(a).size;";
    let folder = Folder::with(&[("input.spec", DISTINCT), ("brute.py", BRUTE), ("a.js", solution)]);
    let line = "NODE_PATH=$PWD/lib banrye stress input.spec a.js --against brute.py --cases 200";
    folder.refuses(line, "Cannot find module '@datastructures-js/deque'");
    assert!(!folder.path("fixtures").exists());
    folder.write("lib/@datastructures-js/deque.js", "exports.Deque = Set;");
    folder.expect(0, line);
}

#[test]
fn files_that_only_print_an_example_do_not_pass_as_programs() {
    let folder = problem(LIST, BRUTE, &BRUTE.replace("len(set(a))", "len(a)"));
    assert_says(&folder.inconclusive(&format!("{STRESS} --cases 100")), &["must read its input"]);
}

#[test]
fn where_the_answer_is_does_not_hang_on_a_stray_return() {
    let (spec, in_place) = ("call order(a)\na[1..5] in 0..9\n", "def order(a):\n    a.sort()\n");
    let with_docstring =
        |last| format!("def order(a):\n    \"\"\"\n    :rtype: None\n    \"\"\"\n    {last}\n");
    problem(spec, in_place, &with_docstring("return a.sort()"))
        .expect(0, &format!("{STRESS} --cases 30"));
    let copies = problem(spec, in_place, &with_docstring("return sorted(a)"));
    assert_eq!(copies.counterexample("WA", &format!("{STRESS} {LEAST_FAILURE}")), "[1,0]\n");

    problem(spec, in_place, "def order(a):\n    return sorted(a)\n").refuses(STRESS, "`changes a`");
    problem(spec, in_place, "def solution(a):\n    a.sort()\n")
        .refuses(STRESS, "it returns nothing");
}

#[test]
fn a_float_is_no_answer_for_an_integer() {
    let half = |operator| format!("def half(n: int) -> int:\n    return 2 * n {operator} 2\n");
    problem("call half(n)\nn in 1..9\n", &half("//"), &half("/"))
        .counterexample("RE", &format!("{STRESS} {ANY_FAILURE}"));
}
