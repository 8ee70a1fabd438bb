//! How many planted mistakes `banrye stress` finds from the input description alone, and how soon.
//!
//! ```text
//! cargo bench --bench mistakes -- --uniform         # beside uniform random generation
//! cargo bench --bench mistakes -- maze --seeds 5    # one problem, from five seeds
//! cargo bench --bench mistakes -- --correct         # no false counterexamples
//! ```
//!
//! Each folder under `problems/` holds an `input.spec`, a `correct.cpp` and six model-written
//! mistakes, each stated as edits to that file and model-labelled shallow or deep. All were written
//! before the search. One of each depth, drawn by lot, is in `held_out.toml`: do not read or run
//! those while tuning. Where a mistake is tested against `brute.cpp`, the search has to make do
//! with a reference that answers only small inputs.

mod corpus;
mod stress;
mod tally;

use anyhow::{Context, Result, ensure};
use clap::Parser;

use corpus::{BRUTE, CORRECT, Depth, Mistake, Problem, Set};
use stress::{Report, Search, Subject};
use tally::Tally;

const NAME_WIDTH: usize = 48;
const CELL_WIDTH: usize = 26;

/// Runs `banrye stress` on wrong solutions, and counts what it finds.
#[derive(Parser)]
#[command(bin_name = "cargo bench --bench mistakes --")]
struct Options {
    /// Run only those whose name, `problem/mistake`, contains this
    filter: Option<String>,
    /// Search from each of the seeds 1 to N
    #[arg(long, value_name = "N", default_value_t = 1)]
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
    /// Switch these search techniques off, separated by commas
    #[arg(long, value_name = "LIST")]
    without: Option<String>,
    /// Add a column for uniform random generation
    #[arg(long)]
    uniform: bool,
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

    fn searches(&self) -> Vec<Search> {
        let heading = match &self.without {
            Some(techniques) => format!("without {techniques}"),
            None => "banrye".to_owned(),
        };
        let seconds = self.time;
        let mut searches = vec![Search { heading, seconds, without: self.without.clone() }];
        if self.uniform {
            searches.push(Search {
                heading: "uniform".into(),
                seconds,
                without: Some("all".into()),
            });
        }
        searches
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
        eprintln!("error: {}, {}, seed {seed}: {error:#}", subject.name, search.heading);
    })
}

fn print_row<'a>(name: &str, label: &str, cells: impl IntoIterator<Item = &'a str>) {
    let cells: String = cells.into_iter().map(|cell| format!(" {cell:CELL_WIDTH$}")).collect();
    println!("{}", format!("{name:NAME_WIDTH$} {label:8}{cells}").trim_end());
}

/// The results for one mistake, with a tally for each search.
struct Row {
    name: String,
    mistake: Mistake,
    tallies: Vec<Tally>,
}

fn measure(problems: &[Problem], options: &Options) -> Result<()> {
    let mut solutions = wrong_solutions(problems, options.sets())?;
    solutions.retain(|(subject, _)| options.selects(subject));
    ensure!(!solutions.is_empty(), "no mistake matches the filter");
    let searches = options.searches();

    print_row("mistake", "depth", searches.iter().map(|search| search.heading.as_str()));
    let mut rows = Vec::new();
    for (subject, mistake) in solutions {
        let over_seeds = |search| {
            let mut tally = Tally::default();
            for seed in 1..=options.seeds {
                tally.record(search, &attempt(search, &subject, seed));
            }
            tally
        };
        let tallies: Vec<Tally> = searches.iter().map(over_seeds).collect();
        let cells: Vec<String> = tallies.iter().map(Tally::cell).collect();
        print_row(&subject.name, mistake.depth.name(), cells.iter().map(String::as_str));
        rows.push(Row { name: subject.name, mistake, tallies });
    }

    print_misses(&rows, &searches[0]);
    print_totals(&rows, &searches);
    let errors: usize = rows.iter().flat_map(|row| &row.tallies).map(|tally| tally.errors).sum();
    ensure!(errors == 0, "searches that could not run: {errors}");
    Ok(())
}

fn print_misses(rows: &[Row], first: &Search) {
    let mut missed = rows.iter().filter(|row| row.tallies[0].missed > 0).peekable();
    if missed.peek().is_some() {
        println!("\nmissed in {} s ({})", first.seconds, first.heading);
    }
    for row in missed {
        println!("  {}: {}", row.name, row.mistake.why);
    }
}

fn print_totals(rows: &[Row], searches: &[Search]) {
    for (column, search) in searches.iter().enumerate() {
        println!("\n{}\n{:10}{}", search.heading, "", Tally::HEADINGS);
        for depth in [Some(Depth::Shallow), Some(Depth::Deep), None] {
            let mut total = Tally::default();
            for row in rows.iter().filter(|row| depth.is_none_or(|d| d == row.mistake.depth)) {
                total.merge(&row.tallies[column]);
            }
            if total.runs() > 0 {
                println!("  {:8}{}", depth.map_or("all", Depth::name), total.totals());
            }
        }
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

    let (mut runs, mut failures) = (0, 0);
    for subject in &subjects {
        for search in &options.searches() {
            for seed in 1..=options.seeds {
                let (passed, result) = match attempt(search, subject, seed) {
                    Ok(Report { counterexample: None, compared, .. }) => {
                        (true, format!("no counterexample in {compared} cases"))
                    }
                    Ok(Report { counterexample: Some(found), verdict, .. }) => {
                        let start: String = found.input.chars().take(200).collect();
                        (false, format!("FALSE {verdict} on the input that starts {start:?}"))
                    }
                    Err(_) => (false, "error".to_owned()),
                };
                print_row(&subject.name, &search.heading, [&*format!("seed {seed}: {result}")]);
                runs += 1;
                failures += usize::from(!passed);
            }
        }
    }
    ensure!(
        failures == 0,
        "{failures} of {runs} searches blamed a right solution or could not run"
    );
    println!("\nno counterexample in {runs} searches");
    Ok(())
}
