//! What a solution and an interactor said to each other.

use std::fmt;

use super::Outcome;
use super::display::clipped;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Speaker {
    Solution,
    Interactor,
}

impl Speaker {
    pub const BOTH: [Self; 2] = [Self::Solution, Self::Interactor];

    pub fn other(self) -> Self {
        if self == Self::Solution { Self::Interactor } else { Self::Solution }
    }

    pub fn name(self) -> &'static str {
        if self == Self::Solution { "solution" } else { "interactor" }
    }
}

/// All that was said, in the order in which it was heard.
#[derive(Clone, Debug, Default)]
pub struct Transcript {
    said: [Vec<u8>; 2],
    /// Each turn, with where it ends in what its speaker has said.
    turns: Vec<(Speaker, usize)>,
}

impl Transcript {
    pub fn add(&mut self, speaker: Speaker, words: &[u8]) {
        let said = &mut self.said[speaker as usize];
        said.extend_from_slice(words);
        self.turns.pop_if(|(last, _)| *last == speaker);
        self.turns.push((speaker, said.len()));
    }

    pub fn of(&self, speaker: Speaker) -> &[u8] {
        &self.said[speaker as usize]
    }

    /// Strikes out what a speaker has said after so many bytes, and returns it.
    pub fn take_back(&mut self, speaker: Speaker, kept: usize) -> Vec<u8> {
        let late = self.said[speaker as usize].split_off(kept);
        for (_, end) in self.turns.iter_mut().filter(|(who, _)| *who == speaker) {
            *end = kept.min(*end);
        }
        late
    }

    fn turns(&self) -> impl Iterator<Item = (Speaker, &[u8])> {
        let mut starts = [0; 2];
        self.turns.iter().map(move |&(speaker, end)| {
            let start = std::mem::replace(&mut starts[speaker as usize], end);
            (speaker, &self.of(speaker)[start..end])
        })
    }

    pub fn lines(&self) -> impl Iterator<Item = (Speaker, &[u8])> {
        self.turns().flat_map(|(speaker, words)| {
            let lines = words.split_inclusive(|&byte| byte == b'\n');
            lines.map(move |line| (speaker, line.trim_ascii_end()))
        })
    }

    pub fn last_speaker(&self) -> Option<Speaker> {
        self.turns().filter(|(_, words)| !words.is_empty()).last().map(|(speaker, _)| speaker)
    }

    pub fn is_mid_line(&self, speaker: Speaker) -> bool {
        self.of(speaker).last().is_some_and(|&last| last != b'\n')
    }

    /// Who first said something else in the other one, if anyone did.
    pub fn first_to_differ(&self, other: &Self) -> Option<Speaker> {
        let mut heard = [0; 2];
        let strays = |&(speaker, words): &(Speaker, &[u8])| {
            let at = heard[speaker as usize];
            heard[speaker as usize] += words.len();
            other.of(speaker).get(at..at + words.len()) != Some(words)
        };
        let goes_on = |&speaker: &Speaker| other.of(speaker).len() > self.of(speaker).len();
        let strayed = self.turns().find(strays).map(|(speaker, _)| speaker);
        strayed.or_else(|| Speaker::BOTH.into_iter().find(goes_on))
    }
}

/// Of a long one, only the start and the end.
impl fmt::Display for Transcript {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const FIRST: usize = 10;
        const LAST: usize = 20;
        // A solution that goes on talking to itself must not push the last answers out of sight.
        const UNANSWERED: usize = 5;
        let speakers: Vec<_> = self.lines().map(|(speaker, _)| speaker).collect();
        let unanswered = speakers.iter().rev().take_while(|&&who| who == Speaker::Solution).count();
        let end = speakers.len() - unanswered.saturating_sub(UNANSWERED);
        let left_out = end.saturating_sub(FIRST + LAST);
        let more = |count: usize| (count > 0).then(|| format!("… {count} more"));
        let line = |(speaker, words): (Speaker, &[u8])| {
            let words = String::from_utf8_lossy(&words[..words.len().min(1000)]);
            format!("{:<12}{}", format!("{}:", speaker.name()), clipped(&words, 100))
        };
        let mut lines: Vec<_> = self.lines().take(end.min(FIRST)).map(line).collect();
        lines.extend(more(left_out));
        lines.extend(self.lines().take(end).skip(FIRST + left_out).map(line));
        lines.extend(more(speakers.len() - end));
        f.write_str(&if lines.is_empty() { "(nothing)".to_owned() } else { lines.join("\n") })
    }
}

/// A solution's run with an interactor.
#[derive(Clone, Debug)]
pub struct Conversation {
    pub transcript: Transcript,
    pub interactor: Outcome,
    pub closing: Closing,
    /// What the interactor has against the solution.
    pub objection: Option<String>,
}

/// How a conversation came to its end.
#[derive(Clone, Debug, PartialEq)]
pub enum Closing {
    /// The interactor ended on what the solution had said.
    Decided,
    /// The solution crashed or passed a limit while the interactor waited for more.
    BrokenOff,
    /// The solution ended by itself while the interactor waited for more.
    Abandoned,
    /// Each waited for the other. This is what the interactor printed once its input was closed.
    Standstill(Vec<u8>),
}

impl Outcome {
    /// What an interactor has against this run.
    pub fn objection(&self) -> Option<&str> {
        self.conversation.as_ref()?.objection.as_deref()
    }

    pub fn is_standstill(&self) -> bool {
        self.conversation.as_ref().is_some_and(|it| matches!(it.closing, Closing::Standstill(_)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_at_the_end_does_not_hide_the_last_answer() {
        let mut transcript = Transcript::default();
        for round in 0..40 {
            transcript.add(Speaker::Solution, b"?\n");
            transcript.add(Speaker::Interactor, format!("answer {round}\n").as_bytes());
        }
        transcript.add(Speaker::Solution, &b"0\n".repeat(1000));
        let end = format!("interactor: answer 39\n{}… 995 more", "solution:   0\n".repeat(5));
        assert!(transcript.to_string().ends_with(&end), "{transcript}");
    }
}
