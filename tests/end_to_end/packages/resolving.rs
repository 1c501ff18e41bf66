//! What `install` and `update` choose, and what they say when they cannot.

use serde_json::json;

use super::project;
use crate::support::Expect;

const CHAIN: &[&str] =
    &["a 1.0.0, b ^1", "a 1.1.0, b ^1.1", "b 1.0.0", "b 1.1.0", "b 1.2.0", "c 1.0.0", "c 1.1.0"];

#[test]
fn a_newer_version_gives_way_to_one_that_fits() {
    let project = project(
        &["a *", "c ^1"],
        &["a 1.0.0, b ^1", "a 2.0.0, b ^2", "b 1.0.0", "b 2.0.0, c ^2", "c 1.0.0", "c 2.0.0"],
    );
    project.tool("install").succeeds();
    assert_eq!(project.locked(), "a 1.0.0, b 1.0.0, c 1.0.0");
}

#[test]
fn only_what_dev_requirements_alone_need_is_locked_as_dev() {
    let project = project(&["b *"], CHAIN);
    project.change(json!({"require-dev": {"test/a": "*"}}));
    project.tool("update").succeeds();
    assert_eq!(project.locked(), "b 1.2.0, a 1.1.0 (dev)");
}

#[test]
fn a_partial_update_reaches_as_far_as_its_flags_say() {
    let examples = [
        ("test/a", "a 1.0.0, b 1.0.0, c 1.0.0"),
        ("test/a -w", "a 1.1.0, b 1.2.0, c 1.0.0"),
        ("test/a -w --with test/b:~1.1.0", "a 1.1.0, b 1.1.0, c 1.0.0"),
        ("test/*", "a 1.1.0, b 1.2.0, c 1.1.0"),
        ("--minimal-changes", "a 1.0.0, b 1.0.0, c 1.0.0"),
        ("--lock", "a 1.0.0, b 1.0.0, c 1.0.0"),
        ("--dry-run", "a 1.0.0, b 1.0.0, c 1.0.0"),
    ];
    for (arguments, expected) in examples {
        let project = project(&["a ^1", "c ^1"], CHAIN);
        project.tool("update --prefer-lowest").succeeds();
        project.tool(&format!("update {arguments}")).succeeds();
        assert_eq!(project.locked(), expected, "update {arguments}");
    }
}

#[test]
fn a_partial_update_that_changes_nothing_says_why() {
    let project = project(&["a ^1", "c 1.0.0"], CHAIN);
    project.tool("update --prefer-lowest").succeeds();
    let said = project.tool("update test/a test/c").succeeds().stderr;
    assert!(said.contains("test/a 1.1.0 requires test/b ^1.1, but it is locked at 1.0.0"), "{said}");
    assert!(
        said.contains("test/c stays at 1.0.0, although there is 1.1.0: the project requires test/c 1.0.0"),
        "{said}"
    );
}

#[test]
fn a_conflict_is_a_chain_from_the_projects_requirements() {
    let releases = ["a 1.0.0, c ^1", "a 1.1.0, c ^1", "b 1.0.0, c ^2", "c 1.0.0", "c 2.0.0"];
    let project = project(&["a ^1", "b ^1"], &releases);
    let expected = "error: the requirements cannot all be met
  the project requires test/a ^1
  test/a 1.0.0, 1.1.0 requires test/c ^1
  the project requires test/b ^1
  test/b 1.0.0 requires test/c ^2
  only one version of test/c can be installed
hint: loosen or remove one of the project's requirements above
";
    assert_eq!(project.tool("update -q").exits_with(2).stderr, expected);
    assert!(!project.has("composer.lock") && !project.has("vendor"));
}

#[test]
fn an_unmet_requirement_gets_its_cause() {
    let examples = [
        ("loger ^1", "did you mean test/logger?"),
        ("logger ^3", "its versions are 1.0.0, 2.0.0-beta1"),
        ("logger ^2", "2.0.0-beta1 is below the minimum stability, stable"),
        ("php ^99", "this system has php 8."),
        ("ext-nothing *", "--ignore-platform-req=ext-nothing"),
    ];
    for (requirement, cause) in examples {
        let said = project(&[requirement], &["logger 1.0.0", "logger 2.0.0-beta1"])
            .tool("update")
            .exits_with(2)
            .stderr;
        assert!(said.contains(cause), "{said}");
    }
}

#[test]
fn the_platform_is_the_configured_one_unless_ignored() {
    let project = project(&["a *"], &["a 1.0.0, php ^7", "a 2.0.0, php ^5", "a 3.0.0, php ^8"]);
    project.change(json!({"config": {"platform": {"php": "7.4.0"}}}));
    for (flag, expected) in
        [("-q", "a 1.0.0"), ("--ignore-platform-req=php+", "a 2.0.0"), ("--ignore-platform-reqs", "a 3.0.0")]
    {
        project.tool(&format!("update {flag}")).succeeds();
        assert_eq!(project.locked(), expected);
    }
    assert!(project.tool("install").exits_with(2).stderr.contains("test/a 3.0.0 (locked) requires php ^8"));
}

#[test]
fn a_stale_or_conflicted_lock_is_reported_with_the_way_out() {
    let project = project(&["a ^1"], CHAIN);
    project.tool("update").succeeds();
    project.change(json!({"require": {"test/a": "*"}}));
    assert!(project.tool("install").succeeds().stderr.contains("composer.json has changed since the lock"));
    project.change(json!({"require": {"test/c": "*"}}));
    assert!(project.tool("install").exits_with(4).stderr.contains("run `php-aot update test/c`"));

    let conflict = "\n<<<<<<< ours\n\"a\": 1,\n=======\n>>>>>>> theirs\n    \"packages\"";
    project.write("composer.lock", project.read("composer.lock").replace("\n    \"packages\"", conflict));
    project.tool("install").fails_with(&["unresolved merge conflict", "composer.lock:", "php-aot update"]);
    project.tool("update").succeeds();
    assert_eq!(project.locked(), "c 1.1.0");
}

#[test]
fn a_build_first_installs_what_is_missing() {
    let project = project(&["a ^1"], CHAIN);
    // The build itself ends at once, since it has no compiler.
    project.write("src/main.php", "<?php");
    let build = || project.tool("build").env("CXX", "none").exits_with(1).stderr;
    assert!(build().contains("Installing test/a 1.1.0"));
    assert!(build().starts_with("error: cannot find the C++ compiler"));

    project.tool("update --prefer-lowest --no-install").succeeds();
    assert!(build().contains("Downgrading test/a 1.1.0 -> 1.0.0"));
    project.change(json!({"require": {"test/a": "^1", "test/c": "^1"}}));
    build();
    assert_eq!(project.locked(), "a 1.0.0, b 1.0.0, c 1.1.0");
    project.change(json!({"autoload": {"psr-4": {"Fresh\\": "src"}}}));
    build();
    assert!(project.read("vendor/composer/autoload_psr4.php").contains("Fresh"));
}

#[test]
fn the_projects_own_version_follows_git() {
    let project = project(&[], &[]);
    let version = |steps: &[&str]| {
        steps.iter().for_each(|step| drop(project.git(".", step)));
        project.tool("tree").succeeds().stdout.split(' ').nth(1).unwrap().trim().to_owned()
    };
    assert_eq!(version(&["init -q -b main"]), "1.0.0+no-version-set");
    assert_eq!(version(&["commit -q --allow-empty -m One"]), "dev-main");
    assert_eq!(version(&["checkout -q -b 2.x"]), "2.x-dev");
    assert_eq!(version(&["commit -q --allow-empty -m Two", "checkout -q -b fix/typo"]), "2.x-dev");
    assert_eq!(version(&["checkout -q --detach"]), "2.x-dev");
    assert_eq!(version(&["tag v2.1.0"]), "v2.1.0");
}
