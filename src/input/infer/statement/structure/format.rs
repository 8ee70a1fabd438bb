//! Reads a format block: the input drawn with names and dots.

use super::super::pattern::pattern;
use super::super::term::Term;
use super::super::text::{Section, Sentence};
use super::shape::{Extent, Field, Node, Rounds, Row, Shape, fixed_tag, size, span, tag};

/// The most lines that one round of a repeat is looked for in.
const MAX_PERIOD: usize = 6;

/// A line of the block. One with no terms is a line of dots.
type Drawn = Vec<Term>;

pub fn is_format_line(sentence: &Sentence) -> bool {
    let is_drawn = pattern!(r"^(?:<t>|<q>|[ …:.])+$").is_match(&sentence.skeleton);
    sentence.section == Section::Input && is_drawn
}

fn blocks(sentences: &[Sentence]) -> Vec<Vec<Drawn>> {
    let runs = sentences.chunk_by(|a, b| is_format_line(a) == is_format_line(b));
    let drawn =
        |line: &Sentence| line.terms(&line.skeleton).into_iter().flat_map(side_by_side).collect();
    let blocks = runs.filter(|run| is_format_line(&run[0])).map(|run| {
        let mut block: Vec<Drawn> = run.iter().map(drawn).collect();
        block.dedup_by(|a, b| a.is_empty() && b.is_empty());
        if block.iter().flatten().any(|term| first_of(term).subscripts() == [Term::Number(11)]) {
            block.iter_mut().flatten().for_each(|term| *term = with_split_subscript(term));
        }
        block
    });
    blocks.collect()
}

/// Names that touch were parsed as a product.
fn side_by_side(term: &Term) -> Vec<Term> {
    match term {
        Term::Binary("*", left, right) => [side_by_side(left), side_by_side(right)].concat(),
        _ => vec![term.clone()],
    }
}

fn first_of(term: &Term) -> &Term {
    if let Term::Run(first, _) = term { first } else { term }
}

/// `a_{1W}` as `a_{1,W}`.
fn with_split_subscript(term: &Term) -> Term {
    let index = |c: char| {
        c.to_digit(10).map_or(Term::name(&c.to_string()), |digit| Term::Number(digit.into()))
    };
    match term {
        Term::Run(first, last) => {
            Term::Run(Box::new(with_split_subscript(first)), Box::new(with_split_subscript(last)))
        }
        Term::Name(base, subscripts) if tag(subscripts).len() == 2 => {
            Term::Name(base.clone(), tag(subscripts).chars().map(index).collect())
        }
        _ => term.clone(),
    }
}

pub fn shape(sentences: &[Sentence]) -> Option<Shape> {
    let blocks = blocks(sentences);
    let (main, later) = blocks.split_first()?;
    let mut reader = Reader { sentences, later, declared: Vec::new() };
    Some(Shape { nodes: reader.block(main)?, doubts: Vec::new() })
}

struct Reader<'a> {
    sentences: &'a [Sentence],
    /// The blocks that spell out a line such as `case_1`.
    later: &'a [Vec<Drawn>],
    declared: Vec<Field>,
}

fn are_alike(a: &[Drawn], b: &[Drawn]) -> bool {
    let bases = |lines: &[Drawn]| -> Vec<Vec<_>> {
        lines
            .iter()
            .map(|line| line.iter().map(|term| term.base().map(str::to_owned)).collect())
            .collect()
    };
    bases(a) == bases(b) && a.iter().all(|line| !line.is_empty())
}

/// The lines around the dots at `dots` that are rounds of one repeat, and the lines in a round.
fn rounds_around(block: &[Drawn], dots: usize) -> Option<(std::ops::Range<usize>, usize)> {
    let round = |start: usize, period: usize| block.get(start..start + period);
    let period = (1..=MAX_PERIOD.min(dots)).find(|&period| {
        round(dots + 1, period).is_some_and(|after| are_alike(&block[dots - period..dots], after))
    })?;
    let model = &block[dots - period..dots];
    let is_round = |start| round(start, period).is_some_and(|lines| are_alike(model, lines));
    let (mut start, mut end) = (dots - period, dots + 1 + period);
    while start >= period && is_round(start - period) {
        start -= period;
    }
    loop {
        let next = end + usize::from(block.get(end).is_some_and(Vec::is_empty));
        if !is_round(next) {
            return Some((start..end, period));
        }
        end = next + period;
    }
}

impl Reader<'_> {
    fn block(&mut self, block: &[Drawn]) -> Option<Vec<Node>> {
        let Some(dots) = block.iter().position(Vec::is_empty) else {
            return block
                .iter()
                .map(|line| Some(Node::Line(vec![self.row(line, None)?])))
                .collect();
        };
        let (lines, period) = rounds_around(block, dots)?;
        let mut nodes = self.block(&block[..lines.start])?;
        let last_round = &block[lines.end - period..lines.end];
        let (first_index, count, moving) =
            span(first_of(&block[lines.start][0]), first_of(&last_round[0][0]))?;
        let count = size(&Vec::from_iter(&self.declared), &count)?;
        let body = match last_round {
            [line]
                if let [name] = &line[..]
                    && name.base()?.len() >= 4
                    && let Some(body) = self.spelled_out() =>
            {
                body
            }
            _ => {
                let line = |line: &Drawn| {
                    Some(Node::Line(vec![self.row(line, Some((moving, first_index)))?]))
                };
                last_round.iter().map(line).collect::<Option<_>>()?
            }
        };
        nodes.push(Node::Repeat(Rounds::Count(count), body));
        nodes.extend(self.block(&block[lines.end..])?);
        Some(nodes)
    }

    fn spelled_out(&mut self) -> Option<Vec<Node>> {
        let later = std::mem::take(&mut self.later);
        match later.first() {
            Some(block) if block[0].first().is_some_and(|term| term.base().is_some()) => {
                self.later = &later[1..];
                self.block(block)
            }
            _ => {
                let rows = alternatives(self.sentences, &Vec::from_iter(&self.declared));
                self.declared.extend(rows.iter().flatten().cloned());
                (!rows.is_empty()).then(|| vec![Node::Line(rows)])
            }
        }
    }

    /// In a repeat, `round` is the subscript that counts the rounds, and its first value.
    fn row(&mut self, line: &Drawn, round: Option<(usize, i128)>) -> Option<Row> {
        let start = self.declared.len();
        for term in line {
            let taken = Vec::from_iter(&self.declared);
            let subscripts = first_of(term).subscripts().iter().enumerate();
            let own = subscripts
                .filter(|(position, _)| round.is_none_or(|(moving, _)| moving != *position));
            let mut field = match term {
                Term::Run(first, last) => {
                    let (first_index, length, moving) = span(first, last)?;
                    let tag =
                        tag(own.filter(|(position, _)| *position != moving).map(|(_, own)| own));
                    let extent = Extent::List(size(&taken, &length)?);
                    Field { first_index, ..Field::new(term.base()?, &tag, extent, &taken) }
                }
                Term::Name(base, _) => {
                    // In a block that spells out `case_i`, the `i` tells nothing apart.
                    let own = own.map(|(_, own)| own).filter(|own| **own != Term::name("i"));
                    Field::new(base, &tag(own), Extent::One, &taken)
                }
                Term::Number(_) | Term::Text(_) => {
                    Field::new("", "", Extent::Fixed(term.clone()), &taken)
                }
                _ => return None,
            };
            if let (Some((_, first_index)), false) = (round, field.is_list()) {
                field.first_index = first_index;
            }
            self.declared.push(field);
        }
        Some(self.declared[start..].to_vec())
    }
}

/// The kinds of query that the statement draws, such as `1 l r` and `2 x`.
pub fn alternatives(sentences: &[Sentence], declared: &[&Field]) -> Vec<Row> {
    let drawn = pattern!(
        r#"^"?((?:<c>|<q>|[a-z]+|[-+?!])(?: <v>)*)"? ?(?:$|[:—(,-]|<r>)|"((?:<c>|[a-z]+|[-+?!])(?: <v>)+) ?""#
    );
    let mut rows: Vec<Row> = Vec::new();
    for sentence in sentences {
        for found in drawn.captures_iter(&sentence.skeleton) {
            let Some(line) = found.get(1).or(found.get(2)) else { continue };
            let is_known = |row: &Row| rows.iter().any(|known| known[0].extent == row[0].extent);
            rows.extend(
                alternative(sentence, line.as_str(), declared).filter(|row| !is_known(row)),
            );
        }
    }
    rows
}

fn alternative(sentence: &Sentence, line: &str, declared: &[&Field]) -> Option<Row> {
    let (head, names) = line.split_once(' ').unwrap_or((line, ""));
    let mut terms = Vec::from_iter(sentence.terms(names).into_iter().cloned());
    let kind = match sentence.terms(head).first() {
        // Code such as `1 l r` is quoted whole.
        Some(Term::Text(code)) => {
            let mut words = code.split_whitespace();
            let kind = words.next()?;
            let name = |word: &str| {
                pattern!("^[A-Za-z]+").find(word).map(|name| Term::name(name.as_str()))
            };
            terms.splice(..0, words.map(name).collect::<Option<Vec<_>>>()?);
            kind.parse().map_or(Term::Text(kind.to_owned()), Term::Number)
        }
        Some(&number) => Some(number.clone()).filter(|number| matches!(number, Term::Number(_)))?,
        None if terms.is_empty() => return None,
        None => Term::Text(head.to_owned()),
    };
    let mut row = vec![Field::new("", "", Extent::Fixed(kind), declared)];
    for term in &terms {
        let taken = [declared, &Vec::from_iter(&row)].concat();
        let extent = match term {
            Term::Run(first, last) => Extent::List(size(&taken, &span(first, last)?.1)?),
            _ => Extent::One,
        };
        row.push(Field::new(term.base()?, &fixed_tag(term), extent, &taken));
    }
    Some(row)
}
