//! Which files are compiled: the entry script, the project's own PHP files, what the autoload rules reach
//! in `vendor/`, and what those are seen to include. The other files are carried as data.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context as _, Result};
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use php_aot_manifest::{Autoload, Links, Project};
use php_aot_support::{Failure, files};
use rayon::prelude::*;
use serde::Deserialize;

use crate::Context;
use crate::survey::{Survey, Surveyor};
use crate::tree::Tree;

pub struct Script {
    /// Absolute and real.
    pub path: PathBuf,
    /// The path from the project's folder, or from the lone script's.
    pub name: String,
    pub text: Arc<[u8]>,
    /// The dependency that the file belongs to.
    pub package: Option<String>,
    /// Whether an error in the file fails the build.
    pub is_required: bool,
    pub survey: Survey,
}

pub struct Selection {
    pub entry: PathBuf,
    /// In the order of their paths.
    pub scripts: Vec<Script>,
    /// The names of the packages and extensions that the project and its dependencies require.
    pub requirements: BTreeSet<String>,
}

/// `vendor/composer/installed.json`
#[derive(Default, Deserialize)]
struct Installed {
    packages: Vec<InstalledPackage>,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct InstalledPackage {
    name: String,
    install_path: Option<PathBuf>,
    #[serde(default)]
    autoload: Autoload,
    #[serde(default)]
    require: Links,
}

/// What is known before any file is read for its includes.
#[derive(Default)]
struct Roots {
    paths: BTreeSet<PathBuf>,
    required: BTreeSet<PathBuf>,
    /// The names of dependencies, by their folders.
    packages: BTreeMap<PathBuf, String>,
    requirements: BTreeSet<String>,
}

pub fn select(context: &Context, tree: &mut Tree) -> Result<Selection> {
    let request = context.request;
    let entry = tree.add(&request.entry)?.filter(|path| path.is_file());
    let entry = entry.ok_or_else(|| Failure::new(format!("there is no file {}", request.entry.display())))?;
    let entry_folder = entry.parent().unwrap_or(&entry);
    let mut roots = match request.project {
        Some(project) => project_roots(context, project, tree)?,
        None => Roots::default(),
    };
    roots.paths.insert(entry.clone());
    roots.required.insert(entry.clone());

    let base = request.project.map_or(entry_folder, |project| &project.root);
    let surveyor = Surveyor::new(context, entry_folder);
    let mut scripts = Vec::new();
    let mut fresh: Vec<_> = roots.paths.iter().cloned().collect();
    while !fresh.is_empty() {
        let read = |path: PathBuf| {
            let text = tree.nodes[&path].content.clone();
            Ok(Script {
                name: files::relative(base, &path).to_string_lossy().into(),
                package: path.ancestors().find_map(|folder| roots.packages.get(folder)).cloned(),
                is_required: roots.required.contains(&path),
                survey: surveyor.survey(&path, &text)?,
                path,
                text,
            })
        };
        let found: Vec<_> = std::mem::take(&mut fresh).into_par_iter().map(read).collect::<Result<_>>()?;
        for included in found.iter().flat_map(|script| &script.survey.includes).filter(|path| path.is_file())
        {
            fresh.extend(tree.add(included)?.filter(|path| roots.paths.insert(path.clone())));
        }
        scripts.extend(found);
    }
    scripts.sort_by(|left, right| left.path.cmp(&right.path));
    if let Some(script) =
        scripts.iter().find(|it| request.output.canonicalize().is_ok_and(|output| output == it.path))
    {
        let failure = Failure::new(format!("the executable would replace its own source, {}", script.name));
        return Err(failure.with_hint("name another file with -o").into());
    }
    Ok(Selection { entry, scripts, requirements: roots.requirements })
}

fn project_roots(context: &Context, project: &Project, tree: &mut Tree) -> Result<Roots> {
    let own = &project.manifest.package;
    let outputs: Vec<_> = context.request.report.iter().chain([&context.request.output]).collect();
    let sources: Vec<_> = searched_paths(&own.autoload).map(|path| project.root.join(path)).collect();
    tree.add_project(project, &sources, &outputs)?;

    let mut roots = Roots { required: autoloaded(tree, &project.root, &own.autoload)?, ..Roots::default() };
    roots.requirements.extend(own.require.keys().chain(own.require_dev.keys()).cloned());
    let vendor = project.vendor_dir().canonicalize().unwrap_or_else(|_| project.vendor_dir());
    let generated = vendor.join("composer");
    for package in read_installed(&generated.join("installed.json"))?.packages {
        roots.requirements.extend(package.require.into_keys());
        if let Some(folder) = package.install_path.and_then(|path| generated.join(path).canonicalize().ok()) {
            roots.paths.extend(autoloaded(tree, &folder, &package.autoload)?);
            roots.packages.insert(folder, package.name);
        }
    }
    let is_own = |path: &Path| !path.starts_with(&vendor);
    let is_autoloader =
        |path: &Path| path.parent().is_some_and(|folder| folder == vendor || folder == generated);
    roots.required.retain(|path| is_own(path));
    let in_project = tree.files_under(&project.root).filter(|path| is_own(path));
    let others = in_project.chain(tree.files_under(&vendor).filter(|path| is_autoloader(path)));
    roots.paths.extend(others.filter(|path| has_extension(path, "php")).map(Path::to_owned));
    roots.paths.extend(roots.required.iter().cloned());
    Ok(roots)
}

fn read_installed(path: &Path) -> Result<Installed> {
    let Some(json) = files::read_if_present(path)? else { return Ok(Installed::default()) };
    serde_json::from_slice(&json)
        .with_context(|| format!("{} is damaged; run `php-aot install`", path.display()))
}

/// The files and folders in which the rules look for classes.
fn searched_paths(rules: &Autoload) -> impl Iterator<Item = &str> {
    let folders = rules.psr4.values().chain(rules.psr0.values()).flat_map(|folders| folders.as_slice());
    folders.chain(&rules.classmap).map(|path| path.trim_start_matches('/'))
}

fn autoloaded(tree: &mut Tree, package: &Path, rules: &Autoload) -> Result<BTreeSet<PathBuf>> {
    let mut found = BTreeSet::new();
    for file in rules.files.iter().map(|file| package.join(file)).filter(|path| path.is_file()) {
        found.extend(tree.add(&file)?);
    }
    let excluded = with_all_below(&rules.exclude_from_classmap)?;
    for searched in searched_paths(rules) {
        // A classmap rule may have `*` for some of its folders.
        let fixed: PathBuf = searched.split('/').take_while(|name| !name.contains('*')).collect();
        let pattern = searched.contains('*').then(|| with_all_below(&[searched])).transpose()?;
        let Ok(top) = package.join(fixed).canonicalize() else { continue };
        let is_reached = |path: &&Path| {
            let inside = path.strip_prefix(package).unwrap_or(path);
            (has_extension(path, "php") || has_extension(path, "inc"))
                && pattern.as_ref().is_none_or(|pattern| pattern.is_match(inside))
                && !excluded.is_match(inside)
        };
        found.extend(tree.files_under(&top).filter(is_reached).map(Path::to_owned));
    }
    Ok(found)
}

/// Matches Composer's patterns, in which only `*` and `**` are special, and all that is below them.
fn with_all_below(patterns: &[impl AsRef<str>]) -> Result<GlobSet> {
    let mut set = GlobSetBuilder::new();
    for pattern in patterns {
        let pattern = pattern.as_ref().replace('\\', "/");
        let pieces: Vec<_> =
            pattern.trim_start_matches("./").trim_matches('/').split('*').map(globset::escape).collect();
        for below in ["", "/**"] {
            set.add(GlobBuilder::new(&(pieces.join("*") + below)).literal_separator(true).build()?);
        }
    }
    Ok(set.build()?)
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension == wanted)
}
