//! Shows a failing run: the input, both outputs, and what may be behind the difference.

use std::fmt::Write;

use serde_json::{Value, json};

use super::portrait::portrait;
use crate::cli::output::{HEADING, indented, lossy};
use crate::cli::show;
use crate::engine::compare::{Difference, Returned};
use crate::engine::display::excerpt;
use crate::engine::settle::{Dispute, Explanation};
use crate::engine::{Answer, Doubt, Ending, Fault, Finding, Speaker, Verdict};
use crate::input::generate::Plan;
use crate::problem::BuiltTask;

/// A counterexample with more values than this is not drawn in the report, but told in words.
const DRAWN: usize = 200;

const MOST_LINES_IN_JSON: usize = 10_000;

const STANDSTILL: &str = "both programs wait for each other";

pub fn section(text: &mut String, heading: &str, body: &str) {
    let body = if body.trim().is_empty() { "(nothing)" } else { body };
    let _ = write!(text, "\n{HEADING}{heading}{HEADING:#}\n{}\n", indented(body));
}

/// The answer, if the output was held to it by comparison.
fn compared<'f>(built: &BuiltTask, finding: &'f Finding) -> Option<&'f [u8]> {
    let is_compared = finding.outcome.ending == Ending::Success
        && finding.verdict != Verdict::Undefined
        && finding.outcome.conversation.is_none()
        && built.task.files.checker.is_none();
    finding.answer.text().filter(|_| is_compared)
}

fn difference(built: &BuiltTask, finding: &Finding) -> Option<Difference> {
    built.comparison.first_difference(compared(built, finding)?, &finding.outcome.stdout)
}

/// What a large input is, in words.
fn shape(finding: &Finding) -> Option<String> {
    let case = finding.input.case().filter(|case| case.size() > DRAWN)?;
    Some(portrait(case, &Plan::new(case.syntax())).join("\n"))
}

pub fn input_sections(built: &BuiltTask, finding: &Finding) -> String {
    let (Finding { input, outcome, .. }, mut text) = (finding, String::new());
    let heading = if outcome.conversation.is_some() { "Secret input" } else { "Input" };
    section(&mut text, heading, &excerpt(input.text(), None));
    shape(finding).iter().for_each(|shape| section(&mut text, "The input in words", shape));
    let drawn = input.case().filter(|case| case.size() <= DRAWN);
    for picture in drawn.iter().flat_map(|case| show::pictures(&built.task, case)) {
        section(
            &mut text,
            "Picture",
            &picture.to_terminal(show::terminal_width().saturating_sub(2)),
        );
    }
    text
}

pub fn sections(built: &BuiltTask, finding: &Finding) -> String {
    let Finding { answer, outcome, remark, .. } = finding;
    let (mut text, difference) = (input_sections(built, finding), difference(built, finding));
    if let Some(conversation) = &outcome.conversation {
        section(&mut text, "Conversation", &conversation.transcript.to_string());
    }
    // What an interactor wrote is of interest only once it has come to a checker.
    let has_output = outcome.conversation.is_none() || remark.is_some();
    if let Some(expected) = answer.text().filter(|_| has_output) {
        let mark = difference.as_ref().map(|difference| difference.expected.clone());
        section(&mut text, "Expected", &excerpt(expected, mark));
    }
    if has_output && (outcome.ending == Ending::Success || !outcome.stdout.is_empty()) {
        let mark = difference.as_ref().map(|difference| difference.actual.clone());
        section(&mut text, "Got", &excerpt(&outcome.stdout, mark));
    }
    if outcome.is_standstill() {
        section(&mut text, "Ended with", STANDSTILL);
        return text;
    } else if outcome.ending != Ending::Success {
        section(&mut text, "Ended with", &outcome.account());
        return text;
    }
    if !outcome.stderr_tail.trim_ascii().is_empty() {
        section(&mut text, "Standard error", &outcome.last_words());
    }
    difference.iter().for_each(|first| section(&mut text, "First difference", &first.to_string()));
    outcome.objection().iter().for_each(|said| section(&mut text, "The interactor says", said));
    remark.iter().for_each(|remark| section(&mut text, "The checker says", remark));
    text
}

/// What else the user should think of before they look for the mistake.
pub fn hints(built: &BuiltTask, finding: &Finding, explanation: &Explanation) -> Vec<String> {
    let mut hints = Vec::new();
    if finding.verdict == Verdict::Undefined {
        let cause = explanation.cause.as_ref();
        hints.push(match cause.is_some_and(|cause| cause.fault == Fault::Wrap) {
            true => "Use a wider type. If it wraps on purpose, leave out --sanitize.".into(),
            false => "The output may be right here, and wrong with a judge's compiler. To look past this, give --no-sanitize.".into(),
        });
        return hints;
    }
    if finding.outcome.is_standstill() {
        hints.push("A flush is probably missing. End each line, and flush after it: `endl` or `fflush(stdout)`, `print(..., flush=True)`, `out.flush()`.".into());
        hints.push("If it does flush, it reads more than the interactor has said.".into());
    }
    if let Some(aside) = &explanation.aside {
        hints.push(format!("This also happens, but may not be the cause: {aside}"));
    }
    if let Some(party) = explanation.keeps_state.filter(|_| !built.has_panel()) {
        hints.push(format!(
            "Each test of this input passes alone. Look in {party} for something that is not reset between tests."
        ));
    }
    if finding.verdict == Verdict::Flaky && explanation.cause.is_none() {
        hints.push("Look for uninitialised memory, randomness, the clock or threads.".into());
    }
    if matches!(finding.answer, Answer::Recorded(_))
        && !built.has_reference()
        && finding.outcome.conversation.is_none()
    {
        hints.push("The expected answer is from a file. If it is a fixture that a wrong reference made, delete it.".into());
    }
    if let Some(how) = finding.answer.refusal() {
        let how = how.lines().last().unwrap_or_default();
        hints.push(format!(
            "The reference answers no input of this size ({how}), so check that it is valid."
        ));
    }
    if finding.input.case().is_none()
        && built.task.files.validators.is_empty()
        && finding.input.size() > 3
    {
        hints.push("With an input.spec, Banrye would shrink this input.".into());
    }
    if let Some(files) = &built.task.files.named_files
        && finding.outcome.printed() == Some(&[])
    {
        hints.push(format!(
            "Nothing was in {}. Close or flush that file before the program ends.",
            files.output
        ));
    }
    // A package says itself how its answers are compared.
    let is_open = built.task.files.package.is_none();
    let Some(expected) = compared(built, finding).filter(|_| is_open) else { return hints };
    if let Some(option) = built.comparison.option_that_accepts(expected, &finding.outcome.stdout) {
        hints.push(format!("If the problem allows this output too, give {option}"));
    } else if built.task.builtin.is_none()
        && built.comparison.json != Some(Returned::ByEachCall)
        && may_be_one_of_several(expected)
    {
        hints.push("If several answers are right, give a --checker.".into());
    }
    // Integers up to 2^53 are exact, but a square root goes wrong from 2^52 on.
    if finding.input.footprint().magnitude >= 1 << 52
        && matches!(finding.answer, Answer::Computed(..))
        && !built.has_panel()
    {
        hints.push(
            "Floating-point numbers are not exact at this size. If the reference uses them, it may be the one that is wrong.".into(),
        );
    }
    hints
}

/// A lone number, or a yes or a no, is seldom one of several right answers.
fn may_be_one_of_several(answer: &[u8]) -> bool {
    let is_settled = |line: &str| {
        // Past a label such as "#1" or "Case 1:".
        let label_end = if line.starts_with('#') { ' ' } else { ':' };
        let line = line.split_once(label_end).map_or(line, |(_, rest)| rest.trim());
        line.parse::<f64>().is_ok()
            || ["yes", "no", "true", "false", ""].iter().any(|word| line.eq_ignore_ascii_case(word))
    };
    !lossy(answer).lines().map(str::trim).all(is_settled)
}

pub fn to_json(finding: &Finding) -> Value {
    let Finding { input, answer, outcome, .. } = finding;
    let conversation = outcome.conversation.as_ref().map(|conversation| {
        let line = |(speaker, words): (Speaker, _)| json!({ "from": speaker.name(), "text": lossy(words) });
        Vec::from_iter(conversation.transcript.lines().take(MOST_LINES_IN_JSON).map(line))
    });
    json!({
        "conversation": conversation,
        "remark": outcome.objection().or(finding.remark.as_deref()),
        "input": lossy(input.text()),
        "shape": shape(finding),
        "expected": answer.text().map(lossy),
        "actual": lossy(&outcome.stdout),
        "ending": outcome.ending.to_string(),
        "stderr": outcome.last_words(),
    })
}

/// For a row of a table.
pub fn one_line(built: &BuiltTask, finding: &Finding) -> Option<String> {
    match finding.outcome.ending {
        _ if finding.outcome.is_standstill() => {
            Some(format!("{STANDSTILL}; a flush is probably missing"))
        }
        _ if finding.outcome.objection().is_some() => {
            finding.outcome.objection().map(str::to_owned)
        }
        Ending::Success => {
            finding.remark.clone().or(difference(built, finding).map(|first| first.to_string()))
        }
        ending if ending.is_limit() => None,
        ending => {
            let said = finding.outcome.last_words();
            Some(said.lines().last().map_or(ending.to_string(), |last| format!("{ending}: {last}")))
        }
    }
}

pub fn dispute(built: &BuiltTask, Dispute { finding, doubt }: &Dispute) -> String {
    let mut text = sections(built, finding);
    section(&mut text, "Why this is no counterexample", &doubt.to_string());
    let remedy = match doubt {
        Doubt::CrashesToo(_) | Doubt::MissingGuarantee => {
            "If the statement rules such inputs out, say so in the description: with `where`, or with `let` and `if` for a rule about earlier lines. If not, fix the reference."
        }
        Doubt::FailsInteractorToo(_) => {
            "Check the interactor, and that the reference keeps to its rules."
        }
        _ => "Fix the reference, or leave such inputs out with --where.",
    };
    format!("{text}\n{remedy} To blame the solution regardless, give --trust-reference.")
}

pub fn dispute_json(dispute: &Dispute) -> Value {
    let mut shown = to_json(&dispute.finding);
    shown["doubt"] = dispute.doubt.to_string().into();
    shown
}
