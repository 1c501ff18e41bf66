//! The settings that are in force.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use php_aot_manifest::{Config, Object};
use php_aot_registry_client::{cache_folder, without_credentials};
use php_aot_support::files;
use serde_json::Value;

use crate::keys::{self, Section};
use crate::{Settings, repositories};

impl Settings {
    /// With `absolute`, the project's folders are given in full.
    pub fn get(&self, key: &str, absolute: bool) -> Result<Value> {
        let (section, path) = match repositories::name_in(key) {
            Some("") => return Ok(self.repositories()?.into()),
            Some(name) => (self.repositories()?, name),
            None if key == "home" => (self.values(absolute)?, key),
            None => match keys::section_of(key).ok_or_else(|| keys::unknown(key))? {
                Section::Config => (self.values(absolute)?, key),
                Section::Package => (self.facts(), key),
                Section::Auth => (self.secrets()?, key),
            },
        };
        find(&section, path).cloned().ok_or_else(|| anyhow!("`{key}` is not set"))
    }

    /// Each key with its value as text, and without its secrets.
    pub fn list(&self) -> Result<Vec<(String, String)>> {
        let mut lines = Vec::new();
        flatten("repositories.", &self.repositories()?, &mut lines);
        flatten("", &self.values(false)?, &mut lines);
        let first_secret = lines.len();
        flatten("", &self.secrets()?, &mut lines);
        for (place, (key, text)) in lines.iter_mut().enumerate() {
            let is_misplaced = keys::section_of(key) == Some(Section::Auth) || key.ends_with(".http.header");
            let is_secret = place >= first_secret || is_misplaced;
            *text = if is_secret && !key.ends_with(".username") {
                "***".into()
            } else {
                without_credentials(text)
            };
        }
        Ok(lines)
    }

    fn config(&self) -> Result<Config> {
        match self {
            Self::User => Config::of_user(),
            Self::Project(project) => Ok(project.config.clone()),
        }
    }

    fn values(&self, absolute: bool) -> Result<Object> {
        let mut values: Object = keys::defaults(Section::Config).chain(self.config()?.values).collect();
        let mut folders: Vec<(&str, PathBuf)> = vec![("home", Self::User.folder()?)];
        // CI services ask for these, to keep them between runs.
        for key in ["cache-dir", "cache-files-dir", "cache-repo-dir", "cache-vcs-dir"] {
            folders.push((key, cache_folder()?));
        }
        if let Self::Project(project) = self {
            let shown = |path: PathBuf| if absolute { path } else { files::relative(&project.root, &path) };
            folders
                .extend([("vendor-dir", shown(project.vendor_dir())), ("bin-dir", shown(project.bin_dir()))]);
        }
        values.extend(folders.into_iter().map(|(key, path)| (key.into(), path.to_string_lossy().into())));
        Ok(values)
    }

    fn facts(&self) -> Object {
        let mut facts: Object = keys::defaults(Section::Package).collect();
        if let Self::Project(project) = self {
            facts.extend(project.manifest.composer.clone());
        }
        facts
    }

    fn secrets(&self) -> Result<Object> {
        let user = Config { values: crate::parse_secrets(&Self::User.credentials()?)?, ..Config::default() };
        Ok(user.overlaid(&crate::parse_secrets(&self.credentials()?)?).values)
    }

    fn repositories(&self) -> Result<Object> {
        let mut all = match self {
            Self::User => Object::new(),
            Self::Project(project) => repositories::by_name(&project.manifest.package.repositories),
        };
        for (name, definition) in repositories::by_name(&self.config()?.user_repositories) {
            let name = if name.parse::<usize>().is_ok() { all.len().to_string() } else { name };
            all.entry(name).or_insert(definition);
        }
        Ok(all)
    }
}

/// Names have dots of their own, so each dot of `path` is tried as the end of the first.
fn find<'a>(table: &'a Object, path: &str) -> Option<&'a Value> {
    let below = |(at, _)| find(table.get(&path[..at])?.as_object()?, &path[at + 1..]);
    table.get(path).or_else(|| path.match_indices('.').find_map(below))
}

fn flatten(prefix: &str, table: &Object, lines: &mut Vec<(String, String)>) {
    for (name, value) in table {
        let key = format!("{prefix}{name}");
        match value {
            Value::Object(inner) => flatten(&format!("{key}."), inner, lines),
            Value::String(text) => lines.push((key, text.clone())),
            other => lines.push((key, other.to_string())),
        }
    }
}
