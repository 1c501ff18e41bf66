//! `vendor/composer/installed.json`, and where each package lives.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use php_aot_manifest::{Project, php_json};
use php_aot_package::Package;
use php_aot_support::{Failure, files};
use serde_json::{Value, json};

/// What `vendor/composer/installed.json` lists; nothing if there is no such file.
#[derive(Default, PartialEq)]
pub struct Installed {
    pub packages: Vec<Package>,
    pub dev_names: BTreeSet<String>,
    /// Whether dev packages were wanted.
    pub dev: bool,
}

impl Installed {
    pub fn read(project: &Project) -> Result<Self> {
        Ok(Self::read_if_present(&project.vendor_dir())?.unwrap_or(Self { dev: true, ..Self::default() }))
    }

    pub(crate) fn read_if_present(vendor: &Path) -> Result<Option<Self>> {
        let path = Self::path(vendor);
        files::read_if_present(&path)?.map(|json| Self::parse(&json)).transpose().with_context(|| {
            Failure::new(format!("{} is damaged", path.display())).with_hint("run `php-aot install`")
        })
    }

    pub(crate) fn path(vendor: &Path) -> PathBuf {
        vendor.join("composer/installed.json")
    }

    fn parse(json: &[u8]) -> Result<Self> {
        let mut data = match serde_json::from_slice(json)? {
            Value::Object(data) => Value::Object(data),
            composer_1_list => json!({"packages": composer_1_list}),
        };
        let Value::Array(entries) = data["packages"].take() else { bail!("it lists no packages") };
        let names = data["dev-package-names"].as_array().into_iter().flatten().filter_map(Value::as_str);
        let packages: Vec<_> = entries.into_iter().map(Package::from_value).collect::<Result<_>>()?;
        packages.iter().try_for_each(check_paths)?;
        Ok(Self { packages, dev_names: names.map(str::to_lowercase).collect(), dev: data["dev"] != false })
    }

    pub(crate) fn write(&self, vendor: &Path) -> Result<()> {
        files::write_if_changed(&Self::path(vendor), self.render(vendor))
    }

    pub(crate) fn render(&self, vendor: &Path) -> String {
        let entries = self.packages.iter().map(|package| {
            let mut entry = package.to_installed();
            entry.insert("install-path".into(), recorded_path(vendor, package).into());
            entry
        });
        let data = json!({"packages": entries.collect::<Value>(), "dev": self.dev, "dev-package-names": self.dev_names});
        php_json::pretty(&data, php_json::DEFAULT_INDENT) + "\n"
    }
}

/// The folder that belongs to a package. A metapackage has none.
pub(crate) fn own_folder(vendor: &Path, package: &Package) -> Option<PathBuf> {
    (package.kind() != "metapackage").then(|| vendor.join(&package.pretty_name))
}

/// Old PSR-0 packages ask for their files to be put this far below their own folder.
pub(crate) fn target_dir(package: &Package) -> &str {
    package.get("target-dir").as_str().unwrap_or_default().trim_matches('/')
}

/// The folder of a package's files. A metapackage has none.
pub fn install_path(vendor: &Path, package: &Package) -> Option<PathBuf> {
    Some(files::normalize(&own_folder(vendor, package)?.join(target_dir(package))))
}

/// The install path from `vendor/composer`.
pub(crate) fn recorded_path(vendor: &Path, package: &Package) -> Option<String> {
    let path = files::relative(&vendor.join("composer"), &install_path(vendor, package)?);
    Some(if path.starts_with("..") { path } else { Path::new(".").join(path) }.to_string_lossy().into())
}

/// Refuses a name, `target-dir` or `bin` that would lead out of the package's own folder.
pub(crate) fn check_paths(package: &Package) -> Result<()> {
    if package.kind() == "metapackage" {
        return Ok(());
    }
    let name = &package.pretty_name;
    let is_word = |word: &str| {
        word.starts_with(|first: char| first.is_ascii_alphanumeric())
            && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.-".contains(&byte))
    };
    let is_name = name.split_once('/').is_some_and(|(vendor, project)| is_word(vendor) && is_word(project));
    ensure!(is_name, "{name:?} cannot be installed: its name is not of the form vendor/project");
    ensure!(
        stays_inside(Path::new(target_dir(package))),
        "the `target-dir` of {name} leads out of the package"
    );
    for path in package.texts("bin") {
        let is_safe = stays_inside(Path::new(path)) && Path::new(path).file_name().is_some();
        ensure!(is_safe, "the `bin` path {path:?} of {name} leads out of the package");
    }
    Ok(())
}

pub(crate) fn stays_inside(path: &Path) -> bool {
    path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}
