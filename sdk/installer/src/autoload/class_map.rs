//! The file of each class that the `classmap` rules reach and, when optimizing, the PSR rules.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, HashSet};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use php_aot_support::{Failure, Reporter, files};
use rayon::prelude::*;
use regex::bytes::Regex;
use walkdir::WalkDir;

use super::AutoloadReport;
use super::declarations::declared_classes;
use super::rules::Rules;

type Class = Vec<u8>;

#[derive(Default)]
pub(super) struct ClassMap {
    pub files: BTreeMap<Class, PathBuf>,
    /// Later files that declare a class again.
    ambiguous: BTreeMap<Class, Vec<PathBuf>>,
    /// The project's files in which no class is where a PSR rule would look for it.
    misplaced: BTreeMap<PathBuf, (&'static str, Vec<Class>)>,
}

#[derive(Clone, Copy)]
enum Layout<'a> {
    Free,
    Psr4(&'a str),
    Psr0,
}

impl Layout<'_> {
    /// Whether the rule would look for `class` in the file at `relative`.
    fn expects(self, class: &[u8], relative: &Path) -> bool {
        let slashed = |name: &[u8], separator| -> Vec<u8> {
            name.iter().map(|&byte| if byte == separator { b'/' } else { byte }).collect()
        };
        let stem = relative.with_extension("");
        let stem = stem.as_os_str().as_bytes();
        match self {
            Self::Free => true,
            Self::Psr4(prefix) => {
                class.strip_prefix(prefix.as_bytes()).is_some_and(|it| slashed(it, b'\\') == stem)
            }
            Self::Psr0 => {
                let (namespace, name) =
                    class.split_at(memchr::memrchr(b'\\', class).map_or(0, |last| last + 1));
                [slashed(namespace, b'\\'), slashed(name, b'_')].concat() == stem
            }
        }
    }
}

struct ScannedFile {
    path: PathBuf,
    /// With links resolved, to know a file that two rules reach.
    real: PathBuf,
    classes: Vec<Class>,
}

impl ClassMap {
    pub fn scan(rules: &Rules, vendor: &Path, with_psr_rules: bool) -> Result<Self> {
        let mut searches = Vec::new();
        for path in &rules.classmap {
            searches.extend(expand(path)?.into_iter().map(|path| (path, Layout::Free)));
        }
        if with_psr_rules {
            let psr4 = rules.psr4.iter().map(|(prefix, folders)| (prefix, Layout::Psr4(prefix), folders));
            let psr0 = rules.psr0.iter().map(|(prefix, folders)| (prefix, Layout::Psr0, folders));
            let mut prefixes: Vec<_> = psr4.chain(psr0).collect();
            prefixes.sort_by(|a, b| b.0.cmp(a.0));
            for (_, layout, folders) in prefixes {
                searches
                    .extend(folders.iter().filter(|it| it.is_dir()).map(|folder| (folder.clone(), layout)));
            }
        }
        let mut map = Self::default();
        if !searches.is_empty() {
            let exclusions = Exclusions::new(&rules.excluded)?;
            let scan = |(start, layout): &(PathBuf, Layout)| {
                let skipped =
                    (!matches!(layout, Layout::Free) && !start.starts_with(vendor)).then_some(vendor);
                source_files(start, &exclusions, skipped)?.into_par_iter().map(ScannedFile::read).collect()
            };
            let scanned: Vec<Vec<ScannedFile>> = searches.par_iter().map(scan).collect::<Result<_>>()?;
            let mut claimed = HashSet::new();
            for ((start, layout), found) in searches.iter().zip(scanned) {
                found.into_iter().for_each(|file| map.add(file, start, *layout, &mut claimed));
            }
            map.misplaced.retain(|path, _| !path.starts_with(vendor));
        }
        map.files
            .insert(b"Composer\\InstalledVersions".into(), vendor.join("composer/InstalledVersions.php"));
        Ok(map)
    }

    fn add(&mut self, file: ScannedFile, start: &Path, layout: Layout, claimed: &mut HashSet<PathBuf>) {
        if file.classes.is_empty() || claimed.contains(&file.real) {
            return;
        }
        let relative = file.path.strip_prefix(start).unwrap_or(&file.path);
        let (expected, others): (Vec<_>, _) =
            file.classes.into_iter().partition(|it| layout.expects(it, relative));
        if expected.is_empty() {
            let standard = if matches!(layout, Layout::Psr0) { "PSR-0" } else { "PSR-4" };
            self.misplaced.insert(file.path, (standard, others));
            return;
        }
        self.misplaced.remove(&file.path);
        claimed.insert(file.real);
        for class in expected {
            match self.files.entry(class) {
                Entry::Vacant(entry) => drop(entry.insert(file.path.clone())),
                Entry::Occupied(first) if *first.get() == file.path || is_test_data(&file.path) => {}
                Entry::Occupied(first) => {
                    self.ambiguous.entry(first.key().clone()).or_default().push(file.path.clone())
                }
            }
        }
    }

    /// Warns of each misplaced or ambiguous class.
    pub fn report(&self, root: &Path, reporter: &dyn Reporter) -> AutoloadReport {
        let shown = |path: &Path| files::relative(root, path).display().to_string();
        let mut misplaced = 0;
        for (path, (standard, classes)) in &self.misplaced {
            for class in classes.iter().map(|class| String::from_utf8_lossy(class)) {
                reporter
                    .warn(&format!("{class} in {} does not follow {standard}, and is left out", shown(path)));
                misplaced += 1;
            }
        }
        for (class, others) in &self.ambiguous {
            let (first, class) = (shown(&self.files[class]), String::from_utf8_lossy(class));
            let others = others.iter().map(|path| shown(path)).collect::<Vec<_>>().join(", ");
            reporter
                .warn(&format!("{class} is ambiguous: it is taken from {first}, and is also in {others}"));
        }
        AutoloadReport { classes: self.files.len(), misplaced, ambiguous: self.ambiguous.len() }
    }
}

impl ScannedFile {
    fn read((path, real): (PathBuf, PathBuf)) -> Result<Self> {
        Ok(Self { classes: declared_classes(&fs_err::read(&path)?), path, real })
    }
}

/// Such folders repeat classes on purpose.
fn is_test_data(path: &Path) -> bool {
    let is_marker =
        |name: &str| matches!(name.trim_end_matches('s'), "test" | "fixture" | "example" | "stub");
    path.iter().any(|name| is_marker(&name.to_string_lossy().to_lowercase()))
}

/// The file or folder of a `classmap` rule, or the folders that its wildcards match.
fn expand(path: &Path) -> Result<Vec<PathBuf>> {
    let written = path.to_string_lossy();
    let found: Vec<_> = if path.exists() {
        vec![path.into()]
    } else {
        let pattern = written.split('*').map(glob::Pattern::escape).collect::<Vec<_>>().join("*");
        glob::glob(&pattern)?.flatten().collect()
    };
    Some(found).filter(|found| !found.is_empty()).with_context(|| {
        Failure::new(format!("a `classmap` rule names {written}, which does not exist"))
            .with_hint("create it, or correct the rule")
    })
}

/// The PHP files at or below `start`, each with its real path. Hidden files are left out.
fn source_files(
    start: &Path,
    exclusions: &Exclusions,
    skipped: Option<&Path>,
) -> Result<Vec<(PathBuf, PathBuf)>> {
    let mut found = Vec::new();
    // The real paths of the folders above the current entry.
    let mut above: Vec<PathBuf> = Vec::new();
    let mut walk = WalkDir::new(start).follow_links(true).sort_by_file_name().into_iter();
    while let Some(entry) = walk.next() {
        let entry = match entry {
            Ok(entry) => entry,
            // A link that leads nowhere, or back up, holds no class.
            Err(error) if error.path().is_some_and(Path::is_symlink) => continue,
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
            (true, true) => above.push(real),
            (true, false) => walk.skip_current_dir(),
            (false, true) if is_source && entry.file_type().is_file() => {
                found.push((entry.into_path(), real))
            }
            (false, _) => {}
        }
    }
    Ok(found)
}

/// The `exclude-from-classmap` rules. Most have no wildcard, and need no regular expression.
struct Exclusions {
    paths: Vec<Vec<u8>>,
    patterns: Option<Regex>,
}

impl Exclusions {
    fn new(rules: &[(PathBuf, String)]) -> Result<Self> {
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
