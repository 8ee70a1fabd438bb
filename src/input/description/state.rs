//! Values that are not in the text: what `let` names and `then` changes.

use super::{Base, BlockId, Expr, Function, Interval, Node, Op, Span};

/// An index into `Syntax::states`.
pub type StateId = usize;

#[derive(Debug)]
pub struct State {
    /// Empty for the set of a list's values, which is kept so that no round has to search the list.
    pub name: String,
    pub span: Span,
    pub block: BlockId,
    /// Of its value, or of a set's members. An empty set has none until it is used.
    pub base: Option<Base>,
    pub is_set: bool,
    /// Holds its value, or each entry of a set.
    pub range: Interval,
    /// Holds each member of a set.
    pub members: Interval,
}

#[derive(Debug)]
pub struct Update {
    pub state: StateId,
    pub change: Change,
    pub span: Span,
}

/// A set gives each value an integer, its *entry*. The members are those whose entry is not zero.
#[derive(Debug)]
pub enum Change {
    Become(Expr),
    Empty,
    /// `members` is one value or a list.
    Enter {
        members: Expr,
        entry: Expr,
    },
    EnterRange {
        low: Expr,
        high: Expr,
        entry: Expr,
    },
}

impl Change {
    /// The new value or entry.
    pub fn value(&self) -> Option<&Expr> {
        match self {
            Self::Become(value)
            | Self::Enter { entry: value, .. }
            | Self::EnterRange { entry: value, .. } => Some(value),
            Self::Empty => None,
        }
    }
}

impl Expr {
    pub fn as_state(&self) -> Option<StateId> {
        if let Node::State(state) = self.node { Some(state) } else { None }
    }

    pub fn mentions_state(&self, state: StateId) -> bool {
        self.any(&|part| part.as_state() == Some(state))
    }

    /// Whether it is the state, or one of its entries, plus something.
    pub fn adds_to(&self, state: StateId) -> bool {
        let adds = |own: &Self, other: &Self| own.adds_to(state) && !other.mentions_state(state);
        match &self.node {
            Node::State(own) => *own == state,
            Node::Call(Function::Entry, arguments, _) => arguments[0].as_state() == Some(state),
            Node::Binary(Op::Add, left, right) => adds(left, right) || adds(right, left),
            Node::Binary(Op::Subtract, left, right) => adds(left, right),
            _ => false,
        }
    }
}
