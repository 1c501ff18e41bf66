//! The name and the version that a library is published under.

use std::fmt;

use anyhow::{Result, ensure};
use php_aot_dependencies::{Topic, manifest_remarks};
use php_aot_package::RootPackage;
use php_aot_support::Failure;
use php_aot_versions::Version;

use crate::Library;

pub(crate) struct Edition {
    pub name: String,
    pub version: Version,
    /// As it was written, less a leading `v`. It is fit for a file's name.
    pub pretty_version: String,
}

impl Edition {
    pub fn of(library: &Library) -> Result<Self> {
        let manifest = &library.project.manifest;
        let remarks = manifest_remarks(manifest).into_iter().filter(|it| it.topic == Topic::Publishing);
        let problems: Vec<_> = remarks.map(|remark| remark.text).collect();
        let edit = format!("edit {}", manifest.document.path.display());
        ensure!(problems.is_empty(), Failure::new(problems.join("; ")).with_hint(edit));
        let name = manifest.package.name.clone().unwrap_or_default();

        let highest_tag = || library.checkout.version_tags().max_by(|a, b| a.0.compare(&b.0)).map(|it| it.1);
        let written = manifest.package.version.clone().or_else(RootPackage::version_from_environment);
        let written = written.or_else(highest_tag).ok_or_else(|| {
            Failure::new(format!("{name} has no version"))
                .with_hint("tag this commit, as with `git tag v1.0.0`, or give the manifest a `version`")
        })?;
        let version = Version::parse(&written)?;
        let is_plain = written.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-_+".contains(&byte));
        ensure!(
            is_plain && !version.is_dev(),
            Failure::new(format!("`{written}` is not the version of a release"))
                .with_hint("put one such as 1.2.0 or 2.0.0-beta1 in `version` or COMPOSER_ROOT_VERSION")
        );
        Ok(Self { name, version, pretty_version: written.trim_start_matches(['v', 'V']).into() })
    }

    pub fn exists_already(&self, place: impl fmt::Display) -> anyhow::Error {
        Failure::new(format!("{self} is already in {place}"))
            .with_hint("a published version is never replaced; release a new one")
            .into()
    }
}

impl fmt::Display for Edition {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} {}", self.name, self.pretty_version)
    }
}
