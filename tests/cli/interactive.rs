//! Problems with an interactor.

use super::*;

const SECRET: &str = "n in 1..1000\nx in 1..n\n";

/// Says how a guess compares with the secret, ten times at most.
const INTERACTOR: &str = r#"#include <stdio.h>
int main(int argc, char **argv) {
    int n, x, guess;
    char kind;
    if (argc != 3 || fscanf(fopen(argv[1], "r"), "%d %d", &n, &x) != 2) return 3;
    printf("%d\n", n);
    for (int asked = 0; fflush(stdout), scanf(" %c %d", &kind, &guess) == 2; asked++) {
        if (kind == '!') {
            fprintf(fopen(argv[2], "w"), "%d\n", asked);
            return guess != x && fprintf(stderr, "it is %d\n", x);
        }
        if (asked == 10) return fputs("too many questions\n", stderr), 1;
        puts(x < guess ? "<" : ">=");
    }
    return fputs("no answer\n", stderr), 2;
}"#;

const BISECT: &str = "\
low, high = 1, int(input())
while low < high:
    middle = (low + high + 1) // 2
    print('?', middle, flush=True)
    if input() == '<':
        high = middle - 1
    else:
        low = middle
print('!', low)
";

const BISECT_C: &str = r#"#include <stdio.h>
int main(void) {
    int low = 1, high;
    char reply[3];
    scanf("%d", &high);
    while (low < high) {
        int middle = (low + high + 1) / 2;
        printf("? %d\n", middle);
        fflush(stdout);
        scanf("%2s", reply);
        if (reply[0] == '<') high = middle - 1; else low = middle;
    }
    printf("! %d\n", low);
}"#;

const BISECT_JAVA: &str = r#"public class Main {
    public static void main(String[] args) {
        java.util.Scanner in = new java.util.Scanner(System.in);
        int low = 1, high = in.nextInt();
        while (low < high) {
            int middle = (low + high + 1) / 2;
            System.out.println("? " + middle);
            if (in.next().equals("<")) high = middle - 1; else low = middle;
        }
        System.out.println("! " + low);
    }
}"#;

const BISECT_NODE: &str = r#"const lines = require("readline").createInterface({ input: process.stdin });
let low = 1, high, middle;
lines.on("line", (line) => {
  if (high === undefined) high = Number(line);
  else if (line === "<") high = middle - 1;
  else low = middle;
  middle = (low + high + 1) >> 1;
  console.log(low < high ? `? ${middle}` : `! ${low}`);
  if (low >= high) process.exit(0);
});"#;

const GUESS: &str = "banrye stress --seed 1 --jobs 1";

fn game(files: &[(&str, &str)]) -> Folder {
    Folder::with(&[&[("input.spec", SECRET), ("interactor.c", INTERACTOR)], files].concat())
}

#[test]
fn a_right_solution_passes_warm_in_each_language() {
    let all =
        [("a.c", BISECT_C), ("a.py", BISECT), ("Main.java", BISECT_JAVA), ("a.js", BISECT_NODE)];
    let folder = game(&all);
    for (name, _) in all {
        let report = folder.json(0, &format!("{GUESS} {name} --cases 300 --no-sanitize"));
        assert_eq!(report["compared"], 300, "{name}");
        assert!(report["cold"].as_u64().unwrap() < 200, "{name}: {report}");
    }
}

#[test]
fn a_mistake_shrinks_to_the_smallest_secret_and_is_replayed() {
    let folder = game(&[("a.py", &BISECT.replace("high = middle - 1", "high = middle - 2"))]);
    let report = folder.expect(1, &format!("{GUESS} a.py {LEAST_FAILURE}"));
    assert_says(
        &report,
        &[
            "Secret input\n  4\n  2\n",
            "  interactor: 4\n  solution:   ? 3\n  interactor: <\n  solution:   ! 1\n",
            "it is 2",
        ],
    );
    assert_says(&folder.expect(1, report.lines().last().unwrap()), &["on fixtures/"]);
    assert_eq!(folder.json(1, "banrye judge input.spec a.py --cases 0")["verdict"], "WA");
}

#[test]
fn a_missing_flush_is_named_without_sitting_out_the_limit() {
    let folder = game(&[("a.c", &BISECT_C.replace("fflush(stdout);", ""))]);
    // The limit is a day, so the test ends only if it is not waited for.
    let report = folder.json(1, &format!("{GUESS} a.c --time-limit 86400 {LEAST_FAILURE}"));
    assert_eq!(
        (&report["verdict"], &report["counterexample"]["input"]),
        (&"TLE".into(), &"2\n1\n".into())
    );
    assert_says(&report["counterexample"]["hints"].to_string(), &["flush"]);
}

#[test]
fn the_first_to_go_wrong_decides_the_verdict() {
    for (solution, verdict) in [
        ("input()\nraise ValueError\n", "RE"),
        ("input()\n", "WA"),
        ("input()\nprint('! 0', flush=True)\nraise ValueError\n", "WA"),
        ("input()\nprint('! 0', flush=True)\nwhile True: pass\n", "WA"),
        (&format!("{BISECT}raise SystemExit(1)\n"), "RE"),
    ] {
        game(&[("a.py", solution)]).counterexample(verdict, &format!("{GUESS} a.py {ANY_FAILURE}"));
    }
}

#[test]
fn a_broken_interactor_is_never_blamed_on_the_solution() {
    for (name, interactor, why) in [
        ("i.c", &*INTERACTOR.replace("fflush(stdout), ", ""), "only once its input was closed"),
        (
            "i.c",
            &INTERACTOR
                .replace("if (asked == 10)", "if (asked == 2) __builtin_trap(); else if (0)"),
            "SIGILL",
        ),
        ("i.c", &INTERACTOR.replace("argc != 3", "argc != 4"), "exit code 3"),
        ("i.py", "print(5, end='', flush=True)\ninput()\n", "has not ended its last line"),
        ("i.py", "secret = input()\n", "does not read the secret"),
        (
            "I.java",
            "class I { public static void main(String[] a) throws Exception { new java.io.PrintWriter(System.out).println(5); System.in.read(); } }",
            "there or in the solution",
        ),
        ("i.py", "print(5, flush=True)\ninput()\nprint(1 // 0)\n", "ZeroDivisionError"),
    ] {
        let folder = game(&[("a.py", BISECT), (name, interactor)]);
        folder.refuses(&format!("{GUESS} a.py --interactor {name} {ANY_FAILURE}"), why);
        assert!(!folder.path("fixtures").exists());
    }
}

#[test]
fn an_interactor_that_refuses_the_reference_too_convicts_nobody() {
    let strict = INTERACTOR.replace("asked == 10", "asked == 3");
    let folder = game(&[("a.py", BISECT), ("reference.c", BISECT_C), ("interactor.c", &strict)]);
    let reason = folder.inconclusive(&format!("{GUESS} a.py --cases 60 --no-sanitize"));
    assert_says(&reason, &["the reference fails too", "too many questions"]);
}

#[test]
fn a_checker_judges_what_the_interactor_wrote() {
    let checker = "import sys\nown, best = (int(open(path).read()) for path in sys.argv[2:4])\nif own > best: sys.exit('a wasted question')\n";
    let wasteful = BISECT.replace(
        "while low",
        "if high == 7:\n    print('? 1', flush=True)\n    input()\nwhile low",
    );
    let folder = game(&[("a.py", &wasteful), ("reference.c", BISECT_C), ("checker.py", checker)]);
    assert_eq!(folder.counterexample("WA", &format!("{GUESS} a.py {LEAST_FAILURE}")), "7\n1\n");
}

#[test]
fn an_interactor_may_write_nothing_for_its_checker() {
    let mute = INTERACTOR.replace(r#"fprintf(fopen(argv[2], "w"), "%d\n", asked);"#, "");
    let wrong = BISECT.replace("high = middle - 1", "high = middle - 2");
    let folder = game(&[("interactor.c", &mute), ("checker.py", ""), ("reference.c", BISECT_C)]);
    folder.expect(0, &format!("{GUESS} reference.c --cases 60 --no-sanitize"));
    for (name, content) in [("a.py", &*wrong), ("1.in", "1000\n500\n"), ("1.out", "")] {
        folder.write(name, content);
    }
    assert_eq!(folder.counterexample("WA", &format!("{GUESS} a.py {LEAST_FAILURE}")), "4\n2\n");
}

#[test]
fn an_exception_at_the_end_of_the_input_is_a_refusal() {
    let interactor =
        "import sys\nprint(5, flush=True)\nkind, guess = sys.stdin.readline().split()\n";
    let folder = game(&[("a.py", "input()\n"), ("i.py", interactor)]);
    folder.counterexample("WA", &format!("{GUESS} a.py --interactor i.py {ANY_FAILURE}"));
}
