//! Reads constraints: `^1.2`, `~1.2.3`, `1.2.*`, `1.0 - 2.0`, `>=1 <2 || dev-main`.

use smallvec::SmallVec;

use crate::grammar::{self, Suffix};
use crate::{Bound, Constraint, ParseError, Stability, Version};

/// The longest constraint that is read.
pub const MAX_CONSTRAINT_BYTES: usize = 16 << 10;

pub(crate) fn parse(text: &str) -> Result<Constraint, ParseError> {
    if text.len() > MAX_CONSTRAINT_BYTES {
        return Err(ParseError::new(text, "a constraint of at most 16 KiB"));
    }
    let all_of = |terms: Vec<&str>| {
        let mut sets = terms.into_iter().map(term);
        let first = sets.next()??;
        sets.try_fold(first, |all, next| Some(all.intersection(&next?)))
    };
    let mut alternatives = alternatives(text).map(|alternative| all_of(conjuncts(alternative)));
    let first = alternatives.next().flatten();
    first
        .and_then(|first| alternatives.try_fold(first, |any, next| Some(any.union(&next?))))
        .ok_or_else(|| ParseError::new(text, "a version constraint"))
}

/// The simple parts of a constraint, however they are joined.
pub fn terms(text: &str) -> impl Iterator<Item = &str> {
    alternatives(text).flat_map(conjuncts)
}

fn alternatives(text: &str) -> impl Iterator<Item = &str> {
    text.split("||").flat_map(|part| part.split('|')).map(str::trim_ascii)
}

/// Splits at spaces and commas, except after an operator and around `-` and `as`.
fn conjuncts(text: &str) -> Vec<&str> {
    let is_gap = |letter: char| letter == ' ' || letter == ',';
    let (mut terms, mut start, mut at) = (Vec::new(), 0, 0);
    while let Some(offset) = text[at..].find(is_gap) {
        let (before, from_gap) = text.split_at(at + offset);
        let after = from_gap.trim_start_matches(is_gap);
        at = text.len() - after.len();
        let joins = before.is_empty()
            || after.is_empty()
            || before.ends_with(['=', '<', '>', '-'])
            || before.ends_with(" as")
            || after.starts_with('-')
            || after.starts_with("as ")
            || text[before.len()..at].matches(',').count() > 1;
        if !joins {
            terms.push(&before[start..]);
            start = at;
        }
    }
    terms.push(&text[start..]);
    terms
}

fn term(text: &str) -> Option<Constraint> {
    let text = grammar::without_alias(text);
    let (text, flag) = match grammar::split_flag(text) {
        ("", Some(flag)) => ("*", Some(flag)),
        (rest, flag) if grammar::is_one_word(rest) => (rest, flag),
        _ => (text, None),
    };
    let text = match text.split_once('#') {
        Some((branch, commit))
            if !commit.is_empty() && (branch.starts_with("dev-") || branch.ends_with(".x-dev")) =>
        {
            branch
        }
        _ => text,
    };
    if grammar::is_wildcard(text) {
        return Some(Constraint::any());
    }
    if grammar::without_v(text).split('.').all(grammar::is_wildcard) {
        return Some(Constraint::between(Some(from(Version::normal("0.0.0.0-dev"))), None));
    }
    if let Some(rest) = text.strip_prefix('~') {
        let start = Partial::parse(rest)?;
        return start.up_to_next((start.numbers.len() + usize::from(start.is_branch)).max(2) - 1);
    }
    if let Some(rest) = text.strip_prefix('^') {
        let start = Partial::parse(rest)?;
        let zeros = start.numbers.iter().take_while(|number| **number == "0").count();
        return start.up_to_next((zeros + 1).min(start.numbers.len()).min(3));
    }
    wildcard(text).or_else(|| hyphenated(text)).or_else(|| comparison(text, flag))
}

/// A version in a range, whose missing numbers matter.
struct Partial<'a> {
    text: &'a str,
    numbers: SmallVec<[&'a str; 4]>,
    /// Whether it names a stability, as `1.0-beta` does.
    has_suffix: bool,
    /// Whether it ends in `+build`.
    has_build: bool,
    /// Whether it ends in `.x-dev`.
    is_branch: bool,
}

impl<'a> Partial<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        let (text, has_build) = (grammar::without_build(text), text.contains('+'));
        let (numbers, rest) = grammar::split_numbers(grammar::without_v(text))?;
        let after_wildcard = rest.strip_prefix('.').and_then(|rest| rest.strip_prefix(['x', 'X', '*']));
        let is_branch = after_wildcard.is_some_and(grammar::is_dev_mark);
        let has_suffix = is_branch || !Suffix::parse(rest)?.is_empty();
        Some(Self { text, numbers, has_suffix, has_build, is_branch })
    }

    fn lowest(&self) -> Option<Bound> {
        let version = Version::parse(self.text).ok()?;
        Some(from(if self.has_suffix { version } else { first_prerelease(&version) }))
    }

    /// From here until the number at `place` (the first is 1) goes up.
    fn up_to_next(&self, place: usize) -> Option<Constraint> {
        // Composer asks for prereleases by appending `-dev`, which a build's name swallows.
        let low = if self.has_build { from(Version::parse(self.text).ok()?) } else { self.lowest()? };
        Some(Constraint::between(Some(low), Some(below_next(&self.numbers[..place])?)))
    }
}

fn from(version: Version) -> Bound {
    Bound { version, inclusive: true }
}

fn first_prerelease(version: &Version) -> Version {
    Version::normal(format!("{version}-dev"))
}

/// The first prerelease of `numbers`, with `step` added to the last of them.
fn series(numbers: &[&str], step: u64) -> Option<Version> {
    let (last, leading) = numbers.split_last()?;
    let last = last.parse::<u64>().ok()?.checked_add(step)?.to_string();
    let padded: Vec<&str> = leading.iter().copied().chain([last.as_str(), "0", "0", "0"]).take(4).collect();
    Some(Version::normal(padded.join(".") + "-dev"))
}

fn below_next(numbers: &[&str]) -> Option<Bound> {
    Some(Bound { version: series(numbers, 1)?, inclusive: false })
}

fn wildcard(text: &str) -> Option<Constraint> {
    let (numbers, rest) = grammar::split_numbers(text.strip_prefix('v').unwrap_or(text))?;
    (numbers.len() < 4 && rest.strip_prefix('.')?.split('.').all(grammar::is_wildcard)).then_some(())?;
    let low = Some(series(&numbers, 0)?).filter(|low| low.as_str() != "0.0.0.0-dev");
    Some(Constraint::between(low.map(from), Some(below_next(&numbers)?)))
}

fn hyphenated(text: &str) -> Option<Constraint> {
    let (low, high) = text.split_once(" - ")?;
    let (low, high) = (Partial::parse(low.trim_end())?, Partial::parse(high.trim_start())?);
    let last = Version::parse(high.text).ok()?;
    let is_whole = high.numbers.len() >= 3 || high.has_suffix;
    let high = if is_whole { Bound { version: last, inclusive: true } } else { below_next(&high.numbers)? };
    Some(Constraint::between(Some(low.lowest()?), Some(high)))
}

fn comparison(text: &str, flag: Option<Stability>) -> Option<Constraint> {
    let operators = ["<>", "!=", ">=", "<=", "==", ">", "<", "=", ""];
    let operator = operators.into_iter().find(|operator| text.starts_with(operator))?;
    let written = text[operator.len()..].trim_ascii_start();
    let mut version = Version::parse(written).ok().or_else(|| {
        // People write `main-dev` for `dev-main`.
        let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "-./".contains(letter);
        let name = written.strip_suffix("-dev").filter(|name| name.chars().all(is_plain))?;
        Some(Version::normal(format!("dev-{name}")))
    })?;
    if matches!(operator, "" | "=" | "==") {
        return Some(Constraint::exactly(version));
    }
    let names_stability =
        || written.match_indices('-').any(|(at, _)| Suffix::parse(&written[at + 1..]).is_some());
    match flag.filter(|flag| *flag != Stability::Stable && version.stability() == Stability::Stable) {
        Some(flag) => version = Version::normal(format!("{version}-{flag}")),
        None if matches!(operator, "<" | ">=") && !names_stability() => version = first_prerelease(&version),
        None => {}
    }
    let bound = |version| Some(Bound { version, inclusive: operator.ends_with('=') });
    Some(match operator {
        ">" | ">=" => Constraint::between(bound(version), None),
        "<" | "<=" => Constraint::between(None, bound(version)),
        _ => Constraint::all_but(version),
    })
}
