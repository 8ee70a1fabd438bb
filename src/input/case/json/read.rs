//! Reads JSON arguments into a case. It goes in the description's order, not the text's, since a
//! bound may be a later argument.

use super::pasted;
use super::scan::{Json, token_end};
use crate::input::case::explain::Culprit;
use crate::input::case::read::{Cause, Fault, MayRead, Reading};
use crate::input::case::{Case, InputError, Strictness};
use crate::input::description::*;

/// The values of one round, each with what it holds. Tuples have been taken apart.
pub type Given<'a> = [(&'a Content, Json<'a>)];

pub fn read(
    description: &Description,
    calls: &Calls,
    input: &[u8],
    strictness: Strictness,
) -> Result<Case, InputError> {
    let mut reader = Reader::new(description, calls, input);
    let Err(fault) = reader.all() else {
        let case = reader.case.finished();
        return match strictness {
            Strictness::Lenient => Ok(case),
            Strictness::Canonical => check_canonical(&case, input).map(|()| case),
        };
    };
    let (message, culprit) = fault.describe(&reader.case, &input[..token_end(input, fault.at)]);
    let found = culprit.and_then(|_| {
        Reader { sought: culprit, ..Reader::new(description, calls, input) }.all().err()
    });
    Err(InputError::new(input, found.map_or(fault.at, |found| found.at), message))
}

/// The case that a program sees in the text of another.
pub fn read_back(case: &Case, calls: &Calls, may_read: MayRead) -> Option<Case> {
    let text = case.to_bytes();
    let mut reader = Reader { may_read, ..Reader::new(case.description(), calls, &text) };
    reader.all().ok()?;
    Some(reader.case.finished())
}

fn check_canonical(case: &Case, input: &[u8]) -> Result<(), InputError> {
    const RULE: &str = "the canonical form has one compact JSON value on each line";
    let canonical = case.to_bytes();
    if canonical == input {
        return Ok(());
    }
    let at = canonical.iter().zip(input).take_while(|(a, b)| a == b).count();
    let fault = Fault { at, cause: Cause::Differs(&canonical[at..token_end(&canonical, at)]) };
    let (message, _) = fault.describe(case, &input[..token_end(input, at)]);
    Err(InputError::new(input, at, format!("{message}; {RULE}")))
}

pub struct Reader<'a> {
    pub syntax: &'a Syntax,
    pub calls: &'a Calls,
    text: &'a [u8],
    pub case: Case,
    /// Where the latest value starts.
    pub at: usize,
    /// The cell to stop at.
    pub sought: Option<Culprit>,
    /// For a class: the list of the names of its calls, and that of their arguments.
    pub script: Option<[Json<'a>; 2]>,
    /// Rounds that may still be read. Some repeats take no text, so its end does not stop them.
    allowance: usize,
    may_read: MayRead<'a>,
}

impl<'a> Reader<'a> {
    fn new(description: &'a Description, calls: &'a Calls, text: &'a [u8]) -> Self {
        Self {
            syntax: description.syntax(),
            calls,
            text,
            case: Case::empty(description),
            at: 0,
            sought: None,
            script: None,
            allowance: text.len() + MAX_VALUES as usize,
            may_read: &|_, _| true,
        }
    }

    pub fn fail(&self, cause: Cause<'a>) -> Fault<'a> {
        Fault { at: self.at, cause }
    }

    fn all(&mut self) -> Reading<'a> {
        let first = &self.calls.first;
        let values = match self.calls.methods {
            None => {
                pasted::values(self.text, &Vec::from_iter(first.labels.iter().map(|it| &**it)))?
            }
            Some(_) => self.constructor()?,
        };
        let values: Vec<_> = first.arguments.iter().zip(values).collect();
        self.any_alternative(TOP, &values)
    }

    /// Takes in the two lines of a class, and returns the arguments of the first call.
    fn constructor(&mut self) -> Result<Vec<Json<'a>>, Fault<'a>> {
        let lines = pasted::values(self.text, &["calls", "arguments"])?;
        let (names, arguments, class) = (lines[0], lines[1], &self.calls.first);
        self.script = Some([names, arguments]);
        let (calls, lists) = (names.elements()?.count(), arguments.elements()?.count());
        if calls != lists {
            let told = format!("expected the arguments of {calls} calls, found those of {lists}");
            return Err(arguments.fault(Cause::Told(told)));
        }
        match names.elements()?.zip(arguments.elements()?).next() {
            Some((name, list)) if text_of(name)? == class.name => arguments_of(class, list),
            other => {
                let told = format!("the first call must be \"{}\"", class.name);
                Err(other.map_or(names, |(name, _)| name).fault(Cause::Told(told)))
            }
        }
    }

    /// Reads a round that has been begun, with whichever `|` line fits.
    fn any_alternative(&mut self, block: BlockId, values: &Given<'a>) -> Reading<'a> {
        let choice = self.syntax.blocks[block].choices().next();
        let alternatives = 0..choice.map_or(1, |choice| choice.alternatives.len());
        self.first_that_fits(block, alternatives, |reader, taken| {
            reader.round(block, taken, values)
        })
    }

    fn first_that_fits(
        &mut self,
        block: BlockId,
        alternatives: impl Iterator<Item = usize>,
        read: impl Fn(&mut Self, usize) -> Reading<'a>,
    ) -> Reading<'a> {
        let mut alternatives = alternatives.peekable();
        let mut furthest: Option<((usize, bool), usize)> = None;
        while let Some(taken) = alternatives.next() {
            let Err(fault) = read(self, taken) else { return Ok(()) };
            let progress = (fault.at, fault.is_of_a_fitting_line());
            let is_furthest = furthest.is_none_or(|(known, _)| progress > known);
            if matches!(fault.cause, Cause::Sought)
                || (is_furthest && alternatives.peek().is_none())
            {
                return Err(fault);
            } else if is_furthest {
                furthest = Some((progress, taken));
            }
            self.case.retract_round(block);
            self.case.add_rounds(block, 1);
        }
        // Once more, since a fault is explained from the case as it leaves it.
        furthest.map_or(Ok(()), |(_, taken)| read(self, taken))
    }

    fn round(&mut self, block: BlockId, taken: usize, values: &Given<'a>) -> Reading<'a> {
        let forms = &self.syntax.blocks[block];
        let absent = forms.choices().next().map_or(&[][..], |choice| &choice.absent[taken]);
        let mut given = Vec::new();
        values
            .iter()
            .try_for_each(|&(content, json)| take_apart(content, json, absent, &mut given))?;
        for form in &forms.forms {
            match form {
                Form::Line(line) => self.line(block, line, &given)?,
                Form::Choice(choice) => {
                    self.case.take_alternative(choice, taken);
                    self.line(block, &choice.alternatives[taken], &given)?;
                }
                Form::Update(update) => self.update(block, update)?,
                Form::Repeat(body) => self.repeat(*body, &given)?,
                Form::Where(condition) if self.case.scope(block).holds(condition) => {}
                Form::Where(condition) => return Err(self.fail(Cause::Broken(block, condition))),
            }
        }
        Ok(())
    }

    fn line(&mut self, block: BlockId, line: &'a Line, given: &Given<'a>) -> Reading<'a> {
        for field in line {
            match given.iter().find(|(content, _)| content.variable() == Some(field.var)) {
                Some(&(content, json)) => self.field(block, field, content, json)?,
                None => self.unwritten(block, field, given)?,
            }
        }
        if let Some(guard) = self.case.broken_guard(block, line) {
            return Err(self.fail(Cause::NotAllowed(guard)));
        }
        line.updates.iter().try_for_each(|update| self.update(block, update))
    }

    fn update(&mut self, block: BlockId, update: &'a Update) -> Reading<'a> {
        let done = self.case.update(block, update);
        done.map_err(|cause| self.fail(Cause::Undefined(&update.span, cause)))
    }

    fn begin_round(&mut self, body: BlockId) -> Reading<'a> {
        if self.allowance == 0 {
            return Err(self.fail(Cause::Plain("more than ten million empty rounds or rows")));
        } else if !(self.may_read)(body, self.at) {
            return Err(self.fail(Cause::Plain("reading was given up")));
        }
        self.allowance -= 1;
        self.case.add_rounds(body, 1);
        Ok(())
    }

    fn repeat(&mut self, body: BlockId, given: &Given<'a>) -> Reading<'a> {
        let block = &self.syntax.blocks[body];
        let allowed = self.case.scope(block.parent).rounds(body);
        let mut allowed =
            allowed.map_err(|cause| self.fail(Cause::Undefined(&block.span, cause)))?;
        self.case.begin_repeat(body);
        if let Some((methods, script)) = self.calls.methods_in(body).zip(self.script) {
            return self.methods(methods, script, allowed);
        }
        let mut lists = Vec::new();
        for &(content, json) in given {
            if let Content::Rounds(own, each) = content
                && *own == body
            {
                let count = self.counted(Measured::Rounds(body), json, allowed)?;
                allowed = (count, count);
                lists.push((&**each, json.elements()?));
            }
        }
        let mut values = Vec::new();
        for _ in 0..allowed.0 {
            values.clear();
            values.extend(lists.iter_mut().filter_map(|(each, list)| Some((*each, list.next()?))));
            self.begin_round(body)?;
            self.any_alternative(body, &values)?;
        }
        Ok(())
    }

    fn methods(
        &mut self,
        Methods { body, calls, .. }: &'a Methods,
        [names, arguments]: [Json<'a>; 2],
        allowed: (usize, usize),
    ) -> Reading<'a> {
        self.counted(Measured::Rounds(*body), names, allowed)?;
        for (written, list) in names.elements()?.zip(arguments.elements()?).skip(1) {
            let name = text_of(written)?;
            let named = (0..calls.len()).filter(|&position| calls[position].name == name);
            if named.clone().next().is_none() {
                return Err(written.fault(Cause::NoMethod));
            }
            self.begin_round(*body)?;
            self.first_that_fits(*body, named, |reader, taken| {
                let call = &calls[taken];
                let values: Vec<_> = call.arguments.iter().zip(arguments_of(call, list)?).collect();
                reader.at = written.at;
                reader.round(*body, taken, &values)
            })?;
        }
        Ok(())
    }
}

fn text_of(json: Json) -> Result<String, Fault<'static>> {
    Ok(json.characters()?.into_iter().map(|(_, character)| character).collect())
}

fn arguments_of<'a>(call: &Call, list: Json<'a>) -> Result<Vec<Json<'a>>, Fault<'a>> {
    let values: Vec<Json> = list.elements()?.collect();
    match values[..] {
        _ if values.len() == call.arguments.len() => Ok(values),
        // Some statements write no arguments so.
        [only] if only.is_null() && call.arguments.is_empty() => Ok(Vec::new()),
        _ => Err(list.fault(Cause::Told(format!(
            "expected the arguments of `{}({})`, found a list of {}",
            call.name,
            call.labels.join(", "),
            values.len()
        )))),
    }
}

/// Adds a value to `given`, or each part if it is a tuple.
fn take_apart<'a>(
    content: &'a Content,
    json: Json<'a>,
    absent: &[VarId],
    given: &mut Vec<(&'a Content, Json<'a>)>,
) -> Reading<'a> {
    let Content::Tuple(parts) = content else {
        given.push((content, json));
        return Ok(());
    };
    let is_read = |part: &&Content| !part.variable().is_some_and(|var| absent.contains(&var));
    let (parts, elements) = (parts.iter().filter(is_read), json.elements()?);
    let (wanted, found) = (parts.clone().count(), elements.clone().count());
    if wanted != found {
        return Err(json.fault(Cause::Places(wanted, found)));
    }
    parts.zip(elements).try_for_each(|(part, json)| take_apart(part, json, absent, given))
}
