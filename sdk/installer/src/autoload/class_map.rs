//! The file of each class that the `classmap` rules reach and, when optimizing, the PSR rules.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, HashSet};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use php_aot_support::{Failure, Reporter, files};
use rayon::prelude::*;

use super::AutoloadReport;
use super::declarations::declared_classes;
use super::rules::Rules;
use super::walk::{Exclusions, Walk};

type Class = Vec<u8>;

#[derive(Default)]
pub(super) struct ClassMap {
    pub files: BTreeMap<Class, PathBuf>,
    /// The files and folders that the map depends on. They are not known if a rule has a wildcard.
    pub sources: Option<Vec<PathBuf>>,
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
        let (mut searches, mut sources) = (Vec::new(), Vec::new());
        for path in &rules.classmap {
            searches.extend(expand(path)?.into_iter().map(|path| (path, Layout::Free)));
        }
        if with_psr_rules {
            let psr4 = rules.psr4.iter().map(|(prefix, folders)| (prefix, Layout::Psr4(prefix), folders));
            let psr0 = rules.psr0.iter().map(|(prefix, folders)| (prefix, Layout::Psr0, folders));
            let mut prefixes: Vec<_> = psr4.chain(psr0).collect();
            prefixes.sort_by(|a, b| b.0.cmp(a.0));
            for (_, layout, folders) in prefixes {
                let (present, absent): (Vec<_>, Vec<_>) = folders.iter().cloned().partition(|it| it.is_dir());
                searches.extend(present.into_iter().map(|folder| (folder, layout)));
                sources.extend(absent);
            }
        }
        let mut map = Self::default();
        if !searches.is_empty() {
            let exclusions = Exclusions::new(&rules.excluded)?;
            let scan = |(start, layout): &(PathBuf, Layout)| {
                let skipped =
                    (!matches!(layout, Layout::Free) && !start.starts_with(vendor)).then_some(vendor);
                let Walk { files, folders } = Walk::of(start, &exclusions, skipped)?;
                Ok((files.into_par_iter().map(ScannedFile::read).collect::<Result<Vec<_>>>()?, folders))
            };
            let scanned: Vec<_> = searches.par_iter().map(scan).collect::<Result<_>>()?;
            let mut claimed = HashSet::new();
            for ((start, layout), (found, folders)) in searches.iter().zip(scanned) {
                sources.extend(folders.into_iter().chain(found.iter().map(|file| file.path.clone())));
                found.into_iter().for_each(|file| map.add(file, start, *layout, &mut claimed));
            }
            map.misplaced.retain(|path, _| !path.starts_with(vendor));
        }
        map.sources = rules.classmap.iter().all(|path| path.exists()).then_some(sources);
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
