//! Expressions and domains, with their types checked and their constants folded.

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
        self.chain(&[("or", Op::Or)], |parser| parser.chain(&[("and", Op::And)], Self::comparison))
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
            let domain = self.domain()?;
            self.check_comparable(&left, domain.base(), &domain.span)?;
            let (span, ty) = (self.since(&left.span), Type { base: Base::Truth, ..left.ty });
            self.node(Node::In(left.into(), domain.into()), span, ty)?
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

    fn sum(&mut self) -> Result<Expr> {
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
            self.expect("]")?;
            value = self.subscript(value, index)?;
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
            return Err(self.unexpected("a value"));
        }
        self.at += 1;
        match token {
            Token::Number(number) => Ok(constant(number.clone(), span)),
            Token::Text(word) => Ok(Expr {
                node: Node::Symbol(self.intern(word)),
                span,
                ty: Type { base: Base::Symbol, depth: 0 },
            }),
            Token::Name(name) if self.eat("(") => self.call(name, span),
            Token::Name(name) => self.resolve(name, span),
            _ => {
                let inner = self.expression()?;
                self.expect(")")?;
                Ok(Expr { span: self.since(&span), ..inner })
            }
        }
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

    fn binary(&self, op: Op, left: Expr, right: Expr) -> Result<Expr> {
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
                return Ok(constant(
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

    fn single(&mut self) -> Result<Expr> {
        let value = self.sum()?;
        if value.ty.depth > 0 || matches!(value.ty.base, Base::String | Base::Truth) {
            let help = "after its repeat a name is a list: indent this line into the repeat, or use `max`, `min` or `sum`";
            return Err(self.mistyped(&value, "one number or word").help(help));
        }
        Ok(value)
    }

    fn check_whole(&self, value: Expr) -> Result<Expr> {
        match value.ty.base {
            Base::Integer => Ok(value),
            Base::Decimal => Err(self
                .mistyped(&value, "an integer")
                .help("a range of decimals says how many: `0..0.5 decimals 1..3`")),
            _ => {
                Err(self.mistyped(&value, "an integer").help("letters form a class, as in `[a-z]`"))
            }
        }
    }

    pub(super) fn whole_number(&mut self) -> Result<Expr> {
        self.single().and_then(|value| self.check_whole(value))
    }

    pub(super) fn one_value(&mut self) -> Result<Domain> {
        let value = self.single()?;
        if let Node::Symbol(word) = &value.node
            && !is_one_word(self.syntax.spell(word))
        {
            return Err(Mistake::new(
                &value.span,
                "a word has no blank at either end, and is not empty",
            )
            .help("for an empty line, write `blank`"));
        }
        Ok(Domain { span: value.span.clone(), members: Members::One(value) })
    }

    pub(super) fn domain(&mut self) -> Result<Domain> {
        let domain = self.domain_or_value()?;
        if let Members::One(_) = domain.members {
            return Err(self
                .unexpected("`..`")
                .or_help("a domain looks like `1..N`, `{1, 3}`, `{\"add\", \"pop\"}` or `[a-z]`"));
        }
        Ok(domain)
    }

    pub(super) fn domain_or_value(&mut self) -> Result<Domain> {
        let start = self.span();
        let members = if let Token::Class(class) = self.peek() {
            self.at += 1;
            Members::Characters(class.clone())
        } else if self.eat("{") {
            let members = if let Token::Text(_) = self.peek() {
                Members::Words(Set::of(self.list(Self::word)?.into_iter().map(|word| (word, word))))
            } else {
                Members::Integers(self.list(Self::integer_or_range)?)
            };
            self.expect("}")?;
            members
        } else {
            let low = self.single()?;
            if self.eat("..") { self.range(low)? } else { Members::One(low) }
        };
        Ok(Domain { members, span: self.since(&start) })
    }

    fn word(&mut self) -> Result<i64> {
        let word = if let Token::Text(word) = self.peek() { Some(self.intern(word)) } else { None };
        let word = word
            .filter(|word| is_one_word(self.syntax.spell(word)))
            .ok_or_else(|| self.unexpected("a word in quotes, with no blank at either end"))?;
        self.at += 1;
        Ok(word)
    }

    fn integer_or_range(&mut self) -> Result<(Expr, Expr)> {
        let low = self.whole_number()?;
        let high = if self.eat("..") { self.whole_number()? } else { low.clone() };
        Ok((low, high))
    }

    fn range(&mut self, low: Expr) -> Result<Members> {
        let high = self.single()?;
        if !self.eat("decimals") {
            return Ok(Members::Integers(vec![(self.check_whole(low)?, self.check_whole(high)?)]));
        }
        self.check_number(&low).and(self.check_number(&high))?;
        let (fewest, most) = self.integer_or_range()?;
        let count = |digits: &Expr| match digits.node {
            Node::Number(Number::Int(count)) if (0..=MAX_DIGITS as i64).contains(&count) => {
                Ok(count as u32)
            }
            _ => {
                Err(Mistake::new(&digits.span, "a count of digits is a constant from 0 to 100,000"))
            }
        };
        let digits = (count(&fewest)?, count(&most)?);
        if digits.0 > digits.1 {
            return Err(Mistake::new(
                &self.since(&fewest.span),
                "this range of digits is reversed",
            ));
        }
        Ok(Members::Decimals { low, high, digits })
    }
}

fn constant(number: Number, span: Span) -> Expr {
    let base = if number.scale() == 0 { Base::Integer } else { Base::Decimal };
    Expr { node: Node::Number(number), span, ty: Type { base, depth: 0 } }
}

fn is_one_word(spelling: &[i64]) -> bool {
    [spelling.first(), spelling.last()]
        .iter()
        .all(|end| end.is_some_and(|&end| end != i64::from(b' ')))
}

fn too_deep(span: &Span) -> Mistake {
    Mistake::new(span, format!("an expression may nest at most {MAX_EXPRESSION_DEPTH} deep"))
}
