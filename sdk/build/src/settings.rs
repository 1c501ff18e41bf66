//! The extensions and php.ini settings of a program.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use php_aot_support::{Failure, variable};
use php_aot_toolchain::{Inspector, Pack, Toolchain};

use crate::Context;
use crate::selection::Selection;

/// Small, and taken for granted by code that a build does not see.
const DEFAULT_EXTENSIONS: [&str; 5] = ["ctype", "iconv", "mbstring", "posix", "tokenizer"];

/// The settings that change what Zend makes of a file.
const COMPILE_TIME_KEYS: [&str; 8] = [
    "disable_classes",
    "disable_functions",
    "extension",
    "extension_dir",
    "short_open_tag",
    "zend.assertions",
    "zend.multibyte",
    "zend.script_encoding",
];

pub struct Settings {
    extensions: Vec<String>,
    values: BTreeMap<String, String>,
    /// The lines of `PHP_AOT_INI` that act at compile time. The program reads the variable again itself.
    overrides: Vec<String>,
}

impl Settings {
    pub(crate) fn new(context: &Context, selection: &Selection) -> Result<Self> {
        let pack = &context.toolchain.pack;
        let runtime =
            context.request.project.map(|project| project.manifest.runtime.clone()).unwrap_or_default();
        let asked_for: Vec<_> = runtime.extensions.iter().map(|name| name.to_lowercase()).collect();
        asked_for.iter().try_for_each(|name| check_available(pack, name))?;
        let required = selection.requirements.iter().filter_map(|name| name.strip_prefix("ext-"));
        let named = selection.scripts.iter().flat_map(|script| &script.survey.extensions);
        let wanted = named.chain(&asked_for).map(String::as_str).chain(required).chain(DEFAULT_EXTENSIONS);

        let mut values = pack.settings.clone();
        for (key, value) in runtime.ini {
            if !key.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte)) {
                return Err(Failure::new(format!(
                    "`{key}` under [runtime.ini] is not the name of a setting"
                ))
                .into());
            }
            values.insert(key, value.to_string());
        }
        let overrides = variable("PHP_AOT_INI").unwrap_or_default();
        let overrides = overrides.lines().filter(|line| COMPILE_TIME_KEYS.contains(&key_and_value(line).0));
        Ok(Self {
            extensions: load_order(pack, wanted.collect()),
            values,
            overrides: overrides.map(Into::into).collect(),
        })
    }

    /// The program's php.ini.
    pub fn ini(&self) -> String {
        self.ini_of(|_| true)
    }

    fn ini_of(&self, is_wanted: impl Fn(&str) -> bool) -> String {
        let extensions = self.extensions.iter().map(|name| ("extension", name));
        let values = self.values.iter().map(|(key, value)| (key.as_str(), value));
        let quoted = |value: &str| value.replace('\\', r"\\").replace('"', "\\\"").replace('$', r"\$");
        let lines = extensions.chain(values).filter(|(key, _)| is_wanted(key));
        lines.map(|(key, value)| format!("{key}=\"{}\"\n", quoted(value))).collect()
    }

    /// A PHP that compiles files as the program will.
    pub fn inspector(&self, toolchain: &Toolchain) -> Result<Inspector> {
        Inspector::new(
            toolchain,
            self.ini_of(|key| COMPILE_TIME_KEYS.contains(&key)),
            self.overrides.join("\n"),
        )
    }

    /// The value of a setting that acts at compile time, if it is set.
    pub fn value(&self, key: &str) -> Option<&str> {
        let overridden = self.overrides.iter().map(|line| key_and_value(line)).rfind(|line| line.0 == key);
        overridden.map(|line| line.1).or(self.values.get(key).map(String::as_str))
    }

    pub fn switch(&self, key: &str) -> Option<bool> {
        let value = self.value(key)?.to_lowercase();
        Some(
            ["on", "yes", "true"].contains(&value.as_str())
                || value.parse::<i64>().is_ok_and(|number| number != 0),
        )
    }
}

fn key_and_value(line: &str) -> (&str, &str) {
    let (key, value) = line.split_once('=').unwrap_or((line, "1"));
    (key.trim(), value.trim().trim_matches(['"', '\'']))
}

fn check_available(pack: &Pack, name: &str) -> Result<()> {
    if pack.built_in.iter().chain(pack.extensions.iter().map(|it| &it.name)).any(|known| known == name) {
        return Ok(());
    }
    let failure =
        Failure::new(format!("[runtime] names the extension `{name}`, which the system's PHP does not load"));
    Err(failure.with_hint("install and enable it, so that `php -m` lists it").into())
}

/// The pack's shared extensions that are `wanted` or that those need. The pack has each after its needs.
fn load_order<'a>(pack: &'a Pack, mut wanted: BTreeSet<&'a str>) -> Vec<String> {
    // PDO finds its drivers by a name in a connection string, which may come from anywhere.
    if wanted.contains("pdo") {
        wanted.extend(
            pack.extensions.iter().map(|it| it.name.as_str()).filter(|name| name.starts_with("pdo_")),
        );
    }
    for extension in pack.extensions.iter().rev() {
        if wanted.contains(extension.name.as_str()) {
            wanted.extend(extension.needs.iter().map(String::as_str));
        }
    }
    pack.extensions.iter().map(|it| it.name.clone()).filter(|name| wanted.contains(name.as_str())).collect()
}
