//! `tests/**/*_test.php`: scripts that pass by exiting with 0, each in a process of its own.

use std::io::{Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{ExitStatus, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use php_aot_manifest::Project;
use php_aot_sources::Selection;
use php_aot_support::{Failure, files, process};

use crate::{Launcher, Options, junit};

pub struct Scripts<'a> {
    project: &'a Project,
    options: &'a Options,
    /// From the project's folder.
    tests: Vec<PathBuf>,
    pub(crate) entry: PathBuf,
}

pub struct Outcome {
    pub name: String,
    pub status: ExitStatus,
    /// Both streams, in order.
    pub output: String,
    pub time: Duration,
}

impl<'a> Scripts<'a> {
    pub(crate) fn find(project: &'a Project, options: &'a Options) -> Result<Self> {
        let own = Selection { project: Some(project), paths: &[], exclude: &[] }.files()?;
        let mut tests: Vec<_> = own.iter().map(|path| files::relative(&project.root, path)).collect();
        tests.retain(|path| path.starts_with("tests") && path.to_string_lossy().ends_with("_test.php"));
        let hint = "write tests/NAME_test.php, or run `php-aot add --dev phpunit/phpunit`";
        ensure!(!tests.is_empty(), Failure::new("the project has no tests").with_hint(hint));
        if let Some(filter) = &options.filter {
            tests.retain(|path| path.to_string_lossy().contains(filter));
            ensure!(!tests.is_empty(), "no test has `{filter}` in its path");
        }
        let entry = project.target_dir().join("test-runner.php");
        files::write_if_changed(&entry, include_str!("runner.php"))?;
        Ok(Self { project, options, tests, entry })
    }

    /// Tells `finished` of each test as it ends.
    pub fn run(&self, launcher: Launcher, finished: impl Fn(&Outcome)) -> Result<Vec<Outcome>> {
        let outcomes = self.tests.iter().map(|test| self.run_one(launcher, test).inspect(&finished));
        let outcomes = outcomes.collect::<Result<Vec<_>>>()?;
        if let Some(path) = &self.options.junit {
            files::write(path, junit::report(&self.project.short_name(), &outcomes)?)?;
        }
        Ok(outcomes)
    }

    fn run_one(&self, launcher: Launcher, test: &Path) -> Result<Outcome> {
        let (started, mut log) = (Instant::now(), tempfile::tempfile()?);
        let mut command = launcher();
        command
            .arg(self.project.root.join(test))
            .args(&self.options.arguments)
            .current_dir(&self.project.root);
        command.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log.try_clone()?);
        let status = command.status().with_context(|| process::cannot_run(&command))?;
        let mut output = Vec::new();
        log.rewind()?;
        log.read_to_end(&mut output)?;
        let output = String::from_utf8_lossy(&output).into();
        Ok(Outcome { name: test.to_string_lossy().into(), status, output, time: started.elapsed() })
    }
}
