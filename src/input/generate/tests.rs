use std::cell::Cell;
use std::collections::BTreeSet;

use super::*;
use crate::input::case::Strictness;
use crate::input::description::Number;

/// Between them, these use every form and every rule. Random draws would hardly ever meet most.
pub const DESCRIPTIONS: [&str; 67] = [
    "N in 1..300\nA[N] in -1e9..1e9\nwhere sorted(-A), distinct(A)",
    "N in 1..300\nP[N] in 1..N\nwhere permutation(P)",
    "N in 2..300\nP[N] in 1..N\nwhere permutation(P), P != index(P)",
    "N in 1..17\nA[N][N] in 1..N*N\nwhere permutation(A)",
    "N in 1..200, S in 0..1000\nA[N] in 1..9\nwhere sum(A) = S",
    "N in 1..40\nA[N] in 1..100\nwhere distinct(A), sum(A) <= 900",
    "N in 1..300\nA[N] in 1..1000\nwhere A % 7 = 3",
    "N in 2..300\nwhere N % 2 = 0\nS[N] in [()]\nwhere 2 * count(S, \"(\") = N",
    "S[2..300] in [ab]\nwhere count(S, \"a\") * 2 = len(S)",
    "N in 1..40\nW[N][1..3] in [a-d]\nwhere distinct(W), sorted(W)",
    "N in 1..60\nrepeat N: W[1..4] in [a-c], k in 1..9\nwhere distinct(W), sorted(W)",
    "N in 1..300\nrepeat N-1: u v in 1..N, w in 1..1e9\nwhere tree(u, v)",
    "N in 1..300\nrepeat N-1: u in 0..N-1, v in u+1..N-1\nwhere tree(u, v)",
    "N in 2..25, M in 1..300\nrepeat M: u v in 1..N\nwhere simple(u, v), connected(u, v)",
    "N in 1..25, M in 0..300\nrepeat M: u v in 1..N\nwhere dag(u, v), distinct(u, v)",
    "N in 2..18, M in 1..300\nrepeat M: u v in 1..N\nwhere u != v, distinct(u, v), reachable(u, v, 1, N)",
    "N in 1..300\nP[N] in 0..N\nwhere dag(index(P), P), count(P, 0) = 1",
    "N in 2..300\nrepeat N-1 as i: p in 1..i",
    "N in 1..20, K in 1..300\nrepeat K: r c in 1..N\nwhere distinct(r, c)",
    "N in 1..200\nrepeat N: l r in 0..1000\nwhere l < r, sorted(l, -r)",
    "R C in 1..20\nG[R][C] in [.#SE]\nwhere border(G) = \"#\", walk(G, \"S\", \"E\", \"#\")",
    "R C in 1..20\nG[R][C] in 0..1\nwhere walk(G, (1, 1), (R, C), 0), G[1][1] = 1",
    "R C in 3..20\nr in 1..R, c in 1..C\nG[R][C] in 0..2\nwhere border(G) = 1, G[r][c] = 0",
    "R C in 3..20\nG[R][C] in 0..9\nwhere border(G) != 0",
    "N in 1..20\nD[N][N] in 0..99\nwhere symmetric(D), diagonal(D) = 0, count(D, 0) = N",
    "T in 1..50\nrepeat T:\n  N in 1..300\n  A[N] in 0..9\nwhere sum(N) <= 300",
    "T in 1..9\nrepeat T:\n  R C in 1..20\n  G[R][C] in [ab]\nwhere sum(R * C) <= 400",
    "T in 1..50\nrepeat T: S[1..300] in [a-z]\nwhere count(S) <= 300",
    "N in 1..100, K in 1..N\nrepeat K: k in 1..N, A[k] in 1..N\nwhere permutation(A)",
    "N Q in 1..100\nrepeat Q:\n  | op = \"set\", i in 1..N, x in -5..5\n  | op = \"ask\", l in 1..N, r in l..N\nwhere count(op, \"ask\") >= 1, x != 0",
    "repeat 1..100 until \"0 0\": a b in 0..2",
    "repeat 1..100 until eof:\n  | x in 1..9\n  | A[1..3] in 5..20",
    "n in -10^40..10^40, m in 1..2^64\nA[3] in -2^63..2^63-1\nwhere n != 0, sorted(A), distinct(A)",
    "N in 1..50\nP[N] in 0.001..0.999 decimals 1..5\nwhere sorted(P)",
    "A[20] in 1..1e9\nx in 1..1e9, k in 1..1e6\nwhere count(A, x) >= 1, k % 1000 = 0",
    "k in 0..3, S[k] in [가-힣], T[0..9] in [a ]\nblank",
    "Q in 1..300\nlet size = 0\nrepeat Q:\n  | t = 1, x in 1..1e9 then size = size + 1\n  | t = 2 if size > 0 then size = size - 1\n  | t = 3, k in 1..size",
    "N in 1..300\nlet end = 0\nrepeat N: l in end+1..1000, r in l..1000 then end = r",
    "M in 1..300, N in 1..300\nlet last = M+1\nrepeat N: x in 1..M if x < last then last = x",
    "let live = {}\nrepeat 1..300 until eof:\n  | op = \"add\", x in 1..1e9 if x not in live then live = live + {x}\n  | op = \"del\", x in live then live = live - {x}",
    "N in 1..300\nlet seen = {}\nrepeat N: x in 1..N if x not in seen then seen = seen + {x}",
    "N in 1..300\nlet free = {1..N}\nrepeat N: x in free then free = free - {x}",
    "N in 1..150\nlet depth = 0\nrepeat 2*N:\n  | a = \"in\" then depth = depth + 1\n  | a = \"out\" if depth > 0 then depth = depth - 1\n  | a = \"out too\" if depth > 0 then depth = depth - 1\nwhere depth = 0",
    "N in 1..300, B in 1..1000\nlet left = B\nrepeat N: x in 1..left then left = left - x",
    "Q in 1..300\nlet size = {}\nrepeat Q as i:\n  | op = 0, t in -1..i-2 then size[i-1] = size[t] + 1\n  | op = 1, t in size then size[i-1] = size[t] - 1",
    "let inside = {}\nrepeat 1..99 until eof:\n  | name[1..5] in [a-z], op = \"enter\" if name not in inside then inside = inside + {name}\n  | name in inside, op = \"leave\" then inside = inside - {name}",
    "N Q in 1..100\nA[N] in 1..1e9\nB[Q] in A\nrepeat Q: x in A, y in 1..1e9\nwhere y in A",
    "N in 1..50\nW[N][1..6] in [a-z]\nrepeat 1..50 until eof: w in W",
    "N in 1..200, p in 2..1e9\nA[N] in 2..1e6\nwhere prime(p), prime(A), distinct(A)",
    "N in 1..99\nrepeat N: a b in 1..1e9\nwhere gcd(a, b) = 1, not a = b",
    "T in 1..20\nrepeat T: S[2..60] in [()[\\]]\nwhere balanced(S)",
    "N in 1..300\nS[N] in [()]\nU[N] in [(x)]\nwhere balanced(S), balanced(U)",
    "K in 1..50, repeat K across: w[1..10] in [a-z]\nrepeat 1..9 across: x y in 1..K",
    "N in 1..50\nrepeat N: h in 0..23 digits 2 & \":\" & m in 0..59 digits 2, \"#\" & c in [A-G] & o in 1..99",
    "N in 1..300\nA[N] B[N] in [a-z]\nwhere count(A != B) <= 1",
    "N in 2..300\nA[N] in 1..3\nwhere A[2..N] != A[1..N-1]",
    "N in 9..300\nA[N] in 1..1e9\nwhere count(A > 5) = 2",
    "S[3..99] in [a-z]\nlet n = len(S) / 3\nwhere len(S) % 3 = 0, count(S[1..n] != S[n+1..2*n] or S[1..n] != S[2*n+1..3*n]) <= 1",
    "T in 1..50\nrepeat T: s[1..300] t[1..300] in [a-z]\nwhere sum(len(s) + len(t)) <= 300",
    "R C in 3..20\nG[R][C] in [.#]\nwhere connected(G, \"#\"), border(G) = \".\", count(G, \"#\") >= 1",
    "N in 3..100\nrepeat N: x y in -1000..1000\nwhere convex(x, y), counterclockwise(x, y)",
    "N in 3..200\nrepeat N: x y in 0..100\nwhere polygon(x, y)",
    "N in 1..100\nrepeat N: x y in 0..200\nwhere noncollinear(x, y)",
    "n in 2..50, m in 0..200\nrepeat m: l in -n..n, r in l..n, y in 1..n-1\nwhere disjoint(l, r, y)",
    "n in 1..300\nP[n-1] in 1..n\nside[n-1] in {\"L\", \"R\"}\nwhere P <= index(P), distinct(P, side)",
    "N M in 1..3\nlet s = {1..3}\nwhere M in s",
    "T in 1..20\nrepeat T:\n  t in 1..2\n  repeat count(t = 2): x in 1..9",
];

pub fn generator(source: &str) -> Generator {
    Generator::new(&Description::parse(source).unwrap())
}

/// Cases of every class in turn. A discard is `None`.
pub fn cases(generator: &Generator, count: u64) -> impl Iterator<Item = Option<Case>> {
    (0..count).map(|seed| {
        let entropy = &mut Entropy::seeded(seed);
        let scale = generator.scale(entropy, seed as usize % generator.classes.len());
        generator.generate(entropy, &scale).ok().map(|generated| generated.case)
    })
}

pub fn assert_valid(case: &Case) {
    let text = case.to_bytes();
    match case.description().read_as(&text, Strictness::Canonical) {
        Ok(read) => assert_eq!(read.to_bytes(), text),
        Err(error) => panic!("{error}\n{:?}\n{case}", case.description()),
    }
}

#[test]
fn every_case_is_valid_and_none_is_discarded() {
    for source in DESCRIPTIONS {
        let generator = generator(source);
        for case in cases(&generator, 400) {
            assert_valid(&case.unwrap_or_else(|| panic!("a discard for\n{source}")));
        }
    }
}

#[test]
fn both_ends_of_every_bound_are_reached() {
    for source in
        [DESCRIPTIONS[0], DESCRIPTIONS[11], DESCRIPTIONS[22], DESCRIPTIONS[25], DESCRIPTIONS[29]]
    {
        let generator = generator(source);
        let cases: Vec<Case> = cases(&generator, 2000).flatten().collect();
        for (var, variable) in generator
            .description
            .syntax()
            .variables
            .iter()
            .enumerate()
            .filter(|(_, variable)| variable.is_numeric())
        {
            let values: BTreeSet<i64> =
                cases.iter().flat_map(|case| case.ints(&variable.name).into_owned()).collect();
            let reached = (*values.first().unwrap(), *values.last().unwrap());
            assert_eq!(
                reached,
                generator.plan.ranges[var].saturate(),
                "{} in\n{source}",
                variable.name
            );
        }
    }
}

#[test]
fn numbers_of_any_size_reach_their_bounds_and_vary_in_between() {
    let generator = generator("n in 1..10^100");
    let numbers: BTreeSet<Number> =
        cases(&generator, 500).flatten().map(|case| case.value(0, 0)).collect();
    assert_eq!(
        (numbers.first().unwrap().to_string(), numbers.last().unwrap().to_string().len()),
        ("1".to_owned(), 101)
    );
    assert!(
        numbers.iter().map(|number| number.to_string().len()).collect::<BTreeSet<_>>().len() > 20
    );
}

#[test]
fn hidden_bounds_are_worked_out() {
    let generator =
        generator("R C in 1..100\nA[R][C] in 0..1\nwhere border(A) = 0, count(A, 1) >= 1");
    assert_eq!(generator.plan.ranges[0].saturate(), (3, 100));
}

fn largest(source: &str) -> Generated {
    generator(source)
        .generate(&mut Entropy::seeded(1), &Scale::new(MAX_VALUES, Aim::Largest))
        .unwrap()
}

#[test]
fn the_largest_case_has_the_largest_sizes() {
    let graph = largest(DESCRIPTIONS[13]);
    assert_eq!((graph.case.int("N"), graph.case.int("M"), graph.capped), (25, 300, false));
    assert_eq!(largest(DESCRIPTIONS[25]).case.ints("N").iter().sum::<i64>(), 300);
    assert_eq!(largest("n in 1..1e18").case.int("n"), 10i64.pow(18));
    for source in DESCRIPTIONS {
        assert_valid(&largest(source).case);
    }
}

#[test]
fn no_case_has_more_than_ten_million_values() {
    let Generated { case, capped, .. } = largest("R C in 1..1e5\nA[R][C] in [a]");
    assert!(capped && (9_900_000..=10_000_000).contains(&case.size()));
}

#[test]
fn what_stands_in_the_way_is_named() {
    for (source, obstacle) in [
        ("N in 5..9\nA[N] in 1..3\nwhere distinct(A)", "distinct(A)"),
        ("N in 3..9\nrepeat N: u v in 1..N\nwhere tree(u, v)", "tree(u, v)"),
        ("a b in 1..1e9\nwhere a > 0, a * a = 2 * b * b", "a * a = 2 * b * b"),
        ("N in 1..9, M in N+9..9", "N+9..9"),
    ] {
        let generator = generator(source);
        let Err(Discard(span)) = generator.any(Unstructured::new(&[])) else {
            panic!("a case for {source}")
        };
        assert_eq!(generator.description.syntax().text(&span), obstacle);
    }
}

#[test]
fn the_listing_has_every_small_case_once() {
    // Cayley's formula counts the trees; each edge can also be turned round, and put anywhere.
    let trees = 1 + 2 + 3 * 4 * 2 + 16 * 8 * 6;
    for (source, count) in [
        ("N in 1..4\nrepeat N-1: u v in 1..N\nwhere tree(u, v)", trees),
        ("S[0..3] in [ab]", 15),
        ("R C in 1..4\nA[R][C] in 0..1\nwhere border(A) = 0", 12 + 2 + 4 + 4 + 16),
    ] {
        let generator = generator(source);
        let mut listing = Listing::new(&generator);
        let cases: Vec<Case> = listing.by_ref().flatten().collect();
        assert!(cases.is_sorted_by_key(Case::size));
        assert_eq!(
            (cases.len(), cases.iter().map(Case::to_string).collect::<BTreeSet<_>>().len()),
            (count, count),
            "{source}"
        );
        assert!(listing.listed.is_finished && !listing.listed.is_partial);
    }
}

#[test]
fn a_listing_widens_until_nothing_is_left_out() {
    for (source, count) in [
        ("n in 1..1000", 1000),
        ("a b in 1..30", 900),
        ("n in -200..-1", 200),
        ("x in -1..1 decimals 1..2", 21 + 201),
        ("n in 10^30..10^30+99", 100),
        ("n in 1..2\nA[n] in 0..19", 20 + 400),
    ] {
        let generator = generator(source);
        let (mut listing, mut seen) = (Listing::new(&generator), BTreeSet::new());
        while let Some(case) = listing.next() {
            seen.extend(case.as_ref().map(Case::to_string));
            let Listed { cases, is_partial, is_finished, .. } = listing.listed;
            assert!(cases <= seen.len() as u64 && !(is_partial && is_finished), "{source}");
        }
        assert_eq!((seen.len() as u64, listing.listed.cases), (count, count), "{source}");
        assert!(listing.listed.is_finished);
    }
}

#[test]
fn a_listing_that_leaves_numbers_out_says_so() {
    let generator = generator("n in 1..1e18");
    let mut listing = Listing::new(&generator);
    assert_eq!(listing.by_ref().flatten().take(100).count(), 100);
    assert_eq!(
        listing.listed,
        Listed { cases: 48, values: 1, is_partial: true, is_finished: false }
    );
}

#[test]
fn slow_generation_ends_at_the_first_poll_that_says_late() {
    for source in [
        "G[300][300] in [#]\nrepeat 9:\n  r c in 1..300\n  where G[r][c] = \".\"",
        "A[1e5] in 1..9\nrepeat 1e5:\n  x in 1..9\n  where x <= sum(A)",
        "A[1e5] in 1..9\nrepeat 1e5: x in 1..9, y in x..sum(A)",
        "A[1e5] in 1..9\nrepeat 1e5..2e5 until eof: x in 1..sum(A)",
    ] {
        let polls = Cell::new(0);
        let is_late = || polls.replace(polls.get() + 1) >= 20;
        let scale = Scale::new(MAX_VALUES, Aim::Largest);
        let generated = generator(source).generate_until(&mut Entropy::seeded(1), &scale, &is_late);
        assert!(generated.is_err() && polls.get() == 21, "{source}");
    }
}

#[test]
fn quick_rounds_seldom_poll() {
    let generator = generator("N in 1..1e4\nrepeat N: l r in 1..1e9\nwhere l < r");
    let polls = Cell::new(0);
    let is_late = || polls.replace(polls.get() + 1) == u64::MAX;
    let scale = Scale::new(MAX_VALUES, Aim::Largest);
    generator.generate_until(&mut Entropy::seeded(1), &scale, &is_late).unwrap();
    assert!((1..300).contains(&polls.get()), "{polls:?}");
}

/// Cases in which every variable but the sizes has this cap. A discard is `None`.
fn capped_cases(generator: &Generator, cap: u64, count: u64) -> Vec<Option<Case>> {
    let mut caps = Measure::filled(generator.description.syntax(), u64::MAX);
    for (var, _) in generator.plan.roles.iter().enumerate().filter(|(_, role)| !role.is_size()) {
        caps[Axis::Magnitude(var)] = cap;
    }
    let case = |seed: u64| {
        let aim = [Aim::Varied, Aim::Uniform][seed as usize % 2];
        let scale =
            Scale { caps: Some(caps.clone()), ..Scale::new(generator.least_values + 30, aim) };
        generator.generate(&mut Entropy::seeded(seed), &scale).ok().map(|generated| generated.case)
    };
    (0..count).map(case).collect()
}

#[test]
fn small_caps_leave_valid_and_varied_cases() {
    let more = [
        "A[10] in 1..1e9\nwhere sorted(A), distinct(A)",
        "A[10] in -1e9..-1\nwhere sorted(A), distinct(A)",
        "A[10] in 1..10^30\nwhere distinct(A)",
        "repeat 20: r c in 1..1e9\nwhere distinct(r, c)",
        "A[9] in 1..1e9\nwhere sum(A) = 1000",
        "S[9] in [.#]",
    ];
    for source in DESCRIPTIONS.into_iter().chain(more) {
        for cap in [3, 10, 100] {
            let cases = capped_cases(&generator(source), cap, 40);
            // Uniform draws miss a rare condition with or without a cap.
            let mut varied = cases.iter().step_by(2);
            assert!(varied.all(Option::is_some), "a discard with a cap of {cap} for\n{source}");
            let valid = cases.iter().flatten();
            let texts: BTreeSet<_> =
                valid.inspect(|case| assert_valid(case)).map(Case::to_string).collect();
            assert!(texts.len() >= 7, "{} cases with a cap of {cap} for\n{source}", texts.len());
        }
    }
}

#[test]
fn a_cap_limits_the_magnitude_or_else_the_count_of_values() {
    for (source, expected) in [
        ("N in 1..9", "1 2 3"),
        ("N in -1e9..1", "-1 -2 -3 0 1"),
        ("N in 1000..1e9", "1000 1001 1002"),
        ("N in -10^30..-1000", "-1000 -1001 -1002"),
        ("c in [a-z]", "a b c"),
    ] {
        let cases = capped_cases(&generator(source), 3, 60).into_iter().flatten();
        let values: BTreeSet<_> = cases.map(|case| case.to_string().trim().to_owned()).collect();
        assert_eq!(Vec::from_iter(values).join(" "), expected);
    }
}

#[test]
fn state_and_the_newer_conditions_come_out_at_full_size() {
    let pairs = "N in 1..2e4\nrepeat N: x y in -1e9..1e9\nwhere";
    for source in [
        "N in 1..2e4\nlet end = 0\nrepeat N: l in end+1..2e4, r in l..2e4 then end = r",
        "N in 1..2e4\nlet seen = {}\nrepeat N: x in 1..N if x not in seen then seen = seen + {x}",
        "N in 1..2e4\nlet d = 0\nrepeat N:\n | t = 1 then d = d + 1\n | t = 2 if d > 0 then d = d - 1\nwhere d = 0",
        "N in 1..2e4\nA[N] in 1..1e9\nrepeat N: x in A",
        "N in 1..2e4\nE[1] in 2e4..1e9\nlet p = 0\nrepeat N: z in p+1..1e9 then p = z\nwhere p = E[1]",
        "N in 1..2e4\nA[N] in 1..1e6\nwhere prime(A), distinct(A)",
        "N in 1..2e4\nS[N] in [()]\nwhere balanced(S)",
        "N in 1..2e4\nA[N] B[N] in [a-z]\nwhere count(A != B) = 7",
        "N in 1..2e4\nP[N-1] in 1..N\nside[N-1] in {\"L\", \"R\"}\nwhere P <= index(P), distinct(P, side)",
        "N in 1..2e4\nrepeat N: l r in 1..5e4\nwhere l < r, disjoint(l, r)",
        &format!("{pairs} convex(x, y)"),
        &format!("{pairs} clockwise(x, y)"),
    ] {
        let generator = generator(source);
        for seed in 0..4 {
            let scale = Scale::new(MAX_VALUES, Aim::Largest);
            let case = generator.generate(&mut Entropy::seeded(seed), &scale).expect(source).case;
            assert_eq!(case.int("N"), 20_000, "{source}");
            assert_valid(&case);
        }
    }
    let strings = largest("T in 1..1e4\nrepeat T: s[1..2e5] in [a-z]\nwhere sum(len(s)) <= 2e5");
    assert!((190_000..=200_001).contains(&strings.case.size()));
}

#[test]
fn a_rising_state_is_spread_over_all_the_rounds() {
    let generator =
        generator("let end = 0\nrepeat 1000: l in end+1..1e9, r in l..1e9 then end = r");
    let scale = Scale::new(MAX_VALUES, Aim::Uniform);
    let ends = generator.generate(&mut Entropy::seeded(1), &scale).unwrap().case.ints("r").to_vec();
    assert!((4e8..6e8).contains(&(ends[499] as f64)) && ends[999] > 990_000_000, "{ends:?}");
}

#[test]
fn tests_that_nothing_bounds_are_as_many_as_a_judge_might_have() {
    let generator = generator("repeat until eof: n in 1..2, A[n] in 1..9");
    let tests = |seed| {
        let scale = Scale::new(500_000, Aim::Largest);
        generator.generate(&mut Entropy::seeded(seed), &scale).unwrap().case.round_count(1)
    };
    assert_eq!((0..8).map(tests).max(), Some(100_000));
}
