//! A file runs as it was copied, with whatever else its author left in it.

use super::*;

/// Each prints, keeps state, and has a `main` or an example of its own.
const DOUBLERS: [(&str, &str, Option<Mode>); 4] = [
    (
        "a.py",
        "from __future__ import annotations
seen = deque()
print('loading')
class Solution:
    calls = 0
    def double(self, n: int) -> int:
        print('debug', n)
        seen.append(n)
        Solution.calls += 1
        ListNode.uses = getattr(ListNode, 'uses', 0) + 1
        return reduce(add, seen) * (Solution.calls + ListNode.uses)
if __name__ == '__main__':
    raise ValueError
print(Solution().double(int(input())))",
        REUSE,
    ),
    (
        "a.java",
        r#"package day.one;
import javafx.util.Pair;
public class Solution {
    static List<Integer> seen = new ArrayList<>(List.of(0));
    static int calls;
    static { System.out.println("loading"); }
    @SuppressWarnings("all")
    public int double_(int n) { System.out.println("debug"); seen.add(n); return twice(seen.get(1) * ++calls); }
    private int twice(int n) { return new Pair<>(2, 0).getKey() * n; }
    public static void main(String[] arguments) { throw new Error(); }
}"#,
        REUSE,
    ),
    (
        "a.cpp",
        r#"#define int long long
vector<int> seen;
auto speed = [] { ios::sync_with_stdio(false); cout << "loading"; return 0; }();
class Solution { int calls; public:
    int twice(int n) { printf("debug"); seen.push_back(n); return (++calls + 1) * seen[0] % 1'000'000'007; }
};
signed main() { abort(); }"#,
        NATIVE,
    ),
    (
        "a.js",
        "'use strict';
const seen = [], process = null;
console.log('loading');
/** @param {number} n
 * @return {number} */
var double = function(n) { console.log('debug'.split(/[{']/)); seen.push(n); return 2 * seen[0]; };
if (require.main === module) throw new Error();",
        REUSE,
    ),
];

#[test]
fn a_function_runs_warm_and_starts_over_with_each_job() {
    for (file, source, mode) in DOUBLERS {
        let program = called(file, source, &signature("double", &[SMALL]));
        assert_doubles(&program, mode);
        let said = program.runner().run_cold(&job("1")).unwrap().stderr_tail;
        assert_has(&String::from_utf8_lossy(&said), &["loading", "debug"]);
    }
}

#[test]
fn a_function_that_cannot_be_reset_still_runs_warm() {
    let python =
        "import zlib\ndef f(n):\n    zlib.n = getattr(zlib, 'n', 1) + 1\n    return zlib.n * n";
    let java = "class Count { static int[] n = {1}; } class Solution { int f(int n) { return ++Count.n[0] * n; } }";
    for (file, source) in [("a.py", python), ("a.java", java)] {
        assert_doubles(&called(file, source, &signature("f", &[SMALL])), ISOLATED);
    }
}

#[test]
fn a_bare_solution_gets_no_header_that_it_did_not_include() {
    let source = "#include <vector>\nusing namespace std;\nint map[3], y1 = 2, read;
        int solution(vector<int> a) { return map[0] + a[0] * y1; }";
    assert_answers(&signature("solution", &[list(SMALL)]), &[("a.cpp", source)], &[("[4]", "8")]);
}

#[test]
fn python_recurses_as_deep_as_on_the_site() {
    for (name, ending) in [("depth", Ending::Success), ("solution", Ending::Exit(1))] {
        let source = format!("def {name}(n): return n and {name}(n - 1) + 1");
        let program = called("a.py", &source, &signature(name, &[SMALL]));
        assert_eq!(program.runner().run(&job("5000")).unwrap().ending, ending);
    }
}

#[test]
fn a_boolean_in_javascript_is_the_truth_of_any_value() {
    let files = [("a.js", "/** @return {boolean} */ var f = n => n && {};")];
    assert_answers(&signature("f", &[SMALL]), &files, &[("0", "false"), ("1", "true")]);
}

#[test]
fn an_overload_is_chosen_by_the_arguments() {
    let files = [
        ("a.java", "class Solution { int f(int a, int b) { return a * b; }
            int f(String s) { return 0; } public int f(int n) { return f(n, 2); } }"),
        ("a.cpp", "class Solution { int f(long n) { return 0; } public: int f(int a, int b) { return a * b; }
            int f(int n) { return f(n, 2); } };"),
        ("a.py", "def f(n): return 0\ndef f(n, factor=1 << 1, *rest): return n * factor"),
    ];
    assert_answers(&signature("f", &[SMALL]), &files, &[("4", "8")]);
}

#[test]
fn only_the_users_text_has_constants() {
    for (file, source, _) in DOUBLERS {
        let program = called(file, source, &signature("double", &[SMALL]));
        let expected: &[i64] = if file == "a.cpp" { &[1_000_000_007] } else { &[] };
        assert_eq!(program.constants(), expected);
    }
}
