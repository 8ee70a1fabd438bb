//! Descriptions of functions and classes.

use super::*;

const WINDOW: &str = "call f(nums, k)\nn in 1..1e5\nnums[n] in -1e4..1e4\nk in 1..n\n";

#[test]
fn generated_arguments_are_json_and_meet_extra_conditions() {
    let folder = Folder::with(&[("input.spec", WINDOW)]);
    let text = folder.expect(0, "banrye gen input.spec --seed 1 --where 'n = 7, k = 2' | tee a.in");
    let values: Vec<Value> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!((values[0].as_array().unwrap().len(), &values[1..]), (7, &[2.into()][..]));
    folder.expect(0, "banrye validate input.spec a.in --strict");
}

#[test]
fn a_pasted_example_is_valid_but_not_canonical() {
    let folder = Folder::with(&[("input.spec", WINDOW), ("a.in", "nums = [1, 2], k = 2\r\n")]);
    folder.expect(0, "banrye validate input.spec a.in");
    let strict = folder.expect(1, "banrye validate input.spec a.in --strict");
    assert_says(&strict, &["a.in:1:1", "one compact JSON value on each line"]);
    assert_says(&folder.expect(0, "banrye show input.spec a.in"), &["[1,2]\n2"]);
}

#[test]
fn the_largest_class_has_all_its_calls() {
    let stack = "call Stack()\nlet size = 0\nrepeat 1..2e4:
  | call push(x), x in 1..9 then size = size + 1
  | call pop() if size > 0 then size = size - 1\n";
    let folder = Folder::with(&[("input.spec", stack)]);
    let text = folder.expect(0, "banrye gen input.spec --max --seed 1 | tee a.in");
    let lines = text.lines().map(|line| serde_json::from_str::<Vec<Value>>(line).unwrap().len());
    assert_eq!(Vec::from_iter(lines), [20_001; 2]);
    folder.expect(0, "banrye validate input.spec a.in --strict");
}

#[test]
fn tuples_are_drawn_as_a_graph() {
    let edges = "call f(edges = [u, v])\nn in 1..9\nrepeat n-1: u v in 1..n\nwhere tree(u, v)\n";
    let folder = Folder::with(&[("input.spec", edges), ("a.in", "[[1,2],[3,1]]")]);
    assert_says(&folder.expect(0, "banrye show input.spec a.in"), &["├─ 2", "└─ 3"]);
}

#[test]
fn a_name_that_the_text_would_not_tell_is_refused() {
    let folder = Folder::with(&[("input.spec", &WINDOW.replace("nums, k", "nums"))]);
    folder.refuses("banrye gen input.spec", "`k` is in no argument, and is no length");
}

#[test]
fn a_binary_tree_is_drawn_with_its_sides() {
    let tree = "call f(root = tree(val))\nval[1..9] in 1..9\n";
    let folder = Folder::with(&[("input.spec", tree), ("a.in", "[1,2,3,null,4]")]);
    let drawn = folder.expect(0, "banrye show input.spec a.in");
    assert_says(&drawn, &["├→ 2 (left)", "│  └→ 4 (right)", "└→ 3 (right)"]);
}
