//! A module or a class beside the source is found, and starts over with each job.

use super::*;

/// Builds the first of these files.
fn build_among(folder: &TempDir, files: &[(&str, &str)]) -> Program {
    let paths: Vec<_> = files.iter().map(|(name, text)| save(folder.path(), name, text)).collect();
    toolchains().build(&paths[0], &BuildOptions::default()).unwrap()
}

#[test]
fn python_modules_and_packages_are_found_and_a_change_takes_effect() {
    let folder = TempDir::new().unwrap();
    let main = ("a.py", "import queue, helper\nprint(helper.scaled(int(input())))");
    let helper = "from lib.numbers import FACTOR\nseen = []
def scaled(n):\n    seen.append(n)\n    return FACTOR * sum(seen)";
    let files =
        [main, ("helper.py", helper), ("lib/numbers.py", "FACTOR = 2"), ("queue.py", "1 // 0")];
    assert_doubles(&build_among(&folder, &files), ISOLATED);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), files.len());

    let changed = build_among(&folder, &[main, ("lib/numbers.py", "FACTOR = None")]);
    let said = String::from_utf8(changed.runner().run(&job("1")).unwrap().stderr_tail).unwrap();
    assert!(said.contains(folder.path().join("helper.py").to_str().unwrap()), "{said}");
}

#[test]
fn node_modules_are_found() {
    let files = [
        ("a.js", "console.log(require('./lib')(require('fs').readFileSync(0)))"),
        ("lib/index.js", "let sum = 0; module.exports = n => sum += n * require('../factor')"),
        ("factor.json", "2"),
    ];
    assert_doubles(&build_among(&TempDir::new().unwrap(), &files), REUSE);
}

#[test]
fn java_classes_are_found_but_hide_no_standard_class() {
    let source = |factor| {
        format!(
            "import java.util.*; class A {{ public static void main(String[] a) {{
            System.out.println({factor} * new Scanner(System.in).nextInt()); }} }}"
        )
    };
    let library = "public class Helper { static int two() { return 2; }
        public static void main(String[] a) {} }";
    let files = [("a.java", &*source("Helper.two()")), ("Helper.java", library)];
    assert_doubles(&build_among(&TempDir::new().unwrap(), &files), REUSE);
    let files = [("a.java", &*source("2")), ("Scanner.java", "class Scanner {}")];
    assert_doubles(&build_among(&TempDir::new().unwrap(), &files), REUSE);
}
