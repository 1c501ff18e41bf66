//! Uploads to a stand-in for Gitea. `scripts/check-gitea` uses the real server.

use serde_json::json;

use super::{TOKEN, registry, released, uploads};
use crate::server::Response;
use crate::support::Expect;

const PATH: &str = "/api/packages/acme/composer";

#[test]
fn the_archive_is_put_with_the_token_of_the_login() {
    let server = registry(Response::status(201));
    let company = json!({"type": "composer", "url": format!("{}{PATH}/", server.url)});
    let project = released(json!({"repositories": {"company": company}, "replace": {"acme/old": "*"}}));
    project.tool(&format!("login --registry company {TOKEN}")).succeeds();
    project.tool("publish --registry company --dry-run").succeeds();
    assert!(uploads(&server).is_empty());

    let stderr = project.tool("publish --registry company --verbose").succeeds().stderr;
    assert!(stderr.contains("does not pass `replace` on") && !stderr.contains(TOKEN), "{stderr}");
    let [upload] = &uploads(&server)[..] else { panic!("there was not one upload") };
    assert_eq!(format!("{} {}", upload.method, upload.target), format!("PUT {PATH}?version=1.0.0"));
    assert_eq!(upload.header("authorization"), Some(&*format!("Bearer {TOKEN}")));
    assert!(upload.body == std::fs::read(project.path("target/package/acme-greeter-1.0.0.zip")).unwrap());
}

#[test]
fn a_version_that_exists_is_not_uploaded() {
    let server = registry(Response::status(201));
    let project = released(json!({"version": "0.9"}));
    let mut publish = project.tool(&format!("publish --registry {}", server.url));
    publish.fails_with(&["acme/greeter 0.9 is already in"]);
    assert!(uploads(&server).is_empty());
}

#[test]
fn a_refusal_is_explained_and_not_repeated() {
    let project = released(json!({}));
    let invalid = Response::ok(r#"{"errors": [{"status": 400, "message": "package name is invalid"}]}"#);
    for (reply, piece) in [
        (invalid.with_status(400), "400 Bad Request: package name is invalid"),
        (Response::status(401), "php-aot login --registry http://127.0.0.1"),
        (Response::status(409), "is already in"),
        (Response::status(503), "503"),
        (Response::ok("<html>"), "/api/packages/OWNER/composer"),
    ] {
        let server = registry(reply);
        let mut publish = project.tool(&format!("publish --registry http://me:{TOKEN}@{}", server.host()));
        let stderr = publish.exits_with(1).stderr;
        assert!(stderr.contains(piece) && !stderr.contains(TOKEN), "{stderr}");
        assert_eq!(uploads(&server).len(), 1);
    }
}

#[test]
fn an_upload_follows_no_redirect() {
    let elsewhere = registry(Response::status(201));
    let server = registry(Response::status(307).with_header("Location", &elsewhere.url));
    let project = released(json!({}));
    let stderr = project.tool(&format!("publish --registry {}", server.url)).exits_with(100).stderr;
    assert!(stderr.contains(&format!("redirects to {}", elsewhere.url)), "{stderr}");
    assert!(elsewhere.take_requests().is_empty());
}

#[test]
fn secure_http_keeps_the_token_off_plain_http() {
    let server = registry(Response::status(201));
    let project = released(json!({"config": {"secure-http": true}}));
    project.tool(&format!("login --registry {} {TOKEN}", server.url)).succeeds();
    let stderr = project.tool(&format!("publish --registry {}", server.url)).exits_with(100).stderr;
    assert!(stderr.contains("secure-http") && server.take_requests().is_empty(), "{stderr}");
}
