use super::*;
use crate::input::edit::{Hints, mutate};
use crate::input::generate::tests::{DESCRIPTIONS, assert_valid, cases, generator};
use crate::input::generate::{Aim, Entropy, Scale};

fn attempt(fails: bool) -> Attempt {
    if fails { Attempt::Fails } else { Attempt::Passes }
}

/// From a failing case of about `values` values: the shrunk text, and the runs that it took.
fn shrunk(source: &str, values: u64, seed: u64, fails: impl Fn(&Case) -> bool) -> (String, usize) {
    let (generator, entropy) = (generator(source), &mut Entropy::seeded(seed));
    let mut cases =
        std::iter::repeat_with(|| generator.generate(entropy, &Scale::new(values, Aim::Largest)))
            .take(5000);
    let start = cases
        .find_map(|generated| Some(generated.ok()?.case).filter(&fails))
        .expect("a failing case");
    let mut runs = 0;
    let best = shrink(&generator, start, &mut |case| {
        runs += 1;
        attempt(fails(case))
    });
    (best.to_string(), runs)
}

#[track_caller]
fn assert_minimum(source: &str, minimum: &str, fails: impl Fn(&Case) -> bool) {
    for seed in 0..10 {
        assert_eq!(shrunk(source, 200, seed, &fails).0, minimum, "seed {seed}");
    }
}

const LIST: &str = "N in 1..1e5\nA[N] in -1e9..1e9";
const TREE: &str = "N in 1..1e5\nrepeat N-1: u v in 1..N\nwhere tree(u, v)";

fn edges(case: &Case) -> Vec<(i64, i64)> {
    case.ints("u").iter().copied().zip(case.ints("v").iter().copied()).collect()
}

fn greatest_degree(case: &Case) -> usize {
    (1..=case.int("N"))
        .map(|vertex| edges(case).iter().filter(|(u, v)| *u == vertex || *v == vertex).count())
        .max()
        .unwrap_or(0)
}

#[test]
fn arrays_shrink_to_the_elements_that_matter() {
    assert_minimum(LIST, "3\n0 0 0\n", |case| {
        case.ints("A").iter().any(|x| case.ints("A").iter().filter(|y| *y == x).count() >= 3)
    });
    assert_minimum(LIST, "3\n0 1 0\n", |case| {
        case.ints("A").windows(3).any(|w| w[0] < w[1] && w[1] > w[2])
    });
    assert_minimum(LIST, "1\n-12345\n", |case| case.ints("A").iter().any(|&x| x <= -12_345));
}

#[test]
fn a_sum_that_overflows_shrinks_to_the_fewest_terms() {
    let overflows = |case: &Case| case.ints("A").iter().sum::<i64>() > i32::MAX.into();
    assert_minimum(
        "N in 1..1e5\nA[N] in 1..1e9",
        "3\n147483648 1000000000 1000000000\n",
        overflows,
    );
}

#[test]
fn a_list_shrinks_together_with_its_total() {
    let has_three_large = |case: &Case| {
        case.int("N") >= 6 && case.ints("A").iter().filter(|&&x| x >= 1000).count() >= 3
    };
    let list = "N in 1..1e5, S in N..1e9\nA[N] in 1..1e9\nwhere sum(A) = S";
    assert_minimum(list, "6 3003\n1 1 1 1000 1000 1000\n", has_three_large);
    let fixed = "N in 1..1e5\nA[N] in 1..1e9\nwhere sum(A) = 50000";
    assert_minimum(fixed, "6\n1 1 1 1000 1000 47997\n", has_three_large);
    let tests =
        "T in 1..9\nrepeat T:\n N in 1..99, S in 0..1e9\n repeat N: x in 0..1e6\n where S = sum(x)";
    assert_minimum(tests, "1\n1 77\n77\n", |case| case.ints("x").iter().any(|&x| x >= 77));
}

#[test]
fn a_failure_that_needs_an_exact_sum_keeps_it_in_few_terms() {
    let generator = generator("N in 1..100\nA[N] in 0..1000");
    let start = generator.description.read(format!("50\n{}", "70 ".repeat(50)).as_bytes()).unwrap();
    let mut test = |case: &Case| attempt(case.ints("A").iter().sum::<i64>() == 3500);
    assert_eq!(shrink(&generator, start, &mut test).to_string(), "4\n500 1000 1000 1000\n");
}

#[test]
fn a_length_jumps_to_those_that_a_condition_allows() {
    let source = "N in 1..1e5\nA[N] in 1..1e9\nwhere N % 1000 = 7";
    let (text, runs) = shrunk(source, 50_000, 1, |case| case.int("N") > 2500);
    assert_eq!(text.lines().next(), Some("3007"));
    assert!(runs < 100, "{runs}");
}

#[test]
fn values_that_must_be_equal_shrink_together() {
    assert_minimum("N in 1..1e5, K in 1..1e9\nA[N] in 1..1e9", "1 100\n100\n", |case| {
        case.int("K") >= 100 && case.ints("A").contains(&case.int("K"))
    });
}

#[test]
fn trees_stay_connected_and_are_renumbered() {
    assert_minimum(TREE, "4\n1 2\n1 3\n1 4\n", |case| greatest_degree(case) >= 3);
    let has_long_path = |case: &Case| {
        let is_inner = |vertex: i64| {
            edges(case).iter().filter(|(u, v)| *u == vertex || *v == vertex).count() > 1
        };
        edges(case).iter().any(|&(u, v)| is_inner(u) && is_inner(v))
    };
    assert_minimum(TREE, "4\n1 2\n1 3\n2 4\n", has_long_path);
}

#[test]
fn parent_arrays_shrink_along_their_edges() {
    let has_grandchild = |case: &Case| {
        case.ints("P").iter().any(|&parent| parent > 0 && case.ints("P")[parent as usize - 1] > 0)
    };
    assert_minimum(
        "N in 1..1e5\nP[N] in 0..N\nwhere dag(index(P), P), count(P, 0) = 1",
        "3\n0 1 2\n",
        has_grandchild,
    );
}

#[test]
fn graphs_shrink_to_the_subgraph_that_matters() {
    let has_triangle = |case: &Case| {
        let edges = edges(case);
        let joined = |a, b| edges.contains(&(a, b)) || edges.contains(&(b, a));
        edges.iter().any(|&(u, v)| (1..=case.int("N")).any(|w| joined(u, w) && joined(v, w)))
    };
    for condition in ["simple(u, v)", "simple(u, v), connected(u, v)"] {
        assert_minimum(
            &format!("N in 1..30, M in 0..1e5\nrepeat M: u v in 1..N\nwhere {condition}"),
            "3 3\n1 2\n1 3\n2 3\n",
            has_triangle,
        );
    }
}

#[test]
fn strings_shrink_to_the_first_letters() {
    let has_odd_palindrome = |case: &Case| {
        case.texts("S")[0].as_bytes().windows(3).any(|w| w[0] == w[2] && w[0] != w[1])
    };
    assert_minimum("S[1..1e5] in [a-z]", "aba\n", has_odd_palindrome);
    assert_minimum("T[1..1e5] in [a-z]\nP[2..4] in [a-z]", "aaa\naa\n", |case| {
        let [text, pattern] = ["T", "P"].map(|name| case.texts(name).remove(0));
        text.find(&pattern) != text.rfind(&pattern)
    });
}

#[test]
fn several_tests_shrink_to_those_that_interfere() {
    let source = "T in 1..100\nrepeat T:\n  N in 1..1e5\n  A[N] in 1..1e9\nwhere sum(N) <= 2e5";
    let keeps_stale_tail = |case: &Case| {
        case.rows("A")
            .windows(2)
            .any(|pair| pair[0].get(pair[1].len()).is_some_and(|&stale| stale > 1))
    };
    for seed in 0..10 {
        let generator = generator(source);
        let start = cases(&generator, 400)
            .flatten()
            .filter(|case| case.size() < 2000 && keeps_stale_tail(case))
            .nth(seed)
            .unwrap();
        assert_eq!(
            shrink(&generator, start, &mut |case| attempt(keeps_stale_tail(case))).to_string(),
            "2\n2\n1 2\n1\n1\n"
        );
    }
}

#[test]
fn queries_keep_pointing_at_their_elements() {
    let source = "N Q in 1..1e5\nA[N] in 0..1e9\nrepeat Q: l in 1..N, r in l..N";
    let spans_a_descent = |case: &Case| {
        let a = case.ints("A");
        case.ints("l")
            .iter()
            .zip(case.ints("r").iter())
            .any(|(&l, &r)| a[l as usize - 1] > a[r as usize - 1])
    };
    assert_minimum(source, "2 1\n1 0\n1 2\n", spans_a_descent);
}

#[test]
fn wide_numbers_and_decimals_shrink_to_their_threshold() {
    assert_minimum("n in 1..10^40", "18446744073709551616\n", |case| {
        case.texts("n")[0].parse::<u64>().is_err()
    });
    assert_minimum("p in 0..1 decimals 1..6", "0.4\n", |case| {
        case.texts("p")[0].parse::<f64>().unwrap() > 0.37
    });
}

#[test]
fn a_large_case_takes_hundreds_of_runs() {
    let has_both_signs = |case: &Case| {
        case.ints("A").iter().any(|&x| x > 1000) && case.ints("A").iter().any(|&x| x < -1000)
    };
    let (text, runs) = shrunk(LIST, 100_001, 1, has_both_signs);
    assert!(text == "2\n1001 -1001\n" && runs < 300, "{runs} runs to {text}");
    let (text, runs) = shrunk(LIST, 100_001, 1, |case| case.int("N") > 65_535);
    assert!(text.starts_with("65536\n0 0 ") && runs < 300, "{runs} runs");
}

#[test]
fn every_candidate_and_every_mutation_is_valid() {
    for source in DESCRIPTIONS {
        let generator = generator(source);
        let dimensions = Dimension::all(generator.description.syntax(), &generator.plan);
        let entropy = &mut Entropy::seeded(0);
        for case in cases(&generator, 8).flatten().filter(|case| case.size() < 100) {
            (0..20)
                .filter_map(|_| mutate(entropy, &dimensions, &case, Hints::NONE))
                .for_each(|mutant| assert_valid(&mutant));
            let shrunk = shrink(&generator, case.clone(), &mut |candidate| {
                assert_valid(candidate);
                attempt(entropy.one_in(4))
            });
            assert!(!is_smaller(&case, &shrunk));
        }
    }
}

#[test]
fn shrinking_stops_when_told_and_keeps_the_best_so_far() {
    let generator = generator(LIST);
    let start = cases(&generator, 100).flatten().find(|case| case.size() > 100).unwrap();
    let (mut answers, mut accepted) =
        ([Attempt::Passes, Attempt::Fails, Attempt::Stop].into_iter(), String::new());
    let best = shrink(&generator, start, &mut |case| {
        let answer = answers.next().expect("no run after the stop");
        if answer == Attempt::Fails {
            accepted = case.to_string();
        }
        answer
    });
    assert_eq!(best.to_string(), accepted);
}

#[test]
fn rounds_that_rest_on_each_other_shrink_together() {
    let stack = "Q in 1..1e5\nlet n = 0\nrepeat Q:\n | t = 1, x in 1..1e9 then n = n + 1\n | t = 2 if n > 0 then n = n - 1";
    assert_minimum(stack, "4\n1 1\n1 1\n2\n2\n", |case| {
        case.ints("t").windows(2).any(|two| two == [2, 2])
    });
    let set = "let live = {}\nrepeat 1..1e5 until eof:\n | t = 1, x in 1..1e9 if x not in live then live = live + {x}\n | t = 2, y in live then live = live - {y}";
    assert_minimum(set, "1 50\n2 50\n", |case| case.ints("y").iter().any(|&y| y >= 50));
    let rising = "N in 1..1e5\nlet end = 0\nrepeat N: l in end+1..1e9, r in l..1e9 then end = r";
    assert_minimum(rising, "3\n1 1\n2 2\n3 3\n", |case| case.int("N") >= 3);
}

#[test]
fn members_primes_brackets_and_parts_shrink_to_their_least() {
    let members = "N Q in 1..1e5\nA[N] in 1..1e9\nrepeat Q: x in A";
    assert_minimum(members, "1 1\n70\n70\n", |case| case.ints("x").iter().any(|&x| x >= 70));
    assert_minimum("p in 2..1e9\nwhere prime(p)", "1009\n", |case| case.int("p") >= 1000);
    assert_minimum("S[2..1e5] in [()]\nwhere balanced(S)", "((()))\n", |case| {
        case.texts("S")[0].contains("(((")
    });
    let times = "N in 1..99, repeat N across: h in 0..23 digits 2 & \":\" & m in 0..59 digits 2";
    assert_minimum(times, "1 00:07\n", |case| case.ints("m").iter().any(|&m| m >= 7));
}

#[test]
fn a_swap_may_drop_a_round_and_a_domain_may_be_empty() {
    let stack = "let n = 0\nrepeat 1..9 until eof:\n | t = 1 then n = n + 1\n | t = 2 if n > 0 then n = n - 1\n | t = 3";
    for (source, start, least) in
        [(stack, "1\n2\n3\n", "3\n1\n"), ("A[0..2] in 9..1\nk in 0..9", "\n5\n", "\n4\n")]
    {
        let generator = generator(source);
        let start = generator.description.read(start.as_bytes()).unwrap();
        let shrunk = shrink(&generator, start, &mut |case| attempt(case.to_string() == least));
        assert_eq!(shrunk.to_string(), least);
    }
}
