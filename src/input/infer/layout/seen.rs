//! What a slot held in the samples, and the domain that is just wide enough for it.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::parts::Parts;
use super::text::Token;
use crate::input::description::Number;
use crate::input::infer::sketch::{class, quoted};

/// More different words than this are strings.
const MAX_WORDS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Integer,
    Decimal,
    /// One of a few: the domain is a set of words.
    Word,
    /// The domain is a class, and the slot's last length is that of the string.
    String,
}

#[derive(Clone, Debug)]
pub struct Seen {
    pub kind: Kind,
    /// The least and the greatest, if every token is a number. So a string of digits may have them.
    pub values: Option<RangeInclusive<Number>>,
    pub characters: BTreeSet<char>,
    /// Whether a length or a repeat refers to it.
    pub is_count: bool,
}

/// Gathers the tokens of one slot.
#[derive(Clone, Default)]
pub struct Tally<'a> {
    pub tokens: usize,
    pub numbers: usize,
    /// Tokens that hold something other than digits and are no number.
    pub texts: usize,
    values: Option<(Number, Number)>,
    decimals: Extent,
    pub lengths: Extent,
    /// Of the rows that the tokens stood in.
    pub widths: Extent,
    ascii: u128,
    others: BTreeSet<char>,
    words: Vec<&'a str>,
    pub parts: Parts<'a>,
    is_padded: bool,
}

/// The least and the greatest of some sizes.
#[derive(Clone, Copy, Default)]
pub struct Extent(Option<(usize, usize)>);

impl Extent {
    pub fn add(&mut self, size: usize) {
        let (least, most) = self.0.unwrap_or((size, size));
        self.0 = Some((least.min(size), most.max(size)));
    }

    pub fn range(self) -> RangeInclusive<usize> {
        let (least, most) = self.0.unwrap_or_default();
        least..=most
    }

    pub fn most(self) -> usize {
        *self.range().end()
    }

    pub fn written(self) -> String {
        format!("{}..{}", self.range().start(), self.most())
    }
}

impl<'a> Tally<'a> {
    pub fn add(&mut self, token: &Token<'a>) {
        self.add_text(token.text);
        self.parts.add(token);
        let Some(number) = &token.number else {
            self.texts += usize::from(!token.text.bytes().all(|byte| byte.is_ascii_digit()));
            return;
        };
        self.numbers += 1;
        self.decimals.add(number.scale() as usize);
        match &mut self.values {
            None => self.values = Some((number.clone(), number.clone())),
            Some((least, _)) if number < least => *least = number.clone(),
            Some((_, greatest)) if number > greatest => *greatest = number.clone(),
            Some(_) => {}
        }
    }

    /// Adds digits that are a number even with leading zeros.
    pub fn add_padded(&mut self, digits: &'a str) {
        self.is_padded |= digits.len() > 1 && digits.starts_with('0');
        self.add(&Token { number: Number::parse(digits), ..Token::new(digits) });
    }

    pub fn add_text(&mut self, text: &'a str) {
        self.tokens += 1;
        let mut length = 0;
        for character in text.chars() {
            length += 1;
            match 1u128.checked_shl(character as u32) {
                Some(bit) => self.ascii |= bit,
                None => drop(self.others.insert(character)),
            }
        }
        self.lengths.add(length);
        if self.words.len() <= MAX_WORDS && !self.words.contains(&text) {
            self.words.push(text);
        }
    }

    pub fn is_numeric(&self) -> bool {
        self.numbers == self.tokens
    }

    pub fn has_few_words(&self) -> bool {
        self.words.len() <= MAX_WORDS
    }

    /// The kind of a slot that need not be a string.
    pub fn kind(&self) -> Kind {
        let recurs = self.words.len() * 2 <= self.tokens;
        match self.is_numeric() {
            true if self.decimals.most() == 0 => Kind::Integer,
            true => Kind::Decimal,
            false if self.has_few_words() && recurs && self.texts > 0 => Kind::Word,
            false => Kind::String,
        }
    }

    fn characters(&self) -> impl Iterator<Item = char> {
        let ascii = (0..128u8).filter(|code| self.ascii >> code & 1 == 1).map(char::from);
        ascii.chain(self.others.iter().copied())
    }

    pub fn domain(&self, kind: Kind) -> String {
        let (least, greatest) = self.values.clone().unwrap_or((Number::Int(0), Number::Int(0)));
        match kind {
            Kind::Integer if self.is_padded => {
                format!("{least}..{greatest} digits {}", self.lengths.range().start())
            }
            Kind::Integer => format!("{least}..{greatest}"),
            Kind::Decimal => format!("{least}..{greatest} decimals {}", self.decimals.written()),
            Kind::Word => {
                let words: Vec<_> = self.words.iter().map(|word| quoted(word)).collect();
                format!("{{{}}}", words.join(", "))
            }
            Kind::String => class(self.characters()),
        }
    }

    pub fn seen(&self, kind: Kind, is_count: bool) -> Seen {
        let values = self.values.clone().filter(|_| self.is_numeric());
        Seen {
            kind,
            values: values.map(|(least, greatest)| least..=greatest),
            characters: self.characters().collect(),
            is_count,
        }
    }
}
