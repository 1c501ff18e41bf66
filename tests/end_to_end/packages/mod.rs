//! Manifests, repositories and resolution.

mod editing;
mod manifests;
mod policy;
mod questions;
mod repositories;
mod resolving;

use serde_json::{Value, json};

use crate::installing::fixtures::{Project, with};

/// A metapackage from `NAME VERSION[, TARGET CONSTRAINT]...`. Each name gets the vendor `test`.
fn release(line: &str) -> Value {
    let mut parts = line.split(", ").map(link);
    let (name, version) = parts.next().unwrap();
    json!({"name": name, "version": version, "type": "metapackage", "require": parts.collect::<Value>()})
}

fn link(text: &str) -> (String, &str) {
    let (name, rest) = text.split_once(' ').unwrap();
    (if name == "php" || name.starts_with("ext-") { name.into() } else { format!("test/{name}") }, rest)
}

fn manifest(requires: &[&str], releases: &[&str]) -> Value {
    json!({
        "name": "test/app",
        "require": requires.iter().map(|text| link(text)).collect::<Value>(),
        "repositories": [{"type": "package", "package": releases.iter().map(|line| release(line)).collect::<Value>()}],
    })
}

fn project(requires: &[&str], releases: &[&str]) -> Project {
    Project::new(manifest(requires, releases))
}

impl Project {
    /// Sets top-level keys of composer.json.
    fn change(&self, members: Value) {
        self.write("composer.json", format!("{:#}\n", with(self.json("composer.json"), members)));
    }

    /// Such as `a 1.0.0, b 2.0.0 (dev)`.
    fn locked(&self) -> String {
        let lock = self.json("composer.lock");
        let section = |key: &str, mark: &str| -> Vec<_> {
            let line = |it: &Value| {
                format!("{} {}{mark}", it["name"], it["version"]).replace('"', "").replace("test/", "")
            };
            lock[key].as_array().unwrap().iter().map(line).collect()
        };
        [section("packages", ""), section("packages-dev", " (dev)")].concat().join(", ")
    }
}
