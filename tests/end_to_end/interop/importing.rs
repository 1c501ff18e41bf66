use super::copy_of;
use crate::support::{Expect, Folder};

#[test]
fn an_imported_project_builds_and_what_is_left_is_listed() {
    let folder = copy_of("examples/typephp");
    let said = folder.tool("init --from project.yml --name acme/shapes").succeeds().stderr;
    let left: Vec<_> = said
        .lines()
        .filter_map(|line| line.strip_prefix("warning: not carried over: `")?.split('`').next())
        .collect();
    assert_eq!(left, ["optimize", "resource", "sources"]);
    assert!(folder.read("php-aot.toml").contains("version = \"1.2.0\""));
    assert!(!folder.read("php-aot-functions.php").contains("draft"));
    assert_eq!(folder.tool("run -- 3 4").succeeds().stdout, "3 by 4 covers 12\n");
    assert!(folder.root.join("target/debug/shapes").exists());
    folder.tool("init --from project.yml").fails_with(&["already has a php-aot.toml"]);
}

#[test]
fn native_settings_carry_over_beside_a_composer_json() {
    let project = "\u{feff}mode: lib\r\nname: geo\r\nversion: 1.0\r\ncxx_std: c++17\r\ncxxflags: |\r\n  -Wall\r\n  -DNAME='a b'\r\n\
        defines: [FAST=1]\r\nlink-libs: [m]\r\ninclude-paths: [../include]\r\next-deps: [Core, mbstring]\r\njob: 2\r\nsources: [../src]\r\n";
    let folder = Folder::with(&[
        ("build/project.yml", project),
        ("composer.json", "{\n    \"autoload\": {\"classmap\": [\"lib\"]}\n}\n"),
        ("src/it's.php", "<?php namespace Geo { const PI = 3; }"),
        ("src/area.stub.php", "<?php function area(): int {}"),
        ("src/area.cc", "#include <phpx.h>"),
        ("src/plain.c", ""),
    ]);
    let said = folder.tool("init --vcs none --from build/project.yml").succeeds().stderr;
    assert!(
        ["`version`", "area.stub.php", "area.cc uses PHPX", "--lib"].iter().all(|it| said.contains(it)),
        "{said}"
    );
    let manifest = php_aot_manifest::Project::load(&folder.root).unwrap().manifest;
    assert_eq!(manifest.native.cxx_flags, ["-std=c++17", "-Wall", "-DNAME=a b"]);
    assert_eq!(
        [manifest.native.flags, manifest.native.link_flags, manifest.native.sources].concat(),
        ["-DFAST=1", "-lm", "src/plain.c"]
    );
    assert_eq!(manifest.native.include, [std::path::Path::new("include")]);
    assert_eq!(manifest.package.autoload.classmap, ["lib", "src"]);
    assert!(folder.read("php-aot-functions.php").contains(r"'/src/it\'s.php'"));
}

#[test]
fn a_broken_project_file_leaves_nothing_behind() {
    let cases = [
        ("sources: [gone]", "gone, which does not exist"),
        ("name: [", "not a YAML mapping"),
        ("version: soon", "soon"),
    ];
    for (project, message) in cases {
        let folder = Folder::with(&[("project.yml", project)]);
        folder.tool("init --from project.yml").fails_with(&[message]);
        assert_eq!(folder.root.read_dir().unwrap().count(), 1);
    }
}
