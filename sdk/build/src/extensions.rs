//! Which of its pack's extensions a program gets.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use php_aot_manifest::Runtime;
use php_aot_packs::catalog;
use php_aot_support::{Failure, Reporter};
use php_aot_toolchain::{Choice, Pack};

use crate::selection::Script;

/// Who requires each extension. None is here that a package stands in for.
pub type Requirements = BTreeMap<String, String>;

/// What a program asks for before any of its code is read.
pub struct Wishes {
    wanted: BTreeSet<String>,
    excluded: BTreeSet<String>,
}

impl Wishes {
    /// Fails if the pack cannot have an extension that the program must have.
    pub fn new(runtime: &Runtime, required: &Requirements, choice: &Choice) -> Result<Self> {
        let names =
            |list: &[String]| -> BTreeSet<_> { list.iter().map(|name| name.to_lowercase()).collect() };
        let (listed, excluded) = (names(&runtime.extensions), names(&runtime.exclude_extensions));
        match choice {
            Choice::System(pack) => listed.iter().try_for_each(|name| check_loaded(pack, name))?,
            Choice::Static(_) => {
                let required = required.iter().map(|(name, package)| (name.as_str(), package.as_str()));
                let all = listed.iter().map(|name| (name.as_str(), "[runtime]")).chain(required);
                let hint =
                    "if the program can do without one, list it in `exclude-extensions` under [runtime]";
                catalog::check(all.filter(|(name, _)| !excluded.contains(*name)))
                    .map_err(|it| it.with_hint(hint))?;
            }
        }
        let all =
            listed.into_iter().chain(required.keys().cloned()).chain(catalog::DEFAULTS.map(String::from));
        Ok(Self { wanted: all.filter(|name| !excluded.contains(name)).collect(), excluded })
    }

    pub fn certain(&self) -> Vec<String> {
        self.wanted.iter().cloned().collect()
    }

    /// Adds those that the code names, and what they all need, in the order to load them.
    pub fn resolve(&self, pack: &Pack, scripts: &[Script]) -> Vec<String> {
        let mut wanted: BTreeSet<_> = self.wanted.iter().map(String::as_str).collect();
        for script in scripts {
            wanted.extend(script.survey.extensions.iter().map(String::as_str));
            // Libraries are full of addresses that they never open.
            wanted.extend(
                script
                    .survey
                    .stream_extensions
                    .iter()
                    .filter(|_| script.package.is_none())
                    .map(String::as_str),
            );
        }
        // PDO finds its drivers by a name in a connection string, which may come from anywhere.
        if wanted.contains("pdo") {
            let is_costly = |name: &str| pack.as_static().is_some() && name == "pdo_mysql";
            let names = pack.extensions.iter().map(|it| it.name.as_str());
            wanted.extend(names.filter(|name| name.starts_with("pdo_") && !is_costly(name)));
        }
        wanted.retain(|name| !self.excluded.contains(*name));
        for extension in pack.extensions.iter().rev() {
            if wanted.contains(extension.name.as_str()) {
                wanted.extend(extension.needs.iter().map(String::as_str));
            }
        }
        pack.extensions
            .iter()
            .map(|it| it.name.clone())
            .filter(|name| wanted.contains(name.as_str()))
            .collect()
    }
}

fn check_loaded(pack: &Pack, name: &str) -> Result<()> {
    if pack.built_in.iter().chain(pack.extensions.iter().map(|it| &it.name)).any(|known| known == name) {
        return Ok(());
    }
    let failure =
        Failure::new(format!("[runtime] names the extension `{name}`, which the system's PHP does not load"));
    Err(failure.with_hint("install and enable it, so that `php -m` lists it").into())
}

/// Warns, once for each extension, of calls that will find no function.
pub fn warn_of_lacking(scripts: &[Script], chosen: &[String], reporter: &dyn Reporter) {
    let polyfilled: BTreeSet<_> = scripts.iter().flat_map(|script| &script.survey.polyfills).collect();
    let mut first_calls = BTreeMap::new();
    let (own, others): (Vec<_>, Vec<_>) = scripts.iter().partition(|script| script.package.is_none());
    for script in own.into_iter().chain(others) {
        for call in &script.survey.unguarded_calls {
            if !chosen.contains(&call.extension) && !polyfilled.contains(&call.function) {
                first_calls.entry(&call.extension).or_insert((script, call));
            }
        }
    }
    for (extension, (script, call)) in first_calls {
        let place = format!("{}:{}", script.name, call.line);
        reporter
            .warn(&format!("{place}: {}() is of ext-{extension}, which this program lacks", call.function));
    }
}
