//! The installed `php`, for work that needs no build.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;
use php_aot_packs::Series;
use php_aot_support::{Failure, process};

use crate::system::{series_told_by, without_tag};

pub struct Interpreter {
    pub path: PathBuf,
    /// The version that was asked for, if this is of another.
    pub stands_in_for: Option<Series>,
}

impl Interpreter {
    /// Prefers the version that `PHP_AOT_PHP` or else the project names.
    pub fn find(pinned: Option<&str>) -> Result<Self> {
        let wanted = Series::named(pinned)?;
        if let Some(path) = wanted.and_then(|series| process::find(&format!("php{series}"))) {
            return Ok(Self { path, stands_in_for: None });
        }
        let lack = || Failure::new("cannot find `php`").with_hint("on Debian or Ubuntu: apt install php-cli");
        let path = process::find("php").ok_or_else(lack)?;
        let differs =
            |series: &Series| series_told_by("php", &["-n", "-r", "echo PHP_VERSION;"]) != Some(*series);
        Ok(Self { path, stands_in_for: wanted.filter(differs) })
    }

    /// As [`Self::find`], where no other version will do.
    pub fn exactly(pinned: Option<&str>) -> Result<Self> {
        let php = Self::find(pinned)?;
        let Some(wanted) = php.stands_in_for else { return Ok(php) };
        let failure = Failure::new(format!("there is no php{wanted} on PATH"));
        Err(failure.with_hint(format!("on Debian or Ubuntu: apt install php{wanted}-cli")).into())
    }

    /// The compiler's `Platform`, as JSON.
    pub fn platform(&self) -> Result<Vec<u8>> {
        let code = without_tag(include_str!("describe_platform.php"));
        process::read(self.command(["display_errors=stderr", "display_startup_errors=0"]).args(["-r", code]))
    }

    /// Each of `settings` is `key=value`.
    pub fn command(&self, settings: impl IntoIterator<Item = impl AsRef<str>>) -> Command {
        let mut command = Command::new(&self.path);
        settings.into_iter().for_each(|setting| _ = command.args(["-d", setting.as_ref()]));
        command
    }
}
