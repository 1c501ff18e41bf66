//! How much of a program is native, and why the rest is not.

use anyhow::Result;
use php_aot_support::Failure;
use serde::Serialize;

use crate::units::{Outcome, Unit};

/// Counts functions, methods, closures and file bodies.
#[derive(Default, Serialize)]
pub struct Report {
    pub functions: usize,
    pub native: usize,
    bytecode: Vec<Bytecode>,
}

#[derive(Serialize)]
struct Bytecode {
    name: String,
    file: String,
    line: u32,
    reason: String,
}

impl Report {
    pub(crate) fn new(units: &[Unit]) -> Self {
        let mut report = Self::default();
        for unit in units {
            let file = &unit.script.name;
            match &unit.outcome {
                Outcome::Invalid(_) => {}
                Outcome::Bytecode { reason, line } => report.count("{whole file}", file, *line, Some(reason)),
                Outcome::Native(native) => {
                    for function in &native.functions {
                        report.count(
                            &function.name,
                            file,
                            function.line,
                            function.bytecode_reason.as_deref(),
                        );
                    }
                }
            }
        }
        report
    }

    fn count(&mut self, name: &str, file: &str, line: u32, bytecode_reason: Option<&str>) {
        self.functions += 1;
        match bytecode_reason {
            Some(reason) => self.bytecode.push(Bytecode {
                name: name.into(),
                file: file.into(),
                line,
                reason: reason.into(),
            }),
            None => self.native += 1,
        }
    }

    /// `hint` says what forbids it.
    pub(crate) fn deny_bytecode(&self, hint: &str) -> Result<()> {
        if self.bytecode.is_empty() {
            return Ok(());
        }
        let lines =
            self.bytecode.iter().map(|it| format!("\n  {}:{}: {}: {}", it.file, it.line, it.name, it.reason));
        let failure = Failure::new(format!("some code would stay bytecode:{}", lines.collect::<String>()));
        Err(failure.with_hint(hint).into())
    }
}
