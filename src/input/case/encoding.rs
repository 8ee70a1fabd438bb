//! Undoes what an editor or a shell adds when it saves a text.

use encoding_rs::{Encoding, UTF_8};

/// Removes a BOM, and turns the UTF-16 that one announces into UTF-8. Other bytes stay as they are.
pub fn decoded(mut bytes: Vec<u8>) -> Vec<u8> {
    match Encoding::for_bom(&bytes) {
        None => bytes,
        // Decoding would replace whatever is not UTF-8.
        Some((encoding, bom)) if encoding == UTF_8 => bytes.split_off(bom),
        Some((encoding, _)) => encoding.decode(&bytes).0.into_owned().into_bytes(),
    }
}

/// No blank at the end of a line, and no line end after the last.
pub fn without_trailing_blanks(text: &[u8]) -> Vec<u8> {
    let lines = text.trim_ascii_end().split(|&byte| byte == b'\n');
    lines.map(<[u8]>::trim_ascii_end).collect::<Vec<_>>().join(&b'\n')
}

/// No blank at the end of a line, and one line end after the last.
pub fn with_one_final_newline(text: &[u8]) -> Vec<u8> {
    let mut text = without_trailing_blanks(text);
    text.push(b'\n');
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn utf16_of_either_order_becomes_utf8() {
        for order in [u16::to_le_bytes, u16::to_be_bytes] {
            let saved = "\u{feff}1 답\r\n".encode_utf16().flat_map(order).collect();
            assert_eq!(decoded(saved), "1 답\r\n".as_bytes());
        }
    }

    #[test]
    fn other_bytes_lose_only_a_bom() {
        assert_eq!(decoded(b"\xef\xbb\xbf\xb4\xe4".to_vec()), b"\xb4\xe4");
        assert_eq!(decoded(b"\xb4\xe4\0".to_vec()), b"\xb4\xe4\0");
    }
}
