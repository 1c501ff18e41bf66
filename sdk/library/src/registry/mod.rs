//! The places that a library is published to.

mod folder;
mod gitea;
mod lookup;
mod packagist;
mod server;

use std::fmt;
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use php_aot_config::Login;
use php_aot_registry_client::host;
use php_aot_support::Failure;

use self::server::Server;
use crate::Library;
use crate::edition::Edition;

pub struct Registry(Kind);

enum Kind {
    Packagist(Server),
    Gitea(Server),
    Folder(PathBuf),
}

pub struct Publication<'a> {
    pub registry: &'a Registry,
    /// Where a folder is served.
    pub base_url: Option<&'a str>,
    /// Make every check, and change nothing in the registry.
    pub dry_run: bool,
}

impl Library<'_> {
    pub fn publish(&self, publication: &Publication) -> Result<()> {
        let Publication { registry, base_url, dry_run } = *publication;
        ensure!(
            base_url.is_none() || matches!(registry.0, Kind::Folder(_)),
            "--base-url is for a registry that is a folder, which {registry} is not"
        );
        let edition = &Edition::of(self)?;
        match &registry.0 {
            Kind::Packagist(server) => packagist::publish(self, edition, server, dry_run)?,
            Kind::Gitea(server) => gitea::publish(self, edition, server, dry_run)?,
            Kind::Folder(path) => folder::publish(self, edition, path, publication)?,
        }
        if dry_run {
            self.reporter
                .status("Checked", &format!("{edition}, which a real run would publish to {registry}"));
        } else {
            self.reporter.status("Published", &format!("{edition} to {registry}"));
        }
        Ok(())
    }
}

impl Registry {
    /// What its credentials are kept under in `auth.json`.
    pub fn host(&self) -> Result<String> {
        match &self.0 {
            Kind::Packagist(server) | Kind::Gitea(server) => Ok(host(&server.url)),
            Kind::Folder(_) => bail!("{self} is a folder, which has no login"),
        }
    }

    /// The entry of `auth.json` that makes php-aot and Composer send what this registry expects.
    pub fn login(&self, username: Option<String>, token: &str) -> Result<Login> {
        let token = token.trim_start_matches('\u{feff}').trim().to_owned();
        ensure!(
            !token.is_empty() && token.bytes().all(|byte| byte.is_ascii_graphic()),
            Failure::new("the token is empty, or has a space or a character that no token has")
                .with_hint("copy it again from your account on the registry")
        );
        Ok(match (&self.0, username) {
            (Kind::Packagist(_), Some(username)) => Login::Bearer(format!("{username}:{token}")),
            (Kind::Packagist(_), None) => {
                bail!(
                    Failure::new("Packagist needs the name of the token's owner")
                        .with_hint("pass --username")
                )
            }
            (_, Some(username)) => Login::Basic { username, password: token },
            (_, None) => Login::Bearer(token),
        })
    }
}

impl fmt::Display for Registry {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Kind::Packagist(server) | Kind::Gitea(server) => server.fmt(formatter),
            Kind::Folder(path) => path.display().fmt(formatter),
        }
    }
}
