//! Each kind of repository, and their order.

use serde_json::{Value, json};

use super::release;
use crate::installing::fixtures::{Project, with, zip};
use crate::server::{Response, Server};
use crate::support::Expect;

/// Serves JSON files by their paths.
pub fn serve(files: Value) -> Server {
    Server::new(move |request| match files.get(request.target.split('?').next().unwrap()) {
        Some(file) => Response::ok(file.to_string()),
        None => Response::status(404),
    })
}

fn requiring(require: Value, repositories: Value) -> Project {
    Project::new(json!({"require": require, "repositories": repositories}))
}

/// The lock's packages must be Composer's, key for key and in order.
#[track_caller]
fn lock_like_composer(project: &Project) {
    project.composer("update --no-install --no-audit").succeeds();
    let expected = project.json("composer.lock")["packages"].take();
    project.remove("composer.lock");
    project.tool("update --no-install").succeeds();
    assert_eq!(format!("{:#}", project.json("composer.lock")["packages"]), format!("{expected:#}"));
}

#[test]
fn minified_metadata_is_expanded_and_branches_are_fetched_only_if_allowed() {
    let newest = json!({
        "name": "test/a", "version": "2.0.0", "description": "Kept", "homepage": "https://example.org",
        "require": {"test/b": "*"}, "replace": {"test/a": "self.version"},
        "dist": {"type": "zip", "url": "https://example.org/a.zip"},
    });
    let server = serve(json!({
        "/packages.json": {
            "packages": [], "metadata-url": "/p2/%package%.json", "notify-batch": "/downloads",
            "mirrors": [{"dist-url": "/dists/%package%.%type%", "preferred": true}],
        },
        "/p2/test/a.json": {"minified": "composer/2.0", "packages": {"test/a": [
            newest, {"version": "1.1.0", "require": "__unset"}, {"version": "1.0.0", "homepage": "__unset"},
        ]}},
        "/p2/test/a~dev.json": {"packages": {"test/a": [release("a dev-main")]}},
    }));
    let project = requiring(json!({"test/a": "~1.0.0"}), json!([{"type": "composer", "url": server.url}]));
    lock_like_composer(&project);
    assert!(server.take_requests().iter().all(|request| !request.target.contains("~dev")));
    project.tool("add test/a:dev-main").succeeds();
    assert_eq!(project.locked(), "a dev-main");
}

#[test]
fn the_first_version_of_the_protocol_is_read() {
    let listed = |line: &str| {
        let release = with(release(line), json!({"uid": 1}));
        json!({"packages": {release["name"].as_str().unwrap(): {release["version"].as_str().unwrap(): release}}})
    };
    let included =
        serve(json!({"/packages.json": {"includes": {"all.json": {}}}, "/all.json": listed("a 1.0.0, b *")}));
    let hashed = serve(json!({
        "/packages.json": {"providers-url": "/p/%package%$%hash%.json", "provider-includes": {"p/all$%hash%.json": {"sha256": "1"}}},
        "/p/all$1.json": {"providers": {"test/b": {"sha256": "2"}}},
        "/p/test/b$2.json": listed("b 2.0.0"),
    }));
    let repositories = [&included, &hashed].map(|server| json!({"type": "composer", "url": server.url}));
    let project = requiring(json!({"test/a": "*"}), json!(repositories));
    project.tool("update").succeeds();
    assert_eq!(project.locked(), "a 1.0.0, b 2.0.0");
}

#[test]
fn the_first_canonical_repository_with_a_package_hides_the_others() {
    let examples = [
        (json!({}), "a 1.0.0"),
        (json!({"canonical": false}), "a 2.0.0"),
        (json!({"exclude": ["test/*"]}), "a 2.0.0"),
        (json!({"only": ["test/b"]}), "a 2.0.0"),
    ];
    for (settings, expected) in examples {
        let [first, second] =
            ["a 1.0.0", "a 2.0.0"].map(|line| json!({"type": "package", "package": release(line)}));
        let project = requiring(json!({"test/a": "*"}), json!([with(first, settings), second]));
        project.tool("update").succeeds();
        assert_eq!(project.locked(), expected);
        if expected == "a 1.0.0" {
            assert!(project.tool("add test/a:^2").exits_with(2).stderr.contains("set `canonical` to false"));
        }
    }
}

#[test]
fn git_tags_and_branches_are_versions() {
    let project = Project::empty();
    project.write(
        "../lib/composer.json",
        json!({"name": "test/lib", "extra": {"branch-alias": {"dev-main": "3.x-dev"}}}).to_string(),
    );
    let steps =
        ["init -q -b main", "add .", "commit -q -m One", "tag v1.0.0", "tag not-a-version", "branch 2.x"];
    for step in
        steps.into_iter().chain(["commit -q --allow-empty -m Two", "tag -a -m Two 1.1.0", "branch fix/typo"])
    {
        project.git("../lib", step);
    }
    for (constraint, version) in [
        ("^1", "1.1.0"),
        ("1.0.*", "v1.0.0"),
        ("^2@dev", "2.x-dev"),
        ("^3@dev", "dev-main"),
        ("dev-fix/typo", "dev-fix/typo"),
    ] {
        let repositories = json!([{"type": "vcs", "url": project.path("../lib")}]);
        project.write(
            "composer.json",
            json!({"require": {"test/lib": constraint}, "repositories": repositories}).to_string(),
        );
        lock_like_composer(&project);
        assert_eq!(project.locked(), format!("lib {version}"));
    }
    project.tool("install").succeeds();
    assert!(project.has("vendor/test/lib/composer.json"));
}

#[test]
fn folders_are_found_by_pattern_and_take_their_version_from_git() {
    let options = json!({"symlink": false, "versions": {"test/c": "4.0.0"}});
    let repositories = json!([{"type": "path", "url": "../libs/{a,b}*"}, {"type": "path", "url": "./c/", "options": options}]);
    let project = requiring(json!({"test/a": "*", "test/b": "@dev", "test/c": "*"}), repositories);
    project.write("../libs/a/composer.json", r#"{"name": "test/a", "version": "1.0.0"}"#);
    project.write("../libs/b/composer.json", r#"{"name": "test/b"}"#);
    project.write("c/composer.json", r#"{"name": "test/c"}"#);
    for step in ["init -q -b 2.1", "add .", "commit -q -m One", "checkout -q -b feature"] {
        project.git("../libs/b", step);
    }
    lock_like_composer(&project);
    assert_eq!(project.locked(), "a 1.0.0, b 2.1.x-dev, c 4.0.0");

    project.remove("c/composer.json");
    project.write("c/php-aot.toml", "[package]\nname = \"test/c\"\n");
    project.tool("update").succeeds();
    assert!(project.has("vendor/test/c/php-aot.toml"));
}

#[test]
fn archives_in_a_folder_are_packages() {
    let project = requiring(json!({"test/a": "^1"}), json!([{"type": "artifact", "url": "archives"}]));
    for version in ["1.0.0", "2.0.0"] {
        let manifest = json!({"name": "test/a", "version": version}).to_string();
        project.write(
            &format!("archives/a/{version}.zip"),
            zip(&[("deep/composer.json", "{}"), ("composer.json", &manifest)]),
        );
    }
    project.write("archives/broken.zip", "not an archive");
    assert!(project.tool("install").succeeds().stderr.contains("skipping archives/broken.zip"));
    assert_eq!(project.locked(), "a 1.0.0");
    assert_eq!(project.json("vendor/test/a/composer.json")["version"], "1.0.0");
}

#[test]
fn bad_metadata_and_bad_definitions_are_named() {
    let server = serve(json!({
        "/packages.json": {"metadata-url": "/%package%.json"},
        "/test/a.json": {"packages": {"test/a": ["text"]}},
        "/test/b.json": {"packages": {"test/b": [release("b 1.0.0, c what?")]}},
    }));
    let remote = json!([{"type": "composer", "url": server.url}]);
    requiring(json!({"test/a": "*"}), remote.clone())
        .tool("update")
        .fails_with(&["cannot read", "/test/a.json"]);
    requiring(json!({"test/b": "*"}), remote)
        .tool("update")
        .fails_with(&["test/b 1.0.0", "`what?` is not a version constraint"]);
    for (definition, piece) in [
        (json!({"type": "pth", "url": "a"}), "did you mean `path`?"),
        (json!({"type": "path", "url": "a"}), "no such folder"),
    ] {
        requiring(json!({"test/a": "*"}), json!([definition])).tool("update").fails_with(&[piece]);
    }
}

#[test]
fn a_password_in_a_repositorys_url_stays_out_of_the_lock() {
    let index = json!({"packages": {"test/a": [release("a 1.0.0")]}, "notify-batch": "/downloads"});
    let server = serve(json!({"/packages.json": index}));
    let project = requiring(
        json!({"test/a": "*"}),
        json!([{"type": "composer", "url": format!("http://me:secret@{}", server.host())}]),
    );
    let said =
        project.tool("update -v").succeeds().stderr + &project.tool("add test/a:^2").exits_with(2).stderr;
    assert!(server.take_requests()[0].header("authorization").is_some());
    assert!(!said.contains("secret") && !project.read("composer.lock").contains("secret"), "{said}");
}
