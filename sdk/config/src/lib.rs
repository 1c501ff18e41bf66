//! Reads and edits Composer's settings, repositories and credentials, by the keys of `composer config`.

mod keys;
mod login;
mod read;
mod repositories;
mod write;

use std::path::PathBuf;

use anyhow::{Context, Result};
use php_aot_manifest::{Document, Format, Object, Project, composer_home};

pub use login::Login;
pub use repositories::add_repository;
pub use write::SetOptions;

/// Whose settings are meant.
pub enum Settings {
    User,
    Project(Box<Project>),
}

impl Settings {
    fn folder(&self) -> Result<PathBuf> {
        match self {
            Self::User => composer_home().context("this user has no home folder; set COMPOSER_HOME"),
            Self::Project(project) => Ok(project.root.clone()),
        }
    }

    /// The manifest, or the user's `config.json`.
    fn document(&self) -> Result<Document> {
        match self {
            Self::User => self.json_file("config.json"),
            Self::Project(project) => Ok(project.manifest.document.clone()),
        }
    }

    fn credentials(&self) -> Result<Document> {
        self.json_file("auth.json")
    }

    /// A file that is not there counts as empty.
    fn json_file(&self, name: &str) -> Result<Document> {
        let (path, format) = (self.folder()?.join(name), Format::Json);
        Ok(Document::read(&path, format)?.unwrap_or(Document { path, format, text: "{}".into() }))
    }
}

/// The error has no snippet, which would show secrets.
fn parse_secrets(credentials: &Document) -> Result<Object> {
    credentials.parse().ok().with_context(|| format!("{} is not a JSON object", credentials.path.display()))
}
