//! Files run as they were saved, and as they were written for a judge.

use super::*;

const AWKWARD_PATH: &str = "내 풀이/$(touch x); `ls` 'a' \"b\" {file} -2636 치즈";

const SOURCES: [(&str, &str); 5] = [
    (
        "cpp",
        "// 치즈\n#include <cstdio>\nint main() { int n; scanf(\"%d\", &n);\nprintf(\"답 %d\", 2 * n); }",
    ),
    ("py", "# 치즈\nn = int(input())\nprint('답', 2 * n)"),
    ("js", "// 치즈\nconst n = require('fs').readFileSync(0, 'utf8')\nconsole.log('답', 2 * n)"),
    (
        "rs",
        "// 치즈\nfn main() { let n = std::io::stdin().lines().next().unwrap().unwrap();\nprint!(\"답 {}\", 2 * n.parse::<i32>().unwrap()); }",
    ),
    (
        "java",
        "// 치즈\nclass A { public static void main(String[] a) {\nSystem.out.print(\"답 \" + 2 * new java.util.Scanner(System.in).nextInt()); } }",
    ),
];

#[test]
fn any_path_line_ending_and_encoding_gives_the_same_answer() {
    for (extension, source) in SOURCES {
        let windows = source.replace('\n', "\r\n");
        let with_mark = format!("\u{feff}{windows}").into_bytes();
        let cp949 = encoding_rs::EUC_KR.encode(&windows).0.into_owned();
        let utf16 =
            format!("\u{feff}{windows}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        for saved in [with_mark, cp949, utf16] {
            let program = build(&format!("{AWKWARD_PATH}.{extension}"), saved);
            let mode = program.mode();
            assert_eq!(printed(program.runner().run(&job("21\n"))), "답 42", "{extension}");
            assert!(program.mode() == mode || NATIVE != REUSE, "{extension} differs warm");
        }
    }
}

#[test]
fn python_may_declare_its_encoding() {
    let saved = encoding_rs::EUC_KR.encode("# -*- coding: cp949 -*-\nprint('답')").0;
    assert_eq!(printed(build("a.py", saved).runner().run(&job(""))), "답");
}

#[test]
fn java_may_have_any_package_class_and_file_name() {
    let main = "public static void main(String[] a) {
        System.out.println(2 * new java.util.Scanner(System.in).nextInt()); }";
    let decoy = "class Alpha { public static void main(String[] a) {} }";
    for (file, source) in [
        ("풀이.java", format!("package 백준.gold; {decoy} public class 치즈_2636 {{ {main} }}")),
        ("Other.java", format!("class Solution {{ {main} }}")),
        ("a.java", format!("{decoy} public class Helper {{}} class Main {{ {main} }}")),
    ] {
        assert_doubles(&build(file, source), REUSE);
    }
}

#[test]
fn a_python_file_may_be_named_after_a_module_it_imports() {
    let folder = TempDir::new().unwrap();
    save(folder.path(), "heapq.py", "raise SystemExit('a neighbour was imported')");
    let source = "import heapq, random\nprint(random.choice([2]) * int(input()))";
    let path = save(folder.path(), "random.py", source);
    assert_doubles(&toolchains().build(&path, &BuildOptions::default()).unwrap(), REUSE);
}

#[test]
fn the_judges_macros_are_defined() {
    let program = c(r#"int main() {
        #if !defined ONLINE_JUDGE || !defined BOJ
        freopen("input.txt", "r", stdin);
        #endif
        int n; scanf("%d", &n); printf("%d", 2 * n); }"#);
    assert_doubles(&program, NATIVE);
    assert_eq!(setup_fault(&program, "1"), None);
}

#[test]
fn standard_streams_can_be_reopened_and_mapped() {
    let reopens = c(
        r#"int main() { int n; fscanf(fopen("/dev/stdin", "r"), "%d", &n); printf("%d", 2 * n); }"#,
    );
    assert_doubles(&reopens, NATIVE);
    let maps =
        c(r#"int main() { printf("%d", 2 * atoi(mmap(0, 4096, PROT_READ, MAP_SHARED, 0, 0))); }"#);
    assert_doubles(&maps, NATIVE);
    assert_doubles(&build("a.py", "print(2 * int(open('/dev/stdin').read()))"), REUSE);
    let node = "const fs = require('fs');
        fs.writeFileSync('/dev/stdout', String(2 * fs.readFileSync('/dev/stdin', 'utf8')))";
    assert_doubles(&build("a.js", node), REUSE);
}

#[test]
fn a_c_program_may_take_the_names_of_libc() {
    let source = r#"int scanf(const char *, ...), printf(const char *, ...), fork[9], brk, wait4;
        int read() { scanf("%d", &brk); return brk; }
        int main() { printf("%d", 2 * read()); }"#;
    assert_doubles(&build("a.c", source), NATIVE);
}

#[test]
fn nothing_is_left_beside_the_source_or_for_the_next_run() {
    let folder = TempDir::new().unwrap();
    let source =
        "import os\nos.mkdir('out')\nopen('out/log', 'x').close()\nprint(2 * int(input()))";
    let path = save(folder.path(), "a.py", source);
    assert_doubles(&toolchains().build(&path, &BuildOptions::default()).unwrap(), REUSE);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}
