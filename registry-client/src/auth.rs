//! Credentials, each for one host.

use std::collections::HashMap;
use std::path::Path;
use std::sync::RwLock;

use anyhow::{Context, Result, anyhow, bail};
use base64::prelude::{BASE64_STANDARD, Engine};
use php_aot_manifest::{Config, Object, composer_home};
use php_aot_support::{files, variable};
use reqwest::Url;
use serde_json::Value;

/// Of two entries for a host in one file, the later kind wins.
pub const CREDENTIAL_KINDS: [&str; 6] =
    ["github-oauth", "gitlab-oauth", "gitlab-token", "http-basic", "bearer", "custom-headers"];

#[derive(Clone)]
pub(crate) enum Credential {
    Basic { username: String, password: String },
    Bearer(String),
    GitHub(String),
    GitLabOauth(String),
    GitLabToken(String),
    Headers(Vec<String>),
}

impl Credential {
    fn parse(kind: &str, entry: &Value) -> Option<Self> {
        let field = |name: &str| entry[name].as_str().map(String::from);
        let token = || entry.as_str().map(String::from).or_else(|| field("token"));
        Some(match kind {
            "http-basic" => Self::Basic { username: field("username")?, password: field("password")? },
            "bearer" => Self::Bearer(token()?),
            "github-oauth" => Self::GitHub(token()?),
            "gitlab-oauth" => Self::GitLabOauth(token()?),
            "gitlab-token" => match field("username") {
                Some(username) => Self::Basic { username, password: token()? },
                None => Self::GitLabToken(token()?),
            },
            _ => Self::Headers(serde_json::from_value(entry.clone()).ok()?),
        })
    }

    /// Header lines, as `Name: value`.
    pub fn headers(&self) -> Vec<String> {
        vec![match self {
            Self::Basic { username, password } => {
                format!("Authorization: Basic {}", BASE64_STANDARD.encode(format!("{username}:{password}")))
            }
            Self::Bearer(token) | Self::GitLabOauth(token) => format!("Authorization: Bearer {token}"),
            Self::GitHub(token) => format!("Authorization: token {token}"),
            Self::GitLabToken(token) => format!("PRIVATE-TOKEN: {token}"),
            Self::Headers(lines) => return lines.clone(),
        }]
    }

    /// The user name and password by which git's HTTP protocol carries this credential, if it can.
    pub fn login(&self) -> Option<(&str, &str)> {
        match self {
            Self::Basic { username, password } => Some((username, password)),
            Self::GitHub(token) => Some(("x-access-token", token)),
            Self::GitLabOauth(token) | Self::GitLabToken(token) => Some(("oauth2", token)),
            Self::Bearer(_) | Self::Headers(_) => None,
        }
    }
}

/// Credentials by host, with the port where it is not the scheme's own.
pub(crate) struct Credentials(RwLock<HashMap<String, Credential>>);

impl Credentials {
    pub fn load(config: &Config, project: &Path) -> Result<Self> {
        let mut by_host = HashMap::new();
        let mut add = |source: &str, entries: &Object| -> Result<()> {
            for kind in CREDENTIAL_KINDS {
                for (host, entry) in entries.get(kind).and_then(Value::as_object).into_iter().flatten() {
                    let Some(credential) = Credential::parse(kind, entry) else {
                        bail!("{source}: the `{kind}` entry for {host} is incomplete or of the wrong type");
                    };
                    by_host.insert(host.to_lowercase(), credential);
                }
            }
            Ok(())
        };
        add("the `config` settings", &config.values)?;
        for folder in composer_home().as_deref().into_iter().chain([project]) {
            let path = folder.join("auth.json");
            if let Some(json) = files::read_if_present(&path)? {
                let source = path.display().to_string();
                add(&source, &parse(&json).with_context(|| format!("cannot read {source}"))?)?;
            }
        }
        if let Some(json) = variable("COMPOSER_AUTH") {
            add("COMPOSER_AUTH", &parse(json.as_bytes()).context("cannot read COMPOSER_AUTH")?)?;
        }
        Ok(Self(RwLock::new(by_host)))
    }

    /// Moves a user name and password out of `url`. They then serve its whole host, as in Composer.
    pub fn take_from(&self, url: &mut Url) {
        if url.username().is_empty() && url.password().is_none() {
            return;
        }
        let decode = |text| percent_encoding::percent_decode_str(text).decode_utf8_lossy().into_owned();
        let (username, password) = (decode(url.username()), decode(url.password().unwrap_or_default()));
        let _ = (url.set_username(""), url.set_password(None));
        self.0.write().expect("no writer panics").insert(host(url), Credential::Basic { username, password });
    }

    pub fn for_url(&self, url: &Url) -> Option<Credential> {
        let (by_host, host) = (self.0.read().expect("no writer panics"), host(url));
        let of_site = || by_host.get("github.com").filter(|_| host == "api.github.com");
        by_host.get(&host).or_else(of_site).cloned()
    }
}

/// Errors give only a position, since the parser's own would quote secrets.
fn parse(json: &[u8]) -> Result<Object> {
    serde_json::from_slice(json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(json))
        .map_err(|error| anyhow!("not a JSON object (line {}, column {})", error.line(), error.column()))
}

/// What the credentials for `url` are kept under.
pub fn host(url: &Url) -> String {
    let name = url.host_str().unwrap_or_default();
    url.port().map_or_else(|| name.to_owned(), |port| format!("{name}:{port}"))
}

/// `url` as it may be stored: without a password, or a token in place of the user name.
pub fn without_credentials(url: &str) -> String {
    let Some((scheme, rest)) = url.split_once("://") else { return url.into() };
    let authority = rest.split('/').next().unwrap_or(rest);
    match authority.rsplit_once('@') {
        Some((user, _)) if scheme.starts_with("http") || user.contains(':') => {
            format!("{scheme}://{}", &rest[user.len() + 1..])
        }
        _ => url.into(),
    }
}

/// `url` as it may be shown. Signed URLs carry their secret in the query.
pub fn shown(url: &str) -> String {
    without_credentials(url.split('?').next().unwrap_or(url))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secrets_are_cut_from_urls_and_ssh_users_stay() {
        assert_eq!(without_credentials("https://me:p@ss@example.org/a@b"), "https://example.org/a@b");
        assert_eq!(without_credentials("https://token@example.org"), "https://example.org");
        assert_eq!(without_credentials("ssh://git@example.org/a"), "ssh://git@example.org/a");
        assert_eq!(shown("https://example.org/a.zip?token=1"), "https://example.org/a.zip");
    }
}
