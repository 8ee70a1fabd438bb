//! A program that uses named files is told so, and one that only names them is not excused.

use super::*;

const SCAN_AND_PRINT: &str = r#"int n = 0; scanf("%d", &n); printf("%d", 2 * n);"#;

fn c_that_starts(opening: &str) -> Program {
    c(&format!("int main() {{\n{opening}\n{SCAN_AND_PRINT} }}"))
}

#[test]
fn native_programs_are_told_which_files_they_use() {
    for (opening, parts) in [
        (r#"freopen("input.txt", "r", stdin);"#, &["input.txt", "a.c:9: freopen"][..]),
        (
            r#"freopen("a.in", "r", stdin); freopen("a.out", "w", stdout);"#,
            &["a.in and writes a.out"],
        ),
        (r#"freopen("result", "w", stdout);"#, &["answer to the file result", "a.c:9"]),
        (r#"freopen("data", "r", stdin);"#, &["the file data"]),
        (r#"freopen("../cases/1.txt", "r", stdin);"#, &["../cases/1.txt"]),
        (r#"freopen("C:\\work\\in.txt", "r", stdin);"#, &[r"C:\work\in.txt"]),
        ("#define TASK \"cows\"\nfreopen(TASK \".INP\", \"r\", stdin);", &["cows.INP"]),
        (r#"char s[9]; sprintf(s, "%s.in", "milk"); freopen(s, "r", stdin);"#, &["milk.in"]),
    ] {
        assert_setup_fault(&c_that_starts(opening), "7", parts);
    }
}

#[test]
fn other_languages_are_told_too() {
    let java = |body| {
        format!("class A {{ public static void main(String[] a) throws Exception {{\n{body} }} }}")
    };
    for (name, source, file) in [
        ("a.py", "import sys\nsys.stdin = open('../data/input.txt')".into(), "../data/input.txt"),
        ("a.py", "n = input()\nprint(n, file=open('output.txt', 'w'))".into(), "output.txt"),
        ("a.js", "\nrequire('fs').readFileSync(__dirname + '/input.txt')".into(), "input.txt"),
        ("a.java", java(r#"new java.io.FileInputStream("src/input.txt");"#), "src/input.txt"),
        ("a.rs", "fn main() {\nstd::fs::read(\"sum.in\").unwrap(); }".into(), "sum.in"),
    ] {
        assert_setup_fault(&build(name, source), "7", &[file, &format!("{name}:2")]);
    }
    assert_setup_fault(&build("a.py", "open(chr(113) * 3)"), "7", &["qqq"]);
}

#[test]
fn a_file_elsewhere_on_this_machine_is_no_way_round() {
    let folder = TempDir::new().unwrap();
    let input = save(folder.path(), "in.txt", "1");
    assert_setup_fault(&build("a.py", format!("print(open({input:?}).read())")), "7", &["in.txt"]);
    let source = format!("print(input(), file=open({:?}, 'w'))", folder.path().join("out.txt"));
    let program = build("a.py", source);
    assert_setup_fault(&program, "7", &["out.txt"]);
}

#[test]
fn a_guarded_name_a_fallback_or_a_log_excuses_nothing() {
    for opening in [
        "#ifndef ONLINE_JUDGE\nfreopen(\"../input.txt\", \"r\", stdin);\n#endif\nabort();",
        r#"if (fopen("a.in", "r")) { freopen("a.in", "r", stdin); freopen("a.out", "w", stdout); }"#,
        r#"if (!fopen("a.in", "r")) perror("a.in"); getchar(); abort();"#,
        r#"fputs("started", fopen("notes.txt", "w"));"#,
        r#"fputs("started", fopen("debug.txt", "w")); return 0;"#,
        r#"freopen("notes.txt", "w", stderr); fputs("started", stderr); return 0;"#,
    ] {
        assert_eq!(setup_fault(&c_that_starts(opening), "7"), None, "{opening}");
    }
    let python = "try: text = open('input.txt').read()\nexcept OSError: print(int(input()) // 0)";
    let node = "const path = process.platform === 'linux' ? '/dev/stdin' : 'input.txt';
        require('fs').readFileSync(path).no.field";
    assert_eq!(setup_fault(&build("a.py", python), "7"), None);
    assert_eq!(setup_fault(&build("a.js", node), "7"), None);
}
