//! `install`, `update`, `add` and `remove`.

use anyhow::{Result, bail, ensure};
use php_aot_dependencies::{AddRequest, RemoveRequest, Requirement, Session};
use php_aot_installer::ProjectGuard;
use php_aot_manifest::Project;
use php_aot_resolver::Reach;
use php_aot_support::Failure;

use super::flags::{InstallFlags, UpdateFlags};
use crate::commands::Context;

/// The manifest is read after the wait for other runs, which may have changed it.
fn hold_project(context: &Context) -> Result<(Project, Option<ProjectGuard>)> {
    let guard = Project::find_root(&context.cwd)?.map(|root| ProjectGuard::acquire(&root, context.shell));
    let guard = guard.transpose()?;
    Ok((context.project()?, guard))
}

#[derive(clap::Args)]
pub struct Install {
    #[arg(hide = true)]
    packages: Vec<String>,
    /// Leave out dev packages
    #[arg(long)]
    no_dev: bool,
    /// Accepted as Composer accepts it; dev packages are the default
    #[arg(long, hide = true)]
    dev: bool,
    /// Only fill the cache
    #[arg(long)]
    download_only: bool,
    /// Look for advisories afterwards, and exit with 5 if there are any
    #[arg(long)]
    audit: bool,
    #[command(flatten)]
    flags: InstallFlags,
}

impl Install {
    pub fn run(self, context: &Context) -> Result<()> {
        if !self.packages.is_empty() {
            let hint = format!("run `php-aot add {}`", self.packages.join(" "));
            bail!(Failure::new("`install` takes no packages: it installs what is locked").with_hint(hint));
        }
        let (project, _guard) = hold_project(context)?;
        let mut options = self.flags.options(self.no_dev);
        (options.install.download_only, options.audit) = (self.download_only, self.audit);
        Session::new(&project, &options, context.shell)?.install()
    }
}

#[derive(clap::Args)]
pub struct Update {
    /// The packages that may change, as NAME or NAME:CONSTRAINT; `*` is a wildcard [default: all]
    packages: Vec<String>,
    /// Narrow a package's versions for this run
    #[arg(long, value_name = "NAME:CONSTRAINT")]
    with: Vec<String>,
    /// Keep every version, and refresh the lock's hash and URLs
    #[arg(long)]
    lock: bool,
    /// Allow only new patch releases
    #[arg(long)]
    patch_only: bool,
    /// Update only the packages that the project itself requires
    #[arg(long)]
    root_reqs: bool,
    /// Lock dev packages, but do not install them
    #[arg(long)]
    no_dev: bool,
    /// Accepted as Composer accepts it; dev packages are the default
    #[arg(long, hide = true)]
    dev: bool,
    #[command(flatten)]
    flags: UpdateFlags,
}

impl Update {
    pub fn run(self, context: &Context) -> Result<()> {
        let (project, _guard) = hold_project(context)?;
        let (mut request, options) = self.flags.split(self.no_dev);
        let mut session = Session::new(&project, &options, context.shell)?;
        let named: Vec<_> = self.packages.iter().map(|word| Requirement::parse(word)).collect();
        let with = Requirement::parse_all(&self.with);
        ensure!(
            with.iter().all(|it| it.constraint.is_some()),
            "--with needs a constraint, as in vendor/package:^1.2"
        );
        for Requirement { name, constraint } in with.iter().chain(&named) {
            if let Some(constraint) = constraint {
                session.root.take_note_of(&name.to_lowercase(), constraint)?;
                request.limits.push((name.clone(), constraint.clone()));
            }
        }

        let names = named.into_iter().map(|it| it.name);
        let (words, names): (Vec<_>, Vec<_>) =
            names.partition(|name| ["lock", "nothing", "mirrors"].contains(&&**name));
        request.keep_versions = self.lock || !words.is_empty();
        ensure!(
            !request.keep_versions || names.is_empty(),
            "--lock keeps every version, so it takes no packages"
        );
        (request.packages, request.patch_only) = (names, self.patch_only);
        if self.root_reqs {
            let manifest = &project.manifest.package;
            let own = manifest
                .require
                .keys()
                .chain(manifest.require_dev.keys().filter(|_| !options.install.no_dev));
            request.packages = own
                .filter(|name| request.packages.is_empty() || request.packages.contains(name))
                .cloned()
                .collect();
        }
        session.update(&request)
    }
}

#[derive(clap::Args)]
pub struct Add {
    /// Each as NAME or NAME:CONSTRAINT
    #[arg(required = true)]
    packages: Vec<String>,
    /// Require them for development only
    #[arg(long)]
    dev: bool,
    /// Write the exact version where no constraint is given
    #[arg(long)]
    fixed: bool,
    /// Keep the requirements sorted
    #[arg(long)]
    sort_packages: bool,
    /// Only edit the manifest
    #[arg(long)]
    no_update: bool,
    /// Do not install dev packages
    #[arg(long)]
    update_no_dev: bool,
    #[command(flatten)]
    flags: UpdateFlags,
}

impl Add {
    pub fn run(self, context: &Context) -> Result<()> {
        let (project, _guard) = match Project::find_root(&context.cwd)? {
            Some(_) => hold_project(context)?,
            None => (Project::blank(&context.cwd)?, None),
        };
        let (update, options) = self.flags.split(self.update_no_dev);
        let Self { dev, fixed, no_update, sort_packages: sort, .. } = self;
        let request = AddRequest {
            requirements: Requirement::parse_all(&self.packages),
            dev,
            fixed,
            sort,
            no_update,
            update,
        };
        php_aot_dependencies::add(&project, &request, &options, context.shell)
    }
}

#[derive(clap::Args)]
pub struct Remove {
    /// Their names; `*` is a wildcard
    #[arg(required_unless_present = "unused")]
    packages: Vec<String>,
    /// Remove them from the dev requirements
    #[arg(long)]
    dev: bool,
    /// Also drop the locked packages that nothing requires
    #[arg(long)]
    unused: bool,
    /// Only edit the manifest
    #[arg(long)]
    no_update: bool,
    /// Do not install dev packages
    #[arg(long)]
    update_no_dev: bool,
    /// Keep the versions of their dependencies
    #[arg(long)]
    no_update_with_dependencies: bool,
    #[command(flatten)]
    flags: UpdateFlags,
}

impl Remove {
    pub fn run(self, context: &Context) -> Result<()> {
        let (project, _guard) = hold_project(context)?;
        let (mut update, options) = self.flags.split(self.update_no_dev);
        if update.reach == Reach::Listed && !self.no_update_with_dependencies {
            update.reach = Reach::Dependencies;
        }
        let Self { packages, dev, unused, no_update, .. } = self;
        let request = RemoveRequest { packages, dev, unused, no_update, update };
        php_aot_dependencies::remove(&project, &request, &options, context.shell)
    }
}
