use std::collections::BTreeSet;

use crate::input::case::tree::Shape;
use crate::input::case::{Case, Strictness};
use crate::input::description::{Description, MAX_VALUES};
use crate::input::edit::{Dimension, Hints, mutate};
use crate::input::generate::tests::{assert_valid, cases, generator};
use crate::input::generate::{Aim, Entropy, Listing, Scale};
use crate::input::shrink::{Attempt, shrink};

const WINDOW: &str = "call f(nums, k)\nn in 1..300\nnums[n] in -1e4..1e4\nk in 1..n";
const EDGES: &str =
    "call f(edges = [u, v])\nn in 1..300\nrepeat n-1: u v in 0..n-1\nwhere tree(u, v)";
const TREE: &str = "call f(root = tree(val))\nval[0..300] in -99..99";
const SEARCH_TREE: &str =
    "call f(root = bst(val), k)\nn in 1..300\nval[n] in 0..1e4\nk in 1..n\nwhere distinct(val)";
const CACHE: &str = "call Cache(capacity)\ncapacity in 1..30\nQ in 1..300\nrepeat Q:
  | call get(key), key in 0..99
  | call put(key, value), key in 0..99, value in 0..1e5";
const STACK: &str = "call Stack()\nlet size = 0\nrepeat 1..300:
  | call push(x), x in -9..9 then size = size + 1
  | call pop() if size > 0 then size = size - 1";
const QUERIES: &str = "call f(n, queries = [kind, a, b])\nn in 1..50\nrepeat 1..99:
  | kind = 1, a in 1..n
  | kind = 2, a in 1..n, b in a..n";

/// Every form, each with one of its cases.
const EXAMPLES: [(&str, &str); 27] = [
    (WINDOW, "[1,3,-1]\n2\n"),
    (EDGES, "[[0,1],[2,1]]\n"),
    (TREE, "[1,null,2,3,4,null,null,5]\n"),
    (SEARCH_TREE, "[5,3,8,null,4]\n4\n"),
    (CACHE, "[\"Cache\",\"put\",\"get\"]\n[[2],[1,7],[1]]\n"),
    (STACK, "[\"Stack\",\"push\",\"pop\"]\n[[],[3],[]]\n"),
    (QUERIES, "5\n[[1,4],[2,2,3]]\n"),
    ("call f()", ""),
    ("call f(k, nums)\nnums[0..99] in 0..9\nk in 0..len(nums)", "0\n[]\n"),
    ("call f(a, b)\nn in 1..9, a[2*n] in 0..9, b[n-1] in 0..9", "[1,2,3,4]\n[5]\n"),
    ("call f(a, b)\nn in 1..9, h in 0..5\na[n*n] b[2^h] in 0..9", "[1,2,3,4]\n[5]\n"),
    ("call f(s, c)\ns[0..50] in [ -~가]\nc in [a\"]", "\"a \\\"\\\\,]가\"\n\"\\\"\"\n"),
    ("call f(G)\nR C in 1..15\nG[R][C] in [.#]", "[\".#\",\"##\"]\n"),
    ("call f(G) changes G\nR C in 0..15\nG[R][C] in {\"0\", \"1\"}", "[[\"0\",\"1\"]]\n"),
    (
        "call f(words)\nn in 1..50\nrepeat n: words[1..9] in [a-z]\nwhere distinct(words)",
        "[\"b\",\"ab\"]\n",
    ),
    ("call f(row)\nm n in 1..15\nrepeat m: row[n] in 0..9", "[[1,2],[3,4]]\n"),
    ("call f(box)\na b c in 1..6\nrepeat a: box[b][c] in 0..1", "[[[1],[0]]]\n"),
    ("call f(from, to)\nrepeat 0..99: from in 0..9, to in from..9", "[1,2]\n[3,2]\n"),
    (
        "call f(on, w)\non[1..9] in {true, false}\nw in {\"true\", \"no\"}\nwhere count(on, true) >= 1",
        "[false,true]\n\"true\"\n",
    ),
    (
        "call f(x, big)\nx in -100..100 decimals 5\nbig in 0..10^30",
        "-2.50000\n100000000000000000000\n",
    ),
    (
        "call f(p = [x, [y, s]], q = [k, row])\nx y in 0..9, s[2] in [ab]\nrepeat 1..9:\n  k in 0..9\n  repeat k: row in 0..9",
        "[1,[2,\"ab\"]]\n[[0,[]],[1,[7]]]\n",
    ),
    (
        "call f(lists = linked(row), linked(x))\nrepeat 0..9: row[0..9] in 0..9\nrepeat 1..9: x in 0..9",
        "[[1,2],[]]\n[3]\n",
    ),
    (
        "call f(tree(p), trees = bst(q))\nn in 0..30\np[n] in 0..9\nrepeat 1..5: q[n] in 0..9",
        "[1,2]\n[[1,null,2]]\n",
    ),
    (
        "call Counter()\nlet last = 0\nrepeat 1..99: call ping(t), t in last+1..1e9 then last = t",
        "[\"Counter\",\"ping\"]\n[[],[5]]\n",
    ),
    (
        "call Map(bst(val))\nval[1..9] in 0..9\nrepeat 0..20:\n  call add(pairs = [x, y])\n  n in 1..5\n  repeat n: x y in 0..9",
        "[\"Map\",\"add\"]\n[[[2,1]],[[[1,2]]]]\n",
    ),
    (
        "call Bag()\nlet live = {}\nrepeat 1..50:\n | call add(xs), n in 1..4, xs[n] in 0..99 then live = live + {xs}\n | call has(x), x in live\n | call has(x), x in 100..199\n | call plant(bst(val), p = [x, y]), val[0..5] in 0..9, x y in 0..9",
        "[\"Bag\",\"add\",\"has\",\"has\",\"plant\"]\n[[],[[4,5]],[5],[100],[[2,1],[0,0]]]\n",
    ),
    ("call f(complete(val))\nh in 0..6\nval[2^h-1] in 0..9", "[1,2,3]\n"),
];

fn read(source: &str, text: &str) -> Result<Case, String> {
    Description::parse(source).unwrap().read(text.as_bytes()).map_err(|error| error.to_string())
}

#[test]
fn each_form_reads_and_writes_its_example() {
    for (source, text) in EXAMPLES {
        let case =
            Description::parse(source).unwrap().read_as(text.as_bytes(), Strictness::Canonical);
        assert_eq!(case.expect(source).to_string(), text);
        let is_json = |line| serde_json::from_str::<serde_json::Value>(line).is_ok();
        assert!(text.lines().all(is_json), "{text}");
    }
}

#[test]
fn every_case_mutation_and_candidate_reads_back_as_itself() {
    let assert_same = |case: &Case| {
        assert_valid(case);
        let read = case.description().read(&case.to_bytes()).unwrap();
        for (own, other) in case.columns.iter().zip(&read.columns) {
            assert!(
                !own.pool.is_empty() || own.cells == other.cells,
                "{:?}\n{case}",
                case.description()
            );
        }
    };
    for (source, _) in EXAMPLES {
        let (generator, entropy) = (generator(source), &mut Entropy::seeded(0));
        let dimensions = Dimension::all(generator.description.syntax(), &generator.plan);
        for (seed, case) in cases(&generator, 200).enumerate() {
            let case = case.unwrap_or_else(|| panic!("a discard for\n{source}"));
            assert_same(&case);
            let mutants = (0..4).filter_map(|_| mutate(entropy, &dimensions, &case, Hints::NONE));
            mutants.for_each(|mutant| assert_same(&mutant));
            if seed < 12 && case.size() < 60 {
                shrink(&generator, case, &mut |candidate| {
                    assert_same(candidate);
                    if entropy.one_in(4) { Attempt::Fails } else { Attempt::Passes }
                });
            }
        }
        Listing::new(&generator).take(2000).flatten().for_each(|case| assert_same(&case));
    }
}

#[test]
fn an_example_is_read_as_it_is_pasted() {
    for pasted in [
        "nums = [1,3,-1], k = 2",
        "Input: nums = [1, 3, -1],\u{a0}k = 2\n",
        "k = 2, nums = [1,3,-1]",
        "list = [1,3,-1], width = 2",
        "\u{feff}[\r\n  1,\r\n  3,\r\n  -1\r\n]\r\n\r\n2.0\r\n",
        "[1, 3, -1]\t2",
    ] {
        assert_eq!(read(WINDOW, pasted).unwrap().to_string(), EXAMPLES[0].1, "{pasted}");
    }
    for (source, pasted, canonical) in [
        (STACK, "Input\n['Stack', 'push', 'pop']\n[[null], [3], []]", EXAMPLES[5].1),
        (TREE, "root = [1,None,2,null,null]", "[1,null,2]\n"),
        (TREE, "[null]", "[]\n"),
        (
            "call f(x)\nx[5] in -9..99 decimals 2",
            "[2,0.500,-0.0,25e-2,1E1]",
            "[2.00,0.50,0.00,0.25,10.00]\n",
        ),
        ("call f(s)\ns[4] in [ -😀]", r#""\u0041\ud83d\ude00\/\u2028""#, "\"A😀/\\u2028\"\n"),
        ("call f(Input)\nInput in {true, false}", "Input = True", "true\n"),
    ] {
        assert_eq!(read(source, pasted).unwrap().to_string(), canonical);
    }
}

#[test]
fn a_fault_is_given_with_its_place_and_its_cause() {
    for (source, text, expected) in [
        (WINDOW, "[1,2]\n3", "2:1: expected `k in 1..n` (here 1..2), found `3`"),
        (WINDOW, "[1,\"a\",2]\n1", "1:4: expected `nums in -1e4..1e4`, found `\"a\"`"),
        (WINDOW, "[]\n1", "1:1: found 0 elements in `nums`, which does not fit `n in 1..300`"),
        (WINDOW, "[1 2]\n1", "1:4: expected `,` or `]`, found `2`"),
        (WINDOW, "[1,]\n1", "1:4: expected a value, found `]`"),
        (WINDOW, "[1,2]\n", "1:6: expected a value for `k`, found the end of the input"),
        (WINDOW, "[1,2]\n1\n1", "3:1: expected the end of the input, found `1`"),
        (WINDOW, "3\n1 2 3\n1", "2:3: expected the end of the input, found `2`"),
        (WINDOW, "3\n1", "1:1: expected a list, found `3`"),
        (EDGES, "[[0,1],[1]]", "1:8: expected a list of 2, found one of 1"),
        (EDGES, "[[0,1],[1,0]]", "1:9: `tree(u, v)` does not hold"),
        (TREE, "[1,null,null,2]", "1:14: this node has no parent"),
        (SEARCH_TREE, "[5,3,8,null,6]\n1", "1:2: `bst(val)` does not hold"),
        (
            EXAMPLES[9].0,
            "[1,2,3]\n[]",
            "1:1: found 3 elements in `a`, which does not fit `2*n` with `n in 1..9`",
        ),
        (EXAMPLES[9].0, "[1,2]\n[3]", "2:1: expected 0 elements in `b`, found 1"),
        (EXAMPLES[12].0, "[\".#\",\"#\"]", "1:7: expected 2 characters in a row of `G`, found 1"),
        (EXAMPLES[12].0, "[\".x\"]", "1:4: expected `G in [.#]`, found `x`"),
        (EXAMPLES[12].0, "[\".#]", "1:2: this string is never closed"),
        (EXAMPLES[17].0, "[1,2]\n[3]", "2:1: expected 2 elements for `repeat 0..99`, found 1"),
        (QUERIES, "5\n[[2,3,2]]", "2:7: expected `b in a..n` (here 3..5), found `2`"),
        (CACHE, "[\"Cash\"]\n[[1]]", "1:2: the first call must be \"Cache\""),
        (
            CACHE,
            "[\"Cache\",\"get\"]\n[[1]]",
            "2:1: expected the arguments of 2 calls, found those of 1",
        ),
        (
            CACHE,
            "[\"Cache\",\"set\"]\n[[1],[]]",
            "1:10: expected one of the methods \"get\", \"put\"",
        ),
        (
            CACHE,
            "[\"Cache\",\"put\"]\n[[1],[1]]",
            "2:6: expected the arguments of `put(key, value)`",
        ),
        (STACK, "[\"Stack\",\"pop\"]\n[[],[]]", "1:10: `size > 0` does not hold"),
    ] {
        let error = read(source, text).expect_err(text);
        assert!(error.starts_with(expected), "{text:?} gave {error}");
    }
    let strict = Description::parse(WINDOW).unwrap().read_as(b"[1, 2]\n1\n", Strictness::Canonical);
    assert!(strict.unwrap_err().to_string().starts_with("1:4: expected `2`, found a space"));
}

#[test]
fn no_text_makes_the_reader_panic() {
    assert!(read(WINDOW, &"[".repeat(1_000_000)).is_err());
    let entropy = &mut Entropy::seeded(0);
    for (source, text) in &EXAMPLES {
        let description = Description::parse(source).unwrap();
        for _ in 0..500 {
            let mut bytes = text.as_bytes().to_vec();
            for _ in 0..entropy.between(1, 3) {
                let start = entropy.between(0, bytes.len());
                let end = bytes.len().min(start + entropy.pick(&[0, 1, 1, 2, 99]));
                let pieces: [&[u8]; 12] = [
                    b"", b"[", b"]", b",", b"\"", b"\\", b"null", b"0", b"-", b"e9", b"\xea",
                    b"[],",
                ];
                bytes.splice(start..end, entropy.pick(&pieces).iter().copied());
            }
            description.read(&bytes).iter().for_each(assert_valid);
            drop(description.read_as(&bytes, Strictness::Canonical));
        }
    }
}

#[test]
fn only_what_is_in_the_text_counts_as_a_value() {
    let sizes = EXAMPLES[..6].iter().map(|(source, text)| read(source, text).unwrap().size());
    assert_eq!(Vec::from_iter(sizes), [4, 4, 5, 5, 6, 3]);
}

#[test]
fn the_listing_has_every_tree_once() {
    let generator = generator("call f(tree(val))\nn in 0..6\nval[n] in 0..0");
    let mut listing = Listing::new(&generator);
    let cases: Vec<Case> = listing.by_ref().flatten().collect();
    let catalan: usize = [1, 1, 2, 5, 14, 42, 132].iter().sum();
    let texts: BTreeSet<_> = cases.iter().map(Case::to_string).collect();
    assert_eq!((cases.len(), texts.len(), listing.listed.values), (catalan, catalan, 6));
}

#[test]
fn the_listing_has_the_grids_with_empty_rows() {
    let generator = generator("call f(G)\nR in 0..2\nG[R][0..1] in 0..0");
    let texts: Vec<_> = Listing::new(&generator).flatten().map(|case| case.to_string()).collect();
    assert_eq!(texts.len(), 1 + 2 + 4, "{texts:?}");
}

fn shape(case: &Case) -> Shape {
    Shape::of(case.depths(case.find("val"), 0))
}

fn height(case: &Case) -> i64 {
    shape(case).subtrees().last().map_or(0, |(_, depth, _)| depth + 1)
}

#[test]
fn the_largest_trees_are_paths_complete_and_in_between() {
    let generator = generator("call f(bst(val))\nval[1..20000] in 1..20000\nwhere distinct(val)");
    let height = |seed| {
        let scale = Scale::new(MAX_VALUES, Aim::Largest);
        let case = generator.generate(&mut Entropy::seeded(seed), &scale).unwrap().case;
        assert_eq!(case.size(), 20_000);
        assert_valid(&case);
        height(&case)
    };
    let heights: BTreeSet<i64> = (0..24).map(height).collect();
    assert!(heights.contains(&15) && heights.contains(&20_000) && heights.len() > 4, "{heights:?}");
}

#[track_caller]
fn assert_minimum(source: &str, minimum: &str, fails: impl Fn(&Case) -> bool) {
    let generator = generator(source);
    for seed in 0..10 {
        let (entropy, scale) = (&mut Entropy::seeded(seed), Scale::new(200, Aim::Largest));
        let mut cases = (0..5000).filter_map(|_| generator.generate(entropy, &scale).ok());
        let start = cases.find(|generated| fails(&generated.case)).expect("a failing case").case;
        let probe = &mut |case: &Case| if fails(case) { Attempt::Fails } else { Attempt::Passes };
        assert_eq!(shrink(&generator, start, probe).to_string(), minimum, "seed {seed}");
    }
}

#[test]
fn a_tree_shrinks_to_the_smallest_that_fails() {
    assert_minimum(TREE, "[0,0,0]\n", |case| {
        shape(case).children.iter().any(|children| !children.contains(&None))
    });
    assert_minimum(TREE, "[0,0,null,0,null,0]\n", |case| height(case) >= 4);
    assert_minimum(TREE, "[0,null,0,7]\n", |case| {
        let (children, values) = (shape(case).children, case.ints("val"));
        let mut inner = children.iter().filter_map(|[_, right]| children[(*right)?][0]);
        inner.any(|node| values[node] >= 7)
    });
    assert_minimum(SEARCH_TREE, "[1,0,2]\n3\n", |case| case.int("k") >= 3);
}

#[test]
fn lists_tuples_and_calls_shrink_to_their_least() {
    assert_minimum(WINDOW, "[0,0,0]\n3\n", |case| case.int("k") >= 3);
    assert_minimum(EDGES, "[[0,1]]\n", |case| case.int("n") >= 2);
    assert_minimum(
        STACK,
        "[\"Stack\",\"push\",\"push\",\"pop\",\"pop\"]\n[[],[0],[0],[],[]]\n",
        |case| case.texts("call").windows(2).any(|two| two == ["pop", "pop"]),
    );
    assert_minimum("call f(on)\non[1..99] in {true, false}", "[false,false]\n", |case| {
        case.size() > 1
    });
}

#[test]
fn the_arguments_come_as_values_of_the_solvers_own_types() {
    let arguments = |(source, text): (&str, &str)| read(source, text).unwrap();
    assert_eq!(arguments(EXAMPLES[0]).arguments::<(Vec<i32>, usize)>(), (vec![1, 3, -1], 2));
    assert_eq!(arguments(EXAMPLES[1]).arguments::<(Vec<(u8, u8)>,)>().0, [(0, 1), (2, 1)]);
    let (root, _): (Vec<Option<i64>>, u8) = arguments(EXAMPLES[3]).arguments();
    assert_eq!(root, [Some(5), Some(3), Some(8), None, Some(4)]);
    assert_eq!(
        arguments(EXAMPLES[6]).arguments::<(u8, Vec<Vec<u8>>)>().1,
        [&[1, 4][..], &[2, 2, 3]]
    );
    let (flags, word): (Vec<bool>, String) = arguments(EXAMPLES[18]).arguments();
    assert_eq!((flags, &*word), (vec![false, true], "true"));

    #[derive(serde::Deserialize, Debug, PartialEq)]
    enum Method {
        Get(u8),
        Put { key: u8, value: u32 },
    }
    let class = arguments(EXAMPLES[4]);
    assert_eq!(class.arguments::<(u8,)>(), (2,));
    assert_eq!(class.rounds::<Method>("call"), [Method::Put { key: 1, value: 7 }, Method::Get(1)]);
}

#[test]
fn a_problem_in_rust_takes_trees_from_the_generator() {
    let by_row = |case: &Case| case.ints("val").iter().sum::<i64>();
    let by_levels =
        |case: &Case| case.arguments::<(Vec<Option<i64>>,)>().0.iter().flatten().sum::<i64>();
    crate::Problem::new("tree-sum", TREE, by_row, by_levels).test(1, 200);
}
