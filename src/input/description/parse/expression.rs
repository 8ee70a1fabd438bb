//! Expressions, with their types checked and their constants folded.

use super::domains::Source;
use super::lexer::Token;
use super::{MAX_EXPRESSION_DEPTH, MAX_PARTS, Parser, Result};
use crate::input::description::*;

const COMPARISONS: [(&str, Op); 6] = [
    ("=", Op::Equal),
    ("!=", Op::NotEqual),
    ("<", Op::Less),
    ("<=", Op::AtMost),
    (">", Op::Greater),
    (">=", Op::AtLeast),
];

type Level<'a> = fn(&mut Parser<'a>) -> Result<Expr>;

impl<'a> Parser<'a> {
    pub(super) fn condition(&mut self) -> Result<Expr> {
        let condition = self.expression()?;
        if condition.ty.base != Base::Truth {
            return Err(self
                .mistyped(&condition, "a condition")
                .help("compare it with something, as in `sum(A) <= 100`"));
        }
        Ok(condition)
    }

    pub(super) fn expression(&mut self) -> Result<Expr> {
        self.chain(&[("or", Op::Or)], |parser| parser.chain(&[("and", Op::And)], Self::denial))
    }

    fn denial(&mut self) -> Result<Expr> {
        let (start, mut denials) = (self.span(), 0);
        while !self.is_declared("not") && self.eat_word("not") {
            denials += 1;
        }
        (0..denials).try_fold(self.comparison()?, |inner, _| self.denied(inner, &start))
    }

    fn denied(&self, condition: Expr, start: &Span) -> Result<Expr> {
        if condition.ty.base != Base::Truth {
            return Err(self.mistyped(&condition, "a condition"));
        }
        let ty = condition.ty;
        let node = match condition.node {
            Node::Binary(op, left, right) if op.is_comparison() => {
                Node::Binary(op.opposite(), left, right)
            }
            _ => Node::Call(Function::Not, vec![condition], None),
        };
        self.node(node, self.since(start), ty)
    }

    fn membership(&mut self, value: Expr) -> Result<Expr> {
        let source = self.source()?;
        let (span, ty) = (self.since(&value.span), Type { base: Base::Truth, ..value.ty });
        match source {
            Source::Collection(collection) => self.among(value, collection, span),
            Source::Domain(domain) => {
                self.check_comparable(&value, domain.base(), &domain.span)?;
                self.node(Node::In(value.into(), domain.into()), span, ty)
            }
        }
    }

    fn operator(&mut self, operators: &[(&str, Op)]) -> Option<Op> {
        operators.iter().find(|(mark, _)| self.eat(mark)).map(|(_, op)| *op)
    }

    fn chain(&mut self, operators: &[(&str, Op)], operand: Level<'a>) -> Result<Expr> {
        let mut left = operand(self)?;
        while let Some(op) = self.operator(operators) {
            let right = operand(self)?;
            left = self.binary(op, left, right)?;
        }
        Ok(left)
    }

    fn comparison(&mut self) -> Result<Expr> {
        let left = self.sum()?;
        let comparison = if self.eat("in") {
            self.membership(left)?
        } else if self.eat_word("not") {
            let start = left.span.clone();
            self.expect("in")?;
            // A string is outside a class if each of its characters is.
            let is_class = matches!(self.peek(), Token::Class(..));
            if is_class && left.cell_depth() > 1 && left.ty.base == Base::String {
                return Err(self.mistyped(&left, "one string").help("write `count(S, [a-c]) = 0`"));
            }
            let member = self.membership(if is_class { left.into_characters() } else { left })?;
            self.denied(member, &start)?
        } else if let Some(op) = self.operator(&COMPARISONS) {
            let right = self.sum()?;
            self.binary(op, left, right)?
        } else {
            return Ok(left);
        };
        if COMPARISONS.iter().any(|(mark, _)| self.sees(mark)) {
            return Err(Mistake::new(&self.span(), "comparisons do not chain")
                .help("write `x in 1..N`, or `1 <= x, x <= N`"));
        }
        Ok(comparison)
    }

    pub(super) fn sum(&mut self) -> Result<Expr> {
        self.chain(&[("+", Op::Add), ("-", Op::Subtract)], |parser| {
            parser
                .chain(&[("*", Op::Multiply), ("/", Op::Divide), ("%", Op::Remainder)], Self::unary)
        })
    }

    /// Every nested expression comes through here, so this is where the parser's own depth is limited.
    fn unary(&mut self) -> Result<Expr> {
        let start = self.span();
        if self.nesting == MAX_EXPRESSION_DEPTH {
            return Err(too_deep(&start));
        }
        self.nesting += 1;
        let value = if self.eat("-") { self.negation(&start) } else { self.power() };
        self.nesting -= 1;
        value
    }

    fn negation(&mut self, start: &Span) -> Result<Expr> {
        let operand = self.unary()?;
        self.check_number(&operand)?;
        let ty = operand.ty;
        let node = match &operand.node {
            Node::Number(number) => Node::Number(-number),
            _ => Node::Call(Function::Negate, vec![operand], None),
        };
        self.node(node, self.since(start), ty)
    }

    fn power(&mut self) -> Result<Expr> {
        let mut value = self.atom()?;
        while self.eat("[") {
            let index = self.expression()?;
            let last = if self.eat("..") { Some(self.whole_number()?) } else { None };
            self.expect("]")?;
            value = match last {
                Some(last) => self.slice(value, index, last),
                None if value.as_state().is_some() && value.is_list() => self.entry(value, index),
                None => self.subscript(value, index),
            }?;
        }
        if self.eat("^") {
            let exponent = self.unary()?;
            return self.binary(Op::Power, value, exponent);
        }
        Ok(value)
    }

    fn atom(&mut self) -> Result<Expr> {
        let span = self.span();
        let token = self.peek();
        if !matches!(token, Token::Number(_) | Token::Text(_) | Token::Name(_) | Token::Mark("(")) {
            let mistake = self.unexpected("a value");
            let set = self.sees("{").then_some("give a set a name first: `let s = {A}`");
            return Err(set.into_iter().fold(mistake, Mistake::help));
        }
        self.at += 1;
        let symbol = |symbol, span| {
            Ok(Expr { node: Node::Symbol(symbol), span, ty: Type { base: Base::Symbol, depth: 0 } })
        };
        match token {
            _ if let Some(truth) = self.boolean(token) => symbol(truth, span),
            Token::Number(number) => Ok(Expr::constant(number.clone(), span)),
            Token::Text(word) => symbol(self.intern(word), span),
            Token::Name(name) if self.eat("(") => self.call(name, span),
            Token::Name(name) => self.resolve(name, span),
            _ => {
                let inner = self.expression()?;
                self.expect(")")?;
                Ok(Expr { span: self.since(&span), ..inner })
            }
        }
    }

    fn slice(&self, list: Expr, first: Expr, last: Expr) -> Result<Expr> {
        if !list.is_list() || list.as_state().is_some() {
            return Err(Mistake::new(&list.span, "only a list or a string has slices"));
        }
        let first = self.check_single(first).and_then(|first| self.check_whole(first))?;
        let (span, ty) = (self.since(&list.span), list.ty);
        self.node(Node::Call(Function::Slice, vec![list, first, last], None), span, ty)
    }

    fn entry(&mut self, set: Expr, member: Expr) -> Result<Expr> {
        self.settle_members(&set, member.ty.base, &member.span)?;
        let (span, ty) = (self.since(&set.span), Type { base: Base::Integer, ..member.ty });
        self.node(Node::Call(Function::Entry, vec![set, member], None), span, ty)
    }

    fn subscript(&self, list: Expr, index: Expr) -> Result<Expr> {
        let element = match list.ty {
            Type { base: Base::String, depth: 0 } => Type { base: Base::Symbol, depth: 0 },
            Type { depth: 0, .. } => {
                return Err(self
                    .mistyped(&list, "a list")
                    .help("inside its repeat, a name is this round's value"));
            }
            Type { base, depth } => Type { base, depth: depth - 1 },
        };
        if index.ty.base != Base::Integer {
            return Err(self.mistyped(&index, "an integer"));
        }
        let (span, ty) =
            (self.since(&list.span), Type { depth: element.depth + index.ty.depth, ..element });
        self.node(Node::Subscript(list.into(), index.into()), span, ty)
    }

    pub(super) fn binary(&self, op: Op, left: Expr, right: Expr) -> Result<Expr> {
        let span = left.span.start..right.span.end;
        let base = if op.is_comparison() {
            self.check_comparable(&left, right.ty.base, &right.span)?;
            Base::Truth
        } else if matches!(op, Op::And | Op::Or) {
            if let Some(operand) =
                [&left, &right].into_iter().find(|operand| operand.ty.base != Base::Truth)
            {
                return Err(self.mistyped(operand, "a condition"));
            }
            Base::Truth
        } else {
            self.check_number(&left).and(self.check_number(&right))?;
            if let (Node::Number(left), Node::Number(right)) = (&left.node, &right.node) {
                return Ok(Expr::constant(
                    op.apply(left, right).map_err(|cause| Mistake::new(&span, cause))?,
                    span,
                ));
            }
            let has_decimal = [left.ty.base, right.ty.base].contains(&Base::Decimal);
            if has_decimal && op != Op::Divide { Base::Decimal } else { Base::Integer }
        };
        let ty = Type { base, depth: left.ty.depth.max(right.ty.depth) };
        self.node(Node::Binary(op, left.into(), right.into()), span, ty)
    }

    pub(super) fn node(&self, node: Node, span: Span, ty: Type) -> Result<Expr> {
        fn height_and_parts(expr: &Expr) -> (usize, usize) {
            let operands = expr.operands().into_iter().map(height_and_parts);
            operands
                .fold((1, 1), |(height, parts), inner| (height.max(inner.0 + 1), parts + inner.1))
        }
        let expr = Expr { node, span, ty };
        match height_and_parts(&expr) {
            (height, _) if height > MAX_EXPRESSION_DEPTH => Err(too_deep(&expr.span)),
            (_, parts) if parts > MAX_PARTS => Err(Mistake::new(
                &expr.span,
                format!("an expression may have at most {MAX_PARTS} parts"),
            )),
            _ => Ok(expr),
        }
    }

    pub(super) fn mistyped(&self, found: &Expr, wanted: &str) -> Mistake {
        let (one, many) = match found.ty.base {
            Base::Integer => ("an integer", "integers"),
            Base::Decimal => ("a decimal", "decimals"),
            Base::Symbol => ("a word or character", "words or characters"),
            Base::String => ("a string", "strings"),
            Base::Truth => ("a condition", "conditions"),
        };
        let is = match found.ty.depth {
            0 => one.to_owned(),
            depth => format!("a list of {}{many}", "lists of ".repeat(depth - 1)),
        };
        Mistake::new(
            &found.span,
            format!("expected {wanted}, but `{}` is {is}", self.syntax.text(&found.span)),
        )
    }

    pub(super) fn check_number(&self, value: &Expr) -> Result<()> {
        if value.ty.base.is_number() { Ok(()) } else { Err(self.mistyped(value, "a number")) }
    }

    pub(super) fn check_comparable(&self, value: &Expr, other: Base, span: &Span) -> Result<()> {
        match value.ty.base {
            Base::Truth => Err(self.mistyped(value, "a number or text")),
            base if base.is_number() && !other.is_number() => {
                Err(Mistake::new(span, "a number can only be compared with numbers"))
            }
            base if base.is_text() && !other.is_text() => {
                Err(Mistake::new(span, "text can only be compared with text")
                    .help("put it in quotes, as in `\"1\"`"))
            }
            _ => Ok(()),
        }
    }
}

fn too_deep(span: &Span) -> Mistake {
    Mistake::new(span, format!("an expression may nest at most {MAX_EXPRESSION_DEPTH} deep"))
}
