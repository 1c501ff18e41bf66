//! Publishing to a static repository.

use std::process::Command;

use serde_json::json;

use super::{library, released};
use crate::installing::fixtures::Project;
use crate::server::{Response, Server};
use crate::support::Expect;

/// Each tool installs the library from the repository at `url`.
fn check_installs(url: &str, constraint: &str, word: &str) {
    for tool in [Project::tool, Project::composer] as [fn(&Project, &str) -> Command; 2] {
        let user = Project::new(json!({"repositories": [{"type": "composer", "url": url}]}));
        tool(&user, &format!("require acme/greeter:{constraint}")).succeeds();
        assert_eq!(user.php(r"echo Acme\Greeter::WORD;"), word);
    }
}

#[test]
fn both_tools_install_each_version_from_a_folder() {
    let project = released(json!({}));
    let folder = project.path("../dépôt public");
    project.tool("publish --registry").arg(&folder).succeeds();
    project.write("src/Greeter.php", "<?php namespace Acme; class Greeter { const WORD = 'hi'; }");
    project.release("v2.0.0");
    project.tool("publish --registry").arg(&folder).succeeds();

    let url = format!("file://{}", folder.display());
    check_installs(&url, "^1", "hello");
    check_installs(&url, "^2", "hi");
}

#[test]
fn a_folder_remembers_where_it_is_served() {
    let project = released(json!({}));
    let folder = project.path("../site");
    let server = Server::new(move |request| {
        std::fs::read(folder.join(&request.target[1..])).map_or(Response::status(404), Response::ok)
    });
    project.tool(&format!("publish --registry ../site --base-url {}/", server.url)).succeeds();
    project.release("v1.1.0");
    project.tool("publish --registry ../site").succeeds();
    check_installs(&server.url, "1.1.0", "hello");
    let requests = server.take_requests();
    assert_eq!(requests.iter().filter(|it| it.target == "/dists/acme/greeter/1.1.0.zip").count(), 2);
}

#[test]
fn a_refusal_or_a_dry_run_changes_nothing() {
    let project = released(json!({}));
    project.tool("publish --registry ../site --dry-run").succeeds();
    assert!(!project.has("../site"));
    project.tool("publish --registry ../site").succeeds();
    let index = project.read("../site/packages.json");

    let mut again = project.tool("publish --registry ../site");
    again.env("COMPOSER_ROOT_VERSION", "1.0").fails_with(&["acme/greeter 1.0 is already in"]);
    project.write("new.txt", "");
    again.env("COMPOSER_ROOT_VERSION", "1.1").fails_with(&["new.txt", "--allow-dirty"]);
    assert_eq!(project.read("../site/packages.json"), index);
    again.arg("--allow-dirty").succeeds();
}

#[test]
fn libraries_that_are_published_at_once_all_arrive() {
    let libraries =
        ["a", "b", "c", "d"].map(|name| library(json!({"name": format!("acme/{name}"), "version": "1.0"})));
    let folder = &libraries[0].path("../site");
    std::thread::scope(|scope| {
        for project in &libraries {
            scope.spawn(move || project.tool("publish --registry").arg(folder).succeeds());
        }
    });
    assert_eq!(libraries[0].json("../site/packages.json")["packages"].as_object().unwrap().len(), 4);
}

#[test]
fn the_wrong_folder_is_not_written_to() {
    let project = released(json!({"repositories": {"company": {"type": "composer", "url": "../site"}}}));
    project.tool("publish --registry compnay").fails_with(&["did you mean `company`?"]);
    project.tool("publish --registry localhost/api/packages/me/composer").fails_with(&["https://"]);
    project.tool("publish --registry ./public").fails_with(&["among the library's own files"]);
    project.write("../site/packages.json", r#"{"packages": [], "includes": {}}"#);
    project.tool("publish --registry company").fails_with(&["not an index that php-aot wrote"]);
    assert!(!project.has("../site/dists") && !project.has("public"));
}
