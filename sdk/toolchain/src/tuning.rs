//! What a project may ask of the C++ compiler.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;
use php_aot_support::{Failure, process};

use crate::{Cxx, Mode, Toolchain};

#[derive(Default)]
pub struct Tuning {
    pub(crate) wrapper: Option<PathBuf>,
    pub(crate) lto: bool,
    target_cpu: Option<String>,
    keeps_lines: bool,
}

impl Tuning {
    /// For generated code, and for the runtime's operations.
    pub(crate) fn flags(&self, mode: Mode) -> Vec<String> {
        let flags =
            self.target_cpu.iter().map(|cpu| format!("-march={cpu}")).chain(self.lto.then(|| "-flto".into()));
        flags.filter(|_| mode.optimize).collect()
    }

    pub(crate) fn flags_for_generated_code(&self, mode: Mode) -> Vec<String> {
        self.flags(mode).into_iter().chain(self.keeps_lines.then(|| "-g1".into())).collect()
    }
}

impl Toolchain<'_> {
    pub fn run_compiler_through(&mut self, wrapper: &str) -> Result<()> {
        let missing = || {
            Failure::new(format!("cannot find the program `{wrapper}`, which `[build] wrapper` names"))
                .with_hint("install it, or remove the setting; it takes one program, with no arguments")
        };
        self.tuning.wrapper = Some(process::find(wrapper).ok_or_else(missing)?);
        Ok(())
    }

    /// For debuggers and profilers.
    pub fn keep_lines(&mut self) {
        self.tuning.keeps_lines = true;
    }

    pub fn keeps_lines(&self) -> bool {
        self.tuning.keeps_lines
    }

    pub fn optimize_when_linking(&mut self) {
        self.tuning.lto = true;
    }

    pub fn target_cpu(&mut self, name: &str) -> Result<()> {
        let Cxx { path, .. } = &self.cxx;
        let trial = process::run(Command::new(path).arg(format!("-march={name}")).args([
            "-E",
            "-x",
            "c++",
            "/dev/null",
        ]))?;
        if !trial.status.success() {
            let failure = Failure::new(format!(
                "{} knows no processor `{name}`, which `target-cpu` names",
                path.display()
            ));
            return Err(failure
                .with_hint(format!("`{} --target-help` lists those that it knows", path.display()))
                .into());
        }
        self.tuning.target_cpu = Some(name.into());
        Ok(())
    }
}
