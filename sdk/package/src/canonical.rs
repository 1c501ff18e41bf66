//! Brings metadata into the form that Composer stores: its keys, in its order, with its spellings.

use anyhow::{Result, bail};
use jiff::fmt::temporal::Pieces;
use jiff::tz::Offset;
use php_aot_manifest::{Object, php_json};
use serde_json::Value;

/// The keys after the name and version, in the order of `installed.json`.
#[rustfmt::skip]
const KEYS: &[&str] = &[
    "target-dir", "source", "dist", "require", "conflict", "provide", "replace", "require-dev", "suggest",
    "time", "default-branch", "bin", "type", "extra", "installation-source", "autoload", "autoload-dev",
    "notification-url", "include-path", "php-ext", "archive", "scripts", "license", "authors", "description",
    "homepage", "keywords", "support", "funding", "abandoned", "transport-options",
];

/// Every key but the name and version. What Composer does not keep is dropped.
pub(crate) fn details(mut given: Object, pretty_version: &str) -> Result<Object> {
    given.entry("type").or_insert(Value::Null);
    let mut details = Object::with_capacity(given.len());
    for key in KEYS {
        let Some(mut value) = given.swap_remove(*key) else { continue };
        php_json::through_arrays(&mut value);
        let value = match (*key, value) {
            ("type", kind) => kind.as_str().unwrap_or("library").to_lowercase().into(),
            (_, Value::Null) => continue,
            ("source", source) => origin(key, &source, &["type", "url", "reference"])?,
            ("dist", dist) => origin(key, &dist, &["type", "url"])?,
            ("require" | "conflict" | "provide" | "replace" | "require-dev", links) => {
                sorted_texts(links, |name, constraint| (name.to_lowercase(), constraint))
            }
            ("suggest", reasons) => sorted_texts(reasons, |name, reason| {
                (name, if reason.trim() == "self.version" { pretty_version.into() } else { reason })
            }),
            ("time", time) => scalar_text(&time).and_then(|time| timestamp(&time)).into(),
            ("bin", paths) => list(paths)
                .iter()
                .filter_map(Value::as_str)
                .map(|path| path.trim_start_matches('/'))
                .collect(),
            ("archive", archive) => {
                let kept = ["name", "exclude"].map(|key| (key, archive[key].clone()));
                kept.into_iter().filter(|(_, value)| !is_blank(value)).collect()
            }
            ("scripts", Value::Object(scripts)) => {
                scripts.into_iter().map(|(event, commands)| (event, list(commands))).collect()
            }
            ("license", licenses) if !is_blank(&licenses) => list(licenses).into(),
            ("keywords", Value::Array(words)) => keywords(&words),
            ("abandoned", Value::String(successor)) if !successor.is_empty() => successor.into(),
            ("abandoned", flag) => (!is_blank(&flag)).into(),
            ("default-branch", flag) => (flag == true).into(),
            ("description" | "homepage", text) if !text.is_string() => continue,
            ("extra" | "scripts" | "keywords" | "authors" | "support" | "funding", other)
                if !other.is_object() && !other.is_array() =>
            {
                continue;
            }
            (_, other) => other,
        };
        if !is_blank(&value) || (*key == "target-dir" && value.is_string()) {
            details.insert((*key).into(), value);
        }
    }
    Ok(details)
}

/// Where `key` goes among `details`.
pub(crate) fn position(details: &Object, key: &str) -> usize {
    let rank = |key: &str| KEYS.iter().position(|known| *known == key);
    details.keys().take_while(|present| rank(present) < rank(key)).count()
}

fn is_blank(value: &Value) -> bool {
    match value {
        Value::Null | Value::Bool(false) => true,
        Value::String(text) => text.is_empty() || text == "0",
        Value::Array(items) => items.is_empty(),
        Value::Object(members) => members.is_empty(),
        Value::Bool(true) | Value::Number(_) => false,
    }
}

pub(crate) fn scalar_text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) => Some(php_json::compact(value)),
        _ => None,
    }
}

fn list(value: Value) -> Vec<Value> {
    match value {
        Value::Array(items) => items,
        Value::Null => Vec::new(),
        one => vec![one],
    }
}

fn origin(key: &str, given: &Value, needed: &[&str]) -> Result<Value> {
    if let Some(missing) = needed.iter().find(|field| scalar_text(&given[field]).is_none()) {
        bail!("its `{key}` has no `{missing}`");
    }
    let fields = ["type", "url", "reference", "shasum"]
        .into_iter()
        .filter(|field| *field != "shasum" || key == "dist");
    let texts = fields.filter_map(|field| Some((field, Value::from(scalar_text(&given[field])?))));
    let mirrors = Some(given["mirrors"].clone()).filter(|mirrors| !is_blank(mirrors));
    Ok(texts.chain(mirrors.map(|mirrors| ("mirrors", mirrors))).collect())
}

fn sorted_texts(table: Value, spell: impl Fn(String, String) -> (String, String)) -> Value {
    let Value::Object(table) = table else { return Value::Null };
    let entries = table.into_iter().filter_map(|(name, text)| match text {
        Value::String(text) => Some(spell(name, text)),
        _ => None,
    });
    let mut table: Object = entries.map(|(name, text)| (name, text.into())).collect();
    table.sort_keys();
    table.into()
}

/// PHP sorts two numeric strings as numbers. Here that holds where it is a consistent order.
fn keywords(words: &[Value]) -> Value {
    let mut words: Vec<String> = words.iter().filter_map(scalar_text).collect();
    words.sort();
    let number = |word: &String| word.parse::<f64>().ok().filter(|number| number.is_finite());
    for run in words.chunk_by_mut(|a, b| number(a).and(number(b)).is_some()) {
        run.sort_by(|a, b| number(a).unwrap_or_default().total_cmp(&number(b).unwrap_or_default()));
    }
    words.into()
}

/// RFC 3339 with a numeric offset, from that, a date and time in UTC, or seconds since 1970.
pub fn timestamp(written: &str) -> Option<String> {
    let (time, offset) = match written.parse() {
        Ok(seconds) => (Offset::UTC.to_datetime(jiff::Timestamp::from_second(seconds).ok()?), 0),
        Err(_) => {
            let pieces = Pieces::parse(written.trim_end_matches(" UTC")).ok()?;
            let offset = pieces.to_numeric_offset().map_or(0, Offset::seconds);
            (pieces.date().to_datetime(pieces.time().unwrap_or_default()), offset / 60)
        }
    };
    let sign = if offset < 0 { '-' } else { '+' };
    Some(format!("{time:.0}{sign}{:02}:{:02}", offset.abs() / 60, offset.abs() % 60))
}
