//! Compares the answers of functions as JSON values.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::ops::Range;

use serde_json::value::RawValue;

use super::tokens::is_integer;
use super::{Comparison, Difference, Returned, Unordered};
use crate::engine::display;

/// What LeetCode allows a decimal.
const USUAL_TOLERANCE: f64 = 1e-5;
/// Anything deeper is compared as text.
const MOST_LEVELS: usize = 32;

/// A value, with the text that it was read from.
struct Node<'a> {
    text: &'a str,
    value: Value<'a>,
}

enum Value<'a> {
    /// Its digits stay in the text, so an integer of any size is exact.
    Number(f64),
    Text(String),
    /// `true`, `false` or `null`.
    Word,
    List(Vec<Node<'a>>),
    Map(BTreeMap<String, Node<'a>>),
}

/// Two values that should be equal, and the subscripts that lead to them, innermost first.
struct Mismatch<'n, 'a> {
    wanted: &'n Node<'a>,
    got: &'n Node<'a>,
    path: Vec<usize>,
}

impl<'a> Node<'a> {
    fn parse(output: &'a [u8]) -> Option<Self> {
        Self::of(serde_json::from_slice(output).ok()?, MOST_LEVELS)
    }

    fn of(raw: &'a RawValue, levels: usize) -> Option<Self> {
        let (text, levels) = (raw.get(), levels.checked_sub(1)?);
        let value = match text.as_bytes()[0] {
            b'"' => Value::Text(serde_json::from_str(text).ok()?),
            b'[' => {
                let items: Vec<&RawValue> = serde_json::from_str(text).ok()?;
                let items = items.into_iter().map(|item| Self::of(item, levels));
                Value::List(items.collect::<Option<_>>()?)
            }
            b'{' => {
                let entries: BTreeMap<String, &RawValue> = serde_json::from_str(text).ok()?;
                let entry = |(key, item)| Some((key, Self::of(item, levels)?));
                Value::Map(entries.into_iter().map(entry).collect::<Option<_>>()?)
            }
            _ => text.parse().map_or(Value::Word, Value::Number),
        };
        Some(Self { text, value })
    }

    /// Sorts the lists at these depths, where this value has depth 0.
    fn sort(&mut self, depths: &Range<usize>, depth: usize) {
        let Value::List(items) = &mut self.value else { return };
        items.iter_mut().for_each(|item| item.sort(depths, depth + 1));
        if depths.contains(&depth) {
            items.sort_by(Self::order);
        }
    }

    fn order(&self, other: &Self) -> Ordering {
        match (&self.value, &other.value) {
            (Value::Number(a), Value::Number(b)) if a != b => a.total_cmp(b),
            // Only integers this large can differ and still be the same decimal.
            (Value::Number(a), Value::Number(_)) if a.abs() < 9e15 => Ordering::Equal,
            (Value::Text(a), Value::Text(b)) => a.cmp(b),
            (Value::List(a), Value::List(b)) => {
                let first = a.iter().zip(b).map(|(a, b)| a.order(b)).find(|order| order.is_ne());
                first.unwrap_or(a.len().cmp(&b.len()))
            }
            _ => (self.rank(), self.text).cmp(&(other.rank(), other.text)),
        }
    }

    fn rank(&self) -> u8 {
        match self.value {
            Value::Word => 0,
            Value::Number(_) => 1,
            Value::Text(_) => 2,
            Value::List(_) => 3,
            Value::Map(_) => 4,
        }
    }

    fn place_in(&self, output: &[u8]) -> Range<usize> {
        output.subslice_range(self.text.as_bytes()).expect("it was read from there").into()
    }
}

impl Comparison {
    /// The outer `None` is for outputs that are not both JSON.
    pub(super) fn json_difference(
        &self,
        returned: Returned,
        expected: &[u8],
        actual: &[u8],
    ) -> Option<Option<Difference>> {
        let (mut wanted, mut got) = (Node::parse(expected)?, Node::parse(actual)?);
        // The calls of a class keep their order.
        let top = usize::from(returned == Returned::ByEachCall);
        if let Some(unit) = self.unordered {
            let depths = top..if unit == Unordered::Lines { top + 1 } else { MOST_LEVELS };
            wanted.sort(&depths, 0);
            got.sort(&depths, 0);
        }
        Some(self.mismatch(&wanted, &got).map(|mismatch| {
            let (wanted, got) = (mismatch.wanted.place_in(expected), mismatch.got.place_in(actual));
            Difference::in_value(wanted, got, self.explain(mismatch, top))
        }))
    }

    fn mismatch<'n, 'a>(
        &self,
        wanted: &'n Node<'a>,
        got: &'n Node<'a>,
    ) -> Option<Mismatch<'n, 'a>> {
        let is_same = match (&wanted.value, &got.value) {
            (Value::List(a), Value::List(b)) if a.len() == b.len() => {
                return a.iter().zip(b).enumerate().find_map(|(index, (a, b))| {
                    let mut mismatch = self.mismatch(a, b)?;
                    mismatch.path.push(index);
                    Some(mismatch)
                });
            }
            (Value::Map(a), Value::Map(b)) => {
                let mut pairs = a.values().zip(b.values());
                a.keys().eq(b.keys()) && pairs.all(|(a, b)| self.mismatch(a, b).is_none())
            }
            (Value::Text(a), Value::Text(b)) => {
                a == b || (self.ignore_case && a.eq_ignore_ascii_case(b))
            }
            (&Value::Number(a), &Value::Number(b)) => {
                match [wanted.text, got.text].map(|text| is_integer(text.as_bytes())) {
                    [true, true] => wanted.text == got.text || (a == 0.0 && b == 0.0),
                    // Such as `7.0` from a division that should have been exact.
                    [true, _] | [_, true] if a.fract() == 0.0 && b.fract() == 0.0 => a == b,
                    _ => self.is_within(a, b, self.tolerance.unwrap_or(USUAL_TOLERANCE)),
                }
            }
            _ => wanted.text == got.text,
        };
        (!is_same).then(|| Mismatch { wanted, got, path: Vec::new() })
    }

    /// The first `calls` subscripts count calls.
    fn explain(&self, Mismatch { wanted, got, mut path }: Mismatch, calls: usize) -> String {
        let mut place = Vec::new();
        if calls > 0 {
            place.extend(path.pop().map(|call| format!("call {}", call + 1)));
        }
        if !path.is_empty() {
            let subscripts: String = path.iter().rev().map(|index| format!("[{index}]")).collect();
            let sorted = if self.unordered.is_some() { " when both are sorted" } else { "" };
            place.push(format!("at {subscripts}{sorted}"));
        }
        let what = match (&wanted.value, &got.value) {
            (Value::List(a), Value::List(b)) => {
                format!("expected a list of length {}, got one of length {}", a.len(), b.len())
            }
            _ => {
                let [wanted, got] = [wanted.text, got.text].map(str::as_bytes);
                let focus = super::tokens::common_prefix(wanted, got);
                let [wanted, got] = [wanted, got].map(|text| display::token(text, focus));
                format!("expected {wanted}, got {got}")
            }
        };
        if place.is_empty() { what } else { format!("{}: {what}", place.join(", ")) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FUNCTION: Comparison = Comparison { json: Some(Returned::Once), ..Comparison::PLAIN };

    fn said(comparison: Comparison, expected: &str, actual: &str) -> Option<String> {
        let difference = comparison.first_difference(expected.as_bytes(), actual.as_bytes());
        difference.map(|difference| difference.to_string())
    }

    #[test]
    fn spelling_does_not_count() {
        for (expected, actual) in [
            ("[1, 2]\r\n", "[1,2]"),
            ("2.00000", "2"),
            ("0.33333", "0.3333333333333333"),
            ("1e21", "1000000000000000000000"),
            (r#""\uac00""#, "\"가\""),
            (r#"{"a":1,"b":[]}"#, r#"{"b":[],"a":1}"#),
        ] {
            assert_eq!(said(FUNCTION, expected, actual), None, "{expected}");
        }
    }

    #[test]
    fn values_do() {
        for (expected, actual) in [
            ("100000000000000000001", "100000000000000000000"),
            ("123456789013", "123456789012.0"),
            ("0.5", "0.5001"),
            ("true", "1"),
            ("\"1\"", "1"),
            ("\"a b\"", "\"a  b\""),
            ("[]", "null"),
            ("1.5", "NaN"),
        ] {
            assert!(said(FUNCTION, expected, actual).is_some(), "{expected}");
        }
    }

    #[test]
    fn a_difference_is_named_by_its_subscripts_and_marked() {
        let (expected, actual) = ("[[1],[2, 3]]", "[[1],[2,40]]");
        assert_eq!(said(FUNCTION, expected, actual).unwrap(), "at [1][1]: expected 3, got 40");
        let difference = FUNCTION.first_difference(expected.as_bytes(), actual.as_bytes()).unwrap();
        assert_eq!((&expected[difference.expected], &actual[difference.actual]), ("3", "40"));
    }

    #[test]
    fn any_order_is_for_the_outer_list_unless_more_is_asked() {
        let outer = Comparison { unordered: Some(Unordered::Lines), ..FUNCTION };
        assert_eq!(said(outer, "[[1,2],[10]]", "[[10],[1,2]]"), None);
        assert!(said(outer, "[1,1,2]", "[1,2,2]").is_some());
        assert!(said(outer, "[[1,2],[10]]", "[[10],[2,1]]").is_some());
        let advice = outer.option_that_accepts(b"[[1,2],[10]]", b"[[10],[2,1]]");
        assert_eq!(advice.as_deref(), Some("--unordered tokens"));
    }

    #[test]
    fn the_calls_of_a_class_keep_their_order() {
        let (json, unordered) = (Some(Returned::ByEachCall), Some(Unordered::Lines));
        let class = Comparison { json, unordered, ..FUNCTION };
        assert_eq!(said(class, "[null,[1,2]]", "[null,[2,1]]"), None);
        assert_eq!(said(class, "[null,1,2]", "[null,2,1]").unwrap(), "call 2: expected 1, got 2");
    }
}
