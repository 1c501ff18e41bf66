//! Where the parts of a JSON text are, for pointing at them and for editing in place.

use std::ops::Range;

use serde::de::IgnoredAny;

/// A member of an object, or an item of an array, whose key is its index.
pub(crate) struct Member {
    pub key: String,
    pub key_span: Range<usize>,
    pub value: Range<usize>,
}

/// The span of the one value in `text`.
pub(crate) fn root(text: &str) -> Range<usize> {
    text.len() - text.trim_start_matches(['\u{feff}', ' ', '\t', '\r', '\n']).len()..text.trim_end().len()
}

/// The members of the value at `container` in valid JSON. A scalar has none.
pub(crate) fn members(text: &str, container: &Range<usize>) -> Vec<Member> {
    let is_object = text[container.start..].starts_with('{');
    let mut found = Vec::new();
    if !is_object && !text[container.start..].starts_with('[') {
        return found;
    }
    let mut at = container.start + 1;
    while let Some(first) = next_value(text, at) {
        let member = if is_object {
            let Some(value) = next_value(text, first.end) else { break };
            Member {
                key: serde_json::from_str(&text[first.clone()]).unwrap_or_default(),
                key_span: first,
                value,
            }
        } else {
            Member { key: found.len().to_string(), key_span: first.clone(), value: first }
        };
        at = member.value.end;
        found.push(member);
    }
    found
}

/// The deepest member that `path` leads to. Of two equal keys the last counts, as in PHP.
pub(crate) fn locate(text: &str, path: &[&str]) -> Option<Member> {
    let mut deepest: Option<Member> = None;
    for key in path {
        let container = deepest.as_ref().map_or_else(|| root(text), |member| member.value.clone());
        match members(text, &container).into_iter().rfind(|member| member.key == *key) {
            Some(member) => deepest = Some(member),
            None => break,
        }
    }
    deepest
}

fn next_value(text: &str, from: usize) -> Option<Range<usize>> {
    let rest = text[from..].trim_start_matches([' ', '\t', '\r', '\n', ',', ':']);
    let start = text.len() - rest.len();
    let mut values = serde_json::Deserializer::from_str(rest).into_iter::<IgnoredAny>();
    values.next()?.ok()?;
    Some(start..start + values.byte_offset())
}
