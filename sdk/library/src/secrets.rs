//! Credentials in a manifest, which must not be published with it.

use php_aot_manifest::Manifest;
use php_aot_registry_client::{CREDENTIAL_KINDS, without_credentials};
use serde_json::Value;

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
