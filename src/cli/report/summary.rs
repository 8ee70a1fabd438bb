//! Says what a search has checked and what it has not, and never that the solution is correct.

use serde_json::{Value, json};

use super::finding::{dispute, dispute_json};
use crate::cli::output::{GOOD, WARN, counted, grouped, indented, lossy};
use crate::engine::display::{clipped, excerpt, printable};
use crate::engine::search::{Census, Conclusion, ENOUGH, Report, Settings, Shortfall};
use crate::engine::{Extremes, Input, Setup};
use crate::input::generate::{Axis, Bounds};
use crate::problem::BuiltTask;

pub struct Summary<'a> {
    pub built: &'a BuiltTask,
    pub settings: &'a Settings,
    pub report: &'a Report,
    /// The smallest input that the reference crashed on, how it did, and on how many it did.
    pub refusals: Option<(Input, String, u64)>,
}

impl Summary<'_> {
    pub fn to_json(&self) -> Value {
        let (Report { conclusion, tally, time, stored_passed, stored_unjudged, .. }, seed) =
            (self.report, self.settings.seed);
        let verdict = match conclusion {
            Conclusion::Counterexample(found) => found.finding.verdict.code(),
            Conclusion::Passed => "AC",
            Conclusion::Disputed(_) | Conclusion::Inconclusive(_) => "INCONCLUSIVE",
            Conclusion::Interrupted => "INTERRUPTED",
        };
        let refused = |(input, how, count): &(Input, String, u64)| json!({ "count": count, "input": lossy(input.text()), "message": how });
        let mut summary = json!({
            "verdict": verdict,
            "seed": seed,
            "seconds": time.as_secs_f64(),
            "cases": tally.run.count,
            "compared": tally.checked.count,
            "cold": tally.cold,
            "sanitized": tally.inspected,
            "discarded": tally.discarded,
            "largest": tally.run.largest(),
            "largest_compared": tally.checked.largest(),
            "slowest": { "seconds": tally.slowest.0.as_secs_f64(), "values": tally.slowest.1 },
            "time_limit": self.report.time_limit.as_secs_f64(),
            "stored_passed": stored_passed,
            "stored_not_judged": stored_unjudged,
            "not_reached": self.not_reached(),
            "refused": self.refusals.as_ref().map(refused),
        });
        match conclusion {
            Conclusion::Disputed(disputed) => {
                summary["reason"] = disputed.doubt.to_string().into();
                summary["disagreement"] = dispute_json(disputed);
            }
            Conclusion::Inconclusive(shortfall) => {
                summary["reason"] = self.advice(shortfall).into()
            }
            _ => {}
        }
        summary
    }

    /// For a search that ended with no counterexample.
    pub fn text(&self) -> String {
        let mut lines = vec![self.headline()];
        lines.extend(self.rows().into_iter().map(|(label, text)| format!("  {label:<12} {text}")));
        lines.extend(
            self.warnings().iter().map(|warning| format!("{WARN}warning:{WARN:#} {warning}")),
        );
        match &self.report.conclusion {
            Conclusion::Disputed(disputed) => lines.push(dispute(self.built, disputed)),
            Conclusion::Inconclusive(shortfall) => lines.push(self.advice(shortfall)),
            _ => {}
        }
        lines.join("\n")
    }

    fn headline(&self) -> String {
        let Report { conclusion, tally, time, stored_passed, stored_unjudged, .. } = self.report;
        let has_searched = self.built.can_generate() && self.settings.cases != Some(0);
        let done = if !has_searched && *stored_passed == 0 && stored_unjudged.is_empty() {
            "there is no stored case to replay".to_owned()
        } else if !has_searched && *stored_passed == 0 && !self.built.checks_answers() {
            format!(
                "no crash or limit in {}; answers were not checked",
                counted(stored_unjudged.len(), "stored case")
            )
        } else if !has_searched {
            format!("{} checked", counted(stored_passed, "stored answer"))
        } else if tally.run.count == 0 && tally.has_tried_every_input() && tally.unjudged == 0 {
            "this shard's share of the inputs is empty".to_owned()
        } else if !self.built.checks_answers() {
            format!("no crash or limit in {}; answers were not checked", up_to(&tally.run, "case"))
        } else if tally.checked.count == 0 {
            "no answer checked".to_owned()
        } else if tally.run.largest() == 1 && !self.ranges(&tally.checked).is_empty() {
            // A lone number is as large as it is, not as long.
            format!(
                "{} checked, for {}",
                counted(tally.checked.count, "answer"),
                self.ranges(&tally.checked).concat()
            )
        } else {
            let largest = counted(tally.checked.largest(), "value");
            format!(
                "{} checked, for inputs of up to {largest}",
                counted(tally.checked.count, "answer")
            )
        };
        let word = match conclusion {
            Conclusion::Passed => format!("{GOOD}Passed{GOOD:#}"),
            Conclusion::Interrupted => format!("{WARN}Interrupted{WARN:#}"),
            _ => format!("{WARN}Inconclusive{WARN:#}"),
        };
        match has_searched {
            true => format!(
                "{word}: {done} ({:.1} s, seed {}).",
                time.as_secs_f64(),
                self.settings.seed
            ),
            false => format!("{word}: {done}."),
        }
    }

    fn rows(&self) -> Vec<(&'static str, String)> {
        let (Report { tally, stored_passed, stored_unjudged, .. }, mut rows) =
            (self.report, Vec::new());
        let checks_answers = self.built.checks_answers();
        if self.built.has_panel() && matches!(self.report.conclusion, Conclusion::Passed) {
            let count = self.built.solutions.len();
            rows.push(("solutions", format!("all {count} agree; they may still share a mistake")));
        }
        if *stored_passed > 0 {
            rows.push(("stored", format!("{} passed", counted(stored_passed, "case"))));
        }
        if !stored_unjudged.is_empty() {
            rows.push(("not judged", clipped(&stored_unjudged.join(", "), 80)));
        }
        let listed = tally.listed;
        let is_whole = tally.checked.count > 1 && self.settings.shard.count == 1;
        if is_whole && listed.is_finished && tally.unjudged == 0 {
            rows.push(("listed", format!("all {} agree", counted(tally.checked.count, "input"))));
        } else if is_whole
            && listed.cases > 1
            && tally.smallest_unjudged.is_none_or(|size| size > listed.values as u64)
        {
            let numbers = if listed.is_partial { " with only the smallest numbers" } else { "" };
            rows.push((
                "listed",
                format!("all inputs of up to {}{numbers} agree", counted(listed.values, "value")),
            ));
        }
        let ranges = self.ranges(tally.judged(checks_answers));
        rows.extend((!ranges.is_empty()).then(|| ("inputs", ranges.join("  "))));
        rows.extend(tally.answers.iter().map(|answers| ("answers", range(answers))));
        let not_reached = self.not_reached();
        rows.extend((!not_reached.is_empty()).then(|| ("not reached", not_reached.join(", "))));
        if checks_answers && tally.run.count > tally.checked.count {
            let (count, largest) =
                (tally.run.count - tally.checked.count, counted(tally.run.largest(), "value"));
            rows.push((
                "run alone",
                format!(
                    "{} of up to {largest}, for crashes and limits only",
                    counted(count, "case")
                ),
            ));
        }
        if let (time, size) = tally.slowest
            && !time.is_zero()
            && !self.built.solutions.is_empty()
        {
            let (limit, size) = (self.report.time_limit, counted(size, "value"));
            let warning = if 2 * time > limit {
                format!(": {WARN}near the limit{WARN:#}")
            } else {
                String::new()
            };
            let (time, limit) = (time.as_secs_f64(), limit.as_secs_f64());
            rows.push(("slowest", format!("{time:.2} s of {limit} s, on {size}{warning}")));
        }
        if tally.run.count > 0 && !self.built.solutions.is_empty() {
            rows.push(("cold", format!("{} in a new process", counted(tally.cold, "case"))));
        }
        if tally.inspected > 0 {
            rows.push((
                "sanitized",
                format!("{} in a checked build", counted(tally.inspected, "case")),
            ));
        }
        rows.extend((tally.discarded > 0).then(|| ("discarded", counted(tally.discarded, "case"))));
        if self.built.task.is_derived() {
            let source = match self.built.is_guessed() {
                true => "from the package's small tests",
                false => "from the validator; `banrye describe` shows how",
            };
            rows.push(("described", source.to_owned()));
        }
        rows
    }

    /// What each name has ranged over.
    fn ranges(&self, census: &Census) -> Vec<String> {
        let Some(description) = &self.built.task.description else { return Vec::new() };
        let syntax = description.syntax();
        let named = |(var, extremes): (usize, &Option<Extremes>)| {
            let axis = if syntax.variables[var].is_numeric() {
                Axis::Magnitude(var)
            } else {
                Axis::Length(var)
            };
            Some(format!("{} {}", axis.name(syntax), range(extremes.as_ref()?)))
        };
        census.ranges.iter().enumerate().filter_map(named).collect()
    }

    /// Such as "N above 22", where the judged cases stop short of the description's bounds.
    fn not_reached(&self) -> Vec<String> {
        let tally = &self.report.tally;
        let judged = tally.judged(self.built.checks_answers());
        let Some(generator) = &self.built.task.generator else {
            let is_short = judged.largest() < tally.run.largest();
            return Vec::from_iter(
                is_short.then(|| format!("more than {}", counted(judged.largest(), "value"))),
            );
        };
        if tally.has_tried_every_input() && tally.unjudged == 0 {
            return Vec::new();
        }
        let short = |(axis, bounds): (Axis, Bounds)| {
            let (Axis::Magnitude(var) | Axis::Length(var)) = axis else { return None };
            let magnitude = |census: &Census| {
                let Extremes(low, high) = census.ranges.get(var)?.as_ref()?;
                Some(low.abs().max(high.abs()))
            };
            let reached = magnitude(judged)?;
            let bound = match axis {
                Axis::Magnitude(_) => generator.plan.ranges[var].greatest_magnitude(),
                _ => magnitude(&tally.run)?.saturate().into(),
            };
            // Large numbers need not hit their bound exactly.
            let slack = if bounds == Bounds::Number && bound > 100 { 2 } else { 1 };
            let is_short =
                bound > slack * i128::from(reached.saturate()) && reached.as_int().is_some();
            is_short.then(|| {
                format!("{} above {}", axis.name(generator.description.syntax()), grouped(&reached))
            })
        };
        generator.axes().filter_map(short).collect()
    }

    fn warnings(&self) -> Vec<String> {
        let (tally, mut warnings) = (&self.report.tally, Vec::new());
        let has_unchecked = tally.run.count > 0 || !self.report.stored_unjudged.is_empty();
        if self.built.task.lacks_checker() {
            warnings.push(
                "several answers are right and there is no checker; give --checker or --tolerance"
                    .into(),
            );
        } else if !self.built.checks_answers() && has_unchecked {
            warnings.push(
                "to check answers, name a reference with --against, or give a --checker".into(),
            );
        }
        warnings.extend(
            self.report
                .set_aside
                .iter()
                .map(|doubt| format!("{doubt}; those answers were not used")),
        );
        if let Some((input, name)) = self.built.minutes().and_then(|minutes| minutes.given_up()) {
            let input = indented(&excerpt(input.text(), None));
            warnings.push(format!(
                "some inputs took too long to compare. If {name} is no brute force, it may hang on\n{input}\nTo look for timeouts, name the slow one with --against."
            ));
        }
        if let Some((input, how, count)) = &self.refusals {
            let (input, how) = (indented(&excerpt(input.text(), None)), indented(how));
            warnings.push(format!(
                "the reference refused {}. The smallest is\n{input}\nwhere it ended with\n{how}",
                counted(count, "input")
            ));
        }
        if let (Some((count, output)), Conclusion::Passed) =
            (tally.dominant_output(), &self.report.conclusion)
        {
            warnings.push(format!(
                "{} of {} answers were `{}`, so little was tested; --where can steer towards other cases",
                grouped(count),
                grouped(tally.checked.count),
                printable(output.trim_ascii()).replace('\n', " ")
            ));
        }
        warnings
    }

    /// Why the search is no pass, and what to do.
    fn advice(&self, shortfall: &Shortfall) -> String {
        let tally = &self.report.tally;
        let why = match shortfall {
            Shortfall::TooFew => format!("A pass needs {ENOUGH} different cases."),
            Shortfall::TooSmall => "Only the smallest cases were checked.".to_owned(),
            Shortfall::NeedsReference => {
                return "The checker cannot judge some outputs without an answer. Name a reference with --against.".to_owned();
            }
            Shortfall::Monotonous => {
                return "Every answer was the same, so little was tested. Steer towards other cases with --where, or add a sample with another answer.".to_owned();
            }
            Shortfall::Wraps(wrap) => {
                return format!(
                    "The solution overflows, but only on inputs that are too large for the reference:\n{}\nUse a wider type. If it wraps on purpose, give --no-sanitize.",
                    indented(&wrap.to_string())
                );
            }
            Shortfall::IgnoresInput => {
                return "The solution always prints the same, even with no input at all. It must read its input from standard input.".to_owned();
            }
        };
        let remedy = if self.settings.cases == Some(0) {
            return "No stored case has an answer to check by. Add an .out file, or a faster reference.".to_owned();
        } else if !self.built.can_generate() {
            "Add an input.spec or a generator, or give --cases 0 to run only the stored ones."
        } else if self.refusals.as_ref().is_some_and(|(.., count)| *count > tally.too_slow) {
            "The reference refuses most inputs: fix it, or state the problem's guarantee with `where`."
        } else if tally.too_slow > 0 && self.built.has_panel() {
            "Leave out the slow solution, or give a longer --time."
        } else if tally.too_slow > 0 {
            "Use a faster reference, or a --time longer than this search took."
        } else if self.built.task.own_generator().is_none() {
            "Give it more --time, or a generator with more variety."
        } else {
            "Give it more --time."
        };
        format!("{why} {remedy}")
    }
}

fn up_to(census: &Census, noun: &str) -> String {
    format!("{} of up to {}", counted(census.count, noun), counted(census.largest(), "value"))
}

fn range(Extremes(low, high): &Extremes) -> String {
    format!("{}..{}", grouped(low), grouped(high))
}
