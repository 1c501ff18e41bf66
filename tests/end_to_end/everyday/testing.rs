use super::project;
use crate::support::{Expect, Folder};

const SUM: &str = "<?php namespace App; class Sum { static function of($a, $b) { return $a + $b; } }";
const PASSES: &str = "<?php require 'vendor/autoload.php'; assert(App\\Sum::of(1, 2) === 3);";
const FAILS: &str = "<?php echo \"<a> & \\x01\\n\"; assert(1 > 2);";
const CRASHES: &str = "<?php exec('kill -SEGV ' . getmypid()); sleep(5);";

fn with_scripts() -> Folder {
    project(
        "",
        &[
            ("src/Sum.php", SUM),
            ("tests/sum_test.php", PASSES),
            ("tests/deep/broken_test.php", FAILS),
            ("tests/crash_test.php", CRASHES),
            ("tests/helper.php", "<?php exit(1);"),
        ],
    )
}

#[test]
fn a_broken_assertion_and_a_crash_fail_compiled_and_interpreted() {
    let folder = with_scripts();
    for command in ["test --junit out/junit.xml", "test --interpreted --junit out/junit.xml"] {
        let ran = folder.tool(command).exits_with(1);
        let expected =
            ["crash_test.php ... FAILED (signal: 11", "assert(1 > 2)", "test tests/sum_test.php ... ok"];
        assert!(expected.iter().all(|piece| ran.stdout.contains(piece)), "{}", ran.stdout);
        assert!(ran.stderr.contains("2 of 3 tests failed"), "{}", ran.stderr);
        let report = folder.read("out/junit.xml");
        assert!(
            report.contains(r#"tests="3" failures="2""#) && report.contains("&lt;a&gt; &amp; \u{fffd}"),
            "{report}"
        );
        folder.remove("out");
    }
}

#[test]
fn a_filter_chooses_scripts_and_has_to_match() {
    let folder = with_scripts();
    assert_eq!(folder.tool("test --interpreted sum").succeeds().stdout, "test tests/sum_test.php ... ok\n");
    folder.tool("test --interpreted --filter absent").fails_with(&["no test has `absent`"]);
    folder.remove("tests");
    folder.tool("test").fails_with(&["has no tests", "phpunit/phpunit"]);
}

/// Compiling the real one takes too long for a test. This one says how it was started.
fn with_phpunit(ending: &str) -> Folder {
    let settings = "[dev-dependencies]\n\"phpunit/phpunit\" = \"*\"\n\n[[repositories]]\ntype = \"path\"\nurl = \".phpunit\"\n\
        options = { symlink = false }\n\n[runtime.ini]\nuser_agent = 'a \"b\" ${c}; d'";
    let says = "echo basename(readlink('/proc/self/exe')), '|', ini_get('user_agent'), '|', implode(' ', array_slice($argv, 1));";
    project(
        settings,
        &[
            (
                ".phpunit/composer.json",
                r#"{"name": "phpunit/phpunit", "version": "11.5.0", "bin": ["phpunit"]}"#,
            ),
            (".phpunit/phpunit", &format!("#!/usr/bin/env php\n<?php {says} {ending}")),
        ],
    )
}

#[test]
fn phpunit_is_installed_compiled_and_given_the_options() {
    let folder = with_phpunit("exit(2);");
    let stdout = folder.tool("test Sum --junit j.xml -- --debug").exits_with(2).stdout;
    let arguments = format!("--filter=Sum --log-junit {}/j.xml --debug tests", folder.root.display());
    assert_eq!(stdout, format!("app-tests|a \"b\" ${{c}}; d|{arguments}"));
    folder.write("phpunit.xml", "");
    let stdout = folder.tool("test --interpreted").exits_with(2).stdout;
    assert!(stdout.starts_with("php") && stdout.ends_with("|a \"b\" ${c}; d|"), "{stdout}");
}

#[test]
fn a_crash_of_phpunit_is_a_failure() {
    with_phpunit(&CRASHES["<?php".len()..]).tool("test --interpreted").fails_with(&["crashed", "SIGSEGV"]);
}
