use anyhow::Result;
use php_aot_installer::{Autoloader, Change, Installed};
use php_aot_manifest::Project;
use php_aot_package::Lock;
use php_aot_scripts::Scripts;
use php_aot_support::Reporter;

use crate::root_package;

/// How `vendor/` would differ after `install --no-dev`. Nothing is written or run.
pub fn without_dev(project: &Project, reporter: &dyn Reporter) -> Result<Vec<Change>> {
    if !project.vendor_dir().join("composer/installed.json").exists() {
        return Ok(Vec::new());
    }
    let (root, lock) = (&root_package(project)?, Lock::read(&project.lock_path())?.unwrap_or_default());
    let scripts = &Scripts { project, reporter, enabled: false, dev: false };
    Autoloader { project, root, scripts, reporter }.without_dev(Installed::read(project)?, &lock)
}
