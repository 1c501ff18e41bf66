//! A project's manifest in the other format.

use anyhow::{Context, Result, bail};
use php_aot_support::Failure;
use serde_json::Value;
use toml_edit::{ArrayOfTables, DocumentMut, Item, Table};

use crate::toml::{BUILD_TABLES, TOOL_VERSION_KEY, place_of};
use crate::toml_edits::inline;
use crate::{Document, Format, Object, Program, Project, TOML_FILE, php_json};

impl Project {
    /// The `php-aot.toml` that says all that `composer.json`, and the build settings beside it, say.
    pub fn as_toml(&self) -> Result<Self> {
        let path = self.root.join(TOML_FILE);
        let settings = Document::read(&path, Format::Toml)?;
        let mut settings: DocumentMut = settings.as_ref().map_or("", Document::without_mark).parse()?;
        let mut document = DocumentMut::new();
        document["package"] = Item::Table(Table::new());
        let mut comments = String::new();
        for (key, value) in &self.manifest.composer {
            let unfit = || {
                Failure::new(format!("`{key}` cannot be moved to {TOML_FILE}"))
                    .with_hint("remove it, or keep composer.json; no file was changed")
            };
            match place_of(key)[..] {
                _ if key == "bin" || key == "$schema" => {}
                _ if key == "_comment" => {
                    let texts = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
                    comments.extend(
                        texts
                            .iter()
                            .filter_map(Value::as_str)
                            .flat_map(str::lines)
                            .map(|it| format!("# {it}\n")),
                    );
                }
                [table] => document[table] = item(value).with_context(unfit)?,
                _ => document["package"][key] = inline(value).with_context(unfit)?.into(),
            }
        }
        if let Some(range) =
            settings.remove("package").and_then(|package| package.get(TOOL_VERSION_KEY).cloned())
        {
            document["package"][TOOL_VERSION_KEY] = range;
        }
        let is_new = |path: &&String| self.manifest.bins.iter().all(|program| program.path != **path);
        let mut text = comments + &document.to_string();
        for path in self.manifest.package.bin.as_slice().iter().filter(is_new) {
            let [name, path] = [Program::at(path).name, path.clone()].map(Value::from);
            text += &format!("\n[[bin]]\nname = {name}\npath = {path}\n");
        }
        if !settings.is_empty() {
            text += &format!("\n{}", settings.to_string().trim_start());
        }
        Self::with_document(&self.root, Document { path, format: Format::Toml, text })
    }

    /// The `composer.json`, and the `php-aot.toml` that is left to stand beside it, if any.
    pub fn as_composer(&self) -> Result<(Self, Option<Document>)> {
        let old = &self.manifest.document;
        if old.format == Format::Json {
            bail!("the project has a composer.json already");
        }
        let mut settings: DocumentMut = old.without_mark().parse()?;
        if let Some(package) = settings.get_mut("package").and_then(Item::as_table_like_mut) {
            let keys: Vec<_> = package.iter().map(|(key, _)| key.to_owned()).collect();
            keys.iter().filter(|key| *key != TOOL_VERSION_KEY).for_each(|key| drop(package.remove(key)));
        }
        settings.retain(|key, item| BUILD_TABLES.contains(&key) || item.get(TOOL_VERSION_KEY).is_some());
        let text = settings.to_string().trim_start().to_owned();
        let settings = (!settings.is_empty()).then(|| Document { text, ..old.clone() });

        let text = php_json::pretty(&self.manifest.composer.clone().into(), php_json::DEFAULT_INDENT) + "\n";
        let json = Document { path: self.lock_path().with_extension("json"), format: Format::Json, text };
        Ok((Self::from_documents(&self.root, Some(json), settings.clone())?, settings))
    }
}

fn item(value: &Value) -> Result<Item> {
    Ok(match value {
        Value::Object(members) => table(members)?.into(),
        Value::Array(items) if !items.is_empty() && items.iter().all(Value::is_object) => {
            items.iter().filter_map(Value::as_object).map(table).collect::<Result<ArrayOfTables>>()?.into()
        }
        other => inline(other)?.into(),
    })
}

/// The order of keys is part of the lock's hash, and TOML puts tables after plain values. So only the
/// objects at the end become tables of their own.
fn table(members: &Object) -> Result<Table> {
    let plain = members.len() - members.values().rev().take_while(|value| value.is_object()).count();
    let mut table = Table::new();
    table.set_implicit(!members.is_empty());
    for (at, (key, value)) in members.iter().enumerate() {
        let converted = if at < plain { inline(value).map(Item::from) } else { item(value) };
        table.insert(key, converted.with_context(|| format!("in `{key}`"))?);
    }
    Ok(table)
}
