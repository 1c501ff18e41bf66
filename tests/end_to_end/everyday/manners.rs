//! What all commands share: the streams, colour, `-q`, `-v` and JSON.

use serde_json::{Value, json};

use super::project;
use crate::support::{Expect, Folder};

/// The severity, code, file and line of each message.
fn places(stream: &str) -> Vec<Value> {
    let messages = stream.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    messages.map(|it| json!([it["severity"], it["code"], it["file"], it["line"]])).collect()
}

#[test]
fn a_fault_in_a_file_is_json_on_standard_output() {
    let folder = project("", &[("src/main.php", "<?php\n\nfunction f( {}\n")]);
    for command in ["build", "run", "fmt"] {
        let ran = folder.tool(command).arg("--message-format=json").exits_with(1);
        assert_eq!(places(&ran.stdout), [json!(["error", null, "src/main.php", 3])], "{command}");
    }
    folder.write("src/main.php", "<?php\n\n  echo 1;\n");
    let ran = folder.tool("fmt --check --message-format json").exits_with(1);
    assert_eq!(places(&ran.stdout), [json!(["error", "layout", "src/main.php", 3])]);
    folder.write("php-aot.toml", "[package]\nnmae = 1\n");
    for command in ["install", "test", "bench", "show", "publish", "check"] {
        let ran = folder.tool("--message-format json").arg(command).exits_with(1);
        assert_eq!(places(&ran.stdout), [json!(["error", null, "php-aot.toml", 2])], "{command}");
    }
}

#[test]
fn any_other_failure_is_json_on_standard_error() {
    let ran = Folder::with(&[]).tool("new app --template lbi --message-format json").exits_with(1);
    let expected = json!({
        "severity": "error", "code": null, "message": "there is no template `lbi`", "help": "did you mean `lib`?",
        "file": null, "line": null, "column": null, "end_line": null, "end_column": null,
    });
    assert_eq!((ran.stdout, ran.stderr), (String::new(), format!("{expected}\n")));
}

#[test]
fn quiet_leaves_out_warnings_and_verbose_adds_steps() {
    let folder = Folder::with(&[("composer.json", r#"{"requier": {}}"#), ("a.php", "<?php  echo 1;")]);
    assert!(folder.tool("check").succeeds().stderr.contains("requier"));
    assert_eq!(folder.tool("check -q").succeeds().stderr, "");
    assert!(folder.tool("fmt -v").succeeds().stderr.contains("Formatted a.php"));
}

#[test]
fn a_pipe_gets_colour_only_on_request() {
    let folder = project("", &[("src/a.php", "<?php strlne();")]);
    let has_colour = |arguments: &str, variable: &str| {
        let mut command = folder.tool(arguments);
        command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
        command
            .envs(variable.split_whitespace().map(|name| (name, "1")))
            .exits_with(1)
            .stderr
            .contains('\x1b')
    };
    assert!(!has_colour("check", ""));
    assert!(has_colour("check --ansi", "") && has_colour("check", "CLICOLOR_FORCE"));
    assert!(!has_colour("check", "CLICOLOR_FORCE NO_COLOR"));
}
