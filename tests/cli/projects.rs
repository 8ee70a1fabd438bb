//! Programs of several files.

use super::*;

const NUMBER: (&str, &str) = ("input.spec", "N in 1..9\n");

#[track_caller]
fn assert_prints(folder: &Folder, program: &str, answer: &str) {
    let line = format!("echo 1 | banrye solve input.spec --against {program}");
    assert_eq!(folder.expect(0, &line).trim(), answer);
}

#[test]
fn a_change_to_any_rust_module_takes_effect() {
    let folder = Folder::with(&[
        NUMBER,
        ("my dir/a-1.rs", "mod util;\nfn main() {\n    println!(\"{}\", 6 / util::inner::K);\n}"),
        ("my dir/util.rs", "pub mod inner;"),
        ("my dir/util/inner.rs", "pub const K: i32 = 2;"),
    ]);
    let program = "'my dir/a-1.rs'";
    assert_prints(&folder, program, "3");
    folder.write("my dir/util/inner.rs", "#[path = \"../../far.rs\"] mod far; pub use far::K;");
    folder.write("far.rs", "pub const K: i32 = 3;");
    assert_prints(&folder, program, "2");
    folder.write("far.rs", "pub const K: i32 = 6;");
    assert_prints(&folder, program, "1");

    let line = format!("echo 1 | banrye solve input.spec --against {program}");
    folder.write("far.rs", "pub const K: &str = \"\";");
    folder.refuses(&line, "--> my dir/a-1.rs:3:");
    fs::remove_file(folder.path("my dir/util.rs")).unwrap();
    folder.refuses(&line, "file not found for module `util`");
}

#[test]
fn a_binary_of_a_cargo_project_is_built_without_touching_the_project() {
    let workspace = "[workspace]\nmembers = ['contest']
        [workspace.dependencies]\nmy-io = { path = 'io' }";
    let package = "[package]\nname = 'contest'\nversion = '0.1.0'\nedition = '2024'
        [dependencies]\nmy-io.workspace = true\n[features]\ndefault = ['fast']\nfast = []";
    // The build script counts how often the dependency is built.
    let counter = r#"use std::io::Write; fn main() {
        let mut options = std::fs::File::options();
        options.create(true).append(true).open("../builds").unwrap().write(b"x").unwrap(); }"#;
    let binary = |added| {
        format!(
            "#[cfg(feature = \"fast\")] fn main() {{
                if let Some(n) = my_io::read() && n > 0 {{ print!(\"{{}}\", contest::K * n + {added}); }}
            }}"
        )
    };
    let folder = Folder::with(&[
        NUMBER,
        ("Cargo.toml", workspace),
        ("io/Cargo.toml", "[package]\nname = 'my-io'\nversion = '0.1.0'\nedition = '2021'"),
        ("io/build.rs", counter),
        ("io/src/lib.rs", "pub fn read() -> Option<i32> { Some(1) }"),
        ("contest/Cargo.toml", package),
        ("contest/src/lib.rs", "pub const K: i32 = 10;"),
        ("contest/src/bin/a.rs", &binary(1)),
    ]);
    let program = "contest/src/bin/a.rs";
    assert_prints(&folder, program, "11");
    folder.write(program, binary(2));
    assert_prints(&folder, program, "12");
    assert_eq!(folder.read("builds"), "x");
    folder.write("io/src/lib.rs", "pub fn read() -> Option<i32> { Some(3) }");
    assert_prints(&folder, program, "32");
    assert_eq!(folder.expect(0, "find . -name target -o -name Cargo.lock"), "");

    folder.write("contest/src/lib.rs", "pub const K: i32 = ;");
    let line = format!("echo 1 | banrye solve input.spec --against {program}");
    folder.refuses(&line, "cargo cannot build the package of contest/src/bin/a.rs");
    // It only happens to be there.
    folder.write("contest/brute.rs", "fn main() { let contest = 5; print!(\"{}\", contest); }");
    assert_prints(&folder, "contest/brute.rs", "5");
}

#[test]
fn headers_and_macros_from_the_command_line_take_effect() {
    let main = "#include <stdio.h>\n#include HEADER\nint main(void) { printf(\"%d\", K * M); }";
    let folder = Folder::with(&[NUMBER, ("a.c", main), ("lib/k.h", "#define K 1")]);
    let program = |factor| format!("a.c -I lib -D 'HEADER=<k.h>' -D M={factor}");
    assert_prints(&folder, &program(2), "2");
    assert_prints(&folder, &program(3), "3");
    folder.write("lib/k.h", "#define K 2");
    assert_prints(&folder, &program(3), "6");
}

#[test]
fn a_module_beside_the_solution_is_found_and_a_missing_one_is_no_counterexample() {
    let solution = "import totals\ninput()\nprint(totals.total(map(int, input().split())))";
    let folder = problem(LIST, SUM, solution);
    folder.refuses(STRESS, "No module named 'totals'");
    assert!(!folder.path("fixtures").exists());
    folder.write("totals.py", "total = sum");
    folder.expect(0, &format!("{STRESS} --cases 200"));
}
