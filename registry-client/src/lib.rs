//! Talks to package hosts over HTTP and git, with credentials, retries and caches.

mod auth;
mod cache;
mod client;
mod mirror;
mod parallel;
mod transport;
mod upload;

use std::path::PathBuf;

use anyhow::Result;

pub use auth::{CREDENTIAL_KINDS, host, shown, without_credentials};
pub use client::{Client, MAX_DOWNLOAD_BYTES, MAX_METADATA_BYTES, Request};
pub use git2;
pub use mirror::Mirror;
pub use parallel::{connections, in_parallel};
pub use reqwest::{StatusCode, Url};
pub use upload::{Reply, Upload};

/// The folder of everything that is kept from package hosts.
pub fn cache_folder() -> Result<PathBuf> {
    Ok(php_aot_support::home()?.join("packages"))
}

/// The name of the cache entry for `identity`.
pub fn cache_key(identity: &str) -> String {
    blake3::hash(identity.as_bytes()).to_hex()[..32].into()
}
