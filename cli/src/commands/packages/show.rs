//! `show` and `outdated`.

use std::process::ExitCode;

use anyhow::{Result, bail};
use php_aot_dependencies::{Inventory, Lag, Session, Step};
use php_aot_installer::install_path;
use php_aot_manifest::Object;
use php_aot_package::{Package, matches_pattern};
use php_aot_repository::SearchMode;
use php_aot_support::{Failure, Reporter};
use php_aot_versions::Constraint;
use serde_json::{Value, json};

use super::flags::{PlatformFlags, Selection};
use super::output::{self, Format};
use super::{details, graph};
use crate::commands::Context;

#[derive(clap::Args)]
pub struct Listing {
    /// A package, or a pattern with `*`
    package: Option<String>,
    #[command(flatten)]
    selection: Selection,
    /// Only the packages that the project itself requires
    #[arg(short = 'D', long)]
    direct: bool,
    /// Look only for new major versions
    #[arg(short = 'M', long, group = "step")]
    major_only: bool,
    /// Look only for compatible versions
    #[arg(short, long, group = "step")]
    minor_only: bool,
    /// Put the oldest releases first
    #[arg(short = 'A', long)]
    sort_by_age: bool,
    /// Leave out a package from the outdated ones; `*` is a wildcard
    #[arg(long, value_name = "NAME")]
    ignore: Vec<String>,
    /// Exit with 1 if a package is outdated
    #[arg(long)]
    strict: bool,
    #[arg(short, long, default_value = "text")]
    format: Format,
    #[command(flatten)]
    platform_flags: PlatformFlags,
}

#[derive(clap::Args, Default)]
pub struct View {
    /// The version to show, with --all
    version: Option<String>,
    /// Look in the repositories too
    #[arg(short, long, visible_alias = "available")]
    all: bool,
    /// PHP, its extensions and its libraries
    #[arg(short, long)]
    platform: bool,
    /// The project itself
    #[arg(short = 's', long = "self")]
    own: bool,
    /// Accepted as Composer accepts it; installed packages are the default
    #[arg(short, long, hide = true)]
    installed: bool,
    /// Only the names
    #[arg(short = 'N', long)]
    name_only: bool,
    /// The folders of the packages
    #[arg(short = 'P', long)]
    path: bool,
    /// The requirements, as a tree
    #[arg(short, long, conflicts_with_all = ["latest", "outdated", "path", "all"])]
    tree: bool,
    /// Add the newest version of each package
    #[arg(short, long)]
    latest: bool,
    /// Only the packages that have a newer version
    #[arg(short, long)]
    outdated: bool,
    /// Look only for patch releases
    #[arg(long, group = "step")]
    patch_only: bool,
}

#[derive(clap::Args)]
pub struct Show {
    #[command(flatten)]
    listing: Listing,
    #[command(flatten)]
    view: View,
}

#[derive(clap::Args)]
pub struct Outdated {
    #[command(flatten)]
    listing: Listing,
    /// List the packages that are up to date too
    #[arg(short, long)]
    all: bool,
    /// Look only for patch releases
    #[arg(short, long, group = "step")]
    patch_only: bool,
}

impl From<Outdated> for Show {
    fn from(Outdated { listing, all, patch_only }: Outdated) -> Self {
        Self { listing, view: View { latest: true, outdated: !all, patch_only, ..View::default() } }
    }
}

impl Show {
    pub fn run(self, context: &Context) -> Result<ExitCode> {
        let Self { listing, view } = &self;
        let project = context.project_or_blank()?;
        let options = php_aot_dependencies::Options {
            ignored: listing.platform_flags.ignored(),
            ..listing.selection.options()
        };
        let session = Session::new(&project, &options, context.shell)?;
        let mut inventory = listing.selection.inventory(&session)?;
        if view.platform {
            inventory.packages =
                session.platform()?.all()?.iter().map(|it| it.package()).collect::<Result<_>>()?;
        }
        let name = listing.package.as_deref().filter(|name| !name.contains('*'));
        if view.tree {
            graph::print_tree(context, &inventory, name, listing.format, true)?;
        } else if view.own && view.name_only {
            context.shell.print(&inventory.root.name);
        } else if view.own || name.is_some() {
            return self.one(context, &session, &inventory, name);
        } else if view.all {
            self.available(context, &session)?;
        } else {
            return self.list(context, &session, &inventory);
        }
        Ok(ExitCode::SUCCESS)
    }

    fn latest(&self, session: &Session, packages: &[&Package]) -> Result<Vec<Option<Package>>> {
        let steps = [
            (self.listing.major_only, Step::Major),
            (self.listing.minor_only, Step::Minor),
            (self.view.patch_only, Step::Patch),
        ];
        let step = steps.into_iter().find(|(is_chosen, _)| *is_chosen).map_or(Step::Any, |(_, step)| step);
        if self.view.latest || self.view.outdated {
            session.latest(packages, step)
        } else {
            Ok(vec![None; packages.len()])
        }
    }

    fn one(
        &self,
        context: &Context,
        session: &Session,
        inventory: &Inventory,
        name: Option<&str>,
    ) -> Result<ExitCode> {
        let constraint = Constraint::parse(self.view.version.as_deref().unwrap_or("*"))?;
        let present = name.map_or(Some(&inventory.root), |name| inventory.get(name));
        let present = present.filter(|package| constraint.matches(&package.version));
        let mut offered = match name.filter(|_| self.view.all) {
            Some(name) => session.available(name, &constraint)?,
            None => Vec::new(),
        };
        let best = offered.first().map(|release| release.package()).transpose()?;
        let Some(package) = present.or(best.as_ref()) else {
            let name = name.unwrap_or_default();
            bail!(match self.view.all {
                true => Failure::new(format!("no repository has such a version of {name}"))
                    .with_hint("try `php-aot search`"),
                false => inventory.unknown(name).with_hint("--all looks in the repositories"),
            });
        };
        offered.sort_by(|a, b| b.version.for_sorting().compare(&a.version.for_sorting()));
        let mut versions: Vec<_> = offered.iter().map(|release| release.pretty_version.as_str()).collect();
        versions.extend(Some(package.pretty_version.as_str()).filter(|own| !versions.contains(own)));
        let latest = self.latest(session, &[package])?.remove(0);
        let path =
            present.filter(|_| name.is_some() && !self.view.platform).and_then(|it| folder(session, it));

        if self.view.path {
            context.shell.print(format!("{} {}", package.name, path.as_deref().unwrap_or("null")));
        } else {
            details::print(context.shell, package, &versions, latest.as_ref(), path, self.listing.format);
        }
        let is_behind = latest.is_some_and(|latest| Lag::between(package, &latest) != Lag::UpToDate);
        Ok(u8::from(self.listing.strict && self.view.outdated && is_behind).into())
    }

    fn available(&self, context: &Context, session: &Session) -> Result<()> {
        let mut names: Vec<_> = session
            .repositories()?
            .search("/", SearchMode::Names, None)?
            .into_iter()
            .map(|it| it.name)
            .collect();
        names.retain(|name| self.is_asked_for(name));
        names.sort();
        match self.listing.format {
            Format::Text => names.iter().for_each(|name| context.shell.print(name)),
            Format::Json => {
                output::json(
                    context.shell,
                    &json!({"available": names.iter().map(|name| json!({"name": name})).collect::<Value>()}),
                );
            }
        }
        Ok(())
    }

    fn is_asked_for(&self, name: &str) -> bool {
        self.listing.package.as_ref().is_none_or(|pattern| matches_pattern(pattern, name))
    }

    fn list(&self, context: &Context, session: &Session, inventory: &Inventory) -> Result<ExitCode> {
        let Self { listing, view } = self;
        if inventory.is_missing(true) {
            context.shell.warn("no packages are installed; run `php-aot install`, or pass --locked");
        }
        let is_ignored =
            |name: &str| view.outdated && listing.ignore.iter().any(|it| matches_pattern(it, name));
        let mut packages: Vec<_> = inventory
            .packages
            .iter()
            .filter(|it| self.is_asked_for(&it.name) && !is_ignored(&it.name))
            .collect();
        packages.retain(|package| !listing.direct || inventory.is_direct(package));
        if listing.sort_by_age {
            packages.sort_by_key(|package| package.get("time").as_str());
        }
        let mut rows = Vec::new();
        for (package, latest) in packages.iter().zip(self.latest(session, &packages)?) {
            let is_current = latest.as_ref().map_or(listing.major_only, |latest| {
                Lag::between(package, latest) == Lag::UpToDate && latest.get("abandoned").is_null()
            });
            if !(view.outdated && is_current) {
                rows.push(self.row(session, inventory, package, latest.as_ref()));
            }
        }

        if listing.format == Format::Json {
            let kind = if view.platform {
                "platform"
            } else if listing.selection.locked {
                "locked"
            } else {
                "installed"
            };
            output::json(context.shell, &json!({kind: rows}));
        } else {
            let columns = ["name", "version", "latest", "latest-status", "description", "path"];
            let cells = |row: &Object| {
                columns
                    .iter()
                    .filter_map(|key| Some(row.get(*key)?.as_str().unwrap_or_default().into()))
                    .collect()
            };
            output::table(context.shell, &rows.iter().map(cells).collect::<Vec<_>>());
            rows.iter()
                .filter_map(|row| row.get("warning")?.as_str())
                .for_each(|warning| context.shell.warn(warning));
        }
        Ok(u8::from(listing.strict && (view.outdated || view.latest) && !rows.is_empty()).into())
    }

    /// A package's entry in Composer's JSON.
    fn row(
        &self,
        session: &Session,
        inventory: &Inventory,
        package: &Package,
        latest: Option<&Package>,
    ) -> Object {
        let View { name_only, path, .. } = self.view;
        let mut row = vec![
            ("name", json!(package.pretty_name)),
            ("direct-dependency", inventory.is_direct(package).into()),
        ];
        if !name_only {
            let source =
                package.get("support")["source"].as_str().or(package.source().map(|source| source.url));
            row.extend([("homepage", package.get("homepage").clone()), ("source", source.into())]);
        }
        if !name_only && path {
            row.push(("path", folder(session, package).into()));
        } else if !name_only {
            row.push(("version", package.full_version().into()));
            if self.view.latest || self.view.outdated {
                let released = |package: &Package| package.get("time").as_str().unwrap_or_default().into();
                let status = match latest.map_or(Lag::UpToDate, |latest| Lag::between(package, latest)) {
                    Lag::UpToDate => "up-to-date",
                    Lag::Compatible => "semver-safe-update",
                    Lag::Breaking => "update-possible",
                };
                let version = latest.map_or("[none matched]".into(), Package::full_version);
                row.extend([
                    ("release-date", released(package)),
                    ("latest", version.into()),
                    ("latest-status", status.into()),
                ]);
                row.extend(latest.map(|latest| ("latest-release-date", released(latest))));
            }
            row.push(("description", package.get("description").clone()));
        }
        row.extend(latest.and_then(Package::abandonment).map(|warning| ("warning", warning.into())));
        let abandoned = latest.map(|latest| latest.get("abandoned").clone()).filter(|flag| !flag.is_null());
        row.push(("abandoned", abandoned.unwrap_or(false.into())));
        row.into_iter().map(|(key, value)| (key.into(), value)).collect()
    }
}

fn folder(session: &Session, package: &Package) -> Option<String> {
    Some(install_path(&session.project.vendor_dir(), package)?.canonicalize().ok()?.display().to_string())
}
