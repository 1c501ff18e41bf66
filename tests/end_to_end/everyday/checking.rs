use serde_json::{Value, json};

use super::project;
use crate::support::{Expect, Folder};

const TYPO: &str = "<?php\n\ndeclare(strict_types=1);\n\necho 'é', strlne('a');\n";

fn findings(folder: &Folder, command: &str, status: i32) -> Vec<Value> {
    let stdout = folder.tool(command).args(["--message-format", "json"]).exits_with(status).stdout;
    stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Holds the findings against the comments `// error CODE` and `// warning CODE` in `source`.
#[track_caller]
pub fn assert_finds_what_is_marked(command: &str, settings: &str, source: &str) {
    let folder = project(settings, &[("src/code.php", source)]);
    let marked: Vec<_> = (1..)
        .zip(source.lines())
        .filter_map(|(line, text)| {
            let mark = text.split_once("// ")?.1;
            (mark.starts_with("error ") || mark.starts_with("warning ")).then(|| format!("{line} {mark}"))
        })
        .collect();
    let found = findings(&folder, command, i32::from(source.contains("// error ")));
    let found =
        found.iter().map(|it| format!("{} {} {}", it["line"], it["severity"], it["code"]).replace('"', ""));
    assert_eq!(found.collect::<Vec<_>>(), marked);
}

#[test]
fn a_misspelt_function_fails_with_its_place_and_the_nearest_name() {
    let folder = project("", &[("src/typo.php", TYPO)]);
    folder.tool("check").env("CXX", "/absent").fails_with(&["typo.php:5", "did you mean `strlen`?"]);
    let expected = json!({
        "severity": "error", "code": "unknown-function", "message": "unknown function `strlne`",
        "help": "did you mean `strlen`?", "file": "src/typo.php", "line": 5, "column": 11, "end_line": 5, "end_column": 17,
    });
    assert_eq!(findings(&folder, "check", 1), [expected]);
    folder.write("src/typo.php", &TYPO.replace('\n', "\r\n"));
    folder.tool("check").fails_with(&["typo.php:5:11"]);
}

#[test]
fn each_planted_fault_is_found_and_nothing_else() {
    assert_finds_what_is_marked("check", "", include_str!("faults.txt"));
}

#[test]
fn php_runs_what_the_check_lets_pass() {
    let source = include_str!("no_faults.txt");
    assert_finds_what_is_marked("check", "", source);
    let folder = Folder::with(&[("code.php", source)]);
    assert_eq!(std::process::Command::new("php").arg(folder.root.join("code.php")).succeeds().stdout, "end");
}

#[test]
fn zend_judges_syntax_and_compile_errors_and_users_of_a_broken_file_are_spared() {
    let folder = project(
        "",
        &[
            ("src/a.php", "<?php\nclass Broken {\nfunction f( }\n"),
            ("src/b.php", "<?php\nnew Broken();\n"),
            ("src/c.php", "<?php\n\nfunction f($a, $a) {}\n"),
        ],
    );
    let found = findings(&folder, "check", 1);
    let found: Vec<_> = found.iter().map(|it| json!([it["file"], it["line"], it["code"]])).collect();
    assert_eq!(found, [json!(["src/a.php", 3, "syntax"]), json!(["src/c.php", 3, "compile"])]);
}

#[test]
fn dependencies_are_installed_and_known_but_not_checked() {
    let settings =
        "[dependencies]\n\"test/lib\" = \"*\"\n\n[[repositories]]\ntype = \"path\"\nurl = \".lib\"";
    let folder = project(
        settings,
        &[
            (".lib/composer.json", r#"{"name": "test/lib", "version": "1.0.0"}"#),
            (".lib/lib.php", "<?php function from_library() { strlne(); }"),
            ("src/a.php", "<?php from_library();"),
        ],
    );
    folder.tool("check").succeeds();
    folder.write(".lib/lib.php", "<?php function from_library($needed) {}");
    folder.tool("check").fails_with(&["too few arguments", "`$needed`"]);
}

#[test]
fn a_class_of_an_optional_package_is_a_warning() {
    let source =
        "<?php\nnew Acme\\Client(); // warning unknown-class\nnew ArrayObjetc(); // error unknown-class\n";
    assert_finds_what_is_marked("check", "[suggest]\n\"acme/client\" = \"To talk\"", source);
    let folder = project("", &[("src/a.php", "<?php new Acme\\Client();")]);
    folder.tool("check").succeeds();
    folder.tool("check --deny-warnings").fails_with(&["1 warning"]);
    folder.write("php-aot.toml", "[package]\ntype = \"project\"\n");
    folder.tool("check").fails_with(&["unknown class `Acme\\Client`"]);
    folder.write("vendor/a/b.php", "<?php new Acme\\Client();");
    folder.tool("check vendor/a").succeeds();
}

#[test]
fn an_excluded_file_still_declares() {
    let files = [("old/a.php", "<?php function legacy() { strlne(); }"), ("src/a.php", "<?php legacy();")];
    let folder = project("[check]\nexclude = [\"/old/\"]", &files);
    assert_eq!(findings(&folder, "check", 0), [] as [Value; 0]);
}
