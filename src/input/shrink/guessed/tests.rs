use std::collections::HashSet;
use std::fmt::Display;

use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

use super::*;

/// Reads a text as strictly as a validator does. `None` is a refusal.
struct StrictLines<'a>(std::str::Lines<'a>);

impl<'a> StrictLines<'a> {
    fn word(&mut self) -> Option<&'a str> {
        self.0.next().filter(|word| !word.is_empty() && !word.contains(' '))
    }

    /// A line of `len` integers from 1 to `most`.
    fn list(&mut self, len: usize, most: usize) -> Option<Vec<usize>> {
        let line = self.0.next()?;
        let list: Vec<usize> =
            line.split_whitespace().map(|token| token.parse().ok()).collect::<Option<_>>()?;
        let is_in_range = list.iter().all(|value| (1..=most).contains(value));
        (list.len() == len && is_in_range && joined(&list) == line).then_some(list)
    }

    fn line<const N: usize>(&mut self, most: usize) -> Option<[usize; N]> {
        self.list(N, most)?.try_into().ok()
    }

    fn lines<const N: usize>(&mut self, len: usize, most: usize) -> Option<Vec<[usize; N]>> {
        (0..len).map(|_| self.line(most)).collect()
    }
}

const BIG: usize = 1_000_000_000;

fn joined(values: impl IntoIterator<Item = impl Display>) -> String {
    values.into_iter().map(|value| value.to_string()).collect::<Vec<_>>().join(" ")
}

fn values(random: &mut Random, len: usize, most: usize) -> Vec<usize> {
    (0..len).map(|_| random.random_range(1..=most)).collect()
}

fn repeated(len: usize, line: impl FnMut(usize) -> String) -> String {
    (0..len).map(line).map(|line| line + "\n").collect()
}

/// Shrinks `input`, where `fails` validates and judges. Returns the result and the attempts made.
fn shrunk(input: &str, fails: impl Fn(&mut StrictLines) -> Option<bool>) -> (String, usize) {
    let judge = |text: &[u8]| {
        let mut reader = StrictLines(str::from_utf8(text).unwrap().lines());
        match fails(&mut reader).filter(|_| reader.0.next().is_none()) {
            Some(true) => Attempt::Fails,
            Some(false) => Attempt::Passes,
            None => Attempt::Invalid,
        }
    };
    assert_eq!(judge(input.as_bytes()), Attempt::Fails);
    let mut seen = HashSet::from([blake3::hash(input.as_bytes())]);
    let result = shrink(input.into(), &mut |text| {
        assert!(seen.insert(blake3::hash(text)), "tried a text twice");
        judge(text)
    });
    (String::from_utf8(result).unwrap(), seen.len() - 1)
}

/// Checks that inputs from several seeds all shrink to one of `minima`, and quickly.
#[track_caller]
fn reaches(
    minima: &[&str],
    input: impl Fn(&mut Random) -> String,
    fails: impl Fn(&mut StrictLines) -> Option<bool>,
) {
    for seed in 0..5 {
        let (result, attempts) = shrunk(&input(&mut Random::seed_from_u64(seed)), &fails);
        assert!(minima.contains(&result.as_str()), "seed {seed} gave {result:?}");
        assert!(attempts < 1000, "seed {seed} took {attempts} attempts");
    }
}

fn array(reader: &mut StrictLines) -> Option<Vec<usize>> {
    let [n] = reader.line(BIG)?;
    reader.list(n, BIG)
}

/// The degree of each vertex of a connected graph without loops and parallel edges.
fn degrees(n: usize, edges: &[[usize; 2]]) -> Option<Vec<usize>> {
    let mut pairs = HashSet::new();
    let mut neighbours = vec![Vec::new(); n + 1];
    for &[a, b] in edges {
        (a != b && pairs.insert([a.min(b), a.max(b)])).then_some(())?;
        neighbours[a].push(b);
        neighbours[b].push(a);
    }
    let (mut reached, mut open) = (HashSet::from([1]), vec![1]);
    while let Some(vertex) = open.pop() {
        open.extend(neighbours[vertex].iter().filter(|&&next| reached.insert(next)));
    }
    (reached.len() == n).then(|| neighbours.iter().map(Vec::len).collect())
}

fn random_tree(random: &mut Random, n: usize) -> Vec<[usize; 2]> {
    let mut names: Vec<_> = (1..=n).collect();
    names.shuffle(random);
    (1..n).map(|child| [names[random.random_range(0..child)], names[child]]).collect()
}

#[test]
fn a_hundred_thousand_values_take_a_few_hundred_attempts() {
    let mut list = values(&mut Random::seed_from_u64(0), 100_000, BIG - 2);
    (list[12_345], list[87_654]) = (BIG, BIG - 1);
    let (result, attempts) = shrunk(&format!("100000\n{}\n", joined(list)), |reader| {
        Some(array(reader)?.iter().filter(|&&value| value >= BIG - 1).count() >= 2)
    });
    assert_eq!(result, "2\n999999999 999999999\n");
    assert!(attempts < 400, "{attempts}");
}

#[test]
fn equal_values_are_lowered_together() {
    reaches(
        &["2\n100 100\n"],
        |random| format!("500\n{}\n", joined(values(random, 500, 5000))),
        |reader| {
            let mut seen = HashSet::new();
            Some(array(reader)?.into_iter().any(|value| value >= 100 && !seen.insert(value)))
        },
    );
}

#[test]
fn a_failure_that_needs_many_values_keeps_just_enough() {
    reaches(
        &[&format!("300\n{}\n", joined([1; 300]))],
        |random| format!("2000\n{}\n", joined(values(random, 2000, BIG))),
        |reader| Some(array(reader)?.len() >= 300),
    );
}

#[test]
fn arrays_of_one_length_shrink_in_step_and_k_stays_within_it() {
    reaches(
        &["2 2\n1 900\n1 900\n", "2 2\n900 1\n900 1\n"],
        |random| "999 700\n".to_owned() + &repeated(2, |_| joined(values(random, 999, 1000))),
        |reader| {
            let [n, k] = reader.line(BIG).filter(|[n, k]| k <= n)?;
            let (a, b) = (reader.list(n, BIG)?, reader.list(n, BIG)?);
            Some(k > 1 && a.into_iter().zip(b).any(|(a, b)| a.min(b) >= 900))
        },
    );
}

#[test]
fn a_permutation_stays_one() {
    reaches(
        &["3\n3 2 1\n"],
        |random| {
            let mut list: Vec<_> = (1..=1000).collect();
            list.shuffle(random);
            format!("1000\n{}\n", joined(list))
        },
        |reader| {
            let list = array(reader)?;
            (1..=list.len()).all(|value| list.contains(&value)).then_some(())?;
            Some(list.windows(3).any(|three| three[0] > three[1] && three[1] > three[2]))
        },
    );
}

#[test]
fn a_square_grid_stays_square() {
    reaches(
        &["2\n1 1\n9 1\n"],
        |random| "60\n".to_owned() + &repeated(60, |_| joined(values(random, 60, 9))),
        |reader| {
            let [n] = reader.line(BIG)?;
            let rows: Vec<_> = (0..n).map(|_| reader.list(n, 9)).collect::<Option<_>>()?;
            Some((0..n).any(|row| rows[row][..row].contains(&9)))
        },
    );
}

#[test]
fn a_grid_of_characters_loses_rows_and_columns() {
    reaches(
        &["2 3\n###\n###\n"],
        |random| {
            let row = |_| (0..40).map(|_| if random.random() { '#' } else { '.' }).collect();
            "40 40\n".to_owned() + &repeated(40, row)
        },
        |reader| {
            let [height, width] = reader.line(BIG)?;
            let is_row = |row: &&str| row.len() == width && row.chars().all(|c| "#.".contains(c));
            let rows = (0..height).map(|_| reader.word().filter(is_row));
            Some(rows.collect::<Option<Vec<_>>>()?[1..].iter().any(|row| row.contains("###")))
        },
    );
}

#[test]
fn queries_follow_the_values_that_they_index() {
    reaches(
        &["2 1\n1 990\n2 1 2\n"],
        |random| {
            let list = joined(values(random, 3000, 1000));
            let query = |index| {
                let mut ends = values(random, 2, 3000);
                ends.sort_unstable();
                format!("{} {}", 1 + index % 2, joined(ends))
            };
            format!("3000 2000\n{list}\n{}", repeated(2000, query))
        },
        |reader| {
            let [n, q] = reader.line(BIG)?;
            let (list, queries) = (reader.list(n, BIG)?, reader.lines(q, BIG)?);
            queries.iter().all(|&[kind, l, r]| kind <= 2 && l <= r && r <= n).then_some(())?;
            Some(queries.iter().any(|&[kind, l, r]| kind == 2 && l < r && list[r - 1] >= 990))
        },
    );
}

#[test]
fn a_tree_stays_a_tree() {
    let fails = |reader: &mut StrictLines| {
        let [n] = reader.line(BIG)?;
        Some(degrees(n, &reader.lines(n - 1, n)?)?.iter().any(|&degree| degree >= 4))
    };
    let edges = random_tree(&mut Random::seed_from_u64(0), 5000);
    let (result, attempts) =
        shrunk(&format!("5000\n{}", repeated(4999, |i| joined(edges[i]))), fails);
    assert!(result.starts_with("5\n") && attempts < 1000, "{result} after {attempts}");
}

#[test]
fn a_tree_is_not_confused_with_as_many_queries() {
    reaches(
        &["2\n1 2\n1\n1 2\n", "2\n1 2\n1\n2 1\n", "2\n2 1\n1\n1 2\n", "2\n2 1\n1\n2 1\n"],
        |random| {
            let edges = random_tree(random, 1000);
            let queries = repeated(1000, |_| joined(values(random, 2, 1000)));
            format!("1000\n{}1000\n{queries}", repeated(999, |edge| joined(edges[edge])))
        },
        |reader| {
            let [n] = reader.line(BIG)?;
            degrees(n, &reader.lines(n - 1, n)?)?;
            let [queries] = reader.line(BIG)?;
            Some(reader.lines(queries, n)?.iter().any(|[a, b]| a != b))
        },
    );
}

#[test]
fn mixed_queries_keep_a_count_for_each_kind() {
    reaches(
        &["1 1\n1 1\n2 990\n", "1 1\n2 990\n1 1\n"],
        |random| {
            let query =
                |index| format!("{} {}", [1, 2, 2][index % 3], random.random_range(1..1000));
            format!("1000 2000\n{}", repeated(3000, query))
        },
        |reader| {
            let [updates, questions] = reader.line(BIG)?;
            let queries = reader.lines(updates + questions, BIG)?;
            let of_kind = |kind| queries.iter().filter(move |[first, _]| *first == kind);
            (of_kind(1).count() == updates && of_kind(2).count() == questions).then_some(())?;
            Some(of_kind(2).any(|&[_, value]| value >= 990))
        },
    );
}

#[test]
fn a_triangle_stays_one() {
    reaches(
        &["2\n1\n999 1\n"],
        |random| "150\n".to_owned() + &repeated(150, |row| joined(values(random, row + 1, 1000))),
        |reader| {
            let [n] = reader.line(BIG)?;
            (1..=n).try_fold(false, |failed, width| {
                Some(failed | reader.list(width, BIG)?[..width - 1].contains(&999))
            })
        },
    );
}

#[test]
fn a_connected_graph_stays_connected_and_simple() {
    let mut edges = random_tree(&mut Random::seed_from_u64(0), 3000);
    let chords = (1..2000).map(|vertex| [vertex, vertex + 1000]);
    let is_new = |&[a, b]: &[usize; 2]| !edges.contains(&[a, b]) && !edges.contains(&[b, a]);
    edges.extend(chords.filter(is_new).collect::<Vec<_>>());
    let input = format!("3000 {}\n{}", edges.len(), repeated(edges.len(), |i| joined(edges[i])));
    let (result, attempts) = shrunk(&input, |reader| {
        let [n, m] = reader.line(BIG)?;
        degrees(n, &reader.lines(m, n)?).map(|_| m >= n)
    });
    assert!(result.starts_with("3 3\n") && attempts < 1000, "{result} after {attempts}");
}

#[test]
fn a_list_of_parents_keeps_its_ancestry() {
    reaches(
        &["4\n1 2 3\n"],
        |random| format!("900\n{}\n", joined((1..900).map(|v| random.random_range(1..=v)))),
        |reader| {
            let [n] = reader.line(BIG)?;
            let mut depths = vec![0];
            for parent in reader.list(n - 1, n)? {
                depths.push(depths.get(parent - 1)? + 1);
            }
            Some(depths.contains(&3))
        },
    );
}

fn tests_of_pairs(random: &mut Random) -> String {
    let mut test = |_| {
        let n = random.random_range(1..30);
        format!("{n}\n{}", repeated(n, |_| joined(values(random, 2, 1000))))
    };
    (0..50).map(&mut test).collect()
}

#[test]
fn one_test_is_picked_out_of_many() {
    reaches(
        &["1\n1\n1 990\n"],
        |random| format!("50\n{}", tests_of_pairs(random)),
        |reader| {
            let [tests] = reader.line(BIG)?;
            (0..tests).try_fold(false, |failed, _| {
                let [n] = reader.line(BIG)?;
                Some(failed | reader.lines(n, BIG)?.iter().any(|&[_, b]| b >= 990))
            })
        },
    );
}

#[test]
fn tests_that_end_in_a_zero_keep_it_and_the_two_that_matter() {
    reaches(
        &["2\n1 1\n1 1\n1\n1 1\n0\n"],
        |random| tests_of_pairs(random) + "0\n",
        |reader| {
            let mut sizes = Vec::new();
            while let n @ 1.. = reader.word()?.parse().ok()? {
                sizes.push(reader.lines::<2>(n, BIG)?.len());
            }
            Some(!sizes.is_sorted())
        },
    );
}

#[test]
fn a_word_loses_whole_characters_and_gets_plainer() {
    reaches(
        &["a반a\n"],
        |random| {
            (0..3000).map(|_| ['x', 'y', '반', '례'][random.random_range(0..4)]).collect::<String>()
                + "\n"
        },
        |reader| {
            let word: Vec<_> = reader.word()?.chars().collect();
            Some(word.windows(3).any(|w| w[0].is_ascii() && w[0] == w[2] && w[1] == '반'))
        },
    );
}

#[test]
fn a_file_saved_on_windows_shrinks_like_a_clean_one() {
    let fails = |reader: &mut StrictLines| Some(array(reader)?.contains(&7));
    assert_eq!(shrunk("3\r\n5 7 9\r\n", fails).0, "1\n7\n");
}

#[test]
fn stop_ends_it_with_the_best_so_far() {
    for limit in (1..60).step_by(7) {
        let mut best = format!("40\n{}\n", joined(1..=40)).into_bytes();
        let mut calls = 0;
        let result = shrink(best.clone(), &mut |text| {
            calls += 1;
            match calls {
                _ if calls >= limit => return Attempt::Stop,
                _ if calls % 5 != 0 => return Attempt::Passes,
                _ => best = text.to_vec(),
            }
            Attempt::Fails
        });
        assert!(result == best && calls <= limit, "{calls} calls of {limit}");
    }
}

#[test]
fn any_text_with_any_verdicts_ends_on_its_last_failure() {
    let pieces = "0|1|1|2|2|3|4|-1|07|a|#.|반|-9223372036854775808|9223372036854775807|4294967295";
    let pieces: Vec<_> = pieces.split('|').collect();
    for seed in 0..30 {
        let mut random = Random::seed_from_u64(seed);
        let variety = random.random_range(4..=pieces.len());
        let mut best = Vec::new();
        for _ in 0..random.random_range(0..20) {
            best.extend(pieces[random.random_range(0..variety)].bytes());
            best.extend([" ", " ", "\n", "\n", "\n\n", ""][random.random_range(0..6)].bytes());
        }
        let result = shrink(best.clone(), &mut |text| {
            assert!(text.len() <= best.len());
            match random.random_range(0..40) {
                0 => best = text.to_vec(),
                1..10 => return Attempt::Passes,
                _ => return Attempt::Invalid,
            }
            Attempt::Fails
        });
        assert_eq!(result, best);
    }
}

#[test]
fn lists_of_neighbours_lose_vertices_and_entries() {
    reaches(
        &["2\n1 1\n2 1 2\n", "2\n1 1\n2 2 1\n", "2\n2 1 2\n1 1\n", "2\n2 2 1\n1 1\n"],
        |random| {
            let line = |_| {
                let len = random.random_range(1..6);
                format!("{len} {}", joined(values(random, len, 300)))
            };
            "300\n".to_owned() + &repeated(300, line)
        },
        |reader| {
            let [n] = reader.line(BIG)?;
            (0..n).try_fold(false, |failed, _| {
                let len = reader.0.clone().next()?.split(' ').count();
                let list = reader.list(len, BIG).filter(|list| list[0] == len - 1)?;
                list[1..].iter().all(|&vertex| vertex <= n).then_some(())?;
                Some(failed | list[1..].windows(2).any(|pair| pair[0] != pair[1]))
            })
        },
    );
}

#[test]
fn bytes_that_no_layout_reads_shrink_as_lines() {
    let input = b"one\ttwo\nthree \xff\x07 four\n\nfive\n".repeat(20);
    let result = shrink(input, &mut |text| match text.windows(2).any(|two| two == b"\xff\x07") {
        true => Attempt::Fails,
        false => Attempt::Passes,
    });
    assert_eq!(result, b"\xff\x07\n");
}
