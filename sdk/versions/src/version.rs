//! A version in its normal form, such as `1.2.0.0-beta1` or `dev-main`.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};

use compact_str::{CompactString, format_compact};
use smallvec::SmallVec;

use crate::grammar::{self, Suffix};
use crate::{ParseError, Stability};

/// The number that stands for the `x` of a branch such as `2.x`.
const ANY_NUMBER: &str = "9999999";

/// Two versions are equal if their normal forms are. [`Self::compare`] orders them.
#[derive(Clone)]
pub struct Version {
    text: CompactString,
    key: SortKey,
}

impl Version {
    /// Reads a version as people write it.
    pub fn parse(written: &str) -> Result<Self, ParseError> {
        let (text, _) = grammar::split_flag(grammar::without_alias(written.trim_ascii()));
        let is_old_default = matches!(text, "master" | "trunk" | "default");
        if let Some(name) =
            is_old_default.then_some(text).or(grammar::strip_prefix_ignoring_case(text, "dev-"))
        {
            return Ok(Self::normal(format_compact!("dev-{name}")));
        }
        let text = grammar::without_build(text);
        let normal = release(grammar::without_v(text)).or_else(|| {
            let branch = grammar::strip_suffix_ignoring_case(text, "dev")?;
            numbered_branch(branch.strip_suffix(['.', '-']).unwrap_or(branch))
        });
        normal.map(Self::normal).ok_or_else(|| ParseError::new(written, "a version"))
    }

    /// Takes text that is in normal form already, as `version_normalized` is.
    pub fn normal(text: impl Into<CompactString>) -> Self {
        let text = text.into();
        Self { key: sort_key(&text), text }
    }

    /// The version of a branch in version control.
    pub fn of_branch(name: &str) -> Self {
        Self::normal(numbered_branch(name).unwrap_or_else(|| format_compact!("dev-{}", name.trim_ascii())))
    }

    /// The alias that a default branch has, and that is above every release.
    pub fn default_branch() -> Self {
        Self::normal(format_compact!("{ANY_NUMBER}-dev"))
    }

    pub fn is_default_branch(&self) -> bool {
        self.text.strip_suffix("-dev") == Some(ANY_NUMBER)
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// Whether this is a named branch, which has no place among the numbered versions.
    pub fn is_branch(&self) -> bool {
        self.text.starts_with("dev-")
    }

    pub fn stability(&self) -> Stability {
        Stability::of(&self.text)
    }

    pub fn is_dev(&self) -> bool {
        self.is_branch() || self.text.ends_with("-dev")
    }

    /// The order of PHP's `version_compare`, in which named branches are below all numbers.
    pub fn compare(&self, other: &Self) -> Ordering {
        self.key.cmp(&other.key)
    }

    /// The version that counts when listing: `master`, `trunk` and `default` go above all releases.
    #[must_use]
    pub fn for_sorting(&self) -> Self {
        match self.as_str() {
            "dev-master" | "dev-trunk" | "dev-default" => Self::default_branch(),
            _ => self.clone(),
        }
    }

    /// `2.1.x-dev` for the version of the branch `2.1`.
    pub fn with_wildcards(&self) -> String {
        let mut text = self.text.replace(&format!(".{ANY_NUMBER}"), ".x");
        while text.contains(".x.x") {
            text = text.replace(".x.x", ".x");
        }
        text
    }

    /// The leading numbers: three for `1.2.3-beta4`.
    pub fn numbers(&self) -> impl Iterator<Item = u64> {
        grammar::split_digits(&self.text, b".").0.split('.').map_while(|number| number.parse().ok())
    }
}

fn release(text: &str) -> Option<CompactString> {
    let classic = grammar::split_numbers(text).filter(|(numbers, _)| numbers[0].len() <= 5);
    let (mut normal, suffix) =
        match classic.and_then(|(numbers, rest)| Some((numbers, rest, Suffix::parse(rest)?))) {
            Some((numbers, rest, suffix)) => {
                let mut normal = CompactString::new(&text[..text.len() - rest.len()]);
                normal.push_str(&".0.0.0"[..2 * (4 - numbers.len())]);
                (normal, suffix)
            }
            None => {
                let (date, rest) = grammar::split_digits(text, b".:-");
                let (year, fields) = date.split_at_checked(4)?;
                (grammar::is_number(year) && are_date_fields(fields, 0, 0)).then_some(())?;
                (date.replace([':', '-'], ".").into(), Suffix::parse(rest)?)
            }
        };
    if suffix.label == "stable" {
        return Some(normal);
    }
    if !suffix.label.is_empty() {
        normal.extend(["-", suffix.label, suffix.number]);
    }
    if suffix.dev {
        normal.push_str("-dev");
    }
    Some(normal)
}

/// After the year come one to six fields of two digits, then up to two counters of at most three.
fn are_date_fields(text: &str, fields: u8, counters: u8) -> bool {
    if text.is_empty() {
        return fields > 0;
    }
    let text = text.strip_prefix(['.', ':', '-']).unwrap_or(text);
    let after = |width| text.split_at_checked(width).filter(|(head, _)| grammar::is_number(head));
    let as_field = || after(2).is_some_and(|(_, rest)| are_date_fields(rest, fields + 1, 0));
    let as_counter =
        || (1..=3).filter_map(after).any(|(_, rest)| are_date_fields(rest, fields, counters + 1));
    (counters == 0 && fields < 6 && as_field()) || (fields > 0 && counters < 2 && as_counter())
}

fn numbered_branch(name: &str) -> Option<CompactString> {
    let mut parts = grammar::without_v(name.trim_ascii()).split('.');
    let mut normal = CompactString::new(parts.next().filter(|major| grammar::is_number(major))?);
    for _ in 0..3 {
        let part = parts.next().filter(|part| !grammar::is_wildcard(part)).unwrap_or(ANY_NUMBER);
        normal.extend([".", grammar::is_number(part).then_some(part)?]);
    }
    parts.next().is_none().then(|| normal + "-dev")
}

/// Bytes that sort as the versions do. Each word or number starts with its rank.
type SortKey = SmallVec<[u8; 16]>;

const END: u8 = 5;
/// Plus the count of bytes that follow, so that a longer number is a greater one.
const NUMBER: u8 = 6;
const WORDS: [(&str, u8); 6] = [("dev", 1), ("a", 2), ("b", 3), ("RC", 4), ("rc", 4), ("p", NUMBER + 9)];

fn sort_key(text: &str) -> SortKey {
    let mut key = SortKey::new();
    let same_kind = |a: &u8, b: &u8| {
        (a.is_ascii_digit() && b.is_ascii_digit()) || (a.is_ascii_alphabetic() && b.is_ascii_alphabetic())
    };
    for piece in text.as_bytes().chunk_by(same_kind) {
        if piece[0].is_ascii_digit() {
            let push_digit =
                |sum: u64, digit: &u8| sum.saturating_mul(10).saturating_add((digit - b'0').into());
            let number = piece.iter().fold(0, push_digit);
            let bytes = &number.to_be_bytes()[number.leading_zeros() as usize / 8..];
            key.push(NUMBER + bytes.len() as u8);
            bytes.iter().for_each(|byte| key.push(*byte));
        } else if piece[0].is_ascii_alphabetic() {
            let known = WORDS.iter().find(|(word, _)| piece.starts_with(word.as_bytes()));
            key.push(known.map_or(0, |(_, rank)| *rank));
        }
    }
    key.push(END);
    key
}

impl PartialEq for Version {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Eq for Version {}

impl Hash for Version {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.text.hash(state);
    }
}

impl fmt::Display for Version {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.text)
    }
}

impl fmt::Debug for Version {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.text)
    }
}
