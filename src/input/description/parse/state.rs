//! `let` and `then`.

use super::lexer::Token;
use super::{Local, MAX_NAMES, Parser, Result};
use crate::input::description::*;

impl<'a> Parser<'a> {
    /// `let` and `then` are no reserved words, so each starts a form only where a name cannot.
    pub(super) fn sees_let(&self) -> bool {
        matches!(self.ahead(), [Token::Name("let"), Token::Name(_), Token::Mark("=")])
    }

    pub(super) fn sees_then(&self) -> bool {
        matches!(self.ahead(), [Token::Name("then"), Token::Name(name), _] if self.state_named(name).is_some())
    }

    fn state_named(&self, name: &str) -> Option<StateId> {
        self.local(name)?.as_state()
    }

    /// One `name = value` after `let`. A name that never changes only stands for its expression.
    pub(super) fn binding(&mut self) -> Result<Vec<Update>> {
        let start = self.span();
        let name = self.fresh_name()?;
        self.expect("=")?;
        let (meaning, updates) = if self.sees("{") {
            let state = self.add_state(name, &start, None, true)?;
            (self.state_value(state, start.clone()), self.new_members(state, &start)?)
        } else {
            let value = self.expression()?;
            if self.is_updated(name) || value.changes(&self.syntax) {
                if value.is_list() || value.ty.base == Base::Truth {
                    return Err(self
                        .mistyped(&value, "a number, a word or a set")
                        .help("only these can change; `{A}` is the set of a list's values"));
                }
                let state = self.add_state(name, &start, Some(value.ty.base), false)?;
                let update =
                    Update { state, change: Change::Become(value), span: self.since(&start) };
                (self.state_value(state, start), vec![update])
            } else {
                (value, Vec::new())
            }
        };
        self.locals.push(Local { name, block: self.block, meaning });
        Ok(updates)
    }

    fn is_updated(&self, name: &str) -> bool {
        self.lines[self.line..].iter().any(|line| {
            let tokens = line.tokens.iter().map(|(token, _)| token);
            let tokens: Vec<_> = tokens.skip_while(|token| **token != Token::Name("then")).collect();
            tokens.windows(3).any(|three| {
                matches!(three, [Token::Name("then") | Token::Mark(","), Token::Name(own), Token::Mark("=" | "[")] if *own == name)
            })
        })
    }

    fn add_state(
        &mut self,
        name: &str,
        span: &Span,
        base: Option<Base>,
        is_set: bool,
    ) -> Result<StateId> {
        if self.syntax.states.len() == MAX_NAMES {
            return Err(super::names::too_many(span));
        }
        let (name, span, block) = (name.to_owned(), span.clone(), self.block);
        let (range, members) = (Interval::ALL, Interval::ALL);
        self.syntax.states.push(State { name, span, block, base, is_set, range, members });
        self.models.push(Vec::new());
        Ok(self.syntax.states.len() - 1)
    }

    pub(super) fn state_value(&self, state: StateId, span: Span) -> Expr {
        let State { base, is_set, .. } = self.syntax.states[state];
        let ty = Type { base: base.unwrap_or(Base::Integer), depth: is_set.into() };
        Expr { node: Node::State(state), span, ty }
    }

    /// What follows `then`.
    pub(super) fn updates(&mut self) -> Result<Vec<Update>> {
        Ok(self.list(Self::update)?.into_iter().flatten().collect())
    }

    fn update(&mut self) -> Result<Vec<Update>> {
        let start = self.span();
        let Token::Name(name) = self.peek() else { return Err(self.unexpected("a name")) };
        let Some(state) = self.state_named(name) else {
            return Err(Mistake::new(&start, format!("`{name}` is no state, so it cannot change"))
                .suggest(name, self.locals.iter().map(|local| local.name).filter(|own| own != name))
                .or_help(&format!("declare it before the repeat: `let {name} = 0`")));
        };
        self.at += 1;
        let State { is_set, base, .. } = self.syntax.states[state];
        let change = if is_set && self.eat("[") {
            let members = self.expression()?;
            self.expect("]").and_then(|()| self.expect("="))?;
            self.admit(state, &members)?;
            Change::Enter { members, entry: self.whole_number()? }
        } else if is_set {
            self.expect("=")?;
            return self.new_members(state, &start);
        } else {
            self.expect("=")?;
            let value = self.single()?;
            if base != Some(value.ty.base)
                && (base, value.ty.base) != (Some(Base::Decimal), Base::Integer)
            {
                return Err(
                    self.mistyped(&value, &format!("the kind of value that `{name}` starts as"))
                );
            }
            Change::Become(value)
        };
        Ok(vec![Update { state, change, span: self.since(&start) }])
    }

    /// `{...}` or the set's own name, and then any number of `+ {...}` and `- {...}`.
    fn new_members(&mut self, state: StateId, start: &Span) -> Result<Vec<Update>> {
        let name = self.syntax.states[state].name.clone();
        let mut changes = Vec::new();
        if !self.eat_word(&name) {
            changes.push(Change::Empty);
            self.members(state, 1, &mut changes)?;
        }
        while let Some(entry) = [("+", 1), ("-", 0)].iter().find(|(sign, _)| self.eat(sign)) {
            self.members(state, entry.1, &mut changes)?;
        }
        let span = self.since(start);
        // They are made one by one, so a later one would see the set half changed.
        let looks_back = |change: &Change| match change {
            Change::Enter { members, .. } => members.mentions_state(state),
            Change::EnterRange { low, high, .. } => {
                low.mentions_state(state) || high.mentions_state(state)
            }
            Change::Become(_) | Change::Empty => false,
        };
        if changes.iter().skip(1).any(looks_back) {
            return Err(Mistake::new(
                &span,
                format!("only the first change here can use `{name}`"),
            )
            .help("make the changes one after another, with commas between them"));
        }
        Ok(changes.into_iter().map(|change| Update { state, change, span: span.clone() }).collect())
    }

    fn members(&mut self, state: StateId, entry: i64, changes: &mut Vec<Change>) -> Result<()> {
        let entry = Expr::constant(Number::Int(entry), self.span());
        self.expect("{")
            .map_err(|mistake| mistake.help("a set changes like this: `then s = s + {x}`"))?;
        if self.eat("}") {
            return Ok(());
        }
        changes.extend(self.list(|parser| {
            let (first, entry) = (parser.sum()?, entry.clone());
            parser.admit(state, &first)?;
            if !parser.eat("..") {
                return Ok(Change::Enter { members: first, entry });
            }
            let low = parser.check_single(first).and_then(|low| parser.check_whole(low))?;
            Ok(Change::EnterRange { low, high: parser.whole_number()?, entry })
        })?);
        self.expect("}")
    }

    /// Notes what a set is given, so that a field that is drawn from it can hold that.
    fn admit(&mut self, state: StateId, members: &Expr) -> Result<()> {
        let set = self.state_value(state, self.syntax.states[state].span.clone());
        self.settle_members(&set, members.ty.base, &members.span)?;
        if !members.ty.base.is_text() {
            return Ok(());
        }
        let is_own = |field: &Field| field.among.as_ref().and_then(Expr::as_state) == Some(state);
        let models = self.models(members).into_iter().filter(|field| !is_own(field));
        let models: Vec<usize> = models.map(|field| field.id).collect();
        let is_news = models.iter().any(|model| !self.models[state].contains(model));
        if is_news && self.fields.iter().any(is_own) {
            return Err(Mistake::new(
                &members.span,
                "text joins this set after a line has drawn from it",
            )
            .help("put the alternatives that add to a set before those that draw from it"));
        }
        self.models[state].extend(models);
        Ok(())
    }

    /// An empty set holds whatever it is first used with.
    pub(super) fn settle_members(&mut self, set: &Expr, base: Base, span: &Span) -> Result<()> {
        let Some(state) = set.as_state() else { return Ok(()) };
        let own = *self.syntax.states[state].base.get_or_insert(base);
        self.check_member(base, own, set, span)
    }

    pub(super) fn check_member(&self, base: Base, own: Base, of: &Expr, span: &Span) -> Result<()> {
        if base != Base::Truth && (base == own || (base.is_number() && own.is_number())) {
            return Ok(());
        }
        let name = self.syntax.text(&of.span);
        Err(Mistake::new(span, format!("`{name}` holds another kind of value"))
            .help("a set holds what it is first used with: numbers, words or strings"))
    }

    /// A list that the rounds around here share becomes a set, which is made once before them.
    pub(super) fn hoisted(&mut self, list: Expr) -> Expr {
        let mut home = self.block;
        while home != TOP && !list.varies_in(&self.syntax, home) {
            home = self.syntax.blocks[home].parent;
        }
        if home == self.block {
            return list;
        }
        let span = list.span.clone();
        let Ok(state) = self.add_state("", &span, Some(list.ty.base), true) else { return list };
        self.syntax.states[state].block = home;
        self.models[state] = self.models(&list).iter().map(|field| field.id).collect();
        let entry = Expr::constant(Number::Int(1), span.clone());
        for change in [Change::Empty, Change::Enter { members: list, entry }] {
            let update = Update { state, change, span: span.clone() };
            self.syntax.blocks[home].forms.push(Form::Update(update));
        }
        self.state_value(state, span)
    }
}
