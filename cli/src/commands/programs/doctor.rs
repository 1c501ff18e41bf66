use std::process::ExitCode;

use anyhow::Result;
use php_aot_toolchain::{Cache, Cxx, Pack};

use crate::commands::Context;

/// Goes on after a failure, so that one run names everything that is missing.
pub fn run(context: &Context) -> Result<ExitCode> {
    let mut status = ExitCode::SUCCESS;
    for check in [php, compiler, cache] {
        match check() {
            Ok(facts) => {
                facts.iter().for_each(|(name, value)| context.shell.print(format!("{name:<14}{value}")))
            }
            Err(error) => status = context.shell.error(&error),
        }
    }
    Ok(status)
}

type Facts = Vec<(&'static str, String)>;

fn php() -> Result<Facts> {
    let pack = Pack::find(&Cache::of_user()?, None)?;
    let extensions: Vec<_> = pack.extensions.iter().map(|extension| extension.name.as_str()).collect();
    Ok(vec![
        ("PHP", format!("{} ({})", pack.version, pack.php.display())),
        ("headers", pack.include_folders.iter().take(1).map(|folder| folder.display().to_string()).collect()),
        ("embed library", pack.library.display().to_string()),
        ("extensions", extensions.join(" ")),
    ])
}

fn compiler() -> Result<Facts> {
    let cxx = Cxx::find()?;
    Ok(vec![("C++ compiler", format!("{} ({})", cxx.version()?, cxx.path.display()))])
}

fn cache() -> Result<Facts> {
    Ok(vec![("cache", php_aot_support::home()?.display().to_string())])
}
