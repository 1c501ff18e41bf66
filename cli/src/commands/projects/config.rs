//! `config`.

use anyhow::Result;
use php_aot_config::{SetOptions, Settings};
use serde_json::Value;

use crate::commands::Context;

#[derive(clap::Args)]
pub struct Arguments {
    /// Such as `sort-packages`, `platform.php`, `repositories.NAME` or `http-basic.HOST`
    #[arg(required_unless_present = "list")]
    key: Option<String>,
    /// Without a value, the present one is printed
    #[arg(conflicts_with = "unset")]
    value: Vec<String>,
    /// Use the user's settings, and not the project's
    #[arg(short, long)]
    global: bool,
    /// Print all settings, without their secrets
    #[arg(short, long, conflicts_with = "key")]
    list: bool,
    /// Remove the key
    #[arg(long)]
    unset: bool,
    /// Print folders in full
    #[arg(long)]
    absolute: bool,
    /// Read the value as JSON
    #[arg(short, long)]
    json: bool,
    /// Add to the list or table that is there
    #[arg(short, long)]
    merge: bool,
    /// Give a repository the lowest priority, and not the highest
    #[arg(long)]
    append: bool,
    /// Accepted as Composer accepts it; `config` runs no plugins
    #[arg(long, hide = true)]
    no_plugins: bool,
}

impl Arguments {
    pub fn run(self, context: &Context) -> Result<()> {
        let held = (!self.global).then(|| context.hold_project()).transpose()?;
        let (project, _guard) = held.unzip();
        let settings = project.map_or(Settings::User, |project| Settings::Project(project.into()));
        let Self { json, merge, append, .. } = self;
        match self.key {
            None => settings
                .list()?
                .iter()
                .for_each(|(key, text)| context.shell.print(format_args!("[{key}] {text}"))),
            Some(key) if self.unset => settings.unset(&key)?,
            Some(key) if self.value.is_empty() => match settings.get(&key, self.absolute)? {
                Value::String(text) => context.shell.print(text),
                other => context.shell.print(other),
            },
            Some(key) => settings.set(&key, &self.value, SetOptions { json, merge, append })?,
        }
        Ok(())
    }
}
