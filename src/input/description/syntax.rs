//! The forms of a description, with their names resolved.

use std::ops::Range;

use super::{
    Calls, Expr, Field, Interval, Length, Line, Members, Node, Number, Signature, State, Update,
};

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
    pub states: Vec<State>,
    pub blocks: Vec<Block>,
    /// The characters of each quoted word that is not a single character.
    pub words: Vec<Vec<i64>>,
    /// Whether the text of a case could be read as another case.
    pub ambiguous: bool,
    /// If the description starts with `call`.
    pub calls: Option<Calls>,
    pub signature: Option<Signature>,
}

#[derive(Debug)]
pub struct Variable {
    /// Empty for a variable that records which alternative a line took, or the shapes of trees.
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
    /// Whether a condition says that all its values are primes.
    pub is_prime: bool,
    /// Whether the text has it. That of a `call` leaves lengths out.
    pub is_written: bool,
    /// If its rows are binary trees: the variable with the depth of each of its cells.
    pub shape: Option<VarId>,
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
    /// For a repeat that goes across one line.
    LineEnd,
}

#[derive(Debug)]
pub enum Form {
    Line(Line),
    Choice(Choice),
    Repeat(BlockId),
    Where(Expr),
    Update(Update),
}

#[derive(Debug)]
pub struct Choice {
    /// Records the position of the alternative taken.
    pub taken: VarId,
    pub alternatives: Vec<Line>,
    /// For each alternative, the variables that only the others declare.
    pub absent: Vec<Vec<VarId>>,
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
        let mut all = Vec::new();
        for (id, block) in self.blocks.iter().enumerate() {
            for (position, form) in block.forms.iter().enumerate() {
                if let Form::Where(condition) = form {
                    all.extend(condition.conjuncts().into_iter().map(|part| (id, position, part)));
                }
            }
        }
        all
    }

    /// Every update with its block.
    pub fn updates(&self) -> impl Iterator<Item = (BlockId, &Update)> {
        let blocks = self.blocks.iter().enumerate();
        blocks.flat_map(|(id, block)| block.updates().map(move |update| (id, update)))
    }

    pub(super) fn is_ambiguous(&self) -> bool {
        let leading_constant = |line: &Line| match &line
            .first()
            .filter(|field| field.lengths.is_empty() && field.spelling.is_none())?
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
            Form::Line(_) | Form::Where(_) | Form::Update(_) => false,
        };
        self.words.iter().any(|word| word.is_empty() || word.contains(&i64::from(b' ')))
            || self.blocks.iter().any(|block| {
                block.forms.iter().any(is_unclear)
                    || block.fields().any(Field::is_followed)
                    || block.lines().any(|line| {
                        line.iter().rev().skip(usize::from(!line.is_open)).any(Field::is_open_ended)
                    })
            })
    }

    /// Whether a variable holds the shapes of another's trees.
    pub fn is_shape(&self, var: VarId) -> bool {
        self.variables.iter().any(|variable| variable.shape == Some(var))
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
            Form::Repeat(_) | Form::Where(_) | Form::Update(_) => &[],
        })
    }

    pub fn choices(&self) -> impl Iterator<Item = &Choice> {
        self.forms.iter().filter_map(|form| match form {
            Form::Choice(choice) => Some(choice),
            _ => None,
        })
    }

    pub fn fields(&self) -> impl Iterator<Item = &Field> {
        self.lines().flatten()
    }

    pub fn updates(&self) -> impl Iterator<Item = &Update> {
        let alone = self.forms.iter().filter_map(|form| match form {
            Form::Update(update) => Some(update),
            _ => None,
        });
        alone.chain(self.lines().flat_map(|line| &line.updates))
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
