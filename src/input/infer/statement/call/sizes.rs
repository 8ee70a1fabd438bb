//! Which lengths a statement says are equal, and what the description calls each.
//!
//! `m == grid.length` and `edges.length == n - 1` are not conditions to check, but the structure.

use std::collections::HashMap;

use super::super::pattern::pattern;
use super::super::term::Term;
use super::super::text::{Relation, Section, Sentence};
use super::names::Names;
use super::notation::{Mention, respelled};

const MAX_EQUATIONS: usize = 60;
/// Equations that build on each other could double a formula at every step.
const MAX_FORMULA_BYTES: usize = 60;
/// Ends the stand-in for a length, which no name of a statement does.
const LENGTH: &str = "__length";

#[derive(Default)]
pub struct Sizes {
    /// Terms that are all equal, in the statement's names and the stand-ins for lengths.
    classes: Vec<Vec<Term>>,
    /// What each of those names is in the description.
    meanings: HashMap<String, Term>,
    /// The names that are being worked out, to keep out of circles.
    trail: Vec<String>,
    /// The description's names for sizes that are no argument.
    pub hidden: Vec<String>,
}

/// The stand-in for the length of what is `depth` subscripts inside an argument.
pub fn length_of(argument: &str, depth: usize) -> String {
    format!("{argument}_{depth}{LENGTH}")
}

fn is_length(term: &Term) -> bool {
    term.base().is_some_and(|name| name.ends_with(LENGTH))
}

/// The groups of terms that a sentence calls equal.
fn equalities(text: &str) -> Vec<Vec<Term>> {
    if !text.contains('=')
        || pattern!(r"\b(?:[Ii]f|or|when|such that)\b|또는|경우|이면").is_match(text)
    {
        return Vec::new();
    }
    let text = respelled(text, &mut |Mention { name, subscripts, is_length }| {
        Some(match is_length {
            true => length_of(name, subscripts.len()),
            false if subscripts.is_empty() => (*name).to_owned(),
            false => format!("{name}[i]"),
        })
    });
    let sentence = Sentence::parse(&text, Section::Constraints);
    let mut equal = Vec::new();
    for chain in sentence.chains(&sentence.skeleton) {
        let links = chain.groups.windows(2).zip(&chain.relations);
        let equations = links.filter(|(_, relation)| **relation == Relation::Equal);
        equal.extend(equations.map(|(sides, _)| solved(sides.concat())));
    }
    equal
}

/// `n = length + 1` as `length = n - 1`.
fn solved(sides: Vec<Term>) -> Vec<Term> {
    match &sides[..] {
        [other, Term::Binary(sign @ ("+" | "-"), length, shift)]
        | [Term::Binary(sign @ ("+" | "-"), length, shift), other]
            if is_length(length)
                && !is_length(other)
                && let Term::Number(shift) = **shift =>
        {
            let back = if *sign == "+" { shift.saturating_neg() } else { shift };
            vec![(**length).clone(), other.clone().plus(back)]
        }
        _ => sides,
    }
}

/// What the story says of sizes: "an m x n grid", "a and b of length n".
fn told(text: &str) -> Vec<String> {
    let sized = pattern!(
        r"(?<lists><ident>(?:(?:,? and |, )<ident>)*),? (?:both |each |all )?(?:of|with) (?:the same |equal )?(?:length|size)
        (?: (?<outer>\x{2064}?[A-Za-z]\b(?: ?[-+] ?[0-9])?|[0-9]+)(?: ?[x*] ?(?<inner><ident>|[0-9]+))?)?
        |\b(?<outer2>[A-Za-z]+|[0-9]+) [x*] (?<inner2><ident>|[0-9]+)(?: [A-Za-z0-9-]+){0,3}? (?:matrix|grid|board|array) (?:called |named )?(?<lists2><ident>)
        |(?<lists3><ident>)[은는] (?<outer3><ident>|[0-9]+) ?[x*] ?(?<inner3><ident>|[0-9]+)"
    );
    let mut equations = Vec::new();
    for found in sized.captures_iter(text) {
        let group = |name| ["", "2", "3"].iter().find_map(|n| found.name(&format!("{name}{n}")));
        let names =
            pattern!("<ident>").find_iter(group("lists").map_or("", |names| names.as_str()));
        let names: Vec<_> = names.map(|name| name.as_str()).filter(|name| *name != "and").collect();
        let first = format!("{}.length", names.first().unwrap_or(&""));
        let outer = group("outer").map_or(first.as_str(), |outer| outer.as_str());
        for name in names {
            equations.push(format!("{name}.length = {outer}"));
            equations.extend(
                group("inner").map(|inner| format!("{name}[].length = {}", inner.as_str())),
            );
        }
    }
    equations
}

impl Sizes {
    /// The story counts only for a length that no constraint settles.
    pub fn stated(constraints: &[&str], story: &[&str]) -> Self {
        let mut sizes = Self::default();
        let stated = constraints.iter().flat_map(|text| equalities(text));
        stated.take(MAX_EQUATIONS).for_each(|equal| sizes.join(equal));
        let told = constraints.iter().chain(story).flat_map(|text| told(text));
        for equal in told.take(MAX_EQUATIONS).flat_map(|text| equalities(&text)) {
            if equal[0] != equal[1]
                && !sizes.classes.iter().flatten().any(|known| *known == equal[0])
            {
                sizes.join(equal);
            }
        }
        sizes
    }

    fn join(&mut self, mut equal: Vec<Term>) {
        let is_shared = |term: &Term| term.constant().is_none() && equal.contains(term);
        let (touched, others): (Vec<_>, _) =
            self.classes.drain(..).partition(|class| class.iter().any(is_shared));
        equal.splice(..0, touched.concat());
        self.classes = others;
        self.classes.push(equal);
    }

    fn class(&self, name: &str) -> &[Term] {
        let class = self.classes.iter().find(|class| class.contains(&Term::name(name)));
        class.map_or(&[], Vec::as_slice)
    }

    /// Whether the statement says what this length is equal to.
    pub fn is_settled(&self, length: &str) -> bool {
        !self.class(length).is_empty()
    }

    pub fn constant(&self, length: &str) -> Option<i128> {
        self.class(length).iter().find_map(Term::constant)
    }

    /// Makes an integer argument available as a size.
    pub fn allow(&mut self, stated: &str, name: &str) {
        self.meanings.insert(stated.to_owned(), Term::name(name));
    }

    /// The description's term for a name that the statement gave to a size.
    pub fn meaning(&self, name: &str) -> Option<&Term> {
        self.meanings.get(name)
    }

    /// The description's term for a length. `fallback` names it if nothing better does.
    pub fn term(&mut self, length: &str, fallback: &str, names: &mut Names) -> Term {
        if let Some(known) = self.meanings.get(length) {
            return known.clone();
        }
        let mut class = self.class(length).to_vec();
        class.push(Term::name(length));
        let plain: Vec<_> = class
            .iter()
            .filter(|term| term.subscripts().is_empty())
            .filter_map(Term::base)
            .collect();
        let outside = self.trail.len();
        self.trail.extend(plain.iter().map(|name| (*name).to_owned()));
        let term = (class.iter().find_map(Term::constant).map(Term::Number))
            .or_else(|| plain.iter().find_map(|name| self.meanings.get(*name).cloned()))
            .or_else(|| {
                let mut formulas = class.iter().filter(|term| matches!(term, Term::Binary(..)));
                formulas.find_map(|formula| self.translated(formula, fallback, names))
            })
            .unwrap_or_else(|| {
                let name = match plain.iter().find(|name| !name.ends_with(LENGTH)) {
                    Some(name) => names.take(name),
                    None => names.make_up(&["n", "m"], fallback),
                };
                self.hidden.push(name.clone());
                Term::name(&name)
            });
        self.trail.truncate(outside);
        for name in plain {
            self.meanings.entry(name.to_owned()).or_insert_with(|| term.clone());
        }
        term
    }

    fn translated(&mut self, formula: &Term, fallback: &str, names: &mut Names) -> Option<Term> {
        let is_usable = |name: &&str| {
            self.meanings.contains_key(*name)
                || !["i", "j"].contains(name) && !self.trail.iter().any(|own| own == name)
        };
        if !formula.names().iter().all(is_usable) || !formula.last_subscripts().is_empty() {
            return None;
        }
        match formula {
            Term::Name(name, _) => Some(self.term(name, fallback, names)),
            _ => formula
                .map(|operand| self.translated(operand, fallback, names))
                .filter(|term| term.to_string().len() <= MAX_FORMULA_BYTES),
        }
    }
}
