//! Bare copies of git repositories, kept in the cache.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use git2::{
    AutotagOption, Cred, CredentialType, ErrorClass, ErrorCode, FetchOptions, FetchPrune, ProxyOptions,
    RemoteCallbacks, RemoteRedirect, Repository,
};
use php_aot_support::{Failure, files, variable};
use reqwest::Url;

use crate::auth::{Credential, shown};
use crate::client::not_cached;
use crate::{Client, cache_folder, cache_key, without_credentials};

/// Has the remote's branches and tags under their own names, and its default branch as `HEAD`.
/// Other runs wait until it is dropped.
pub struct Mirror {
    pub repository: Repository,
    _lock: fs_err::File,
}

impl Mirror {
    /// The mirror of `url`, brought up to date unless the client is offline.
    pub fn current(client: &Client, url: &str) -> Result<Self> {
        let mirror = Self::open(client, url)?;
        let is_filled = mirror.repository.references()?.next().is_some();
        if !(client.is_offline() && is_filled && local_folder(client, url).is_none()) {
            mirror.fetch(client, url)?;
        }
        Ok(mirror)
    }

    /// The mirror of `url`, fetched only if it lacks the commit with this full hash.
    pub fn containing(client: &Client, url: &str, commit: &str) -> Result<Self> {
        let mirror = Self::open(client, url)?;
        if commit.len() != 40 || mirror.repository.revparse_single(commit).is_err() {
            drop(mirror);
            return Self::current(client, url);
        }
        Ok(mirror)
    }

    fn open(client: &Client, url: &str) -> Result<Self> {
        let identity = local_folder(client, url)
            .map_or_else(|| without_credentials(url), |folder| folder.display().to_string());
        let mirrors = cache_folder()?.join("git-v1");
        fs_err::create_dir_all(&mirrors)?;
        let path = mirrors.join(cache_key(&identity));
        let lock = fs_err::File::create(path.with_extension("lock"))?;
        lock.file().lock()?;
        // A fetch that was killed may have left git's own lock files behind.
        if path.join(UNFINISHED).exists() {
            files::remove(&path)?;
        }
        let repository = Repository::open_bare(&path).or_else(|_| -> Result<_> {
            files::remove(&path)?;
            Ok(Repository::init_bare(&path)?)
        })?;
        Ok(Self { repository, _lock: lock })
    }

    fn fetch(&self, client: &Client, url: &str) -> Result<()> {
        let (mut location, mut credential) = (url.to_owned(), None);
        if let Some(folder) = local_folder(client, url) {
            location = folder.display().to_string();
        } else if client.is_offline() {
            return Err(not_cached(url));
        } else if let Some(mut parsed) = Url::parse(url).ok().filter(|url| url.scheme().starts_with("http")) {
            client.credentials.take_from(&mut parsed);
            credential = client.credentials.for_url(&parsed);
            location = parsed.into();
        }
        client.check_security(url)?;
        client.reporter.detail("Fetching", &shown(url));
        if location.starts_with("https:") {
            trust_authorities(client)?;
        }

        let marker = self.repository.path().join(UNFINISHED);
        fs_err::write(&marker, "")?;
        let fetched = self.fetch_from(&location, credential.as_ref());
        fs_err::remove_file(marker)?;
        fetched.map_err(|error| {
            let hint = match (error.code(), error.class()) {
                (ErrorCode::Certificate, ErrorClass::Ssh) => {
                    "connect once with `ssh`, to check and store its key"
                }
                _ => "check the URL, and that auth.json, git's credential helper or ssh-agent gives access",
            };
            Failure::new(format!("cannot fetch {}: {}", shown(url), error.message())).with_hint(hint).into()
        })
    }

    fn fetch_from(&self, location: &str, credential: Option<&Credential>) -> Result<(), git2::Error> {
        let mut logins = Logins { credential, attempts: 0 };
        let mut callbacks = RemoteCallbacks::new();
        callbacks.credentials(move |url, user, allowed| logins.next(url, user, allowed));
        let mut proxy = ProxyOptions::new();
        proxy.auto();
        let headers = credential.filter(|known| known.login().is_none()).map(Credential::headers);
        let mut options = FetchOptions::new();
        options
            .remote_callbacks(callbacks)
            .proxy_options(proxy)
            // libgit2 would offer this host's credentials to the other.
            .follow_redirects(RemoteRedirect::None)
            .custom_headers(&headers.iter().flatten().map(String::as_str).collect::<Vec<_>>())
            .download_tags(AutotagOption::None)
            .prune(FetchPrune::On);
        let mut remote = self.repository.remote_anonymous(location)?;
        remote.fetch(
            &["+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*"],
            Some(&mut options),
            None,
        )?;
        if let Ok(branch) = remote.default_branch() {
            self.repository.reference_symbolic("HEAD", &String::from_utf8_lossy(&branch), true, "")?;
        }
        Ok(())
    }
}

const UNFINISHED: &str = "unfinished-fetch";

/// `host:path` is SSH's short form, not a folder.
fn local_folder(client: &Client, url: &str) -> Option<PathBuf> {
    let is_ssh = !url.contains("://") && url.split('/').next().is_some_and(|start| start.contains(':'));
    client.local_path(url).filter(|_| !is_ssh).map(|path| files::normalize(&path))
}

#[expect(unsafe_code, reason = "libgit2 takes certificates only as a setting of the process")]
fn trust_authorities(client: &Client) -> Result<()> {
    static TRUSTED: std::sync::OnceLock<Result<(), git2::Error>> = std::sync::OnceLock::new();
    let transport = &client.transport;
    // SAFETY: every HTTPS fetch passes here first, so none is under way while the setting changes.
    let trusted = TRUSTED.get_or_init(|| unsafe {
        transport.ca_file.as_deref().map_or(Ok(()), |file| git2::opts::set_ssl_cert_file(file))?;
        transport.ca_folder.as_deref().map_or(Ok(()), |folder| git2::opts::set_ssl_cert_dir(folder))
    });
    trusted.as_ref().copied().map_err(|error| anyhow!("cannot use `cafile` or `capath`: {}", error.message()))
}

/// libgit2 asks again after each refusal, so each way of logging in is offered once.
struct Logins<'a> {
    credential: Option<&'a Credential>,
    attempts: usize,
}

impl Logins<'_> {
    fn next(&mut self, url: &str, user: Option<&str>, allowed: CredentialType) -> Result<Cred, git2::Error> {
        if allowed.contains(CredentialType::USERNAME) {
            return Cred::username("git");
        }
        let attempt = self.attempts;
        self.attempts += 1;
        let refused = || git2::Error::from_str("access was refused");
        if allowed.contains(CredentialType::SSH_KEY) {
            let user = user.unwrap_or("git");
            let agent = variable("SSH_AUTH_SOCK").map(|_| Cred::ssh_key_from_agent(user));
            let folder = std::env::home_dir().unwrap_or_default().join(".ssh");
            let keys = ["id_ed25519", "id_ecdsa", "id_rsa"].map(|name| folder.join(name));
            let from_files =
                keys.iter().filter(|key| key.exists()).map(|key| Cred::ssh_key(user, None, key, None));
            return agent.into_iter().chain(from_files).nth(attempt).unwrap_or_else(|| Err(refused()));
        }
        match (attempt, self.credential.and_then(Credential::login)) {
            (0, Some((user, password))) => Cred::userpass_plaintext(user, password),
            (0, None) => {
                Cred::credential_helper(&git2::Config::open_default()?, url, user).map_err(|_| refused())
            }
            _ => Err(refused()),
        }
    }
}
