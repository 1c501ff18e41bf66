//! Checks a project's files against its dependencies and PHP's built-ins. It needs `php`, and no C++ compiler.

mod index;
mod promises;
mod workspace;
mod zend;

use std::path::PathBuf;

use anyhow::Result;
use php_aot_analysis::{Declarations, Surroundings, Symbols};
use php_aot_diagnostics::{Diagnostic, Severity};
use php_aot_interop::{Interface, may_have_interface};
use php_aot_manifest::Project;
use php_aot_sources::Source;
use php_aot_support::Reporter;
use php_aot_syntax::ast::File;
use php_aot_toolchain::{Cache, Interpreter, Key};

pub use php_aot_analysis::Finding;
pub use workspace::Workspace;

/// Of a lone script, which may include anything, and of a dependency, which has optional packages of its own.
const UNKNOWN: Surroundings =
    Surroundings { has_optional_packages: true, is_library: true, may_be_in_framework: true };

pub struct Checked {
    pub source: Source,
    pub findings: Vec<Finding>,
}

/// Finds more in the text of a file that PHP accepts.
pub type Inspection<'a> = &'a (dyn Fn(&[u8]) -> Vec<Finding> + Sync);

/// `files` are real paths. The result has those with findings, in the same order.
pub fn check(
    project: Option<&Project>,
    files: &[PathBuf],
    more: Inspection,
    reporter: &dyn Reporter,
) -> Result<Vec<Checked>> {
    let cache = Cache::of_user()?;
    let php = Interpreter::find(project.and_then(|project| project.manifest.runtime.php.as_deref()))?;
    if let Some(wanted) = php.stands_in_for {
        reporter.warn(&format!("there is no php{wanted} on PATH, so only syntax errors are errors"));
    }
    let builtins = zend::builtins(&php)?;
    let own = php_aot_sources::map(files, |source| Ok(index::declared_by(&source.text)))?;
    let other_files = Vec::from_iter(project.into_iter().flat_map(|it| index::other_files(it, files)));
    let others = project.map(|it| index::declarations(&other_files, &Key::of(&it.root), &cache));
    let others: Vec<Declarations> = others.transpose()?.unwrap_or_default();
    let symbols = Symbols::new([&builtins].into_iter().chain(&own).chain(&others));
    let all = files.iter().zip(&own).chain(other_files.iter().zip(&others)).collect();
    let settings = project.map(|project| project.manifest.check.clone()).unwrap_or_default();
    let broken =
        promises::Broken::among(&promises::Files { all, checked: files.len() }, &symbols, &settings, &php)?;
    let own_surroundings = project.map_or(UNKNOWN, surroundings);
    let vendor = project.map(Project::vendor_dir);

    let checked = php_aot_sources::map(files, |source| {
        let is_dependency = vendor.as_ref().is_some_and(|vendor| source.path.starts_with(vendor));
        let surroundings = if is_dependency { UNKNOWN } else { own_surroundings };
        let tree = php_aot_syntax::parse(&source.text).map_err(|mut errors| errors.swap_remove(0));
        let mut findings = match php.stands_in_for {
            None => zend::problems(&php, &cache, &source.text)?,
            Some(_) => Vec::from_iter(
                tree.as_ref().err().cloned().map(|diagnostic| Finding { code: "syntax", diagnostic }),
            ),
        };
        if findings.iter().all(|finding| finding.diagnostic.severity != Severity::Error) {
            let mut analysed =
                tree.map_or_else(unreadable, |tree| analyse(&tree, &source.text, &symbols, surroundings));
            analysed.extend(broken.in_file(&source.path, &source.text));
            if php.stands_in_for.is_some() {
                analysed.iter_mut().for_each(|finding| finding.diagnostic.severity = Severity::Warning);
            }
            findings.extend(analysed.into_iter().chain(more(&source.text)));
            findings.sort_by_key(|finding| finding.diagnostic.span);
        }
        Ok((!findings.is_empty()).then_some(Checked { source, findings }))
    })?;
    Ok(checked.into_iter().flatten().collect())
}

fn analyse(tree: &File, source: &[u8], symbols: &Symbols, surroundings: Surroundings) -> Vec<Finding> {
    let interface =
        if may_have_interface(source) { Interface::of(tree, source) } else { Interface::default() };
    let problems = interface.stub_problems.into_iter().chain(interface.export_problems);
    let mut findings = php_aot_analysis::check(tree, symbols, surroundings);
    findings.extend(problems.map(|diagnostic| Finding { code: "native-signature", diagnostic }));
    findings
}

fn unreadable(error: Diagnostic) -> Vec<Finding> {
    let warning = Diagnostic { severity: Severity::Warning, ..error };
    vec![Finding {
        code: "syntax",
        diagnostic: warning.with_help("PHP accepts this file, but it is not checked further"),
    }]
}

fn surroundings(project: &Project) -> Surroundings {
    let (manifest, vendor) = (&project.manifest, project.vendor_dir());
    let suggested = manifest
        .composer
        .get("suggest")
        .and_then(|all| all.as_object())
        .into_iter()
        .flat_map(|all| all.keys());
    let mut usable =
        manifest.package.require.keys().chain(manifest.package.require_dev.keys()).chain(suggested);
    let kind = manifest.composer.get("type").and_then(|kind| kind.as_str());
    let is_library = manifest.package.name.is_some() && kind != Some("project");
    Surroundings {
        has_optional_packages: usable.any(|name| name.contains('/') && !vendor.join(name).exists()),
        is_library,
        may_be_in_framework: is_library
            && project.programs().is_empty()
            && manifest.package.require.keys().any(|name| name.contains('/')),
    }
}
