//! A sentence as a skeleton: its words in lower case, and one character for each formula.
//!
//! Phrases can then be found with short patterns, whatever the formulas in them look like.

use super::super::pattern::pattern;
use super::super::term::Term;
use super::formula::{Chain, Parser};
use super::tokens::{Kind, NAME_MARK, tokens};

/// Each kind of piece has this many characters of the private use area, as `pattern` expects.
const PIECES: u32 = 0x400;
const FIRST_PIECE: u32 = 0xe000;

/// The rest of a longer sentence is not read, and the sentence becomes a doubt.
const MAX_TOKENS: usize = 300;

const QUOTED_CHARACTERS: usize = 140;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Section {
    Story,
    Input,
    Constraints,
}

enum Piece {
    Term(Term),
    Chain(Chain),
}

pub struct Sentence {
    pub text: String,
    pub section: Section,
    pub skeleton: String,
    pub is_cut: bool,
    pieces: Vec<Piece>,
}

/// A remark in brackets stays with the sentence before it.
pub fn split(paragraph: &str) -> Vec<String> {
    let mut sentences = Vec::new();
    let mut start = 0;
    let end = pattern!(
        r"`[^`]*`|'.'|\b(?:i\. ?e|e\. ?g)\.|((?:\. |。|다\.) ?(?:\((?:[^()]|\([^()]*\))*\)\.?(?: |$))*)"
    );
    for found in end.captures_iter(paragraph).filter_map(|found| found.get(1)) {
        sentences.push(paragraph[start..found.end()].trim().to_owned());
        start = found.end();
    }
    sentences.push(paragraph[start..].trim().to_owned());
    sentences.retain(|sentence| !sentence.is_empty());
    sentences
}

impl Sentence {
    pub fn parse(text: &str, section: Section) -> Self {
        let head = &text[..text.floor_char_boundary(8 * MAX_TOKENS)];
        let mut tokens = tokens(head);
        let is_cut = tokens.len() > MAX_TOKENS || head.len() < text.len();
        tokens.truncate(MAX_TOKENS);
        let text = pattern!(r"([_^])\{([0-9]+|.)\}")
            .replace_all(&head.replace(NAME_MARK, ""), "$1$2")
            .into_owned();
        let mut sentence =
            Self { text, section, skeleton: String::new(), is_cut, pieces: Vec::new() };
        let mut parser = Parser::new(&tokens);
        while let Some(token) = tokens.get(parser.at) {
            if token.follows_space {
                sentence.skeleton.push(' ');
            }
            // The hyphen of `i-th` or `0-based` is no minus sign.
            let is_hyphen = token.text == "-"
                && parser.at > 0
                && !token.follows_space
                && tokens[parser.at - 1].kind == Kind::Word;
            if !is_hyphen && let Some(chain) = parser.chain() {
                sentence.push(Piece::Chain(chain));
            } else if !is_hyphen && let Some(term) = parser.term() {
                sentence.push(Piece::Term(term));
            } else {
                sentence.skeleton += &token.text.to_lowercase();
                parser.at += 1;
            }
        }
        sentence
    }

    fn push(&mut self, piece: Piece) {
        let class = match &piece {
            Piece::Term(Term::Dots) => return self.skeleton.push('…'),
            Piece::Term(Term::Text(_)) => 2,
            Piece::Term(term) => u32::from(term.names().is_empty()),
            Piece::Chain(_) => 3,
        };
        self.skeleton
            .extend(char::from_u32(FIRST_PIECE + class * PIECES + self.pieces.len() as u32));
        self.pieces.push(piece);
    }

    fn piece(&self, c: char) -> Option<&Piece> {
        let offset = (c as u32).checked_sub(FIRST_PIECE).filter(|offset| *offset < 4 * PIECES)?;
        self.pieces.get((offset % PIECES) as usize)
    }

    /// The terms that stand alone in a part of the skeleton.
    pub fn terms(&self, part: &str) -> Vec<&Term> {
        let term = |c| if let Piece::Term(term) = self.piece(c)? { Some(term) } else { None };
        part.chars().filter_map(term).collect()
    }

    pub fn chains(&self, part: &str) -> Vec<&Chain> {
        let chain = |c| if let Piece::Chain(chain) = self.piece(c)? { Some(chain) } else { None };
        part.chars().filter_map(chain).collect()
    }

    pub fn quote(&self) -> String {
        match self.text.char_indices().nth(QUOTED_CHARACTERS) {
            Some((cut, _)) => format!("\"{}…\"", &self.text[..cut]),
            None => format!("\"{}\"", self.text),
        }
    }
}
