//! `stress --watch`.

use std::io::{BufRead, BufReader, Lines};
use std::process::{Child, ChildStdout};

use super::*;

const RIGHT: &str = r#"printf("%d\n", n);"#;

struct Watch<'a> {
    folder: &'a Folder,
    child: Child,
    lines: Lines<BufReader<ChildStdout>>,
}

impl<'a> Watch<'a> {
    fn start(folder: &'a Folder, options: &str) -> Self {
        let line =
            format!("MARKS=$PWD/.marks exec {STRESS_C} --watch --no-sanitize {options} 2>&1");
        let mut child = folder.shell(&line).stdout(Stdio::piped()).spawn().unwrap();
        Self { folder, lines: BufReader::new(child.stdout.take().unwrap()).lines(), child }
    }

    /// What it prints until it waits again.
    fn round(&mut self) -> String {
        let lines = self.lines.by_ref().map(Result::unwrap);
        lines.take_while(|line| !line.starts_with("Waiting")).map(|line| line + "\n").collect()
    }

    /// As editors do, so that no half of a file is seen.
    fn save(&self, name: &str, content: &str) {
        self.folder.write(".saving", content);
        fs::rename(self.folder.path(".saving"), self.folder.path(name)).unwrap();
    }

    fn stop(&mut self) -> i32 {
        self.folder.expect(0, &format!("kill -INT {}", self.child.id()));
        self.child.wait().unwrap().code().unwrap()
    }
}

impl Drop for Watch<'_> {
    fn drop(&mut self) {
        let _ = (self.child.kill(), self.child.wait());
    }
}

#[test]
fn each_save_runs_again_with_the_fixtures_first() {
    let solution =
        format!("#include \"bound.h\"\n{}", on_number(r#"printf("%d\n", n < BOUND ? n : 0);"#));
    let folder = problem_in_c("n in 1..9", &on_number(RIGHT), &solution);
    folder.write("bound.h", "#define BOUND 7\n");
    let mut watch = Watch::start(&folder, LEAST_FAILURE);
    assert_says(&watch.round(), &["Wrong answer after", "Input\n  7\n"]);

    watch.save("solution.c", &format!("{solution} not C"));
    assert_says(&watch.round(), &["solution.c has changed", "does not compile"]);
    watch.save("solution.c", &solution);
    assert_says(&watch.round(), &["Wrong answer on fixtures/"]);
    watch.save("bound.h", "#define BOUND 10\n");
    assert_says(&watch.round(), &["bound.h has changed", "Passed: 9 answers"]);
    watch.save("input.spec", "n in 1..10");
    assert_says(&watch.round(), &["Input\n  10\n"]);
    assert_eq!(watch.stop(), 1);
}

#[test]
fn a_save_cuts_a_search_short_and_the_reference_stays_warm() {
    let marks = r#"char *getenv(const char *); int getpid(void);
        fprintf(fopen(getenv("MARKS"), "a"), "%d\n", getpid());"#;
    let folder =
        problem_in_c("n in 1..1e9", &on_number(&format!("{marks} {RIGHT}")), &on_number(RIGHT));
    folder.write(".marks", "");
    let mut watch = Watch::start(&folder, "--cases 40");
    let warm_process = || {
        let marks = folder.read(".marks");
        folder.write(".marks", "");
        marks
            .lines()
            .max_by_key(|id| marks.lines().filter(|other| other == id).count())
            .unwrap()
            .to_owned()
    };
    watch.round();
    let before = warm_process();
    watch.save("solution.c", &on_number(&format!("{RIGHT} return 0;")));
    assert_says(&watch.round(), &["Passed"]);
    assert_eq!(warm_process(), before);
    assert_eq!(watch.stop(), 0);

    let mut endless = Watch::start(&folder, "--time 86400 --shrink-time 600");
    while folder.read(".marks").is_empty() {
        std::thread::sleep(Duration::from_millis(10));
    }
    endless.save("solution.c", &on_number("return 1;"));
    let report = endless.round();
    assert!(report.contains("Runtime error") && !report.contains("Interrupted"), "{report}");
}
