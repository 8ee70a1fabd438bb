//! Finds examples whose inputs are JSON values: after `Input:`, or in the rows of a table.

use serde_json::Value;

use super::super::Sample;
use super::super::pattern::pattern;

const MAX_EXAMPLES: usize = 20;
const MAX_PARAMETERS: usize = 16;

#[derive(Default)]
pub struct Examples {
    /// For a function, each parameter with what the examples pass for it.
    pub parameters: Vec<Parameter>,
    /// For a class, each name with its arguments. The first is the constructor.
    pub calls: Vec<(String, Vec<Value>)>,
    pub samples: Vec<Sample>,
    /// The parameter that the answers show after the call.
    pub changed: Option<String>,
}

pub struct Parameter {
    pub name: String,
    pub values: Vec<Value>,
}

#[derive(Clone, Copy)]
struct Cursor<'a>(&'a str);

impl Examples {
    pub fn find(text: &str) -> Option<Self> {
        let text = pattern!(r"`|\*\*|\x{200b}").replace_all(text, "");
        let text = pattern!(r"\\([\[\]_])").replace_all(&text, "$1");
        let text = text.replace('\u{a0}', " ").replace(['“', '”'], "\"");
        let mut examples = Self::default();
        for label in pattern!(r"\bInput ?:?").find_iter(&text).take(3 * MAX_EXAMPLES) {
            let mut cursor = Cursor(&text[label.end()..]);
            if examples.add_calls(cursor).is_none() && label.as_str().ends_with(':') {
                examples.add_assignments(&mut cursor);
            }
        }
        let heading = pattern!(r"(?m)^[#\[ ]*(?:입출력 ?예[시제]?|예제|Examples?)[\]: ]*$");
        for heading in heading.find_iter(&text).take(MAX_EXAMPLES) {
            examples.add_table(Cursor(&text[heading.end()..]));
        }
        Some(examples).filter(|examples| !examples.samples.is_empty())
    }

    /// `nums = [1, 2], k = 3`, and then `Output:`.
    fn add_assignments(&mut self, cursor: &mut Cursor) -> Option<()> {
        let (mut names, mut values) = (Vec::new(), Vec::new());
        while let Some(name) = cursor.assigned() {
            names.push(name);
            values.push(cursor.value()?);
        }
        if names.is_empty() && cursor.0.trim_start_matches(' ').starts_with(['[', '"']) {
            names.push("x");
            values.push(cursor.value()?);
        }
        cursor.output_label()?;
        let mut answer = cursor.value();
        if let Some(name) = cursor.assigned().filter(|name| names.contains(name)) {
            self.changed = Some(name.to_owned());
            answer = cursor.filled_part();
        }
        self.add(&names, values, answer.filter(|_| cursor.is_at_line_end()))
    }

    /// A list of names and a list of their arguments, and then `Output`.
    fn add_calls(&mut self, mut cursor: Cursor) -> Option<()> {
        let lines = [cursor.value()?, cursor.value()?];
        let names: Vec<String> = serde_json::from_value(lines[0].clone()).ok()?;
        let arguments: Vec<Vec<Value>> = serde_json::from_value(lines[1].clone()).ok()?;
        let are_calls = names.len() == arguments.len()
            && names.iter().all(|name| pattern!("^[A-Za-z][A-Za-z0-9_]*$").is_match(name))
            && arguments.iter().all(|arguments| arguments.len() <= MAX_PARAMETERS);
        if !are_calls || names.len() < 2 || !self.parameters.is_empty() {
            return None;
        }
        cursor.output_label()?;
        self.calls.extend(names.into_iter().zip(arguments));
        self.add_sample(&lines, cursor.value());
        Some(())
    }

    /// A row of names that ends with one for the result, and then rows of values.
    fn add_table(&mut self, mut cursor: Cursor) -> Option<()> {
        let header: Vec<_> = std::iter::from_fn(|| cursor.column_name()).collect();
        let (last, names) = header.split_last()?;
        pattern!("(?i)^(?:result|return|answer|output)s?$").find(last)?;
        for _ in 0..MAX_EXAMPLES {
            let mut values: Vec<_> = header.iter().map(|_| cursor.cell()).collect::<Option<_>>()?;
            let answer = values.pop();
            self.add(names, values, answer)?;
        }
        Some(())
    }

    fn add(&mut self, names: &[&str], values: Vec<Value>, answer: Option<Value>) -> Option<()> {
        if !self.calls.is_empty() || !(1..=MAX_PARAMETERS).contains(&names.len()) {
            return None;
        }
        if self.parameters.is_empty() {
            let unused = |name: &&str| Parameter { name: (*name).to_owned(), values: Vec::new() };
            self.parameters = names.iter().map(unused).collect();
        }
        (names.len() == self.parameters.len()).then_some(())?;
        self.add_sample(&values, answer);
        for (parameter, value) in self.parameters.iter_mut().zip(values) {
            parameter.values.push(value);
        }
        Some(())
    }

    fn add_sample(&mut self, values: &[Value], answer: Option<Value>) {
        let line = |value: &Value| format!("{value}\n");
        let input: String = values.iter().map(line).collect();
        if self.samples.iter().all(|known| known.input != input) {
            self.samples.push(Sample { input, answer: answer.as_ref().map(line) });
        }
    }
}

impl<'a> Cursor<'a> {
    /// Moves past a pattern that is anchored at the start, and gives its last group.
    fn eat(&mut self, pattern: &regex::Regex) -> Option<&'a str> {
        let found = pattern.captures(self.0)?;
        self.0 = &self.0[found.get_match().end()..];
        found.iter().flatten().last().map(|group| group.as_str())
    }

    fn assigned(&mut self) -> Option<&'a str> {
        self.eat(pattern!(r"^[\s,]*([A-Za-z][A-Za-z0-9_]*)\s*="))
    }

    fn output_label(&mut self) -> Option<&'a str> {
        self.eat(pattern!(r"^[\s,.]*Output ?:?"))
    }

    fn is_at_line_end(self) -> bool {
        pattern!(r"^[ \t.]*(?:\n|$|Explanation)").is_match(self.0)
    }

    fn column_name(&mut self) -> Option<&'a str> {
        let mut after = *self;
        let name = after.eat(pattern!(r"^[\s|]*([A-Za-z][A-Za-z0-9_]*)(?: ?값)?"))?;
        (!["true", "false"].contains(&name)).then(|| *self = after).map(|()| name)
    }

    fn cell(&mut self) -> Option<Value> {
        self.eat(pattern!(r"^(?:[\s|:]|-{2,}|-[:|])*"));
        match self.eat(pattern!(r"^-?[0-9]{1,3}(?:,[0-9]{3})+\b|^-?[0-9]+\|")) {
            Some(number) => number.replace([',', '|'], "").parse().ok(),
            None => self.value(),
        }
    }

    fn value(&mut self) -> Option<Value> {
        let first = |text: &str| {
            let mut values = serde_json::Deserializer::from_str(text).into_iter::<Value>();
            Some((values.next()?.ok()?, values.byte_offset()))
        };
        // The replacements keep every offset.
        let as_python = || {
            let start = &self.0[..self.0.floor_char_boundary(4096)];
            first(&start.replace('\'', "\"").replace("True", "true").replace("False", "false"))
        };
        let (value, end) = first(self.0).or_else(as_python)?;
        self.0 = &self.0[end..];
        Some(value)
    }

    /// The `[1, 2]` of `[1, 2, _, _]`.
    fn filled_part(&mut self) -> Option<Value> {
        let list = self.eat(pattern!(r"^ *\[[^\n]*\]"))?;
        pattern!(r",? *\b_\b").replace_all(list, "").parse().ok()
    }
}
