//! Raw bytes never make the input parser panic, and what it accepts reads back the same.
#![no_main]

use std::sync::LazyLock;

use banrye::{Description, builtin};

const EVERY_FORM: &str = r#"
N in 0..3, A[N] in -9..10^20
S[0..3] in [a-c ]
repeat 0..3 until "0":
  | op = "add", x in 0..1 decimals 0..2
  | op = "cut", B[0..2] in 1..N
let live = {}
k in 0..2, repeat k across: h in 0..23 digits 2 & ":" & w[0..2] in [a-c] then live = live + {h}
repeat 0..2 across: y in live if y > 0 then live[y] = 0
repeat until eof: u v in 1..3
where simple(u, v), sorted(A)
"#;

const EVERY_ARGUMENT: &str = r#"
call Class(s, root = tree(val), pairs = [x, on])
s[0..3] in [a"]
val[0..5] in -9..9
n in 1..3
repeat n-1: x in 0..1 decimals 0..2, on in {true, false}
repeat 0..3:
  | call add(row), m in 1..2, row[2*m] in 0..10^20
  | call pop()
"#;

static DESCRIPTIONS: LazyLock<[Description; 4]> = LazyLock::new(|| {
    let [cheese, garden] =
        [builtin::cheese(), builtin::garden()].map(|problem| problem.description().clone());
    let [lines, calls] = [EVERY_FORM, EVERY_ARGUMENT].map(|it| Description::parse(it).unwrap());
    [cheese, garden, lines, calls]
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for description in &*DESCRIPTIONS {
        if let Ok(text) = description.read(bytes).map(|case| case.to_string()) {
            assert_eq!(description.read(text.as_bytes()).unwrap().to_string(), text);
        }
    }
});
