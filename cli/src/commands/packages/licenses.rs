//! `licenses`.

use std::collections::BTreeMap;

use anyhow::Result;
use php_aot_dependencies::Session;
use php_aot_package::Package;
use serde_json::{Value, json};

use super::flags::Selection;
use super::output;
use crate::commands::Context;

#[derive(clap::Args)]
pub struct Licenses {
    #[command(flatten)]
    selection: Selection,
    #[arg(short, long, default_value = "text", value_parser = ["text", "json", "summary"])]
    format: String,
}

fn named(package: &Package) -> Vec<&str> {
    Some(package.texts("license").collect::<Vec<_>>()).filter(|all| !all.is_empty()).unwrap_or(vec!["none"])
}

impl Licenses {
    pub fn run(self, context: &Context) -> Result<()> {
        let (project, options) = (context.project()?, self.selection.options());
        let inventory = self.selection.inventory(&Session::new(&project, &options, context.shell)?)?;
        let (root, packages) = (&inventory.root, inventory.packages.iter());
        let rows: Vec<_> = match self.format.as_str() {
            "json" => {
                let licenses = |package: &Package| package.texts("license").collect::<Value>();
                let entry = |it: &Package| {
                    (it.pretty_name.clone(), json!({"version": it.full_version(), "license": licenses(it)}))
                };
                let dependencies: Value = packages.map(entry).collect();
                let report = json!({"name": root.pretty_name, "version": root.full_version(), "license": licenses(root), "dependencies": dependencies});
                output::json(context.shell, &report);
                return Ok(());
            }
            "summary" => {
                let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
                packages.flat_map(named).for_each(|license| *counts.entry(license).or_default() += 1);
                let mut counts: Vec<_> = counts.into_iter().collect();
                counts.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
                counts.into_iter().map(|(license, count)| vec![license.into(), count.to_string()]).collect()
            }
            _ => [root]
                .into_iter()
                .chain(packages)
                .map(|it| vec![it.pretty_name.clone(), it.full_version(), named(it).join(", ")])
                .collect(),
        };
        output::table(context.shell, &rows);
        Ok(())
    }
}
