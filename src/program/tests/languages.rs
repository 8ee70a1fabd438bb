//! Each language of the table builds and runs, in the fastest mode that it has.

use std::os::unix::fs::PermissionsExt;

use super::*;

fn named(language: &str) -> BuildOptions {
    BuildOptions { language: Some(language.into()), ..BuildOptions::default() }
}

#[test]
fn c_and_cpp_follow_the_standard_that_their_name_says() {
    let source = r#"#include <stdio.h>
        #ifndef __cplusplus
        #define __cplusplus __STDC_VERSION__
        #endif
        int main() { printf("%ld", __cplusplus / 100); }"#;
    let years = [("c99", 1999), ("c11", 2011), ("cpp14", 2014), ("cpp17", 2017), ("cpp20", 2020)];
    for (name, year) in years {
        let program = try_build("solution.txt", source, &named(name)).unwrap();
        assert_eq!(printed(program.runner().run_cold(&job(""))), year.to_string());
    }
    let latest = try_build("a.cpp", source, &named("cpp23")).unwrap();
    assert!(printed(latest.runner().run_cold(&job(""))).as_str() > "2020");
}

#[test]
fn rust_runs_forked_whatever_its_file_is_called() {
    let source = r#"fn main() {
        let text = std::io::read_to_string(std::io::stdin()).unwrap();
        println!("{}", 2 * text.trim().parse::<i32>().unwrap());
    }"#;
    assert_doubles(&build("2636 - Cheese.rs", source), ISOLATED);
}

#[test]
fn an_executable_runs_as_it_is() {
    if ran_alone() {
        return;
    }
    let folder = TempDir::new().unwrap();
    let script = save(folder.path(), "풀이 {file}", "#!/bin/sh\nread n; echo $((2 * n))\n");
    let refusal = toolchains().build(&script, &BuildOptions::default()).unwrap_err();
    assert!(refusal.to_string().contains("is not executable"), "{refusal}");

    fs::set_permissions(&script, fs::Permissions::from_mode(0o755)).unwrap();
    assert_doubles(&toolchains().build(&script, &BuildOptions::default()).unwrap(), COLD);
}

#[test]
fn arguments_and_files_reach_the_program_warm_and_cold() {
    let programs = [
        c(r#"int main(int count, char **words) {
            char text[9]; fscanf(fopen(words[2], "r"), "%s", text); printf("%s %s", words[1], text); }"#),
        build(
            "a.rs",
            r#"fn main() { let words: Vec<_> = std::env::args().collect();
            print!("{} {}", words[1], std::fs::read_to_string(&words[2]).unwrap()); }"#,
        ),
        build("a.py", "import sys\nprint(sys.argv[1], open(sys.argv[2]).read())"),
        java(
            r#"public static void main(String[] words) throws Exception {
            System.out.println(words[0] + " " + new Scanner(new File(words[1])).next()); }"#,
        ),
        build(
            "a.js",
            "console.log(process.argv[2], require('fs').readFileSync(process.argv[3], 'utf8'))",
        ),
    ];
    for program in programs {
        let (mut runner, mode) = (program.runner(), program.mode());
        for seed in [100_000, 7, 123, 5, 99_999, 0, 42] {
            let (seed, answer) = (format!("씨 {seed}"), (seed * 3).to_string());
            let files = [("answer", answer.as_bytes())];
            let job = Job { args: &[&seed, "answer"], files: &files, ..job("") };
            assert_eq!(printed(runner.run(&job)), format!("{seed} {answer}"));
        }
        assert!(program.mode() == mode || NATIVE != REUSE, "{}", program.source().display());
    }
}

#[test]
fn slower_runtimes_get_their_allowance() {
    let limits = Limits { time: Duration::from_secs(1), memory: 128 * MB, output: MB };
    assert_eq!(build("a.c", DOUBLE_C).allowance(limits), limits);
    let python = Limits { time: Duration::from_secs(5), memory: 288 * MB, output: MB };
    assert_eq!(build("a.py", DOUBLE_PYTHON).allowance(limits), python);
}

#[test]
fn the_cold_option_never_runs_warm() {
    let options = BuildOptions { cold: true, ..BuildOptions::default() };
    assert_doubles(&try_build("a.c", DOUBLE_C, &options).unwrap(), COLD);
    assert_doubles(&try_build("a.py", DOUBLE_PYTHON, &options).unwrap(), COLD);
}

#[test]
#[ignore = "needs PyPy"]
fn pypy_runs_forked() {
    assert_doubles(&try_build("a.py", DOUBLE_PYTHON, &named("pypy3")).unwrap(), ISOLATED);
}

#[test]
#[ignore = "needs Go"]
fn go_runs() {
    let source =
        "package main\nimport \"fmt\"\nfunc main() { var n int; fmt.Scan(&n); fmt.Println(2 * n) }";
    assert_doubles(&build("풀이_test.go", source), COLD);
}

#[test]
#[ignore = "needs Kotlin"]
fn kotlin_runs() {
    assert_doubles(
        &build("풀이.kt", "package boj\nfun main() = println(2 * readLine()!!.toInt())"),
        COLD,
    );
}

#[test]
#[ignore = "needs Mono"]
fn csharp_runs() {
    let source = "using System; class P { static void Main() { Console.WriteLine(2 * int.Parse(Console.ReadLine())); } }";
    assert_doubles(&build("풀이.cs", source), COLD);
}
