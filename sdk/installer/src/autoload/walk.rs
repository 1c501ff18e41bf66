//! Finds the PHP files that an autoload rule reaches.

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::Result;
use php_aot_support::files;
use regex::bytes::Regex;
use walkdir::WalkDir;

pub(super) struct Walk {
    /// Each with its real path.
    pub files: Vec<(PathBuf, PathBuf)>,
    /// Those that were listed, and the links that could not be followed.
    pub folders: Vec<PathBuf>,
}

impl Walk {
    /// What is at or below `start`. Hidden files are left out.
    pub fn of(start: &Path, exclusions: &Exclusions, skipped: Option<&Path>) -> Result<Self> {
        let (mut files, mut folders) = (Vec::new(), Vec::new());
        // The real paths of the folders above the current entry.
        let mut above: Vec<PathBuf> = Vec::new();
        let mut walk = WalkDir::new(start).follow_links(true).sort_by_file_name().into_iter();
        while let Some(entry) = walk.next() {
            let entry = match entry {
                Ok(entry) => entry,
                // A link that leads nowhere, or back up, holds no class.
                Err(error) if error.path().is_some_and(Path::is_symlink) => {
                    folders.extend(error.path().map(PathBuf::from));
                    continue;
                }
                Err(error) => return Err(error.into()),
            };
            above.truncate(entry.depth());
            let real = match above.last() {
                Some(parent) if !entry.path_is_symlink() => parent.join(entry.file_name()),
                _ => fs_err::canonicalize(entry.path())?,
            };
            let path = entry.path();
            let is_hidden = entry.depth() > 0 && entry.file_name().as_bytes().starts_with(b".");
            let is_wanted =
                !is_hidden && Some(path) != skipped && !exclusions.cover(path) && !exclusions.cover(&real);
            let is_source = path.extension().is_some_and(|it| it == "php" || it == "inc" || it == "hh");
            match (entry.file_type().is_dir(), is_wanted) {
                (true, true) => {
                    above.push(real);
                    folders.push(entry.into_path());
                }
                (true, false) => walk.skip_current_dir(),
                (false, true) if is_source && entry.file_type().is_file() => {
                    files.push((entry.into_path(), real))
                }
                (false, _) => {}
            }
        }
        Ok(Self { files, folders })
    }
}

/// The `exclude-from-classmap` rules. Most have no wildcard, and need no regular expression.
pub(super) struct Exclusions {
    paths: Vec<Vec<u8>>,
    patterns: Option<Regex>,
}

impl Exclusions {
    pub fn new(rules: &[(PathBuf, String)]) -> Result<Self> {
        let (mut paths, mut patterns) = (Vec::new(), Vec::new());
        for (folder, pattern) in rules {
            let Ok(folder) = folder.canonicalize() else { continue };
            let path = files::normalize(&folder.join(pattern.replace('\\', "/").trim_matches('/')));
            if pattern.contains('*') {
                let escaped = regex::escape(&path.to_string_lossy());
                patterns.push(escaped.replace(r"\*\*", ".+").replace(r"\*", "[^/]+"));
            } else {
                paths.push(path.into_os_string().into_encoded_bytes());
            }
        }
        let any = (!patterns.is_empty()).then(|| Regex::new(&format!("^(?:{})(?:$|/)", patterns.join("|"))));
        Ok(Self { paths, patterns: any.transpose()? })
    }

    fn cover(&self, path: &Path) -> bool {
        let path = path.as_os_str().as_bytes();
        self.paths
            .iter()
            .any(|excluded| matches!(path.strip_prefix(excluded.as_slice()), Some([] | [b'/', ..])))
            || self.patterns.as_ref().is_some_and(|patterns| patterns.is_match(path))
    }
}
