//! Changes `vendor/` so that a run which is killed at any moment can be finished by the next.
//!
//! New packages are made whole in a staging folder first, so a failed download changes nothing. Then the old
//! folders are moved out, `installed.json` is replaced, and the new folders are moved in. At each point a
//! listed package is either complete or missing, and the next run installs what is missing.
//!
//! A git checkout may hold the user's work, so it is never out of `vendor/`: it trades places with its update.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use php_aot_package::{Lock, Package};
use php_aot_registry_client::in_parallel;
use php_aot_support::files;
use rayon::prelude::*;
use rustix::fs::{CWD, RenameFlags, renameat_with};

use crate::commands::Commands;
use crate::fetch::{Fetched, checkout};
use crate::installed::{check_paths, own_folder, target_dir};
use crate::plan::{Change, Plan};
use crate::{Autoloader, Fetcher, InstallOptions, Installed, Installer, install_path, runtime_data};

/// A package that is ready to be put in the staging folder.
struct Arrival<'a> {
    package: &'a Package,
    fetched: Fetched,
    /// Its own folder in `vendor/`, and the one in the staging folder that will be moved there.
    folder: PathBuf,
    staged: PathBuf,
}

impl Arrival<'_> {
    /// Exchanges a checkout for the one that is installed, in one step. Not every file system can.
    fn trade_places(&self) -> bool {
        self.fetched.is_checkout()
            && renameat_with(CWD, &self.staged, CWD, &self.folder, RenameFlags::EXCHANGE).is_ok()
    }
}

/// Is deleted when dropped, with all that was moved out of `vendor/`.
struct Staging(PathBuf);

impl Staging {
    fn fresh(vendor: &Path) -> Result<Self> {
        let folder = vendor.join("composer/.staging");
        files::remove(&folder)?;
        Ok(Self(folder))
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        // What cannot be deleted now is deleted, or reported, by the next run.
        let _ = files::remove(&self.0);
    }
}

impl Installer<'_> {
    /// Makes `vendor/` match the lock, reporting each change, and writes the autoloader.
    /// The caller fires the `*-cmd` events around it.
    pub fn install(&self, lock: &Lock, options: &InstallOptions) -> Result<()> {
        let vendor = self.project.vendor_dir();
        let dev_packages = if options.no_dev { &[][..] } else { &lock.dev_packages };
        let wanted: Vec<_> = lock.packages.iter().chain(dev_packages).collect();
        wanted.iter().try_for_each(|package| check_paths(package))?;
        let listed = Installed::read_if_present(&vendor).unwrap_or_else(|error| {
            self.reporter.warn(&format!("{error}, so every package is installed again"));
            None
        });
        let plan = Plan::new(&vendor, listed.as_ref().map_or(&[], |listed| &listed.packages), &wanted);
        if plan.changes.is_empty() {
            self.reporter.status("Fresh", "nothing to install, update or remove");
        }
        if options.dry_run {
            plan.changes.iter().for_each(|change| change.report(self.reporter));
            return Ok(());
        }

        let fetcher = Fetcher {
            client: self.client,
            config: &self.project.config,
            prefer: options.prefer,
            reporter: self.reporter,
        };
        for folder in [&vendor, &vendor.join("composer"), &self.project.bin_dir()] {
            files::remove_unfinished(folder)?;
        }
        let staging = Staging::fresh(&vendor)?;
        let arrivals = self.fetch(&fetcher, &vendor, &plan, &staging)?;
        if options.download_only {
            return Ok(());
        }
        let after = Installed {
            packages: listing(&plan, &arrivals),
            dev_names: dev_packages.iter().map(|package| package.name.clone()).collect(),
            dev: !options.no_dev,
        };
        if !plan.changes.is_empty() {
            self.scripts.fire("pre-operations-exec")?;
        }
        self.fire_for_each("pre", &plan)?;
        self.check_checkouts(&vendor, &plan, &arrivals)?;
        if !plan.changes.is_empty() || listed.as_ref() != Some(&after) {
            self.stage(&fetcher, &arrivals)?;
            self.swap(&vendor, &plan, &arrivals, &after, &staging)?;
        }
        drop(staging);
        runtime_data::write(self.project, self.root, &after, lock)?;
        Commands::of(self.project, self.reporter).link(&after.packages)?;
        self.fire_for_each("post", &plan)?;
        if !options.no_autoloader {
            let Self { project, root, scripts, reporter, .. } = *self;
            Autoloader { project, root, scripts, reporter }.dump(&after, after.dev, &options.autoload)?;
        }
        Ok(())
    }

    fn fire_for_each(&self, moment: &str, plan: &Plan) -> Result<()> {
        plan.changes.iter().try_for_each(|change| self.scripts.fire(&format!("{moment}-{}", change.event())))
    }

    fn fetch<'a>(
        &self,
        fetcher: &Fetcher,
        vendor: &Path,
        plan: &Plan<'a>,
        staging: &Staging,
    ) -> Result<Vec<Arrival<'a>>> {
        let with_files = |change: &Change<'a>| {
            let package = change.incoming()?;
            Some((package, change.outgoing(), own_folder(vendor, package)?))
        };
        let needed: Vec<_> = plan.changes.iter().filter_map(with_files).collect();
        let progress = self.reporter.progress("Downloading", needed.len() as u64);
        in_parallel(&needed, |&(package, old, ref folder)| {
            let fetched = fetcher.fetch(package, old)?;
            progress.advance(&package.pretty_name);
            let staged = staging.0.join(package.name.replace('/', "+"));
            Ok(Arrival { package, fetched, folder: folder.clone(), staged })
        })
    }

    /// Refuses to delete a git checkout that holds work. One that is updated is checked as that is done.
    fn check_checkouts(&self, vendor: &Path, plan: &Plan, arrivals: &[Arrival]) -> Result<()> {
        let is_updated = |package: &Package| {
            arrivals.iter().any(|it| it.package.name == package.name && it.fetched.is_checkout())
        };
        for change in plan.changes.iter().filter(|change| !is_updated(change.subject())) {
            let package = change.outgoing().unwrap_or(change.subject());
            if let Some(folder) = install_path(vendor, package)
                && !self.is_own_source(vendor, *change)
            {
                checkout::check_deletable(&folder, package, &self.project.config)?;
            }
        }
        Ok(())
    }

    /// A `path` package may be kept at the very place where it would be installed. That folder is the user's.
    fn is_own_source(&self, vendor: &Path, change: Change) -> bool {
        change.outgoing().into_iter().chain(change.incoming()).any(|package| {
            let source = package.dist().filter(|dist| dist.kind == "path").map(|dist| dist.url);
            let source = source.and_then(|url| self.client.local_path(url)?.canonicalize().ok());
            let folder = own_folder(vendor, package).filter(|folder| !folder.is_symlink());
            source.is_some() && source == folder.and_then(|folder| folder.canonicalize().ok())
        })
    }

    fn stage(&self, fetcher: &Fetcher, arrivals: &[Arrival]) -> Result<()> {
        let progress = self.reporter.progress("Unpacking", arrivals.len() as u64);
        // With the largest first, no thread is left alone with a big one at the end.
        let mut by_size: Vec<_> = arrivals.iter().collect();
        by_size.sort_by_cached_key(|arrival| std::cmp::Reverse(arrival.fetched.size()));
        by_size.into_iter().par_bridge().try_for_each(|Arrival { package, fetched, folder, staged }| {
            let [staged, folder] = [staged, folder].map(|it| files::normalize(&it.join(target_dir(package))));
            fetcher.place(package, fetched, &staged, &folder)?;
            progress.advance(&package.pretty_name);
            Ok(())
        })
    }

    fn swap(
        &self,
        vendor: &Path,
        plan: &Plan,
        arrivals: &[Arrival],
        after: &Installed,
        staging: &Staging,
    ) -> Result<()> {
        let commands = Commands::of(self.project, self.reporter);
        let traded: Vec<_> = arrivals.iter().filter(|it| it.trade_places()).map(|it| &it.folder).collect();
        for (number, &change) in plan.changes.iter().enumerate() {
            change.outgoing().map_or(Ok(()), |old| commands.unlink(old))?;
            let packages = change.outgoing().into_iter().chain(change.incoming());
            for folder in packages.filter_map(|package| own_folder(vendor, package)) {
                let stays = traded.contains(&&folder) || self.is_own_source(vendor, change);
                if folder.symlink_metadata().is_ok() && !stays {
                    fs_err::create_dir_all(&staging.0)?;
                    fs_err::rename(&folder, staging.0.join(format!("{number}.old")))?;
                    // This removes the vendor's folder only if that is now empty.
                    let _ = folder.parent().map(std::fs::remove_dir);
                }
            }
        }
        after.write(vendor)?;
        for Arrival { package, folder, staged, .. } in arrivals.iter().filter(|it| !it.folder.exists()) {
            fs_err::create_dir_all(folder.parent().unwrap_or(vendor))?;
            fs_err::rename(staged, folder).with_context(|| format!("cannot install {package}"))?;
        }
        plan.changes.iter().for_each(|change| change.report(self.reporter));
        Ok(())
    }
}

/// The packages of `installed.json` once the plan is carried out.
fn listing(plan: &Plan, arrivals: &[Arrival]) -> Vec<Package> {
    let kept = plan.kept.iter().map(|(old, new)| (*new, old.get("installation-source").as_str()));
    let metapackages = plan.changes.iter().filter_map(|change| change.incoming());
    let metapackages = metapackages.filter(|package| package.kind() == "metapackage").map(|it| (it, None));
    let arrived = arrivals.iter().map(|arrival| {
        (arrival.package, Some(if arrival.fetched.is_checkout() { "source" } else { "dist" }))
    });
    let mut packages: Vec<_> = (kept.chain(metapackages).chain(arrived))
        .map(|(package, source)| {
            let mut package = package.clone();
            package.set("installation-source", source.into());
            package
        })
        .collect();
    packages.sort_by(|a, b| a.pretty_name.cmp(&b.pretty_name));
    packages
}
