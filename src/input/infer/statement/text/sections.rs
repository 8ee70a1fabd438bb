//! Finds the input section, the constraints and the samples by their headings.

use super::super::Sample;
use super::super::pattern::pattern;
use super::markup::FENCE;

#[derive(Default)]
pub struct Sections {
    pub story: Vec<String>,
    pub input: Vec<String>,
    pub constraints: Vec<String>,
    pub output: Vec<String>,
    pub notes: Vec<String>,
    pub samples: Vec<Sample>,
}

#[derive(Clone, Copy, PartialEq)]
enum Heading {
    Story,
    Input,
    Output,
    Constraints,
    Examples,
    SampleInput,
    SampleOutput,
    Note,
    Other,
}

fn known_heading(line: &str) -> Option<Heading> {
    // As in "INPUT FORMAT (file milk.in):".
    let line = pattern!(r"^([A-Z ]+) \([^()]*\):\s*$").replace(line, "$1");
    if line.len() > 80 {
        return None;
    }
    let decoration = pattern!(r"[\s\x{a0}#*_=:：.\[\]【】0-9]|copy|복사");
    Some(match &*decoration.replace_all(&line.to_lowercase(), "") {
        "problem" | "problemstatement" | "statement" | "description" | "문제" | "문제설명"
        | "問題文" | "問題" => Heading::Story,
        "input" | "inputs" | "inputformat" | "inputspecification" | "inputdata" | "입력"
        | "입력형식" | "入力" | "入力形式" => Heading::Input,
        "output"
        | "outputs"
        | "outputformat"
        | "outputspecification"
        | "outputdata"
        | "출력"
        | "출력형식"
        | "出力"
        | "出力形式" => Heading::Output,
        "constraints" | "constraint" | "limits" | "inputconstraints" | "제한" | "제한사항"
        | "제한조건" | "제약조건" | "制約" | "制約条件" => Heading::Constraints,
        "example" | "examples" | "sample" | "samples" | "예제" | "입출력예" | "入出力例" => {
            Heading::Examples
        }
        "sampleinput" | "exampleinput" | "inputexample" | "예제입력" | "입력예제" | "입력예시"
        | "入力例" => Heading::SampleInput,
        "sampleoutput" | "exampleoutput" | "outputexample" | "예제출력" | "출력예제"
        | "출력예시" | "出力例" => Heading::SampleOutput,
        "note" | "notes" => Heading::Note,
        "hint" | "explanation" | "scoring" | "subtasks" | "partialscore" | "interaction"
        | "힌트" | "노트" | "출처" | "서브태스크" | "部分点" | "小課題" => {
            Heading::Other
        }
        _ => return None,
    })
}

/// What stands under one heading.
struct Part<'a> {
    heading: Heading,
    lines: Vec<&'a str>,
    /// The lines of its first fenced block.
    fenced: Option<Vec<&'a str>>,
}

impl Part<'_> {
    fn new(heading: Heading) -> Self {
        Self { heading, lines: Vec::new(), fenced: None }
    }

    fn sample(&self) -> String {
        let lines = self.fenced.as_ref().unwrap_or(&self.lines).iter().map(|line| line.trim_end());
        let lines = lines.skip_while(|line| ["", "Copy", "복사"].contains(&line.trim()));
        // With no fence, only an empty line parts an answer from the remarks on it.
        let is_open = self.fenced.is_none() && self.heading != Heading::SampleInput;
        let lines: Vec<_> = lines.take_while(|line| !is_open || !line.is_empty()).collect();
        lines.join("\n").replace('\u{a0}', " ").trim_end().to_owned() + "\n"
    }
}

fn parts(text: &str) -> Vec<Part<'_>> {
    let mut parts = Vec::new();
    let mut part = Part::new(Heading::Story);
    let mut lines = text.lines();
    let mut is_in_examples = false;
    let as_sample = |heading| match heading {
        Heading::Input => Heading::SampleInput,
        Heading::Output => Heading::SampleOutput,
        other => other,
    };
    while let Some(line) = lines.next() {
        if let Some(label) = line.trim_start().strip_prefix(FENCE) {
            if let Some(heading) = known_heading(label.split('|').next().unwrap_or_default()) {
                parts.push(std::mem::replace(&mut part, Part::new(as_sample(heading))));
            }
            let block: Vec<_> = lines.by_ref().take_while(|line| line.trim() != FENCE).collect();
            part.lines.extend(&block);
            part.fenced.get_or_insert(block);
            continue;
        }
        let is_marked =
            part.heading != Heading::SampleInput && pattern!(r"^#+ +\pL").is_match(line);
        let other = if part.heading == Heading::Story { Heading::Story } else { Heading::Other };
        let Some(heading) = known_heading(line).or(is_marked.then_some(other)) else {
            part.lines.push(line);
            continue;
        };
        let has_input = || parts.iter().rev().take(9).any(|part| part.heading == Heading::Input);
        is_in_examples |= heading == Heading::Examples && has_input();
        let heading = if is_in_examples { as_sample(heading) } else { heading };
        parts.push(std::mem::replace(&mut part, Part::new(heading)));
    }
    parts.push(part);
    parts
}

pub fn split(text: &str) -> Sections {
    let mut sections = Sections::default();
    let mut answered = 0;
    for part in parts(text) {
        match part.heading {
            Heading::Story => sections.story.extend(paragraphs(&part.lines)),
            // A page's header may name the streams under the same two headings.
            Heading::Input | Heading::Output if part.sample().starts_with("standard ") => {
                sections.story.extend(paragraphs(&part.lines));
            }
            // A page may hold the statement in two languages.
            Heading::Input if sections.input.is_empty() => sections.input = paragraphs(&part.lines),
            Heading::Constraints if sections.constraints.is_empty() => {
                sections.constraints = paragraphs(&part.lines);
            }
            Heading::Output if sections.output.is_empty() => {
                sections.output = paragraphs(&part.lines)
            }
            Heading::Note => sections.notes.extend(paragraphs(&part.lines)),
            Heading::SampleInput => {
                sections.samples.push(Sample { input: part.sample(), answer: None });
            }
            Heading::SampleOutput if answered < sections.samples.len() => {
                sections.samples[answered].answer = Some(part.sample());
                answered += 1;
            }
            _ => {}
        }
    }
    let mut inputs = std::collections::HashSet::new();
    sections.samples.retain(|sample| sample.input != "\n" && inputs.insert(sample.input.clone()));
    sections
}

/// Joins lines that were broken inside a sentence, and drops the marks of lists and quotations.
fn paragraphs(lines: &[&str]) -> Vec<String> {
    let mut paragraphs: Vec<String> = Vec::new();
    let mut is_open = false;
    for line in lines {
        let content = pattern!(r"^\s*(?:>\s*)*(?:[-*•・]\s+)?").replace(line, "");
        let content = content.trim_end();
        let follows_formula = pattern!(r"^(?:[),]|-th|\.(?: |$)| [(—a-z])").is_match(line);
        let is_wrapped = |last: &String| {
            last.ends_with(['≤', '<', '('])
                || (last.len() > 50 && pattern!("^[a-z]{2,} ").is_match(line))
        };
        match paragraphs.last_mut() {
            _ if content.is_empty() => {}
            Some(last) if is_open && follows_formula => *last += line,
            Some(last) if is_open && is_wrapped(last) => last.extend([" ", content]),
            _ => paragraphs.push(content.to_owned()),
        }
        is_open = !content.is_empty() && !content.ends_with(['.', ':', '。']);
    }
    paragraphs
}
