//! What one job leaves in a runtime's own objects does not help the next.

use std::collections::BTreeSet;

use super::*;

/// Checks that a program which needs the input 1 to set something up fails on 0, in `mode`.
#[track_caller]
fn assert_forgets(program: &Program, mode: Option<Mode>) {
    let mut runner = program.runner();
    for _ in 0..6 {
        printed(runner.run(&job("1")));
        let ending = runner.run(&job("0")).unwrap().ending;
        assert_ne!(ending, Ending::Success, "{}", program.recipe().text);
    }
    assert_eq!(program.mode(), mode, "{}", program.recipe().text);
}

#[test]
fn python_forgets_changes_inside_standard_modules() {
    for (import, change, need) in [
        ("from fractions import Fraction as F", "F.half = 1", "F.half"),
        ("from collections import *", "for c in [UserList]: setattr(c, 'x', 1)", "UserList.x"),
        ("import decimal", "decimal.DefaultContext.Emax = 9", "decimal.Context().Emax == 9"),
        ("import calendar", "calendar.mdays[2] = 29", "calendar.mdays[2] == 29"),
        ("import os", "os.path.mark = 1", "os.path.mark"),
        ("import heapq", "heapq.merge.calls = 1", "heapq.merge.calls"),
        ("s = __import__('string')", "s.Template.mark = 1", "s.Template.mark"),
    ] {
        let source = format!("{import}\nif input() == '1':\n    {change}\nassert {need}");
        assert_forgets(&build("a.py", source), ISOLATED);
    }
}

#[test]
fn python_that_only_uses_standard_classes_stays_on_the_fastest_mode() {
    let source = "import copy, re, sys
from collections import Counter, defaultdict, deque
from decimal import *
from fractions import Fraction
input = sys.stdin.readline
getcontext().prec = 50
n = int(re.sub('x', '', input(), flags=re.I | re.M))
counts = copy.deepcopy(Counter(deque([n, n])))
sys.stdout.write(str(Fraction(Decimal(n)) * counts.most_common()[0][1]))";
    assert_doubles(&build("a.py", source), REUSE);
}

#[test]
fn node_forgets_changes_to_built_in_objects() {
    for (change, need, mode) in [
        ("Map.prototype.mark = 1", "new Map().mark", REUSE),
        ("Array.prototype.at = () => 5", "[].at(0)", REUSE),
        ("[].values().constructor.mark = 1", "new Set().keys().constructor.mark", REUSE),
        ("1n.__proto__.mark = 1", "2n.mark", REUSE),
        ("{ const m = Math; m.abs = () => 1 }", "Math.abs(0)", REUSE),
        ("isNaN = () => true", "isNaN(0)", REUSE),
        ("require('os').mark = 1", "require('os').mark", REUSE),
        ("process.env.MARK = 1", "process.env.MARK", REUSE),
        ("Object.defineProperty(Date.prototype, 'mark', {value: 1})", "new Date().mark", COLD),
    ] {
        let source = format!(
            "if (require('fs').readFileSync(0) == 1) {change}; if (!({need})) process.exit(1)"
        );
        assert_forgets(&build("a.js", source), mode);
    }
}

#[test]
fn java_forgets_its_properties_and_its_locale() {
    let program = java(
        r#"public static void main(String[] a) {
        if (input() == 1) { System.setProperty("mark", ""); Locale.setDefault(Locale.ITALY); }
        if (System.getProperty("mark") == null && Locale.getDefault() != Locale.ITALY) System.exit(1); }"#,
    );
    assert_forgets(&program, REUSE);
}

#[test]
fn warm_python_meets_more_than_one_hash_seed() {
    let mut runner = build("a.py", "import sys\nprint(hash('seed'), file=sys.stderr)").runner();
    let mut seeds = BTreeSet::new();
    let warm = (0..1_000_000).map(|_| runner.run(&job("")).unwrap()).filter(|run| !run.cold);
    assert!(warm.map(|run| seeds.insert(run.stderr_tail)).filter(|&new| new).nth(1).is_some());
}

#[test]
fn the_order_of_a_set_of_strings_shows_in_a_short_search() {
    let source = "moves = set('abcdefghijklmnop')\nprint(*moves if input() == '1' else '')";
    let program = build("a.py", source);
    let mut runner = program.runner();
    for input in ["0"; 20].into_iter().chain(["1"; 2]) {
        assert!(runner.run(&job(input)).unwrap().cold);
    }
    assert_eq!(program.mode(), COLD);
}

#[test]
fn sets_whose_order_cannot_vary_cost_no_warmth() {
    for source in [
        "n = int(input())\nprint(sum(x for x in {n + 1, n - 1}))",
        "word = input()\nseen = set(word)\nprint(2 * int(word) if 'x' not in seen else len(seen))",
    ] {
        assert_doubles(&build("a.py", source), REUSE);
    }
}
