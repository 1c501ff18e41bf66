//! Packages that are installed from git, and the user's work in them.

use serde_json::{Value, json};

use super::fixtures::Project;
use crate::server::{Response, Server};
use crate::support::Expect;

const CHECKOUT: &str = "vendor/test/lib";

fn source(version: &str, url: &str, reference: &str) -> Value {
    json!({"name": "test/lib", "version": version, "source": {"type": "git", "url": url, "reference": reference}})
}

/// Commits a new `version` file to the repository beside the project, and gives that commit as a package.
fn release(project: &Project, version: &str) -> Value {
    project.write("../lib/version", version);
    project.write("../lib/stable", "stable");
    for step in ["init -q -b main", "add .", "commit -q -m Release"] {
        project.git("../lib", step);
    }
    source(version, project.path("../lib").to_str().unwrap(), &project.git("../lib", "rev-parse HEAD"))
}

/// Has 1.0.0 installed, and requires 2.0.0.
fn about_to_update() -> Project {
    let project = Project::empty();
    project.require(&[release(&project, "1.0.0")]);
    project.tool("install").succeeds();
    project.require(&[release(&project, "2.0.0")]);
    project
}

#[test]
fn source_is_chosen_on_request_and_an_update_keeps_to_it() {
    let project = Project::empty();
    let with_dist = |version| {
        let mut package = release(&project, version);
        package["dist"] = project.publish("test/lib", version, &[("version", "dist")])["dist"].take();
        package
    };
    project.require(&[with_dist("1.0.0")]);
    project.tool("install").succeeds();
    assert_eq!(project.read("vendor/test/lib/version"), "dist");

    project.remove("vendor");
    project.tool("install --prefer-source").succeeds();
    project.require(&[with_dist("2.0.0")]);
    project.tool("update").succeeds();
    assert_eq!(project.read("vendor/test/lib/version"), "2.0.0");
    assert_eq!(project.git(CHECKOUT, "status --porcelain"), "");
}

#[test]
fn a_dev_version_is_on_its_branch() {
    let project = Project::empty();
    project.require(&[release(&project, "dev-main")]);
    project.tool("install").succeeds();
    assert_eq!(project.git(CHECKOUT, "status --short --branch"), "## main...origin/main");
}

#[test]
fn an_update_refuses_to_lose_an_edit_until_it_is_told_to() {
    let project = about_to_update();
    project.write("vendor/test/lib/stable", "edited");
    project.tool("update").fails_with(&["would be lost: stable", "discard-changes"]);
    assert_eq!(project.read("vendor/test/lib/stable"), "edited");

    project.tool("install").env("COMPOSER_DISCARD_CHANGES", "true").succeeds();
    assert_eq!(project.read("vendor/test/lib/stable"), "stable");
}

#[test]
fn an_update_can_carry_an_edit_along() {
    let project = about_to_update();
    project.write("vendor/test/lib/stable", "edited");
    project.tool("update").env("COMPOSER_DISCARD_CHANGES", "stash").succeeds();
    assert_eq!(
        ["stable", "version"].map(|it| project.read(&format!("{CHECKOUT}/{it}"))),
        ["edited", "2.0.0"]
    );
}

#[test]
fn an_update_refuses_to_lose_a_commit() {
    let project = about_to_update();
    project.git(CHECKOUT, "commit -q --allow-empty -m Mine");
    project.tool("update").fails_with(&["commits that are not pushed"]);
}

#[test]
fn an_update_keeps_other_branches_and_files_and_a_removal_refuses_to_lose_them() {
    let project = about_to_update();
    for step in ["switch -q -c mine", "commit -q --allow-empty -m Mine", "switch -q --detach HEAD~"] {
        project.git(CHECKOUT, step);
    }
    project.write("vendor/test/lib/notes", "mine");
    project.tool("update").succeeds();
    assert_eq!(project.git(CHECKOUT, "log -1 --format=%s mine"), "Mine");

    project.require(&[]);
    project.tool("update").fails_with(&["notes", "not pushed"]);
    assert_eq!(project.read("vendor/test/lib/notes"), "mine");
}

#[test]
fn a_checkout_survives_an_update_that_fails_half_way() {
    let project = about_to_update();
    project.write("vendor/test/lib/notes", "mine");
    // This script makes the list of packages unwritable, as a full disk would.
    let sabotage = "rm vendor/composer/installed.json && mkdir -p vendor/composer/installed.json/full";
    let mut manifest = project.json("composer.json");
    manifest["scripts"] = json!({"pre-operations-exec": sabotage});
    project.write("composer.json", manifest.to_string());
    project.tool("update").fails_with(&["installed.json"]);
    assert_eq!(project.read("vendor/test/lib/notes"), "mine");
}

#[test]
fn a_url_or_reference_is_never_an_option() {
    let project = Project::empty();
    let url = release(&project, "1.0.0")["source"]["url"].take();
    let option = format!("--upload-pack=touch {}", project.path("ran").display());
    for (url, reference) in [(option.as_str(), "main"), (url.as_str().unwrap(), option.as_str())] {
        project.require(&[source("1.0.0", url, reference)]);
        project.tool("update").fails_with(&["test/lib"]);
        assert!(!project.has("ran") && !project.has(CHECKOUT));
    }
}

#[test]
fn credentials_reach_the_git_host_and_not_one_that_it_redirects_to() {
    let challenge = || Response::status(401).with_header("WWW-Authenticate", "Basic realm=\"git\"");
    let other = Server::new(move |_| challenge());
    let elsewhere = other.url.replace("127.0.0.1", "localhost");
    let own = Server::new(move |request| match request.header("authorization") {
        Some(_) => Response::status(302).with_header("Location", &format!("{elsewhere}{}", request.target)),
        None => challenge(),
    });
    let project = Project::requiring(&[source("1.0.0", &format!("{}/lib.git", own.url), "main")]);
    let login = json!({"username": "me", "password": "hunter2"});
    project.write("auth.json", json!({"http-basic": {own.host(): login}}).to_string());
    assert!(!project.tool("install -v").exits_with(1).stderr.contains("hunter2"));
    assert_eq!(own.take_requests().pop().unwrap().header("authorization"), Some("Basic bWU6aHVudGVyMg=="));
    assert!(other.take_requests().is_empty());
}
