//! Requests: redirects, retries, size limits and the cache.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::Once;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use php_aot_manifest::{Config, Project};
use php_aot_support::{Failure, Reporter, files, switch};
use reqwest::blocking::{RequestBuilder, Response};
use reqwest::header::{self, HeaderName, HeaderValue};
use reqwest::{StatusCode, Url};
use serde_json::Value;

use crate::auth::{self, Credentials, shown};
use crate::cache::{Answer, Entry, Validators};
use crate::transport::Transport;

/// The largest metadata file that is accepted, after decompression.
pub const MAX_METADATA_BYTES: u64 = 256 << 20;
/// The largest archive that is downloaded.
pub const MAX_DOWNLOAD_BYTES: u64 = 2 << 30;

const MAX_REDIRECTS: usize = 20;
const RETRY_DELAYS: [Duration; 3] =
    [Duration::from_millis(100), Duration::from_millis(400), Duration::from_millis(1600)];
const LONGEST_RETRY_AFTER: Duration = Duration::from_secs(30);
/// Composer's exit status when the network fails.
const TRANSPORT_EXIT_CODE: u8 = 100;

/// What to fetch: an `http`, `https` or `file` URL, or a path.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub(crate) url: &'a str,
    options: &'a Value,
    form: Option<&'a [(&'a str, &'a str)]>,
}

impl<'a> Request<'a> {
    pub fn new(url: &'a str) -> Self {
        Self { url, options: &Value::Null, form: None }
    }

    /// Applies a repository's `options`, of which `http.header` is read.
    #[must_use]
    pub fn with_options(self, options: &'a Value) -> Self {
        Self { options, ..self }
    }

    /// Makes it a POST, whose answer is not cached.
    #[must_use]
    pub fn with_form(self, form: &'a [(&'a str, &'a str)]) -> Self {
        Self { form: Some(form), ..self }
    }

    pub(crate) fn headers(&self) -> Vec<String> {
        match &self.options["http"]["header"] {
            Value::String(lines) => lines.lines().map(String::from).collect(),
            lines => serde_json::from_value(lines.clone()).unwrap_or_default(),
        }
    }
}

/// A failure that may not happen again.
#[derive(Debug)]
struct Transient {
    reason: String,
    retry_after: Option<Duration>,
}

impl Transient {
    fn because(error: impl Into<anyhow::Error>) -> anyhow::Error {
        Self { reason: error.into().root_cause().to_string(), retry_after: None }.into()
    }
}

impl std::fmt::Display for Transient {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.reason)
    }
}

impl std::error::Error for Transient {}

/// Cheap to make, and shared between threads.
pub struct Client<'a> {
    pub(crate) reporter: &'a dyn Reporter,
    pub(crate) credentials: Credentials,
    pub(crate) transport: Transport,
    root: PathBuf,
    offline: bool,
    secure_http: bool,
    stale_warning: Once,
}

impl<'a> Client<'a> {
    pub fn for_project(project: &Project, reporter: &'a dyn Reporter) -> Result<Self> {
        Self::new(&project.config, &project.root, reporter)
    }

    /// `root` holds an `auth.json`, if any, and is where relative paths start.
    pub fn new(config: &Config, root: &Path, reporter: &'a dyn Reporter) -> Result<Self> {
        Ok(Self {
            reporter,
            credentials: Credentials::load(config, root)?,
            transport: Transport::new(config, root),
            root: root.to_owned(),
            offline: switch("COMPOSER_DISABLE_NETWORK"),
            secure_http: config.flag("secure-http", true) && !config.flag("disable-tls", false),
            stale_warning: Once::new(),
        })
    }

    /// With `offline`, every answer comes from the cache.
    #[must_use]
    pub fn offline(self, offline: bool) -> Self {
        Self { offline: self.offline || offline, ..self }
    }

    pub fn is_offline(&self) -> bool {
        self.offline
    }

    /// The file or folder that `url` names, unless it is on another machine.
    pub fn local_path(&self, url: &str) -> Option<PathBuf> {
        match url.strip_prefix("file://") {
            Some(path) => Some(self.root.join(path)),
            None => (!url.contains("://")).then(|| self.root.join(url)),
        }
    }

    /// A metadata file, or `None` if there is no such file. The server is asked only whether the
    /// cached copy is current, and that copy also serves when the server is down.
    pub fn get(&self, request: Request) -> Result<Option<Vec<u8>>> {
        if let Some(path) = self.local_path(request.url) {
            let length = path.metadata().map_or(0, |file| file.len());
            ensure!(length <= MAX_METADATA_BYTES, "{} is {}", path.display(), too_large(MAX_METADATA_BYTES));
            return files::read_if_present(&path);
        }
        let entry = request.form.is_none().then(|| Entry::of(request.url)).transpose()?;
        let cached = entry.as_ref().and_then(Entry::load);
        if self.offline {
            return cached.map(|answer| answer.body).ok_or_else(|| not_cached(request.url));
        }
        let validators = cached.as_ref().map(|answer| &answer.validators);
        match (self.retrying(request.url, || self.ask(request, validators)), cached) {
            (Ok(Some(answer)), _) => {
                if let Some(Err(error)) = entry.map(|entry| entry.store(&answer)) {
                    self.reporter.detail("Uncached", &format!("{error:#}"));
                }
                Ok(answer.body)
            }
            (Ok(None), cached) => Ok(cached.and_then(|answer| answer.body)),
            (Err(error), Some(answer)) if error.is::<Transient>() => {
                let warning = format!("cannot fetch {} ({error}); using the cache", shown(request.url));
                self.stale_warning.call_once(|| self.reporter.warn(&warning));
                Ok(answer.body)
            }
            (Err(error), _) => Err(failure(request.url, &error)),
        }
    }

    /// Writes a remote archive into `file`, and leaves that at its start.
    pub fn download(&self, request: Request, file: &mut File) -> Result<()> {
        if self.offline {
            return Err(not_cached(request.url));
        }
        let attempt = || {
            let response = self.send(request, None)?;
            ensure!(response.status().is_success(), "the server answers {}", response.status());
            file.rewind()?;
            file.set_len(0)?;
            copy_body(response, file, MAX_DOWNLOAD_BYTES)?;
            Ok(file.rewind()?)
        };
        self.retrying(request.url, attempt).map_err(|error| failure(request.url, &error))
    }

    /// Gives `None` if the copy with these `validators` is current.
    fn ask(&self, request: Request, validators: Option<&Validators>) -> Result<Option<Answer>> {
        let response = self.send(request, validators)?;
        let text = |name| Some(response.headers().get(name)?.to_str().ok()?.to_owned());
        let received = Validators { last_modified: text(header::LAST_MODIFIED), etag: text(header::ETAG) };
        let status = response.status();
        // Reading even an unwanted body frees the connection for the next request.
        let mut body = Vec::new();
        copy_body(response, &mut body, MAX_METADATA_BYTES)?;
        match status {
            StatusCode::NOT_MODIFIED if validators.is_some() => Ok(None),
            StatusCode::NOT_FOUND => Ok(Some(Answer { validators: Validators::default(), body: None })),
            _ if status.is_success() => Ok(Some(Answer { validators: received, body: Some(body) })),
            _ => bail!("the server answers {status}"),
        }
    }

    fn retrying<T>(&self, url: &str, mut attempt: impl FnMut() -> Result<T>) -> Result<T> {
        for delay in RETRY_DELAYS {
            let result = attempt();
            let Some(transient) = result.as_ref().err().and_then(|error| error.downcast_ref::<Transient>())
            else {
                return result;
            };
            self.reporter.detail("Retrying", &format!("{} ({transient})", shown(url)));
            std::thread::sleep(transient.retry_after.unwrap_or(delay).min(LONGEST_RETRY_AFTER));
        }
        attempt()
    }

    /// Follows redirects itself, so that each host gets its own credentials and no other's.
    fn send(&self, request: Request, validators: Option<&Validators>) -> Result<Response> {
        let mut first = Url::parse(request.url).context("the URL is malformed")?;
        self.credentials.take_from(&mut first);
        let (mut url, mut form) = (first.clone(), request.form);
        for _ in 0..MAX_REDIRECTS {
            ensure!(["http", "https"].contains(&url.scheme()), "`{}` URLs are not supported", url.scheme());
            self.check_security(url.as_str())?;
            let downgraded = first.scheme() == "https" && url.scheme() == "http";
            let credential = self.credentials.for_url(&url).filter(|_| !downgraded);
            let mut lines = credential.as_ref().map_or_else(Vec::new, auth::Credential::headers);
            if url.origin() == first.origin() {
                lines.extend(request.headers());
            }
            let response = self.send_once(&url, form, &lines, validators)?;
            let status = response.status();
            let location = response.headers().get(header::LOCATION).filter(|_| status.is_redirection());
            let Some(location) = location else { return judge(response, &url, credential.is_some()) };
            url =
                url.join(&String::from_utf8_lossy(location.as_bytes())).context("a redirect is malformed")?;
            form = form.filter(|_| matches!(status.as_u16(), 307 | 308));
        }
        bail!("more than {MAX_REDIRECTS} redirects")
    }

    fn send_once(
        &self,
        url: &Url,
        form: Option<&[(&str, &str)]>,
        header_lines: &[String],
        validators: Option<&Validators>,
    ) -> Result<Response> {
        let client = self.transport.client_for(url)?;
        let mut builder = match form {
            Some(form) => client.post(url.clone()).form(form),
            None => client.get(url.clone()),
        };
        if let Some(etag) = validators.and_then(|known| known.etag.as_ref()) {
            builder = builder.header(header::IF_NONE_MATCH, etag);
        }
        if let Some(date) = validators.and_then(|known| known.last_modified.as_ref()) {
            builder = builder.header(header::IF_MODIFIED_SINCE, date);
        }
        self.reporter.detail("Fetching", &shown(url.as_str()));
        transmit(builder, header_lines)
    }

    pub(crate) fn check_security(&self, url: &str) -> Result<()> {
        let scheme = url.split_once("://").map_or("", |(scheme, _)| scheme).to_lowercase();
        if self.secure_http && ["http", "git"].contains(&scheme.as_str()) {
            let failure = Failure::new(format!("`secure-http` forbids the unencrypted {}", shown(url)));
            return Err(failure.with_hint("use https, or run `php-aot config secure-http false`").into());
        }
        Ok(())
    }
}

pub(crate) fn transmit(mut builder: RequestBuilder, header_lines: &[String]) -> Result<Response> {
    for line in header_lines {
        let (name, value) = parse_header(line).context("a configured header or token is malformed")?;
        builder = builder.header(name, value);
    }
    builder.send().map_err(|error| {
        let cause = anyhow!(error.without_url()).root_cause().to_string();
        if cause.contains("certificate") {
            Failure::new(cause)
                .with_hint("name a private authority's certificate in the `cafile` setting")
                .into()
        } else {
            Transient::because(anyhow!(cause))
        }
    })
}

fn parse_header(line: &str) -> Option<(HeaderName, HeaderValue)> {
    let (name, value) = line.split_once(':')?;
    let mut value = HeaderValue::from_str(value.trim()).ok()?;
    value.set_sensitive(true);
    Some((name.trim().parse().ok()?, value))
}

/// Turns the statuses that mean the same for every request into errors.
fn judge(response: Response, url: &Url, had_credentials: bool) -> Result<Response> {
    let reason = format!("the server answers {}", response.status());
    match response.status().as_u16() {
        401 | 403 => {
            let host = auth::host(url);
            let hint = if had_credentials {
                format!("the credentials for {host} were refused; check auth.json and COMPOSER_AUTH")
            } else {
                format!("add credentials with `php-aot config --global http-basic.{host} USER PASSWORD`")
            };
            Err(Failure::new(reason).with_hint(hint).into())
        }
        408 | 423 | 425 | 429 | 500 | 502 | 503 | 504 | 507 | 510 => {
            let seconds = || response.headers().get(header::RETRY_AFTER)?.to_str().ok()?.parse().ok();
            Err(Transient { reason, retry_after: seconds().map(Duration::from_secs) }.into())
        }
        _ => Ok(response),
    }
}

/// A failure to read is the network's and is worth a retry; one to write is the disk's.
fn copy_body(mut response: Response, sink: &mut impl Write, limit: u64) -> Result<()> {
    ensure!(response.content_length().unwrap_or(0) <= limit, "it is {}", too_large(limit));
    let (mut buffer, mut total) = (vec![0; 64 << 10], 0);
    loop {
        let count = match response.read(&mut buffer) {
            Ok(0) => return Ok(()),
            Ok(count) => count,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            Err(error) => {
                let cause = anyhow!(error).root_cause().to_string();
                return Err(Transient::because(anyhow!("the download was cut off: {cause}")));
            }
        };
        total += count as u64;
        ensure!(total <= limit, "it is {}", too_large(limit));
        sink.write_all(&buffer[..count])?;
    }
}

fn too_large(limit: u64) -> String {
    format!("larger than the limit of {} MiB", limit >> 20)
}

fn failure(url: &str, error: &anyhow::Error) -> anyhow::Error {
    network_failure(&format!("cannot fetch {}", shown(url)), error)
}

pub(crate) fn network_failure(attempt: &str, error: &anyhow::Error) -> anyhow::Error {
    let hints = error.downcast_ref::<Failure>().map(|failure| failure.hints.clone()).unwrap_or_default();
    Failure { message: format!("{attempt}: {error:#}"), hints, exit_code: TRANSPORT_EXIT_CODE }.into()
}

pub(crate) fn not_cached(url: &str) -> anyhow::Error {
    Failure::new(format!("{} is not in the cache, and the network is off", shown(url)))
        .with_hint("run once without --offline and COMPOSER_DISABLE_NETWORK")
        .with_exit_code(TRANSPORT_EXIT_CODE)
        .into()
}
