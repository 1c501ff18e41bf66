//! The findings that follow from attributes, doc tags and the manifest's colors.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use php_aot_analysis::promises::{self, FileId, Inspected, Program};
use php_aot_analysis::{Declarations, Finding, Symbols};
use php_aot_compiler::Platform;
use php_aot_compiler::explaining::{BoxedNumber, boxed_numbers};
use php_aot_diagnostics::{Diagnostic, LineIndex};
use php_aot_manifest::Checking;
use php_aot_toolchain::Interpreter;

use crate::zend::code_on_line;

/// The first `checked` of the files are those that get findings.
pub struct Files<'a> {
    pub all: Vec<(&'a PathBuf, &'a Declarations)>,
    pub checked: usize,
}

#[derive(Default)]
pub struct Broken<'a> {
    findings: BTreeMap<&'a PathBuf, Vec<Finding>>,
    to_optimize: BTreeMap<&'a PathBuf, Vec<Inspected>>,
    platform: Platform,
}

impl<'a> Broken<'a> {
    pub fn among(
        files: &Files<'a>,
        symbols: &Symbols,
        settings: &Checking,
        php: &Interpreter,
    ) -> Result<Self> {
        let path = |file: FileId| files.all[file].0;
        let verdict = php_aot_sources::with_deep_stack(|| {
            promises::verify(&Program {
                symbols,
                files: files.all.iter().map(|file| file.1).collect(),
                first_unchecked: files.checked,
                read: &|file| std::fs::read(path(file)).ok(),
                colors: &settings.colors,
                forbidden: &settings.forbid,
            })
        })?;
        let mut broken = Self::default();
        if !verdict.to_optimize.is_empty() {
            broken.platform = serde_json::from_slice(&php.platform()?)?;
        }
        verdict
            .findings
            .into_iter()
            .for_each(|(file, it)| broken.findings.entry(path(file)).or_default().push(it));
        verdict
            .to_optimize
            .into_iter()
            .for_each(|it| broken.to_optimize.entry(path(it.file)).or_default().push(it));
        Ok(broken)
    }

    /// PHP must have accepted the source.
    pub fn in_file(&self, path: &PathBuf, source: &[u8]) -> Vec<Finding> {
        let mut findings = self.findings.get(path).cloned().unwrap_or_default();
        let Some(inspected) = self.to_optimize.get(path) else { return findings };
        let lines = LineIndex::new(source);
        let boxed = |BoxedNumber { line, variable, type_name }| {
            let span = code_on_line(source, &lines, line);
            let function =
                inspected.iter().find(|it| it.span.start < span.end && span.start < it.span.end)?;
            let message = format!("`{variable}` stays boxed in this loop, where it is {type_name}");
            let help = format!("{}; `php-aot explain` shows its types", function.reason);
            Some(Finding {
                code: "boxed-value",
                diagnostic: Diagnostic::warning(message).at(span).with_help(help),
            })
        };
        findings.extend(boxed_numbers(source, &self.platform).into_iter().filter_map(boxed));
        findings
    }
}
