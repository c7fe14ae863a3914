//! Spoils a file a little: by bytes, by words and numbers, and by lines.

use std::ops::Range;

use rand::{RngExt, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;

const NUMBERS: &str = "0 -1 -0.0 1 2 0.5 1e-30 1e9 1e30 1e308 -1e308 nan inf -inf 255 65536 4294967296 \
    9223372036854775807 18446744073709551616 1/0 1,5";
const MARKS: [&str; 26] = [
    "", "\"", "'", "\\", "\r\n", "\n", "\t", ",", ";", "[", "]", "[]", "{", "}", "{{", "{%", "<", "&#", "%", "@", "~",
    "\u{feff}", "é", "İ", "🥕", "\0",
];

/// Makes one to four changes. What is spliced in comes from `other`.
pub fn mutate(bytes: &mut Vec<u8>, other: &[u8], luck: &mut ChaCha8Rng) {
    let is_number = |byte: u8| byte.is_ascii_digit() || byte == b'.';
    let is_word = |byte: u8| byte.is_ascii_alphanumeric() || b"_-".contains(&byte);
    let is_line = |byte: u8| byte != b'\n';
    for _ in 0..*[1, 1, 1, 2, 2, 4].choose(luck).unwrap() {
        let at = luck.random_range(0..=bytes.len());
        let (place, new): (_, Vec<u8>) = match luck.random_range(0..12) {
            0..4 => (run(bytes, is_number, luck), (*Vec::from_iter(NUMBERS.split(' ')).choose(luck).unwrap()).into()),
            4 | 5 => (run(bytes, is_word, luck), other[run(other, is_word, luck)].into()),
            6 => (run(bytes, is_word, luck), (*MARKS.choose(luck).unwrap()).into()),
            7 => (at..at, MARKS.choose(luck).unwrap().repeat(*[1, 1, 2, 3000].choose(luck).unwrap()).into()),
            8 => (run(bytes, is_line, luck), Vec::new()),
            9 => (run(bytes, is_line, luck), other[run(other, is_line, luck)].into()),
            10 => (at..bytes.len().min(at + 1), vec![luck.random()]),
            _ => (at..bytes.len(), Vec::new()),
        };
        bytes.splice(place, new);
    }
}

/// Some unbroken run of bytes of a kind, or nothing at the start.
fn run(bytes: &[u8], is_of_kind: impl Fn(u8) -> bool, luck: &mut ChaCha8Rng) -> Range<usize> {
    let from = luck.random_range(0..=bytes.len());
    let Some(inside) = (from..bytes.len()).chain(0..from).find(|&at| is_of_kind(bytes[at])) else { return 0..0 };
    let before = bytes[..inside].iter().rev().take_while(|&&byte| is_of_kind(byte)).count();
    inside - before..inside + bytes[inside..].iter().take_while(|&&byte| is_of_kind(byte)).count()
}
