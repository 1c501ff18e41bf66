//! Adds and removes `repositories`. They are written as a list, and the entries that stay keep their text.

use anyhow::{Result, bail};
use php_aot_manifest::{Document, Format, Object, php_json};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Value, json};
use toml_edit::ser::ValueSerializer;
use toml_edit::{DocumentMut, Item, Table};

const KEY: &str = "repositories";

/// What follows `repositories.` in a key, or nothing if the key is that word alone.
pub(crate) fn name_in(key: &str) -> Option<&str> {
    let (group, name) = key.split_once('.').unwrap_or((key, ""));
    [KEY, "repos", "repo"].contains(&group).then_some(name)
}

/// Reads `TYPE URL`, `false` or a JSON object, as an entry of the list.
pub(crate) fn entry_of(name: &str, words: &[String]) -> Result<Value> {
    let definition = match words {
        [kind, url] => json!({"type": kind, "url": url}),
        [word] => word.parse().unwrap_or_default(),
        _ => Value::Null,
    };
    if name.is_empty() || !(definition.is_object() || definition == false) {
        bail!("a repository is set by `repositories.NAME`, and a type and a URL, a JSON object or `false`");
    }
    Ok(as_entry(name, definition))
}

fn as_entry(name: &str, definition: Value) -> Value {
    match definition {
        Value::Object(members) => {
            [("name".into(), name.into())].into_iter().chain(members).collect::<Object>().into()
        }
        off => json!({name: off}),
    }
}

/// A file may also have its repositories as a table, by name.
fn entries(repositories: &Value) -> Vec<Value> {
    match repositories {
        Value::Object(named) => named.iter().map(|(name, it)| as_entry(name, it.clone())).collect(),
        list => list.as_array().cloned().unwrap_or_default(),
    }
}

/// An entry without a name goes by its place in the list.
fn name_and_definition((place, entry): (usize, Value)) -> (String, Value) {
    let only = entry.as_object().filter(|members| members.len() == 1).and_then(|it| it.iter().next());
    match only {
        Some((name, Value::Bool(false))) => (full_name(name).into(), false.into()),
        _ => (entry["name"].as_str().map_or(place.to_string(), |name| full_name(name).into()), entry),
    }
}

fn full_name(name: &str) -> &str {
    if name == "packagist" { "packagist.org" } else { name }
}

pub(crate) fn by_name(repositories: &Value) -> Object {
    entries(repositories).into_iter().enumerate().map(name_and_definition).collect()
}

pub(crate) struct Change<'a> {
    /// The repository that goes, if it is there.
    pub name: &'a str,
    pub new: Option<Value>,
    /// Whether the new one gets the lowest priority, and not the highest.
    pub append: bool,
}

impl Change<'_> {
    pub fn apply(&self, document: &mut Document) -> Result<()> {
        let old = entries(&document.parse()?.remove(KEY).unwrap_or_default());
        let names = old.iter().cloned().enumerate().map(|entry| name_and_definition(entry).0);
        let stays: Vec<_> = names.map(|name| name != full_name(self.name)).collect();
        if self.new.is_none() && !stays.contains(&true) {
            return document.remove(&[KEY]);
        }
        match document.format {
            Format::Json => self.apply_to_json(document, old, &stays),
            Format::Toml => self.apply_to_toml(document, &old, &stays),
        }
    }

    fn arrange<T>(&self, old: Vec<T>, stays: &[bool], new: Option<T>) -> Vec<T> {
        let kept = old.into_iter().zip(stays).filter_map(|(entry, stays)| stays.then_some(entry));
        if self.append { kept.chain(new).collect() } else { new.into_iter().chain(kept).collect() }
    }

    fn apply_to_json(&self, document: &mut Document, old: Vec<Value>, stays: &[bool]) -> Result<()> {
        #[derive(Default, Deserialize)]
        struct Written<'a> {
            #[serde(borrow)]
            repositories: Vec<&'a RawValue>,
        }
        let written: Written = serde_json::from_str(document.without_mark()).unwrap_or_default();
        let texts: Vec<_> = written.repositories.iter().map(|entry| entry.get()).collect();
        let (Some(first), Some(last)) = (texts.first(), texts.last()) else {
            return document.set(&[KEY], self.arrange(old, stays, self.new.clone()).into());
        };
        let text = &document.text;
        let offset = |part: &str| part.as_ptr().addr() - text.as_ptr().addr();
        let (before, after) = (&text[..offset(first)], &text[offset(last) + last.len()..]);

        let line = before.rsplit('\n').next().unwrap_or_default();
        let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
        let line_break = [newline, &line[..line.len() - line.trim_start().len()]].concat();
        let layout = |entry| php_json::pretty(entry, php_json::indent_of(text)).replace('\n', &line_break);
        let new = self.new.as_ref().map(layout);
        let separator = format!(",{}", if line.trim().is_empty() { &line_break } else { " " });
        document.text =
            [before, &self.arrange(texts, stays, new.as_deref()).join(&separator), after].concat();
        Ok(())
    }

    fn apply_to_toml(&self, document: &mut Document, old: &[Value], stays: &[bool]) -> Result<()> {
        let table = |entry: &Value| match entry.serialize(ValueSerializer::new()) {
            Ok(toml_edit::Value::InlineTable(table)) => Ok(table.into_table()),
            _ => bail!("TOML cannot hold this repository"),
        };
        let mut toml: DocumentMut = document.text.replace("\r\n", "\n").parse()?;
        let old: Vec<_> = match toml.remove(KEY) {
            Some(Item::ArrayOfTables(tables)) => tables.into_iter().collect(),
            _ => old.iter().map(table).collect::<Result<_>>()?,
        };
        // Tables are written by their position, and one that has none follows the one before it.
        let start = old.first().and_then(Table::position).unwrap_or(isize::MAX);
        let mut tables = self.arrange(old, stays, self.new.as_ref().map(table).transpose()?);
        tables[0].set_position(start);
        toml.insert(KEY, Item::ArrayOfTables(tables.into_iter().collect()));
        let newline = if document.text.contains("\r\n") { "\r\n" } else { "\n" };
        document.text = toml.to_string().replace('\n', newline);
        Ok(())
    }
}

/// Gives a repository that has no name the highest priority.
pub fn add_repository(document: &mut Document, definition: Value) -> Result<()> {
    Change { name: "", new: Some(definition), append: false }.apply(document)
}
