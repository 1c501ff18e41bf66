//! System libraries.

use std::process::Command;

use anyhow::{Context, Result, bail};
use php_aot_packs::Target;
use php_aot_support::{Failure, process, variable};

#[derive(Default)]
pub struct Flags {
    pub compiling: Vec<String>,
    pub linking: Vec<String>,
}

pub fn find(libraries: &[String], target: Target, is_static: bool) -> Result<Flags> {
    if libraries.is_empty() {
        return Ok(Flags::default());
    }
    let name = variable("PKG_CONFIG").unwrap_or_else(|| target.tool("pkg-config"));
    let program = process::find(&name).ok_or_else(|| {
        let package = if target == Target::HOST { "pkg-config" } else { "pkgconf:ARCHITECTURE" };
        Failure::new(format!("cannot find `{name}`, which finds the native `libraries`"))
            .with_hint(format!("on Debian or Ubuntu: apt install {package}"))
            .with_hint("PKG_CONFIG names another")
    })?;
    let ask = |option: &str| {
        let answer = process::run(
            Command::new(&program).args(is_static.then_some("--static")).args([option, "--"]).args(libraries),
        )?;
        if !answer.status.success() {
            let said = String::from_utf8_lossy(&answer.stderr);
            let failure = Failure::new(format!(
                "pkg-config does not find the native `libraries`: {}",
                said.trim().lines().last().unwrap_or_default()
            ));
            bail!(failure.with_hint("install the library's development package, or add the folder of its .pc file to PKG_CONFIG_PATH"));
        }
        shlex::split(&String::from_utf8(answer.stdout)?).context("pkg-config's answer is garbled")
    };
    Ok(Flags { compiling: ask("--cflags")?, linking: ask("--libs")? })
}
