//! A problem of your own: count the pairs of a list that are out of order.

use banrye::{Case, Problem};

const INPUT: &str = "
N in 1..1e5
A[N] in -1e9..1e9
";

fn every_pair(case: &Case) -> usize {
    let a = case.ints("A");
    (0..a.len()).map(|j| a[..j].iter().filter(|&&earlier| earlier > a[j]).count()).sum()
}

fn by_merging(list: &mut [i64]) -> usize {
    if list.len() < 2 {
        return 0;
    }
    let (left, right) = list.split_at_mut(list.len() / 2);
    let within = by_merging(left) + by_merging(right);
    let across: usize = right.iter().map(|x| left.len() - left.partition_point(|y| y <= x)).sum();
    list.sort();
    within + across
}

/// The reference is quadratic, so cases are kept short.
pub fn problem() -> Problem {
    let solution = |case: &Case| by_merging(&mut case.ints("A").to_vec());
    Problem::new("inversions", INPUT, every_pair, solution).only("N <= 500")
}

fn main() {
    problem().test(1, 10_000);
    println!("no counterexample in 10,000 cases");
}

#[test]
fn merging_counts_every_pair() {
    problem().test(1, 2000);
    quickcheck::quickcheck(problem());
}
