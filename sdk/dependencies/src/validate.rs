//! `validate`: what is amiss in a manifest that loads, and in its lock.

use anyhow::Result;
use php_aot_manifest::Manifest;
use php_aot_package::is_platform_name;
use php_aot_versions::{Constraint, Version};

use crate::Session;
use crate::session::chosen;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Topic {
    /// What a package needs to be published.
    Publishing,
    Lock,
    /// Constraints that are too loose or too strict.
    Constraints,
    Version,
    General,
}

pub struct Remark {
    pub topic: Topic,
    pub text: String,
}

impl Session<'_> {
    pub fn lock_remarks(&self) -> Result<Vec<Remark>> {
        let Some(lock) = self.lock()? else { return Ok(Vec::new()) };
        let unmet = self.unmet_by(&lock, &chosen(&lock, lock.all_packages())?)?;
        let mut texts: Vec<_> =
            unmet.iter().map(|link| format!("the lock does not meet the requirement {link}")).collect();
        if !lock.is_fresh(&self.project.manifest.composer) {
            texts.push(
                "the manifest has changed since the lock was written; run `php-aot update --lock`".into(),
            );
        }
        Ok(texts.into_iter().map(|text| Remark { topic: Topic::Lock, text }).collect())
    }
}

pub fn manifest_remarks(manifest: &Manifest) -> Vec<Remark> {
    let (package, has) = (&manifest.package, |key: &str| manifest.composer.contains_key(key));
    let mut remarks = Vec::new();
    let mut note = |is_so: bool, topic, text: String| remarks.extend(is_so.then_some(Remark { topic, text }));
    for key in ["name", "description"] {
        note(!has(key), Topic::Publishing, format!("a package needs a `{key}` to be published"));
    }
    if let Some(name) = &package.name {
        note(
            !is_publishable(name),
            Topic::Publishing,
            format!("`{name}` is not of the form vendor/project, in lower case"),
        );
    }
    note(
        !has("license"),
        Topic::General,
        "there is no `license`; closed software can use \"proprietary\"".into(),
    );
    note(
        has("version"),
        Topic::Version,
        "`version` is best left out of a package that git's tags describe".into(),
    );

    for (name, written) in package.require.iter().chain(&package.require_dev) {
        note(
            !is_platform_name(name) && !is_publishable(name),
            Topic::General,
            format!("`{name}` is not of the form vendor/project, in lower case"),
        );
        note(
            written.contains('#'),
            Topic::General,
            format!("{name} is pinned to a commit, which only the project's own lock honours"),
        );
        let is_own = package.provide.contains_key(name) || package.replace.contains_key(name);
        note(
            is_own,
            Topic::General,
            format!("{name} is required, but the project itself provides or replaces it"),
        );
    }
    for (name, written) in package.require.iter().filter(|(name, _)| !is_platform_name(name)) {
        note(
            package.require_dev.contains_key(name),
            Topic::General,
            format!("{name} is both a requirement and a dev requirement"),
        );
        let Ok(constraint) = Constraint::parse(written) else { continue };
        let is_unbounded = constraint.matches(&Version::normal("10000000-dev"));
        note(is_unbounded, Topic::Constraints, format!("{name} {written} allows every future major version"));
        let is_exact = Version::parse(written).is_ok_and(|it| !it.is_dev() && it.numbers().next() != Some(0));
        note(is_exact, Topic::Constraints, format!("{name} {written} allows no fixes"));
    }
    for key in ["scripts-descriptions", "scripts-aliases"] {
        for script in manifest
            .composer
            .get(key)
            .and_then(|table| table.as_object())
            .into_iter()
            .flat_map(|it| it.keys())
        {
            note(
                !package.scripts.contains_key(script),
                Topic::General,
                format!("`{key}` names `{script}`, which is not a script"),
            );
        }
    }
    let has_catch_all = package.autoload.psr4.contains_key("") || package.autoload.psr0.contains_key("");
    note(
        has_catch_all,
        Topic::General,
        "an empty autoload prefix makes every failed class lookup touch the disk".into(),
    );
    remarks
}

fn is_publishable(name: &str) -> bool {
    let is_word = |word: &str| {
        !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit())
    };
    let is_part = |part: &str| part.split(['_', '.', '-']).all(is_word);
    name.split_once('/')
        .is_some_and(|(vendor, project)| is_part(vendor) && is_part(&project.replace("--", "-")))
}
