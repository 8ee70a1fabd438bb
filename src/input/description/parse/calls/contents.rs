//! Resolves the arguments of each call to the variables and repeats that they hold.

use super::{Parser, Result, Term, TermForm, WrittenCall};
use crate::input::description::*;

/// Some content, with the block that has one of it in each round.
type Placed = (BlockId, Content);

impl Parser<'_> {
    /// `None` unless the description starts with `call`. The rulers are left for later.
    pub(in super::super) fn resolve_calls(&mut self) -> Result<Option<Calls>> {
        let written = std::mem::take(&mut self.calls);
        let Some((first, methods)) = written.split_first() else { return Ok(None) };
        let body = methods.first().map(|method| method.block);
        self.check_forms(methods)?;
        let first = self.resolve_call(first, body)?;
        let calls = methods.iter().map(|method| self.resolve_call(method, None));
        let calls = calls.collect::<Result<_>>()?;
        let named = methods.first().and_then(|method| Some(self.fields[method.field?].var));
        let methods = body.zip(named).map(|(body, named)| Methods { body, named, calls });
        let calls = Calls { first, methods, rulers: Vec::new() };
        for (var, variable) in self.syntax.variables.iter_mut().enumerate() {
            variable.is_written = Some(var) == named || calls.all().any(|call| call.takes(var));
        }
        Ok(Some(calls))
    }

    /// Refuses what has no meaning in JSON, or could not be read back from it.
    fn check_forms(&self, methods: &[WrittenCall]) -> Result<()> {
        let syntax = &self.syntax;
        if let Some(field) = self.fields.iter().find(|field| field.spelling.is_some()) {
            let span = &syntax.variables[field.var].span;
            return Err(Mistake::new(span, "an argument cannot use `&` or `digits`")
                .help("make it one string, such as `time[5] in [0-9:]`, and add a `where`"));
        }
        let mut chosen: Vec<BlockId> = Vec::new();
        for (id, block) in syntax.blocks.iter().enumerate() {
            if let Some(Until::Line(_)) = block.until {
                return Err(Mistake::new(&block.span, "a list in JSON has no closing line")
                    .help("write `repeat 1..100:`"));
            }
            for choice in block.choices() {
                let span = &syntax.variables[choice.taken].span;
                if chosen.iter().any(|&outer| syntax.encloses(outer, id)) {
                    return Err(Mistake::new(span, "here a round has only one group of `|` lines"));
                }
                let is_call = |line: &Line| {
                    let first = line.first().map(|field| field.id);
                    methods.iter().any(|method| method.field == first)
                };
                let has_methods = methods.iter().any(|method| method.block == id);
                if has_methods && !choice.alternatives.iter().all(is_call) {
                    return Err(Mistake::new(span, "each `|` line of a class is a call")
                        .help("start it with `| call name(...)`"));
                }
                chosen.push(id);
            }
        }
        Ok(())
    }

    /// `barred` is a repeat whose names are not this call's to take.
    fn resolve_call(&mut self, call: &WrittenCall, barred: Option<BlockId>) -> Result<Call> {
        let mut resolver = Resolver { parser: self, call, barred, taken: Vec::new() };
        let (mut arguments, mut labels) = (Vec::new(), Vec::<String>::new());
        for (label, term) in &call.arguments {
            let placed = resolver.term(term)?;
            arguments.push(resolver.lifted(placed, call.block, term)?);
            if labels.iter().any(|known| known == label) {
                return Err(Mistake::new(&term.span, format!("two arguments are named `{label}`")));
            }
            labels.push((*label).to_owned());
        }
        Ok(Call { name: call.name.to_owned(), span: call.span.clone(), arguments, labels })
    }
}

struct Resolver<'r, 'a> {
    parser: &'r mut Parser<'a>,
    call: &'r WrittenCall<'r>,
    barred: Option<BlockId>,
    /// The variables of the arguments so far.
    taken: Vec<VarId>,
}

impl Resolver<'_, '_> {
    fn syntax(&self) -> &Syntax {
        &self.parser.syntax
    }

    fn term(&mut self, term: &Term) -> Result<Placed> {
        let (var, content): (_, fn(VarId) -> Content) = match term.form {
            TermForm::Tuple(ref parts) => return self.tuple(parts),
            TermForm::Name(name) => (self.variable(name, &term.span)?, Content::Values),
            TermForm::Linked(name) => (self.variable(name, &term.span)?, Content::Linked),
            TermForm::Complete(name) => (self.variable(name, &term.span)?, Content::Complete),
            TermForm::Tree { row, .. } => (self.variable(row, &term.span)?, Content::Tree),
        };
        let Variable { block, kind, rank, .. } = self.syntax().variables[var];
        let needs = |what: &str| {
            let name = &self.syntax().variables[var].name;
            Err(Mistake::new(&term.span, format!("`{name}` is no {what} of integers"))
                .help(format!("declare it like this: `{name}[0..100] in -100..100`")))
        };
        match term.form {
            TermForm::Linked(_) if kind != Kind::Integer => needs("list"),
            TermForm::Linked(_) if rank == 0 && block == self.call.block => needs("list"),
            TermForm::Linked(_) if rank == 0 => {
                let parent = self.syntax().blocks[block].parent;
                Ok((parent, self.lifted((block, content(var)), parent, term)?))
            }
            TermForm::Tree { .. } | TermForm::Complete(_) if (kind, rank) != (Kind::Integer, 1) => {
                needs("row")
            }
            TermForm::Tree { is_sorted, .. } => {
                self.parser.make_tree(var, is_sorted, &term.span)?;
                Ok((block, content(var)))
            }
            _ => Ok((block, content(var))),
        }
    }

    /// A tuple comes once for each round of the innermost repeat that has all its parts.
    fn tuple(&mut self, terms: &[Term]) -> Result<Placed> {
        let parts = terms.iter().map(|term| self.term(term)).collect::<Result<Vec<_>>>()?;
        let mut home = parts[0].0;
        while !parts.iter().all(|(block, _)| self.syntax().encloses(home, *block)) {
            home = self.syntax().blocks[home].parent;
        }
        let place = |(part, term): (Placed, &Term)| match part {
            (block, content) if block == home => Ok(content),
            part => self.lifted(part, home, term),
        };
        let parts = parts.into_iter().zip(terms).map(place).collect::<Result<_>>()?;
        Ok((home, Content::Tuple(parts)))
    }

    /// The content as it is seen from a block further out: a list for each repeat on the way.
    fn lifted(
        &self,
        (mut block, mut content): Placed,
        to: BlockId,
        term: &Term,
    ) -> Result<Content> {
        let is_own = |var| self.own_line().is_some_and(|line| line.declares(var));
        if let Some(var) = content.variable().filter(|&var| !is_own(var))
            && let Variable { name, sparse: true, .. } = &self.syntax().variables[var]
        {
            let message = format!("not every alternative declares `{name}`");
            return Err(Mistake::new(&term.span, message).help(format!(
                "make it part of a tuple, which then leaves it out: `queries = [kind, {name}]`"
            )));
        }
        while block != to {
            content = Content::Rounds(block, content.into());
            block = self.syntax().blocks[block].parent;
        }
        Ok(content)
    }

    /// The line that a method starts.
    fn own_line(&self) -> Option<&Line> {
        let field = self.call.field?;
        let mut lines = self.syntax().blocks[self.call.block].lines();
        lines.find(|line| line.first().is_some_and(|first| first.id == field))
    }

    fn variable(&mut self, name: &str, span: &Span) -> Result<VarId> {
        let (syntax, call) = (self.syntax(), self.call.name);
        let refuse = |what: &str| Mistake::new(span, format!("`{name}` {what}"));
        let mut named = self.parser.named(name);
        if let Some(line) = self.own_line() {
            named.retain(|&var| {
                let Variable { sparse, block, .. } = syntax.variables[var];
                line.declares(var) || !sparse || block != self.call.block
            });
        }
        let var = match named[..] {
            [var] => var,
            [] => {
                let known = syntax.variables.iter().map(|variable| variable.name.as_str());
                return Err(refuse(&format!("is an argument of `{call}`, but has no domain"))
                    .suggest(name, known.filter(|known| ![name, ""].contains(known)))
                    .or_help(&format!("declare it after the call, as in `{name} in 1..100`")));
            }
            _ => {
                return Err(refuse("is a different kind of value in each alternative")
                    .help("give each kind its own name"));
            }
        };
        let block = syntax.variables[var].block;
        if !syntax.encloses(self.call.block, block)
            || self.barred.is_some_and(|barred| syntax.encloses(barred, block))
        {
            return Err(refuse(&format!("is not declared with the call of `{call}`"))
                .help(format!("give this argument a name of its own, such as `{name}2`")));
        } else if self.taken.contains(&var) || (name == "call" && self.call.field.is_some()) {
            return Err(refuse("is in this call twice")
                .help(format!("declare a copy, and pass that: `{name}2 = {name}`")));
        }
        self.taken.push(var);
        Ok(var)
    }
}

impl Parser<'_> {
    /// Gives a row a shape, and for a search tree the condition that it is sorted.
    fn make_tree(&mut self, var: VarId, is_sorted: bool, span: &Span) -> Result<()> {
        if self.syntax.variables[var].shape.is_none() {
            let shape = self.add_variable("", span.clone(), Kind::Integer, 0)?;
            // It has a cell for each of the row's, not one for each round.
            self.syntax.blocks[TOP].variables.pop();
            self.syntax.variables[shape].range = Interval::new(0, MAX_VALUES.into());
            self.syntax.variables[var].shape = Some(shape);
        }
        if !is_sorted {
            return Ok(());
        }
        let Variable { block, sparse, .. } = self.syntax.variables[var];
        let row =
            self.node(Node::Variable(var), span.clone(), Type { base: Base::Integer, depth: 1 })?;
        let sorted = Node::Call(Function::Sorted, vec![row], None);
        let sorted = self.node(sorted, span.clone(), Type { base: Base::Truth, depth: 0 })?;
        let forms = &mut self.syntax.blocks[block].forms;
        if !sparse {
            forms.push(Form::Where(sorted));
            return Ok(());
        }
        for form in forms {
            let Form::Choice(choice) = form else { continue };
            let lines = choice.alternatives.iter_mut().filter(|line| line.declares(var));
            lines.for_each(|line| line.guards.push(sorted.clone()));
        }
        Ok(())
    }
}
