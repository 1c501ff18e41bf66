//! `login` and `logout`.

use std::fs::File;
use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use super::{TOKEN, registry};
use crate::installing::fixtures::Project;
use crate::server::Response;
use crate::support::Expect;

const AUTH: &str = "../.composer/auth.json";
const REGISTRY: &str = "--registry https://localhost:3000/api/packages/me/composer";

#[test]
fn a_login_is_private_and_leaves_other_entries_alone() {
    let project = Project::empty();
    let before = "{\r\n\t\"bearer\": {\r\n\t\t\"other.test\":   \"theirs\"\r\n\t}\r\n}\r\n";
    project.write(AUTH, before);
    project.write("token.txt", format!("\u{feff}{TOKEN}\r\n"));
    let mut login = project.tool(&format!("login {REGISTRY}"));
    let stderr = login.stdin(File::open(project.path("token.txt")).unwrap()).succeeds().stderr;
    assert!(!stderr.contains(TOKEN), "{stderr}");
    assert_eq!(project.json(AUTH), json!({"bearer": {"other.test": "theirs", "localhost:3000": TOKEN}}));
    assert_eq!(project.path(AUTH).metadata().unwrap().permissions().mode() & 0o777, 0o600);

    project.tool(&format!("logout {REGISTRY}")).succeeds();
    assert_eq!(project.read(AUTH), before);
    assert!(project.tool(&format!("logout {REGISTRY}")).succeeds().stderr.contains("there is no token"));
}

#[test]
fn both_tools_send_the_latest_login() {
    let server = registry(Response::status(405));
    let project = Project::new(json!({"repositories": [{"type": "composer", "url": server.url}]}));
    for (arguments, header) in [("a", "Bearer a"), ("--username me b", "Basic bWU6Yg=="), ("c", "Bearer c")] {
        project.tool(&format!("login --registry {} {arguments}", server.url)).succeeds();
        for mut command in
            [Project::tool, Project::composer].map(|it| it(&project, "show --all acme/greeter"))
        {
            command.succeeds();
            assert_eq!(server.take_requests()[0].header("authorization"), Some(header));
        }
    }
}

#[test]
fn a_bad_login_changes_nothing() {
    let project = Project::empty();
    project.tool(&format!("login {REGISTRY}")).fails_with(&["the token is empty"]);
    project.tool(&format!("login {REGISTRY}")).arg("a\r\nX-Other: b").fails_with(&["no token has"]);
    project.tool("login --registry ./site token").fails_with(&["is a folder"]);
    project.against(&registry(Response::status(405)), "login token").fails_with(&["--username"]);
    assert!(!project.has(AUTH));

    let damaged = format!(r#"{{"bearer": {{"other.test": "{TOKEN}",}}}}"#);
    project.write(AUTH, &damaged);
    let stderr = project.tool(&format!("login {REGISTRY} token")).exits_with(1).stderr;
    assert!(stderr.contains("auth.json is not a JSON object") && !stderr.contains(TOKEN), "{stderr}");
    assert_eq!(project.read(AUTH), damaged);
}
