//! Users' text in C++.

pub use php_aot_interop::quoted;

/// How much of a name goes into an identifier.
const LONGEST_HINT: usize = 32;

/// The letters and digits of a name, as a hint in an identifier that a number makes unique.
pub fn hint(name: &[u8]) -> String {
    let words = name.split(|byte| !byte.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let whole: String =
        words.flat_map(|word| b"_".iter().chain(word)).map(|&byte| char::from(byte)).collect();
    // The end has the function's own name.
    format!("_{}", whole[whole.len().saturating_sub(LONGEST_HINT)..].trim_start_matches('_'))
        .trim_end_matches('_')
        .into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hint_has_only_letters_and_digits() {
        assert_eq!(hint("App\\Café::run */".as_bytes()), "_App_Caf_run");
    }
}
