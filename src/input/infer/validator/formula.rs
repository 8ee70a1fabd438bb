//! Finds the expression that a count or a bound follows.

use super::trace::{Site, Traces};
use crate::input::infer::sketch::numeral;

/// The values that are known at some place, for each time that a run came there.
#[derive(Clone, Default)]
pub struct Known {
    pub terms: Vec<Term>,
    /// Single elements of lists. They are too many to combine.
    elements: Vec<Term>,
}

#[derive(Clone)]
pub struct Term {
    pub text: String,
    /// By occasion.
    pub values: Vec<i128>,
    /// By probe, where that shows it.
    pub probed: Vec<Option<i128>>,
}

/// An expression, with its value on each occasion and then in each probe.
struct Base {
    text: String,
    values: Vec<Option<i128>>,
    /// Whether it needs brackets to be multiplied.
    is_sum: bool,
}

/// Only the latest names are combined, and so many occasions are looked at.
const MOST_TERMS: usize = 16;
const MOST_OCCASIONS: usize = 600;

type Combine = fn(i128, i128) -> Option<i128>;

/// `a` and `b` stand for two terms. Simpler forms come first.
const FORMS: [(&str, Combine); 23] = [
    ("a", |a, _| Some(a)),
    ("a*b", i128::checked_mul),
    ("a+b", i128::checked_add),
    ("a-b", i128::checked_sub),
    ("min(a, b)", |a, b| Some(a.min(b))),
    ("max(a, b)", |a, b| Some(a.max(b))),
    ("a*(a-1)/2", |a, _| Some(a.checked_mul(a - 1)? / 2)),
    ("a*(a+1)/2", |a, _| Some(a.checked_mul(a + 1)? / 2)),
    ("a*(a-1)", |a, _| a.checked_mul(a - 1)),
    ("a/2", |a, _| Some(a.div_euclid(2))),
    ("(a+1)/2", |a, _| Some((a + 1).div_euclid(2))),
    ("2^a", |a, _| 2i128.checked_pow(a.try_into().ok()?)),
    ("min(a-1, b)", |a, b| Some((a - 1).min(b))),
    ("max(a+1, b)", |a, b| Some((a + 1).max(b))),
    ("a/b", i128::checked_div_euclid),
    ("a*b/2", |a, b| Some(a.checked_mul(b)? / 2)),
    ("a*a*a", |a, _| a.checked_pow(3)),
    ("a/3", |a, _| Some(a.div_euclid(3))),
    ("a/4", |a, _| Some(a.div_euclid(4))),
    ("(a-1)/2", |a, _| Some((a - 1).div_euclid(2))),
    ("min(a-b, b)", |a, b| Some((a - b).min(b))),
    ("2*a-b", |a, b| Some(2 * a - b)),
    ("10^a", |a, _| 10i128.checked_pow(a.try_into().ok()?)),
];

impl Known {
    /// The same terms on other occasions, each of which lies within one of these.
    pub fn at(&self, occasions: &[usize]) -> Self {
        let at = |term: &Term| Term {
            text: term.text.clone(),
            values: occasions.iter().map(|&occasion| term.values[occasion]).collect(),
            probed: term.probed.clone(),
        };
        Self {
            terms: self.terms.iter().map(at).collect(),
            elements: self.elements.iter().map(at).collect(),
        }
    }

    pub fn add(&mut self, text: String, values: Vec<i128>, site: Option<&Site>, traces: &Traces) {
        let probed = traces.probes.iter().map(|probe| probe.get(site?)?.integer());
        self.terms.push(Term { text, values, probed: probed.collect() });
    }

    /// What a later bound may take from a list, given its values on each occasion.
    pub fn add_list(&mut self, name: &str, lists: &[Vec<i128>], traces: &Traces) {
        self.add(
            format!("sum({name})"),
            lists.iter().map(|list| list.iter().sum()).collect(),
            None,
            traces,
        );
        type Pick = fn(&[i128]) -> Option<&i128>;
        let picks: [(String, Pick); 4] = [
            (format!("{name}[1]"), <[_]>::first),
            (format!("{name}[len({name})]"), <[_]>::last),
            (format!("min({name})"), |list| list.iter().min()),
            (format!("max({name})"), |list| list.iter().max()),
        ];
        for (text, pick) in picks {
            let values = lists.iter().map(|list| pick(list).copied()).collect::<Option<_>>();
            let probed = vec![None; traces.probes.len()];
            self.elements.extend(values.map(|values| Term { text, values, probed }));
        }
    }

    /// An expression that gives `wanted` on every occasion, and `probed` in every probe that shows it.
    pub fn fit(&self, wanted: &[i128], probed: &[Option<i128>]) -> Option<String> {
        let stride = wanted.len().div_ceil(MOST_OCCASIONS).max(1);
        let column = |values: &[i128], probed: &[Option<i128>]| -> Vec<Option<i128>> {
            values.iter().step_by(stride).copied().map(Some).chain(probed.iter().copied()).collect()
        };
        let all = column(wanted, probed);
        let (least, most) = (*all.iter().flatten().min()?, *all.iter().flatten().max()?);
        if least == most && wanted.iter().all(|&value| value == least) {
            return Some(numeral(least));
        }
        let terms = &self.terms[self.terms.len().saturating_sub(MOST_TERMS)..];
        let terms: Vec<_> =
            terms.iter().map(|term| (&term.text, column(&term.values, &term.probed))).collect();
        let pairs = || terms.iter().flat_map(|a| terms.iter().map(move |b| (a, b)));
        let bases = FORMS.iter().flat_map(|&(form, combine)| {
            pairs().filter(move |(a, b)| form.contains('b') || a.0 == b.0).map(move |(a, b)| Base {
                text: spelled(form, a.0, b.0),
                values: a.1.iter().zip(&b.1).map(|(a, b)| combine((*a)?, (*b)?)).collect(),
                is_sum: !form.contains('(') && form.contains(['+', '-']) || form.contains('/'),
            })
        });
        let elements = self.elements.iter().map(|term| Base {
            text: term.text.clone(),
            values: column(&term.values, &term.probed),
            is_sum: false,
        });
        let bases: Vec<Base> = bases.chain(elements).collect();
        let capped = [None, Some(("min", most)), Some(("max", least))];
        let linear =
            capped.into_iter().find_map(|cap| bases.iter().find_map(|base| base.linear(&all, cap)));
        linear.or_else(|| bases.iter().find_map(|base| base.dividing(&all, most)))
    }

    /// For a line that is only sometimes there.
    pub fn fit_presence(&self, wanted: &[i128]) -> Option<String> {
        self.terms.iter().rev().find_map(|term| {
            [("=", 1), ("!=", 0)].into_iter().find_map(|(relation, when_equal)| {
                let pairs = || term.values.iter().zip(wanted);
                let (value, _) = pairs().find(|(_, count)| **count == when_equal)?;
                let fits = pairs().all(|(own, count)| {
                    *count == if own == value { when_equal } else { 1 - when_equal }
                });
                fits.then(|| format!("count({} {relation} {value})", term.text))
            })
        })
    }
}

fn spelled(form: &str, a: &str, b: &str) -> String {
    let (function, rest) = form.split_at(if form.starts_with('m') { 3 } else { 0 });
    let letters = rest.chars().map(|letter| match letter {
        'a' => a.to_owned(),
        'b' => b.to_owned(),
        other => other.to_string(),
    });
    function.to_owned() + &letters.collect::<String>()
}

impl Base {
    fn points(&self, wanted: &[Option<i128>]) -> impl Iterator<Item = (i128, i128)> + Clone {
        self.values.iter().zip(wanted).filter_map(|(base, wanted)| base.zip(*wanted))
    }

    /// As `factor * base + offset`, perhaps inside a `min` or a `max` with a constant.
    fn linear(&self, wanted: &[Option<i128>], cap: Option<(&str, i128)>) -> Option<String> {
        const MOST_FACTOR: i128 = 100_000;
        let mut free = self.points(wanted).filter(|(_, y)| cap.is_none_or(|(_, cap)| *y != cap));
        let (x, y) = free.next()?;
        let (other_x, other_y) = free.find(|(other, _)| *other != x)?;
        let factor = Some((other_y - y) / (other_x - x))
            .filter(|it| (1..=MOST_FACTOR).contains(&it.abs()))?;
        let offset = y.checked_sub(factor.checked_mul(x)?)?;
        let value = |x: i128| {
            let free = factor.saturating_mul(x).saturating_add(offset);
            cap.map_or(
                free,
                |(side, cap)| if side == "min" { free.min(cap) } else { free.max(cap) },
            )
        };
        if !self.points(wanted).all(|(x, y)| value(x) == y) {
            return None;
        }
        let inner =
            if self.is_sum && factor != 1 { format!("({})", self.text) } else { self.text.clone() };
        let term =
            if factor.abs() == 1 { inner } else { format!("{}*{inner}", numeral(factor.abs())) };
        let text = match (factor > 0, offset) {
            (true, 0) => term,
            (true, 1..) => format!("{term}+{}", numeral(offset)),
            (true, _) => format!("{term}-{}", numeral(-offset)),
            (false, 0) => format!("-{term}"),
            (false, _) => format!("{}-{term}", numeral(offset)),
        };
        Some(cap.map_or(text.clone(), |(side, cap)| format!("{side}({text}, {})", numeral(cap))))
    }

    /// As `total / base`, which bounds a product.
    fn dividing(&self, wanted: &[Option<i128>], total: i128) -> Option<String> {
        let fits = self.points(wanted).all(|(x, y)| total.checked_div(x) == Some(y));
        let is_name = !self.text.contains(['+', '-', '*', '/']);
        (fits && is_name && self.points(wanted).count() > 2)
            .then(|| format!("{}/{}", numeral(total), self.text))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_simplest_expression_is_found() {
        let (n, m) = ([1, 2, 3, 5, 8, 13, 400, 7], [4, 9, 2, 2, 6, 1, 3, 7]);
        let mut known = Known::default();
        known.add("n".into(), n.into(), None, &Traces::default());
        known.add("m".into(), m.into(), None, &Traces::default());
        type Formula = fn(i128, i128) -> i128;
        let formulas: [(&str, Formula); 7] = [
            ("2e5", |_, _| 200_000),
            ("2*n-1", |n, _| 2 * n - 1),
            ("n*m", |n, m| n * m),
            ("100-m", |_, m| 100 - m),
            ("n-m+1", |n, m| n - m + 1),
            ("min(n*(n-1)/2, 5000)", |n, _| (n * (n - 1) / 2).min(5000)),
            ("1e6/n", |n, _| 1_000_000 / n),
        ];
        for (text, formula) in formulas {
            let wanted: Vec<i128> = n.into_iter().zip(m).map(|(n, m)| formula(n, m)).collect();
            assert_eq!(known.fit(&wanted, &[]).as_deref(), Some(text));
        }
        assert_eq!(known.fit(&[3, 1, 4, 1, 5, 9, 2, 6], &[]), None);
    }
}
