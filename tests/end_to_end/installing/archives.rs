//! What packages put in `vendor/`, and what they cannot put anywhere else.

use std::io::Write;
use std::os::unix::fs::{MetadataExt, PermissionsExt};

use serde_json::{Value, json};
use tar::EntryType;

use super::fixtures::{Project, manifest, package, with, zip};
use crate::support::Expect;

/// Names are written as they are, unchecked. A link's content is its target.
fn tar(entries: &[(EntryType, &str, &str)]) -> Vec<u8> {
    let mut archive = tar::Builder::new(Vec::new());
    for &(kind, name, content) in entries {
        let mut header = tar::Header::new_gnu();
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        let content =
            if kind.is_file() { content } else { header.set_link_name(content).map(|()| "").unwrap() };
        header.set_entry_type(kind);
        header.set_mode(0o4755);
        header.set_size(content.len() as u64);
        header.set_cksum();
        archive.append(&header, content.as_bytes()).unwrap();
    }
    archive.into_inner().unwrap()
}

fn with_archive(kind: &str, archive: &[u8]) -> Project {
    let project = Project::empty();
    project.write("../archive", archive);
    project.require(&[
        json!({"name": "test/lib", "version": "1.0.0", "dist": {"type": kind, "url": "../archive"}}),
    ]);
    project
}

fn with_path_package(options: Value) -> Project {
    let repository = json!({"type": "path", "url": "../lib", "options": options});
    let project = Project::new(json!({"require": {"test/lib": "*"}, "repositories": [repository]}));
    project.write("../lib/composer.json", r#"{"name": "test/lib", "version": "1.0.0"}"#);
    project.write("../lib/.gitattributes", "/tests export-ignore\n");
    project.write("../lib/tests/Test.php", "");
    project
}

#[test]
fn a_zip_loses_its_top_folder_and_keeps_links_within_it() {
    let project = with_archive("zip", &zip(&[("src/é.php", "code"), ("bin/link", "-> ../src/é.php")]));
    project.tool("install").succeeds();
    assert_eq!(project.read("vendor/test/lib/bin/link"), "code");
    assert!(project.path("vendor/test/lib/bin/link").is_symlink());
}

#[test]
fn a_tar_may_be_compressed_and_gives_no_special_permission() {
    let plain = tar(&[(EntryType::Regular, "tool", "code"), (EntryType::Link, "twin", "tool")]);
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(&plain).unwrap();
    for archive in [plain, gzip.finish().unwrap()] {
        let project = with_archive("tar", &archive);
        project.tool("install").succeeds();
        assert_eq!(project.read("vendor/test/lib/twin"), "code");
        let file = project.path("vendor/test/lib/tool").metadata().unwrap();
        assert_eq!((file.permissions().mode() & 0o7100, file.nlink()), (0o100, 1));
    }
}

#[test]
fn an_archive_cannot_write_outside_its_package() {
    let target = Project::empty();
    target.write("victim", "intact");
    let (folder, victim) = (target.path("."), target.path("victim"));
    let (folder, victim) = (folder.to_str().unwrap(), victim.to_str().unwrap());
    let climbing = format!("{}{victim}", "../".repeat(12));
    let attacks = [
        ("zip", zip(&[(&climbing, "broken")])),
        ("zip", zip(&[(&climbing.replace('/', "\\"), "broken")])),
        ("zip", zip(&[(victim, "broken")])),
        ("zip", zip(&[("door", &format!("-> {folder}")), ("door/victim", "broken")])),
        ("tar", tar(&[(EntryType::Regular, &climbing, "broken")])),
        ("tar", tar(&[(EntryType::Regular, victim, "broken")])),
        ("tar", tar(&[(EntryType::Symlink, "door", victim), (EntryType::Regular, "door", "broken")])),
        ("tar", tar(&[(EntryType::Link, "door", victim), (EntryType::Regular, "door", "broken")])),
    ];
    for (kind, archive) in attacks {
        let project = with_archive(kind, &archive);
        project.tool("install").fails_with(&["test/lib"]);
        assert_eq!(target.read("victim"), "intact");
        assert!(!project.has("vendor/test"));
    }
}

#[test]
fn a_link_that_leads_out_is_left_out() {
    let project = with_archive("zip", &zip(&[("file", ""), ("out", "-> ../../../composer.json")]));
    assert!(project.tool("install").succeeds().stderr.contains("the link out leads out"));
    assert!(project.has("vendor/test/lib/file") && !project.has("vendor/test/lib/out"));
}

#[test]
fn an_archive_that_would_unpack_past_the_limit_is_refused_at_once() {
    let mut header = tar::Header::new_gnu();
    header.set_path("huge").unwrap();
    header.set_size(5 << 30);
    header.set_cksum();
    with_archive("tar", header.as_bytes()).tool("install").fails_with(&["test/lib", "limit of 4 GiB"]);
}

#[test]
fn an_archive_that_is_cut_off_is_refused() {
    let content = "x".repeat(2000);
    let archives =
        [("zip", zip(&[("file", &content)])), ("tar", tar(&[(EntryType::Regular, "file", &content)]))];
    for (kind, archive) in archives {
        let project = with_archive(kind, &archive[..1024]);
        project.tool("install").fails_with(&["test/lib"]);
        assert!(!project.has("vendor/test"));
    }
}

#[test]
fn names_and_paths_in_a_lock_cannot_lead_out_of_the_package() {
    let project = Project::empty();
    project.require(&[project.publish("test/lib", "1.0.0", &[("file", "")])]);
    project.tool("update --no-install").succeeds();
    let lock = project.json("composer.lock");
    let changes = [
        json!({"name": "../../outside"}),
        json!({"name": "test/.."}),
        json!({"target-dir": "../../../outside"}),
        json!({"bin": ["../../../composer.json"]}),
    ];
    for change in changes {
        let mut lock = lock.clone();
        let intruder = with(with(lock["packages"][0].clone(), json!({"name": "test/other"})), change);
        lock["packages"].as_array_mut().unwrap().push(intruder);
        project.write("composer.lock", lock.to_string());
        project.tool("install").exits_with(1);
        assert!(!project.has("vendor/test") && !project.has("outside") && !project.has("../outside"));
    }
}

#[test]
fn a_bin_that_is_a_link_cannot_make_another_file_executable() {
    let project = with_path_package(json!({}));
    project.write("../lib/composer.json", r#"{"name": "test/lib", "version": "1.0.0", "bin": ["tool"]}"#);
    std::os::unix::fs::symlink(project.path("composer.json"), project.path("../lib/tool")).unwrap();
    project.tool("install").fails_with(&["test/lib", "leads out"]);
    assert_eq!(project.path("composer.json").metadata().unwrap().mode() & 0o111, 0);
}

#[test]
fn an_update_leaves_no_file_of_the_old_version_and_a_removal_no_folder() {
    let project = Project::empty();
    project.require(&[project.publish("test/lib", "1.0.0", &[("old", "")])]);
    project.tool("install").succeeds();
    project.require(&[project.publish("test/lib", "2.0.0", &[("new", "")])]);
    assert!(project.tool("update").succeeds().stderr.contains("Upgrading test/lib 1.0.0 -> 2.0.0"));
    assert!(project.has("vendor/test/lib/new") && !project.has("vendor/test/lib/old"));
    project.require(&[]);
    project.tool("update").succeeds();
    assert!(!project.has("vendor/test") && !project.has("vendor/composer/.staging"));
}

#[test]
fn a_failed_update_leaves_the_old_packages_working() {
    let project = Project::empty();
    let version = |name, version| project.publish(name, version, &[("version", version)]);
    project.require(&[version("test/a", "1.0.0"), version("test/b", "1.0.0")]);
    project.tool("install").succeeds();
    project.require(&[version("test/a", "2.0.0"), package("test/b", "2.0.0", "../missing.zip")]);
    project.tool("update").fails_with(&["test/b", "missing.zip"]);
    assert_eq!(project.read("vendor/test/a/version"), "1.0.0");
    assert_eq!(project.php(r"echo Composer\InstalledVersions::getPrettyVersion('test/a');"), "1.0.0");
}

#[test]
fn a_path_package_is_linked_and_removing_it_spares_its_folder() {
    let project = with_path_package(json!({}));
    project.tool("install").succeeds();
    assert_eq!(project.path("vendor/test/lib").read_link().unwrap().to_str(), Some("../../../lib/"));
    project.write("composer.json", manifest(&[]).to_string());
    project.tool("update").succeeds();
    assert!(!project.has("vendor/test") && project.has("../lib/tests/Test.php"));
}

#[test]
fn a_path_package_is_copied_on_request_as_git_would_export_it() {
    let project = with_path_package(json!({"symlink": false}));
    project.tool("install").succeeds();
    assert!(!project.path("vendor/test/lib").is_symlink());
    assert!(project.has("vendor/test/lib/composer.json") && !project.has("vendor/test/lib/tests"));
}

#[test]
fn commands_get_proxies_that_pass_on_arguments_and_status() {
    let project = Project::empty();
    let files = [
        (
            "bin/php-tool",
            "#!/usr/bin/env php\n<?php echo $argv[1], (int) is_file($_composer_autoload_path); exit(3);",
        ),
        ("bin/it's $HOME", "#!/bin/sh\nprintf '%s' \"$1\" \"${COMPOSER_RUNTIME_BIN_DIR##*/}\"; exit 4"),
    ];
    let bin = json!({"bin": files.map(|(path, _)| path)});
    project.require(&[with(project.publish("test/lib", "1.0.0", &files), bin)]);
    project.tool("install").succeeds();
    assert_eq!(project.tool("exec php-tool").arg("a b").exits_with(3).stdout, "a b1");
    assert_eq!(project.command(project.path("vendor/bin/it's $HOME")).arg("*").exits_with(4).stdout, "*bin");
    assert_eq!(project.tool("exec --list").succeeds().stdout, "it's $HOME\nphp-tool\n");
    assert!(project.tool("exec php-tol").exits_with(127).stderr.contains("did you mean `php-tool`?"));
}

#[test]
fn a_file_of_the_user_in_the_bin_folder_is_never_replaced_or_removed() {
    let project = Project::empty();
    let library = with(project.publish("test/lib", "1.0.0", &[("tool", "<?php")]), json!({"bin": ["tool"]}));
    project.write("bin/tool", "mine");
    for packages in [&[library][..], &[]] {
        project.write(
            "composer.json",
            with(manifest(packages), json!({"config": {"bin-dir": "bin"}})).to_string(),
        );
        project.tool("update").succeeds();
        assert_eq!(project.read("bin/tool"), "mine");
    }
}
