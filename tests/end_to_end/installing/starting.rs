//! `new`, `init` and `create-project`.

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
    let untracked = "?? .gitignore\n?? .php-aot/\n?? composer.lock\n?? php-aot.toml\n?? src/";
    assert_eq!(project.git("My App", "status --porcelain"), untracked);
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
