//! The syntax tree of a description, with names resolved and types checked.

use std::ops::Range;

use super::{Interval, Number, Set};

/// A stretch of the description's source, in bytes.
pub type Span = Range<usize>;

/// An index into `Syntax::variables`. Variables are numbered in reading order.
pub type VarId = usize;

/// An index into `Syntax::blocks`.
pub type BlockId = usize;

/// The block that is the whole description. Every other block is the body of a `repeat`.
pub const TOP: BlockId = 0;

/// Symbols below this are characters; from it on they index `Syntax::words`.
pub const FIRST_WORD: i64 = char::MAX as i64 + 1;

#[derive(Debug, Default)]
pub struct Syntax {
    pub origin: String,
    pub source: String,
    pub variables: Vec<Variable>,
    pub blocks: Vec<Block>,
    /// The characters of each quoted word that is not a single character.
    pub words: Vec<Vec<i64>>,
    /// Whether the text of a case could be read as another case.
    pub ambiguous: bool,
}

#[derive(Debug)]
pub struct Variable {
    /// Empty for the variable that records which alternative a line took.
    pub name: String,
    pub span: Span,
    pub block: BlockId,
    pub kind: Kind,
    /// 0 for one value, 1 for a row, 2 for a grid.
    pub rank: usize,
    /// Whether some alternatives leave it out.
    pub sparse: bool,
    /// Whether its values may not fit a machine integer.
    pub wide: bool,
    /// Holds every value that it can take.
    pub range: Interval,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Integer,
    Decimal,
    Word,
    Character,
}

#[derive(Debug)]
pub struct Block {
    pub parent: BlockId,
    pub span: Span,
    /// How many rounds there are; `None` for any number.
    pub rounds: Option<Length>,
    pub until: Option<Until>,
    pub forms: Vec<Form>,
    pub variables: Vec<VarId>,
    pub children: Vec<BlockId>,
}

#[derive(Debug)]
pub enum Until {
    Eof,
    Line(String),
}

#[derive(Debug)]
pub enum Form {
    Line(Line),
    Choice(Choice),
    Repeat(BlockId),
    Where(Expr),
}

/// The fields of one input line, or a single grid. No fields make an empty line.
pub type Line = Vec<Field>;

#[derive(Debug)]
pub struct Choice {
    /// Records the position of the alternative taken.
    pub taken: VarId,
    pub alternatives: Vec<Line>,
    /// For each alternative, the variables that only the others declare.
    pub absent: Vec<Vec<VarId>>,
}

#[derive(Clone, Debug)]
pub struct Field {
    /// Numbers the fields in reading order.
    pub id: usize,
    pub var: VarId,
    pub lengths: Vec<Length>,
    pub domain: Domain,
}

#[derive(Clone, Debug)]
pub enum Length {
    Exact(Expr),
    Between(Expr, Expr),
}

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

impl Syntax {
    pub fn text(&self, span: &Span) -> &str {
        &self.source[span.clone()]
    }

    /// Whether `inner` is `outer` or lies inside it.
    #[inline]
    pub fn encloses(&self, outer: BlockId, mut inner: BlockId) -> bool {
        while inner > outer {
            inner = self.blocks[inner].parent;
        }
        inner == outer
    }

    /// The variables of a block and of the blocks inside it.
    pub fn variables_in(&self, block: BlockId) -> impl Iterator<Item = VarId> {
        (0..self.variables.len())
            .filter(move |&var| self.encloses(block, self.variables[var].block))
    }

    /// The repeats that make `var` a list when seen from `block`, innermost first.
    pub fn repeats_over(&self, var: VarId, block: BlockId) -> impl Iterator<Item = BlockId> {
        std::iter::successors(Some(self.variables[var].block), |&at| Some(self.blocks[at].parent))
            .take_while(move |&at| !self.encloses(at, block))
    }

    /// Every field with its block, in reading order.
    pub fn fields(&self) -> Vec<(BlockId, &Field)> {
        let of_block = |(id, block)| Block::fields(block).map(move |field| (id, field));
        let mut fields: Vec<_> = self.blocks.iter().enumerate().flat_map(of_block).collect();
        fields.sort_by_key(|(_, field)| field.id);
        fields
    }

    /// The field of a variable that every round reads in the same way.
    pub fn only_field(&self, var: VarId) -> Option<&Field> {
        let mut fields =
            self.blocks[self.variables[var].block].fields().filter(|field| field.var == var);
        fields.next().filter(|_| !self.variables[var].sparse && fields.next().is_none())
    }

    /// The fields outside alternatives, each with its block, its form's position and its own in the line.
    pub fn line_fields(&self) -> Vec<(BlockId, usize, usize, &Field)> {
        let mut fields = Vec::new();
        for (id, block) in self.blocks.iter().enumerate() {
            for (position, form) in block.forms.iter().enumerate() {
                if let Form::Line(line) = form {
                    fields.extend(
                        line.iter().enumerate().map(|(at, field)| (id, position, at, field)),
                    );
                }
            }
        }
        fields
    }

    /// Every `where` condition, split at each `and`, with its block and its form's position.
    pub fn conditions(&self) -> Vec<(BlockId, usize, &Expr)> {
        fn split(condition: &Expr) -> Vec<&Expr> {
            match &condition.node {
                Node::Binary(Op::And, left, right) => [split(left), split(right)].concat(),
                _ => vec![condition],
            }
        }
        let mut all = Vec::new();
        for (id, block) in self.blocks.iter().enumerate() {
            for (position, form) in block.forms.iter().enumerate() {
                if let Form::Where(condition) = form {
                    all.extend(split(condition).into_iter().map(|part| (id, position, part)));
                }
            }
        }
        all
    }

    pub(super) fn is_ambiguous(&self) -> bool {
        let leading_constant = |line: &Line| match &line
            .first()
            .filter(|field| field.lengths.is_empty())?
            .domain
            .members
        {
            Members::One(Expr { node: Node::Number(Number::Int(code)), .. }) => {
                Some(code.to_string().bytes().map(i64::from).collect())
            }
            Members::One(Expr { node: Node::Symbol(code), .. }) => Some(self.spell(code).to_vec()),
            _ => None,
        };
        let is_unclear = |form: &Form| match form {
            Form::Choice(choice) => {
                let starts: std::collections::BTreeSet<_> =
                    choice.alternatives.iter().filter_map(leading_constant).collect();
                starts.len() < choice.alternatives.len()
            }
            Form::Repeat(body) => self.blocks[*body].until.is_some(),
            Form::Line(_) | Form::Where(_) => false,
        };
        self.words.iter().any(|word| word.is_empty() || word.contains(&i64::from(b' ')))
            || self.blocks.iter().any(|block| {
                block.forms.iter().any(is_unclear)
                    || block.lines().any(|line| line.iter().rev().skip(1).any(Field::is_open_ended))
            })
    }

    /// The characters of a word or character.
    pub fn spell<'a>(&'a self, symbol: &'a i64) -> &'a [i64] {
        match usize::try_from(symbol - FIRST_WORD) {
            Ok(word) => &self.words[word],
            Err(_) => std::slice::from_ref(symbol),
        }
    }
}

impl Block {
    pub fn lines(&self) -> impl Iterator<Item = &Line> {
        self.forms.iter().flat_map(|form| match form {
            Form::Line(line) => std::slice::from_ref(line),
            Form::Choice(choice) => &choice.alternatives,
            Form::Repeat(_) | Form::Where(_) => &[],
        })
    }

    pub fn fields(&self) -> impl Iterator<Item = &Field> {
        self.lines().flatten()
    }
}

impl Variable {
    pub fn is_hidden(&self) -> bool {
        self.name.is_empty()
    }

    pub fn is_numeric(&self) -> bool {
        matches!(self.kind, Kind::Integer | Kind::Decimal) && !self.is_hidden()
    }
}

impl Field {
    /// Whether its rows have lengths that no variable gives.
    pub fn is_open_ended(&self) -> bool {
        matches!(self.lengths.last(), Some(Length::Between(..)))
    }
}

impl Length {
    pub fn bounds(&self) -> (&Expr, &Expr) {
        match self {
            Self::Exact(length) => (length, length),
            Self::Between(low, high) => (low, high),
        }
    }

    pub fn mentions(&self, var: VarId) -> bool {
        let (low, high) = self.bounds();
        low.mentions(var) || high.mentions(var)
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
