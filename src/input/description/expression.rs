//! Expressions and domains, with their types.

use super::{BlockId, Number, Set, Span, StateId, Syntax, VarId};

#[derive(Clone, Debug)]
pub struct Domain {
    pub members: Members,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Members {
    One(Expr),
    Integers(Vec<(Expr, Expr)>),
    Decimals { low: Expr, high: Expr, digits: (u32, u32) },
    Words(Set),
    Characters(Set),
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub node: Node,
    pub span: Span,
    pub ty: Type,
}

#[derive(Clone, Debug)]
pub enum Node {
    Number(Number),
    Symbol(i64),
    Variable(VarId),
    State(StateId),
    /// The number of the current round of a block, from 1.
    Round(BlockId),
    Binary(Op, Box<Expr>, Box<Expr>),
    In(Box<Expr>, Box<Domain>),
    Subscript(Box<Expr>, Box<Expr>),
    /// The domain is `count`'s second argument, or the one declared for a predicate's operands.
    Call(Function, Vec<Expr>, Option<Box<Domain>>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Type {
    pub base: Base,
    /// How many lists deep the values lie.
    pub depth: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Base {
    Integer,
    Decimal,
    /// A word or a character.
    Symbol,
    String,
    Truth,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Op {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
    And,
    Or,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Function {
    Negate,
    /// `(row, column)`, an end of `walk`.
    Position,
    Len,
    Count,
    Sum,
    Min,
    Max,
    Abs,
    Index,
    Border,
    Diagonal,
    Distinct,
    Sorted,
    Permutation,
    Symmetric,
    Simple,
    Connected,
    Tree,
    Dag,
    Reachable,
    Walk,
    Not,
    /// Of two numbers.
    Gcd,
    /// Of all the cells of a list.
    CommonDivisor,
    Prime,
    Balanced,
    /// The length of each string or innermost list.
    Lengths,
    /// A string as a list, so that operators go place by place.
    Characters,
    /// `list[from..to]`.
    Slice,
    /// `value in collection`.
    Among,
    /// `set[member]`.
    Entry,
    /// The words of the domain follow the value as further arguments.
    Ordinal,
    /// `connected` for the cells of a grid.
    Region,
    Disjoint,
    Noncollinear,
    Polygon,
    Convex,
    Clockwise,
    Counterclockwise,
}

impl Function {
    /// Whether it takes each element of a list by itself, as the operators do.
    pub fn is_elementwise(self) -> bool {
        use Function::*;
        matches!(self, Negate | Abs | Not | Gcd | Prime | Balanced | Lengths | Ordinal)
    }

    /// Whether it says one thing of whole lists.
    pub fn is_predicate(self) -> bool {
        use Function::*;
        matches!(self, Distinct | Sorted | Permutation | Symmetric | Walk | Region | Disjoint)
            || matches!(self, Simple | Connected | Tree | Dag | Reachable)
            || self.is_on_points()
    }

    pub fn is_on_points(self) -> bool {
        use Function::*;
        matches!(self, Noncollinear | Polygon | Convex | Clockwise | Counterclockwise)
    }
}

impl Domain {
    pub fn base(&self) -> Base {
        match &self.members {
            Members::One(value) => value.ty.base,
            Members::Integers(_) => Base::Integer,
            Members::Decimals { .. } => Base::Decimal,
            Members::Words(_) | Members::Characters(_) => Base::Symbol,
        }
    }

    /// The two ends of each range in the domain.
    pub fn ranges(&self) -> Vec<(&Expr, &Expr)> {
        match &self.members {
            Members::One(value) => vec![(value, value)],
            Members::Integers(ranges) => ranges.iter().map(|(low, high)| (low, high)).collect(),
            Members::Decimals { low, high, .. } => vec![(low, high)],
            Members::Words(_) | Members::Characters(_) => Vec::new(),
        }
    }

    /// The members, if they are machine cells that depend on no variable.
    pub fn constant(&self) -> Option<Set> {
        match &self.members {
            Members::Words(set) | Members::Characters(set) => Some(set.clone()),
            Members::Decimals { .. } => None,
            _ => self
                .ranges()
                .iter()
                .map(|(low, high)| low.as_int().zip(high.as_int()))
                .collect::<Option<Vec<_>>>()
                .map(Set::of),
        }
    }

    pub fn any(&self, test: &dyn Fn(&Expr) -> bool) -> bool {
        self.ranges().iter().any(|(low, high)| low.any(test) || high.any(test))
    }

    pub fn mentions(&self, var: VarId) -> bool {
        self.any(&|part| part.as_variable() == Some(var))
    }
}

impl Expr {
    pub fn constant(number: Number, span: Span) -> Self {
        let base = if number.scale() == 0 { Base::Integer } else { Base::Decimal };
        Self { node: Node::Number(number), span, ty: Type { base, depth: 0 } }
    }

    /// How many lists deep its cells lie, where a string is a list of characters.
    pub fn cell_depth(&self) -> usize {
        self.ty.depth + usize::from(self.ty.base == Base::String)
    }

    pub fn is_list(&self) -> bool {
        self.cell_depth() > 0
    }

    /// A single string becomes the list of its characters. Anything else stays as it is.
    pub fn into_characters(self) -> Self {
        if self.ty == (Type { base: Base::String, depth: 0 }) { self.spelled_out() } else { self }
    }

    /// A string or a word as the list of its characters.
    pub fn spelled_out(self) -> Self {
        let (span, ty) = (self.span.clone(), Type { base: Base::Symbol, depth: 1 });
        Self { node: Node::Call(Function::Characters, vec![self], None), span, ty }
    }

    /// Whether it uses state that `then` may change, so that it matters when it is evaluated.
    pub fn changes(&self, syntax: &Syntax) -> bool {
        self.any(&|part| part.as_state().is_some_and(|state| !syntax.states[state].name.is_empty()))
    }

    pub fn operands(&self) -> Vec<&Expr> {
        let (mut operands, domain) = match &self.node {
            Node::Binary(_, left, right) | Node::Subscript(left, right) => {
                (vec![&**left, right], None)
            }
            Node::In(value, domain) => (vec![&**value], Some(domain)),
            Node::Call(_, arguments, domain) => (arguments.iter().collect(), domain.as_ref()),
            _ => (Vec::new(), None),
        };
        for (low, high) in domain.iter().flat_map(|domain| domain.ranges()) {
            operands.push(low);
            operands.extend((!std::ptr::eq(low, high)).then_some(high));
        }
        operands
    }

    /// Whether `test` holds for this expression or any part of it.
    pub fn any(&self, test: &dyn Fn(&Expr) -> bool) -> bool {
        test(self) || self.operands().iter().any(|operand| operand.any(test))
    }

    pub fn mentions(&self, var: VarId) -> bool {
        self.any(&|part| part.as_variable() == Some(var))
    }

    /// The condition, split at each `and`.
    pub fn conjuncts(&self) -> Vec<&Expr> {
        match &self.node {
            Node::Binary(Op::And, left, right) => [left.conjuncts(), right.conjuncts()].concat(),
            _ => vec![self],
        }
    }

    pub fn variables(&self) -> Vec<VarId> {
        let inner = self.operands().into_iter().flat_map(Expr::variables);
        self.as_variable().into_iter().chain(inner).collect()
    }

    pub fn as_variable(&self) -> Option<VarId> {
        match self.node {
            Node::Variable(var) => Some(var),
            _ => None,
        }
    }

    pub fn as_int(&self) -> Option<i64> {
        match self.node {
            Node::Number(Number::Int(cell)) | Node::Symbol(cell) => Some(cell),
            _ => None,
        }
    }

    /// The arguments, if this is a call of `function`.
    pub fn as_call(&self, function: Function) -> Option<&[Expr]> {
        match &self.node {
            Node::Call(called, arguments, _) if *called == function => Some(arguments),
            _ => None,
        }
    }

    /// Whether the value can differ between rounds of `block`.
    pub fn varies_in(&self, syntax: &Syntax, block: BlockId) -> bool {
        self.any(&|part| match part.node {
            Node::Variable(var) => syntax.encloses(block, syntax.variables[var].block),
            Node::Round(of) => syntax.encloses(block, of),
            Node::State(_) => true,
            _ => false,
        })
    }
}

impl Base {
    pub fn is_number(self) -> bool {
        matches!(self, Self::Integer | Self::Decimal)
    }

    pub fn is_text(self) -> bool {
        matches!(self, Self::Symbol | Self::String)
    }
}

impl Op {
    pub fn is_comparison(self) -> bool {
        use Op::*;
        matches!(self, Equal | NotEqual | Less | AtMost | Greater | AtLeast)
    }

    /// The comparison that says the same with its sides swapped.
    pub fn flipped(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::AtMost => Self::AtLeast,
            Self::Greater => Self::Less,
            Self::AtLeast => Self::AtMost,
            other => other,
        }
    }

    /// The comparison that holds where this one does not.
    pub fn opposite(self) -> Self {
        match self {
            Self::Less => Self::AtLeast,
            Self::AtMost => Self::Greater,
            Self::Greater => Self::AtMost,
            Self::AtLeast => Self::Less,
            Self::Equal => Self::NotEqual,
            _ => Self::Equal,
        }
    }

    #[inline]
    pub fn accepts(self, order: std::cmp::Ordering) -> bool {
        match self {
            Self::Less => order.is_lt(),
            Self::AtMost => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::AtLeast => order.is_ge(),
            Self::NotEqual => order.is_ne(),
            _ => order.is_eq(),
        }
    }

    /// Applies an arithmetic operator.
    #[inline]
    pub fn apply(self, left: &Number, right: &Number) -> Result<Number, &'static str> {
        match self {
            Self::Add => Ok(left + right),
            Self::Subtract => Ok(left - right),
            Self::Multiply => left.multiply(right),
            Self::Divide => left.divide(right),
            Self::Remainder => left.remainder(right),
            Self::Power => left.power(right),
            _ => unreachable!("{self:?} is not arithmetic"),
        }
    }
}
