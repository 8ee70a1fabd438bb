//! Finds what a script should answer at each site: the words and the characters that a text may
//! have, and the line that ends a loop.

use std::collections::BTreeSet;

use anyhow::Result;

use super::pattern::Pattern;
use super::script::{MOST_READS, Scripts, reads};
use super::trace::{self, Read, ReadKind, TextLine};
use crate::input::generate::Entropy;

const MOST_WORDS: usize = 100;
/// Enough to use up a script's wishes.
const FEW_READS: usize = 1500;

impl Scripts<'_> {
    pub fn learn(&mut self, read: &Read) {
        let answers = self.answers.entry(read.site.0).or_default();
        answers.retain(|answer| *answer != read.text);
        answers.truncate(MOST_WORDS);
        answers.push(read.text.clone());
    }

    /// Finds answers for the site of a text. Returns whether it is a new one.
    pub fn learn_text(&mut self, read: &Read) -> Result<bool> {
        let (ReadKind::Text(source), site) = (&read.kind, read.site.0) else { return Ok(false) };
        if self.words.contains_key(&site) {
            return Ok(false);
        }
        let pattern = Pattern::parse(source);
        let seen = self.answers.get(&site).cloned().unwrap_or_default();
        let listed = pattern.as_ref().and_then(Pattern::words);
        let mut literals = self.short_literals();
        literals.retain(|word| !word.contains(' '));
        let has_open_class = pattern.as_ref().is_none_or(Pattern::has_open_class);
        let examples =
            pattern.map_or(vec!["other".into()], |pattern| pattern.examples(&mut self.entropy));
        let may_be_listed = seen.iter().all(|word| literals.contains(word));
        let words = match listed {
            Some(all) => {
                Some(self.taken(site, &seen, &all)?).filter(|words| words.len() < all.len())
            }
            None if may_be_listed && self.taken(site, &seen, &examples)?.len() == seen.len() => {
                Some(self.taken(site, &seen, &literals)?)
            }
            None => None,
        };
        // With no word beyond the samples', it may be something else that fails.
        let words =
            words.filter(|words| words.len() > 1 && (may_be_listed || words.len() > seen.len()));
        if words.is_none() && has_open_class {
            self.learn_alphabet(read)?;
        }
        let mut answers = words.clone().unwrap_or(examples);
        answers.extend(seen);
        self.answers.insert(site, answers);
        self.words.insert(site, words);
        Ok(true)
    }

    /// The words that the samples have at a site, and those of `others` that get past its checks.
    fn taken(&mut self, site: usize, seen: &[String], others: &[String]) -> Result<Vec<String>> {
        const TRIES: usize = 4;
        let mut taken = Vec::new();
        for word in others.iter().take(MOST_WORDS) {
            if taken.contains(word) {
                continue;
            }
            for attempt in 0..TRIES {
                // Alone it is sure to come up. Among the others, it may have what it needs before it.
                let company = if attempt == 0 { &[] } else { seen };
                let own = std::iter::repeat_n(word, company.len().max(1));
                self.answers.insert(site, own.chain(company).cloned().collect());
                let passes =
                    |read: &Read| read.site.0 == site && read.text == *word && !read.is_suspect;
                if seen.contains(word) || reads(&self.run(MOST_READS)?.0).any(passes) {
                    taken.push(word.clone());
                    break;
                }
            }
        }
        let unlisted: Vec<String> =
            seen.iter().filter(|word| !taken.contains(word)).cloned().collect();
        Ok([taken, unlisted].concat())
    }

    /// Answers with each character in turn. A check that fails for one that no input has, but not
    /// for all, is a check on the alphabet.
    fn learn_alphabet(&mut self, read: &Read) -> Result<()> {
        const STRANGER: char = '\x7f';
        const LENGTH: usize = 24;
        const READS: usize = 200;
        let site = read.site.0;
        let mut failures = |character: char| {
            self.answers.insert(site, vec![character.to_string().repeat(LENGTH)]);
            // All else must be the same in each run.
            self.entropy = Entropy::seeded(site as u64);
            anyhow::Ok(trace::failures(&self.printed(READS, &BTreeSet::new())?, READS))
        };
        let mut checks = failures(STRANGER)?;
        if checks.is_empty() {
            return Ok(());
        }
        let characters = (' '..='~').filter(|&character| character != ' ' || read.is_whole_line);
        let all: Vec<_> = characters.map(|it| Ok((it, failures(it)?))).collect::<Result<_>>()?;
        checks.retain(|check| all.iter().any(|(_, failed)| !failed.contains(check)));
        let passing = all.iter().filter(|(_, failed)| failed.is_disjoint(&checks));
        let passing: BTreeSet<char> = passing.map(|(character, _)| *character).collect();
        if !checks.is_empty() && !passing.is_empty() {
            self.traces.alphabets.insert(site, passing);
        }
        Ok(())
    }

    /// Looks for last answers that end the loop in which a run was caught.
    pub fn learn_ending(&mut self, caught: &[TextLine]) -> Result<()> {
        const LINES_OF_A_ROUND: usize = 4;
        let last = &caught[caught.len().saturating_sub(LINES_OF_A_ROUND)..];
        let before = self.answers.clone();
        let has_text = reads(last).any(|read| matches!(read.kind, ReadKind::Text(_)));
        let words = self.short_literals().into_iter().filter(|_| has_text).take(MOST_WORDS);
        let endings =
            [(i128::MIN, None), (-1, None)].into_iter().chain(words.map(|word| (0, Some(word))));
        for (number, word) in endings {
            for read in reads(last) {
                let text = match (&read.kind, &word) {
                    (ReadKind::Integer(Some((low, _))), _) => number.max(*low).to_string(),
                    (ReadKind::Text(_), Some(word)) => word.clone(),
                    _ => number.max(-1).to_string(),
                };
                self.learn(&Read { text, ..read.clone() });
            }
            if self.run(FEW_READS)?.1 {
                break;
            }
            self.answers.clone_from(&before);
        }
        Ok(())
    }

    /// Those that are no message.
    fn short_literals(&self) -> Vec<String> {
        let mut literals = self.validator.literals();
        literals.retain(|word| (1..=20).contains(&word.len()) && !word.contains(['%', '\\']));
        literals
    }
}
