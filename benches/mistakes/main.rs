//! How many planted mistakes `banrye stress` finds from the input description alone, and how soon.
//!
//! ```text
//! cargo bench --bench mistakes                      # all that are not held out
//! cargo bench --bench mistakes -- maze --seeds 5    # one problem, from five seeds
//! cargo bench --bench mistakes -- --baseline        # beside small random values
//! cargo bench --bench mistakes -- --correct         # no false counterexamples
//! ```
//!
//! Each folder under `problems/` holds an `input.spec`, a `correct.cpp` and model-written mistakes,
//! each stated as edits to that file and model-labelled with its kind. A third of them are in
//! `held_out.toml`: do not read or run those while tuning. Where a mistake is tested against
//! `brute.cpp`, the search has to make do with a reference that answers only small inputs.

mod corpus;
mod stress;
mod tally;

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use clap::Parser;

use corpus::{BRUTE, CORRECT, Mistake, Problem, SMALL, Set};
use stress::{Report, Search, Subject};
use tally::Tally;

const NAME_WIDTH: usize = 48;

/// Runs `banrye stress` on wrong solutions, and counts what it finds.
#[derive(Parser)]
#[command(bin_name = "cargo bench --bench mistakes --")]
struct Options {
    /// Run only those whose name, `problem/mistake`, contains this
    filter: Option<String>,
    /// Search from each of the seeds 1 to N
    #[arg(long, value_name = "N", default_value_t = 3)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    seeds: u64,
    /// The time allowed for each search
    #[arg(long, value_name = "SECONDS", default_value_t = 10.0)]
    time: f64,
    /// Run only the held-out mistakes, which are otherwise left out
    #[arg(long, group = "subjects")]
    held_out: bool,
    /// Run the held-out mistakes as well
    #[arg(long, group = "subjects")]
    all: bool,
    /// Run the right solutions, and fail on any counterexample
    #[arg(long, group = "subjects")]
    correct: bool,
    /// Also search with small random values, from the first seed
    #[arg(long, conflicts_with = "correct")]
    baseline: bool,
    /// Passed by `cargo bench`, and not by `cargo test`
    #[arg(long, hide = true)]
    bench: bool,
}

impl Options {
    fn sets(&self) -> &'static [Set] {
        match (self.all, self.held_out) {
            (true, _) => &[Set::Open, Set::HeldOut],
            (_, true) => &[Set::HeldOut],
            _ => &[Set::Open],
        }
    }

    fn selects(&self, subject: &Subject) -> bool {
        self.filter.as_ref().is_none_or(|filter| subject.name.contains(filter))
    }

    fn search(&self) -> Search {
        Search { seconds: self.time, is_baseline: false }
    }
}

fn main() -> Result<()> {
    let problems = corpus::problems()?;
    // `cargo test --benches` passes options meant for libtest, and should not take minutes.
    if !std::env::args().any(|argument| argument == "--bench") {
        let count = wrong_solutions(&problems, &[Set::Open, Set::HeldOut])?.len();
        println!("the edits of all {count} mistakes apply");
        return Ok(());
    }
    let options = Options::parse();
    if options.correct { check_correct(&problems, &options) } else { measure(&problems, &options) }
}

fn subject(problem: &Problem, name: &str, source: String, reference: &str) -> Subject {
    Subject {
        name: format!("{}/{name}", problem.name),
        source,
        spec: problem.folder.join("input.spec"),
        reference: problem.folder.join(reference),
        small_generator: problem.folder.join(SMALL),
    }
}

fn wrong_solutions(problems: &[Problem], sets: &[Set]) -> Result<Vec<(Subject, Mistake)>> {
    let mut solutions = Vec::new();
    for problem in problems {
        for &set in sets {
            for mistake in problem.mistakes(set)? {
                let source = mistake
                    .apply(&problem.correct)
                    .with_context(|| format!("in {}/{}", problem.name, mistake.name))?;
                let reference = mistake.against.as_deref().unwrap_or(CORRECT);
                solutions.push((subject(problem, &mistake.name, source, reference), mistake));
            }
        }
    }
    Ok(solutions)
}

/// Searches once. An error is shown at once but ends nothing: a whole run is long.
fn attempt(search: &Search, subject: &Subject, seed: u64) -> Result<Report> {
    search.run(subject, seed).inspect_err(|error| {
        eprintln!("error: {}, seed {seed}: {error:#}", subject.name);
    })
}

fn print_row(name: &str, label: &str, result: &str) {
    println!("{name:NAME_WIDTH$} {label:12} {result}");
}

/// The results for one mistake, over all seeds.
struct Row {
    name: String,
    mistake: Mistake,
    tally: Tally,
    baseline: Tally,
}

fn measure(problems: &[Problem], options: &Options) -> Result<()> {
    let mut solutions = wrong_solutions(problems, options.sets())?;
    solutions.retain(|(subject, _)| options.selects(subject));
    ensure!(!solutions.is_empty(), "no mistake matches the filter");
    let search = options.search();

    print_row("mistake", "kind", "found");
    let mut rows = Vec::new();
    for (subject, mistake) in solutions {
        let mut tally = Tally::default();
        for seed in 1..=options.seeds {
            tally.record(&search, &attempt(&search, &subject, seed));
        }
        let (mut baseline, mut result) = (Tally::default(), tally.cell());
        if options.baseline {
            let small = Search { is_baseline: true, ..search };
            baseline.record(&small, &attempt(&small, &subject, 1));
            result = format!("{result:28} baseline {}", baseline.cell());
        }
        print_row(&subject.name, &mistake.kind, &result);
        rows.push(Row { name: subject.name, mistake, tally, baseline });
    }

    print_misses(&rows, &search);
    print_totals(&rows);
    let errors: usize = rows.iter().map(|row| row.tally.errors + row.baseline.errors).sum();
    ensure!(errors == 0, "searches that could not run: {errors}");
    Ok(())
}

fn print_misses(rows: &[Row], search: &Search) {
    let mut missed = rows.iter().filter(|row| row.tally.missed > 0).peekable();
    if missed.peek().is_some() {
        println!("\nmissed in {} s", search.seconds);
    }
    for row in missed {
        println!("  {}: {}", row.name, row.mistake.why);
    }
}

fn print_totals(rows: &[Row]) {
    let (mut kinds, mut all, mut baseline) = (BTreeMap::new(), Tally::default(), Tally::default());
    for row in rows {
        kinds.entry(row.mistake.kind.as_str()).or_insert_with(Tally::default).merge(&row.tally);
        all.merge(&row.tally);
        baseline.merge(&row.baseline);
    }
    println!("\n{:14}{}", "", Tally::HEADINGS);
    let totals = kinds.into_iter().chain([("all", all), ("baseline", baseline)]);
    for (name, total) in totals.filter(|(_, total)| total.runs() > 0) {
        println!("  {name:12}{}", total.totals());
    }
}

/// Tests each right solution against itself and against its brute force, if it has one.
fn check_correct(problems: &[Problem], options: &Options) -> Result<()> {
    let mut subjects = Vec::new();
    for problem in problems {
        for reference in [CORRECT, BRUTE] {
            let name = format!("{CORRECT} against {reference}");
            subjects.push(subject(problem, &name, problem.correct.clone(), reference));
        }
    }
    subjects.retain(|subject| subject.reference.exists() && options.selects(subject));
    ensure!(!subjects.is_empty(), "no problem matches the filter");

    let search = options.search();
    let (mut runs, mut failures) = (0, 0);
    for subject in &subjects {
        for seed in 1..=options.seeds {
            let (has_failed, result) = match attempt(&search, subject, seed) {
                Ok(Report { counterexample: Some(found), verdict, .. }) => {
                    let start: String = found.input.chars().take(200).collect();
                    (true, format!("FALSE {verdict} on the input that starts {start:?}"))
                }
                Ok(Report { reason: Some(reason), compared, .. }) => {
                    (false, format!("inconclusive after {compared} cases: {reason}"))
                }
                Ok(Report { compared, .. }) => {
                    (false, format!("no counterexample in {compared} cases"))
                }
                Err(_) => (true, "error".to_owned()),
            };
            print_row(&subject.name, &format!("seed {seed}"), &result);
            runs += 1;
            failures += usize::from(has_failed);
        }
    }
    ensure!(
        failures == 0,
        "{failures} of {runs} searches blamed a right solution or could not run"
    );
    println!("\nno counterexample in {runs} searches");
    Ok(())
}
