//! Finds a project, and loads `php-aot.toml` and `composer.json` into one model.

mod check;
mod composer;
mod config;
mod document;
mod edit;
mod json_edit;
mod json_outline;
mod migrate;
mod native;
pub mod php_json;
mod project;
mod settings;
mod toml;
mod toml_edits;
mod tools;

pub use composer::{Autoload, Description, Links, OneOrMany};
pub use config::{Config, composer_home};
pub use document::{Document, Format, MAX_MANIFEST_BYTES};
pub use native::{Library, NATIVE_IN_EXTRA, Native};
pub use project::{Manifest, Project};
pub use settings::{Build, Embed, IniValue, Profiles, Program, ReleaseProfile, Runtime};
pub use tools::{Checking, Formatting, Level, Linting, Style};

/// A JSON object that keeps its keys in order.
pub type Object = serde_json::Map<String, serde_json::Value>;

pub const TOML_FILE: &str = "php-aot.toml";

/// The JSON Schema of `php-aot.toml`.
pub fn schema() -> String {
    let generator = schemars::generate::SchemaSettings::draft07().into_generator();
    format!("{:#}\n", generator.into_root_schema_for::<toml::TomlManifest>().as_value())
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_stored_schema_is_current() {
        let stored = include_str!("../../../schemas/php-aot.schema.json");
        assert!(stored == super::schema(), "run `php-aot schema > schemas/php-aot.schema.json`");
    }
}
