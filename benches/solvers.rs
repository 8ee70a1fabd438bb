//! Times the optimized solvers against a plain BFS, on the same full-size boards in one run.

use std::fmt::Debug;
use std::hint::black_box;
use std::time::{Duration, Instant};

use banrye::builtin::{cheese, garden};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus, seq::SliceRandom};

const CHEESE_SIDE: usize = 100;
const GARDEN_SIDE: usize = 50;
/// The fastest round counts, since other work on the machine can only add time.
const ROUNDS: usize = 3;

fn main() {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(1);
    println!("{:<36}{:>14}{:>14}{:>9}", "Boards", "BFS µs", "Optimized µs", "Ratio");

    for (name, density) in [("5 to 100%", 0.05..=1.0), ("50%", 0.5..=0.5), ("solid", 1.0..=1.0)] {
        let boards: Vec<_> = (0..200)
            .map(|_| {
                let density = rng.random_range(density.clone());
                random_cheese(rng, density)
            })
            .collect();
        compare(
            &format!("Cheese, {name}"),
            &boards,
            |cells| cheese_by_bfs(cells),
            |cells| cheese::solve(CHEESE_SIDE, cells),
        );
    }

    for (name, fewest_spots) in [("10 spots", 10), ("2 to 10 spots", 2)] {
        let mut gardens = Vec::new();
        for green in 1..=5 {
            for red in 1..=5 {
                let spots = rng.random_range(fewest_spots.max(green + red)..=10);
                gardens.push((random_garden(rng, spots), green, red));
            }
        }
        compare(
            &format!("Garden, every G and R, {name}"),
            &gardens,
            |(cells, green, red)| garden_by_bfs(cells, *green, *red),
            |(cells, green, red)| garden::solve(GARDEN_SIDE, cells, *green, *red),
        );
    }
}

fn compare<B, A: PartialEq + Debug>(
    name: &str,
    boards: &[B],
    bfs: impl Fn(&B) -> A,
    optimized: impl Fn(&B) -> A,
) {
    let time = |solve: &dyn Fn(&B) -> A| {
        let (mut fastest, mut answers) = (Duration::MAX, Vec::new());
        for _ in 0..ROUNDS {
            let start = Instant::now();
            answers = black_box(boards).iter().map(solve).collect();
            fastest = fastest.min(start.elapsed());
        }
        (fastest.as_secs_f64() * 1e6 / boards.len() as f64, answers)
    };
    let ((slow, expected), (fast, actual)) = (time(&bfs), time(&optimized));
    assert_eq!(actual, expected, "{name}");
    println!("{name:<36}{slow:>14.1}{fast:>14.1}{:>8.1}x", slow / fast);
}

fn random_cheese(rng: &mut Xoshiro256PlusPlus, density: f64) -> Vec<i64> {
    let inside = |line| (1..CHEESE_SIDE - 1).contains(&line);
    (0..CHEESE_SIDE * CHEESE_SIDE)
        .map(|at| inside(at / CHEESE_SIDE) && inside(at % CHEESE_SIDE) && rng.random_bool(density))
        .map(i64::from)
        .collect()
}

/// Half to all of it is land. With less, most spots are cut off and there is little to solve.
fn random_garden(rng: &mut Xoshiro256PlusPlus, spots: usize) -> Vec<i64> {
    let mut cells = vec![0; GARDEN_SIDE * GARDEN_SIDE];
    let land = rng.random_range(cells.len() / 2..=cells.len());
    cells[..land].fill(1);
    cells[..spots].fill(2);
    cells.shuffle(rng);
    cells
}

/// A square board inside a ring of `wall`, so that a search needs no test for the edge.
fn walled<T: Copy>(cells: &[i64], side: usize, wall: T, convert: impl Fn(i64) -> T) -> Vec<T> {
    let mut board = vec![wall; (side + 2) * (side + 2)];
    for (walled, row) in board.chunks_mut(side + 2).skip(1).zip(cells.chunks(side)) {
        for (slot, &cell) in walled[1..].iter_mut().zip(row) {
            *slot = convert(cell);
        }
    }
    board
}

/// One search over the whole melt, which visits each cell once.
fn cheese_by_bfs(cells: &[i64]) -> (u32, u32) {
    const WIDTH: usize = CHEESE_SIDE + 2;
    let mut unseen = walled(cells, CHEESE_SIDE, None, |cell| Some(cell == 1));
    let (mut air, mut melting) = (vec![WIDTH + 1], Vec::new());
    let mut answer = (0, 0);
    loop {
        while let Some(at) = air.pop() {
            for side in [at - WIDTH, at - 1, at + 1, at + WIDTH] {
                match unseen[side].take() {
                    Some(true) => melting.push(side),
                    Some(false) => air.push(side),
                    None => {}
                }
            }
        }
        if melting.is_empty() {
            return answer;
        }
        answer = (answer.0 + 1, melting.len() as u32);
        std::mem::swap(&mut air, &mut melting);
    }
}

/// One search for each placement.
fn garden_by_bfs(cells: &[i64], green: usize, red: usize) -> u32 {
    const WIDTH: usize = GARDEN_SIDE + 2;
    // Green is the second of arrival, counted from 1, and red is its negative.
    const DRY: i16 = 0;
    const BLOCKED: i16 = i16::MAX;
    let blank = walled(cells, GARDEN_SIDE, BLOCKED, |cell| if cell == 0 { BLOCKED } else { DRY });
    let is_spot = walled(cells, GARDEN_SIDE, false, |cell| cell == 2);
    let spots: Vec<_> = (0..is_spot.len()).filter(|&at| is_spot[at]).collect();
    let sets = |size| (0..1_u32 << spots.len()).filter(move |set| set.count_ones() == size);
    let (greens, reds): (Vec<_>, Vec<_>) =
        (sets(green as u32).collect(), sets(red as u32).collect());

    let (mut board, mut queue, mut best) = (blank.clone(), vec![0; blank.len()], 0);
    for greens in greens {
        for reds in reds.iter().filter(|&reds| reds & greens == 0) {
            board.copy_from_slice(&blank);
            let (mut head, mut tail, mut flowers) = (0, 0, 0);
            for (bit, &spot) in spots.iter().enumerate() {
                if (greens | reds) >> bit & 1 == 1 {
                    board[spot] = if greens >> bit & 1 == 1 { 1 } else { -1 };
                    queue[tail] = spot;
                    tail += 1;
                }
            }
            while head < tail {
                let at = queue[head];
                head += 1;
                if board[at] == BLOCKED {
                    continue;
                }
                let next = board[at] + board[at].signum();
                for side in [at - WIDTH, at - 1, at + 1, at + WIDTH] {
                    if board[side] == DRY {
                        board[side] = next;
                        queue[tail] = side;
                        tail += 1;
                    } else if board[side] == -next {
                        board[side] = BLOCKED;
                        flowers += 1;
                    }
                }
            }
            best = best.max(flowers);
        }
    }
    best
}
