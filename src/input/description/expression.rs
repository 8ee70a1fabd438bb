//! Expressions and domains, with their types.

use super::{BlockId, Number, Set, Span, Syntax, VarId};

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
