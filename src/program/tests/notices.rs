//! A fallback that weakens a check is said, once.

use std::os::unix::fs::PermissionsExt;

use super::*;

#[test]
fn nothing_is_said_of_an_ordinary_program() {
    for program in [build("a.c", DOUBLE_C), build("a.py", DOUBLE_PYTHON)] {
        printed(program.runner().run(&job("1")));
        assert_eq!(faults(&program, "1"), []);
        assert_eq!(program.notices(), [""; 0]);
    }
}

#[test]
fn a_failed_sanitizer_build_is_said_once_for_all_clones() {
    let program = build_by(&configured("languages.c.sanitize = '-fno-such'"), "a.c", DOUBLE_C);
    for _ in 0..2 {
        assert_eq!(faults(&program.clone(), "1"), []);
    }
    assert_notice(&program, "does not build with sanitizers");
}

#[test]
fn dynamic_linking_is_said_of_a_cached_build_too() {
    for _ in 0..2 {
        let program = build_by(&configured("languages.c.link = '-lmissing'"), "a.c", DOUBLE_C);
        assert_notice(&program, "linked dynamically");
    }
}

#[test]
fn a_shim_that_does_not_build_is_said() {
    if ran_alone() {
        return;
    }
    let folder = TempDir::new().unwrap();
    let script = "#!/bin/sh\ncase \"$*\" in *warm.c) exit 1;; esac\nexec gcc \"$@\"";
    let compiler = save(folder.path(), "compiler", script);
    fs::set_permissions(&compiler, fs::Permissions::from_mode(0o755)).unwrap();
    let toolchains = Toolchains::new(&format!("languages.c.tool = {compiler:?}"), folder.path());
    let program = build_by(&toolchains.unwrap(), "a.c", DOUBLE_C);
    assert_notice(&program, "warm runner does not build");
    assert_doubles(&program, COLD);
}
