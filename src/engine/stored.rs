//! The cases on disk: samples, a problem's other tests and fixtures, each checked before it is used.

use std::path::Path;

use anyhow::{Result, bail};

use super::display::{excerpt, shown};
use super::fixture::{Stored, read_text};
use super::*;
use crate::input::case::with_one_final_newline;
use crate::input::description::Description;

/// An input with the answer that solutions are held to.
pub struct Test {
    pub name: String,
    pub input: Input,
    pub answer: Answer,
}

/// Where a stored case comes from, which decides who is wrong if the reference disagrees with it.
#[derive(Clone, Copy, PartialEq)]
pub enum Provenance {
    Sample,
    Problem,
    /// A contest was judged on it. With no answer file, what the jury's reference prints is the answer.
    Jury,
    /// Its answer is only what some reference once said.
    Fixture,
}

/// Reads stored cases, and tries the reference on them.
pub struct Loader<'l, 'a> {
    judge: &'l mut Judge<'a>,
    /// As the problem states it: a stored case may lie outside the added conditions.
    description: Option<&'l Description>,
    /// What to add to the error when the reference's output is not a sample's.
    pub advice: &'l dyn Fn(&[u8], &[u8]) -> String,
    /// Whether an answer file is taken as it is, whatever the reference would say.
    pub believes_answers: bool,
    pub tests: Vec<Test>,
    /// Why each stale fixture was left out.
    pub stale: Vec<String>,
}

impl<'l, 'a> Loader<'l, 'a> {
    pub fn new(judge: &'l mut Judge<'a>, description: Option<&'l Description>) -> Self {
        Self {
            judge,
            description,
            advice: &|_, _| String::new(),
            believes_answers: false,
            tests: Vec::new(),
            stale: Vec::new(),
        }
    }

    pub fn add_file(&mut self, case: &Stored, provenance: Provenance) -> Result<()> {
        let name = shown(&case.input);
        self.add(name, read_text(&case.input)?, case.answer.as_deref(), provenance)
    }

    pub fn add(
        &mut self,
        name: String,
        bytes: Vec<u8>,
        answer: Option<&Path>,
        provenance: Provenance,
    ) -> Result<()> {
        self.judge.engine.setup.observe(Stage::Running(&name));
        let recorded = answer.map(read_text).transpose()?;
        let test = match self.judge.admit(self.description, &name, bytes)? {
            Ok(input) => self.answer(name, input, recorded, provenance)?,
            Err(why) => Err(why),
        };
        match test {
            Ok(test) => self.tests.push(test),
            Err(why) if provenance == Provenance::Fixture => self.stale.push(why),
            Err(why) => {
                bail!("{why}\nthis file belongs to the problem: mend it, or what it disagrees with")
            }
        }
        Ok(())
    }

    /// The inner error says how the file and the reference disagree.
    fn answer(
        &mut self,
        name: String,
        input: Input,
        recorded: Option<Vec<u8>>,
        provenance: Provenance,
    ) -> Result<Result<Test, String>> {
        if provenance == Provenance::Jury || (self.believes_answers && recorded.is_some()) {
            let answer = recorded
                .map_or_else(|| self.jurys_answer(&input), |text| Ok(Answer::Recorded(text)))?;
            return Ok(Ok(Test { name, input, answer }));
        }
        // A brute force may well be too slow, even for a sample.
        let computed = self.judge.answer_test(&input)?;
        if let (Some(how), Provenance::Sample) = (computed.refusal(), provenance) {
            return Err(self.judge.broken_reference(&format!("it fails on {name} with {how}")));
        }
        let Some(recorded) = recorded else {
            return Ok(Ok(Test { name, input, answer: computed }));
        };
        let recorded = Answer::Recorded(recorded);
        let Answer::Computed(text, effort) = &computed else {
            // What the reference now refuses may never have been valid.
            if computed.refusal().is_some() && provenance == Provenance::Fixture {
                return Ok(Err(format!("{name}: the reference no longer gives the stored answer")));
            }
            return Ok(Ok(Test { name, input, answer: recorded }));
        };
        if !matches!(self.judge.check(&input, &recorded, text, Start::Cold)?, Ruling::Wrong(_)) {
            if provenance == Provenance::Fixture {
                return Ok(Ok(Test { name, input, answer: computed }));
            }
            self.judge.engine.history().note_pass(&input, computed.is_silent());
        } else if self.judge.is_sound(&input, *effort)? {
            let stored = recorded.text().unwrap_or_default();
            if provenance != Provenance::Sample {
                return Ok(Err(format!("{name}: the reference no longer gives the stored answer")));
            }
            let advice = (self.advice)(stored, text);
            let [stored, text] = [stored, text].map(|text| excerpt(text, None));
            let how = format!(
                "on {name} it prints\n{text}\nbut the answer is\n{stored}{advice}\nif the sample is mistyped or rounded, correct its answer file"
            );
            return Err(self.judge.broken_reference(&how));
        }
        Ok(Ok(Test { name, input, answer: recorded }))
    }

    fn jurys_answer(&mut self, input: &Input) -> Result<Answer> {
        let patience = 5 * self.judge.full_patience();
        Ok(match self.judge.answer(input, patience, Start::Cold)? {
            Answer::Computed(text, _) => Answer::Recorded(text),
            missing => missing,
        })
    }
}

impl Judge<'_> {
    /// The input in some bytes, or why they are not valid, starting with `name` and the place.
    pub fn admit(
        &mut self,
        description: Option<&Description>,
        name: &str,
        bytes: Vec<u8>,
    ) -> Result<Result<Input, String>> {
        let input = match Input::read(bytes, description.zip(self.engine.generator)) {
            Ok(input) => input,
            Err(error) => return Ok(Err(format!("{name}:{error}"))),
        };
        let Some(objection) = self.objection(&input, Start::Cold)? else { return Ok(Ok(input)) };
        // A strict validator wants no trailing blanks, and one final newline.
        let trimmed = Input::plain(with_one_final_newline(input.text()));
        if trimmed.text() != input.text()
            && input.case().is_none()
            && self.objection(&trimmed, Start::Cold)?.is_none()
        {
            return Ok(Ok(Input::read(
                trimmed.text().to_vec(),
                description.zip(self.engine.generator),
            )?));
        }
        Ok(Err(format!("{name}: the validator refuses it: {objection}")))
    }
}
