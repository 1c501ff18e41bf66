//! `publish` of an application, and the static packs under it.
//!
//! Building a pack takes minutes, so the tests that need one are ignored unless `scripts/check-publishing` runs them.

mod contents;
mod extensions;
mod packs;
mod programs;

use std::process::Command;

use crate::support::{Expect, Folder};

const PROJECT: &str =
    r#"{"name": "acme/app", "type": "project", "repositories": [{"packagist.org": false}]}"#;

/// The tool, kept from asking anyone but apt for source.
fn offline(folder: &Folder, arguments: &str) -> Command {
    let mut command = folder.tool(arguments);
    command.env("COMPOSER_DISABLE_NETWORK", "1");
    command
}

/// The same, with a cache that has no pack in it.
fn without_packs(folder: &Folder, arguments: &str) -> Command {
    let mut command = offline(folder, arguments);
    command.env("PHP_AOT_HOME", folder.root.join(".home"));
    command
}

/// A project with a package, a dev package, and files that must stay out.
fn shop() -> Folder {
    let manifest = r#"{
        "name": "acme/shop", "type": "project", "version": "1.2.0",
        "require": {"acme/words": "*"}, "require-dev": {"acme/probe": "*"},
        "repositories": [{"type": "path", "url": ".packages/*", "options": {"symlink": false}}, {"packagist.org": false}]
    }"#;
    let package = |name| {
        format!(r#"{{"name": "acme/{name}", "version": "1.0.0", "autoload": {{"files": ["{name}.php"]}}}}"#)
    };
    let key = format!("-----BEGIN PRIVATE KEY-----\n{}\n-----END PRIVATE KEY-----\n", "Ab+/".repeat(16));
    let main = "<?php require __DIR__ . '/../vendor/autoload.php';
        echo word(), json_encode([function_exists('probe'), Composer\\InstalledVersions::isInstalled('acme/probe')]);";
    let folder = Folder::with(&[
        ("composer.json", manifest),
        (".packages/words/composer.json", &package("words")),
        (
            ".packages/words/words.php",
            "<?php function word() { $inner_marker = 'w'; return $inner_marker . 'ord'; }",
        ),
        (".packages/words/LICENSE", "terms of words"),
        (".packages/probe/composer.json", &package("probe")),
        (".packages/probe/probe.php", "<?php function probe() {}"),
        ("src/main.php", main),
        ("config/app.ini", "name=shop"),
        ("config/server.pem", &key),
        (".env", "PASSWORD=env_marker"),
        ("auth.json", "{}"),
        (".gitignore", "/var\n/vendor\n"),
        ("var/log", "ignored"),
    ]);
    offline(&folder, "install").succeeds();
    folder
}
