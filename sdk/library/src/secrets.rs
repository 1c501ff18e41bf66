//! What looks as if it was never meant to be published.

use std::path::Path;

use php_aot_manifest::Manifest;
use php_aot_registry_client::{CREDENTIAL_KINDS, without_credentials};
use serde_json::Value;

const SECRET_NAMES: [&str; 5] = [".env", "auth.json", ".netrc", ".git-credentials", ".htpasswd"];
const KEY_STORES: [&str; 4] = ["p12", "pfx", "ppk", "jks"];
/// As in `.env.example`.
const TEMPLATES: [&str; 4] = ["example", "dist", "sample", "template"];

pub(crate) fn is_secret(path: &Path, content: &[u8]) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    SECRET_NAMES.contains(&name.as_str())
        || KEY_STORES.contains(&extension)
        || (name.starts_with(".env.") && !TEMPLATES.contains(&extension))
        || has_private_key(&String::from_utf8_lossy(content))
}

/// A key in PEM form, also inside a string of JSON or PHP. Code that handles keys has the same first line,
/// but no data on the next.
fn has_private_key(text: &str) -> bool {
    let blocks = text.split("-----BEGIN ").skip(1).filter_map(|block| block.split_once("-----"));
    blocks.filter(|(label, _)| label.contains("PRIVATE KEY")).any(|(_, rest)| {
        let rest = rest.replace(r"\r", "\r").replace(r"\n", "\n");
        rest.starts_with(['\r', '\n']) && rest.trim_start().starts_with(char::is_alphanumeric)
    })
}

/// The key of the manifest that holds a password or a token, if one does.
pub(crate) fn credential_in(manifest: &Manifest) -> Option<String> {
    let holds_any = |entries: &Value| entries.as_object().is_some_and(|hosts| !hosts.is_empty());
    let config = &manifest.package.config;
    let kind = CREDENTIAL_KINDS.into_iter().find(|kind| config.get(*kind).is_some_and(holds_any));
    kind.map(|kind| format!("config.{kind}"))
        .or_else(|| has_login(&manifest.package.repositories).then(|| "repositories".into()))
}

/// In a URL, or in a header among a repository's `options`.
fn has_login(value: &Value) -> bool {
    match value {
        Value::String(text) => {
            let header = text.split_once(':').map(|(name, _)| name.to_lowercase()).unwrap_or_default();
            without_credentials(text) != *text || header == "authorization" || header.ends_with("-token")
        }
        Value::Array(items) => items.iter().any(has_login),
        Value::Object(members) => members.values().any(has_login),
        _ => false,
    }
}
