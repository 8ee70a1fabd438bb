//! No process, descriptor, file or memory is left behind.
//!
//! Killing, cancelling and counting concern a whole process, so these tests run this binary again
//! to play the harness.

use super::*;

/// Starts a grandchild in a session of its own, which writes its id to the file in `argv[1]`.
/// Then it hangs if its input is 1.
const LEAVES_A_DAEMON: &str = r#"int main(int count, char **words) {
    int ready[2]; char byte; pipe(ready);
    if (!fork()) { setsid(); if (fork()) _exit(0);
        FILE *file = fopen(words[1], "a"); fprintf(file, "%d\n", getpid()); fclose(file);
        write(ready[1], "", 1); for (;;) pause(); }
    read(ready[0], &byte, 1);
    if (getchar() == '1') pause(); }"#;

#[track_caller]
fn eventually(mut holds: impl FnMut() -> bool) {
    let mut look = || holds() || (thread::sleep(Duration::from_millis(10)), false).1;
    assert!((0..6000).any(|_| look()), "it did not happen within a minute");
}

fn daemons(list: &Path) -> Vec<PathBuf> {
    let ids = fs::read_to_string(list).unwrap_or_default();
    ids.lines().map(|id| Path::new("/proc").join(id)).collect()
}

fn hang_with_daemon(list: &Path) -> anyhow::Result<Outcome> {
    let limits = Limits { time: Duration::from_secs(600), ..LIMITS };
    c(LEAVES_A_DAEMON)
        .runner()
        .run(&Job { args: &[list.to_str().unwrap()], ..Job::new(b"1", limits) })
}

#[test]
fn children_that_a_program_leaves_are_killed_with_its_run() {
    let folder = TempDir::new().unwrap();
    let list = folder.path().join("daemons");
    let mut runner = c(LEAVES_A_DAEMON).runner();
    for _ in 0..3 {
        printed(runner.run(&Job { args: &[list.to_str().unwrap()], ..job("0") }));
        assert!(!daemons(&list).iter().any(|daemon| daemon.exists()));
    }
    assert!(daemons(&list).len() >= 3);
}

#[test]
fn nothing_survives_a_sigkill_of_the_harness() {
    let folder = TempDir::new().unwrap();
    let Some(mut harness) = in_own_process(folder.path()) else {
        drop(folder);
        return drop(hang_with_daemon(&env::temp_dir().join("daemons")));
    };
    let list = folder.path().join("daemons");
    eventually(|| !daemons(&list).is_empty());
    assert!(daemons(&list)[0].exists());
    harness.kill().unwrap();
    harness.wait().unwrap();
    eventually(|| !daemons(&list)[0].exists());
    eventually(|| fs::read_dir(folder.path()).unwrap().count() == 1);
}

#[test]
fn cancelling_ends_runs_in_flight_and_later_ones() {
    if ran_alone() {
        return;
    }
    let folder = TempDir::new().unwrap();
    let list = folder.path().join("daemons");
    let mut later = build("a.c", DOUBLE_C).runner();
    thread::scope(|scope| {
        let in_flight = scope.spawn(|| hang_with_daemon(&list));
        eventually(|| !daemons(&list).is_empty());
        cancel();
        assert!(in_flight.join().unwrap().is_err());
    });
    assert!(cancelled() && !daemons(&list)[0].exists());
    assert!(later.run(&job("1")).is_err());
}

#[test]
fn many_runs_leak_no_descriptor_file_or_memory() {
    if ran_alone() {
        return;
    }
    let count = |folder: &Path| fs::read_dir(folder).unwrap().count();
    let held = || (count(Path::new("/proc/self/fd")), count(&env::temp_dir()));
    // Each job leaks a descriptor and a mapping, which the shim has to take back.
    let program = c(r#"int main() { char *volatile lost = malloc(1 << 20); *lost = 1;
        return fileno(fopen("/dev/stdin", "r")) > 50; }"#);
    let before = held();
    let mut runner = warmed_up(&program, &job(""));
    let mut memory_after = |runs| {
        (0..runs).for_each(|_| drop(printed(runner.run(&job("")))));
        process::sys::usage_below(rustix::process::getpid()).memory
    };
    let (early, late) = (memory_after(1000), memory_after(20_000));
    assert!(late < early + 8 * MB, "{early} bytes grew to {late}");
    assert_eq!(program.mode(), NATIVE);
    drop(runner);
    assert_eq!(held(), before);
    assert!(process::sys::children(rustix::process::getpid()).is_empty());
}
