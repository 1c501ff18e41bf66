//! What goes into an archive.

use std::os::unix::fs::{PermissionsExt, symlink};

use serde_json::json;

use super::{TOKEN, library, released};
use crate::installing::fixtures::Project;
use crate::support::Expect;

const ARCHIVE: &str = "target/package/acme-greeter-1.0.0.zip";

fn add(project: &Project, paths: &str) {
    paths.split(' ').for_each(|path| project.write(path, path));
}

fn listed(project: &Project) -> String {
    project.tool("package --list").succeeds().stdout.trim().replace('\n', " ")
}

/// The files of a zip, as `unzip` sees them.
fn files_in(project: &Project, archive: &str) -> Vec<String> {
    let names = project.command("unzip").args(["-Z1", archive]).succeeds().stdout;
    let mut files: Vec<_> = names.lines().filter(|name| !name.ends_with('/')).map(String::from).collect();
    files.sort();
    files
}

#[test]
fn the_files_are_those_of_git_archive() {
    let project = library(json!({}));
    add(&project, "tests/A.php docs/a.md docs/b.txt src/tests/B.php src/x.dist cache/kept cache/junk a.log");
    project.write(
        ".gitattributes",
        "/tests/ export-ignore\r\n*.md  text export-ignore\r\n.git* export-ignore\r\n",
    );
    project.write("src/.gitattributes", "*.dist export-ignore\n");
    project.write(".gitignore", "*.log\r\n/cache/\r\n");
    assert_eq!(listed(&project), "composer.json docs/b.txt src/Greeter.php src/tests/B.php");

    project.git(".", "init --quiet");
    project.git(".", "add --force cache/kept");
    project.release("v1.0.0");
    add(&project, "vendor/autoload.php target/debug/app");
    assert_eq!(project.tool("package").succeeds().stdout.trim(), ARCHIVE);
    project.git(".", "archive --output ../git.zip HEAD");
    assert_eq!(files_in(&project, ARCHIVE), files_in(&project, "../git.zip"));
    assert!(listed(&project).contains("cache/kept"));
}

#[test]
fn archive_exclude_means_what_it_does_to_composer() {
    let exclude = ["/foo/bar", "baz", "/*.test", "!/foo/bar/baz", "a/b", "*.{x,y}", "!/docs/kept", "logs/"];
    let project = library(json!({"version": "1.0.0", "archive": {"exclude": exclude}}));
    add(&project, "foo/bar/any foo/bar/baz foo/baz foo/other my.test foo/my.test deep/a/b/c deep/a/c one.x");
    add(&project, "foo/two.y docs/kept docs/gone foo/logs/today");
    project.write(".gitattributes", "/docs export-ignore\n");
    project.composer("archive --format zip --dir .. --file composer").succeeds();
    project.tool("package").succeeds();
    assert_eq!(files_in(&project, ARCHIVE), files_in(&project, "../composer.zip"));
}

#[test]
fn the_same_files_give_the_same_bytes() {
    let archives = [(0o644, "2001-01-01"), (0o660, "2020-02-02")].map(|(mode, day)| {
        let project = library(json!({"version": "1.0.0"}));
        std::fs::set_permissions(project.path("src/Greeter.php"), PermissionsExt::from_mode(mode)).unwrap();
        project.command("touch").args(["-d", day, "src/Greeter.php"]).succeeds();
        project.tool("package").succeeds();
        std::fs::read(project.path(ARCHIVE)).unwrap()
    });
    assert!(archives[0] == archives[1]);
}

#[test]
fn a_toml_manifest_becomes_a_project_that_both_tools_read() {
    let project = library(json!({"version": "1.0.0", "license": "MIT", "bin": "bin/greet"}));
    add(&project, "bin/greet");
    project.tool("migrate --to toml").succeeds();
    project.tool("update").succeeds();
    project.tool("package").succeeds();

    project.command("unzip").args([ARCHIVE, "-d", "../unpacked"]).succeeds();
    assert_eq!(project.json("../unpacked/composer.json")["bin"], json!(["bin/greet"]));
    assert!(project.read("../unpacked/php-aot.toml").starts_with("[[bin]]"));
    project.tool("validate -d ../unpacked").succeeds();
    project.composer("validate -d ../unpacked").succeeds();
}

#[test]
fn a_secret_goes_in_only_if_it_is_named() {
    let project = library(json!({"archive": {"exclude": ["!/config", "!/config/test.pem"]}}));
    let key = "-----BEGIN RSA PRIVATE KEY-----\r\nMIIB\r\n-----END RSA PRIVATE KEY-----\r\n";
    add(&project, ".env .env.example config/.env.local auth.json");
    project.write("config/deploy", key);
    project.write("config/deploy.json", json!({"private_key": key}).to_string());
    project.write("config/test.pem", key);
    project.write("src/Pem.php", r#"<?php const START = "-----BEGIN PRIVATE KEY-----\n";"#);
    let suspects = ":\n  .env\n  auth.json\n  config/.env.local\n  config/deploy\n  config/deploy.json\nhint";
    project.tool("package --list").fails_with(&[suspects, "`!/.env`"]);

    project.write(".gitignore", ".*\n!.env.example\nauth.json\ndeploy*\n");
    assert_eq!(listed(&project), "composer.json .env.example config/test.pem src/Greeter.php src/Pem.php");
}

#[test]
fn a_password_in_the_manifest_is_refused_and_not_shown() {
    let repository = json!({"type": "composer", "url": format!("https://me:{TOKEN}@localhost")});
    for more in [json!({"config": {"bearer": {"localhost": TOKEN}}}), json!({"repositories": [repository]})] {
        let stderr = library(more).tool("package --list").exits_with(1).stderr;
        assert!(stderr.contains("auth.json") && !stderr.contains(TOKEN), "{stderr}");
    }
}

#[test]
fn a_link_may_not_lead_out() {
    let project = library(json!({}));
    symlink("../composer.json", project.path("src/inside")).unwrap();
    assert_eq!(listed(&project), "composer.json src/Greeter.php src/inside");
    symlink("../../.composer", project.path("src/outside")).unwrap();
    project.tool("package --list").fails_with(&["src/outside is a link that leads out"]);
}

#[test]
fn a_path_that_the_manifest_needs_is_missed() {
    let project = library(json!({"archive": {"exclude": ["src"]}}));
    let stderr = project.tool("package --list").succeeds().stderr;
    assert!(stderr.contains("names `src/`, which is not in the archive"), "{stderr}");
}

#[test]
fn uncommitted_changes_are_refused() {
    let project = released(json!({"archive": {"exclude": ["notes"]}}));
    add(&project, "notes/private vendor/autoload.php");
    project.tool("package").succeeds();
    add(&project, "src/Größe.php");
    project.remove("src/Greeter.php");
    project.tool("package").fails_with(&[":\n  src/Greeter.php\n  src/Größe.php\nhint", "--allow-dirty"]);
    project.tool("package --allow-dirty").succeeds();
    assert_eq!(listed(&project), "composer.json src/Größe.php");
}

#[test]
fn a_library_in_a_larger_repository_minds_only_its_own_files() {
    let project = library(json!({"version": "1.0.0"}));
    add(&project, "a.log a.md");
    project.write("../.gitignore", "*.log\n");
    project.write("../.gitattributes", "/app/*.md export-ignore\n");
    project.git("..", "init --quiet");
    project.git("..", "add app");
    project.git("..", "commit --quiet --message library");
    project.tool("package").succeeds();
    assert_eq!(files_in(&project, ARCHIVE), ["composer.json", "src/Greeter.php"]);
}

#[test]
fn an_archive_needs_a_name_and_the_version_of_a_release() {
    library(json!({})).tool("package").fails_with(&["has no version", "git tag"]);
    library(json!({"version": "dev-main"})).tool("package").fails_with(&["not the version of a release"]);
    library(json!({"name": "../Up", "version": "1.0"})).tool("package").fails_with(&["vendor/project"]);
    let project = released(json!({}));
    project.git(".", "tag v1.0.0-RC1");
    assert_eq!(project.tool("package").succeeds().stdout.trim(), ARCHIVE);
}
