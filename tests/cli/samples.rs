//! Samples are found where people keep them, and read as they save them.

use super::*;

/// The problem asks for the number of digits.
const DIGITS: &str = "print(len(input()))";
const DISTINCT_DIGITS: &str = "print(len(set(input())))";

#[test]
fn a_sample_catches_a_brute_force_that_shares_the_mistake_of_the_solution() {
    for (input, answer) in [
        ("sample1.in", "sample1.out"),
        ("1.in", "1.ans"),
        ("test/sample-1.in", "test/sample-1.out"),
        ("test/a.in", "test/a.ans"),
    ] {
        let folder = problem("n in 1..999", DISTINCT_DIGITS, DISTINCT_DIGITS);
        folder.write(input, "100\n");
        folder.write(answer, "3\n");
        let why = format!("{input} it prints\n2\nbut the answer is\n3");
        folder.refuses(&format!("{STRESS} --cases 5"), &why);
    }
}

#[test]
fn judge_holds_a_solution_to_an_ans_file() {
    let folder = Folder::with(&[
        ("p/first.in", "100\n"),
        ("p/first.ans", "3\n"),
        ("right.py", DIGITS),
        ("wrong.py", DISTINCT_DIGITS),
    ]);
    assert_says(&folder.expect(0, "banrye judge p right.py"), &["1/1 tests passed"]);
    assert_says(&folder.expect(1, "banrye judge p wrong.py"), &["Wrong answer on p/first.in"]);
}

#[test]
fn a_sample_saved_as_utf16_is_read_as_its_text() {
    let utf16 = |text: &str| -> Vec<u8> {
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
    };
    let folder = Folder::with(&[("right.py", DIGITS), ("wrong.py", DISTINCT_DIGITS)]);
    folder.write("p/sample1.in", utf16("100\r\n"));
    folder.write("p/sample1.out", utf16("3\r\n"));
    let replay = "banrye stress p right.py --cases 0";
    assert_eq!(folder.json(0, replay)["stored_passed"], 1);
    folder.write("p/input.spec", "n in 1..999");
    assert_eq!(folder.json(0, replay)["stored_passed"], 1);
    folder.expect(1, "banrye stress p wrong.py --cases 0");
}
