//! The entries of `auth.json` that `login` writes and `logout` removes.

use std::path::PathBuf;

use anyhow::Result;
use php_aot_manifest::Document;
use php_aot_support::files;
use serde_json::json;

use crate::{Settings, parse_secrets};

const BEARER: &str = "bearer";
const BASIC: &str = "http-basic";

pub enum Login {
    Bearer(String),
    Basic { username: String, password: String },
}

impl Settings {
    /// Gives the file that now has the login.
    pub fn log_in(&self, host: &str, login: Login) -> Result<PathBuf> {
        let mut credentials = self.credentials()?;
        parse_secrets(&credentials)?;
        match login {
            Login::Bearer(token) => credentials.set(&[BEARER, host], token.into())?,
            Login::Basic { username, password } => {
                // An old token would win over the new password.
                credentials.remove(&[BEARER, host])?;
                credentials.set(&[BASIC, host], json!({"username": username, "password": password}))?;
            }
        }
        write_privately(credentials)
    }

    /// Gives the file that had a login for `host`, if it had one.
    pub fn log_out(&self, host: &str) -> Result<Option<PathBuf>> {
        let mut credentials = self.credentials()?;
        let before = parse_secrets(&credentials)?;
        [BEARER, BASIC].into_iter().try_for_each(|kind| credentials.remove(&[kind, host]))?;
        (parse_secrets(&credentials)? != before).then(|| write_privately(credentials)).transpose()
    }
}

/// A link to the file stays a link, but wider permissions do not stay.
fn write_privately(credentials: Document) -> Result<PathBuf> {
    let file = credentials.path.canonicalize().unwrap_or(credentials.path);
    files::write_with_mode(&file, credentials.text.as_bytes(), 0o600)?;
    Ok(file)
}
