//! What the files that are not being checked declare.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use php_aot_analysis::Declarations;
use php_aot_manifest::Project;
use php_aot_toolchain::{Bucket, Cache, Key, Stamp};
use walkdir::{DirEntry, WalkDir};

/// Ignored files count, since generated classes are as real as any.
pub fn other_files(project: &Project, checked: &[PathBuf]) -> BTreeSet<PathBuf> {
    let package = &project.manifest.package;
    let (mut tops, mut found) = (vec![project.root.clone(), project.vendor_dir()], BTreeSet::new());
    for rules in [&package.autoload, &package.autoload_dev] {
        let folders = rules.psr4.values().chain(rules.psr0.values()).flat_map(|folders| folders.as_slice());
        let paths = folders.chain(&rules.classmap).chain(&rules.files);
        tops.extend(paths.map(|path| project.root.join(path.trim_start_matches('/'))));
    }
    let target = project.target_dir();
    let is_searched = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !(name.starts_with('.') || name == "node_modules" || entry.path() == target)
    };
    let mut searched = BTreeSet::new();
    // Links are followed one by one, so that each folder is read once and under its real path.
    while let Some(top) = tops.pop() {
        let Ok(top) = top.canonicalize() else { continue };
        let mut is_new =
            |entry: &DirEntry| !entry.file_type().is_dir() || searched.insert(entry.path().to_owned());
        for entry in WalkDir::new(top).into_iter().filter_entry(|it| is_searched(it) && is_new(it)).flatten()
        {
            if entry.path_is_symlink() {
                tops.push(entry.into_path());
            } else if entry.file_type().is_file() && holds_code(entry.path()) {
                found.insert(entry.into_path());
            }
        }
    }
    checked.iter().for_each(|path| _ = found.remove(path));
    found
}

fn holds_code(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "php" || extension == "inc")
}

/// The answer is kept under `place` until one of the files changes.
pub fn declarations(files: &[PathBuf], place: &Key, cache: &Cache) -> Result<Vec<Declarations>> {
    let state = Key::of(files.iter().chain([&std::env::current_exe()?]).map(Stamp::of).collect::<Vec<_>>());
    let stored = cache.load::<(Key, Vec<Declarations>)>(Bucket::Symbols, place);
    if let Some((_, declarations)) = stored.filter(|stored| stored.0 == state) {
        return Ok(declarations);
    }
    let fresh = (state, php_aot_sources::map(files, |source| Ok(declared_by(&source.text)))?);
    cache.store(Bucket::Symbols, place, &fresh)?;
    Ok(fresh.1)
}

pub fn declared_by(source: &[u8]) -> Declarations {
    php_aot_syntax::parse(source)
        .map_or_else(|_| Declarations::guessed(source), |file| Declarations::of(&file))
}
