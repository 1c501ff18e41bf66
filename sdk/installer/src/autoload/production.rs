//! What `vendor/` would be without dev packages, worked out with no change to the disk.

use std::path::{Path, PathBuf};

use anyhow::Result;
use php_aot_package::Lock;

use super::class_map::ClassMap;
use super::render::Output;
use super::{AutoloadOptions, Autoloader, platform_check};
use crate::installed::own_folder;
use crate::{Installed, runtime_data};

/// A file's new content, or `None` for a file or folder that goes.
pub type Change = (PathBuf, Option<Vec<u8>>);

impl Autoloader<'_> {
    pub fn without_dev(&self, installed: Installed, lock: &Lock) -> Result<Vec<Change>> {
        let (project, vendor) = (self.project, self.project.vendor_dir());
        let has_dev_rules = installed.dev && project.manifest.composer.contains_key("autoload-dev");
        // What is there stays if it can, with whatever scripts and plugins have done to it.
        if installed.dev_names.is_empty() && !has_dev_rules {
            return Ok(Vec::new());
        }
        let (dev, packages): (Vec<_>, _) =
            installed.packages.into_iter().partition(|package| installed.dev_names.contains(&package.name));
        let installed = Installed { packages, ..Installed::default() };
        let commands = dev.iter().flat_map(|package| package.texts("bin"));
        let proxies =
            commands.filter_map(|command| Some(project.bin_dir().join(Path::new(command).file_name()?)));
        let gone = dev.iter().filter_map(|package| own_folder(&vendor, package)).chain(proxies);
        let mut changes: Vec<_> = gone.map(|path| (path, None)).collect();

        // APCu would give each autoloader a prefix of its own, and a static pack does not have it.
        let options =
            &AutoloadOptions { apcu: false, ..AutoloadOptions::default().with_settings(&project.config) };
        let rules = &self.rules(&installed, false)?;
        let classes = &ClassMap::scan(rules, &vendor, options.optimize)?;
        let platform_check = platform_check::render(project, self.root, &installed, options);
        changes.extend(Output { project, rules, classes, options, platform_check }.render()?);
        changes.push((Installed::path(&vendor), Some(installed.render(&vendor).into())));
        let data = runtime_data::render(project, self.root, &installed, lock);
        changes.push((vendor.join("composer/installed.php"), Some(data)));
        Ok(changes)
    }
}
