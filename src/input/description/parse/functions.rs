//! The functions and predicates by name, and what each takes and gives.

use super::readings::with_each_length;
use super::{Parser, Result};
use crate::input::description::*;

/// What an argument must be.
#[derive(Clone, Copy)]
enum Parameter {
    /// Numbers or text, at any depth.
    Cells,
    Numbers,
    Integers,
    Strings,
    /// Words or single characters.
    Symbols,
    /// A list or a string.
    List,
    Grid,
    /// A flat list of integers.
    Vertices,
    Vertex,
    /// One cell of the first argument.
    Cell,
    /// A `Cell` or a position.
    Place,
    /// The argument before it may be left out.
    Optional,
    /// Any number of further arguments like the one before.
    More,
}

use Parameter::*;

const FUNCTIONS: [(&str, Function, &[Parameter]); 29] = [
    ("len(X)", Function::Len, &[List]),
    ("count(X, d)", Function::Count, &[Cells]),
    ("sum(X)", Function::Sum, &[Numbers]),
    ("min(X, ...)", Function::Min, &[Cells, More]),
    ("max(X, ...)", Function::Max, &[Cells, More]),
    ("abs(X)", Function::Abs, &[Numbers]),
    ("index(X)", Function::Index, &[List]),
    ("border(A)", Function::Border, &[Grid]),
    ("diagonal(A)", Function::Diagonal, &[Grid]),
    ("distinct(x, ...)", Function::Distinct, &[List, More]),
    ("sorted(x, ...)", Function::Sorted, &[List, More]),
    ("permutation(X)", Function::Permutation, &[List]),
    ("symmetric(A)", Function::Symmetric, &[Grid]),
    ("simple(u, v)", Function::Simple, &[Vertices, Vertices]),
    ("connected(u, v)", Function::Connected, &[Vertices, Vertices]),
    ("tree(u, v)", Function::Tree, &[Vertices, Vertices]),
    ("dag(u, v)", Function::Dag, &[Vertices, Vertices]),
    ("reachable(u, v, s, t)", Function::Reachable, &[Vertices, Vertices, Vertex, Vertex]),
    ("walk(A, s, t, w)", Function::Walk, &[Grid, Place, Place, Cell]),
    ("gcd(a, b)", Function::Gcd, &[Integers, Integers, Optional]),
    ("prime(x)", Function::Prime, &[Integers]),
    ("balanced(S)", Function::Balanced, &[Strings]),
    ("ordinal(w)", Function::Ordinal, &[Symbols]),
    ("disjoint(l, r, row)", Function::Disjoint, &[Vertices, Vertices, Vertices, Optional]),
    ("noncollinear(x, y)", Function::Noncollinear, &[Vertices, Vertices]),
    ("polygon(x, y)", Function::Polygon, &[Vertices, Vertices]),
    ("convex(x, y)", Function::Convex, &[Vertices, Vertices]),
    ("clockwise(x, y)", Function::Clockwise, &[Vertices, Vertices]),
    ("counterclockwise(x, y)", Function::Counterclockwise, &[Vertices, Vertices]),
];

fn name_of(usage: &str) -> &str {
    usage.split('(').next().unwrap_or(usage)
}

impl Parser<'_> {
    /// The rest of a call, after its `(`.
    pub(super) fn call(&mut self, name: &str, start: Span) -> Result<Expr> {
        let Some(&(mut usage, mut function, mut parameters)) =
            FUNCTIONS.iter().find(|(usage, ..)| name_of(usage) == name)
        else {
            let names = FUNCTIONS.map(|(usage, ..)| name_of(usage));
            let mistake =
                Mistake::new(&start, format!("there is no function `{name}`")).suggest(name, names);
            return Err(mistake.or_help(&format!(
                "there are {}; a validator program can check anything else",
                names.join(", ")
            )));
        };
        let mut arguments = vec![self.expression()?];
        let mut domain = None;
        if function == Function::Connected
            && arguments[0].cell_depth() == 2
            && self.has_rows(&arguments[0])
        {
            (usage, function, parameters) = ("connected(A, d)", Function::Region, &[Grid]);
        }
        while self.eat(",") {
            match function {
                Function::Count | Function::Region if domain.is_none() => {
                    domain = Some(self.domain_or_value()?)
                }
                Function::Walk => arguments.push(self.place()?),
                _ => arguments.push(self.expression()?),
            }
        }
        self.expect(")")?;
        let span = self.since(&start);

        let takes_more = matches!(parameters.last(), Some(More));
        let fits = match parameters {
            [.., More] => true,
            [given @ .., Optional] => (given.len() - 1..=given.len()).contains(&arguments.len()),
            _ => arguments.len() == parameters.len(),
        };
        if !fits || (function == Function::Region && domain.is_none()) {
            return Err(Mistake::new(&span, format!("wrong number of arguments to `{name}`"))
                .help(format!("write `{usage}`")));
        }
        let is_one_number = arguments.len() == 1 && arguments[0].ty.depth == 0;
        match function {
            Function::Count if arguments[0].ty.base == Base::Truth && domain.is_none() => {
                let (list, counted) = self.counted(arguments.remove(0))?;
                let node = Node::Call(function, vec![list], Some(counted.into()));
                return self.node(node, span, Type { base: Base::Integer, depth: 0 });
            }
            Function::Sum | Function::Min | Function::Max if is_one_number => {
                arguments = arguments.into_iter().map(with_each_length).collect();
                // Their total length is the number of their cells.
                if let (Function::Sum, Some(lists)) =
                    (function, arguments[0].as_call(Function::Lengths))
                {
                    (function, parameters, arguments) = (Function::Count, &[Cells], lists.to_vec());
                }
            }
            Function::Gcd if arguments.len() == 1 => function = Function::CommonDivisor,
            _ => {}
        }
        for (position, argument) in arguments.iter().enumerate() {
            self.check_argument(
                argument,
                parameters[if takes_more { 0 } else { position }],
                &arguments[0],
            )?;
        }
        match (function, &domain) {
            (_, Some(counted)) => {
                self.check_comparable(&arguments[0], counted.base(), &counted.span)?
            }
            (Function::Min | Function::Max, _) => {
                arguments.iter().try_for_each(|other| {
                    self.check_comparable(&arguments[0], other.ty.base, &other.span)
                })?;
            }
            (Function::Ordinal, _) => arguments.extend(self.listed_symbols(&arguments[0])?),
            (Function::Permutation, _) => {
                domain = Some(self.declared_domain(&arguments[0], |_| true)?)
            }
            (Function::Connected | Function::Tree, _) => {
                domain = Some(self.vertices(&arguments, &span)?)
            }
            _ => {}
        }
        let ty = result(function, &arguments);
        self.node(Node::Call(function, arguments, domain.map(Box::new)), span, ty)
    }

    /// Whether it is a name that was declared with a length.
    fn has_rows(&self, list: &Expr) -> bool {
        list.as_variable().is_some_and(|var| self.syntax.variables[var].rank > 0)
    }

    /// The fields that declare a value's words, which for a member are those of its list.
    fn origins(&self, value: &Expr) -> Vec<&Field> {
        let fields = self.models(value).into_iter();
        fields
            .flat_map(|field| field.among.as_ref().map_or(vec![field], |among| self.models(among)))
            .collect()
    }

    /// The words or the characters of a name's domain, as they are listed.
    fn listed_symbols(&self, value: &Expr) -> Result<Vec<Expr>> {
        const MOST: u64 = 1000;
        let mut symbols: Vec<i64> = Vec::new();
        for Field { domain, .. } in self.origins(value) {
            let set = domain.constant().filter(|set| set.size() <= MOST).ok_or_else(|| {
                Mistake::new(
                    &value.span,
                    format!("`ordinal` takes a fixed domain of at most {MOST} words"),
                )
            })?;
            let listed = self.word_orders.get(&domain.span.start).cloned();
            for symbol in listed
                .unwrap_or_else(|| set.ranges().collect())
                .into_iter()
                .flat_map(|(low, high)| low..=high)
            {
                symbols.extend((!symbols.contains(&symbol)).then_some(symbol));
            }
        }
        let ty = Type { base: Base::Symbol, depth: 0 };
        let spelled = |symbol| Expr { node: Node::Symbol(symbol), span: value.span.clone(), ty };
        Ok(symbols.into_iter().map(spelled).collect())
    }

    /// A value, or `(row, column)`.
    fn place(&mut self) -> Result<Expr> {
        let start = self.span();
        if !self.eat("(") {
            return self.expression();
        }
        let coordinates = self.list(Self::expression)?;
        self.expect(")")?;
        let is_integer = |value: &Expr| value.ty == Type { base: Base::Integer, depth: 0 };
        match &coordinates[..] {
            [value] => Ok(value.clone()),
            [row, column] if is_integer(row) && is_integer(column) => {
                let ty = Type { base: Base::Integer, depth: 1 };
                self.node(Node::Call(Function::Position, coordinates, None), self.since(&start), ty)
            }
            _ => Err(Mistake::new(
                &self.since(&start),
                "a position is two integers: `(row, column)`",
            )),
        }
    }

    fn check_argument(&self, argument: &Expr, parameter: Parameter, first: &Expr) -> Result<()> {
        let Type { base, depth } = argument.ty;
        let cell_depth = argument.cell_depth();
        let (fits, wanted) = match parameter {
            Place if argument.as_call(Function::Position).is_some() => return Ok(()),
            Cell | Place if cell_depth == 0 => {
                return self.check_comparable(first, base, &argument.span);
            }
            Cell | Place => (false, "the value of one cell"),
            Cells | More | Optional => (base != Base::Truth, "numbers or text"),
            Numbers => (base.is_number(), "numbers"),
            Integers => (base == Base::Integer, "integers"),
            Strings => (base == Base::String, "a string"),
            Symbols => (base == Base::Symbol, "words or single characters"),
            List => (cell_depth > 0 && base != Base::Truth, "a list"),
            Grid => (cell_depth == 2 && base != Base::Truth, "a grid"),
            Vertices => (base == Base::Integer && depth == 1, "a list of integers"),
            Vertex => (base == Base::Integer && depth == 0, "an integer"),
        };
        let mistake = || self.mistyped(argument, wanted);
        match parameter {
            _ if fits => Ok(()),
            List | Vertices if depth == 0 => {
                Err(mistake()
                    .help("a name becomes a list after its repeat: indent the `where` less"))
            }
            Grid | Vertices if cell_depth > 1 => {
                Err(mistake().help("to say it of each round, indent the `where` into the repeat"))
            }
            _ => Err(mistake()),
        }
    }

    /// The domain that `list` was declared with. The part that `matters` must be the same in every round.
    fn declared_domain(&self, list: &Expr, matters: impl Fn(usize) -> bool) -> Result<Domain> {
        let mut root = list;
        while let Node::Subscript(outer, _) = &root.node {
            root = outer;
        }
        let Some(var) = root.as_variable() else {
            return Err(Mistake::new(
                &list.span,
                "expected a name, whose domain tells which values there are",
            ));
        };
        let block = &self.syntax.blocks[self.syntax.variables[var].block];
        let Some(field) = block.fields().find(|field| field.var == var) else {
            return Err(Mistake::new(&list.span, "this name is still being read"));
        };
        let outermost = self.syntax.repeats_over(var, self.block).last();
        let varies =
            |bound: &Expr| outermost.is_some_and(|repeat| bound.varies_in(&self.syntax, repeat));
        if field.among.is_some() || field.domain.any(&|part| part.as_state().is_some()) {
            return Err(Mistake::new(&list.span, "this name's domain must be a plain range"));
        }
        if field
            .domain
            .ranges()
            .iter()
            .any(|(low, high)| (matters(0) && varies(low)) || (matters(1) && varies(high)))
        {
            return Err(Mistake::new(
                &list.span,
                "this name's bounds must be fixed before its repeat",
            ));
        }
        Ok(field.domain.clone())
    }

    /// From the lower bound of the first list to the upper bound of the second.
    fn vertices(&self, ends: &[Expr], span: &Span) -> Result<Domain> {
        let (from, to) = (
            self.declared_domain(&ends[0], |end| end == 0)?,
            self.declared_domain(&ends[1], |end| end == 1)?,
        );
        match (&from.ranges()[..], &to.ranges()[..]) {
            ([(low, _)], [(_, high)]) => Ok(Domain {
                members: Members::Integers(vec![((*low).clone(), (*high).clone())]),
                span: span.clone(),
            }),
            _ => {
                Err(Mistake::new(span, "vertices must be declared with one range, such as `1..N`"))
            }
        }
    }
}

fn result(function: Function, arguments: &[Expr]) -> Type {
    let has_decimal = arguments.iter().any(|argument| argument.ty.base == Base::Decimal);
    let cell = match arguments[0].ty.base {
        Base::String => Base::Symbol,
        _ if has_decimal => Base::Decimal,
        base => base,
    };
    let deepest = arguments.iter().map(|argument| argument.ty.depth).max().unwrap_or(0);
    let (base, depth) = match function {
        Function::Len | Function::Count | Function::CommonDivisor => (Base::Integer, 0),
        Function::Gcd | Function::Ordinal => (Base::Integer, deepest),
        Function::Prime | Function::Balanced => (Base::Truth, deepest),
        Function::Sum | Function::Min | Function::Max => (cell, 0),
        Function::Abs => return arguments[0].ty,
        Function::Index => (Base::Integer, 1),
        Function::Border | Function::Diagonal => (cell, 1),
        _ => (Base::Truth, 0),
    };
    Type { base, depth }
}
