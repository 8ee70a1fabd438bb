//! A data structure against a plain `Vec`: a segment tree that adds to a range and sums a range.

use banrye::{Case, Problem};

const INPUT: &str = r#"
N Q in 1..300
A[N] in -1e9..1e9
repeat Q:
  | op = "add", l in 0..N-1, r in l+1..N, x in -1e9..1e9
  | op = "sum", l in 0..N-1, r in l+1..N
"#;

#[derive(serde::Deserialize)]
enum Operation {
    Add { l: usize, r: usize, x: i64 },
    Sum { l: usize, r: usize },
}

trait RangeSums {
    fn new(values: &[i64]) -> Self;
    fn add(&mut self, l: usize, r: usize, x: i64);
    fn sum(&self, l: usize, r: usize) -> i64;
}

impl RangeSums for Vec<i64> {
    fn new(values: &[i64]) -> Self {
        values.to_vec()
    }

    fn add(&mut self, l: usize, r: usize, x: i64) {
        self[l..r].iter_mut().for_each(|value| *value += x);
    }

    fn sum(&self, l: usize, r: usize) -> i64 {
        self[l..r].iter().sum()
    }
}

struct SegmentTree {
    len: usize,
    sum: i64,
    /// Added to every value here, but not to the halves.
    added: i64,
    halves: Option<Box<[SegmentTree; 2]>>,
}

impl RangeSums for SegmentTree {
    fn new(values: &[i64]) -> Self {
        let (left, right) = values.split_at(values.len() / 2);
        let halves = (values.len() > 1).then(|| Box::new([Self::new(left), Self::new(right)]));
        Self { len: values.len(), sum: values.iter().sum(), added: 0, halves }
    }

    fn add(&mut self, l: usize, r: usize, x: i64) {
        self.sum += x * (r - l) as i64;
        match self.halves.as_deref_mut() {
            _ if l == r => {}
            Some([left, right]) if r - l < self.len => {
                left.add(l.min(left.len), r.min(left.len), x);
                right.add(l.saturating_sub(left.len), r.saturating_sub(left.len), x);
            }
            _ => self.added += x,
        }
    }

    fn sum(&self, l: usize, r: usize) -> i64 {
        match self.halves.as_deref() {
            _ if l == r => 0,
            Some([left, right]) if r - l < self.len => {
                self.added * (r - l) as i64
                    + left.sum(l.min(left.len), r.min(left.len))
                    + right.sum(l.saturating_sub(left.len), r.saturating_sub(left.len))
            }
            _ => self.sum,
        }
    }
}

/// One line for each sum.
fn answers<T: RangeSums>(case: &Case) -> String {
    let (mut sums, mut answers) = (T::new(&case.ints("A")), String::new());
    for operation in case.rounds("op") {
        match operation {
            Operation::Add { l, r, x } => sums.add(l, r, x),
            Operation::Sum { l, r } => answers += &format!("{}\n", sums.sum(l, r)),
        }
    }
    answers
}

/// `cargo fuzz run -s none segment_tree` fuzzes it too.
pub fn problem() -> Problem {
    Problem::new("segment_tree", INPUT, answers::<Vec<i64>>, answers::<SegmentTree>)
}

fn main() {
    problem().test(1, 10_000);
    println!("no counterexample in 10,000 cases");
}

#[test]
fn a_seeded_search_finds_no_difference() {
    problem().test(1, 2000);
}

#[test]
fn quickcheck_finds_no_difference() {
    quickcheck::quickcheck(problem());
}
