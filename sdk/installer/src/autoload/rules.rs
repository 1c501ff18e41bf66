//! The autoload rules of the project and its packages, merged, with absolute paths.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use indexmap::IndexMap;
use md5::{Digest, Md5};
use php_aot_manifest::{Autoload, Project};
use php_aot_package::Package;
use php_aot_support::files;

use crate::installed::{own_folder, target_dir};

/// Folders by namespace prefix, the project's first.
pub(super) type Prefixes = BTreeMap<String, Vec<PathBuf>>;

#[derive(Debug, Default)]
pub(super) struct Rules {
    pub psr4: Prefixes,
    pub psr0: Prefixes,
    /// The project's first. Paths may have wildcards.
    pub classmap: Vec<PathBuf>,
    /// Folders of packages, each with a pattern of `exclude-from-classmap`.
    pub excluded: Vec<(PathBuf, String)>,
    /// The project's last, each under the key by which every autoloader in a process knows it.
    pub files: IndexMap<String, PathBuf>,
    pub include_paths: Vec<PathBuf>,
}

/// One set of rules, and whose it is.
struct Source<'a> {
    package: &'a Package,
    folder: PathBuf,
    target_dir: &'a str,
    rules: Autoload,
    /// Only the project's absolute paths are taken as such.
    is_root: bool,
}

impl Source<'_> {
    fn path(&self, written: &str) -> PathBuf {
        files::normalize(&self.folder.join(if self.is_root {
            written
        } else {
            written.trim_start_matches('/')
        }))
    }

    /// Paths of files start below the `target-dir`, unless they spell it out.
    fn below_target_dir(&self, written: &str) -> String {
        if self.target_dir.is_empty() || self.path(written).exists() {
            written.into()
        } else {
            format!("{}/{written}", self.target_dir)
        }
    }
}

impl Rules {
    /// `packages` has dependencies before their dependents.
    pub fn gather(project: &Project, root: &Package, packages: &[&Package], dev: bool) -> Result<Self> {
        let (vendor, manifest) = (project.vendor_dir(), &project.manifest.package);
        let mut sources = Vec::new();
        for &package in packages {
            if let Some(folder) = own_folder(&vendor, package) {
                sources.push(Source {
                    package,
                    folder,
                    target_dir: target_dir(package),
                    rules: package.autoload()?,
                    is_root: false,
                });
            }
        }
        let of_root = [Some(&manifest.autoload), dev.then_some(&manifest.autoload_dev)].into_iter().flatten();
        let of_root: Vec<_> = of_root
            .map(|rules| Source {
                package: root,
                folder: project.root.clone(),
                target_dir: "",
                rules: rules.clone(),
                is_root: true,
            })
            .collect();

        let mut merged = Self::default();
        for source in of_root.iter().chain(sources.iter().rev()) {
            merged.add_lookups(source)?;
        }
        for source in sources.iter().chain(&of_root) {
            for file in source.rules.files.iter().map(|file| source.below_target_dir(file)) {
                let key = Md5::digest(format!("{}:{file}", source.package.name));
                merged.files.insert(format!("{key:x}"), source.path(&file));
            }
        }
        for source in of_root.iter().take(1).chain(&sources) {
            merged.include_paths.extend(source.package.texts("include-path").map(|path| source.path(path)));
        }
        Ok(merged)
    }

    fn add_lookups(&mut self, source: &Source) -> Result<()> {
        let Source { package, rules, .. } = source;
        for (written, merged) in [(&rules.psr4, &mut self.psr4), (&rules.psr0, &mut self.psr0)] {
            for (prefix, folders) in written {
                let folders = folders.as_slice().iter().map(|folder| source.path(folder));
                merged.entry(prefix.trim_start_matches('\\').into()).or_default().extend(folders);
            }
        }
        for prefix in rules.psr4.keys() {
            let is_namespace = prefix.is_empty() || prefix.ends_with('\\');
            ensure!(is_namespace, "the psr-4 prefix {prefix:?} of {} must end in a backslash", package.name);
        }
        let paths = rules.classmap.iter().map(|path| source.path(&source.below_target_dir(path)));
        self.classmap.extend(paths);
        let patterns = rules.exclude_from_classmap.iter().map(|pattern| source.below_target_dir(pattern));
        self.excluded.extend(patterns.map(|pattern| (source.folder.clone(), pattern)));
        Ok(())
    }
}
