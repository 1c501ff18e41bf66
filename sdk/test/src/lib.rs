//! Finds a project's tests, and runs them with a given program. Nothing here knows how that was built.

mod junit;
mod phpunit;
mod scripts;

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;
use php_aot_manifest::{IniValue, Project};

pub use phpunit::PhpUnit;
pub use scripts::{Outcome, Scripts};

pub struct Options {
    pub filter: Option<String>,
    /// An absolute path.
    pub junit: Option<PathBuf>,
    /// For PHPUnit, or for each script.
    pub arguments: Vec<OsString>,
}

/// Makes a command that runs the suite's entry script.
pub type Launcher<'a> = &'a dyn Fn() -> Command;

pub enum Suite<'a> {
    PhpUnit(PhpUnit<'a>),
    Scripts(Scripts<'a>),
}

impl<'a> Suite<'a> {
    /// The dependencies have to be installed.
    pub fn find(project: &'a Project, options: &'a Options) -> Result<Self> {
        Ok(match PhpUnit::find(project, options)? {
            Some(phpunit) => Self::PhpUnit(phpunit),
            None => Self::Scripts(Scripts::find(project, options)?),
        })
    }

    pub fn entry(&self) -> PathBuf {
        match self {
            Self::PhpUnit(phpunit) => phpunit.entry.clone(),
            Self::Scripts(scripts) => scripts.entry.clone(),
        }
    }
}

/// The project with the settings that tests run under: `assert` is on, whatever production wants.
pub fn under_test(mut project: Project) -> Project {
    for key in ["zend.assertions", "assert.exception"] {
        project.manifest.runtime.ini.insert(key.into(), IniValue::Integer(1));
    }
    project
}
