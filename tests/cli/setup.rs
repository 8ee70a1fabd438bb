//! A solution is not blamed for the machine or the set-up, and a weakened check is said aloud.

use super::*;

/// A problem of two inputs, whose answer is three times the input.
fn tripling(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::with(files);
    folder.write("p/input.spec", "n in 1..2");
    folder.write("p/correct.c", on_number(r#"printf("%d\n", 3 * n);"#));
    folder
}

#[track_caller]
fn assert_hindered(folder: &Folder, line: &str, parts: &[&str]) {
    let output = folder.run(line);
    assert_eq!(output.code, 2, "{output:#?}");
    assert_says(&output.stderr, parts);
    assert!(!folder.path("fixtures").exists(), "{line} saved a fixture");
}

#[test]
fn a_missing_package_is_named_and_a_module_beside_the_solution_is_found() {
    let folder = tripling(&[
        ("missing.py", "import absent_graph_library\nprint(3 * int(input()))"),
        ("beside.py", "from arithmetic import triple\nprint(triple(int(input())))"),
        ("arithmetic.py", "def triple(n):\n    return 3 * n"),
    ]);
    assert_hindered(
        &folder,
        "banrye stress p missing.py",
        &["does not have", "absent_graph_library"],
    );
    folder.expect(0, "banrye stress p beside.py");
}

#[test]
fn a_solution_that_uses_named_files_is_told_which() {
    let reopens = r#"#include <stdio.h>
int main(void) {
    int n = 0;
    freopen("triple.in", "r", stdin);
    freopen("triple.out", "w", stdout);
    scanf("%d", &n);
    printf("%d\n", 3 * n);
}"#;
    let opens = "n = int(open('data.txt').read())\nprint(3 * n)";
    let folder = tripling(&[("reopens.c", reopens), ("opens.py", opens)]);
    assert_hindered(&folder, "banrye stress p reopens.c", &["triple.in", "triple.out"]);
    assert_hindered(&folder, "banrye stress p opens.py", &["data.txt", "standard input"]);
}

#[test]
fn a_hard_stack_limit_below_a_judges_is_named() {
    let deep = r#"#include <stdio.h>
int descend(int depth, int n) {
    volatile int frame[256] = {n};
    return depth ? descend(depth - 1, n) + frame[1] : 3 * n;
}
int main(void) {
    int n;
    scanf("%d", &n);
    printf("%d\n", descend(30000, n));
}"#;
    let folder = tripling(&[("deep.c", deep)]);
    assert_hindered(&folder, "ulimit -s 8192; banrye stress p deep.c", &["stack", "ulimit -Hs"]);
}

#[test]
fn a_source_in_another_encoding_is_told_to_be_saved_as_utf8() {
    let folder = Folder::with(&[("a.spec", "n in 1..2"), ("utf8.py", "print(input(), '正确')")]);
    let start = br#"#include <stdio.h>
int main(void) { printf("%c "#;
    let in_gbk = b"\xd5\xfd\xc8\xb7";
    folder.write("gbk.c", [&start[..], in_gbk, br#"\n", getchar()); }"#].concat());
    assert_hindered(
        &folder,
        "banrye stress a.spec gbk.c --against utf8.py",
        &["save the file as UTF-8"],
    );
}

#[test]
fn chinese_text_that_reads_as_korean_is_no_wrong_answer() {
    let folder = Folder::with(&[("a.spec", "n in 1..2"), ("utf8.py", "print('否')")]);
    // In CP949 these two bytes are a common syllable.
    folder.write("gbk.py", b"print('\xb7\xf1')");
    for programs in ["gbk.py --against utf8.py", "utf8.py --against gbk.py"] {
        let command = format!("banrye stress a.spec {programs}");
        assert_hindered(&folder, &command, &["gbk.py", "save the file as UTF-8"]);
    }
    folder.write("korean.py", "print('예')");
    folder.expect(1, "banrye stress a.spec gbk.py --against korean.py");
}

#[test]
fn a_build_is_renewed_when_a_header_that_a_macro_names_changes() {
    let source = r#"#include <stdio.h>
#define SETTINGS "local/factor.h"
#include SETTINGS
int main(void) {
    int n;
    scanf("%d", &n);
    printf("%d\n", FACTOR * n);
}"#;
    let folder = tripling(&[("scales.c", source), ("local/factor.h", "#define FACTOR 3\n")]);
    folder.expect(0, "banrye judge p scales.c");
    folder.write("local/factor.h", "#define FACTOR 4\n");
    folder.expect(1, "banrye judge p scales.c");
}

/// It keeps its answer in an array of `length` longs.
fn java_with_array(length: u32) -> String {
    format!(
        "public class Main {{
    public static void main(String[] args) throws Exception {{
        long[] table = new long[{length}];
        table[0] = 3 * (System.in.read() - '0');
        System.out.println(table[0]);
    }}
}}"
    )
}

#[test]
fn java_and_node_are_not_charged_for_starting() {
    let node = "console.log(3 * require('fs').readFileSync(0, 'utf8'))";
    let folder = tripling(&[("Main.java", &java_with_array(1)), ("main.js", node)]);
    folder.expect(0, "banrye judge p Main.java main.js --memory-limit 4");
}

#[test]
fn java_may_spend_most_of_its_memory_on_one_array() {
    let folder = tripling(&[("Main.java", &java_with_array(13_000_000))]);
    folder.expect(0, "banrye judge p Main.java --memory-limit 128 --cases 1");
}

#[test]
fn a_very_large_output_may_be_right_with_or_without_an_answer() {
    let square = r#"for (int row = 0; row < n; row++) printf("%0*d\n", n, row);"#;
    let small_squares = format!("if (n > 100) return 1; {square}");
    for (reference, compared) in [(square, 5), (&small_squares, 4)] {
        let folder = problem_in_c("n in {1..4, 9000}", &on_number(reference), &on_number(square));
        let report = folder.json(0, &format!("{STRESS_C} --time 200"));
        assert_eq!([&report["cases"], &report["compared"]], [5, compared], "{report}");
    }
}

#[test]
fn a_reference_that_could_not_be_checked_for_undefined_behaviour_is_warned_of() {
    let folder = tripling(&[
        ("wrong.c", &on_number(r#"printf("%d\n", n);"#)),
        ("config.toml", "[languages.c]\nsanitize = '-fsanitize=unheard-of'\n"),
    ]);
    let output = folder.run("BANRYE_CONFIG=config.toml banrye stress p wrong.c");
    assert_eq!(output.code, 1, "{output:#?}");
    assert_says(&output.stderr, &["p/correct.c was not checked", "does not build with sanitizers"]);
}
