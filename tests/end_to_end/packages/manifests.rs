//! Faults in a manifest, `validate` and `migrate`.

use serde_json::json;

use super::project;
use crate::installing::fixtures::Project;
use crate::support::Expect;

#[test]
fn a_fault_gets_its_place_and_the_nearest_valid_name() {
    let examples = [
        ("php-aot.toml", "[dependancies]\n", ["php-aot.toml:1:2", "did you mean `dependencies`?"]),
        ("php-aot.toml", "[dependencies]\n\"a/b\" = 1.2\n", ["php-aot.toml:2:9", "expected a string"]),
        (
            "php-aot.toml",
            "[dependencies]\n\"a/b\" = \"^^1\"\n",
            ["php-aot.toml:2:9", "not a version constraint"],
        ),
        (
            "php-aot.toml",
            "[package]\nphp-aot-version = \">=99\"\nnew = 1\n",
            ["php-aot.toml:2:19", "needs php-aot >=99"],
        ),
        (
            "composer.json",
            "{\n  \"minimum-stability\": \"stabel\"\n}",
            ["composer.json:2:24", "did you mean `stable`?"],
        ),
        ("composer.json", "{\n  \"require\": {\"a/b\": \"1\",}\n}", ["composer.json:2:26", "trailing comma"]),
        (
            "composer.json",
            "{\"require\": {\"../b c\": \"1\"}}",
            ["composer.json:1:14", "not the name of a package"],
        ),
    ];
    for (file, text, pieces) in examples {
        let project = Project::empty();
        project.write(file, text);
        project.tool("install").fails_with(&pieces);
        project.tool("validate").exits_with(2);
    }
}

#[test]
fn validate_has_composers_exit_statuses() {
    Project::empty().tool("validate").exits_with(3);
    let project = project(&["a >=1"], &["a 1.0.0"]);
    assert!(project.tool("validate").exits_with(2).stderr.contains("needs a `description`"));
    project.change(json!({"description": "An app", "license": "MIT"}));
    project.tool("update").succeeds();
    assert!(project.tool("validate --strict").exits_with(1).stderr.contains("every future major version"));
    project.tool("validate --strict --no-check-all").succeeds();
    project.change(json!({"prefer-stable": true}));
    project.tool("validate").exits_with(2);
    project.tool("validate --no-check-lock").succeeds();
}

#[test]
fn migrating_there_and_back_keeps_the_content_and_the_lock() {
    let project = project(&["a ^1", "php >=7"], &["a 1.0.0"]);
    project.change(json!({
        "require-dev": {},
        "authors": [{"name": "Zoë \"Z\""}],
        "autoload": {"psr-4": {"App\\": "src/"}, "files": ["a.php"]},
        "bin": ["bin/tool"],
        "extra": {"z": {"deep": [1, 2.5, {"a": true}]}, "a": "after a table", "m": {"n": {}}},
    }));
    project.write(
        "php-aot.toml",
        "[package]\nphp-aot-version = \">=0.1\"\n\n# Kept\n[runtime]\nphp = \"8.2\"\n",
    );
    project.tool("update").succeeds();
    let (manifest, lock) = (project.json("composer.json"), project.read("composer.lock"));

    project.tool("migrate --to toml").succeeds();
    assert!(!project.has("composer.json"));
    project.tool("update").succeeds();
    assert_eq!(project.read("composer.lock"), lock);

    project.tool("migrate --to composer").succeeds();
    assert_eq!(project.json("composer.json"), manifest);
    let settings = project.read("php-aot.toml");
    assert!(settings.contains("# Kept\n[runtime]") && settings.contains("php-aot-version"), "{settings}");
    project.composer("validate --no-check-publish --check-lock").succeeds();
}

#[test]
fn what_toml_cannot_hold_stops_a_migration() {
    for (members, cause) in
        [(json!({"extra": {"a": null}}), "TOML has no null"), (json!({"my-tool": 1}), "my-tool")]
    {
        let project = Project::new(members);
        project.tool("migrate --to toml").fails_with(&[cause]);
        assert!(project.has("composer.json") && !project.has("php-aot.toml"));
    }
}
