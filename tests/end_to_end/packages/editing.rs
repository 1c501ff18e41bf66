//! `add` and `remove`.

use serde_json::{Value, json};

use super::{manifest, release};
use crate::installing::fixtures::Project;
use crate::support::Expect;

/// The repository is in the user's settings, so the manifest can be anything.
fn with_manifest(file: &str, text: &str) -> Project {
    let project = Project::empty();
    let releases =
        ["a 1.2.3, b ^0.4", "b 0.4.5", "c 2.0.0", "c10 1.0.0", "c9 1.0.0", "broken 1.0.0, b ^9"].map(release);
    let repositories = json!([{"type": "package", "package": releases}, {"packagist.org": false}]);
    project.write("../.composer/config.json", json!({"repositories": repositories}).to_string());
    project.write(file, text);
    project
}

#[test]
fn composer_json_is_edited_as_composer_edits_it() {
    let manifests = [
        "{}",
        "{\n\t\"name\": \"test/app\"\n\n}\n\n",
        "{\r\n  \"require\": {\r\n    \"test/c\" : \"^2\"\r\n  },\r\n\r\n  \"description\": \"Crème\"\r\n}\r\n",
        r#"{"require-dev": {"test\/a": "*", "test/c": "*"}, "require": {}}"#,
    ];
    let steps = [
        "require test/a test/b:^0.4",
        "require --dev --sort-packages test/c10 test/c9 php >=7",
        "remove test/a test/b",
    ];
    for text in manifests {
        let [ours, theirs] = [text; 2].map(|text| with_manifest("composer.json", text));
        for step in steps {
            ours.tool(&format!("{step} --no-install")).succeeds();
            theirs.composer(&format!("{step} --no-install --no-audit")).succeeds();
            assert_eq!(ours.read("composer.json"), theirs.read("composer.json"), "{step} on {text}");
            assert_eq!(ours.locked(), theirs.locked(), "{step} on {text}");
            ours.composer("validate --no-check-publish --check-lock").succeeds();
        }
    }
}

#[test]
fn php_aot_toml_keeps_its_comments_and_line_ends() {
    let before = "# Top\r\n[dependencies]\r\n# Above\r\n\"test/c\"   = '^2' # Beside\r\n\r\n# Rules\r\n[autoload]\r\nfiles = []\r\n";
    let project = with_manifest("php-aot.toml", before);
    project.tool("add test/a test/c:2.*").succeeds();
    let added = before.replace("'^2' # Beside\r\n", "\"2.*\" # Beside\r\n\"test/a\" = \"^1.2\"\r\n");
    assert_eq!(project.read("php-aot.toml"), added);
    project.tool("add --dev test/b").succeeds();
    project.tool("remove test/c").succeeds();
    let removed = added.replace("\"test/c\"   = \"2.*\" # Beside\r\n", "");
    assert_eq!(
        project.read("php-aot.toml"),
        removed + "\r\n[dev-dependencies]\r\n\"test/b\" = \"^0.4.5\"\r\n"
    );
    assert_eq!(project.locked(), "a 1.2.3, b 0.4.5");
    project.tool("validate --no-check-publish").succeeds();
}

#[test]
fn a_failure_leaves_every_file_as_it_was() {
    let project = with_manifest("composer.json", "{ }");
    project.tool("add test/c").succeeds();
    let files = || {
        ["composer.json", "composer.lock", "vendor/composer/installed.json"].map(|file| project.read(file))
    };
    let before = files();
    for (arguments, status) in [
        ("test/broken", 2),
        ("test/c:^9", 2),
        ("test/nothing", 1),
        ("test/a:what?", 1),
        ("test/a --dry-run", 0),
    ] {
        project.tool(&format!("add {arguments}")).exits_with(status);
        assert_eq!(files(), before, "add {arguments}");
    }
}

#[test]
fn add_starts_a_manifest_and_can_skip_the_update() {
    let project = with_manifest("notes.txt", "");
    project.tool("add --no-update --fixed test/a").succeeds();
    assert_eq!(project.json("composer.json"), json!({"require": {"test/a": "1.2.3"}}));
    assert!(!project.has("composer.lock"));
}

#[test]
fn removing_what_another_package_needs_says_so() {
    let project = Project::new(manifest(&["a *", "b *"], &["a 1.0.0, b *", "b 1.0.0"]));
    project.tool("install").succeeds();
    assert!(project.tool("remove test/b").exits_with(2).stderr.contains("php-aot why test/b"));
    project.tool("remove test/*").succeeds();
    assert_eq!((project.locked().as_str(), &project.json("composer.json")["require"]), ("", &Value::Null));
}
