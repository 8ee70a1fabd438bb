//! What is known of each field before any bound, and what the statement's names stand for.

use std::collections::HashMap;

use super::super::pattern::pattern;
use super::super::structure::{Extent, Field, Node, Rounds, Row, Seen, fields_named, respelled};
use super::super::term::Term;
use super::super::text::{Section, Sentence};

pub struct Known<'a> {
    pub field: &'a Field,
    pub row: &'a Row,
    pub seen: Seen,
    pub is_text: bool,
    /// The number of repeats around it.
    pub depth: usize,
    /// The innermost repeat, if its line is all that this repeats.
    pub column_of: Option<&'a Rounds>,
}

pub struct Fields<'a> {
    pub all: Vec<Known<'a>>,
    /// Whether they are the arguments of a function, whose statement is read more strictly.
    pub are_arguments: bool,
    plain: Vec<&'a Field>,
    /// The letters that formulas use as subscripts.
    indices: Vec<Term>,
}

impl Known<'_> {
    /// Whether it has many values within one test.
    pub fn is_many(&self) -> bool {
        self.field.is_list() || self.column_of.is_some()
    }

    /// What bounds in numbers are about: a number's value, or the length of a text.
    pub fn measure(&self) -> Term {
        if self.is_text { Term::call("len", self.field.term()) } else { self.field.term() }
    }

    pub fn count(&self) -> Option<&Term> {
        match (&self.field.extent, self.column_of) {
            (Extent::List(count), _) | (_, Some(Rounds::Count(count))) => Some(count),
            _ => None,
        }
    }
}

fn gather<'a>(
    nodes: &'a [Node],
    depth: usize,
    column_of: Option<&'a Rounds>,
    all: &mut Vec<Known<'a>>,
) {
    for node in nodes {
        match node {
            Node::Repeat(rounds, body) => {
                gather(body, depth + 1, (body.len() == 1).then_some(rounds), all)
            }
            Node::Line(rows) => {
                for (row, field) in
                    rows.iter().flat_map(|row| row.iter().map(move |field| (row, field)))
                {
                    let is_new = all.iter().all(|known| known.field.name != field.name);
                    if is_new && !matches!(field.extent, Extent::Fixed(_) | Extent::Call) {
                        all.push(Known {
                            field,
                            row,
                            seen: Seen::default(),
                            is_text: false,
                            depth,
                            column_of,
                        });
                    }
                }
            }
        }
    }
}

impl<'a> Fields<'a> {
    pub fn new(
        nodes: &'a [Node],
        mut survey: HashMap<String, Seen>,
        sentences: &[Sentence],
    ) -> Self {
        let mut all = Vec::new();
        gather(nodes, 0, None, &mut all);
        let plain: Vec<_> = all.iter().map(|known| known.field).collect();
        let strings: Vec<_> = sentences
            .iter()
            .flat_map(strings)
            .flat_map(|name| fields_named(&plain, name))
            .collect();
        let stated = sentences.iter().filter(|sentence| sentence.section != Section::Story);
        let ranges = stated
            .flat_map(|sentence| sentence.chains(&sentence.skeleton))
            .filter(|chain| chain.groups.len() > 2);
        let ranged: Vec<_> = ranges.flat_map(|chain| &chain.groups[1]).collect();
        for known in &mut all {
            known.seen = survey.remove(&known.field.name).unwrap_or_default();
            let is_spaced_list =
                known.field.is_list() && known.seen.counts.is_some_and(|(_, most)| most > 1);
            let is_called_string = strings.iter().any(|string| string.name == known.field.name)
                || is_unnamed_string(known, sentences);
            known.is_text = known.seen.is_text
                || (is_called_string && !is_spaced_list && !ranged.contains(&&known.field.term()));
        }
        let chains = sentences.iter().flat_map(|sentence| sentence.chains(&sentence.skeleton));
        let subscripts =
            chains.flat_map(|chain| chain.groups.iter().flatten()).flat_map(Term::subscripts);
        let mut indices = Vec::from_iter(["i", "j"].map(Term::name));
        for subscript in subscripts {
            let is_letter = subscript.base().is_some_and(|base| base.len() == 1)
                && subscript.subscripts().is_empty();
            // The `n` of `a_1 < … < a_n` is a slip for `N`.
            if is_letter
                && !indices.contains(subscript)
                && !["n", "m"].map(Term::name).contains(subscript)
            {
                indices.push(subscript.clone());
            }
        }
        indices.retain(|index| fields_named(&plain, index).is_empty());
        Self { all, are_arguments: false, plain, indices }
    }

    /// JSON shows what is text, whatever the sentences seem to say.
    pub fn of_arguments(
        nodes: &'a [Node],
        survey: HashMap<String, Seen>,
        sentences: &[Sentence],
    ) -> Self {
        let mut fields = Self { are_arguments: true, ..Self::new(nodes, survey, sentences) };
        fields.all.iter_mut().for_each(|known| known.is_text = known.seen.is_text);
        fields
    }

    pub fn get(&self, name: &str) -> Option<&Known<'a>> {
        self.all.iter().find(|known| known.field.name == name)
    }

    /// Where a name is used for several fields, the one that this sentence introduces.
    pub fn named(&self, name: &Term, sentence: usize) -> Vec<&Known<'a>> {
        let mut found = fields_named(&self.plain, name);
        if found.is_empty()
            && let Some(name) = respelled(&self.plain, name)
        {
            found = fields_named(&self.plain, &name);
        }
        let is_here = |field: &&Field| {
            (field.passage.start.0..=field.passage.end.0).contains(&sentence)
                && field.passage.end != (sentence, 0)
        };
        if found.iter().any(is_here) {
            found.retain(is_here);
        }
        found.iter().filter_map(|field| self.get(&field.name)).collect()
    }

    /// Whether this is a letter such as the `i` of `a_i`.
    pub fn is_index(&self, term: &Term) -> bool {
        self.indices.contains(term)
    }

    /// A term of the statement in the description's names: one term for each field it can mean.
    pub fn resolve(&self, term: &Term, sentence: usize) -> Option<Vec<Term>> {
        let named = |name| Some(self.named(name, sentence)).filter(|found| !found.is_empty());
        match term {
            Term::Name(..) | Term::Run(..) if self.is_index(term) => None,
            Term::Name(..) | Term::Run(..) => match named(term) {
                Some(found) => {
                    found.iter().map(|known| self.element(known, term, sentence)).collect()
                }
                None => self.resolve(&respelled(&self.plain, term)?, sentence),
            },
            Term::Call("abs", operand) if let Some(found) = named(&operand[0]) => {
                let sized = |known: &&Known| {
                    Term::call(if known.is_text { "len" } else { "abs" }, known.field.term())
                };
                Some(found.iter().map(sized).collect())
            }
            Term::Dots | Term::Call("set" | "", _) => None,
            _ => Some(vec![term.map(|operand| self.resolve_one(operand, sentence))?]),
        }
    }

    pub fn resolve_one(&self, term: &Term, sentence: usize) -> Option<Term> {
        self.resolve(term, sentence).filter(|terms| terms.len() == 1)?.pop()
    }

    /// `a_i` is every element, and `a_1` only one.
    fn element(&self, known: &Known, name: &Term, sentence: usize) -> Option<Term> {
        let is_any = |subscript: &Term| {
            self.is_index(subscript) || ["i", "j", "k"].map(Term::name).contains(subscript)
        };
        let is_whole = !known.field.tag.is_empty() || !(known.is_many() || known.is_text);
        match name.subscripts() {
            [row, column] if row == column && is_any(row) && known.field.is_list() => {
                Some(Term::call("diagonal", known.field.term()))
            }
            subscripts if is_whole || subscripts.iter().all(is_any) => Some(known.field.term()),
            subscripts => {
                let shift = 1_i128.checked_sub(known.field.first_index)?;
                let shifted = |index| Some(self.resolve_one(index, sentence)?.plus(shift));
                let indices = subscripts.iter().map(shifted).collect::<Option<_>>()?;
                Some(Term::Name(known.field.name.clone(), indices))
            }
        }
    }
}

fn is_unnamed_string(known: &Known, sentences: &[Sentence]) -> bool {
    let words = pattern!("(?:문자열|스트링|이진수)[이가은는]|contains an? (?:[a-z-]+ )?string");
    let is_long = known.seen.lengths.is_some_and(|(_, longest)| longest > 2);
    known.field.base.is_empty()
        && is_long
        && known
            .field
            .sentences(sentences)
            .iter()
            .any(|sentence| words.is_match(&sentence.skeleton))
}

/// The names that a sentence calls strings. Samples of digits alone do not show it.
fn strings(sentence: &Sentence) -> Vec<&Term> {
    let called = pattern!(
        r"(?:\bstrings?|문자열|文字列) ?(<names>)|(<names>) (?:is|are) (?:an? )?(?:[a-z-]+ ){0,2}strings?\b
        |(<names>) consists? of (?:<q>|digits)|(<names>) ?(?:は|은|는)[^。]*(?:文字列|문자열이)"
    );
    let names = called
        .captures_iter(&sentence.skeleton)
        .flat_map(|found| sentence.terms(found.extract::<1>().1[0]));
    let mut names: Vec<_> = names.collect();
    for chain in sentence.chains(&sentence.skeleton) {
        if let [low, middle, _, ..] = &chain.groups[..]
            && low[0].constant().is_some_and(|low| low > 0)
        {
            names.extend(
                middle
                    .iter()
                    .filter_map(|term| {
                        if let Term::Call("abs", name) = term { name.first() } else { None }
                    })
                    .filter(|name| name.base().is_some_and(|base| "sStT".contains(base))),
            );
        }
    }
    names
}
