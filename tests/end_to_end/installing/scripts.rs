//! Scripts, their events, and what is handed to Composer.

use std::path::Path;

use serde_json::{Value, json};

use super::fixtures::{Project, manifest, with};
use crate::support::Expect;

fn with_scripts(scripts: Value) -> Project {
    Project::new(json!({"scripts": scripts, "autoload": {"psr-4": {"App\\": "src"}}}))
}

fn with_plugin(allowed: Value) -> Project {
    let project = Project::empty();
    let code = r#"<?php use Composer\{Composer, IO\IOInterface as IO};
        class Plugin implements \Composer\Plugin\PluginInterface {
            function activate(Composer $composer, IO $io) { echo "activated\n"; }
            function deactivate(Composer $composer, IO $io) {}
            function uninstall(Composer $composer, IO $io) {}
        }"#;
    let facts = json!({
        "type": "composer-plugin", "require": {"composer-plugin-api": "^2"},
        "autoload": {"classmap": ["."]}, "extra": {"class": "Plugin"},
    });
    let plugin = with(project.publish("test/plugin", "1.0.0", &[("Plugin.php", code)]), facts);
    let config = json!({"config": {"allow-plugins": allowed}});
    project.write("composer.json", with(manifest(&[plugin]), config).to_string());
    project
}

#[test]
fn events_come_in_composers_order() {
    let project = Project::empty();
    let events = ["install-cmd", "update-cmd", "autoload-dump", "package-install", "package-uninstall"];
    let events = events.iter().flat_map(|event| ["pre", "post"].map(|moment| format!("{moment}-{event}")));
    let scripts: Value =
        events.map(|event| (event.clone(), format!("echo {event} $COMPOSER_DEV_MODE"))).collect();
    let library = project.publish("test/lib", "1.0.0", &[("file", "")]);
    let own = json!({"scripts": scripts, "require": {}, "require-dev": {"test/lib": "*"}});
    project.write("composer.json", with(manifest(&[library]), own).to_string());

    let seen = [Project::composer, Project::tool].map(|command| {
        project.remove("vendor");
        project.remove("composer.lock");
        ["install", "install --no-dev", "update", "install --no-scripts"]
            .map(|arguments| command(&project, arguments).succeeds().stdout)
    });
    assert_eq!(seen[0], seen[1]);
}

#[test]
fn scripts_of_dependencies_never_run() {
    let project = Project::empty();
    let scripts = json!({"scripts": {"post-install-cmd": "touch ran", "post-package-install": "touch ran"}});
    let files = [("composer.json", &*scripts.to_string())];
    project.require(&[with(project.publish("test/lib", "1.0.0", &files), scripts.clone())]);
    for arguments in ["update", "install"] {
        project.tool(arguments).succeeds();
    }
    assert!(!project.has("ran") && !project.has("vendor/test/lib/ran"));
}

#[test]
fn lines_run_in_order_with_their_variables_and_arguments() {
    let project = with_scripts(json!({
        "main": ["@putenv WHO=a=b", "@show first", "echo fixed @no_additional_args", "echo @additional_args last"],
        "show": "@php -r 'echo getenv(\"WHO\"), \" \", implode(\"|\", array_slice($argv, 1)), \"\\n\";' --",
    }));
    for command in ["run-script main --", "main"] {
        let ran = project.tool(command).args(["it's $HOME", "--flag"]).succeeds();
        assert_eq!(ran.stdout, "a=b first|it's $HOME|--flag\nfixed\nit's $HOME --flag last\n");
    }
}

#[test]
fn a_failing_line_stops_the_script_and_gives_its_status() {
    let project =
        with_scripts(json!({"outer": ["@inner", "echo never"], "inner": "exit 7", "loop": "@loop"}));
    assert_eq!(project.tool("run-script outer").exits_with(7).stdout, "");
    project.tool("run-script loop").fails_with(&["calls itself"]);
    project.tool("run-script outre").fails_with(&["did you mean `outer`?"]);
}

#[test]
fn a_script_is_stopped_at_its_timeout() {
    let project = with_scripts(json!({"slow": "exec sleep 60"}));
    project.tool("run-script --timeout 1 slow").fails_with(&["process-timeout"]);
}

#[test]
fn a_script_can_call_the_tool_in_the_project_that_its_caller_holds() {
    let project =
        with_scripts(json!({"post-update-cmd": "@composer dump-autoload --classmap-authoritative"}));
    project.tool("update").succeeds();
    assert_eq!(project.php("echo (int) $loader->isClassMapAuthoritative();"), "1");
}

#[test]
fn only_a_callback_that_needs_composer_is_handed_to_it() {
    let project = with_scripts(json!({"plain": r"App\Plain::run", "bound": r"App\Bound::run"}));
    project.write(
        "src/Plain.php",
        "<?php namespace App; class Plain { static function run() { echo 'plain'; } }",
    );
    let bound =
        "<?php namespace App; class Bound { static function run($event) { echo $event->getName(); } }";
    project.write("src/Bound.php", bound);

    let ran = project.tool("run-script plain").succeeds();
    assert!(ran.stdout == "plain" && !ran.stderr.contains("Handing over"));
    let ran = project.tool("run-script bound").succeeds();
    assert!(ran.stdout == "bound" && ran.stderr.contains("Handing over"));
}

#[test]
fn an_allowed_plugin_is_handed_to_composer() {
    let project = with_plugin(json!({"test/*": true}));
    let ran = project.tool("install").succeeds();
    assert_eq!(ran.stderr.matches("Handing over").count(), 1, "{}", ran.stderr);
    assert!(ran.stdout.contains("activated") && ran.stderr.contains("the plugin test/plugin needs Composer"));
}

#[test]
fn a_build_hands_over_only_its_install() {
    let project = with_plugin(json!(true));
    project.write("src/main.php", "<?php this is broken");
    let shared_cache = Path::new(env!("CARGO_TARGET_TMPDIR")).join("php-aot-home");
    let stderr = project.tool("build").env("PHP_AOT_HOME", shared_cache).exits_with(1).stderr;
    assert!(stderr.contains("Handing over") && stderr.contains("src/main.php"), "{stderr}");
    assert!(project.has("vendor/test/plugin"));
}

#[test]
fn without_composer_a_plugin_stops_the_run_before_anything_is_written() {
    let project = with_plugin(json!(true));
    let php = project.command("php").args(["-r", "echo PHP_BINARY;"]).succeeds().stdout;
    project.write("../only-php/.keep", "");
    std::os::unix::fs::symlink(php, project.path("../only-php/php")).unwrap();
    let mut install = project.tool("install");
    install.env("PATH", project.path("../only-php")).fails_with(&["test/plugin", "not installed"]);
    assert!(!project.has("vendor") && !project.has("composer.lock"));
    install.arg("--no-plugins").succeeds();
}

#[test]
fn a_plugin_is_never_skipped_silently() {
    with_plugin(json!({})).tool("install").fails_with(&["test/plugin", "allow-plugins"]);
    let ran = with_plugin(json!({"test/plugin": false})).tool("install").succeeds();
    assert!(ran.stderr.contains("Skipping the plugin test/plugin"), "{}", ran.stderr);
}
