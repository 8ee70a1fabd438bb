//! What `balanced` means.

const PAIRS: [[u8; 2]; 4] = [*b"()", *b"[]", *b"{}", *b"<>"];

/// The opening and the closing character of the pair that a bracket belongs to.
pub fn pair_of(character: i64) -> Option<[i64; 2]> {
    PAIRS.iter().map(|pair| pair.map(i64::from)).find(|pair| pair.contains(&character))
}

/// Other characters may stand anywhere.
pub fn is_balanced(string: &[i64]) -> bool {
    let mut awaited = Vec::new();
    let fits = |&character: &i64| match pair_of(character) {
        Some([open, close]) if character == open => {
            awaited.push(close);
            true
        }
        Some(_) => awaited.pop() == Some(character),
        None => true,
    };
    string.iter().all(fits) && awaited.is_empty()
}
