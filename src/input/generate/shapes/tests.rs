//! Each shape that a kind of mistake needs comes up often enough for a search to meet it.

use crate::input::case::Case;
use crate::input::generate::tests::generator;
use crate::input::generate::{Aim, Entropy, Scale};

/// At least one case in a hundred, of about so many `values`, has the shape.
#[track_caller]
fn assert_comes_up(description: &str, values: u64, has_shape: impl Fn(&Case) -> bool) {
    let (generator, scale) = (generator(description), Scale::new(values, Aim::Largest));
    let case = |seed| generator.generate(&mut Entropy::seeded(seed), &scale).unwrap().case;
    let count = (0..1000).map(case).filter(has_shape).count();
    assert!(count >= 10, "{count} of 1000");
}

#[test]
fn a_parent_list_makes_a_chain() {
    assert_comes_up("N in 2..1e5\nrepeat N-1 as i: p in 1..i", 200, |case| {
        case.ints("p").iter().copied().eq(1..case.int("N"))
    });
}

#[test]
fn queries_come_in_phases() {
    let queries = "Q in 1..1e5\nrepeat Q as i:\n | op = 0, t in 0..i-1\n | op = 1, v in 0..i-1";
    assert_comes_up(queries, 400, |case| {
        let (ops, chain) = (case.ints("op"), case.ints("t"));
        ops.is_sorted()
            && ops.contains(&1)
            && chain.len() > 50
            && chain.iter().copied().eq(0..chain.len() as i64)
    });
}

#[test]
fn later_rounds_use_only_what_earlier_ones_brought_in() {
    let names = "Q in 1..1e5\nrepeat Q:\n | op = 0, new in 1..1e9\n | op = 1, old in 1..1e9";
    assert_comes_up(names, 400, |case| {
        let (new, old) = (case.ints("new"), case.ints("old"));
        let is_varied = old.iter().collect::<std::collections::BTreeSet<_>>().len() > 20;
        is_varied && old.iter().all(|name| new.contains(name))
    });
}

#[test]
fn a_number_is_the_sum_of_others() {
    assert_comes_up("N in 2..1e5, K in 1..1e18\nA[N] in 1..1e9", 20, |case| {
        let (list, total) = (case.ints("A"), case.int("K"));
        total > 1_000_000
            && (1..list.len()).any(|at| list[..at].iter().any(|x| x + list[at] == total))
    });
}

#[test]
fn all_numbers_but_one_or_two_are_near_their_least() {
    let names = ["a", "b", "c", "d", "e", "f", "g", "h"];
    let generator = generator("a b c d e f g h in 0..1000");
    let scale = Scale::new(8, Aim::Varied);
    let is_sparse = |&seed: &u64| {
        let case = generator.generate(&mut Entropy::seeded(seed), &scale).unwrap().case;
        (1..=2).contains(&names.iter().filter(|name| case.int(name) > 2).count())
    };
    assert!((0..1000).filter(is_sparse).count() >= 80);
}

#[test]
fn a_graph_improves_one_vertex_again_and_again() {
    let graph = "N in 2..1e5, M in 1..1e5\nrepeat M: u v in 1..N, w in 0..1e9";
    assert_comes_up(graph, 600, |case| {
        let edges: Vec<(i64, i64, i64)> = case.rounds("u");
        edges.iter().any(|&(_, hub, _)| {
            let weights: Vec<_> =
                edges.iter().filter(|edge| edge.1 == hub).map(|edge| edge.2).collect();
            let out = edges.iter().filter(|edge| edge.0 == hub).count();
            weights.len() > 20 && out > 20 && weights.is_sorted_by(|a, b| a > b)
        })
    });
}
