//! `installed.php`, and the `InstalledVersions` class through which programs read it.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use php_aot_manifest::Project;
use php_aot_package::{LinkKind, Lock, Package, RootPackage, is_platform_name};
use php_aot_support::files;

use crate::Installed;
use crate::installed::recorded_path;
use crate::php::{self, Php};

/// What is known under one name, which may be a package's or only replaced or provided by others.
#[derive(Default)]
struct Entry<'a> {
    facts: Vec<(&'static str, Php)>,
    is_needed_in_production: bool,
    replaced: Vec<&'a str>,
    provided: Vec<&'a str>,
}

impl Entry<'_> {
    fn into_php(mut self) -> Php {
        self.facts.push(("dev_requirement", Php::flag(!self.is_needed_in_production)));
        for (key, ranges) in [("replaced", self.replaced), ("provided", self.provided)] {
            self.facts.extend((!ranges.is_empty()).then(|| (key, sorted_list(ranges))));
        }
        Php::table(2, self.facts)
    }
}

pub(crate) fn write(project: &Project, root: &RootPackage, installed: &Installed, lock: &Lock) -> Result<()> {
    let folder = project.vendor_dir().join("composer");
    files::write_if_changed(&folder.join("installed.php"), render(project, root, installed, lock))?;
    files::write_if_changed(
        &folder.join("InstalledVersions.php"),
        include_str!("../php/InstalledVersions.php"),
    )
}

pub(crate) fn render(project: &Project, root: &RootPackage, installed: &Installed, lock: &Lock) -> Vec<u8> {
    let (vendor, root) = (project.vendor_dir(), &root.package);
    let folder = vendor.join("composer");
    let aliases_of = |package: &Package| -> Vec<String> {
        let aliases = package.branch_alias().into_iter().chain(lock.root_aliases_of(package).cloned());
        aliases.map(|alias| alias.pretty_version).collect()
    };
    let root_path = files::relative(&folder, &project.root).join("");
    let paths = installed.packages.iter().map(|package| recorded_path(&vendor, package));
    let paths = paths.chain([Some(root_path.to_string_lossy().into())]);

    let mut entries = BTreeMap::<&str, Entry>::new();
    for (package, path) in installed.packages.iter().chain([root]).zip(paths) {
        let (is_needed, aliases) = (!installed.dev_names.contains(&package.name), aliases_of(package));
        let entry = entries.entry(&package.name).or_default();
        entry.facts = facts(package, path, &aliases);
        entry.is_needed_in_production |= is_needed;
    }
    let aliases: Vec<_> = installed.packages.iter().chain([root]).map(aliases_of).collect();
    for (package, aliases) in installed.packages.iter().chain([root]).zip(&aliases) {
        for kind in [LinkKind::Replace, LinkKind::Provide] {
            for (name, range) in package.links(kind).filter(|(name, _)| !is_platform_name(name)) {
                let entry = entries.entry(name).or_default();
                entry.is_needed_in_production |= !installed.dev_names.contains(&package.name);
                let ranges =
                    if kind == LinkKind::Replace { &mut entry.replaced } else { &mut entry.provided };
                match range {
                    "self.version" => {
                        ranges.extend(aliases.iter().chain([&package.pretty_version]).map(String::as_str));
                    }
                    _ => ranges.push(range),
                }
            }
        }
    }

    let mut of_root = vec![("name", Php::text(&root.name))];
    of_root.extend(entries[root.name.as_str()].facts.iter().cloned());
    of_root.push(("dev", Php::flag(installed.dev)));
    let versions = Php::table(1, entries.into_iter().map(|(name, entry)| (name, entry.into_php())));
    let data = Php::table(0, [("root", Php::table(1, of_root)), ("versions", versions)]);
    php::fill("<?php return {{}};\n", [data])
}

fn facts(package: &Package, path: Option<String>, aliases: &[String]) -> Vec<(&'static str, Php)> {
    let origin = package.get("installation-source").as_str().unwrap_or("source");
    let reference = package.get(origin)["reference"].as_str().or(package.reference());
    vec![
        ("pretty_version", Php::text(&package.pretty_version)),
        ("version", Php::text(package.version.as_str())),
        ("reference", reference.map_or_else(Php::null, Php::text)),
        ("type", Php::text(package.kind())),
        ("install_path", path.map_or_else(Php::null, |path| Php::below("__DIR__", Path::new(&path)))),
        ("aliases", sorted_list(aliases.iter().map(String::as_str).collect())),
    ]
}

fn sorted_list(mut texts: Vec<&str>) -> Php {
    texts.sort_by(|a, b| natord::compare(a, b));
    texts.dedup();
    Php::list(texts.into_iter().map(Php::text))
}
