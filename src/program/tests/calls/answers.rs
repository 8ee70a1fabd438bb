//! Every kind of value goes in and comes out, alike in all four languages.

use JsonType::*;

use super::*;

#[test]
fn scalars_and_lists_take_the_declared_types() {
    let types = [
        list(list(Text)),
        Integer(0, 1 << 50),
        Decimal,
        Boolean,
        list(Tuple(vec![SMALL, SMALL])),
        Text,
    ];
    let files = [
        (
            "a.py",
            "class Solution:
    def f(self, g: List[List[str]], n: int, x: float, b: bool, e, s: 'str') -> List[str]:
        return [g[1][0], str(n + e[0][1]), str(int(x * 4)), s if b else '']",
        ),
        (
            "a.java",
            r#"class Solution {
    public List<String> f(char g[][], final long n, double x, boolean b, List<int[]> e, String s) {
        return List.of("" + g[1][0], "" + (n + e.get(0)[1]), "" + (int) (x * 4), b ? s : ""); } }"#,
        ),
        (
            "a.cpp",
            r#"#define ll long long
class Solution { using Grid = vector<vector<char>>; public:
    vector<string> f(const Grid& g, ll n, double x, bool b, std::vector<vector<int> > e, string &s) {
        return {{g[1][0]}, to_string(n + e[0][1]), to_string(int(x * 4)), b ? s : ""}; } };"#,
        ),
        (
            "a.js",
            "var f = function(g, n, x, b, e, s) { return [g[1][0], `${n + e[0][1]}`, `${x * 4}`, b ? s : '']; };",
        ),
    ];
    let input = r#"[["a"],["b"]]
        1000000000000000
        -0.75
        true
        [[1,-2]]
        "\"\\ ,]\u00e9\ud83d\ude00한""#;
    let answer = r#"["b","999999999999998","-3","\"\\ ,]é😀한"]"#;
    assert_answers(&signature("f", &types), &files, &[(input, answer)]);
}

#[test]
fn decimals_keep_every_digit() {
    let files = [
        ("a.py", "def f(n): return [n / 10, n / 10 + 0.2]"),
        (
            "a.java",
            "class Solution { double[] f(int n) { return new double[] {n / 10.0, n / 10.0 + 0.2}; } }",
        ),
        ("a.cpp", "pair<double, double> f(int n) { return {n / 10.0, n / 10.0 + 0.2}; }"),
        ("a.js", "const f = n => Float64Array.of(n / 10, n / 10 + 0.2)"),
    ];
    assert_answers(&signature("f", &[SMALL]), &files, &[("1", "[0.1,0.30000000000000004]")]);
}

#[test]
fn any_collection_is_a_list() {
    let files = [
        ("a.py", "from fractions import Fraction
def f(n): return (1, 2), {4, 3}, deque([Fraction(10, 2)]), (i for i in [n]), map(abs, [-2**63 + 1])"),
        ("a.java", "class Solution { Object[] f(int n) { return new Object[] {new short[] {1, 2},
            new TreeSet<>(Set.of(4, 3)), new ArrayDeque<>(List.of(5)), new long[] {n},
            List.of(BigInteger.valueOf(Long.MAX_VALUE))}; } }"),
        ("a.cpp", "auto f(int n) { return deque<set<long long>>{{1, 2}, {4, 3}, {5}, {n}, {LLONG_MAX}}; }"),
        ("a.js", "function* f(n) { yield* [[1, 2], new Set([3, 4]), Int32Array.of(5), [n].values(), [2n ** 63n - 1n]]; }"),
    ];
    let answer = "[[1,2],[3,4],[5],[6],[9223372036854775807]]";
    assert_answers(&signature("f", &[SMALL]), &files, &[("6", answer)]);
}

#[test]
fn trees_are_in_level_order_and_an_empty_one_is_an_empty_list() {
    let files = [
        (
            "a.py",
            "class Solution:
    def f(self, t: Optional[TreeNode]) -> Optional[TreeNode]:
        return t and TreeNode(t.val, self.f(t.right), self.f(t.left))",
        ),
        (
            "a.java",
            "class Solution { public TreeNode f(TreeNode t) {
            return t == null ? null : new TreeNode(t.val, f(t.right), f(t.left)); } }",
        ),
        (
            "a.cpp",
            "class Solution { public: TreeNode* f(TreeNode* t) {
            return t ? new TreeNode(t->val, f(t->right), f(t->left)) : nullptr; } };",
        ),
        (
            "a.js",
            "var f = function(t) { return t && new TreeNode(t.val, f(t.right), f(t.left)); };",
        ),
    ];
    let cases = [("[1,2,0,null,4,null,null,5]", "[1,0,2,null,null,4,null,null,5]"), ("[]", "[]")];
    assert_answers(&signature("f", &[Tree]), &files, &cases);
}

#[test]
fn the_users_own_nodes_are_used() {
    let files = [
        ("a.py", "class ListNode:
    def __init__(self, x): self.val, self.next = x, None
    def rest(self): return self.next
def f(lists): return [head and head.rest() for head in lists]"),
        ("a.java", "class ListNode { int val; ListNode next; ListNode(int x, ListNode n) {}
                ListNode rest() { return next; } }
            class Solution { ListNode[] f(ListNode[] lists) {
                return Stream.of(lists).map(h -> h == null ? h : h.rest()).toArray(ListNode[]::new); } }"),
        ("a.cpp", "#ifdef LOCAL\nstruct TreeNode {};\n#endif
            struct ListNode { int val; ListNode* next; ListNode* rest() { return next; } };
            vector<ListNode*> f(vector<ListNode*>& lists) { TreeNode supplied(1);
                for (auto& head : lists) head = head ? head->rest() : head; return lists; }"),
        ("a.js", "class ListNode { constructor(x) { this.val = x; } rest() { return this.next; } }
            const f = (lists) => lists.map((head) => head?.rest());"),
    ];
    assert_answers(
        &signature("f", &[list(Linked)]),
        &files,
        &[("[[1,2,3],[],[4]]", "[[2,3],[],[]]")],
    );
}

#[test]
fn a_function_that_returns_nothing_answers_with_its_list() {
    let files = [
        ("a.py", "def f(k, a):\n    def key(x): return k * x\n    a.sort(key=key)\n    return"),
        (
            "a.java",
            "class Solution { void f(int k, List<Integer> a) { a.sort((x, y) -> k * (x - y)); } }",
        ),
        ("a.cpp", "void f(int k, vector<int>& a) { sort(a.rbegin(), a.rend()); }"),
        ("a.js", "function f(k, a) { a.sort(function (x, y) { return k * (x - y); }); }"),
    ];
    assert_answers(&signature("f", &[SMALL, list(SMALL)]), &files, &[("-1\n[2,3,1]", "[3,2,1]")]);
}

#[test]
fn a_returned_length_cuts_the_changed_list_and_must_be_within_it() {
    let files = [
        ("a.py", "def f(a, k):\n    a[0] = 9\n    return k"),
        ("a.java", "class Solution { int f(int[] a, int k) { a[0] = 9; return k; } }"),
        ("a.cpp", "int f(vector<int>& a, int k) { a[0] = 9; return k; }"),
        ("a.js", "var f = (a, k) => { a[0] = 9; return k; }"),
    ];
    let signature = Signature { changes: Some(0), ..signature("f", &[list(SMALL), SMALL]) };
    assert_answers(&signature, &files, &[("[1,2,3]\n2", "[9,2]")]);
    for (file, source) in files {
        let program = called(file, source, &signature);
        let outcome = program.runner().run_cold(&job("[1]\n2")).unwrap();
        assert!(crashed(&outcome) && program.driver_fault(&outcome).is_none(), "{file}");
    }
}

#[test]
fn a_class_gives_the_answer_of_each_call_as_it_was_then() {
    let files = [
        (
            "a.py",
            "class Bag:
    def __init__(self, first): self.items = [first]
    def add(self, x: int) -> None: self.items.append(x)
    def all(self): return self.items",
        ),
        (
            "a.java",
            "class Bag { List<Integer> items = new ArrayList<>();
            public Bag(int first) { add(first); }
            public void add(int x) { items.add(x); }
            public List<Integer> all() { return items; } }",
        ),
        (
            "a.cpp",
            "class Bag { vector<int> items; public:
            explicit Bag(int first) : items{first} {}
            ~Bag() {}
            void add(int x);
            const vector<int>& all() const { return items; } };
            void Bag::add(int x) { items.push_back(x); }",
        ),
        (
            "a.js",
            "var Bag = function(first) { this.items = [first]; };
            Bag.prototype.add = function(x) { this.items.push(x); };
            Bag.prototype.all = function() { return this.items; };",
        ),
        (
            "a.js",
            "class Sack { #items; constructor(first) { this.#items = [first]; }
            add(x) { this.#items.push(x); } all = () => this.#items; }",
        ),
    ];
    let methods = vec![signature("add", &[SMALL]), signature("all", &[])];
    let case = ("[\"Bag\",\"all\",\"add\",\"all\"]\n[[1],[],[2],[]]", "[null,[1],null,[1,2]]");
    assert_answers(&Signature { methods, ..signature("Bag", &[SMALL]) }, &files, &[case]);
}

#[test]
fn a_cycle_in_the_answer_is_the_solutions_fault() {
    let files = [
        ("a.py", "def f(head):\n    head.next = head\n    return head"),
        ("a.java", "class Solution { ListNode f(ListNode head) { return head.next = head; } }"),
        ("a.cpp", "ListNode* f(ListNode* head) { return head->next = head; }"),
        ("a.js", "var f = (head) => head.next = head;"),
    ];
    for (file, source) in files {
        let program = called(file, source, &signature("f", &[Linked]));
        let outcome = program.runner().run_cold(&job("[1]")).unwrap();
        assert_has(&String::from_utf8_lossy(&outcome.stderr_tail), &["form a cycle"]);
        assert_eq!(program.driver_fault(&outcome), None);
    }
}
