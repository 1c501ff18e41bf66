use std::process::ExitCode;

use anyhow::Result;
use php_aot_packs::Target;
use php_aot_toolchain::{Cache, Choice, Cxx, Linkage};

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
    let pack = match Choice::for_building(&Cache::of_user()?, None)? {
        Choice::System(pack) => pack,
        Choice::Static(id) => return Ok(vec![("PHP", format!("{} (a static pack)", id.series))]),
    };
    let Linkage::Shared { php, library } = &pack.linkage else { unreachable!("the system's PHP is shared") };
    let extensions: Vec<_> = pack.extensions.iter().map(|extension| extension.name.as_str()).collect();
    Ok(vec![
        ("PHP", format!("{} ({})", pack.version, php.display())),
        ("headers", pack.include_folders.iter().take(1).map(|folder| folder.display().to_string()).collect()),
        ("embed library", library.display().to_string()),
        ("extensions", extensions.join(" ")),
    ])
}

fn compiler() -> Result<Facts> {
    let cxx = Cxx::find(Target::HOST)?;
    Ok(vec![("C++ compiler", format!("{} ({})", cxx.version()?, cxx.path.display()))])
}

fn cache() -> Result<Facts> {
    Ok(vec![("cache", php_aot_support::home()?.display().to_string())])
}
