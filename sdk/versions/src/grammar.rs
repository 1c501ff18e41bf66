//! The pieces of text that versions and constraints share.

use smallvec::SmallVec;

use crate::Stability;

pub(crate) fn strip_prefix_ignoring_case<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (head, rest) = text.split_at_checked(prefix.len())?;
    head.eq_ignore_ascii_case(prefix).then_some(rest)
}

pub(crate) fn strip_suffix_ignoring_case<'a>(text: &'a str, suffix: &str) -> Option<&'a str> {
    let (rest, tail) = text.split_at_checked(text.len().checked_sub(suffix.len())?)?;
    tail.eq_ignore_ascii_case(suffix).then_some(rest)
}

pub(crate) fn without_v(text: &str) -> &str {
    text.strip_prefix(['v', 'V']).unwrap_or(text)
}

pub(crate) fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

pub(crate) fn is_wildcard(text: &str) -> bool {
    matches!(text, "x" | "X" | "*")
}

pub(crate) fn is_one_word(text: &str) -> bool {
    !text.is_empty() && !text.contains(|letter: char| letter == ',' || letter.is_ascii_whitespace())
}

/// `1.0` of `1.0 as 2.0`.
pub(crate) fn without_alias(text: &str) -> &str {
    match text.split_once(" as ") {
        Some((real, alias)) if is_one_word(real.trim_end()) && is_one_word(alias.trim_start()) => {
            real.trim_end()
        }
        _ => text,
    }
}

/// `1.0` and the stability of `1.0@beta`.
pub(crate) fn split_flag(text: &str) -> (&str, Option<Stability>) {
    let flagged = text.rsplit_once('@').and_then(|(rest, flag)| Some((rest, Some(flag.parse().ok()?))));
    flagged.unwrap_or((text, None))
}

/// `1.0` of `1.0+build5`.
pub(crate) fn without_build(text: &str) -> &str {
    match text.split_once('+') {
        Some((version, build)) if !build.is_empty() && !build.contains(char::is_whitespace) => version,
        _ => text,
    }
}

/// Splits off the longest start that is digits with single `separators` before them.
pub(crate) fn split_digits<'a>(text: &'a str, separators: &[u8]) -> (&'a str, &'a str) {
    let bytes = text.as_bytes();
    let is_digit = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_digit);
    let belongs = |at: usize| is_digit(at) || (separators.contains(&bytes[at]) && is_digit(at + 1));
    text.split_at((0..bytes.len()).find(|at| !belongs(*at)).unwrap_or(bytes.len()))
}

/// One to four numbers with dots between them, and what follows.
pub(crate) fn split_numbers(text: &str) -> Option<(SmallVec<[&str; 4]>, &str)> {
    let (digits, rest) = split_digits(text, b".");
    let numbers: SmallVec<[&str; 4]> = digits.split('.').collect();
    (numbers.len() <= 4 && !numbers[0].is_empty()).then_some((numbers, rest))
}

/// What may follow a version's numbers, such as `-beta.2-dev`.
#[derive(Clone, Copy, Default)]
pub(crate) struct Suffix<'a> {
    /// In its normal spelling, or empty.
    pub label: &'static str,
    pub number: &'a str,
    pub dev: bool,
}

#[rustfmt::skip]
const LABELS: [(&str, &str); 9] = [
    ("stable", "stable"), ("beta", "beta"), ("b", "beta"), ("rc", "RC"), ("alpha", "alpha"), ("a", "alpha"),
    ("patch", "patch"), ("pl", "patch"), ("p", "patch"),
];

impl<'a> Suffix<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        let mut suffix = Self::default();
        let mut rest = text.strip_prefix(['.', '_', '-']).unwrap_or(text);
        if rest.is_empty() {
            return Some(suffix);
        }
        let labelled = |&(short, label)| Some((label, strip_prefix_ignoring_case(rest, short)?));
        if let Some((label, after)) = LABELS.iter().find_map(labelled) {
            let (number, after) = split_digits(after, b".-");
            (suffix.label, suffix.number, rest) = (label, number.trim_start_matches(['.', '-']), after);
        }
        suffix.dev = is_dev_mark(rest);
        (suffix.dev || rest.is_empty()).then_some(suffix)
    }

    pub fn is_empty(&self) -> bool {
        self.label.is_empty() && !self.dev
    }
}

pub(crate) fn is_dev_mark(text: &str) -> bool {
    text.strip_prefix(['.', '-']).unwrap_or(text).eq_ignore_ascii_case("dev")
}
