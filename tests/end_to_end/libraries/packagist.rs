//! Publishing to a stand-in for Packagist.

use serde_json::{Value, json};

use super::{TOKEN, library, registry, released, uploads};
use crate::installing::fixtures::Project;
use crate::server::{Response, Server};
use crate::support::Expect;

fn accepting() -> Server {
    registry(Response::ok(r#"{"status": "success", "jobs": ["1"]}"#).with_status(202))
}

/// Gives the library a login and an empty `origin`.
fn prepare(project: Project, server: &Server) -> Project {
    project.against(server, &format!("login --username me {TOKEN}")).succeeds();
    project.git("..", "init --quiet --bare origin.git");
    project.git(".", "remote add origin ../origin.git");
    project
}

#[test]
fn a_pushed_tag_is_announced() {
    let server = accepting();
    let project = prepare(released(json!({})), &server);
    project.git(".", "push --quiet origin v1.0.0");
    project.against(&server, "publish --dry-run").succeeds();
    assert!(uploads(&server).is_empty());

    project.against(&server, "publish").succeeds();
    let [update] = &uploads(&server)[..] else { panic!("there was not one update") };
    assert_eq!(format!("{} {}", update.method, update.target), "POST /api/update-package");
    assert_eq!(update.header("authorization"), Some(&*format!("Bearer me:{TOKEN}")));
    assert_eq!(update.header("content-type"), Some("application/json"));
    let page = format!("{}/packages/acme/greeter", server.url);
    assert_eq!(serde_json::from_slice::<Value>(&update.body).unwrap(), json!({"repository": {"url": page}}));
}

#[test]
fn the_tag_must_be_one_that_packagist_can_read_and_lacks() {
    let server = accepting();
    let project = prepare(released(json!({})), &server);
    let mut publish = project.against(&server, "publish --registry packagist");
    publish.fails_with(&["the tag v1.0.0 is not in", "git push origin v1.0.0"]);

    project.git(".", "push --quiet origin v1.0.0");
    project.release("--force v1.0.0");
    publish.fails_with(&["the tag v1.0.0 is on another commit"]);

    project.release("0.9");
    project.git(".", "push --quiet origin 0.9");
    publish.fails_with(&["acme/greeter 0.9 is already in"]);

    project.tool("config version 2.0.0").succeeds();
    project.release("v1.1.0");
    publish.fails_with(&["no tag for acme/greeter 2.0.0", "git tag v2.0.0"]);

    project.tool("migrate --to toml").succeeds();
    project.release("v2.0.0");
    publish.fails_with(&["the tag v2.0.0 has none", "migrate --to composer"]);
    assert!(uploads(&server).is_empty());
}

#[test]
fn nothing_is_asked_without_a_token() {
    let server = accepting();
    library(json!({"version": "1.0.0"}))
        .against(&server, "publish")
        .fails_with(&["php-aot login --username"]);
    assert!(server.take_requests().is_empty());
}

#[test]
fn an_unknown_package_must_be_submitted() {
    let server =
        registry(Response::ok(r#"{"status": "error", "message": "Could not find it"}"#).with_status(404));
    let project = prepare(released(json!({})), &server);
    project.git(".", "push --quiet origin v1.0.0");
    project.against(&server, "publish").fails_with(&["Could not find it", "/packages/submit"]);
}
