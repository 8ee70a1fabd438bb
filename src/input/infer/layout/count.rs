//! The formulas that give a number of values, characters or lines.

/// An earlier integer: a cell of the line that a step reads, or the round that a repeat is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Source {
    pub step: usize,
    pub cell: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Count {
    term: Term,
    offset: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Term {
    Nothing,
    Times(i64, Source),
    TwoToThe(Source),
    Pairs(Source),
    Product(Source, Source),
    Sum(Source, Source),
    Difference(Source, Source),
}

impl Count {
    pub fn fixed(count: usize) -> Self {
        Self { term: Term::Nothing, offset: count as i64 }
    }

    /// Every formula in one source, with its cost.
    pub fn of(a: Source) -> impl Iterator<Item = (Self, u32)> {
        use Term::*;
        let formulas = [
            (Times(1, a), 0, 0),
            (Times(1, a), -1, 7),
            (Times(1, a), 1, 13),
            (Times(1, a), -2, 22),
            (Times(2, a), 0, 13),
            (Times(2, a), -1, 22),
            (Times(2, a), 1, 22),
            (Times(3, a), 0, 20),
            (TwoToThe(a), 0, 18),
            (TwoToThe(a), -1, 20),
            (Product(a, a), 0, 19),
            (Pairs(a), 0, 22),
        ];
        formulas.into_iter().map(|(term, offset, cost)| (Self { term, offset }, cost))
    }

    /// Every formula in two sources, of which `a` is read first, with its cost.
    pub fn of_both(a: Source, b: Source) -> impl Iterator<Item = (Self, u32)> {
        use Term::*;
        let formulas = [
            (Product(a, b), 0, 18),
            (Sum(a, b), 0, 20),
            (Difference(a, b), 0, 22),
            (Difference(a, b), 1, 25),
        ];
        formulas.into_iter().map(|(term, offset, cost)| (Self { term, offset }, cost))
    }

    pub fn sources(self) -> impl Iterator<Item = Source> {
        let sources = match self.term {
            Term::Nothing => [None, None],
            Term::Times(_, a) | Term::TwoToThe(a) | Term::Pairs(a) => [Some(a), None],
            Term::Product(a, b) | Term::Sum(a, b) | Term::Difference(a, b) => [Some(a), Some(b)],
        };
        sources.into_iter().flatten()
    }

    /// Whether it is a source as it stands.
    pub fn is_plain(self) -> bool {
        matches!(self, Self { term: Term::Times(1, _), offset: 0 })
    }

    pub fn value(self, of: impl Fn(Source) -> Option<i64>) -> Option<usize> {
        let of = |source| of(source).filter(|value| (0..1 << 30).contains(value));
        let term = match self.term {
            Term::Nothing => 0,
            Term::Times(factor, a) => factor * of(a)?,
            Term::TwoToThe(a) => 1 << of(a).filter(|&exponent| exponent < 30)?,
            Term::Pairs(a) => of(a)? * (of(a)? - 1) / 2,
            Term::Product(a, b) => of(a)? * of(b)?,
            Term::Sum(a, b) => of(a)? + of(b)?,
            Term::Difference(a, b) => of(a)? - of(b)?,
        };
        usize::try_from(term + self.offset).ok()
    }

    pub fn written(self, name: impl Fn(Source) -> String) -> String {
        let term = match self.term {
            Term::Nothing => return self.offset.to_string(),
            Term::Times(1, a) => name(a),
            Term::Times(factor, a) => format!("{factor}*{}", name(a)),
            Term::TwoToThe(a) => format!("2^{}", name(a)),
            Term::Pairs(a) => format!("{0}*({0}-1)/2", name(a)),
            Term::Product(a, b) => format!("{}*{}", name(a), name(b)),
            Term::Sum(a, b) => format!("{}+{}", name(a), name(b)),
            Term::Difference(a, b) => format!("{}-{}", name(a), name(b)),
        };
        if self.offset == 0 { term } else { format!("{term}{:+}", self.offset) }
    }
}
