//! Takes an input apart into its values, also as it is copied from a statement's example.

use super::scan::{Json, after_blanks, word_end};
use crate::input::case::BOM;
use crate::input::case::read::{Cause, Fault};

/// One value for each of `names`, in their order.
///
/// Blanks or a comma lie between the values, and each may follow `name =`. Where those names are
/// the wanted ones, their order is free. Sites and solutions often differ in them, so others count
/// by position.
pub fn values<'a>(text: &'a [u8], names: &[&str]) -> Result<Vec<Json<'a>>, Fault<'static>> {
    let mut at = after_blanks(text, if text.starts_with(BOM) { BOM.len() } else { 0 });
    if label(text, at).is_none() && &text[at..word_end(text, at)] == b"Input" {
        at = after_mark(text, word_end(text, at), b':');
    }
    let mut found = Vec::new();
    for name in names {
        if at == text.len() {
            let missing = format!("expected a value for `{name}`, found the end of the input");
            return Err(Fault { at: text.trim_ascii_end().len(), cause: Cause::Told(missing) });
        }
        let (written, start) = label(text, at).unwrap_or((b"", at));
        let value = Json::scan(text, start)?;
        found.push((written, value));
        at = after_mark(text, value.end, b',');
    }
    if at < text.len() {
        return Err(Fault { at, cause: Cause::Expected("the end of the input") });
    }
    let by_name = |name: &&str| found.iter().find(|(written, _)| *written == name.as_bytes());
    let in_order: Option<Vec<_>> = names.iter().map(by_name).collect();
    Ok(in_order.unwrap_or(found.iter().collect()).into_iter().map(|(_, value)| *value).collect())
}

/// Past blanks, and past one `mark` among them.
fn after_mark(text: &[u8], at: usize, mark: u8) -> usize {
    let at = after_blanks(text, at);
    after_blanks(text, at + usize::from(text.get(at) == Some(&mark)))
}

/// The name in `name = value`, and where the value starts.
fn label(text: &[u8], at: usize) -> Option<(&[u8], usize)> {
    let end = word_end(text, at);
    let is_label = end > at && text.get(after_blanks(text, end)) == Some(&b'=');
    is_label.then(|| (&text[at..end], after_mark(text, end, b'=')))
}
