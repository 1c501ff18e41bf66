//! The extensions and php.ini settings of a program.

use std::collections::BTreeMap;

use anyhow::Result;
use php_aot_manifest::{IniValue, Runtime};
use php_aot_support::{Failure, variable};
use php_aot_toolchain::{Inspector, Pack, Toolchain};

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
    pub extensions: Vec<String>,
    /// A static pack links them in.
    loads_extensions: bool,
    values: BTreeMap<String, String>,
    /// The lines of `PHP_AOT_INI` that act at compile time. The program reads the variable again itself.
    overrides: Vec<String>,
}

impl Settings {
    pub fn new(pack: &Pack, runtime: &Runtime, extensions: Vec<String>) -> Result<Self> {
        let mut values = pack.settings.clone();
        for (key, value) in &runtime.ini {
            if !key.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte)) {
                return Err(Failure::new(format!(
                    "`{key}` under [runtime.ini] is not the name of a setting"
                ))
                .into());
            }
            values.insert(key.clone(), value.to_string());
        }
        let overrides = variable("PHP_AOT_INI").unwrap_or_default();
        let overrides = overrides.lines().filter(|line| COMPILE_TIME_KEYS.contains(&key_and_value(line).0));
        Ok(Self {
            loads_extensions: pack.as_static().is_none(),
            extensions,
            values,
            overrides: overrides.map(Into::into).collect(),
        })
    }

    /// The program's php.ini.
    pub fn ini(&self) -> String {
        self.ini_of(|_| true)
    }

    fn ini_of(&self, is_wanted: impl Fn(&str) -> bool) -> String {
        let extensions =
            self.extensions.iter().filter(|_| self.loads_extensions).map(|name| ("extension", name));
        let values = self.values.iter().map(|(key, value)| (key.as_str(), value));
        let lines = extensions.chain(values).filter(|(key, _)| is_wanted(key));
        lines.map(|(key, value)| format!("{key}={}\n", IniValue::Text(value.clone()).quoted())).collect()
    }

    /// A PHP that compiles files as the program will.
    pub fn inspector(&self, toolchain: &Toolchain) -> Result<Inspector> {
        Inspector::new(
            toolchain,
            &self.extensions,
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
