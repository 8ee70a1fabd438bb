//! Finds how a reader can tell each name that is in no argument: by the length of a list that is.

use super::Result;
use crate::input::description::*;

/// The rulers by field, and whether one text may stand for several cases.
pub fn find_rulers(syntax: &Syntax, calls: &Calls) -> Result<(Vec<Vec<Ruler>>, bool)> {
    let known: Vec<Interval> = syntax.variables.iter().map(|variable| variable.range).collect();
    let fields = syntax.fields();
    let search = Search { syntax, calls, known: &known, fields: &fields };
    let (mut rulers, mut is_ambiguous) = (Vec::new(), search.has_like_alternatives());
    for &(block, field) in &fields {
        let is_fixed = field.lengths.is_empty() && matches!(field.domain.members, Members::One(_));
        if is_fixed || search.is_argument(block, field) {
            rulers.push(Vec::new());
            continue;
        }
        let own = search.rulers(block, field);
        if own.is_empty() {
            return Err(search.unrecoverable(field));
        }
        is_ambiguous |= !own.iter().any(|ruler| search.is_always_there(block, ruler));
        rulers.push(own);
    }
    for (id, block) in syntax.blocks.iter().enumerate() {
        if block.until.is_some() && !search.is_in_text(Measured::Rounds(id)) {
            return Err(Mistake::new(&block.span, "no argument shows how often this repeats")
                .help("pass one of its names in the `call`"));
        }
    }
    Ok((rulers, is_ambiguous))
}

struct Search<'a> {
    syntax: &'a Syntax,
    calls: &'a Calls,
    known: &'a [Interval],
    fields: &'a [(BlockId, &'a Field)],
}

impl Search<'_> {
    /// Whether a reader must try `|` lines in turn, since no method's name picks one.
    fn has_like_alternatives(&self) -> bool {
        self.syntax.blocks.iter().enumerate().any(|(id, block)| match self.calls.methods_in(id) {
            Some(Methods { calls, .. }) => (1..calls.len())
                .any(|later| calls[..later].iter().any(|call| call.name == calls[later].name)),
            None => block.choices().next().is_some(),
        })
    }

    /// The position of the alternative that has a field.
    fn alternative(&self, block: BlockId, field: &Field) -> Option<usize> {
        let choice = self.syntax.blocks[block].choices().next()?;
        choice.alternatives.iter().position(|line| line.iter().any(|own| own.id == field.id))
    }

    /// Whether every call that reads the field passes it.
    fn is_argument(&self, block: BlockId, field: &Field) -> bool {
        let methods = self.calls.methods.as_ref();
        match methods.filter(|methods| self.syntax.encloses(methods.body, block)) {
            None => self.calls.first.takes(field.var),
            Some(Methods { body, calls, .. }) => match self.alternative(block, field) {
                Some(position) if block == *body => calls[position].takes(field.var),
                _ => calls.iter().all(|call| call.takes(field.var)),
            },
        }
    }

    fn is_in_text(&self, list: Measured) -> bool {
        matches!(list, Measured::Rounds(block) if self.calls.methods_in(block).is_some())
            || self.calls.all().any(|call| call.holds(list))
    }

    /// The repeats around a list that lie inside `home`.
    fn repeats_around(&self, list: Measured, home: BlockId) -> impl Iterator<Item = BlockId> {
        let blocks = &self.syntax.blocks;
        let innermost = match list {
            Measured::Rounds(body) => blocks[body].parent,
            Measured::Outer(var) | Measured::Inner(var) => self.syntax.variables[var].block,
        };
        std::iter::successors(Some(innermost), |&at| Some(blocks[at].parent))
            .take_while(move |&at| !self.syntax.encloses(at, home))
    }

    fn rulers(&self, home: BlockId, field: &Field) -> Vec<Ruler> {
        let (syntax, variable) = (self.syntax, &self.syntax.variables[field.var]);
        if variable.rank > 0 || variable.kind != Kind::Integer || variable.wide {
            return Vec::new();
        }
        let comes_with_it = |&&(block, other): &&(BlockId, &Field)| {
            let alternative = self.alternative(block, other);
            block == home && (alternative.is_none() || alternative == self.alternative(home, field))
                || block != home && syntax.encloses(home, block)
        };
        let rows = self.fields.iter().filter(comes_with_it).flat_map(|(_, row)| {
            [Measured::Outer(row.var), Measured::Inner(row.var)].into_iter().zip(&row.lengths)
        });
        let repeats = (home + 1..syntax.blocks.len()).filter(|&body| syntax.encloses(home, body));
        let repeats = repeats.filter_map(|body| {
            Some((Measured::Rounds(body), syntax.blocks[body].rounds.as_ref()?))
        });
        // What a round of these holds is only known once it has been read.
        let varies = |at: BlockId| {
            syntax.blocks[at].choices().next().is_some() || self.calls.methods_in(at).is_some()
        };
        let ruler = |(list, length): (Measured, &Length)| match length {
            Length::Exact(length)
                if self.is_in_text(list)
                    && !self.repeats_around(list, home).any(varies)
                    && self.is_known_at(length, field)
                    && self.rises(length, home, field.var) =>
            {
                Some(Ruler { list, length: length.clone() })
            }
            _ => None,
        };
        rows.chain(repeats).filter_map(ruler).collect()
    }

    /// Whether all else in a length has its value by the time that `field` is read.
    fn is_known_at(&self, length: &Expr, field: &Field) -> bool {
        !length.any(&|part| match part.node {
            Node::State(_) | Node::Round(_) => true,
            Node::Variable(var) => {
                var != field.var
                    && self.fields[field.id..].iter().any(|(_, later)| later.var == var)
            }
            _ => false,
        })
    }

    /// Whether each greater value of `var` gives a greater length.
    fn rises(&self, length: &Expr, block: BlockId, var: VarId) -> bool {
        let Node::Binary(op, left, right) = &length.node else {
            return length.as_variable() == Some(var);
        };
        let least = |side: &Expr| Estimator::new(self.syntax, self.known, block).of(side).low;
        let [left_rises, right_rises] = [left, right].map(|side| self.rises(side, block, var));
        let is_still_from = |side: &Expr, low| !side.mentions(var) && least(side) >= low;
        match (op, left_rises, right_rises) {
            (Op::Add, true, true) => true,
            (Op::Add | Op::Subtract, true, _) => !right.mentions(var),
            (Op::Add, false, true) => !left.mentions(var),
            (Op::Multiply, true, true) => least(left) >= 0 && least(right) >= 0,
            (Op::Multiply, true, false) => is_still_from(right, 1),
            (Op::Multiply, false, true) => is_still_from(left, 1),
            (Op::Power, true, false) => least(left) >= 0 && is_still_from(right, 1),
            (Op::Power, false, true) => least(right) >= 0 && is_still_from(left, 2),
            _ => false,
        }
    }

    /// A grid without rows does not show its width, nor does a repeat without rounds its lists.
    fn is_always_there(&self, home: BlockId, ruler: &Ruler) -> bool {
        let estimator = Estimator::new(self.syntax, self.known, home);
        let has_rows = |&(block, field): &(BlockId, &Field)| {
            ruler.list != Measured::Inner(field.var)
                || Estimator { block, ..estimator }.length(&field.lengths[0]).low > 0
        };
        self.repeats_around(ruler.list, home).all(|body| estimator.rounds(body).low > 0)
            && self.fields.iter().all(has_rows)
    }

    fn unrecoverable(&self, field: &Field) -> Mistake {
        let Variable { name, span, .. } = &self.syntax.variables[field.var];
        let rows = self.fields.iter().flat_map(|(_, field)| &field.lengths);
        let mut lengths = rows.chain(self.syntax.blocks.iter().flat_map(|block| &block.rounds));
        if lengths.any(|length| length.mentions(field.var)) {
            let message = format!("`{name}` is in no argument, and no list's length tells it");
            return Mistake::new(span, message).help(format!(
                "give a list a length such as `{name}`, `{name}-1` or `2*{name}`, with only earlier names in it"
            ));
        }
        Mistake::new(span, format!("`{name}` is in no argument, and is no length"))
            .help("add it to the `call`, or make it the length of a list that is there")
    }
}
