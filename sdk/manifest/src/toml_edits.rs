//! Edits of a TOML text that keep its comments, order and spacing.

use std::cmp::Ordering;

use anyhow::{Context, Result, bail};
use serde_json::Value;
use toml_edit::{DocumentMut, InlineTable, Item, Table, TableLike};

/// The library writes plain newlines and no byte order mark, so both are put back.
fn edit(text: &str, change: impl FnOnce(&mut DocumentMut) -> Result<()>) -> Result<String> {
    let body = text.trim_start_matches('\u{feff}');
    let mut document: DocumentMut = body.replace("\r\n", "\n").parse()?;
    change(&mut document)?;
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    Ok(text[..text.len() - body.len()].to_owned() + &document.to_string().replace('\n', newline))
}

/// The table at `path`, which is made if need be.
fn table_at<'a>(document: &'a mut DocumentMut, path: &[&str]) -> Result<&'a mut dyn TableLike> {
    let mut table: &mut dyn TableLike = document.as_table_mut();
    for key in path {
        let mut new = Table::new();
        new.set_implicit(true);
        if !table.contains_key(key) {
            table.insert(key, Item::Table(new));
        }
        table = table
            .get_mut(key)
            .and_then(Item::as_table_like_mut)
            .with_context(|| format!("`{key}` is not a table"))?;
    }
    Ok(table)
}

pub(crate) fn set(text: &str, path: &[&str], value: &Value) -> Result<String> {
    let (key, parents) = path.split_last().context("an empty key")?;
    edit(text, |document| {
        let (table, mut new) = (table_at(document, parents)?, inline(value)?);
        match table.get_mut(key).and_then(Item::as_value_mut) {
            Some(old) => {
                *new.decor_mut() = old.decor().clone();
                *old = new;
            }
            None => drop(table.insert(key, new.into())),
        }
        Ok(())
    })
}

pub(crate) fn remove(text: &str, path: &[&str]) -> Result<String> {
    let (key, parents) = path.split_last().context("an empty key")?;
    let parsed = toml_edit::Document::parse(text)?;
    let Some(parent) = parents.iter().try_fold(parsed.as_item(), |item, key| item.get(key)) else {
        return Ok(text.into());
    };
    // Removing the entry from the tree would take the comments above it along, so only its lines go.
    let entry =
        parent.as_table().and_then(|table| table.get_key_value(key)).filter(|(_, item)| item.is_value());
    if let Some((key, value)) = entry.and_then(|(key, item)| key.span().zip(item.span())) {
        let line_start = text[..key.start].rfind('\n').map_or(0, |at| at + 1);
        let line_end = text[value.end..].find('\n').map_or(text.len(), |at| value.end + at + 1);
        return Ok([&text[..line_start], &text[line_end..]].concat());
    }
    edit(text, |document| table_at(document, parents).map(|table| drop(table.remove(key))))
}

pub(crate) fn sort(text: &str, name: &str, order: fn(&str, &str) -> Ordering) -> Result<String> {
    edit(text, |document| {
        match document.get_mut(name) {
            Some(Item::Table(table)) => table.sort_values_by(|a, _, b, _| order(a, b)),
            Some(Item::Value(toml_edit::Value::InlineTable(table))) => {
                table.sort_values_by(|a, _, b, _| order(a, b))
            }
            _ => {}
        }
        Ok(())
    })
}

pub(crate) fn inline(value: &Value) -> Result<toml_edit::Value> {
    Ok(match value {
        Value::Null => bail!("TOML has no null"),
        Value::Bool(on) => (*on).into(),
        Value::Number(number) => {
            number.as_i64().map_or(number.as_f64().unwrap_or_default().into(), Into::into)
        }
        // A namespace's backslashes stay doubled, as in composer.json.
        Value::String(_) => value.to_string().parse()?,
        Value::Array(items) => items.iter().map(inline).collect::<Result<toml_edit::Array>>()?.into(),
        Value::Object(members) => {
            let member = |(key, value): (&String, _)| {
                Ok((key.clone(), inline(value).with_context(|| format!("in `{key}`"))?))
            };
            members.iter().map(member).collect::<Result<InlineTable>>()?.into()
        }
    })
}
