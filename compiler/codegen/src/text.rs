//! Users' text in C++.

/// How much of a name goes into an identifier.
const LONGEST_HINT: usize = 32;

/// A string literal. Octal escapes have a fixed length, so no byte can run into the next.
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

/// The letters and digits of a name, as a hint in an identifier that a number makes unique.
pub fn hint(name: &[u8]) -> String {
    let words = name.split(|byte| !byte.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.flat_map(|word| b"_".iter().chain(word)).take(LONGEST_HINT).map(|&byte| char::from(byte)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_cannot_leave_its_literal() {
        assert_eq!(quoted(b"a\"\\\n\x001\xff"), r#""a\"\\\n\0001\377""#);
        assert_eq!(hint("App\\Café::run */".as_bytes()), "_App_Caf_run");
    }
}
