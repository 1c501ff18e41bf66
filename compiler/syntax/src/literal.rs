//! The values of numbers and strings.

use crate::ast::{Bytes, ExpressionKind};

pub fn integer(text: &[u8]) -> ExpressionKind {
    let text = digits(text);
    let (radix, digits) = match text.as_bytes() {
        [b'0', b'x', ..] => (16, &text[2..]),
        [b'0', b'b', ..] => (2, &text[2..]),
        [b'0', b'o', ..] => (8, &text[2..]),
        [b'0', _, ..] => (8, &text[1..]),
        _ => (10, &text[..]),
    };
    match i64::from_str_radix(digits, radix) {
        Ok(value) => ExpressionKind::Int(value),
        Err(_) if radix == 10 => float(digits.as_bytes()),
        // Zend rounds after each digit. For octal and binary it adds the character and then takes '0' away.
        Err(_) => {
            let bias = if radix == 16 { 0.0 } else { f64::from(b'0') };
            let digits = digits.chars().filter_map(|digit| digit.to_digit(radix)).map(f64::from);
            ExpressionKind::Float(
                digits.fold(0.0, |sum, digit| sum * f64::from(radix) + (digit + bias) - bias),
            )
        }
    }
}

pub fn float(text: &[u8]) -> ExpressionKind {
    ExpressionKind::Float(digits(text).parse().unwrap_or(f64::NAN))
}

fn digits(text: &[u8]) -> String {
    text.iter().filter(|&&byte| byte != b'_').map(|byte| char::from(byte.to_ascii_lowercase())).collect()
}

/// A string without variables, given with its quotes and any `b` before them.
pub fn quoted(text: &[u8]) -> Bytes {
    match text {
        [b'b' | b'B', rest @ ..] => quoted(rest),
        [b'"', inside @ .., _] => unescape(inside, Some(b'"')),
        [_, inside @ .., _] => unescape_single_quoted(inside),
        _ => Bytes::new(),
    }
}

fn unescape_single_quoted(mut text: &[u8]) -> Bytes {
    let mut value = Bytes::with_capacity(text.len());
    while let [b'\\', byte @ (b'\\' | b'\''), rest @ ..] | [byte, rest @ ..] = text {
        value.push(*byte);
        text = rest;
    }
    value
}

/// Decodes the escapes of a double-quoted string, of backticks, or (with no `quote`) of a heredoc.
pub fn unescape(mut text: &[u8], quote: Option<u8>) -> Bytes {
    let mut value = Bytes::with_capacity(text.len());
    while let [byte, rest @ ..] = text {
        text = rest;
        if *byte != b'\\' {
            value.push(*byte);
            continue;
        }
        let mut push = |byte: u8, length: usize| {
            value.push(byte);
            length
        };
        let length = match text {
            [b'n', ..] => push(b'\n', 1),
            [b'r', ..] => push(b'\r', 1),
            [b't', ..] => push(b'\t', 1),
            [b'v', ..] => push(0x0b, 1),
            [b'f', ..] => push(0x0c, 1),
            [b'e', ..] => push(0x1b, 1),
            [byte, ..] if matches!(byte, b'\\' | b'$') || Some(*byte) == quote => push(*byte, 1),
            [b'0'..=b'7', ..] => {
                let (code, length) = leading_number(text, 8, 3);
                push(code as u8, length)
            }
            [b'x' | b'X', digit, ..] if digit.is_ascii_hexdigit() => {
                let (code, length) = leading_number(&text[1..], 16, 2);
                push(code as u8, 1 + length)
            }
            [b'u', b'{', digits @ ..] => {
                let (code, length) = leading_number(digits, 16, usize::MAX);
                push_code_point(&mut value, code);
                text.len().min(3 + length)
            }
            _ => push(b'\\', 0),
        };
        text = &text[length..];
    }
    value
}

/// The number that `text` starts with, and how many digits it has.
fn leading_number(text: &[u8], radix: u32, most_digits: usize) -> (u32, usize) {
    let digits = text.iter().take(most_digits).map_while(|&byte| char::from(byte).to_digit(radix));
    digits.fold((0, 0), |(sum, count), digit| (sum.saturating_mul(radix).saturating_add(digit), count + 1))
}

fn push_code_point(value: &mut Bytes, code: u32) {
    match char::from_u32(code) {
        Some(character) => value.extend(character.encode_utf8(&mut [0; 4]).as_bytes()),
        // PHP encodes surrogates like any other three-byte character.
        None => value.extend([
            0xe0 | (code >> 12) as u8,
            0x80 | (code >> 6 & 0x3f) as u8,
            0x80 | (code & 0x3f) as u8,
        ]),
    }
}

/// Removes up to `width` blanks from the start of each line of a heredoc's `text`.
pub fn dedent(text: &[u8], width: usize, starts_line: bool) -> Bytes {
    let mut to_skip = if starts_line { width } else { 0 };
    let mut value = Bytes::with_capacity(text.len());
    for &byte in text {
        if to_skip > 0 && matches!(byte, b' ' | b'\t') {
            to_skip -= 1;
        } else {
            to_skip = if matches!(byte, b'\n' | b'\r') { width } else { 0 };
            value.push(byte);
        }
    }
    value
}

/// The length of the line break that `text` starts with.
pub fn leading_line_break(text: &[u8]) -> u32 {
    match text {
        [b'\r', b'\n', ..] => 2,
        [b'\r' | b'\n', ..] => 1,
        _ => 0,
    }
}

/// The length of the word that `text` starts with.
pub fn leading_word(text: &[u8]) -> usize {
    let is_letter = |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b'_' || !byte.is_ascii();
    if text.first().is_some_and(u8::is_ascii_digit) { 0 } else { text.iter().take_while(is_letter).count() }
}
