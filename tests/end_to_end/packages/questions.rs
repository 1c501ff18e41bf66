//! `show`, `outdated`, `tree`, `why`, `why-not`, `licenses` and `search`.

use serde_json::{Value, json};

use super::project;
use crate::installing::fixtures::Project;
use crate::support::Expect;

fn installed() -> Project {
    let releases = [
        "a 1.0.0, b ^1, c ^1",
        "a 2.0.0, c ^2, php ^99",
        "b 1.0.0, c ^1",
        "c 1.0.0, php >=7",
        "c 1.1.0",
        "c 2.0.0",
        "d 1.0.0",
    ];
    let project = project(&["a ^1"], &releases);
    project.change(json!({"version": "5.0.0", "require-dev": {"test/d": "*"}}));
    project.tool("update --prefer-lowest").succeeds();
    project
}

#[test]
fn the_answers_in_text() {
    let project = installed();
    let tree = "test/app 5.0.0
├── test/a 1.0.0 (^1)
│   ├── test/b 1.0.0 (^1)
│   │   └── test/c 1.0.0 (^1)
│   │       └── php (>=7)
│   └── test/c 1.0.0 (^1) (*)
└── test/d 1.0.0 (*)
";
    let obstacles = "test/app  5.0.0  requires  test/a (^1)
test/a    2.0.0  requires  php (^99 but 8.2.0 is installed)
test/a    2.0.0  requires  test/c (^2 but 1.0.0 is installed)
";
    project.change(json!({"config": {"platform": {"php": "8.2.0"}}}));
    let examples = [
        ("show --no-dev", 0, "test/a  1.0.0\ntest/b  1.0.0\ntest/c  1.0.0\n"),
        ("show -N --direct --locked", 0, "test/a\ntest/d\n"),
        ("outdated --strict", 1, "test/c  1.0.0  2.0.0  update-possible\n"),
        ("outdated --minor-only", 0, "test/c  1.0.0  1.1.0  semver-safe-update\n"),
        ("outdated --strict --direct", 0, ""),
        ("tree", 0, tree),
        ("why test/c", 0, "test/a  1.0.0  requires  test/c (^1)\ntest/b  1.0.0  requires  test/c (^1)\n"),
        (
            "why -t test/b",
            0,
            "test/b 1.0.0\n└── test/a 1.0.0 requires test/b (^1)\n    └── test/app 5.0.0 requires test/a (^1)\n",
        ),
        ("why test/e", 1, ""),
        ("why-not test/a 2.0.0", 1, obstacles),
        ("why-not test/c 1.1.0", 0, ""),
        ("licenses -f summary", 0, "none  4\n"),
        ("search test/b test/d", 0, "test/b\ntest/d\n"),
    ];
    for (arguments, status, expected) in examples {
        assert_eq!(project.tool(arguments).exits_with(status).stdout, expected, "{arguments}");
    }
}

/// Later versions of Composer add keys, so ours may have more.
fn has_all_of(ours: &Value, theirs: &Value) -> bool {
    match (ours, theirs) {
        (Value::Object(_), Value::Object(members)) => {
            members.iter().all(|(key, it)| has_all_of(&ours[key], it))
        }
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| has_all_of(a, b))
        }
        _ => ours == theirs,
    }
}

#[test]
fn the_answers_in_json_are_composers() {
    let project = installed();
    for arguments in [
        "show",
        "show --locked --latest",
        "outdated",
        "show --tree",
        "show --all test/c --no-dev",
        "licenses",
    ] {
        let arguments = format!("{arguments} --format json");
        let [ours, mut theirs] = [project.tool(&arguments), project.composer(&arguments)]
            .map(|mut command| serde_json::from_str::<Value>(&command.succeeds().stdout).unwrap());
        // Debian's Composer gives a metapackage a path.
        theirs.as_object_mut().map(|members| members.remove("path"));
        assert!(has_all_of(&ours, &theirs), "{arguments}: {ours:#} lacks some of {theirs:#}");
    }
}
