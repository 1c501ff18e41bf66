//! Composer's settings: the user's `config.json`, then the project's, then the environment.

use std::path::{Path, PathBuf};

use anyhow::Result;
use php_aot_support::{files, variable};
use serde_json::Value;

use crate::{Document, Format, Object};

/// The folder of the user's `config.json` and `auth.json`, found as Composer finds it.
pub fn composer_home() -> Option<PathBuf> {
    if let Some(home) = variable("COMPOSER_HOME") {
        return Some(home.into());
    }
    let (modern, classic) = (dirs::config_dir()?.join("composer"), dirs::home_dir()?.join(".composer"));
    Some(if !modern.is_dir() && classic.is_dir() { classic } else { modern })
}

#[derive(Clone, Debug, Default)]
pub struct Config {
    pub values: Object,
    /// The `repositories` of the user's `config.json`.
    pub user_repositories: Value,
}

impl Config {
    /// The settings that hold outside any project.
    pub fn of_user() -> Result<Self> {
        let file = composer_home().map(|home| Document::read(&home.join("config.json"), Format::Json));
        let Some(file) = file.transpose()?.flatten() else { return Ok(Self::default()) };
        let mut content = file.parse()?;
        let values = content.get("config").and_then(Value::as_object).cloned().unwrap_or_default();
        Ok(Self { values, user_repositories: content.remove("repositories").unwrap_or_default() })
    }

    /// Lays a project's settings over these. Tables merge, with the project's entries first.
    #[must_use]
    pub fn overlaid(mut self, project: &Object) -> Self {
        for (key, value) in project {
            let mut value = value.clone();
            if let (Value::Object(new), Some(Value::Object(old))) = (&mut value, self.values.get(key))
                && key != "platform"
            {
                for (name, entry) in old {
                    new.entry(name).or_insert_with(|| entry.clone());
                }
            }
            self.values.insert(key.clone(), value);
        }
        self
    }

    /// A setting, or null.
    pub fn get(&self, key: &str) -> &Value {
        self.values.get(key).unwrap_or(&Value::Null)
    }

    pub fn flag(&self, key: &str, default: bool) -> bool {
        match self.get(key) {
            Value::Bool(on) => *on,
            Value::String(text) => !["", "0", "false"].contains(&text.as_str()),
            _ => default,
        }
    }

    /// A setting that a `COMPOSER_*` variable of the same name overrides.
    pub fn text(&self, key: &str) -> Option<String> {
        variable(&format!("COMPOSER_{}", key.to_uppercase().replace('-', "_"))).or_else(|| {
            match self.get(key) {
                Value::Null => None,
                Value::String(text) => Some(text.clone()),
                other => Some(other.to_string()),
            }
        })
    }

    pub(crate) fn folder(&self, key: &str, default: &str, root: &Path) -> PathBuf {
        let vendor = self.text("vendor-dir").unwrap_or_else(|| "vendor".into());
        let written = self.text(key).unwrap_or_else(|| default.into()).replace("{$vendor-dir}", &vendor);
        let in_home = ["~/", "$HOME/"].iter().find_map(|prefix| written.strip_prefix(prefix));
        match in_home.zip(dirs::home_dir()) {
            Some((rest, home)) => home.join(rest),
            None => files::normalize(&root.join(written)),
        }
    }
}
