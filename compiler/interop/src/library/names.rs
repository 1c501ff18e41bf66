//! PHP's names, where C and C++ can bear them.

use crate::Export;
use crate::text::is_identifier;

/// Keywords, the commonest macros, and what the generated code uses itself.
const RESERVED: &str = "EOF NULL alignas alignof and and_eq asm assert auto bitand bitor bool break case catch char char16_t char32_t \
    char8_t class co_await co_return co_yield compl complex concept const const_cast consteval constexpr constinit continue decltype \
    default delete do double dynamic_cast else enum errno explicit export extern false float for friend goto handle if inline int \
    int64_t linux long mutable namespace new noexcept not not_eq nullptr operator or or_eq php_aot private protected public register \
    reinterpret_cast requires restrict result return self short signed size_t sizeof static static_assert static_cast std stderr \
    stdin stdout struct switch template this thread_local throw true try typedef typeid typename typeof union unix unsigned using \
    virtual void volatile wchar_t while xor xor_eq";

pub fn unreserved(name: &str) -> String {
    if RESERVED.split_whitespace().any(|word| word == name) { format!("{name}_") } else { name.into() }
}

/// `http_client` for `http-client`.
pub fn identifier_from(text: &str) -> String {
    let plain = text.replace(|it: char| !it.is_ascii_alphanumeric(), "_");
    unreserved(&if is_identifier(&plain) { plain } else { format!("_{plain}") })
}

pub fn numbered_parameters(export: &Export) -> Vec<String> {
    (1..=export.parameters.len()).map(|position| format!("argument{position}")).collect()
}

/// PHP's own, unless one would meet another, or the name of another's size.
pub fn parameters(export: &Export) -> Vec<String> {
    let names: Vec<_> = export.parameters.iter().map(|(name, _)| identifier_from(name)).collect();
    let others = || names.iter().map(String::as_str).chain(["result"]);
    let clashes = |name: &String| {
        let is_part_of = |other: &&str| {
            name.strip_prefix(other).is_some_and(|end| ["", "_size", "_count", "_is_set"].contains(&end))
        };
        others().filter(is_part_of).count() > 1
    };
    if names.iter().any(clashes) { numbered_parameters(export) } else { names }
}
