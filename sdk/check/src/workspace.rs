//! A project's declarations, kept in memory while an editor changes its files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use php_aot_analysis::editing::Symbol;
use php_aot_analysis::{Declarations, Finding, Surroundings, Symbols};
use php_aot_diagnostics::Severity;
use php_aot_manifest::Project;
use php_aot_sources::Selection;
use php_aot_toolchain::{Interpreter, Stamp};

use crate::{UNKNOWN, index, surroundings, unreadable, zend};

pub struct Workspace {
    project: Option<Project>,
    surroundings: Surroundings,
    php: Interpreter,
    index: Index,
}

#[derive(Default)]
struct Declared {
    builtins: Declarations,
    files: BTreeMap<PathBuf, File>,
}

struct File {
    /// `None` while the editor's text counts, and not the disk's.
    stamp: Option<Stamp>,
    declarations: Declarations,
}

self_cell::self_cell! {
    struct Index {
        owner: Declared,
        #[covariant]
        dependent: Symbols,
    }
}

impl Index {
    fn of(declared: Declared) -> Self {
        Self::new(declared, |it| {
            Symbols::new([&it.builtins].into_iter().chain(it.files.values().map(|file| &file.declarations)))
        })
    }

    fn change(&mut self, change: impl FnOnce(&mut BTreeMap<PathBuf, File>)) {
        let mut declared = std::mem::replace(self, Self::of(Declared::default())).into_owner();
        change(&mut declared.files);
        *self = Self::of(declared);
    }
}

impl Workspace {
    /// Without a project it is for lone scripts.
    pub fn open(project: Option<Project>) -> Result<Self> {
        let php = Interpreter::find(project.as_ref().and_then(|it| it.manifest.runtime.php.as_deref()))?;
        let index = Index::of(Declared { builtins: zend::builtins(&php)?, files: BTreeMap::new() });
        let mut workspace = Self { project, surroundings: UNKNOWN, php, index };
        workspace.read_files()?;
        Ok(workspace)
    }

    pub fn project(&self) -> Option<&Project> {
        self.project.as_ref()
    }

    pub fn symbols(&self) -> &Symbols<'_> {
        self.index.borrow_dependent()
    }

    pub fn files_declaring<'a>(&'a self, symbol: &'a Symbol) -> impl Iterator<Item = &'a Path> {
        let files = self.index.borrow_owner().files.iter();
        files.filter(|(_, file)| symbol.is_in(&file.declarations)).map(|(path, _)| path.as_path())
    }

    /// Catches up with the disk.
    pub fn refresh(&mut self) -> Result<()> {
        if let Some(project) = &mut self.project {
            *project = Project::load(&project.root)?;
        }
        self.read_files()
    }

    fn read_files(&mut self) -> Result<()> {
        let Some(project) = &self.project else { return Ok(()) };
        self.surroundings = surroundings(project);
        let (paths, known) = (index::other_files(project, &[]), &self.index.borrow_owner().files);
        let is_current = |path: &PathBuf| {
            known.get(path).is_some_and(|it| it.stamp.as_ref().is_none_or(Stamp::is_current))
        };
        let stale: Vec<_> = paths.iter().filter(|path| !is_current(path)).cloned().collect();
        let stamps: Vec<_> = stale.iter().map(Stamp::of).collect();
        let fresh = php_aot_sources::map(&stale, |source| Ok(index::declared_by(&source.text)))?;
        let fresh = stamps
            .into_iter()
            .zip(fresh)
            .map(|(stamp, declarations)| File { stamp: Some(stamp), declarations });
        self.index.change(|files| {
            files.retain(|path, file| file.stamp.is_none() || paths.contains(path));
            files.extend(stale.into_iter().zip(fresh));
        });
        Ok(())
    }

    /// Takes the editor's text in place of the file. Most edits change no declaration, and leave the symbols as they are.
    pub fn edit(&mut self, path: &Path, text: &[u8]) {
        let known = self.index.borrow_owner().files.get(path).filter(|file| file.stamp.is_none());
        let declarations = match php_aot_syntax::parse_mended(text) {
            Some(tree) => Declarations::of(&tree),
            None if known.is_some() => return,
            None => Declarations::guessed(text),
        };
        if known.is_none_or(|file| file.declarations != declarations) {
            self.index.change(|files| _ = files.insert(path.into(), File { stamp: None, declarations }));
        }
    }

    /// The file counts again from the next [`Self::refresh`].
    pub fn close(&mut self, path: &Path) {
        self.index.change(|files| _ = files.remove(path));
    }

    /// Whether the file is neither a dependency's nor excluded.
    pub fn checks(&self, path: &Path) -> Result<bool> {
        let Some(project) = &self.project else { return Ok(true) };
        let selection =
            Selection { project: Some(project), paths: &[], exclude: &project.manifest.check.exclude };
        Ok(!path.starts_with(project.vendor_dir()) && !selection.excludes(path)?)
    }

    /// What can be found without starting PHP.
    pub fn quick_findings(&self, text: &[u8]) -> Vec<Finding> {
        let tree = match php_aot_syntax::parse(text) {
            Ok(tree) => tree,
            Err(mut errors) => return vec![Finding { code: "syntax", diagnostic: errors.swap_remove(0) }],
        };
        let mut findings = crate::analyse(&tree, text, self.symbols(), self.surroundings);
        if self.php.stands_in_for.is_some() {
            findings.iter_mut().for_each(|finding| finding.diagnostic.severity = Severity::Warning);
        }
        findings
    }

    /// With those of PHP's own compiler.
    pub fn findings(&self, text: &[u8]) -> Result<Vec<Finding>> {
        let quick = self.quick_findings(text);
        if self.php.stands_in_for.is_some() {
            return Ok(quick);
        }
        let mut findings = zend::problems_of_draft(&self.php, text)?;
        let is_accepted = findings.iter().all(|finding| finding.diagnostic.severity != Severity::Error);
        for finding in quick {
            match finding.code {
                "syntax" if is_accepted => findings.extend(unreadable(finding.diagnostic)),
                "syntax" => {}
                _ => findings.push(finding),
            }
        }
        Ok(findings)
    }
}
