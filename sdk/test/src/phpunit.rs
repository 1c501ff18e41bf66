//! The PHPUnit that the project has installed.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use php_aot_manifest::Project;
use php_aot_support::{Failure, process};

use crate::{Launcher, Options};

const CONFIGURATIONS: [&str; 3] = ["phpunit.xml", "phpunit.dist.xml", "phpunit.xml.dist"];

pub struct PhpUnit<'a> {
    project: &'a Project,
    options: &'a Options,
    pub(crate) entry: PathBuf,
}

impl<'a> PhpUnit<'a> {
    pub(crate) fn find(project: &'a Project, options: &'a Options) -> Result<Option<Self>> {
        let entry = project.bin_dir().join("phpunit");
        let is_wanted = project.manifest.package.require_dev.contains_key("phpunit/phpunit");
        let failure = Failure::new("PHPUnit is a dev dependency, but is not installed");
        ensure!(entry.is_file() || !is_wanted, failure.with_hint("run `php-aot install`, without --no-dev"));
        Ok(entry.is_file().then_some(Self { project, options, entry }))
    }

    /// The error has PHPUnit's exit status.
    pub fn run(&self, launcher: Launcher) -> Result<()> {
        let (root, Options { filter, junit, arguments }) = (&self.project.root, self.options);
        let mut command = launcher();
        filter.iter().for_each(|filter| _ = command.arg(format!("--filter={filter}")));
        junit.iter().for_each(|path| _ = command.arg("--log-junit").arg(path));
        command.args(arguments).current_dir(root);
        let is_configured = CONFIGURATIONS.iter().any(|name| root.join(name).is_file());
        if !is_configured && !arguments.iter().any(|argument| root.join(argument).exists()) {
            command.arg("tests");
        }
        let status = command.status().with_context(|| process::cannot_run(&command))?;
        let failure = match status.code() {
            Some(0) => return Ok(()),
            Some(code) => Failure::new("the tests failed").with_exit_code(code as u8),
            None => Failure::new(format!("the tests crashed ({status})"))
                .with_hint("`php-aot test -- --debug` names each test as it starts"),
        };
        Err(failure.into())
    }
}
