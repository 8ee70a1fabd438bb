//! The ways to read one passage, each with a cost: nothing for what it says, more for a guess.

use std::collections::BTreeMap;

use super::super::term::Term;
use super::passage::{Mention, Passage};
use super::shape::{Extent, Field, Rounds, Row, fields_named, fixed_tag, size, span};
use super::walk::{Progress, value_of};

/// More unnamed values than this on a line are a list.
const MAX_TUPLE: usize = 8;
/// Only this many of the single values are tried as a count or a length.
const MAX_SIZES: usize = 6;

#[derive(Clone)]
pub struct Priced<T> {
    pub choice: T,
    pub cost: u32,
    /// Whether it takes from the samples a size that another name could have given as well.
    pub is_guess: bool,
}

fn stated<T>(choice: T, cost: u32) -> Priced<T> {
    Priced { choice, cost, is_guess: false }
}

pub struct Options<'a> {
    pub passage: &'a Passage,
    pub declared: &'a [&'a Field],
    /// The single values that can be sizes here.
    pub sizes: &'a [&'a Field],
    /// How far each sample has been read.
    pub samples: &'a [Progress<'a>],
}

impl Options<'_> {
    /// The number of tokens on the samples' next line.
    fn width(&self) -> Option<usize> {
        self.next_lines().map(Vec::len).max()
    }

    fn next_lines(&self) -> impl Iterator<Item = &Vec<&str>> {
        self.samples.iter().filter_map(|sample| sample.rest.first())
    }

    /// Whether the samples cannot tell this size from another.
    fn has_twin(&self, size: &Field) -> bool {
        let agree = |other: &Field, sample: &Progress| {
            value_of(&sample.values, &size.name) == value_of(&sample.values, &other.name)
        };
        self.sizes.iter().any(|other| {
            other.name != size.name && self.samples.iter().all(|sample| agree(other, sample))
        })
    }

    /// The number of lines that are left, if the samples agree on it.
    fn lines_left(&self) -> Option<usize> {
        let left = self.samples.first()?.rest.len();
        self.samples.iter().all(|sample| sample.rest.len() == left).then_some(left)
    }

    pub fn fresh(&self) -> Vec<&Mention> {
        let is_fresh = |mention: &&Mention| {
            let known = fields_named(self.declared, &mention.name);
            let is_recased = |field: &&Field| {
                mention.name.subscripts().is_empty()
                    && mention
                        .name
                        .base()
                        .is_some_and(|base| base.eq_ignore_ascii_case(&field.base))
            };
            // A plain `x` is new after `x_p`, though `x_i` is not.
            let is_new = known.iter().all(|field| {
                !field.tag.is_empty() && mention.is_firm && mention.name == Term::name(&field.base)
            });
            is_new && (mention.is_firm || !self.declared.iter().any(is_recased))
        };
        self.passage.mentions.iter().filter(is_fresh).collect()
    }

    pub fn guessed_sizes(&self) -> Vec<Priced<Term>> {
        let sizes = self.sizes.iter().take(MAX_SIZES).flat_map(|field| {
            let doubled = Term::binary("*", Term::Number(2), field.term());
            let is_guess = self.has_twin(field);
            [(field.term(), 2), (field.term().plus(-1), 3), (field.term().plus(1), 5), (doubled, 5)]
                .map(|(choice, cost)| Priced { choice, cost, is_guess: is_guess || cost > 2 })
        });
        sizes.collect()
    }

    /// How often the passage's line comes; `None` is once.
    pub fn rounds(&self) -> Vec<Priced<Option<Rounds>>> {
        let passage = self.passage;
        let count = |count: &Option<Term>| Some(Rounds::Count(size(self.sizes, count.as_ref()?)?));
        let once =
            if count(&passage.lines).is_some() { 4 } else { 2 * u32::from(passage.is_plural) };
        let mut rounds = vec![stated(None, once)];
        rounds.extend(count(&passage.lines).map(|rounds| stated(Some(rounds), 0)));
        let is_named =
            |rounds: &Rounds| matches!(rounds, Rounds::Count(count) if count.constant().is_none());
        rounds.extend(count(&passage.values).map(|rounds| {
            let cost = if is_named(&rounds) { 1 } else { 3 };
            stated(Some(rounds), cost)
        }));
        let same_in_all = self.lines_left().filter(|lines| (2..=MAX_TUPLE * 2).contains(lines));
        rounds.extend(same_in_all.map(|lines| Priced {
            choice: Some(Rounds::Count(Term::Number(lines as i128))),
            cost: 6,
            is_guess: true,
        }));
        rounds.extend(self.guessed_sizes().into_iter().map(|size| Priced {
            choice: Some(Rounds::Count(size.choice)),
            cost: size.cost + 2 * u32::from(!passage.is_plural),
            is_guess: size.is_guess,
        }));
        rounds
    }

    pub fn rows(&self) -> Vec<Priced<Row>> {
        let fresh = self.fresh();
        let mut rows = Vec::new();
        for taken in 1..=fresh.len().min(MAX_TUPLE * 2) {
            rows.extend(
                self.as_named(&fresh[..taken]).map(|row| stated(row, left_out(&fresh[taken..]))),
            );
        }
        rows.extend(self.singles(&fresh));
        let firm = Vec::from_iter(fresh.iter().copied().filter(|mention| mention.is_firm));
        if !firm.is_empty() && firm.len() < fresh.len() {
            rows.splice(..0, self.as_named(&firm).map(|row| stated(row, 0)));
        }
        // A name may be used again, as `u` and `v` are for edges and then for queries.
        let is_size = |mention: &&Mention| size(self.sizes, &mention.name).is_some();
        let reused =
            Vec::from_iter(self.passage.mentions.iter().filter(|mention| !is_size(mention)));
        if reused.len() > fresh.len() {
            rows.extend(self.singles(&reused).map(|row| Priced { cost: row.cost + 1, ..row }));
        }
        for leading in 0..=fresh.len().clamp(1, 3) {
            rows.extend(self.lists(&fresh, leading));
        }
        let name = fresh.first().copied();
        let rest = left_out(fresh.get(1..).unwrap_or_default());
        let mut tokens = self.next_lines().flatten();
        let has_words = tokens.any(|token| token.contains(char::is_alphabetic));
        for (extent, cost) in [(Extent::Open, 9), (Extent::Line, if has_words { 7 } else { 10 })] {
            rows.push(stated(vec![self.field(name, extent, &[])], cost + rest));
        }
        rows
    }

    /// Alternatives, where the first token of each remaining line tells how long it is.
    pub fn kinds(&self) -> Option<Vec<Row>> {
        let mut widths = BTreeMap::new();
        let lines = || self.samples.iter().flat_map(|sample| sample.rest);
        for line in lines() {
            let is_consistent = *widths.entry(line[0]).or_insert(line.len()) == line.len();
            if !is_consistent || widths.len() > MAX_TUPLE || line.len() > MAX_TUPLE {
                return None;
            }
        }
        // Kinds that hardly recur are more likely the first words of free text.
        if 3 * widths.len() > 2 * lines().count() {
            return None;
        }
        let mut taken = Vec::new();
        let rows = widths.iter().map(|(kind, width)| {
            let kind = kind.parse().map_or(Term::Text((*kind).to_owned()), Term::Number);
            let mut row = vec![self.field(None, Extent::Fixed(kind), &[])];
            for _ in 1..*width {
                taken.push(self.field(None, Extent::One, &taken));
                row.extend(taken.last().cloned());
            }
            row
        });
        Some(Vec::from_iter(rows)).filter(|rows| rows.iter().any(|row| row.len() != rows[0].len()))
    }

    fn field(&self, mention: Option<&Mention>, extent: Extent, row: &[Field]) -> Field {
        let taken = [self.declared, &Vec::from_iter(row)].concat();
        let name = mention.map(|mention| &mention.name);
        // A list may be introduced by its first element.
        let is_element = |name: &&Term| extent != Extent::One && name.subscripts().len() == 1;
        let tag = name.filter(|name| !is_element(name)).map(fixed_tag).unwrap_or_default();
        let first_index = match name {
            Some(Term::Run(first, last)) => span(first, last).map_or(1, |(first, ..)| first),
            _ => 1,
        };
        let field = Field::new(name.and_then(Term::base).unwrap_or_default(), &tag, extent, &taken);
        Field { passage: self.passage.places.clone(), first_index, ..field }
    }

    fn length(&self, length: &Term, row: &[Field]) -> Option<Term> {
        size(&[self.sizes, &Vec::from_iter(row)].concat(), length)
    }

    /// Each name is one value, and each run a list.
    fn as_named(&self, mentions: &[&Mention]) -> Option<Row> {
        let mut row = Vec::new();
        for mention in mentions {
            let extent = match &mention.name {
                Term::Run(first, last) => Extent::List(self.length(&span(first, last)?.1, &row)?),
                _ => Extent::One,
            };
            row.push(self.field(Some(mention), extent, &row));
        }
        let is_counted =
            self.passage.values.as_ref().is_some_and(|count| count.constant().is_none());
        let is_column = self.passage.is_plural || row.iter().any(Field::is_list);
        (!is_counted || is_column || self.width().is_some()).then_some(row)
    }

    fn single_values(&self, mentions: &[&Mention], count: usize) -> Row {
        let mut row = Vec::new();
        for index in 0..count {
            row.push(self.field(mentions.get(index).copied(), Extent::One, &row));
        }
        row
    }

    /// As many single values as the samples have on the line.
    fn singles(&self, mentions: &[&Mention]) -> Option<Priced<Row>> {
        let said = self.passage.values.as_ref().and_then(Term::constant);
        let width = self.width().or(said.and_then(|said| said.try_into().ok())).unwrap_or(1);
        let cost = match width.checked_sub(mentions.len()) {
            _ if width > MAX_TUPLE => return None,
            None | Some(0) => 1 + left_out(&mentions[width..]),
            Some(_) if said == Some(width as i128) => 1 + u32::from(mentions.len() == 1),
            Some(1) if mentions.is_empty() && self.passage.values.is_none() => 2,
            Some(_) if mentions.is_empty() => 3 + width as u32 / 4,
            Some(unnamed) => 3 + unnamed as u32,
        };
        Some(stated(self.single_values(mentions, width), cost))
    }

    /// A list after `leading` single values.
    fn lists(&self, fresh: &[&Mention], leading: usize) -> Vec<Priced<Row>> {
        let head = self.single_values(fresh, leading);
        let said = self.passage.values.as_ref().and_then(|count| self.length(count, &head));
        let mut lengths = Vec::from_iter(said.map(|length| {
            let is_tuple = length.constant().is_some_and(|length| length <= 4);
            stated(length, 3 * u32::from(is_tuple))
        }));
        match head.last() {
            Some(last) => lengths.push(stated(last.term(), 4)),
            None => {
                // Rows of two values are more likely pairs than lists whose length happens to be two.
                let are_pairs =
                    self.passage.is_plural && self.next_lines().all(|line| line.len() == 2);
                lengths.extend(self.guessed_sizes().into_iter().map(|size| Priced {
                    cost: size.cost + 2 * u32::from(are_pairs),
                    is_guess: size.is_guess || are_pairs,
                    ..size
                }));
                let constant = self.width().filter(|width| *width > 4);
                lengths.extend(constant.map(|width| Priced {
                    choice: Term::Number(width as i128),
                    cost: 6,
                    is_guess: true,
                }));
            }
        }
        let rest = fresh.get(leading..).unwrap_or_default();
        let extra = left_out(rest.get(1..).unwrap_or_default())
            + 2 * leading.saturating_sub(fresh.len()) as u32;
        let rows = lengths.into_iter().map(|length| {
            let list = self.field(rest.first().copied(), Extent::List(length.choice), &head);
            Priced {
                choice: [&head[..], &[list]].concat(),
                cost: length.cost + extra,
                is_guess: length.is_guess,
            }
        });
        rows.collect()
    }
}

pub fn left_out(mentions: &[&Mention]) -> u32 {
    2 * mentions.iter().filter(|mention| mention.is_firm).count() as u32
}
