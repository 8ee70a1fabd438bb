//! Programs that misbehave get a judge's verdict, warm and cold.

use super::*;

const TIGHT: Limits = Limits { time: Duration::from_millis(100), memory: 128 * MB, output: MB };
/// For runtimes that take longer than that to start.
const PATIENT: Limits = Limits { time: LIMITS.time, ..TIGHT };

/// A C program that does `misdeed` on the input 1, and nothing on 0.
fn misbehaving(misdeed: &str) -> Program {
    c(&format!(
        "static char block[1 << 16]; int main() {{ if (getchar() == '1') {{ {misdeed} }} }}"
    ))
}

/// Runs the input 1 cold and in each warm mode, with a harmless 0 before and after.
#[track_caller]
fn assert_ends(program: &Program, limits: Limits, ending: Ending) -> Outcome {
    let harmless = Job::new(b"0", Limits { time: LIMITS.time, ..limits });
    while let Some(mode) = program.mode() {
        let mut runner = warmed_up(program, &harmless);
        assert_eq!(runner.run(&Job::new(b"1", limits)).unwrap().ending, ending, "{mode:?}");
        printed(runner.run(&harmless));
        program.step_down_from(mode);
    }
    let cold = program.runner().run_cold(&Job::new(b"1", limits)).unwrap();
    assert_eq!(cold.ending, ending, "{}", String::from_utf8_lossy(&cold.stderr_tail));
    cold
}

#[test]
fn spinning_is_a_timeout() {
    let outcome = assert_ends(&misbehaving("for (;;) {}"), TIGHT, Ending::TimeLimit);
    assert!(outcome.time >= TIGHT.time);
}

#[test]
fn sleeping_is_a_timeout() {
    assert_ends(&misbehaving("sleep(1000);"), TIGHT, Ending::TimeLimit);
}

#[test]
fn a_childs_time_counts() {
    assert_ends(&misbehaving("if (fork()) pause(); for (;;) {}"), TIGHT, Ending::TimeLimit);
}

#[test]
fn a_flood_of_output_passes_its_limit() {
    let flood = "for (;;) fwrite(block, 1, sizeof block, stdout);";
    let outcome = assert_ends(&misbehaving(flood), PATIENT, Ending::OutputLimit);
    assert!(outcome.stdout.len() < MB as usize);
    let python = build("a.py", "while input() == '1':\n    while True: print('y' * 999)");
    assert_ends(&python, PATIENT, Ending::OutputLimit);
    let jvm = java(
        r#"public static void main(String[] a) {
        if (input() == 1) for (;;) System.out.println("y".repeat(999)); }"#,
    );
    assert_ends(&jvm, PATIENT, Ending::OutputLimit);
}

#[test]
fn output_may_reach_its_limit_exactly() {
    let program = c(r#"int main() { printf("12345"); }"#);
    let ending =
        |output| program.runner().run(&Job::new(b"", Limits { output, ..LIMITS })).unwrap().ending;
    assert_eq!([ending(5), ending(4)], [Ending::Success, Ending::OutputLimit]);
}

#[test]
fn a_flood_of_errors_is_no_fault_and_only_its_end_is_kept() {
    let flood =
        r#"for (int i = 0; i < 3000; i++) write(2, block, sizeof block); fputs("end", stderr);"#;
    let outcome = assert_ends(&misbehaving(flood), PATIENT, Ending::Success);
    assert!(outcome.stderr_tail.ends_with(b"end") && outcome.stderr_tail.len() <= 64 << 10);
    assert_ends(&misbehaving("for (;;) write(2, block, sizeof block);"), TIGHT, Ending::TimeLimit);
}

#[test]
fn hoarding_memory_passes_its_limit() {
    let programs = [
        misbehaving(
            "for (;;) { char *volatile more = malloc(1 << 20); memset(more, 1, 1 << 20); }",
        ),
        build("a.py", "all = []\nif input() == '1':\n    while True: all.append(b'y' * 99999)"),
        java(
            "public static void main(String[] a) { List<long[]> all = new ArrayList<>();
            if (input() == 1) for (;;) all.add(new long[9999]); }",
        ),
        build(
            "a.js",
            "const all = [];
            if (require('fs').readFileSync(0) == 1) for (;;) all.push(Array(9999).fill(1.5));",
        ),
    ];
    for program in programs {
        assert_ends(&program, PATIENT, Ending::MemoryLimit);
    }
}

#[test]
fn memory_is_the_programs_own_peak() {
    let ballast = std::hint::black_box(vec![1u8; 150 << 20]);
    let program = c(r#"char untouched[1 << 30]; int main() { long size; scanf("%ld", &size);
        volatile char *used = malloc(size <<= 20); while (size) used[size -= 4096] = 1; free((void *)used); }"#);
    let mut runner = program.runner();
    let mut peak = |input| runner.run_cold(&job(input)).unwrap().memory.unwrap() / MB;
    let (busy, idle) = (peak("64"), peak("0"));
    assert!((60..70).contains(&busy) && idle < 16, "{busy} MB and {idle} MB");
    let tiny = Job::new(b"0", Limits { memory: 4 * MB, ..LIMITS });
    printed(runner.run_cold(&tiny));
    drop(ballast);
}

#[test]
fn the_stack_is_as_deep_as_the_memory_limit() {
    let native = c(
        r#"int depth(int n) { volatile char frame[100] = {1}; return n ? depth(n - 1) + frame[0] : 0; }
        int main() { printf("%d", depth(1000000)); }"#,
    );
    let node = build("a.js", "const depth = n => n && 1 + depth(n - 1); console.log(depth(1e6))");
    for program in [native, node] {
        assert_eq!(printed(program.runner().run(&job(""))), "1000000");
    }
}

#[test]
fn input_need_not_be_read() {
    let input = vec![b'1'; 20 << 20];
    assert_eq!(printed(c("int main() {}").runner().run(&Job::new(&input, LIMITS))), "");
}

#[test]
fn output_may_stream_while_a_large_input_is_read() {
    let input: Vec<u8> = (0..20 << 20).map(|i| (i % 251) as u8).collect();
    let program = c("int main() { for (int c; (c = getchar()) != EOF;) putchar(c); }");
    let outcome = program.runner().run(&Job::new(&input, Limits { output: 64 * MB, ..LIMITS }));
    assert!(outcome.unwrap().stdout == input);
}

#[test]
fn a_crash_after_the_answer_is_still_a_crash() {
    let crash = r#"puts("42"); fflush(stdout); fputs("last words", stderr); raise(SIGSEGV);"#;
    let outcome = assert_ends(&misbehaving(crash), LIMITS, Ending::Signal(libc::SIGSEGV));
    assert_eq!((&*outcome.stdout, &*outcome.stderr_tail), (&b"42\n"[..], &b"last words"[..]));
    assert_eq!(outcome.ending.to_string(), "SIGSEGV (segmentation fault)");
    assert_ends(&misbehaving("return 3;"), LIMITS, Ending::Exit(3));
}

#[test]
fn an_uncaught_exception_names_the_users_file() {
    let python = build("나누기.py", "print(1 / (1 - int(input())))");
    let node = build("나누기.js", "if (require('fs').readFileSync(0) == 1) null.field");
    for program in [python, node] {
        let outcome = assert_ends(&program, LIMITS, Ending::Exit(1));
        assert!(String::from_utf8_lossy(&outcome.stderr_tail).contains("나누기."));
    }
    let jvm =
        java("public static void main(String[] a) { System.out.println(1 / (1 - input())); }");
    assert_ends(&jvm, LIMITS, Ending::Exit(1));
}
