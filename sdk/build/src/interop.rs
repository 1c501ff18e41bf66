//! The stubs and exports of a program, and whose native code may be built.

use std::path::Path;

use anyhow::{Context as _, Result, bail};
use php_aot_diagnostics::Diagnostic;
use php_aot_interop::Interface;
use php_aot_manifest::Native;
use php_aot_native::{Package, PhpFile};
use php_aot_support::Reporter;

use crate::Request;
use crate::roots::Roots;
use crate::selection::Script;
use crate::units::{Outcome, Unit};

/// The files that have any.
pub struct Interfaces<'a> {
    files: Vec<(&'a Script, PhpFile<'a>)>,
    /// Of the project, then of each allowed package that has some.
    settings: Vec<(Option<&'a str>, &'a Path, Native)>,
}

impl<'a> Interfaces<'a> {
    pub fn of(
        request: &Request,
        roots: &'a Roots,
        units: &[Unit<'a>],
        reporter: &dyn Reporter,
    ) -> Result<Self> {
        let mut files = Vec::new();
        for unit in units
            .iter()
            .filter(|it| it.script.survey.may_have_interface && !matches!(it.outcome, Outcome::Invalid(_)))
        {
            let (script, Script { name, path, text, .. }) = (unit.script, unit.script);
            let Ok(syntax) = php_aot_syntax::parse(text) else { continue };
            let file = PhpFile {
                name,
                path,
                source: text,
                key: php_aot_compiler::key(name, text),
                interface: Interface::of(&syntax, text),
            };
            if let Some(problem) = stub_problem(unit, &file.interface) {
                bail!(file.problem(problem));
            }
            files.push((script, file));
        }
        let own = request.project.map(|project| project.manifest.native.clone()).unwrap_or_default();
        let mut settings = vec![(None, roots.base(), own)];
        for (folder, package) in &roots.packages {
            let (name, Some(table)) = (package.name.as_str(), &package.native) else { continue };
            if package.is_allowed {
                let parsed = serde_json::from_value(table.clone())
                    .with_context(|| format!("`extra.php-aot.native` of {name} is wrong"))?;
                settings.push((Some(name), folder, parsed));
            } else {
                reporter.warn(&format!(
                    "the native code of {name} is not built, so its PHP is used; {}",
                    way_to_allow(name)
                ));
            }
        }
        Ok(Self { files, settings })
    }

    pub fn packages(&'a self) -> Vec<Package<'a>> {
        let package = |&(name, folder, ref settings): &'a (Option<&str>, _, Native)| Package {
            name,
            folder,
            settings,
            files: self.files_of(name).collect(),
        };
        self.settings.iter().map(package).collect()
    }

    /// `None` stands for the project.
    pub fn files_of(&self, package: Option<&str>) -> impl Iterator<Item = &PhpFile<'a>> {
        self.files
            .iter()
            .filter(move |(script, _)| script.package.as_deref() == package)
            .map(|(_, file)| file)
    }
}

fn way_to_allow(package: &str) -> String {
    format!("`allow = [\"{package}\"]` under [native] in php-aot.toml builds it, which runs its code")
}

fn stub_problem(unit: &Unit, interface: &Interface) -> Option<Diagnostic> {
    let mut stubs = interface.stubs.iter().map(|(_, stub)| stub);
    match &unit.script.package {
        Some(package) if !unit.script.calls_native_code => {
            stubs.find(|stub| !stub.has_php_body).map(|stub| {
                let message =
                    format!("`{}` has no PHP body, and the native code of {package} is not built", stub.name);
                Diagnostic::error(message).at(stub.span).with_help(way_to_allow(package))
            })
        }
        _ if unit.native().is_none() => stubs.next().map(|stub| {
            Diagnostic::error("this file stays bytecode, which cannot call native code").at(stub.span)
        }),
        _ => interface.stub_problems.first().cloned(),
    }
}
