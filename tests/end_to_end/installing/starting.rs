//! `new`, `init` and `create-project`.

use serde_json::{Value, json};

use super::fixtures::Project;
use crate::support::Expect;

#[test]
fn a_new_project_installs_and_runs() {
    let project = Project::empty();
    project.tool("new").arg("My App").env("USER", "Ann").succeeds();
    assert!(project.read("My App/php-aot.toml").contains("name = \"ann/my-app\""));
    assert!(project.has("My App/.git") && project.json("My App/.php-aot/schema.json").is_object());
    project.tool("install -d").arg("My App").succeeds();
    assert_eq!(project.command("php").arg("My App/src/main.php").succeeds().stdout, "Hello, world!\n");
    let untracked = ".gitignore .php-aot/ .vscode/ README.md composer.lock php-aot.toml src/ tests/";
    assert_eq!(project.git("My App", "status --porcelain").replace("?? ", "").replace('\n', " "), untracked);
}

#[test]
fn a_project_inside_a_repository_gets_none_of_its_own() {
    let project = Project::empty();
    project.git(".", "init -q");
    project.tool("new inner").succeeds();
    assert!(project.has("inner/.gitignore") && !project.has("inner/.git"));
}

#[test]
fn init_keeps_the_files_that_are_there() {
    let project = Project::empty();
    project.write("src/main.php", "mine");
    project.write(".gitignore", "vendor\r\n*.log");
    project.tool("new .").fails_with(&["already exists", "php-aot init"]);
    project.tool("init --name shop/till --description").arg("Says \"hi\"").succeeds();
    assert_eq!(project.read("src/main.php"), "mine");
    assert_eq!(project.read(".gitignore"), "vendor\r\n*.log\r\n/target/\r\n/auth.json\r\n");
    project.tool("init").fails_with(&["already has a php-aot.toml"]);
}

#[test]
fn a_bad_name_creates_nothing() {
    let project = Project::empty();
    project.tool("new inner --name Not/Valid!").fails_with(&["Not/Valid!"]);
    assert!(!project.has("inner"));
}

/// Publishes `test/starter` 1.0.0 and a beta of 2.0.0, in a repository that the user's settings name.
fn with_starter(scripts: Value) -> Project {
    let project = Project::empty();
    let manifest =
        json!({"name": "test/starter", "require": {"test/lib": "self.version"}, "scripts": scripts});
    let manifest = format!("{manifest:#}\n");
    let packages = ["1.0.0", "2.0.0-beta1"].map(|version| {
        ["test/starter", "test/lib"]
            .map(|name| project.publish(name, version, &[("composer.json", &manifest), ("version", version)]))
    });
    let repository = json!({"type": "package", "package": packages.concat()});
    project.tool("config --global repositories.starters").arg(repository.to_string()).succeeds();
    project
}

#[test]
fn create_project_unpacks_the_newest_stable_release_and_installs_it() {
    let project = with_starter(json!({
        "post-root-package-install": "test ! -d vendor && echo unpacked",
        "post-create-project-cmd": "cat vendor/test/lib/version",
    }));
    assert_eq!(project.tool("create-project test/starter").succeeds().stdout, "unpacked\n1.0.0");
    assert_eq!(project.json("starter/composer.json")["require"], json!({"test/lib": "1.0.0"}));
    project.tool("create-project test/starter").fails_with(&["already exists"]);
}

#[test]
fn create_project_takes_a_version_or_a_stability() {
    let project = with_starter(json!({}));
    for arguments in ["test/starter a 2.0.0-beta1", "test/starter:^2@beta a", "-s beta test/starter a"] {
        project.tool(&format!("create-project --no-install {arguments}")).succeeds();
        assert!(project.read("a/version") == "2.0.0-beta1" && !project.has("a/vendor"));
        project.remove("a");
    }
    project.tool("create-project test/starter:^2").fails_with(&["--stability"]);
    project.tool("create-project test/startre").fails_with(&["did you mean test/starter?"]);
    assert!(!project.has("starter") && !project.has("startre"));
}

#[test]
fn create_project_can_look_in_a_repository_and_keep_it() {
    let project = Project::empty();
    project.write("../starter/composer.json", r#"{"name": "test/starter", "version": "1.0.0"}"#);
    let repository = json!({"type": "path", "url": project.path("../starter")});
    project
        .tool("create-project test/starter --add-repository --repository")
        .arg(repository.to_string())
        .succeeds();
    assert_eq!(project.json("starter/composer.json")["repositories"], json!([repository]));
    assert!(project.has("starter/vendor") && !project.has("../starter/vendor"));
}

#[test]
fn create_project_leaves_a_package_that_needs_composer_to_it() {
    let project = with_starter(json!({"post-create-project-cmd": [r"Absent\Hook::run", "echo done"]}));
    let ran = project.tool("create-project test/starter").succeeds();
    assert!(ran.stdout == "done\n" && ran.stderr.contains("Handing over"), "{}", ran.stderr);
}
