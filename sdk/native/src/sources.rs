//! The files that `[native]` names.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use php_aot_manifest::Native;
use php_aot_support::{Failure, files};
use walkdir::WalkDir;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    C,
    Cxx,
}

impl Language {
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()? {
            "c" => Some(Self::C),
            "cc" | "cpp" | "cxx" => Some(Self::Cxx),
            _ => None,
        }
    }
}

/// By their paths from `folder`.
pub fn source_files(folder: &Path, settings: &Native) -> Result<BTreeSet<PathBuf>> {
    let mut all = BTreeSet::new();
    for pattern in &settings.sources {
        let matches: Vec<_> = match folder.join(pattern) {
            literal if literal.exists() => vec![literal],
            _ => {
                let absolute = Path::new(&glob::Pattern::escape(&folder.to_string_lossy())).join(pattern);
                let found = glob::glob(&absolute.to_string_lossy())
                    .with_context(|| format!("`{pattern}` in `sources` is no pattern"))?;
                found.collect::<Result<_, _>>()?
            }
        };
        let below: Vec<_> =
            matches.iter().flat_map(|top| WalkDir::new(top).follow_links(true)).collect::<Result<_, _>>()?;
        let mut sources = below
            .iter()
            .filter(|it| it.file_type().is_file() && Language::of(it.path()).is_some())
            .peekable();
        if sources.peek().is_none() {
            let failure =
                Failure::new(format!("`{pattern}` in the native `sources` matches no C or C++ file"));
            bail!(failure.with_hint("those end in .c, .cc, .cpp or .cxx; headers go in `headers`"));
        }
        all.extend(sources.map(|it| files::relative(folder, &files::normalize(it.path()))));
    }
    Ok(all)
}

/// Where the package itself has a header that it names.
pub fn own_header(folder: &Path, settings: &Native, header: &str) -> Option<PathBuf> {
    let folders = [Path::new("")].into_iter().chain(settings.include.iter().map(PathBuf::as_path));
    folders.map(|searched| files::normalize(&folder.join(searched).join(header))).find(|path| path.is_file())
}

/// The sources, the headers beside them or named, and the folders of the crates. A program need not carry these.
pub fn own_files(folder: &Path, settings: &Native) -> Vec<PathBuf> {
    let sources: Vec<_> = source_files(folder, settings)
        .unwrap_or_default()
        .iter()
        .map(|it| files::normalize(&folder.join(it)))
        .collect();
    let searched = settings.include.iter().map(|it| files::normalize(&folder.join(it)));
    let folders: BTreeSet<_> =
        sources.iter().filter_map(|source| source.parent()).map(Path::to_owned).chain(searched).collect();
    let neighbours =
        folders.iter().filter_map(|it| it.read_dir().ok()).flatten().flatten().map(|entry| entry.path());
    let headers = neighbours.filter(|path| {
        path.extension().is_some_and(|it| ["h", "hh", "hpp", "hxx"].iter().any(|known| it == *known))
    });
    let named = settings.headers.iter().filter_map(|header| own_header(folder, settings, header));
    let crates = settings
        .crates
        .iter()
        .map(|it| files::normalize(&folder.join(it)))
        .filter(|it| !folder.starts_with(it));
    headers.chain(named).chain(crates).chain(sources.iter().cloned()).collect()
}
