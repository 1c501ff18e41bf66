//! From what `--registry` says to a registry.

use std::path::Path;

use anyhow::{Result, bail};
use php_aot_manifest::{Config, Project};
use php_aot_registry_client::shown;
use php_aot_support::{Failure, files, nearest, variable};
use serde_json::Value;

use super::server::Server;
use super::{Kind, Registry};

const PACKAGIST_URL: &str = "https://packagist.org";

impl Registry {
    /// `written` is a URL, a folder, or the name of one of the project's or the user's repositories.
    /// Without it the registry is Packagist.
    pub fn find(written: Option<&str>, project: Option<&Project>, cwd: &Path) -> Result<Self> {
        let Some(written) = written.filter(|name| !["packagist", "packagist.org"].contains(name)) else {
            return Self::packagist();
        };
        let of_user = Config::of_user()?.user_repositories;
        let layers =
            project.map(|project| &project.manifest.package.repositories).into_iter().chain([&of_user]);
        let known: Vec<_> = layers.flat_map(named_repositories).collect();
        if let Some((_, repository)) = known.iter().find(|(name, _)| *name == written) {
            let Some(url) = repository["url"].as_str().filter(|_| repository["type"] == "composer") else {
                bail!("the repository `{written}` is no registry: that has the type `composer`, and a `url`");
            };
            return Self::at(url, &repository["options"], project.map_or(cwd, |project| &project.root));
        }
        // A misspelt name, or a URL without its scheme, must not become a new folder.
        let starts_in_a_folder = Path::new(written).iter().next().is_some_and(|top| cwd.join(top).is_dir());
        if written.contains("://") || starts_in_a_folder {
            return Self::at(written, &Value::Null, cwd);
        }
        let names = known.iter().map(|(name, _)| *name).chain(["packagist"]);
        let hint = match nearest(written, names).first() {
            Some(near) => format!("did you mean `{near}`?"),
            None => "start a URL with https://, and a new folder with ./".into(),
        };
        let name = shown(written.rsplit('@').next().unwrap_or(written));
        bail!(Failure::new(format!("no repository has the name `{name}`")).with_hint(hint))
    }

    fn packagist() -> Result<Self> {
        let url = variable("PHP_AOT_PACKAGIST_URL").unwrap_or_else(|| PACKAGIST_URL.into());
        Ok(Self(Kind::Packagist(Server::new(&url, Value::Null)?)))
    }

    fn at(location: &str, options: &Value, base: &Path) -> Result<Self> {
        let location = location.strip_suffix("/packages.json").unwrap_or(location);
        let path = location.strip_prefix("file://").unwrap_or(location);
        if !path.contains("://") {
            return Ok(Self(Kind::Folder(files::normalize(&base.join(path)))));
        }
        let server = Server::new(location, options.clone())?;
        match server.url.host_str() {
            Some("packagist.org" | "repo.packagist.org") => Self::packagist(),
            _ => Ok(Self(Kind::Gitea(server))),
        }
    }
}

/// A repository is named by its key in a table, or by its `name` in a list.
fn named_repositories(repositories: &Value) -> Vec<(&str, &Value)> {
    match repositories {
        Value::Object(table) => table.iter().map(|(name, entry)| (name.as_str(), entry)).collect(),
        Value::Array(list) => {
            list.iter().filter_map(|entry| Some((entry["name"].as_str()?, entry))).collect()
        }
        _ => Vec::new(),
    }
}
