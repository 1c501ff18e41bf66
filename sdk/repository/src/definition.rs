//! The `repositories` of a project and of the user, as one list.

use anyhow::{Result, bail};
use php_aot_package::matches_pattern;
use php_aot_registry_client::without_credentials;
use php_aot_support::{Failure, nearest};
use serde_json::{Value, json};

use crate::Name;

const DEFAULT_NAME: &str = "packagist.org";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Composer,
    Git,
    Path,
    Artifact,
    Package,
}

const KINDS: [(&str, Kind); 10] = [
    ("composer", Kind::Composer),
    ("vcs", Kind::Git),
    ("git", Kind::Git),
    ("github", Kind::Git),
    ("gitlab", Kind::Git),
    ("bitbucket", Kind::Git),
    ("forgejo", Kind::Git),
    ("path", Kind::Path),
    ("artifact", Kind::Artifact),
    ("package", Kind::Package),
];

pub(crate) struct Definition {
    pub kind: Kind,
    /// Empty for a `package` repository.
    pub url: String,
    pub settings: Value,
}

impl Definition {
    fn new(settings: Value) -> Result<Self> {
        let names = || KINDS.iter().map(|(name, _)| *name);
        let written = settings["type"].as_str().unwrap_or_default();
        let Some(&(_, kind)) = KINDS.iter().find(|(name, _)| *name == written) else {
            let hint = match nearest(written, names()).first() {
                Some(near) => format!("did you mean `{near}`?"),
                None => format!("give it one of the types {}", names().collect::<Vec<_>>().join(", ")),
            };
            bail!(
                Failure::new(format!("`{written}` is not a type of repository that php-aot reads"))
                    .with_hint(hint)
            );
        };
        let url = settings["url"].as_str().unwrap_or_default().to_owned();
        if url.is_empty() && kind != Kind::Package {
            bail!("a repository of type `{written}` has no `url`");
        }
        Ok(Self { kind, url, settings })
    }

    /// Whether its packages hide those of the same name in later repositories.
    pub fn is_canonical(&self) -> bool {
        self.settings["canonical"] != false
    }

    /// Whether `only` and `exclude` let a package through.
    pub fn admits(&self, name: Name) -> bool {
        let lists = |key: &str| {
            let patterns = self.settings[key].as_array()?;
            Some(patterns.iter().filter_map(Value::as_str).any(|pattern| matches_pattern(pattern, &name)))
        };
        lists("only").unwrap_or(true) && !lists("exclude").unwrap_or(false)
    }
}

impl std::fmt::Display for Definition {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.kind {
            Kind::Package => formatter.write_str("a `package` repository"),
            _ => write!(formatter, "the repository {}", without_credentials(&self.url)),
        }
    }
}

/// Each layer goes before the ones under it, and Packagist is last. A repository takes the place of one
/// with its name, and `{NAME: false}` turns one off.
pub(crate) fn merge(layers: [&Value; 2]) -> Result<Vec<Definition>> {
    let packagist = json!({"type": "composer", "url": "https://repo.packagist.org"});
    let mut merged: Vec<(Option<&str>, &Value)> = vec![(Some(DEFAULT_NAME), &packagist)];
    for layer in layers {
        let entries: Vec<_> = match layer {
            Value::Object(named) => named.iter().map(|(name, entry)| (Some(name.as_str()), entry)).collect(),
            Value::Array(list) => list.iter().map(in_list).collect(),
            Value::Null => Vec::new(),
            _ => bail!("`repositories` must be a list"),
        };
        for (name, entry) in entries.into_iter().rev() {
            let name = name.map(|name| if name == "packagist" { DEFAULT_NAME } else { name });
            if is_packagist(entry) {
                merged.retain(|(known, _)| *known != Some(DEFAULT_NAME));
            }
            match (merged.iter().position(|(known, _)| name.is_some() && *known == name), entry == false) {
                (Some(place), true) => drop(merged.remove(place)),
                (Some(place), false) => merged[place].1 = entry,
                (None, true) => {}
                (None, false) => merged.insert(0, (name, entry)),
            }
        }
    }
    merged.into_iter().map(|(_, settings)| Definition::new(settings.clone())).collect()
}

fn in_list(entry: &Value) -> (Option<&str>, &Value) {
    match entry.as_object().filter(|members| members.len() == 1).and_then(|members| members.iter().next()) {
        Some((name, off)) if off == false => (Some(name), off),
        _ => (None, entry),
    }
}

fn is_packagist(entry: &Value) -> bool {
    let host = entry["url"].as_str().and_then(|url| url.split('/').nth(2));
    entry["type"] == "composer"
        && host.is_some_and(|host| host == DEFAULT_NAME || host.ends_with(".packagist.org"))
}
