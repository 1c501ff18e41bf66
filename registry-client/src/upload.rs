//! Requests that change a registry. Each is sent once, and only to the URL that it names.

use std::io::Read;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use php_aot_support::Failure;
use reqwest::{Method, StatusCode, Url, header};
use serde_json::Value;

use crate::auth::shown;
use crate::client::{network_failure, transmit};
use crate::{Client, Request};

const TIME_LIMIT: Duration = Duration::from_secs(3600);
const MAX_REPLY_BYTES: u64 = 64 << 10;

pub enum Upload {
    PutZip(Vec<u8>),
    PostJson(Value),
}

pub struct Reply {
    pub status: StatusCode,
    /// Null unless the body is JSON.
    pub json: Value,
}

impl Client<'_> {
    pub fn has_credentials_for(&self, url: &Url) -> bool {
        self.credentials.for_url(url).is_some()
    }

    /// Any answer but a redirect is a reply, since only the caller knows what its registry means by each.
    pub fn upload(&self, request: Request, upload: Upload) -> Result<Reply> {
        let attempt = format!("cannot send to {}", shown(request.url));
        self.exchange(request, upload).map_err(|error| network_failure(&attempt, &error))
    }

    fn exchange(&self, request: Request, upload: Upload) -> Result<Reply> {
        ensure!(!self.is_offline(), "COMPOSER_DISABLE_NETWORK has turned the network off");
        self.check_security(request.url)?;
        let mut url = Url::parse(request.url).context("the URL is malformed")?;
        self.credentials.take_from(&mut url);
        let mut lines = self.credentials.for_url(&url).map(|known| known.headers()).unwrap_or_default();
        lines.extend(request.headers());

        let (method, kind, body) = match upload {
            Upload::PutZip(bytes) => (Method::PUT, "application/zip", bytes),
            Upload::PostJson(json) => (Method::POST, "application/json", json.to_string().into()),
        };
        let builder = self.transport.client_for(&url)?.request(method, url).timeout(TIME_LIMIT);
        let response = transmit(builder.header(header::CONTENT_TYPE, kind).body(body), &lines)?;
        let status = response.status();
        if let Some(location) = response.headers().get(header::LOCATION).filter(|_| status.is_redirection()) {
            let location = shown(location.to_str().unwrap_or("another URL"));
            bail!(
                Failure::new(format!("the server redirects to {location}"))
                    .with_hint("an upload follows no redirect; if the registry has moved, give its new URL")
            );
        }
        Ok(Reply {
            status,
            json: serde_json::from_reader(response.take(MAX_REPLY_BYTES)).unwrap_or_default(),
        })
    }
}
