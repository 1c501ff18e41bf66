//! Connections: certificates and proxies. Nothing is set up until a request needs it.

use std::path::PathBuf;
use std::sync::OnceLock;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use php_aot_manifest::Config;
use php_aot_support::variable;
use reqwest::blocking::{Client, ClientBuilder};
use reqwest::{Certificate, Url, redirect};

pub(crate) struct Transport {
    pub ca_file: Option<PathBuf>,
    pub ca_folder: Option<PathBuf>,
    plain: OnceLock<Result<Client>>,
    secure: OnceLock<Result<Client>>,
}

impl Transport {
    pub fn new(config: &Config, root: &std::path::Path) -> Self {
        let path = |key| config.text(key).map(|path| root.join(path));
        Self {
            ca_file: path("cafile"),
            ca_folder: path("capath"),
            plain: OnceLock::new(),
            secure: OnceLock::new(),
        }
    }

    /// Reading the system's certificates takes longer than a request to a nearby host, so plain HTTP
    /// has a client without them.
    pub fn client_for(&self, url: &Url) -> Result<&Client> {
        let proxies = ["http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY"];
        let secure_proxy = proxies.into_iter().filter_map(variable).any(|proxy| proxy.starts_with("https:"));
        let client = if url.scheme() == "https" || secure_proxy {
            self.secure.get_or_init(|| Ok(builder().tls_certs_merge(self.authorities()?).build()?))
        } else {
            self.plain.get_or_init(|| Ok(builder().tls_certs_only([]).build()?))
        };
        client.as_ref().map_err(|error| anyhow!("{error:#}"))
    }

    fn authorities(&self) -> Result<Vec<Certificate>> {
        let mut certificates = Vec::new();
        if let Some(path) = &self.ca_file {
            certificates = Certificate::from_pem_bundle(&fs_err::read(path)?).unwrap_or_default();
            ensure!(!certificates.is_empty(), "`cafile` {} holds no PEM certificate", path.display());
        }
        if let Some(folder) = &self.ca_folder {
            for entry in fs_err::read_dir(folder).context("`capath` is not a folder")? {
                let pem = std::fs::read(entry?.path()).unwrap_or_default();
                certificates.extend(Certificate::from_pem_bundle(&pem).unwrap_or_default());
            }
        }
        Ok(certificates)
    }
}

#[expect(deprecated, reason = "the other provider, AWS-LC, adds minutes of C to every installation")]
fn builder() -> ClientBuilder {
    // This fails only where the other client has already done it.
    let _ = rustls::crypto::ring::default_provider().install_default();
    Client::builder()
        .user_agent(concat!("php-aot/", env!("CARGO_PKG_VERSION"), " (like Composer/2.10)"))
        .redirect(redirect::Policy::none())
        .connect_timeout(Duration::from_secs(10))
        .timeout(Duration::from_secs(120))
}
