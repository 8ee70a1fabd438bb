//! The config file, the cache, and what is said when a build cannot be made.

use super::*;

/// A language whose compiler is a shell command that notes each use in `log`.
fn counting(folder: &Path, cache_mb: u64) -> Toolchains {
    let config = format!(
        r#"cache_mb = {cache_mb}
        [languages.shell]
        extensions = ["sh"]
        tool = "sh"
        compile = "{{tool}} -c 'echo >> $0; head -c 400000 /dev/zero > bulk' {}"
        run = "{{tool}} {{build}}/{{file}}""#,
        folder.join("log").display()
    );
    Toolchains::new(&config, &folder.join("cache")).unwrap()
}

fn compilations(folder: &Path) -> usize {
    fs::read(folder.join("log")).unwrap().len()
}

fn build_with(toolchains: &Toolchains, path: &Path) -> anyhow::Result<Program> {
    toolchains.build(path, &BuildOptions::default())
}

fn answer(toolchains: &Toolchains, path: &Path) -> String {
    printed(build_with(toolchains, path).unwrap().runner().run(&job("")))
}

#[test]
fn runs_that_share_a_cache_compile_a_source_once() {
    let folder = TempDir::new().unwrap();
    let path = save(folder.path(), "a.sh", "echo 1");
    thread::scope(|scope| {
        for _ in 0..6 {
            scope.spawn(|| assert_eq!(answer(&counting(folder.path(), 9), &path), "1"));
        }
    });
    assert_eq!(compilations(folder.path()), 1);
    save(folder.path(), "a.sh", "echo 2");
    assert_eq!(answer(&counting(folder.path(), 9), &path), "2");
}

#[test]
fn the_cache_drops_old_builds_but_none_that_is_in_use() {
    if ran_alone() {
        return;
    }
    let folder = TempDir::new().unwrap();
    let toolchains = counting(folder.path(), 1);
    let numbered = |n: u32| save(folder.path(), "a.sh", format!("echo {n}"));
    let held = build_with(&toolchains, &numbered(0)).unwrap();
    for n in 1..8 {
        build_with(&toolchains, &numbered(n)).unwrap();
    }
    assert_eq!(fs::read_dir(folder.path().join("cache/builds")).unwrap().count(), 2);
    assert_eq!(printed(held.runner().run(&job(""))), "0");
    assert_eq!(answer(&toolchains, &numbered(7)), "7");
    assert_eq!(compilations(folder.path()), 8);
}

#[test]
fn a_change_to_a_header_or_a_flag_is_a_new_build() {
    let folder = TempDir::new().unwrap();
    let source =
        "#include <stdio.h>\n#include \"near.h\"\nint main() { printf(\"%d\", FAR + FLAG); }";
    let path = save(folder.path(), "a.c", source);
    save(folder.path(), "near.h", " #  include <far.h>");
    let include_dirs = vec![folder.path().join("라이브러리")];
    let options = BuildOptions { include_dirs, ..BuildOptions::default() };
    for (far, flag) in [(1, 10), (2, 10), (2, 20)] {
        save(&options.include_dirs[0], "far.h", format!("#define FAR {far}"));
        let config = format!("languages.c.flags = '-DFLAG={flag}'");
        let program = Toolchains::new(&config, &shared_cache()).unwrap().build(&path, &options);
        assert_eq!(printed(program.unwrap().runner().run(&job(""))), (far + flag).to_string());
    }
}

#[test]
fn a_change_to_a_header_that_a_macro_names_is_a_new_build() {
    let root = TempDir::new().unwrap();
    let folder = root.path().join("내 $풀이 #1");
    let source = "#include <stdio.h>\n#define QUOTED(name) #name\n#include QUOTED(lib/first.h)
        int main() { printf(\"%d\", VALUE); }";
    let path = save(&folder, "a.c", source);
    save(&folder, "lib/second.h", "#define VALUE 3");
    for (header, text, value) in [
        ("lib/first.h", "#define VALUE 1", "1"),
        ("lib/first.h", "#define VALUE 2", "2"),
        ("lib/first.h", "#include QUOTED(second.h)", "3"),
        ("lib/second.h", "#define VALUE 4", "4"),
    ] {
        save(&folder, header, text);
        assert_eq!(answer(&toolchains(), &path), value);
    }
    let executable = || build_with(&toolchains(), &path).unwrap().launch(&job(""), false).command;
    assert_eq!(executable(), executable());
}

#[test]
fn a_change_of_compiler_is_a_new_build() {
    use std::os::unix::fs::symlink;
    let folder = TempDir::new().unwrap();
    let source = "#include <stdio.h>\nint main() { printf(\"%d\", (int)sizeof 'a'); }";
    let (path, link) = (save(folder.path(), "a.c", source), folder.path().join("compiler"));
    let config = format!("languages.c.tool = '{}'", link.display());
    let toolchains = Toolchains::new(&config, &folder.path().join("cache")).unwrap();
    for (compiler, size) in [("gcc", "4"), ("g++", "1")] {
        symlink(which::which(compiler).unwrap(), &link).unwrap();
        assert_eq!(answer(&toolchains, &path), size);
        fs::remove_file(&link).unwrap();
    }
}

#[test]
fn the_standard_headers_of_an_edited_file_are_precompiled_and_used() {
    let folder = TempDir::new().unwrap();
    let (cache, config) =
        (folder.path().join("cache"), "languages.cpp.flags = '-Werror=invalid-pch'");
    let toolchains = Toolchains::new(config, &cache).unwrap();
    let edit = |n: u32| {
        let source = format!("#include <cstdio>\nint main() {{ printf(\"{n}\"); }}");
        let program = build_with(&toolchains, &save(folder.path(), "a.cpp", source)).unwrap();
        assert_eq!(
            (printed(program.runner().run_cold(&job(""))), faults(&program, "")),
            (n.to_string(), vec![])
        );
        assert_eq!(program.notices(), [""; 0]);
    };
    edit(1);
    assert!(!toolchains.has_chores());
    edit(2);
    toolchains.do_chores();
    // From here on, a build works only if it takes the precompiled form, as the checked one must too.
    let headers = fs::read_dir(cache.join("builds"))
        .unwrap()
        .map(|entry| entry.unwrap().path().join("precompiled.h"));
    let spoiled =
        headers.filter(|header| header.exists()).map(|header| fs::write(header, "#error").unwrap());
    assert_eq!(spoiled.count(), 2);
    edit(3);
}

#[test]
fn a_program_is_built_even_if_it_cannot_be_linked_statically() {
    let folder = TempDir::new().unwrap();
    let toolchains = Toolchains::new("languages.c.link = '-lmissing'", &shared_cache()).unwrap();
    assert_doubles(&build_with(&toolchains, &save(folder.path(), "a.c", DOUBLE_C)).unwrap(), COLD);
}

#[test]
fn a_compile_error_names_the_users_file_and_line() {
    for (name, source, place) in [
        ("틀린 것.c", "\nint main() { return x; }", "틀린 것.c:2:"),
        ("틀린 것.java", "public class Other {\n int x = y; }", "틀린 것.java:2:"),
        ("틀린 것.py", "\nprint(1", "틀린 것.py\", line 2"),
        ("틀린 것.js", "\nlet let = 1", "틀린 것.js:2"),
        ("틀린 것.java", "class Empty {}", "no class has a `main` method"),
    ] {
        let error = format!("{:#}", try_build(name, source, &BuildOptions::default()).unwrap_err());
        assert!(error.contains(place), "{error}");
    }
}

#[test]
fn a_missing_toolchain_says_what_to_install() {
    let folder = TempDir::new().unwrap();
    let toolchains = Toolchains::new("languages.java.tool = 'no-javac'", folder.path()).unwrap();
    let error =
        build_with(&toolchains, &save(folder.path(), "a.java", "")).unwrap_err().to_string();
    assert!(
        error.contains("`no-javac` was not found") && error.contains("install a JDK"),
        "{error}"
    );
}

#[test]
fn a_users_language_wins_its_extension() {
    let config = config::Config::parse("languages.pypy3.extensions = ['py']").unwrap();
    assert_eq!(config.for_file(Path::new("A.PY")).unwrap().name, "pypy3");
}

#[test]
fn a_mistake_in_the_config_is_named() {
    for (config, complaint) in [
        ("[languages.cpp]\nflag = '-O3'", "line 2"),
        ("[languages.cpp]\nflags = '\"-O3'", "quotation mark"),
        ("[languages.zig]\ntool = 'zig'", "`zig` needs a `run` command"),
        ("[languages.d]\nlike = 'e'", "`e`, which is not a language"),
        ("[languages.c]\nlike = 'cpp'", "circle"),
        ("[sites.mine]\ncompare = 'words'", "tokens, spaces, lines, exact"),
        ("[sites.mine.languages.c]\nflag = '-O3'", "line 2"),
    ] {
        let error = config::Config::parse(config).unwrap_err().to_string();
        assert!(error.contains(complaint), "{error}");
    }
}

#[test]
fn a_config_file_may_call_the_isolated_mode_fresh() {
    let folder = TempDir::new().unwrap();
    let toolchains = Toolchains::new("languages.c.warm = ['fresh']", &shared_cache()).unwrap();
    let program = build_with(&toolchains, &save(folder.path(), "a.c", DOUBLE_C)).unwrap();
    assert_doubles(&program, ISOLATED);
}
