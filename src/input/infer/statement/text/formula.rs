//! Parses the formulas among a sentence's tokens.

use super::super::term::Term;
use super::tokens::{FUNCTIONS, Kind, Token, power, product};

const MAX_DEPTH: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Relation {
    Below,
    AtMost,
    Equal,
    Unequal,
    Member,
}

/// `1 ≤ a, b < n` is three groups with two relations between them. Chains never descend.
#[derive(Clone, Debug, Default)]
pub struct Chain {
    pub groups: Vec<Vec<Term>>,
    pub relations: Vec<Relation>,
}

pub struct Parser<'a> {
    pub tokens: &'a [Token<'a>],
    pub at: usize,
    depth: usize,
}

impl<'a> Parser<'a> {
    pub fn new(tokens: &'a [Token<'a>]) -> Self {
        Self { tokens, at: 0, depth: 0 }
    }

    /// Reads nothing if `parse` fails.
    fn attempt<T>(&mut self, parse: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let start = self.at;
        let parsed = parse(self);
        if parsed.is_none() {
            self.at = start;
        }
        parsed
    }

    fn eat(&mut self, marks: &str) -> Option<char> {
        let Kind::Mark(mark) = self.tokens.get(self.at)?.kind else { return None };
        marks.contains(mark).then(|| self.at += 1).map(|()| mark)
    }

    fn touches(&self) -> bool {
        self.tokens.get(self.at).is_some_and(|token| !token.follows_space)
    }

    pub fn chain(&mut self) -> Option<Chain> {
        self.attempt(|parser| {
            let mut chain = Chain { groups: vec![parser.group()?], relations: Vec::new() };
            let mut signs = String::new();
            while let Some((sign, group)) = parser.attempt(|parser| parser.link(&chain)) {
                signs.push(sign);
                chain.groups.push(group);
                chain.relations.push(match sign {
                    '<' | '>' => Relation::Below,
                    '≤' | '≥' => Relation::AtMost,
                    '=' => Relation::Equal,
                    '≠' => Relation::Unequal,
                    _ => Relation::Member,
                });
            }
            // A formula that goes on in a way that is not understood must not be half believed.
            let is_cut = parser.eat("!^_\\*/+").is_some();
            let descends = signs.contains(['>', '≥']);
            if descends {
                chain.groups.reverse();
                chain.relations.reverse();
            }
            (!(signs.is_empty() || is_cut || descends && signs.contains(['<', '≤'])))
                .then_some(chain)
        })
    }

    /// A relation and what follows it, up to any comma that starts another chain.
    fn link(&mut self, chain: &Chain) -> Option<(char, Vec<Term>)> {
        // In `a_1 < a_2 < … a_n`, the sign after the dots is left out.
        let has_dots = chain.groups.len() > 1 && chain.groups.last()? == &[Term::Dots];
        let carried = has_dots.then(|| self.tokens[self.at - 2].text.chars().next()).flatten();
        let sign = self.eat("<≤>≥=≠∈").or(carried)?;
        let start = self.at;
        let group = self.group()?;
        let is_fresh_name = |term: &Term| {
            let is_alike = term.calls(&["abs"]) == group[0].calls(&["abs"])
                && (chain.groups.len() == 1
                    || term.subscripts().len() == group[0].subscripts().len());
            let is_name = is_alike && (term.base().is_some() || term.calls(&["abs", "len"]));
            is_name && !chain.groups.iter().flatten().any(|earlier| earlier == term)
        };
        let goes_on = self.eat("<≤>≥").inspect(|_| self.at -= 1).is_some();
        let is_last = !goes_on && self.eat("=≠∈").inspect(|_| self.at -= 1).is_none();
        let is_subject = chain.groups.len() == 1 && chain.groups[0][0].names().is_empty();
        if group.len() == 1 || group.iter().all(is_fresh_name) && (goes_on || is_last && is_subject)
        {
            return Some((sign, group));
        }
        self.at = start;
        Some((sign, vec![self.term()?]))
    }

    fn group(&mut self) -> Option<Vec<Term>> {
        let mut group = vec![self.term()?];
        while let Some(term) = self.attempt(|parser| parser.eat(",").and_then(|_| parser.term())) {
            group.push(term);
        }
        Some(group)
    }

    pub fn term(&mut self) -> Option<Term> {
        self.run().or_else(|| self.sum())
    }

    /// `a_1, a_2, …, a_n`, with or without commas, or with `+` for their sum.
    fn run(&mut self) -> Option<Term> {
        self.attempt(|parser| {
            let first = parser.name()?;
            let base = first.base().filter(|_| !first.subscripts().is_empty())?;
            let is_sum = parser.eat("+,") == Some('+');
            let next = |parser: &mut Self| {
                let name = parser.attempt(|parser| same_base(parser.name()?, base))?;
                Some((name, parser.eat("+,").is_some()))
            };
            while next(parser).is_some() {}
            parser.eat("…")?;
            parser.eat("+,");
            let (mut last, mut has_comma) = next(parser)?;
            while let Some(later) =
                parser.attempt(|parser| next(parser).filter(|(name, _)| continues(&last, name)))
            {
                (last, has_comma) = later;
            }
            parser.at -= usize::from(has_comma);
            let run = Term::Run(Box::new(first.clone()), Box::new(last));
            Some(if is_sum { Term::call("sum", run) } else { run })
        })
    }

    fn sum(&mut self) -> Option<Term> {
        let mut sum = self.attempt(Self::product)?;
        while let Some((sign, next)) =
            self.attempt(|parser| Some((parser.eat("+-")?, parser.product()?)))
        {
            sum = match (&sum, next) {
                (Term::Binary("+" | "-", ..), Term::Number(shift)) if sign == '+' => {
                    sum.plus(shift)
                }
                (_, next) => Term::binary(if sign == '+' { "+" } else { "-" }, sum, next),
            };
        }
        Some(sum)
    }

    fn product(&mut self) -> Option<Term> {
        let is_negative = self.eat("-").is_some();
        let mut left = self.power()?;
        while let Some((sign, right)) = self.attempt(|parser| parser.factor(&left)) {
            left = match sign {
                '/' => Term::binary("/", left, right),
                '%' => Term::binary("%", left, right),
                _ => product(left, right),
            };
        }
        Some(if is_negative { left.negated() } else { left })
    }

    fn factor(&mut self, left: &Term) -> Option<(char, Term)> {
        // After a number, `%` is a percentage.
        if let Some(sign) = self.eat(if left.names().is_empty() { "*/" } else { "*/%" }) {
            return Some((sign, self.power()?));
        }
        let next = &self.tokens.get(self.at)?.kind;
        let is_implied = match next {
            Kind::Mark('(') => self.touches() || self.depth > 0,
            Kind::Atom(Term::Name(..)) => self.touches() && left.subscripts().is_empty(),
            _ => false,
        };
        if !is_implied || matches!(left, Term::Text(_) | Term::Dots) {
            return None;
        }
        let is_remark =
            |right: &Term| matches!(right, Term::Call("", _)) || right.names().is_empty();
        self.power().filter(|right| !is_remark(right)).map(|right| ('*', right))
    }

    fn power(&mut self) -> Option<Term> {
        let base = self.nested(Self::atom)?;
        let exponent =
            self.attempt(|parser| parser.eat("^").and_then(|_| parser.nested(Self::atom)));
        Some(exponent.into_iter().fold(base, power))
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.depth += 1;
        let parsed = if self.depth > MAX_DEPTH { None } else { self.attempt(parse) };
        self.depth -= 1;
        parsed
    }

    fn closed_by(&mut self, closing: &str) -> Option<Vec<Term>> {
        let mut terms = vec![self.sum()?];
        while self.eat(closing).is_none() {
            self.eat(",");
            terms.push(self.sum()?);
        }
        Some(terms)
    }

    fn atom(&mut self) -> Option<Term> {
        if let Some(name) = self.name() {
            return Some(name);
        }
        let token = self.tokens.get(self.at)?;
        self.at += 1;
        match &token.kind {
            Kind::Atom(term) => Some(term.clone()),
            Kind::Mark('…') => Some(Term::Dots),
            Kind::Mark('(') => Some(bracketed(self.closed_by(")")?, tuple)),
            Kind::Mark('{') => {
                Some(bracketed(self.closed_by("}")?, |terms| Term::Call("set", terms)))
            }
            Kind::Mark('|') => {
                let inner = self.sum()?;
                self.eat("|").map(|_| Term::call("abs", inner))
            }
            Kind::Mark('∑') => {
                while self.eat("_^").is_some() {
                    self.at +=
                        self.tokens[self.at..].iter().position(|token| token.text == "}")? + 1;
                }
                Some(Term::call("sum", self.product()?))
            }
            Kind::Word => {
                let function = FUNCTIONS.into_iter().find(|name| *name == token.text)?;
                self.eat("({")?;
                Some(Term::Call(function, self.closed_by(")}")?))
            }
            Kind::Mark(_) => None,
        }
    }

    fn name(&mut self) -> Option<Term> {
        let Kind::Atom(Term::Name(base, subscripts)) = &self.tokens.get(self.at)?.kind else {
            return None;
        };
        self.at += 1;
        let (mut base, mut subscripts) = (base.clone(), subscripts.clone());
        if self.touches() && self.eat("'").is_some() {
            base.push('p');
        }
        while let Some(more) = self.nested(Self::subscripts) {
            subscripts.extend(more.into_iter().flat_map(split_indices));
        }
        Some(Term::Name(base, subscripts))
    }

    fn subscripts(&mut self) -> Option<Vec<Term>> {
        match self.touches().then(|| self.eat("_[("))?? {
            '[' => self.closed_by("]"),
            '(' => self.closed_by(")").filter(|terms| terms == &[Term::name("i")]),
            _ if self.eat("{").is_some() => self.closed_by("}"),
            _ => {
                let token = self.tokens.get(self.at)?;
                self.at += 1;
                match &token.kind {
                    Kind::Atom(term) => Some(vec![term.clone()]),
                    Kind::Word => Some(vec![Term::name(token.text)]),
                    Kind::Mark(_) => None,
                }
            }
        }
    }
}

/// Brackets around one term only group it.
fn bracketed(mut terms: Vec<Term>, several: impl FnOnce(Vec<Term>) -> Term) -> Term {
    if terms.len() == 1 { terms.remove(0) } else { several(terms) }
}

/// `(a_1, …, a_n)` is the list itself.
fn tuple(terms: Vec<Term>) -> Term {
    match &terms[..] {
        [first @ Term::Name(..), .., last]
            if terms.contains(&Term::Dots) && first.base() == last.base() =>
        {
            Term::Run(Box::new(first.clone()), Box::new(last.clone()))
        }
        _ => Term::Call("", terms),
    }
}

/// Plain text writes the end of `a1, …, an` as one word.
fn same_base(name: Term, base: &str) -> Option<Term> {
    match name.base()?.strip_prefix(base)? {
        "" => Some(name).filter(|name| !name.subscripts().is_empty()),
        last if last.len() == 1 && name.subscripts().is_empty() => {
            Some(Term::Name(base.to_owned(), vec![Term::name(last)]))
        }
        _ => None,
    }
}

fn continues(name: &Term, next: &Term) -> bool {
    name.subscripts().last().map(|index| index.clone().plus(1)).as_ref() == next.subscripts().last()
}

fn split_indices(subscript: Term) -> Vec<Term> {
    if subscript == Term::name("ij") {
        vec![Term::name("i"), Term::name("j")]
    } else {
        vec![subscript]
    }
}
