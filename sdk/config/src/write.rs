//! Changes to the settings. A manifest is written only if it still loads.

use anyhow::{Context, Result, ensure};
use php_aot_manifest::{Document, Project};
use php_aot_support::files;
use serde_json::Value;

use crate::keys::{self, Section};
use crate::repositories::{self, Change};
use crate::{Settings, parse_secrets};

#[derive(Clone, Copy, Default)]
pub struct SetOptions {
    /// The value is one word of JSON.
    pub json: bool,
    /// A list or table is added to the one that is there.
    pub merge: bool,
    /// A repository gets the lowest priority.
    pub append: bool,
}

impl Settings {
    pub fn set(&self, key: &str, words: &[String], options: SetOptions) -> Result<()> {
        if let Some(name) = repositories::name_in(key) {
            let change =
                Change { name, new: Some(repositories::entry_of(name, words)?), append: options.append };
            return self.edit(|document| change.apply(document));
        }
        let mut value = if options.json {
            words.join(" ").parse().with_context(|| format!("the value for `{key}` is not JSON"))?
        } else {
            keys::value_of(key, words)?
        };
        if options.merge {
            value = merged(self.get(key, false).unwrap_or_default(), value);
        }
        self.edit_at(key, |document, path| document.set(path, value))
    }

    pub fn unset(&self, key: &str) -> Result<()> {
        match repositories::name_in(key) {
            Some("") => self.edit(|document| document.remove(&["repositories"])),
            Some(name) => self.edit(|document| Change { name, new: None, append: false }.apply(document)),
            None => self.edit_at(key, Document::remove),
        }
    }

    /// Gives `change` the file that holds `key`, and the way to it there.
    fn edit_at(&self, key: &str, change: impl FnOnce(&mut Document, &[&str]) -> Result<()>) -> Result<()> {
        let path = keys::path_of(key);
        match keys::section_of(key).ok_or_else(|| keys::unknown(key))? {
            Section::Config => self.edit(|document| change(document, &[&["config"], &path[..]].concat())),
            Section::Package => {
                ensure!(matches!(self, Self::Project(_)), "`{key}` belongs to a project; leave out --global");
                self.edit(|document| change(document, &path))
            }
            Section::Auth => {
                let mut credentials = self.credentials()?;
                parse_secrets(&credentials)?;
                change(&mut credentials, &path)?;
                if credentials.path.exists() {
                    files::write_document(&credentials.path, credentials.text)
                } else {
                    files::write_with_mode(&credentials.path, credentials.text.as_bytes(), 0o600)
                }
            }
        }
    }

    fn edit(&self, change: impl FnOnce(&mut Document) -> Result<()>) -> Result<()> {
        let mut document = self.document()?;
        change(&mut document)?;
        if let Self::Project(project) = self {
            Project::with_document(&project.root, document.clone())?;
        }
        files::write_document(&document.path, document.text)
    }
}

fn merged(old: Value, new: Value) -> Value {
    match (old, new) {
        (Value::Array(old), Value::Array(new)) => old.into_iter().chain(new).collect(),
        (Value::Object(old), Value::Object(new)) => old.into_iter().chain(new).collect(),
        (_, new) => new,
    }
}
