//! Reads judge text into a case, checking it on the way.

mod cursor;
mod fault;
mod fields;
mod parts;

pub use cursor::BOM;
use cursor::Cursor;
pub use fault::InputError;
pub(super) use fault::{Cause, Fault, shorten};
pub use fields::long_number;

use super::explain::Culprit;
use super::{Case, json};
use crate::input::description::*;

/// Offsets into a case are 32 bits wide.
const MAX_INPUT_BYTES: usize = 1 << 30;

#[derive(Clone, Copy, PartialEq)]
pub enum Strictness {
    /// Takes a BOM, CRLF, tabs, extra blanks, stray empty lines and a missing final newline.
    Lenient,
    Canonical,
}

impl Description {
    /// Reads and validates an input. A BOM, CRLF, tabs, extra blanks and empty lines are allowed.
    pub fn read(&self, input: &[u8]) -> Result<Case, InputError> {
        self.read_as(input, Strictness::Lenient)
    }

    pub(crate) fn read_as(&self, input: &[u8], strictness: Strictness) -> Result<Case, InputError> {
        if input.len() > MAX_INPUT_BYTES {
            return Err(InputError::new(input, 0, "an input may have at most 1 GiB".to_owned()));
        } else if let Some(calls) = &self.syntax().calls {
            return json::read(self, calls, input, strictness);
        }
        let mut reader = Reader::new(self, input, strictness, None);
        let Err(fault) = reader.all() else { return Ok(reader.case.finished()) };
        let (message, culprit) = fault.describe(&reader.case, input);
        // Positions are not kept on the way: only a failure pays, by reading again up to its culprit.
        let found = culprit
            .and_then(|culprit| Reader::new(self, input, strictness, Some(culprit)).all().err());
        Err(InputError::new(input, found.map_or(fault.at, |found| found.at), message))
    }
}

impl Case {
    /// The case that a program sees in this one's text, which an ambiguous description may read
    /// differently or refuse.
    pub(crate) fn settle(self) -> Option<Self> {
        self.settle_while(&|_, _| true)
    }

    /// Like `settle`, but `None` as soon as `may_read` refuses a round.
    pub(crate) fn settle_while(self, may_read: MayRead) -> Option<Self> {
        if !self.syntax().ambiguous {
            return Some(self.finished());
        } else if let Some(calls) = &self.syntax().calls {
            return json::read_back(&self, calls, may_read);
        }
        let text = self.to_bytes();
        let mut reader = Reader {
            may_read,
            ..Reader::new(&self.description, &text, Strictness::Canonical, None)
        };
        reader.all().ok()?;
        Some(reader.case.finished())
    }
}

/// Whether to go on with a round of this block, after so many bytes.
pub(super) type MayRead<'a> = &'a dyn Fn(BlockId, usize) -> bool;

pub(super) type Reading<'a> = Result<(), Fault<'a>>;

struct Reader<'a> {
    syntax: &'a Syntax,
    cursor: Cursor<'a>,
    case: Case,
    /// The cell to stop at.
    sought: Option<Culprit>,
    /// Rounds and rows that may still be read. Empty ones take no text, so its end does not stop them.
    allowance: usize,
    may_read: MayRead<'a>,
}

impl<'a> Reader<'a> {
    fn new(
        description: &'a Description,
        input: &'a [u8],
        strictness: Strictness,
        sought: Option<Culprit>,
    ) -> Self {
        let allowance = input.len() + MAX_VALUES as usize;
        Self {
            syntax: description.syntax(),
            cursor: Cursor::new(input, strictness),
            case: Case::empty(description),
            sought,
            allowance,
            may_read: &|_, _| true,
        }
    }

    fn fail(&self, cause: Cause<'a>) -> Fault<'a> {
        Fault { at: self.cursor.at, cause }
    }

    fn all(&mut self) -> Reading<'a> {
        self.forms(TOP)?;
        self.cursor.skip_empty_lines();
        self.cursor.skip_blanks();
        if self.cursor.at_eof() {
            Ok(())
        } else {
            Err(self.fail(Cause::Expected("the end of the input")))
        }
    }

    fn forms(&mut self, block: BlockId) -> Reading<'a> {
        if !(self.may_read)(block, self.cursor.at) {
            return Err(self.fail(Cause::Plain("reading was given up")));
        }
        for form in &self.syntax.blocks[block].forms {
            match form {
                Form::Line(line) => {
                    self.line(block, line)?;
                    self.update(block, &line.updates)?;
                }
                Form::Update(update) => self.update(block, std::slice::from_ref(update))?,
                Form::Choice(choice) => self.choice(block, choice)?,
                Form::Repeat(body) => self.repeat(*body)?,
                Form::Where(condition) if self.case.scope(block).holds(condition) => {}
                Form::Where(condition) => return Err(self.fail(Cause::Broken(block, condition))),
            }
        }
        Ok(())
    }

    #[inline]
    fn update(&mut self, block: BlockId, updates: &'a [Update]) -> Reading<'a> {
        updates.iter().try_for_each(|update| {
            let done = self.case.update(block, update);
            done.map_err(|cause| self.fail(Cause::Undefined(&update.span, cause)))
        })
    }

    #[inline]
    fn check_guards(&self, block: BlockId, line: &'a Line) -> Reading<'a> {
        let broken = self.case.broken_guard(block, line);
        broken.map_or(Ok(()), |guard| Err(self.fail(Cause::NotAllowed(guard))))
    }

    fn line(&mut self, block: BlockId, line: &'a Line) -> Reading<'a> {
        match &line[..] {
            [grid] if grid.lengths.len() == 2 => {
                self.grid(block, grid).and_then(|()| self.check_guards(block, line))
            }
            _ => self.text_line(
                line.is_open,
                |reader| {
                    line.iter().for_each(|field| reader.case.retract(field.var));
                },
                |reader| {
                    let mut open_ended = false;
                    for field in line {
                        open_ended |= reader.field(block, field)?;
                    }
                    reader.check_guards(block, line).map(|()| open_ended)
                },
            ),
        }
    }

    /// Reads one line of text with `read`, which says whether it would have taken more values.
    #[inline]
    fn text_line(
        &mut self,
        stays_open: bool,
        undo: impl Fn(&mut Self),
        read: impl Fn(&mut Self) -> Result<bool, Fault<'a>>,
    ) -> Reading<'a> {
        let start = self.cursor.begin_line();
        let mut outcome = read(self);
        if outcome.is_err() && self.cursor.is_stray_line(start) {
            undo(self);
            self.cursor.at = start;
            self.cursor.skip_empty_lines();
            self.cursor.begin_line();
            outcome = read(self);
        }
        let open_ended = outcome?;
        self.cursor.is_mid_line = stays_open;
        if stays_open {
            return Ok(());
        }
        // People leave out a line that must be empty.
        let left_out = self.cursor.lenient && !open_ended && !self.cursor.line_has_values;
        match self.cursor.end_line() {
            Err(cause) if !left_out => Err(self.fail(cause)),
            Err(_) => {
                self.cursor.at = start;
                Ok(())
            }
            Ok(()) => Ok(()),
        }
    }

    fn choice(&mut self, block: BlockId, choice: &'a Choice) -> Reading<'a> {
        let start = self.cursor.clone();
        let mut furthest: Option<Fault> = None;
        for (position, line) in choice.alternatives.iter().enumerate() {
            let fault = match self.line(block, line) {
                Ok(()) if self.cursor.at > start.at || self.cursor.at_eof() || line.is_open => {
                    self.case.take_alternative(choice, position);
                    return self.update(block, &line.updates);
                }
                Ok(()) => self.fail(Cause::Expected("an empty line")),
                Err(fault) => fault,
            };
            line.iter().for_each(|field| self.case.retract(field.var));
            self.cursor = start.clone();
            furthest = Some(match furthest {
                Some(other) if other.at > fault.at => other,
                Some(other) if other.at == fault.at && other.is_of_a_fitting_line() => other,
                _ if fault.is_of_a_fitting_line() => fault,
                Some(other) if other.at == fault.at && !matches!(fault.cause, Cause::Sought) => {
                    Fault { cause: Cause::NoAlternative(choice), ..fault }
                }
                _ => fault,
            });
        }
        furthest.map_or(Ok(()), Err)
    }

    fn spend_allowance(&mut self) -> Reading<'a> {
        self.allowance = self
            .allowance
            .checked_sub(1)
            .ok_or_else(|| self.fail(Cause::Plain("more than ten million empty rounds or rows")))?;
        Ok(())
    }

    fn round(&mut self, body: BlockId) -> Reading<'a> {
        self.spend_allowance()?;
        self.case.add_rounds(body, 1);
        self.forms(body)
    }

    fn repeat(&mut self, body: BlockId) -> Reading<'a> {
        let block = &self.syntax.blocks[body];
        let (least, most) = self
            .case
            .scope(block.parent)
            .rounds(body)
            .map_err(|cause| self.fail(Cause::Undefined(&block.span, cause)))?;
        self.case.begin_repeat(body);
        let Some(until) = &block.until else {
            return (0..least).try_for_each(|_| self.round(body));
        };
        let is_across = matches!(until, Until::LineEnd);
        if is_across && least > 0 && !self.cursor.is_mid_line {
            self.cursor.skip_empty_lines();
        }
        let mut rounds = 0;
        while !self.cursor.at_end_of(until) {
            let start = self.cursor.at;
            if !is_across && self.cursor.only_empty_lines_before(until) {
                // They are rounds if the body can be empty, and stray if not.
                let read = self.round(body).is_ok() && rounds < most;
                if !read
                    || self.cursor.at == start
                    || !self.cursor.text[start..self.cursor.at].trim_ascii().is_empty()
                {
                    self.case.retract_round(body);
                    self.cursor.at = start;
                    self.cursor.skip_empty_lines();
                    break;
                }
            } else if let (Until::Line(closing), true) =
                (until, self.cursor.only_empty_lines_before(&Until::Eof))
            {
                return Err(self.fail(Cause::Unclosed(closing)));
            } else if rounds == most {
                return Err(self.fail(Cause::Rounds(block, "more")));
            } else {
                self.round(body)?;
            }
            rounds += 1;
        }
        if rounds < least {
            return Err(self.fail(Cause::Rounds(block, "fewer")));
        }
        match until {
            Until::Eof | Until::LineEnd => Ok(()),
            Until::Line(_) => self.cursor.skip_line().map_err(|cause| self.fail(cause)),
        }
    }
}
