//! The description that fits any text: lines of characters.

use crate::input::description::Description;
use crate::input::infer::sketch::class;

/// Bytes that no class can hold stand as characters of private use, from this one on.
const ESCAPED: u32 = 0xf_0000;

pub fn description(escaped: &str) -> Option<Description> {
    let characters = class(escaped.chars().filter(|&character| character != '\n'));
    Description::parse(&format!("repeat until eof: line[0..{}] in {characters}", escaped.len()))
        .ok()
}

pub fn escape(text: &[u8]) -> String {
    let stand_in = |&byte: &u8| char::from_u32(ESCAPED + u32::from(byte));
    let mut escaped = String::new();
    for chunk in text.utf8_chunks() {
        for character in chunk.valid().chars() {
            if character.is_control() && character != '\n' {
                escaped.extend(character.to_string().as_bytes().iter().filter_map(stand_in));
            } else {
                escaped.push(character);
            }
        }
        escaped.extend(chunk.invalid().iter().filter_map(stand_in));
    }
    escaped
}

pub fn unescape(escaped: Vec<u8>) -> Vec<u8> {
    let mut text = Vec::new();
    for character in String::from_utf8_lossy(&escaped).chars() {
        match u8::try_from(u32::from(character).wrapping_sub(ESCAPED)) {
            Ok(byte) => text.push(byte),
            Err(_) => text.extend(character.encode_utf8(&mut [0; 4]).bytes()),
        }
    }
    text
}
