//! `tree`, `why` and `why-not`.

use std::process::ExitCode;

use anyhow::{Result, bail};
use php_aot_dependencies::{Branch, Dependent, Inventory, Session};
use php_aot_package::{LinkKind, Package, is_platform_name};
use php_aot_support::Reporter;
use php_aot_versions::Constraint;
use serde_json::{Value, json};

use super::flags::Selection;
use super::output::{self, Format};
use crate::commands::Context;

#[derive(clap::Args)]
pub struct Tree {
    /// Start at this package [default: the project]
    package: Option<String>,
    #[command(flatten)]
    selection: Selection,
    /// Repeat the requirements of a package that was shown before
    #[arg(long)]
    no_dedupe: bool,
    #[arg(short, long, default_value = "text")]
    format: Format,
}

impl Tree {
    pub fn run(self, context: &Context) -> Result<()> {
        let (project, options) = (context.project()?, self.selection.options());
        let inventory = self.selection.inventory(&Session::new(&project, &options, context.shell)?)?;
        print_tree(context, &inventory, self.package.as_deref(), self.format, !self.no_dedupe)
    }
}

pub fn print_tree(
    context: &Context,
    inventory: &Inventory,
    start: Option<&str>,
    format: Format,
    once: bool,
) -> Result<()> {
    let start = start.map(|name| inventory.get(name).ok_or_else(|| inventory.unknown(name))).transpose()?;
    if format == Format::Json {
        let direct = inventory.packages.iter().filter(|package| inventory.is_direct(package));
        let tops = start.map_or(direct.collect(), |start| vec![start]).into_iter().map(|package: &Package| {
            let top = json!({"name": package.pretty_name, "version": package.pretty_version, "description": package.get("description")});
            with_requires(top, &inventory.tree(package.links(LinkKind::Require), &mut vec![&package.name], false))
        });
        output::json(context.shell, &json!({"installed": tops.collect::<Value>()}));
        return Ok(());
    }
    let top = start.unwrap_or(&inventory.root);
    let dev = top
        .links(LinkKind::RequireDev)
        .filter(|(name, _)| start.is_none() && inventory.provider(name).is_some());
    let branches = inventory.tree(top.links(LinkKind::Require).chain(dev), &mut vec![&top.name], once);
    context.shell.print(top);
    output::tree(context.shell, &branches, "", &|branch: &Branch| {
        let Branch { name, constraint, package, .. } = *branch;
        let has_more =
            branch.is_repeat && package.is_some_and(|it| it.links(LinkKind::Require).next().is_some());
        let line = match package {
            Some(package) => format!("{package} ({constraint}){}", if has_more { " (*)" } else { "" }),
            None => inventory
                .provider(name)
                .map_or(format!("{name} ({constraint})"), |by| format!("{name} ({constraint}) by {by}")),
        };
        (line, &branch.requires)
    });
    Ok(())
}

fn with_requires(mut node: Value, branches: &[Branch]) -> Value {
    if !branches.is_empty() {
        let child =
            |it: &Branch| with_requires(json!({"name": it.name, "version": it.constraint}), &it.requires);
        node["requires"] = branches.iter().map(child).collect();
    }
    node
}

#[derive(clap::Args)]
pub struct Why {
    package: String,
    /// Follow the reasons up to the project
    #[arg(short, long)]
    recursive: bool,
    /// Show them as a tree; implies --recursive
    #[arg(short, long)]
    tree: bool,
    #[command(flatten)]
    selection: Selection,
}

#[derive(clap::Args)]
pub struct WhyNot {
    #[command(flatten)]
    why: Why,
    /// The version, or a constraint
    version: String,
}

impl Why {
    /// With `version`, what keeps that out; else what brings the package in.
    pub fn run(self, context: &Context, version: Option<&str>) -> Result<ExitCode> {
        let (project, options, name) =
            (context.project()?, self.selection.options(), self.package.to_lowercase());
        let session = Session::new(&project, &options, context.shell)?;
        let inventory = self.selection.inventory(&session)?;
        let is_known = is_platform_name(&name)
            || inventory.provider(&name).is_some()
            || inventory.root.names().any(|it| it == name);
        if inventory.is_missing(true) || (!is_known && version.is_none()) {
            bail!(inventory.unknown(&name));
        }
        let wanted = version.map(Constraint::parse).transpose()?;
        let mut best = None;
        if let Some((wanted, version)) = wanted.as_ref().zip(version).filter(|_| !is_platform_name(&name)) {
            if let Some(package) = inventory.get(&name).filter(|package| wanted.matches(&package.version)) {
                context.shell.status("Installed", &format!("{package} already"));
                return Ok(ExitCode::SUCCESS);
            }
            best = session.available(&name, wanted)?.first().map(|release| release.package()).transpose()?;
            if best.is_none() {
                context.shell.warn(&format!("no repository has {name} {version}"));
            }
        }
        let mut found = match &wanted {
            Some(wanted) => inventory.why_not(&name, wanted, best.as_ref(), &session.platform()?)?,
            None => inventory.why(&name),
        };
        if self.recursive || self.tree {
            inventory.trace(&mut found, &mut vec![&name]);
        }

        if found.is_empty() {
            let verb =
                version.map_or(format!("requires {name}"), |version| format!("rules out {name} {version}"));
            context.shell.status("Found", &format!("nothing that {verb}"));
        } else if self.tree {
            context.shell.print(inventory.get(&name).map_or(name.clone(), Package::to_string));
            output::tree(context.shell, &found, "", &|it: &Dependent| (cells(it).join(" "), &it.dependents));
        } else {
            output::table(context.shell, &rows(&found));
        }
        Ok(u8::from(found.is_empty() == version.is_none()).into())
    }
}

impl WhyNot {
    pub fn run(self, context: &Context) -> Result<ExitCode> {
        self.why.run(context, Some(&self.version))
    }
}

fn rows(dependents: &[Dependent]) -> Vec<Vec<String>> {
    dependents.iter().flat_map(|it| [vec![cells(it)], rows(&it.dependents)].concat()).collect()
}

fn cells(dependent: &Dependent) -> Vec<String> {
    let Dependent { package, kind, target, constraint, remark, .. } = dependent;
    let verb = match kind {
        LinkKind::Require => "requires",
        LinkKind::RequireDev => "requires (for development)",
        LinkKind::Conflict => "conflicts",
        LinkKind::Provide => "provides",
        LinkKind::Replace => "replaces",
    };
    let version =
        if package.pretty_version.ends_with("+no-version-set") { "-" } else { &package.pretty_version };
    let remark = remark.as_ref().map_or(String::new(), |remark| format!(" {remark}"));
    vec![package.pretty_name.clone(), version.into(), verb.into(), format!("{target} ({constraint}{remark})")]
}
