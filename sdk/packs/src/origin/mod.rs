//! Where source comes from: what the user names, else Debian's archive, else its maker.

mod debian;
mod releases;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use php_aot_manifest::{Config, Object};
use php_aot_registry_client::{Client, Request};
use php_aot_support::{Failure, Reporter, variable};
use sha2::{Digest, Sha256};

use self::debian::Debian;
use self::releases::Release;
pub(crate) use self::releases::{library, php};

#[derive(Clone, Default)]
pub struct UserSource {
    /// A tarball of PHP; or a folder or URL that has the makers' tarballs, under their own names.
    pub place: Option<String>,
    /// Of that tarball of PHP, when it is not the pinned release.
    pub sha256: Option<String>,
}

impl UserSource {
    pub fn from_environment() -> Self {
        Self { place: variable("PHP_AOT_SOURCE"), sha256: None }
    }
}

pub(crate) struct Fetched {
    pub version: String,
    pub tarball: PathBuf,
    /// Debian's changes, as a tarball.
    pub patches: Option<PathBuf>,
}

pub(crate) struct Fetcher<'a> {
    user: &'a UserSource,
    debian: Option<Debian<'a>>,
    folder: &'a Path,
    reporter: &'a dyn Reporter,
}

impl<'a> Fetcher<'a> {
    pub fn new(user: &'a UserSource, folder: &'a Path, reporter: &'a dyn Reporter) -> Self {
        Self { user, debian: Debian::of_this_machine(folder, reporter), folder, reporter }
    }

    pub fn fetch(&self, release: &Release) -> Result<Fetched> {
        let sha256 = self.user.sha256.as_deref().filter(|_| release.is_php()).unwrap_or(release.sha256);
        match self.user.place.as_deref() {
            Some(file) if Path::new(file).is_file() && release.is_php() => self.take(release, file, sha256),
            Some(mirror) if !Path::new(mirror).is_file() => self.take(
                release,
                &format!("{}/{}", mirror.trim_end_matches('/'), release.file_name()),
                sha256,
            ),
            _ => self.fetch_from_elsewhere(release),
        }
    }

    fn fetch_from_elsewhere(&self, release: &Release) -> Result<Fetched> {
        match self.debian.as_ref().map(|debian| debian.fetch(release)) {
            Some(Ok(fetched)) => return Ok(fetched),
            Some(Err(error)) => {
                self.reporter.warn(&format!("apt cannot fetch the source of {}: {error:#}", release.package));
            }
            None => {}
        }
        self.take(release, release.url, release.sha256)
    }

    fn take(&self, release: &Release, url: &str, sha256: &str) -> Result<Fetched> {
        let tarball = self.folder.join(release.file_name());
        self.download(url, &tarball).with_context(|| {
            Failure::new(format!("cannot fetch {}", release.file_name()))
                .with_hint("PHP_AOT_SOURCE names a folder or mirror that has it")
                .with_hint("`php-aot runtime import` takes a pack that was built elsewhere")
        })?;
        let found = format!("{:x}", Sha256::digest(fs_err::read(&tarball)?));
        if !found.eq_ignore_ascii_case(sha256) {
            let shown = php_aot_registry_client::without_credentials(url);
            let mut failure = Failure::new(format!("{shown} has the SHA-256 {found}, not {sha256}"))
                .with_hint(format!("it is damaged, or is not {}", release.url));
            if release.is_php() {
                failure = failure
                    .with_hint("for another release: php-aot runtime install --source FILE --sha256 SUM");
            }
            return Err(failure.into());
        }
        Ok(Fetched { version: release.version.into(), tarball, patches: None })
    }

    fn download(&self, url: &str, destination: &Path) -> Result<()> {
        // The checksum makes plain HTTP as safe as any.
        let config = Config::of_user()?.overlaid(&Object::from_iter([("secure-http".into(), false.into())]));
        let client = Client::new(&config, &std::env::current_dir()?, self.reporter)?;
        if let Some(path) = client.local_path(url) {
            return Ok(fs_err::copy(path, destination).map(drop)?);
        }
        self.reporter.status("Downloading", &php_aot_registry_client::without_credentials(url));
        client.download(Request::new(url), fs_err::File::create(destination)?.file_mut())
    }
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader, Write};
    use std::net::TcpListener;

    use php_aot_support::Silent;

    use super::*;

    const SHA256_OF_ABC: &str = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";

    /// Fetches a release, on a machine with no apt, from a maker who answers with `body`.
    fn fetch_from_maker(body: &'static str) -> Result<String> {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/distributions/php-8.2.0.tar.xz", listener.local_addr().unwrap());
        let maker = std::thread::spawn(move || {
            let stream = listener.accept().unwrap().0;
            let lines = BufReader::new(&stream).lines().map(Result::unwrap);
            let request: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
            write!(&stream, "HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n{body}", body.len()).unwrap();
            request[0].clone()
        });
        let release = Release { url: url.leak(), sha256: SHA256_OF_ABC, ..*php(crate::Series::Php82) };
        let folder = tempfile::tempdir().unwrap();
        let fetcher =
            Fetcher { user: &UserSource::default(), debian: None, folder: folder.path(), reporter: &Silent };
        let fetched = fetcher.fetch(&release);
        assert_eq!(maker.join().unwrap(), "GET /distributions/php-8.2.0.tar.xz HTTP/1.1");
        Ok(std::fs::read_to_string(fetched?.tarball).unwrap())
    }

    #[test]
    fn a_makers_tarball_is_taken_only_with_the_pinned_checksum() {
        assert_eq!(fetch_from_maker("abc").unwrap(), "abc");
        let refusal = fetch_from_maker("abd").unwrap_err().to_string();
        assert!(refusal.ends_with(&format!("not {SHA256_OF_ABC}")), "{refusal}");
    }
}
