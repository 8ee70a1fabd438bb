//! Where the values of a description that starts with `call` stand in its JSON text.

use super::{BlockId, Expr, FIRST_WORD, Span, VarId};

/// In such a description the first two words are the booleans. No quoted word is either of them.
pub const FALSE: i64 = FIRST_WORD;
pub const TRUE: i64 = FIRST_WORD + 1;

#[derive(Debug)]
pub struct Calls {
    /// Of the function, or of the class's constructor.
    pub first: Call,
    pub methods: Option<Methods>,
    /// By `Field::id`: the lists that tell its value, if it is a length that the text leaves out.
    pub rulers: Vec<Vec<Ruler>>,
}

#[derive(Debug)]
pub struct Methods {
    /// The repeat that makes one call in each round.
    pub body: BlockId,
    /// Holds the name of each round's method.
    pub named: VarId,
    /// One for each alternative, or the only one.
    pub calls: Vec<Call>,
}

#[derive(Debug)]
pub struct Call {
    pub name: String,
    pub span: Span,
    pub arguments: Vec<Content>,
    /// The name of each argument.
    pub labels: Vec<String>,
}

/// What one JSON value holds, seen from one round of a block.
#[derive(Debug)]
pub enum Content {
    /// A variable's value, string, row or grid.
    Values(VarId),
    /// The same text as `Values`, which a program takes as linked lists.
    Linked(VarId),
    /// Likewise for a complete binary tree, whose level order has no `null`.
    Complete(VarId),
    /// A binary tree, whose row has the values from left to right.
    Tree(VarId),
    /// It has no place for a variable that the round's alternative leaves out.
    Tuple(Vec<Content>),
    /// A list with an element for each round of a repeat.
    Rounds(BlockId, Box<Content>),
}

/// A list in the text, and its length as an expression that rises with the value to be found.
#[derive(Debug)]
pub struct Ruler {
    pub list: Measured,
    pub length: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Measured {
    Rounds(BlockId),
    /// A row, a string, or the list of a grid's rows.
    Outer(VarId),
    /// A row of a grid.
    Inner(VarId),
}

impl Content {
    pub fn variable(&self) -> Option<VarId> {
        match *self {
            Self::Values(var) | Self::Linked(var) | Self::Complete(var) | Self::Tree(var) => {
                Some(var)
            }
            Self::Tuple(_) | Self::Rounds(..) => None,
        }
    }

    /// Whether `test` holds for this content or any part of it.
    pub fn any(&self, test: &dyn Fn(&Self) -> bool) -> bool {
        test(self)
            || match self {
                Self::Tuple(parts) => parts.iter().any(|part| part.any(test)),
                Self::Rounds(_, each) => each.any(test),
                Self::Values(_) | Self::Linked(_) | Self::Complete(_) | Self::Tree(_) => false,
            }
    }

    pub fn holds(&self, list: Measured) -> bool {
        self.any(&|part| match (part, list) {
            (Self::Rounds(own, _), Measured::Rounds(block)) => *own == block,
            (_, Measured::Outer(var) | Measured::Inner(var)) => part.variable() == Some(var),
            _ => false,
        })
    }
}

impl Call {
    pub fn holds(&self, list: Measured) -> bool {
        self.arguments.iter().any(|argument| argument.holds(list))
    }

    pub fn takes(&self, var: VarId) -> bool {
        self.holds(Measured::Outer(var))
    }
}

impl Calls {
    pub fn all(&self) -> impl Iterator<Item = &Call> {
        std::iter::once(&self.first).chain(self.methods.iter().flat_map(|methods| &methods.calls))
    }

    /// The methods, if `block` is their repeat.
    pub fn methods_in(&self, block: BlockId) -> Option<&Methods> {
        self.methods.as_ref().filter(|methods| methods.body == block)
    }
}
