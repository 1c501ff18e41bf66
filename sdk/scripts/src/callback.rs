//! PHP callbacks. Composer calls them inside its own process, with an event object. One that is seen to
//! use neither runs in a plain PHP process.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;
use php_aot_manifest::Project;

use crate::environment;

const CALLER: &str = "[, $autoloader, $file, $callback] = $argv;
    if (is_file($autoloader)) { require $autoloader; }
    require_once $file;
    exit($callback() === false ? 1 : 0);";

/// The project's own file with the callback, if that takes no event and the file never names Composer.
pub(crate) fn independent_source(project: &Project, class: &str, method: &str) -> Option<PathBuf> {
    let (package, class) = (&project.manifest.package, class.trim_start_matches('\\'));
    let mut candidates = Vec::new();
    for rules in [&package.autoload, &package.autoload_dev] {
        let psr4 = rules.psr4.iter().map(|(prefix, folders)| (class.strip_prefix(prefix.as_str()), folders));
        let psr0 = rules.psr0.values().map(|folders| (Some(class), folders));
        for (name, folders) in psr4.chain(psr0).filter_map(|(name, folders)| Some((name?, folders))) {
            let file = format!("{}.php", name.replace('\\', "/"));
            candidates.extend(folders.as_slice().iter().map(|folder| project.root.join(folder).join(&file)));
        }
    }
    let path = candidates.into_iter().find(|path| path.is_file())?;
    let mut code = String::from_utf8_lossy(&std::fs::read(&path).ok()?).to_lowercase();
    code.retain(|character| !character.is_whitespace());
    let takes_nothing = code.contains(&format!("function{}()", method.to_lowercase()));
    (takes_nothing && !code.contains("composer\\") && !code.contains("func_get_arg")).then_some(path)
}

pub(crate) fn command(project: &Project, source: PathBuf, callback: &str) -> Result<Command> {
    let mut command = environment::command(project, environment::php())?;
    command
        .args(["-r", CALLER, "--"])
        .arg(project.vendor_dir().join("autoload.php"))
        .arg(source)
        .arg(callback);
    Ok(command)
}
