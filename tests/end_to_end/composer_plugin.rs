//! `composer-plugin/`, in the real Composer.

use std::fs::File;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::installing::fixtures::{Project, with};
use crate::support::Expect;

const TOOL: &str = env!("CARGO_BIN_EXE_php-aot");
const PROGRAM: &str =
    "<?php echo json_encode(array_slice($argv, 1)), stream_get_contents(STDIN); exit($argc - 1);";

/// A Composer project that requires the plugin, with `settings` as its `extra.php-aot`.
fn project(settings: Value) -> Project {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../composer-plugin");
    let options = json!({"symlink": false, "versions": {"php-aot/composer-plugin": "1.0.0"}});
    let project = Project::new(json!({
        "name": "test/app",
        "require": {"php-aot/composer-plugin": "*"},
        "repositories": [{"type": "path", "url": folder, "options": options}],
        "config": {"allow-plugins": true},
        "extra": {"php-aot": settings},
    }));
    project.write("src/main.php", PROGRAM);
    project
}

/// With php-aot on `PATH`, and the cache that has the compiled runtime.
fn building(mut command: Command) -> Command {
    let path = format!("{}:{}", Path::new(TOOL).parent().unwrap().display(), std::env::var("PATH").unwrap());
    command
        .env("PATH", path)
        .env("PHP_AOT_HOME", Path::new(env!("CARGO_TARGET_TMPDIR")).join("php-aot-home"));
    command
}

/// Composer, with a shell script in php-aot's place.
fn with_stand_in(project: &Project, script: &str, arguments: &str) -> Command {
    let file = project.path("../stand in");
    // A file that this process wrote could be busy, in a child that another test is starting.
    project.write("../script", format!("#!/bin/sh\n{script}\n"));
    project.command("install").arg("../script").arg(&file).succeeds();
    let mut command = project.composer(arguments);
    command.env("PHP_AOT_BINARY", file);
    command
}

const PRINT_ARGUMENTS: &str = r#"printf '<%s>' "$@""#;

#[test]
fn composer_install_leaves_a_native_executable() {
    let project = project(json!({"build": ["--deny-bytecode", "--emit", "ir"]}));
    building(project.composer("install")).succeeds();
    assert!(std::fs::read(project.path("target/debug/app")).unwrap().starts_with(b"\x7fELF"));
    assert_eq!(project.command(project.path("target/debug/app")).arg("x").exits_with(1).stdout, r#"["x"]"#);
    let compiled = project.command("find").args(["target/debug/emit", "-type", "f"]).succeeds().stdout;
    assert!(compiled.contains("main.php") && !compiled.contains("Plugin.php"), "{compiled}");

    project.write("../input", "typed");
    let mut run = building(project.composer("aot:run --jobs 1 -- --flag"));
    let ran = run.args(["a b", "$HOME"]).stdin(File::open(project.path("../input")).unwrap()).exits_with(3);
    assert_eq!(ran.stdout, r#"["--flag","a b","$HOME"]typed"#);
}

#[test]
fn arguments_and_the_exit_status_pass_through() {
    let project = project(json!({}));
    assert_eq!(
        with_stand_in(&project, PRINT_ARGUMENTS, "install --classmap-authoritative").succeeds().stdout,
        ""
    );
    let mut publish = with_stand_in(&project, PRINT_ARGUMENTS, "aot:publish --target=x -d app -o");
    let ran = publish.args(["é; 'x'", "", "--", "-r"]).current_dir(project.path("..")).succeeds();
    assert_eq!(ran.stdout, "<publish><--target=x><-o><é; 'x'><><--><-r>");
    let ran = with_stand_in(&project, PRINT_ARGUMENTS, "--quiet aot:build -r").succeeds();
    assert_eq!(ran.stdout, "<--quiet><build><-r>");
    with_stand_in(&project, "exit 42", "aot:build").exits_with(42);
    with_stand_in(&project, "kill -TERM $$", "aot:run").exits_with(143);
}

#[test]
fn a_build_follows_each_whole_install_and_its_scripts() {
    let project = project(json!({"build": true}));
    project.tool("config scripts.post-update-cmd").arg("printf script").succeeds();
    for (arguments, output) in [
        ("update", "script<build>"),
        ("install", "<build>"),
        ("update --no-install", "script"),
        ("install --dry-run", ""),
        ("install --no-plugins", ""),
        ("dump-autoload --quiet", ""),
    ] {
        assert_eq!(
            with_stand_in(&project, PRINT_ARGUMENTS, arguments).succeeds().stdout,
            output,
            "{arguments}"
        );
    }
    with_stand_in(&project, "exit 42", "install").exits_with(42);
    assert_eq!(
        with_stand_in(&project, PRINT_ARGUMENTS, "remove php-aot/composer-plugin").succeeds().stdout,
        "script"
    );
}

#[test]
fn a_missing_binary_or_a_wrong_setting_is_explained() {
    let project = project(json!({"build": true}));
    project.write("../only-php/.keep", "");
    let link = r#"ln -s "$(command -v php)" "$(command -v composer)" ../only-php"#;
    project.command("sh").args(["-c", link]).succeeds();
    let stderr = project.composer("install").env("PATH", project.path("../only-php")).exits_with(127).stderr;
    assert!(stderr.contains("php-aot is not on PATH") && stderr.contains("cargo install"), "{stderr}");
    let stderr = project.composer("aot:build").env("PHP_AOT_BINARY", "src").exits_with(127).stderr;
    assert!(stderr.contains("PHP_AOT_BINARY is src"), "{stderr}");

    for wrong in ["true", r#"{"biuld":true}"#, r#"{"build":"--release"}"#, r#"{"build":["-j",2]}"#] {
        project.tool(&format!("config --json extra.php-aot {wrong}")).succeeds();
        with_stand_in(&project, "exit 0", "install").fails_with(&["extra.php-aot must be"]);
    }
}

#[test]
fn php_aot_installs_the_plugin_without_composer() {
    let project = project(json!({"build": true}));
    let stderr = project.tool("install").succeeds().stderr;
    assert!(!stderr.contains("Handing over") && !project.has("target"), "{stderr}");
    assert_eq!(with_stand_in(&project, PRINT_ARGUMENTS, "aot:build").succeeds().stdout, "<build>");
}

#[test]
fn the_two_tools_do_not_call_each_other_in_a_loop() {
    let project = project(json!({"build": true}));
    // A callback that takes an event makes php-aot hand every install over.
    project.write("src/Hook.php", "<?php class Hook { static function run($event) { echo 'installed '; } }");
    let hooks = json!({"post-install-cmd": "Hook::run", "post-update-cmd": "Hook::run"});
    let more = json!({"scripts": hooks, "autoload": {"classmap": ["src/Hook.php"]}});
    let manifest = with(project.json("composer.json"), more).to_string();
    let counts = |command: Command| {
        // A manifest that is newer than vendor/ makes a build want to install.
        project.write("composer.json", &manifest);
        let ran = building(command).succeeds();
        [ran.stdout.matches("installed").count(), ran.stderr.matches("Finished").count()]
    };
    assert_eq!(counts(project.tool("install")), [1, 0]);
    assert_eq!(counts(project.tool("build")), [1, 1]);
    assert_eq!(counts(project.composer("install")), [1, 1]);
    assert_eq!(counts(project.composer("aot:build")), [1, 1]);
}
