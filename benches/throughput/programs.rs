//! One small problem in each language: the largest sum of a non-empty run.

pub const DESCRIPTION: &str = "N in 1..10\nA[N] in -1000..1000\n";
/// The same cases in cpast's language.
pub const CLEX: &str = r"(N[1,10]) N[-1000,1000]{\1}";

pub const GENERATOR: &str = r#"#include <cstdio>
#include <cstdlib>
int main(int, char** argv) {
    srand(atoi(argv[1]));
    int n = rand() % 10 + 1;
    printf("%d\n", n);
    while (n--) printf("%d%c", rand() % 2001 - 1000, n ? ' ' : '\n');
}"#;

pub const REFERENCE: &str = r#"#include <iostream>
#include <vector>
int main() {
    int n, best = -1e9;
    std::cin >> n;
    std::vector<int> a(n);
    for (int& x : a) std::cin >> x;
    for (int i = 0; i < n; i++)
        for (int j = i, sum = 0; j < n; j++) best = std::max(best, sum += a[j]);
    std::cout << best << "\n";
}"#;

/// Each language's name, file and solution.
pub const SOLUTIONS: [(&str, &str, &str); 4] = [
    (
        "C++",
        "solution.cpp",
        r#"#include <iostream>
int main() {
    int n, x, here = 0, best = -1e9;
    for (std::cin >> n; n--; best = std::max(best, here)) std::cin >> x, here = std::max(here + x, x);
    std::cout << best << "\n";
}"#,
    ),
    (
        "Python",
        "solution.py",
        "import sys
here, best = 0, -10**9
for x in map(int, sys.stdin.read().split()[1:]):
    here = max(here + x, x)
    best = max(best, here)
print(best)
",
    ),
    (
        "Java",
        "Main.java",
        r#"import java.io.*;
public class Main {
    static StreamTokenizer in = new StreamTokenizer(new BufferedReader(new InputStreamReader(System.in)));
    static int next() throws IOException { in.nextToken(); return (int) in.nval; }
    public static void main(String[] args) throws IOException {
        int here = 0, best = -1000000000;
        for (int n = next(); n > 0; n--) { int x = next(); here = Math.max(here + x, x); best = Math.max(best, here); }
        System.out.println(best);
    }
}"#,
    ),
    (
        "Node",
        "solution.js",
        r#"let here = 0, best = -1e9;
for (const x of require("fs").readFileSync(0, "utf8").trim().split(/\s+/).slice(1).map(Number)) {
    here = Math.max(here + x, x);
    best = Math.max(best, here);
}
console.log(best);"#,
    ),
];
