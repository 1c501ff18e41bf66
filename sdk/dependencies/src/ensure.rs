//! Brings `vendor/` up to date before a build. When nothing has changed, that costs a `stat` a package.

use std::path::PathBuf;

use anyhow::Result;
use php_aot_installer::{Installed, ProjectGuard, install_path};
use php_aot_manifest::Project;
use php_aot_package::{Lock, Package, is_platform_name};
use php_aot_registry_client::{cache_folder, cache_key};
use php_aot_resolver::Reach;
use php_aot_support::{Reporter, Snapshot, files};

use crate::session::chosen;
use crate::{Options, Session, UpdateRequest};

/// Locks what the manifest requires and the lock lacks, and installs what `vendor/` lacks.
/// A `vendor/` that is in order stays as it was installed, with or without dev packages.
pub fn install_missing(project: &Project, reporter: &dyn Reporter) -> Result<()> {
    let vendor = project.vendor_dir();
    let record =
        cache_folder()?.join("installs-v1").join(cache_key(&format!("{:?}", (&project.root, &vendor))));
    let snapshot =
        std::fs::read(&record).ok().and_then(|json| serde_json::from_slice::<Snapshot>(&json).ok());
    if snapshot.is_some_and(|snapshot| snapshot.is_current()) || needs_no_vendor(project) {
        return Ok(());
    }

    let _guard = ProjectGuard::acquire(&project.root, reporter)?;
    let installed =
        Installed::read(project).unwrap_or_else(|_| Installed { dev: true, ..Installed::default() });
    let mut options = Options::default();
    options.install.no_dev = !installed.dev;
    Session::new(project, &options, reporter)?.catch_up(&installed)?;

    let own = [project.manifest.document.path.clone(), project.lock_path(), vendor.join("autoload.php")];
    let packages = Installed::read(project)?.packages;
    let folders = packages.iter().filter_map(|package| install_path(&vendor, package));
    let snapshot = Snapshot::of(own.into_iter().chain(written_last(project)).chain(folders));
    // Without the record, the next build only takes a longer look.
    let _ = files::write(&record, serde_json::to_vec(&snapshot)?);
    Ok(())
}

fn needs_no_vendor(project: &Project) -> bool {
    let manifest = &project.manifest;
    let mut required = manifest.package.require.keys().chain(manifest.package.require_dev.keys());
    let has_rules = ["autoload", "autoload-dev"].iter().any(|key| manifest.composer.contains_key(*key));
    let is_made_by_hand =
        || project.vendor_dir().join("autoload.php").exists() && !written_last(project)[0].exists();
    required.all(|name| is_platform_name(name))
        && !project.lock_path().exists()
        && (!has_rules || is_made_by_hand())
}

/// The files that an install and the autoloader's generator leave.
fn written_last(project: &Project) -> [PathBuf; 2] {
    ["installed.json", "autoload_static.php"].map(|name| project.vendor_dir().join("composer").join(name))
}

impl Session<'_> {
    fn catch_up(&self, installed: &Installed) -> Result<()> {
        let lock = self.lock()?;
        let is_locked = lock.is_some();
        // A library often keeps no lock, and then what is installed stands in for it.
        let lock = lock.unwrap_or_else(|| Lock { packages: installed.packages.clone(), ..Lock::default() });
        let missing = self.unmet_by(&lock, &chosen(&lock, self.to_install(&lock))?)?;
        if !missing.is_empty() {
            let packages = missing.iter().filter(|_| is_locked).map(|link| link.target.to_string()).collect();
            return self.update(&UpdateRequest {
                packages,
                reach: Reach::AllDependencies,
                minimal_changes: true,
                ..UpdateRequest::default()
            });
        }
        if self.is_in_order(&lock, installed) {
            Ok(())
        } else if is_locked || installed.packages.is_empty() {
            self.install()
        } else {
            let is_dev = |package: &Package| installed.dev_names.contains(&package.name);
            let (dev_packages, packages) = lock.packages.into_iter().partition(is_dev);
            self.fill_vendor(&Lock { packages, dev_packages, ..Lock::default() })
        }
    }

    fn is_in_order(&self, lock: &Lock, installed: &Installed) -> bool {
        let vendor = self.project.vendor_dir();
        let identity = |package: &Package| {
            (package.name.clone(), package.full_version(), package.reference().map(String::from))
        };
        let mut wanted: Vec<_> = self.to_install(lock).map(identity).collect();
        let is_there =
            |package: &&Package| install_path(&vendor, package).is_none_or(|folder| folder.exists());
        let mut present: Vec<_> = installed.packages.iter().filter(is_there).map(identity).collect();
        wanted.sort();
        present.sort();
        // The manifest's autoload rules may have changed since the autoloader was written.
        let changed = |path: &PathBuf| path.metadata().and_then(|file| file.modified()).ok();
        let is_recent = written_last(self.project).iter().map(changed).max().flatten()
            >= changed(&self.project.manifest.document.path);
        wanted == present && is_recent && vendor.join("autoload.php").exists()
    }
}
