//! A missing package or a misread encoding is no counterexample, and a real bug still is.

use encoding_rs::{EUC_KR, GBK, SHIFT_JIS, WINDOWS_1252};

use super::*;

#[test]
fn a_missing_package_is_named_with_its_line() {
    for (name, source) in [
        ("a.py", "import sys\nimport absent_package"),
        ("a.py", "import sys\nfrom math import absent_package"),
        ("a.js", "// absent_package\nrequire('absent_package')"),
        ("a.mjs", "\nimport 'absent_package'"),
        (
            "a.java",
            "class A { public static void main(String[] a) throws Exception {
                Class.forName(\"absent_package.B\"); } }",
        ),
    ] {
        assert_setup_fault(&build(name, source), "", &["absent_package", &format!("{name}:2")]);
    }
}

#[test]
fn a_shared_library_that_does_not_load_is_named() {
    let folder = TempDir::new().unwrap();
    save(folder.path(), "gone.c", "int gone(void) { return 0; }");
    save(folder.path(), "main.c", "int gone(void); int main() { return gone(); }");
    for arguments in ["-shared gone.c -o libgone.so", "main.c -L. -lgone -o main"] {
        let mut gcc = Command::new("gcc");
        assert!(gcc.args(arguments.split(' ')).current_dir(&folder).status().unwrap().success());
    }
    let program = toolchains().build(&folder.path().join("main"), &BuildOptions::default());
    assert_setup_fault(&program.unwrap(), "", &["libgone.so", "install that library"]);
}

#[test]
fn a_crash_that_only_resembles_a_missing_package_is_the_programs_own() {
    let python = build("a.py", "try: import absent_package\nexcept ImportError: 1 // 0");
    let jvm = java(
        "static class Table { static int size = 1 / input(); }
        public static void main(String[] a) {
            try { Table.size++; } catch (Error first) { Table.size++; } }",
    );
    assert_eq!([setup_fault(&python, "0"), setup_fault(&jvm, "0")], [None, None]);
}

#[test]
fn text_in_another_encoding_is_named_as_the_cause() {
    for (encoding, text) in [(GBK, "正确"), (SHIFT_JIS, "はい"), (WINDOWS_1252, "Sí")] {
        let program = build("a.py", encoding.encode(&format!("\nprint(' {text} ')")).0);
        assert_setup_fault(&program, "", &["CP949", "a.py:2", "save the file as UTF-8"]);
        assert_notice(&program, "CP949");
    }
}

#[test]
fn a_wrong_answer_in_a_korean_file_is_the_programs_own() {
    let commented = build("a.py", EUC_KR.encode("print(1) # 漢字로 쓴 '답'").0);
    assert_eq!((setup_fault(&commented, ""), commented.notices()), (None, vec![]));
    assert_eq!(setup_fault(&build("a.py", EUC_KR.encode("print('답: ★')").0), ""), None);
    // The text in doubt is not what it printed.
    assert_eq!(setup_fault(&build("a.py", GBK.encode("print(1 or '正确')").0), ""), None);
}
