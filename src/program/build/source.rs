//! Source files as people save them.

/// The text that a judge would get if the file were pasted into its form: no byte-order mark,
/// and UTF-8 even if it was saved as UTF-16 or CP949.
pub fn decode(saved: &[u8]) -> String {
    let encoding =
        if str::from_utf8(saved).is_ok() { encoding_rs::UTF_8 } else { encoding_rs::EUC_KR };
    encoding.decode(saved).0.into_owned()
}

/// What the compiler is given: the decoded text, unless the file is Python that declares the
/// encoding it was saved in.
pub fn for_compiler<'a>(saved: &'a [u8], text: &'a str) -> &'a [u8] {
    if declares_legacy_encoding(text) { saved } else { text.as_bytes() }
}

/// Whether reading the file as CP949 is only a guess.
pub fn encoding_is_guessed(saved: &[u8], text: &str) -> bool {
    str::from_utf8(saved).is_err()
        && encoding_rs::Encoding::for_bom(saved).is_none()
        && !declares_legacy_encoding(text)
}

fn declares_legacy_encoding(text: &str) -> bool {
    text.lines().take(2).any(|line| {
        let declares =
            line.starts_with('#') && (line.contains("coding:") || line.contains("coding="));
        declares && !line.to_ascii_lowercase().contains("utf")
    })
}
