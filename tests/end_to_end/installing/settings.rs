//! `config`.

use std::os::unix::fs::MetadataExt;

use serde_json::json;

use super::fixtures::Project;
use crate::support::Expect;

#[track_caller]
fn config(project: &Project, arguments: &str) -> String {
    project.tool(&format!("config {arguments}")).succeeds().stdout
}

#[test]
fn edits_and_answers_are_composers() {
    let edits = [
        "sort-packages true",
        "process-timeout 60",
        "platform.php 8.2.0",
        "platform.ext-intl false",
        "allow-plugins.acme/tool.kit 0",
        "preferred-install.acme/* source",
        "platform-check php-only",
        "vendor-dir lib/vendor",
        "minimum-stability rc",
        "license MIT",
        "suggest.acme/extra for more speed",
        "scripts.check lint test",
        "extra.acme.key.with.dots value",
        r#"--json extra.list ["a"]"#,
        r#"--json --merge extra.list ["b"]"#,
        "--unset process-timeout",
    ];
    let questions =
        ["sort-packages", "platform.php", "bin-dir", "secure-http", "license", "type", "extra.acme"];
    let [theirs, ours] = [Project::composer, Project::tool].map(|command| {
        let project = Project::empty();
        project.write("composer.json", "{\n\t\"name\" : \"test/app\",\n\t\"require\": { }\n}\n");
        let run = |words: &str| command(&project, &format!("config {words}")).succeeds().stdout;
        let answers: Vec<_> = edits.into_iter().chain(questions).map(run).collect();
        (project.read("composer.json"), answers)
    });
    assert_eq!(theirs.0, ours.0);
    assert_eq!(theirs.1, ours.1);
}

#[test]
fn a_wrong_key_or_value_changes_nothing() {
    let project = Project::new(json!({"name": "test/app"}));
    let before = project.read("composer.json");
    let mistakes = [
        ("sort-pakages true", "did you mean `sort-packages`?"),
        ("sort-packages yes", "true or false"),
        ("version newest", "newest"),
        ("repositories.acme vcs", "a type and a URL"),
        ("http-basic.example.org me", "username, password"),
        ("--global name test/app", "leave out --global"),
        ("platform.php", "is not set"),
    ];
    for (arguments, complaint) in mistakes {
        project.tool(&format!("config {arguments}")).fails_with(&[complaint]);
    }
    assert!(project.read("composer.json") == before && !project.has("auth.json"));
}

#[test]
fn repositories_go_first_or_last_and_the_others_keep_their_text() {
    let project = Project::empty();
    let manifest = |entries: &[&str]| {
        format!("{{\r\n  \"repositories\": [\r\n    {}\r\n  ]\r\n}}\r\n", entries.join(",\r\n    "))
    };
    let (old, off) = (r#"{ "type":"path", "url":"old" }"#, "{\r\n      \"packagist.org\": false\r\n    }");
    let new = "{\r\n      \"name\": \"new\",\r\n      \"type\": \"path\",\r\n      \"url\": \"b\"\r\n    }";
    project.write("composer.json", manifest(&[old]));
    for arguments in ["repo.new path a", "repositories.new path b", "--append repo.packagist.org false"] {
        config(&project, arguments);
    }
    assert_eq!(project.read("composer.json"), manifest(&[new, old, off]));
    assert_eq!(config(&project, "repositories.new.url"), "b\n");
    for arguments in ["--unset repo.packagist", "--unset repo.new", "--unset repo.absent"] {
        config(&project, arguments);
    }
    assert_eq!(project.read("composer.json"), manifest(&[old]));
}

#[test]
fn a_toml_manifest_keeps_its_comments() {
    let project = Project::empty();
    let (head, tail) = ("# Top\n[package]\nname = \"test/app\" # Ours\n", "\n# Last\n[dependencies]\n");
    let old = "\n# Old\n[[repositories]]\ntype = \"path\"\nurl = \"old\"\n";
    project.write("php-aot.toml", [head, old, tail].concat());
    for arguments in ["repo.new path new", "prefer-stable true", "platform.php 8.2.0"] {
        config(&project, arguments);
    }
    let new = "prefer-stable = true\n\n[[repositories]]\nname = \"new\"\ntype = \"path\"\nurl = \"new\"\n";
    assert_eq!(
        project.read("php-aot.toml"),
        [head, new, old, tail, "\n[config.platform]\nphp = \"8.2.0\"\n"].concat()
    );
}

#[test]
fn the_users_settings_lie_under_the_projects() {
    let project = Project::new(json!({}));
    config(&project, "--global process-timeout 5");
    assert_eq!(config(&project, "process-timeout"), "5\n");
    config(&project, "process-timeout 7");
    assert_eq!(config(&project, "process-timeout") + &config(&project, "-g process-timeout"), "7\n5\n");
}

#[test]
fn credentials_go_to_a_private_file_and_are_not_listed() {
    let project = Project::new(json!({}));
    config(&project, "http-basic.example.org me hunter2");
    config(&project, "--global bearer.example.com hunter3");
    config(&project, "repo.private composer https://me:hunter4@example.net");
    assert_eq!(
        project.json("auth.json"),
        json!({"http-basic": {"example.org": {"username": "me", "password": "hunter2"}}})
    );
    assert_eq!(project.path("auth.json").metadata().unwrap().mode() & 0o077, 0);
    let listed = config(&project, "--list");
    assert!(listed.contains("[bearer.example.com] ***") && !listed.contains("hunter"), "{listed}");
}
