//! The folders in `examples`, and the template.

use super::{build_host, copy_of, replace};
use crate::support::{Expect, Folder};

pub const ZLIB_OUTPUT: &str = "CRC-32: 4d98e805\nsmaller: true\nthe same again: true\n";
pub const TALLY_OUTPUT: &str = "ou pas être\nthere are only 8 words\n";

#[test]
fn the_template_passes_as_created_and_calls_its_cpp() {
    let folder = Folder::with(&[(".composer/config.json", r#"{"repositories": {"packagist.org": false}}"#)]);
    folder.tool("init --template native").succeeds();
    for command in ["fmt --check", "check --deny-warnings", "lint", "test", "test --interpreted"] {
        folder.tool(command).succeeds();
    }
    replace(&folder, "native/text.cpp", "row.back()", "row.back() + 1");
    folder.tool("test").fails_with(&["1 of 1 test failed"]);
    folder.write("src/typo.php", "<?php\n\n\n\nstrlne('a');\n");
    folder.tool("check").fails_with(&["typo.php:5", "strlen"]);
}

#[test]
fn php_uses_the_systems_zlib() {
    let folder = copy_of("examples/zlib");
    assert_eq!(folder.tool("run -- out.gz").succeeds().stdout, ZLIB_OUTPUT);
    assert_eq!(
        folder.program("/bin/gzip").args(["-dc", "out.gz"]).succeeds().stdout,
        "All work and no play\0".repeat(100)
    );
}

#[test]
fn php_uses_a_rust_crate() {
    assert_eq!(copy_of("examples/rust-crate").tool("run").succeeds().stdout, TALLY_OUTPUT);
}

#[test]
fn a_package_ships_c_which_is_built_once_and_only_if_allowed() {
    let folder = copy_of("examples/package-with-c");
    assert_eq!(folder.tool("run").succeeds().stdout, "4f9f2cab, by C\n");
    assert!(!copy_of("examples/package-with-c").tool("build").succeeds().stderr.contains("native code"));

    replace(&folder, "php-aot.toml", "allow = [\"example/fnv\"]", "");
    folder.write("vendor/example/fnv/native/fnv.c", "#error it must not be compiled");
    let ran = folder.tool("run").succeeds();
    assert_eq!(ran.stdout, "4f9f2cab, by PHP\n");
    assert!(ran.stderr.contains("allow = [\"example/fnv\"]"), "{}", ran.stderr);
    replace(&folder, "vendor/example/fnv/src/Fnv.php", "return 'PHP';", "");
    folder.tool("build").fails_with(&["has no PHP body", "allow = "]);
}

#[test]
fn a_published_library_carries_its_native_table() {
    let manifest = "[package]\nname = \"acme/fast\"\nversion = \"1.0.0\"\n[native]\nsources = [\"f.c\"]\n";
    let folder = Folder::with(&[("php-aot.toml", manifest), ("f.c", "")]);
    folder.tool("migrate --to composer").succeeds();
    let composer: serde_json::Value = serde_json::from_str(&folder.read("composer.json")).unwrap();
    assert_eq!(composer["extra"]["php-aot"]["native"]["sources"][0], "f.c");
}

#[test]
fn c_and_python_render_a_twig_template() {
    let folder = copy_of("examples/twig-library");
    let twig = r#"{"name": "twig/twig", "version": "3.5.1", "autoload": {"psr-4": {"Twig\\": "src/"}}}"#;
    folder.write(".twig/composer.json", twig);
    php_aot_support::files::copy_all("/usr/share/php/Twig".as_ref(), &folder.root.join(".twig/src")).unwrap();
    folder.remove(".twig/src/autoload.php");
    folder.tool("config repositories.twig path .twig").succeeds();
    folder.tool("build --lib --deny-bytecode").succeeds();
    folder.tool("build --lib=static").succeeds();
    build_host(&folder, "cc -std=c99", "hosts/render.c", "pages");
    ["src", "templates", "vendor", ".twig"].into_iter().for_each(|name| folder.remove(name));

    let page = "Dear Ada,\n1. tea\n2. scones\n";
    assert_eq!(folder.program(".host").succeeds().stdout, page);
    folder.program(".host").arg("gone.twig").fails_with(&["Twig\\Error\\LoaderError", "gone.twig"]);
    let python = ["python3", "hosts/render.py", "target/debug/libpages.so"];
    assert_eq!(folder.program("/usr/bin/env").args(python).succeeds().stdout, page);
}
