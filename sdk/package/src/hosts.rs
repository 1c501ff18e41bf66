//! Changes to where a package is fetched from, and at which commit.

use serde_json::Value;

use crate::Package;

/// Their archive URLs have the commit in them, so one URL gives that of any other commit.
const FORGES: [&str; 6] =
    ["github.com", "api.github.com", "gitlab.com", "www.gitlab.com", "bitbucket.org", "www.bitbucket.org"];

fn archive_of_commit(url: &str, commit: &str) -> Option<String> {
    FORGES.iter().find(|forge| url.split('/').nth(2).is_some_and(|host| host.eq_ignore_ascii_case(forge)))?;
    let is_hash = |text: &str| text.len() == 40 && text.bytes().all(|byte| byte.is_ascii_hexdigit());
    let parts = url.split('/').map(|part| match part.rsplit_once("sha=") {
        Some((start, hash)) if is_hash(hash) => format!("{start}sha={commit}"),
        _ => if is_hash(part) { commit } else { part }.into(),
    });
    Some(parts.collect::<Vec<_>>().join("/"))
}

impl Package {
    /// Moves a branch to the commit of a `dev-main#abc123` requirement.
    pub fn pin_to(&mut self, commit: &str) {
        self.set_origin("source", "reference", commit.into());
        let Some(dist) = self.dist() else { return };
        let (url, has_reference) =
            (archive_of_commit(dist.url, commit), dist.reference.is_some_and(|it| !it.is_empty()));
        if url.is_some() || has_reference {
            self.set_origin("dist", "reference", commit.into());
        }
        url.into_iter().for_each(|url| self.set_origin("dist", "url", url.into()));
    }

    /// This locked package at the URLs and mirrors of `current`, which is the repository's of today.
    pub fn with_hosts_of(&self, current: Self) -> Self {
        let is_alike = |key: &str| self.get(key)["type"] == current.get(key)["type"];
        if self.version != current.version || self.get("source")["reference"].is_null() || !is_alike("source")
        {
            return current;
        }
        let mut moved = self.clone();
        for field in ["url", "mirrors"] {
            moved.set_origin("source", field, current.get("source")[field].clone());
        }
        if let Some((old, new)) = self.dist().zip(current.dist()).filter(|_| is_alike("dist")) {
            let url = old.reference.and_then(|commit| archive_of_commit(new.url, commit));
            url.into_iter().for_each(|url| moved.set_origin("dist", "url", url.into()));
            moved.set_origin("dist", "mirrors", current.get("dist")["mirrors"].clone());
        }
        moved
    }

    /// Null removes the field.
    fn set_origin(&mut self, key: &str, field: &str, value: Value) {
        if self.get(key).is_object() {
            let known = |name| if name == field { &value } else { &self.get(key)[name] };
            let fields =
                ["type", "url", "reference", "shasum", "mirrors"].map(|name| (name, known(name).clone()));
            self.set(key, fields.into_iter().filter(|(_, value)| !value.is_null()).collect());
        }
    }
}
