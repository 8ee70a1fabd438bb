//! Each known way for a warm run to differ from a cold one: no false failure, and no bug hidden.

use super::*;

/// Checks that `input` makes a program fail, though it is no larger than those that warmed it up.
#[track_caller]
fn assert_bug_shows(program: &Program, warm_up: &str, input: &str) {
    assert!(input.len() <= warm_up.len());
    let mut runner = warmed_up(program, &job(warm_up));
    for _ in 0..300 {
        printed(runner.run(&job(warm_up)));
    }
    let cold = runner.run_cold(&job(input)).unwrap();
    assert_ne!(cold.ending, Ending::Success);
    for _ in 0..3 {
        assert_eq!(runner.run(&job(input)).unwrap().ending, cold.ending);
    }
}

mod native {
    use super::*;

    #[test]
    fn globals_heap_mappings_and_stack_start_clean() {
        let program = c(r#"
            int zeroed[5000000], preset[3] = {1, 2, 3};
            __thread int own = 7;
            /* Counts the traces of an earlier run, and leaves some. */
            __attribute__((noipa)) int traces(volatile int *memory, int size) {
                int found = 0;
                for (int i = 0; i < size; i += 251) { found += memory[i] == 0xBAD; memory[i] = 0xBAD; }
                return found;
            }
            int main() {
                int n, local[200000];
                scanf("%d", &n);
                int found = traces(zeroed + n * 100000, 300000) + traces(local, 200000);
                found += traces(malloc(400), 100) + traces(malloc(4000000), 1000000);
                for (int i = 0; i < n % 16; i++) found += traces(malloc(100000), 25000);
                printf("%d", 2 * n + found + (preset[1]++ - 2) + (own++ - 7) + (rand() != 1804289383));
            }"#);
        assert_doubles(&program, NATIVE);
    }

    #[test]
    fn the_clock_starts_at_zero() {
        let program = c(r#"int main() {
            int n, late = clock() > CLOCKS_PER_SEC / 20;
            while (clock() < CLOCKS_PER_SEC / 200) {}
            scanf("%d", &n); printf("%d", late ? 0 : 2 * n); }"#);
        assert_doubles(&program, NATIVE);
    }

    #[test]
    fn streams_may_be_closed() {
        let program = c(r#"int main() { int n; scanf("%d", &n); printf("%d", 2 * n);
            fclose(stdin); fclose(stdout); fclose(stderr); exit(0); }"#);
        assert_doubles(&program, NATIVE);
    }

    #[test]
    fn constructors_may_read_and_destructors_may_print() {
        let source = "#include <iostream>
            struct Io { int n; Io() { std::ios::sync_with_stdio(false); std::cin >> n; }
                        ~Io() { std::cout << 2 * n; } } io;
            int main() { try { throw 1; } catch (int) {} }";
        assert_doubles(&build("a.cpp", source), NATIVE);
    }

    #[test]
    fn a_crash_is_reported_and_costs_no_warmth() {
        let program = c(r#"int data[9]; int main() { volatile int n; scanf("%d", &n);
            if (n == 0) printf("%d", data[0] / n);
            if (n == 1) abort();
            if (n == 2) __builtin_trap();
            if (n == 3) for (volatile int *p = data;; p++) *p = -1;
            if (n == 4) _exit(4);
            printf("%d", 2 * n); }"#);
        let mut runner = warmed_up(&program, &job("10"));
        for input in ["0", "1", "2", "3", "4"] {
            let cold = runner.run_cold(&job(input)).unwrap();
            assert_eq!(runner.run(&job(input)).unwrap().ending, cold.ending);
            assert_eq!(printed(runner.run(&job("10"))), "20");
        }
        assert_eq!(program.mode(), NATIVE);
    }

    #[test]
    fn an_uninitialised_local_holds_what_it_holds_cold() {
        let program = c(
            r#"__attribute__((noipa)) void add(volatile int *sums, int n) { sums[9] += n; }
            int main() { int sums[2000], n; scanf("%d", &n); add(sums, 2 * n); printf("%d", sums[9]); }"#,
        );
        assert_doubles(&program, NATIVE);
    }

    #[test]
    fn threads_move_a_program_to_the_fork_server() {
        let program = c(r#"
            #include <pthread.h>
            int n; void *twice(void *unused) { n *= 2; return 0; }
            int main() { pthread_t thread; scanf("%d", &n);
                pthread_create(&thread, 0, twice, 0); pthread_join(thread, 0); printf("%d", n); }"#);
        assert_doubles(&program, ISOLATED);
    }
}

mod jvm {
    use super::*;

    #[test]
    fn statics_start_over() {
        let program = java(
            "static int sum; static final List<Integer> all = new ArrayList<>();
            static final int TWO = 2; static class Counter { static long calls; }
            public static void main(String[] a) {
                all.add(input()); all.forEach(n -> sum += TWO * n);
                System.out.println(sum + Counter.calls++); }",
        );
        assert_doubles(&program, REUSE);
    }

    #[test]
    fn other_classes_are_still_initialised_on_first_use() {
        let program = java(
            "static int n; static class Late { static int twice = 2 * n; }
            public static void main(String[] a) { n = input(); System.out.println(Late.twice); }",
        );
        assert_doubles(&program, ISOLATED);
    }

    #[test]
    fn exit_ends_the_job_without_running_finally() {
        let program = java(
            r#"public static void main(String[] a) {
            try { int n = input(); System.out.println(2 * n); System.exit(n == 3 ? 3 : 0); }
            catch (Throwable caught) { System.out.println("caught"); }
            finally { System.out.println("finally"); } }"#,
        );
        assert_doubles(&program, REUSE);
        assert_bug_shows(&program, "1", "3");
    }

    #[test]
    fn standard_descriptors_may_be_opened_and_closed() {
        let program = java(
            "public static void main(String[] a) throws Exception {
            try (Scanner in = new Scanner(new FileInputStream(FileDescriptor.in));
                 PrintStream out = new PrintStream(new FileOutputStream(FileDescriptor.out))) {
                out.println(2 * in.nextInt()); }
            System.err.close(); }",
        );
        assert_doubles(&program, REUSE);
    }

    #[test]
    fn threads_are_waited_for() {
        let program = java(
            r#"public static void main(String[] a) { new Thread(null, () -> {
            try { Thread.sleep(3); } catch (InterruptedException e) {}
            System.out.println(2 * input()); }, "solve", 1 << 26).start(); }"#,
        );
        assert_doubles(&program, ISOLATED);
    }

    #[test]
    fn a_timeout_restarts_the_jvm() {
        let program = java(
            "public static void main(String[] a) {
            int n = input(); while (n == 0) {} System.out.println(2 * n); }",
        );
        let mut runner = warmed_up(&program, &job("10"));
        let limits = Limits { time: Duration::from_millis(100), ..LIMITS };
        assert_eq!(runner.run(&Job::new(b"0", limits)).unwrap().ending, Ending::TimeLimit);
        assert_eq!(printed(runner.run(&job("10"))), "20");
        assert_eq!(program.mode(), REUSE);
    }

    #[test]
    fn compiled_code_recurses_no_deeper_than_cold_code() {
        let program = java(
            r#"static int depth(int n) { return n == 0 ? 0 : 1 + depth(n - 1); }
            static int result = -1;
            public static void main(String[] a) throws Exception { int n = input();
                Thread thread = new Thread(null, () -> result = depth(n), "solve", 1 << 18);
                thread.start(); thread.join(); System.exit(result == n ? 0 : 1); }"#,
        );
        assert_bug_shows(&program, "0000500", "9000");
    }

    #[test]
    fn recursion_too_deep_for_the_warm_stack_is_run_cold() {
        let program = java(
            "static int depth(int n) { return n == 0 ? 0 : 1 + depth(n - 1); }
            public static void main(String[] a) { System.out.println(depth(input())); }",
        );
        let mut runner = warmed_up(&program, &job("0000001"));
        assert_eq!(printed(runner.run(&job("1500000"))), "1500000");
        assert_eq!(program.mode(), REUSE);
    }
}

mod python {
    use super::*;

    #[test]
    fn module_state_starts_over() {
        let source = "import builtins, collections.abc, decimal, math, sys
assert not hasattr(math, 'seen') and decimal.getcontext().prec == 28 and collections.abc.Set
math.seen = decimal.getcontext().prec = 5
sys.setrecursionlimit(sys.getrecursionlimit() * 2)
plain = print
builtins.print = lambda n: plain(n * sys.getrecursionlimit() // 1000)
print(int(input()))";
        assert_doubles(&build("a.py", source), REUSE);
    }

    #[test]
    fn a_module_with_hidden_state_moves_a_program_to_the_fork_server() {
        let source = "import logging
log = logging.getLogger('a')
log.addHandler(logging.NullHandler())
print(2 * len(log.handlers) * int(input()))";
        assert_doubles(&build("a.py", source), ISOLATED);
    }

    #[test]
    fn descriptors_may_be_opened_and_closed() {
        let source = "out = open(1, 'w')\nout.write(str(2 * int(open(0).read())))\nexit(0)";
        assert_doubles(&build("a.py", source), REUSE);
        let source = "import os, sys\nprint(2 * int(input()))\nsys.stdout.close()\nos.close(1)";
        assert_doubles(&build("a.py", source), REUSE);
        let source = "import os\nos.write(1, b'%d' % (2 * int(input())))\nos._exit(0)";
        assert_doubles(&build("a.py", source), ISOLATED);
    }

    #[test]
    fn threads_and_exit_handlers_finish_within_their_job() {
        let source = "import atexit, threading, time
def solve():
    time.sleep(0.003)
    atexit.register(print, 2 * int(input()))
threading.stack_size(1 << 26)
threading.Thread(target=solve).start()";
        assert_doubles(&build("a.py", source), REUSE);
    }

    #[test]
    fn the_recursion_limit_is_exactly_a_cold_runs() {
        let source = "def depth(n): return n and 1 + depth(n - 1)\nprint(depth(int(input())))";
        let program = build("a.py", source);
        assert_bug_shows(&program, "0010", "1000");
        assert_eq!(printed(warmed_up(&program, &job("0010")).run(&job("997"))), "997");
    }

    #[test]
    fn a_name_from_an_earlier_job_is_gone() {
        let source = "if input() == '1':\n    answer = 1\nprint(answer)";
        assert_bug_shows(&build("a.py", source), "1", "0");
    }
}

mod node {
    use super::*;

    #[test]
    fn implicit_globals_are_gone() {
        let source = "if (require('fs').readFileSync(0) == 1) answer = 1; console.log(answer)";
        assert_bug_shows(&build("a.js", source), "1", "0");
    }

    #[test]
    fn readline_and_stream_events_work() {
        let sources = [
            "let n; require('readline').createInterface({input: process.stdin, output: process.stdout})
                .on('line', line => n = line).on('close', () => { console.log(2 * n); process.exit(); })",
            "(async () => { const lines = require('readline').createInterface({input: process.stdin});
                for await (const line of lines) console.log(2 * line); })()",
            "let text = ''; process.stdin.setEncoding('utf8').on('data', chunk => text += chunk);
                process.on('exit', () => process.stdout.write(`${2 * text}`))",
        ];
        for source in sources {
            assert_doubles(&build("a.js", source), REUSE);
        }
    }

    #[test]
    fn nothing_prints_after_exit() {
        let source = "console.log(2 * require('fs').readFileSync(0));
            setImmediate(() => console.log('later'));
            try { process.exit(0); } finally { console.log('finally'); }";
        assert_doubles(&build("a.js", source), REUSE);
    }

    #[test]
    fn a_timer_that_outlives_the_script_moves_it_to_cold_runs() {
        let source = "console.log(2 * require('fs').readFileSync(0));
            setInterval(() => {}, 1); process.exit(0);";
        assert_doubles(&build("a.js", source), COLD);
    }

    #[test]
    fn a_rejected_promise_is_a_failure() {
        let source = "(async () => { if (require('fs').readFileSync(0) == 0) throw Error(); })()";
        assert_bug_shows(&build("a.js", source), "1", "0");
    }
}

mod ladder {
    use super::*;

    #[test]
    fn a_program_that_differs_warm_steps_down_and_answers_right() {
        let program = c(
            r#"int main() { int n; scanf("%d", &n); printf("%d", getenv("BANRYE_WARM") ? 0 : 2 * n); }"#,
        );
        assert_doubles(&program, COLD);
    }

    #[test]
    fn a_program_that_hangs_only_cold_is_not_passed() {
        let program = c(r#"int main() { while (!getenv("BANRYE_WARM")) {} }"#);
        let job = Job::new(b"", Limits { time: Duration::from_millis(50), ..LIMITS });
        let mut runner = program.runner();
        assert!((0..12).all(|_| runner.run(&job).unwrap().ending == Ending::TimeLimit));
    }

    #[test]
    fn random_output_ends_up_cold() {
        let program = build("a.py", "import os\nprint(os.urandom(16))");
        let mut runner = program.runner();
        assert!((0..5).all(|_| runner.run(&job("")).unwrap().cold));
        assert_eq!(program.mode(), COLD);
    }

    #[test]
    fn distrust_moves_every_runner_down_one_rung() {
        let program = build("a.py", DOUBLE_PYTHON);
        let mut runners = [(); 2].map(|()| warmed_up(&program, &job("1")));
        runners.iter_mut().for_each(Runner::distrust_warm);
        assert_doubles(&program, ISOLATED);
    }

    #[test]
    fn the_largest_inputs_run_cold() {
        let mut runner = warmed_up(&build("a.c", DOUBLE_C), &job("1"));
        assert!(runner.run(&job(&"1 ".repeat(500))).unwrap().cold);
        let large = " ".repeat(200_000) + "1";
        assert!((0..5).all(|_| runner.run(&job(&large)).unwrap().cold));
    }
}
