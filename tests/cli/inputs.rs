//! Input files, good and bad, and mistakes on the command line.

use super::*;

const BOARD: &str = "3 4\n0 0 0 0\n0 1 1 0\n0 0 0 0\n";

#[test]
fn files_as_people_save_them_give_the_clean_answer_but_are_not_canonical() {
    let folder = Folder::with(&[]);
    for saved in [
        BOARD.replace('\n', "\r\n"),
        format!("\u{feff}{BOARD}"),
        BOARD.replace(' ', " \t"),
        BOARD.trim_end().to_owned(),
        format!("{BOARD}\n\n"),
    ] {
        folder.write("치즈 입력.txt", &saved);
        assert_eq!(
            folder.expect(0, "banrye solve cheese 치즈* && banrye validate cheese 치즈*"),
            "1\n2\n치즈 입력.txt: valid\n",
            "{saved:?}"
        );
        folder.expect(1, "banrye validate cheese 치즈* --strict");
    }
}

#[test]
fn a_bad_input_gets_a_short_message_with_its_place_and_rule() {
    let folder = Folder::with(&[("a.py", "")]);
    for (bytes, message) in [
        (BOARD[..20].into(), "bad.in:4:1: expected `A in 0..1`, found the end of the input"),
        (format!("{BOARD}0\n").into(), "bad.in:5:1: expected the end of the input, found `0`"),
        (BOARD.replace("3 4", "3 101").into(), "bad.in:1:3: expected `C in 1..100`, found `101`"),
        (BOARD.replace("0 1 1 0", "0 1 1 1").into(), "bad.in:3:7: `border(A) = 0` does not hold"),
        (vec![0x7f, b'E', b'L', b'F', 0, 0xff], "bad.in:1:1: expected `R in 1..100`"),
        (vec![b'7'; 40 << 20], "bad.in:1:1: expected `R in 1..100`"),
    ] {
        folder.write("bad.in", &bytes);
        folder.refuses("banrye solve cheese bad.in", message);
        folder.refuses("banrye shrink cheese a.py bad.in", message);
        let said = folder.expect(1, "banrye validate cheese bad.in");
        assert!(said.starts_with(message) && said.len() < 200, "{said}");
    }
    assert_eq!(folder.json(1, "banrye validate cheese bad.in")["files"][0]["line"], 1);
}

#[test]
fn a_closed_pipe_is_no_error() {
    let output = Folder::with(&[("big.spec", "A[1e6] in 0..9")])
        .run("banrye gen big.spec --seed 1 | head -c 1");
    assert_eq!((output.code, output.stderr.as_str()), (0, ""));
}

#[test]
fn what_cannot_run_says_why() {
    let folder = Folder::with(&[
        ("a.spec", LIST),
        ("typo.spec", "N in 1..9\nA[n] in 0..1\n"),
        ("sum.py", SUM),
        ("bad.cpp", "int main( {"),
    ]);
    for (line, why) in [
        ("banrye stress chese sum.py", "cheese"),
        ("banrye stress a.spec", "name the solution"),
        ("banrye stress a.spec missing.py", "missing.py"),
        ("banrye stress a.spec bad.cpp", "bad.cpp"),
        ("banrye gen typo.spec", "typo.spec:2:3"),
        ("banrye gen a.spec --where 'N > 5000'", "found no case that meets `N > 5000`"),
        (
            "banrye stress a.spec sum.py --against sum.py --where 'N > 5000'",
            "found no case that meets `N > 5000`",
        ),
        ("banrye stress a.spec sum.py --shard 0/2", "I from 1 to N"),
        ("banrye solve cheese missing.in", "cannot read missing.in"),
    ] {
        folder.refuses(line, why);
    }
    assert!(folder.json(2, "banrye gen typo.spec")["error"].is_string());
}
