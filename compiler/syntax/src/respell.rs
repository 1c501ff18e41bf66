//! Changes to a source that make mago read it as PHP does. Every byte keeps its offset.

use std::borrow::Cow;

/// In a string, mago does not see a variable or a property whose name starts outside ASCII.
pub fn names(source: &[u8]) -> Cow<'_, [u8]> {
    let mut respelt = Cow::Borrowed(source);
    for at in (0..source.len()).filter(|&at| !source[at].is_ascii()) {
        if matches!(source[..at], [.., b'$'] | [.., b'-', b'>']) {
            respelt.to_mut()[at] = b'_';
        }
    }
    respelt
}

/// mago takes the line break that PHP drops after `?>` for text, and so rejects it before a `switch`'s first case.
pub fn without_gaps_before_cases(source: &[u8]) -> Vec<u8> {
    let mut respelt = source.to_vec();
    for at in (0..source.len()).filter(|&at| source[at..].starts_with(b"?>")) {
        let rest = &source[at + 2..];
        let gap = [b"\r\n".as_slice(), b"\n", b""]
            .into_iter()
            .find(|gap| rest.starts_with(gap))
            .unwrap_or_default();
        if source[..at].trim_ascii_end().ends_with(b":") && rest[gap.len()..].starts_with(b"<?php") {
            respelt[at..][..2].fill(b' ');
            respelt[at + 2 + gap.len()..][..5].fill(b' ');
        }
    }
    respelt
}
