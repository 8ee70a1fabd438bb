//! What follows `in`: a domain, or a list or a set whose members are meant.

use super::lexer::Token;
use super::{Parser, Result};
use crate::input::description::*;

pub enum Source {
    Domain(Domain),
    Collection(Expr),
}

impl Parser<'_> {
    pub(super) fn source(&mut self) -> Result<Source> {
        let domain = match self.peek() {
            Token::Class(..) | Token::Mark("{") => self.domain_or_value()?,
            _ => match self.sum()? {
                list if list.is_list() && !self.sees("..") => return self.collection(list),
                low => self.domain_from(low)?,
            },
        };
        if let Members::One(_) = domain.members {
            return Err(self
                .unexpected("`..`")
                .or_help("a domain looks like `1..N`, `{1, 3}`, `{\"add\", \"pop\"}` or `[a-z]`"));
        }
        Ok(Source::Domain(domain))
    }

    fn collection(&mut self, list: Expr) -> Result<Source> {
        if list.ty.base == Base::Truth {
            return Err(self.mistyped(&list, "a list of numbers or text"));
        }
        Ok(Source::Collection(self.hoisted(list.into_characters())))
    }

    /// A domain that holds every member of a collection, and their length if they are strings.
    pub(super) fn outline(&mut self, collection: &Expr) -> Result<(Domain, Option<Length>)> {
        let (span, ty) = (collection.span.clone(), Type { depth: 0, ..collection.ty });
        if ty.base == Base::Integer {
            self.settle_members(collection, Base::Integer, &span)?;
            let end =
                |end| self.node(Node::Call(end, vec![collection.clone()], None), span.clone(), ty);
            let members = Members::Integers(vec![(end(Function::Min)?, end(Function::Max)?)]);
            return Ok((Domain { members, span }, None));
        }
        let unfit = || {
            Mistake::new(
                &span,
                "only integers, words and strings without spaces can be drawn from a list",
            )
            .help("give it a domain of its own, and add `where x in A`")
        };
        let models = self.models(collection);
        let sets = models.iter().map(|field| field.domain.constant());
        let sets =
            sets.collect::<Option<Vec<_>>>().filter(|_| ty.base.is_text()).ok_or_else(unfit)?;
        let set = Set::of(sets.iter().flat_map(Set::ranges));
        if set.is_empty() || set.contains(' ' as i64) {
            return Err(unfit());
        } else if ty.base == Base::Symbol {
            return Ok((Domain { members: Members::Words(set), span }, None));
        }
        let known = self.ranges_so_far();
        let lengths = models.iter().filter_map(|field| {
            let within =
                Estimator::new(&self.syntax, &known, self.syntax.variables[field.var].block);
            Some(within.length(field.lengths.last()?))
        });
        let (least, most) = lengths.fold(Interval::EMPTY, Interval::hull).saturate();
        let [least, most] = [least, most].map(|end| Expr::constant(Number::Int(end), span.clone()));
        Ok((Domain { members: Members::Characters(set), span }, Some(Length::Between(least, most))))
    }

    /// The fields from which the text in a collection comes.
    pub(super) fn models(&self, collection: &Expr) -> Vec<&Field> {
        let var = match &collection.node {
            Node::State(state) => {
                return self.models[*state].iter().map(|&id| &self.fields[id]).collect();
            }
            Node::Variable(var) => *var,
            _ => return collection.operands().first().map_or(Vec::new(), |list| self.models(list)),
        };
        self.fields.iter().filter(|field| field.var == var).collect()
    }

    pub(super) fn may_be_wide(&self, var: VarId) -> bool {
        self.ranges_so_far()[var].greatest_magnitude() > super::bounds::NARROW
    }

    /// What is known of each variable before the whole description has been read.
    fn ranges_so_far(&self) -> Vec<Interval> {
        let mut known = vec![Interval::EMPTY; self.syntax.variables.len()];
        for field in &self.fields {
            let block = self.syntax.variables[field.var].block;
            let range = Estimator::new(&self.syntax, &known, block).domain(&field.domain);
            let is_open = field.domain.any(&|part| part.as_state().is_some());
            known[field.var] = known[field.var].hull(if is_open { Interval::ALL } else { range });
        }
        known
    }

    /// The condition that `value` is a member of `collection`.
    pub(super) fn among(&mut self, value: Expr, collection: Expr, span: Span) -> Result<Expr> {
        self.settle_members(&collection, value.ty.base, &value.span)?;
        // A string is in a list of characters if each of its own is, as with a class.
        let value =
            if collection.ty.base == Base::Symbol { value.into_characters() } else { value };
        if collection.as_state().is_none() {
            self.check_member(value.ty.base, collection.ty.base, &collection, &value.span)?;
        }
        let ty = Type { base: Base::Truth, ..value.ty };
        self.node(Node::Call(Function::Among, vec![value, collection], None), span, ty)
    }

    pub(super) fn single(&mut self) -> Result<Expr> {
        self.sum().and_then(|value| self.check_single(value))
    }

    pub(super) fn check_single(&self, value: Expr) -> Result<Expr> {
        if value.is_list() || value.ty.base == Base::Truth {
            let help = "after its repeat a name is a list: indent this line into the repeat, or use `max`, `min` or `sum`";
            return Err(self.mistyped(&value, "one number or word").help(help));
        }
        Ok(value)
    }

    pub(super) fn check_whole(&self, value: Expr) -> Result<Expr> {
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

    pub(super) fn domain_or_value(&mut self) -> Result<Domain> {
        let start = self.span();
        let members = if let Token::Class(class, listed) = self.peek() {
            self.word_orders.insert(start.start, listed.clone());
            self.at += 1;
            Members::Characters(class.clone())
        } else if self.eat("{") {
            let is_truth = self.boolean(self.peek()).is_some();
            let members = if is_truth || matches!(self.peek(), Token::Text(_)) {
                let words = self.list(if is_truth { Self::truth } else { Self::word })?;
                let words: Vec<_> = words.into_iter().map(|word| (word, word)).collect();
                let set = Set::of(words.clone());
                self.word_orders.insert(start.start, words);
                Members::Words(set)
            } else {
                let ranges = self.list(Self::integer_or_range)?;
                self.check_thousands(&ranges)?;
                Members::Integers(ranges)
            };
            self.expect("}")?;
            members
        } else {
            return self.sum().and_then(|low| self.domain_from(low));
        };
        Ok(Domain { members, span: self.since(&start) })
    }

    fn domain_from(&mut self, low: Expr) -> Result<Domain> {
        let (start, low) = (low.span.clone(), self.check_single(low)?);
        let members = if self.eat("..") { self.range(low)? } else { Members::One(low) };
        Ok(Domain { members, span: self.since(&start) })
    }

    /// In `{1..262,144}` the last member adds nothing, so its comma was meant to group digits.
    fn check_thousands(&self, ranges: &[(Expr, Expr)]) -> Result<()> {
        for ((low, high), (next, _)) in ranges.iter().zip(&ranges[1..]) {
            let is_group = next.span.start == high.span.end + 1 && next.span.len() == 3;
            if let (Some(low), Some(end), Some(group)) =
                (low.as_int(), high.as_int(), next.as_int())
                && is_group
                && low < end
                && (low..=end).contains(&group)
            {
                return Err(super::lexer::grouped_digits(&(high.span.start..next.span.end)));
            }
        }
        Ok(())
    }

    fn word(&mut self) -> Result<i64> {
        let word = if let Token::Text(word) = self.peek() { Some(self.intern(word)) } else { None };
        let word = word
            .filter(|word| is_one_word(self.syntax.spell(word)))
            .ok_or_else(|| self.unexpected("a word in quotes, with no blank at either end"))?;
        self.at += 1;
        Ok(word)
    }

    fn truth(&mut self) -> Result<i64> {
        let truth =
            self.boolean(self.peek()).ok_or_else(|| self.unexpected("`true` or `false`"))?;
        self.at += 1;
        Ok(truth)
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

fn is_one_word(spelling: &[i64]) -> bool {
    [spelling.first(), spelling.last()]
        .iter()
        .all(|end| end.is_some_and(|&end| end != i64::from(b' ')))
}
