//! Users' text in C, C++ and Rust.

use std::fmt;

/// A C or C++ string literal. Octal escapes have a fixed length, so no byte can run into the next.
pub fn quoted(bytes: &[u8]) -> String {
    let mut literal = String::from('"');
    for &byte in bytes {
        match byte {
            b'"' | b'\\' => literal.extend(['\\', byte.into()]),
            b'\n' => literal.push_str("\\n"),
            b' '..=b'~' => literal.push(byte.into()),
            _ => literal.push_str(&format!("\\{byte:03o}")),
        }
    }
    literal + "\""
}

pub fn is_identifier(text: &str) -> bool {
    let is_letter = |it: char| it.is_ascii_alphabetic() || it == '_';
    text.starts_with(is_letter) && text.chars().all(|it| is_letter(it) || it.is_ascii_digit())
}

/// Identifiers with `::` between them, and nothing else, so it can stand in source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NativeName(String);

impl NativeName {
    pub fn new(text: &str) -> Option<Self> {
        text.split("::").all(is_identifier).then(|| Self(text.into()))
    }

    /// The crate, if it is Rust's.
    pub fn first_part(&self) -> &str {
        self.0.split("::").next().unwrap_or_default()
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for NativeName {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_cannot_leave_its_literal() {
        assert_eq!(quoted(b"a\"\\\n\x001\xff"), r#""a\"\\\n\0001\377""#);
    }

    #[test]
    fn a_name_is_only_a_name() {
        assert!(NativeName::new("geo::Point::norm2").is_some());
        assert!(
            ["", "a::", "::a", "1a", "a(b)", "a b", "a:b", "é"]
                .iter()
                .all(|it| NativeName::new(it).is_none())
        );
    }
}
