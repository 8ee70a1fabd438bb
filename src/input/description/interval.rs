//! Interval arithmetic: what an expression can be before its variables are read.

use super::{
    Base, BlockId, Domain, Expr, Form, Function, Length, Members, Node, Number, Op, Span, StateId,
    Syntax, VarId,
};

/// Holds every value of an expression. Truth is 0 or 1; decimals are rounded outwards.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub struct Interval {
    pub low: i128,
    pub high: i128,
}

impl Interval {
    pub const ALL: Self = Self::new(-i128::MAX, i128::MAX);
    pub const EMPTY: Self = Self::new(i128::MAX, -i128::MAX);
    pub const COUNTS: Self = Self::new(0, i128::MAX);

    pub const fn new(low: i128, high: i128) -> Self {
        Self { low, high }
    }

    pub const fn point(value: i128) -> Self {
        Self::new(value, value)
    }

    #[inline]
    pub fn of(number: &Number) -> Self {
        const HUGE: i128 = 1 << 100;
        if let Some(int) = number.as_int() {
            return Self::point(int.into());
        }
        match (number.floor_at(0).try_into(), number.ceil_at(0).try_into()) {
            (Ok(low), Ok(high)) if -HUGE < low && high < HUGE => Self::new(low, high),
            _ if *number < Number::Int(0) => Self::new(-i128::MAX, -HUGE),
            _ => Self::new(HUGE, i128::MAX),
        }
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub fn is_point(self) -> bool {
        self.low == self.high
    }

    pub fn meet(self, other: Self) -> Self {
        Self::new(self.low.max(other.low), self.high.min(other.high))
    }

    pub fn hull(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    /// Both ends as machine integers, cut off where they do not fit.
    pub fn saturate(self) -> (i64, i64) {
        let cut = |end: i128| end.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
        (cut(self.low), cut(self.high))
    }

    /// The least distance from zero.
    pub fn least_magnitude(self) -> i128 {
        self.low.max(-self.high).max(0)
    }

    pub fn greatest_magnitude(self) -> i128 {
        self.high.max(-self.low)
    }

    /// The integers `x` for which `x op y` holds with some `y` in this interval.
    #[inline]
    pub fn allowed_by(self, op: Op) -> Self {
        match op {
            Op::Less => Self { high: self.high.saturating_sub(1), ..Self::ALL },
            Op::AtMost => Self { high: self.high, ..Self::ALL },
            Op::Greater => Self { low: self.low.saturating_add(1), ..Self::ALL },
            Op::AtLeast => Self { low: self.low, ..Self::ALL },
            Op::Equal => self,
            _ => Self::ALL,
        }
    }

    /// Narrows to the part on which `possible` can hold. It is asked about whole intervals, and must
    /// accept any that holds an accepted one.
    pub fn shave(self, mut possible: impl FnMut(Self) -> bool) -> Self {
        let low = self.first(|high| possible(Self::new(self.low, high)));
        let flipped = Self::new(-self.high, -low);
        if low > self.high {
            Self::EMPTY
        } else {
            Self::new(low, -flipped.first(|low| possible(Self::new(-low, self.high))))
        }
    }

    /// The first value from which on `holds` is true, or one past the end. Gallops from the start.
    pub fn first(self, mut holds: impl FnMut(i128) -> bool) -> i128 {
        let (mut low, mut high, mut step) = (self.low, self.high + 1, 1);
        while low < high {
            let probe = (low + step - 1).min(low + (high - low) / 2);
            if holds(probe) {
                high = probe
            } else {
                low = probe + 1
            }
            step = step.saturating_mul(4).min(1 << 100);
        }
        low
    }

    fn truth(surely: bool, possibly: bool) -> Self {
        Self::new(surely.into(), possibly.into())
    }

    pub fn may_hold(self) -> bool {
        self.high > 0
    }

    /// The product of two counts.
    pub fn times(self, other: Self) -> Self {
        Self::new(self.low.saturating_mul(other.low), self.high.saturating_mul(other.high))
    }

    pub fn apply(self, op: Op, other: Self) -> Self {
        let (a, b) = (self, other);
        let corners = |op: &dyn Fn(i128, i128) -> i128| {
            let ends = [op(a.low, b.low), op(a.low, b.high), op(a.high, b.low), op(a.high, b.high)];
            ends.into_iter().map(Self::point).fold(Self::EMPTY, Self::hull)
        };
        match op {
            Op::And => Self::new(a.low.min(b.low), a.high.min(b.high)),
            Op::Or => Self::new(a.low.max(b.low), a.high.max(b.high)),
            Op::Less => Self::truth(a.high < b.low, a.low < b.high),
            Op::AtMost => Self::truth(a.high <= b.low, a.low <= b.high),
            Op::Greater | Op::AtLeast => b.apply(op.flipped(), a),
            Op::Equal => Self::truth(a.is_point() && a == b, !a.meet(b).is_empty()),
            Op::NotEqual => Self::truth(a.meet(b).is_empty(), !(a.is_point() && a == b)),
            // Below this bound, nothing that follows can overflow.
            _ if a.is_empty() || b.is_empty() || a.hull(b).greatest_magnitude() > 1 << 63 => {
                Self::ALL
            }
            Op::Add => Self::new(a.low + b.low, a.high + b.high),
            Op::Subtract => Self::new(a.low - b.high, a.high - b.low),
            Op::Multiply => corners(&|x, y| x * y),
            Op::Divide if b.low > 0 => corners(&|x, y| x.div_euclid(y)),
            Op::Remainder if b.low > 0 && a.is_point() && b.is_point() => {
                Self::point(a.low.rem_euclid(b.low))
            }
            Op::Remainder if b.low > 0 => Self::new(0, b.high),
            Op::Power if a.low >= 0 && b.low >= 0 => {
                corners(&|x, y| x.saturating_pow(y.min(127) as u32))
            }
            Op::Divide | Op::Remainder | Op::Power => Self::ALL,
        }
    }
}

/// Estimates expressions as seen from one block, given an interval for each variable.
#[derive(Clone, Copy)]
pub struct Estimator<'a> {
    pub syntax: &'a Syntax,
    pub known: &'a [Interval],
    pub block: BlockId,
    /// Calls, by where they are written, and the interval to assume for each.
    pub assumed: &'a [(Span, Interval)],
    /// One state, and the interval to assume for it or for its entries.
    pub followed: Option<(StateId, Interval)>,
}

impl<'a> Estimator<'a> {
    pub fn new(syntax: &'a Syntax, known: &'a [Interval], block: BlockId) -> Self {
        Self { syntax, known, block, assumed: &[], followed: None }
    }

    fn state(&self, state: StateId) -> Interval {
        match self.followed {
            Some((followed, range)) if followed == state => range,
            _ => self.syntax.states[state].range,
        }
    }

    /// An interval that holds the value, or each cell of a list.
    pub fn of(&self, expr: &Expr) -> Interval {
        match &expr.node {
            Node::Number(number) => Interval::of(number),
            Node::Variable(var) => self.known[*var],
            Node::State(set) if self.syntax.states[*set].is_set => self.syntax.states[*set].members,
            Node::State(state) => self.state(*state),
            Node::Symbol(symbol) => Interval::point((*symbol).into()),
            Node::Round(block) => Interval::new(1, self.rounds(*block).high),
            Node::Binary(_, left, _) if left.ty.base.is_text() => Interval::truth(false, true),
            Node::Binary(op, left, right) => self.of(left).apply(*op, self.of(right)),
            Node::In(value, _) if value.ty.base == Base::String => Interval::truth(false, true),
            Node::In(value, domain) => {
                Interval::truth(false, !self.of(value).meet(self.domain(domain)).is_empty())
            }
            Node::Subscript(list, _) => self.of(list),
            Node::Call(function, arguments, domain) => {
                match self.assumed.iter().find(|(span, _)| *span == expr.span) {
                    Some((_, assumed)) => *assumed,
                    None => self.call(*function, arguments, domain.is_some()),
                }
            }
        }
    }

    fn call(&self, function: Function, arguments: &[Expr], has_domain: bool) -> Interval {
        let first = &arguments[0];
        // An empty list has no say in `min` or `max`, so only its far end counts.
        let extreme = |pick: fn(i128, i128) -> i128| {
            let all = arguments
                .iter()
                .map(|argument| self.of(argument))
                .fold(Interval::EMPTY, Interval::hull);
            let singles = arguments
                .iter()
                .filter(|argument| argument.ty.depth == 0)
                .map(|single| self.of(single));
            let ends =
                singles.fold(all, |a, b| Interval::new(pick(a.low, b.low), pick(a.high, b.high)));
            ends.meet(all)
        };
        match function {
            Function::Negate => Interval::new(-self.of(first).high, -self.of(first).low),
            Function::Abs => {
                Interval::new(self.of(first).least_magnitude(), self.of(first).greatest_magnitude())
            }
            Function::Min if first.ty.base.is_number() => extreme(i128::min),
            Function::Max if first.ty.base.is_number() => extreme(i128::max),
            Function::Min | Function::Max | Function::Position => Interval::ALL,
            Function::Len => self
                .extents(first)
                .and_then(|extents| extents.last().copied())
                .unwrap_or(Interval::COUNTS),
            Function::Index => Interval::new(1, self.call(Function::Len, arguments, false).high),
            Function::Count if first.ty.base == Base::Truth && first.ty.depth == 0 => {
                self.of(first)
            }
            Function::Count if has_domain => Interval::new(0, self.cells(first).high),
            Function::Count => self.cells(first),
            Function::Sum => self.cells(first).apply(Op::Multiply, self.of(first)),
            Function::Border | Function::Diagonal | Function::Characters | Function::Slice => {
                self.of(first)
            }
            Function::Not => Interval::new(1 - self.of(first).high, 1 - self.of(first).low),
            Function::Gcd | Function::CommonDivisor => {
                let magnitudes = arguments.iter().map(|value| self.of(value).greatest_magnitude());
                Interval::new(0, magnitudes.max().unwrap_or(0))
            }
            Function::Lengths => self
                .extents(first)
                .and_then(|extents| extents.first().copied())
                .unwrap_or(Interval::COUNTS),
            Function::Entry => first.as_state().map_or(Interval::ALL, |set| self.state(set)),
            Function::Ordinal => Interval::new(1, arguments.len() as i128 - 1),
            _ => Interval::truth(false, true),
        }
    }

    /// How many cells a list has.
    pub fn cells(&self, list: &Expr) -> Interval {
        let product =
            |extents: Vec<Interval>| extents.into_iter().fold(Interval::point(1), Interval::times);
        self.extents(list).map_or(Interval::COUNTS, product)
    }

    /// The length of a list at each depth, innermost first, where its variables tell.
    fn extents(&self, list: &Expr) -> Option<Vec<Interval>> {
        match &list.node {
            Node::Variable(var) => self.variable_extents(*var),
            Node::State(_) if list.ty == (super::Type { base: Base::Integer, depth: 1 }) => {
                Some(vec![Interval::new(0, u32::MAX.into())])
            }
            Node::Binary(_, left, right)
                if left.ty.base != Base::String && right.ty.base != Base::String =>
            {
                self.extents(if left.ty.depth >= right.ty.depth { left } else { right })
            }
            Node::Call(
                Function::Negate | Function::Abs | Function::Not | Function::Characters,
                arguments,
                _,
            ) => self.extents(&arguments[0]),
            Node::Call(Function::Lengths, arguments, _) => {
                Some(self.extents(&arguments[0])?.get(1..)?.to_vec())
            }
            _ => None,
        }
    }

    fn variable_extents(&self, var: VarId) -> Option<Vec<Interval>> {
        let variable = &self.syntax.variables[var];
        let mut fields =
            self.syntax.blocks[variable.block].fields().filter(|field| field.var == var);
        let field = fields
            .next()
            .filter(|_| !variable.sparse && (variable.rank == 0 || fields.next().is_none()))?;
        let within = Self { block: variable.block, ..*self };
        let lengths = field.lengths.iter().rev().map(|length| within.length(length));
        let rounds = self.syntax.repeats_over(var, self.block).map(|block| self.rounds(block));
        Some(lengths.chain(rounds).collect())
    }

    pub fn length(&self, length: &Length) -> Interval {
        match length {
            Length::Exact(length) => self.of(length),
            Length::Between(low, high) => Interval::new(self.of(low).low, self.of(high).high),
        }
        .meet(Interval::COUNTS)
    }

    pub fn rounds(&self, block: BlockId) -> Interval {
        let block = &self.syntax.blocks[block];
        let outside = Self { block: block.parent, ..*self };
        block.rounds.as_ref().map_or(Interval::COUNTS, |rounds| outside.length(rounds))
    }

    pub fn domain(&self, domain: &Domain) -> Interval {
        let range = |low, high| {
            Some(Interval::new(self.of(low).low, self.of(high).high))
                .filter(|range| !range.is_empty())
        };
        match &domain.members {
            Members::One(value) => self.of(value),
            Members::Decimals { low, high, .. } => range(low, high).unwrap_or(Interval::EMPTY),
            Members::Integers(ranges) => ranges
                .iter()
                .filter_map(|(low, high)| range(low, high))
                .fold(Interval::EMPTY, Interval::hull),
            Members::Words(set) | Members::Characters(set) => {
                Interval::new(set.low.into(), set.high.into())
            }
        }
    }

    /// How many values one round of the block has. A round or a row counts as one even if empty.
    pub fn values(&self) -> Interval {
        let plus = |a: Interval, b: Interval| {
            Interval::new(a.low.saturating_add(b.low), a.high.saturating_add(b.high))
        };
        let line = |line: &super::Line| {
            line.iter()
                .filter(|field| self.syntax.variables[field.var].is_written)
                .map(|field| self.field_values(&field.lengths))
                .fold(Interval::point(0), plus)
        };
        let form = |form: &Form| match form {
            Form::Line(fields) => line(fields),
            Form::Choice(choice) => {
                choice.alternatives.iter().map(line).fold(Interval::EMPTY, Interval::hull)
            }
            Form::Repeat(block) => {
                self.rounds(*block).times(at_least_one(Self { block: *block, ..*self }.values()))
            }
            Form::Where(_) | Form::Update(_) => Interval::point(0),
        };
        self.syntax.blocks[self.block].forms.iter().map(form).fold(Interval::point(0), plus)
    }

    pub fn field_values(&self, lengths: &[Length]) -> Interval {
        match lengths {
            [] => Interval::point(1),
            [length] => self.length(length),
            [rows, columns, ..] => self.length(rows).times(at_least_one(self.length(columns))),
        }
    }
}

fn at_least_one(count: Interval) -> Interval {
    Interval::new(count.low.max(1), count.high.max(1))
}
