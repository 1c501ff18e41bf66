use std::os::unix::process::ExitStatusExt;

use super::{Expect, Folder};

const PROJECT: &str = r#"{"name": "acme/app", "autoload": {"psr-4": {"App\\": "src/"}}, "repositories": [{"packagist.org": false}]}"#;

#[test]
fn a_project_builds_from_any_folder_below_it_and_cleans() {
    let folder = Folder::with(&[
        ("composer.json", PROJECT),
        ("src/main.php", "<?php require __DIR__ . '/../vendor/autoload.php'; echo App\\Word::get();"),
        ("src/Word.php", "<?php namespace App; class Word { static function get() { return 'hi'; } }"),
    ]);
    folder.tool("build --deny-bytecode").current_dir(folder.root.join("src")).succeeds();
    assert_eq!(folder.program("target/debug/app").succeeds().stdout, "hi");
    folder.tool("clean").succeeds();
    assert!(!folder.root.join("target").exists());
}

#[test]
fn a_script_in_vendor_is_built_with_the_project_that_holds_it_from_any_folder() {
    let package = r#"{"require-dev": {"acme/absent": "1.0"}, "repositories": [{"packagist.org": false}]}"#;
    let folder = Folder::with(&[
        ("app/composer.json", PROJECT),
        ("app/vendor/acme/tool/composer.json", package),
        ("app/vendor/acme/tool/tool.php", "<?php echo 'hi';"),
    ]);
    assert_eq!(folder.tool("run app/vendor/acme/tool/tool.php").succeeds().stdout, "hi");
    assert!(!folder.root.join("app/vendor/acme/tool/vendor").exists());
}

#[test]
fn only_what_changed_is_built_again() {
    let folder = Folder::with(&[("a.php", "<?php echo 1;")]);
    let modified = || folder.root.join("a").metadata().unwrap().modified().unwrap();
    folder.tool("build a.php -o a").succeeds();
    let first = modified();
    assert!(!folder.tool("build a.php -o a").succeeds().stderr.contains("Compiling"));
    assert_eq!(modified(), first);

    folder.write("a.php", "<?php echo 2;");
    folder.tool("build a.php -o a").succeeds();
    folder.write("a", "damaged");
    folder.tool("build a.php -o a").succeeds();
    folder.remove("a.php");
    assert_eq!(folder.program("a").succeeds().stdout, "2");
}

#[test]
fn the_same_sources_give_the_same_executable() {
    let folder =
        Folder::with(&[("a.php", "<?php function f($x) { return [$x, 'k' => 1.5]; } print_r(f(1));")]);
    let bytes = ["one", "two"].map(|name| {
        folder.tool(&format!("build a.php -o {name}")).succeeds();
        std::fs::read(folder.root.join(name)).unwrap()
    });
    assert!(bytes[0] == bytes[1]);
}

#[test]
fn run_passes_on_arguments_input_and_status() {
    let folder =
        Folder::with(&[("a.php", "<?php echo $argv[1], $argv[2], fgets(STDIN); exit(7);"), ("input", "in")]);
    let input = std::fs::File::open(folder.root.join("input")).unwrap();
    assert_eq!(folder.tool("run a.php -- --help x").stdin(input).exits_with(7).stdout, "--helpxin");
    assert!(!folder.root.join("target").exists());
}

#[test]
fn run_dies_of_the_signal_that_ends_the_program() {
    let folder = Folder::with(&[("a.php", "<?php posix_kill(getmypid(), SIGTERM); sleep(9);")]);
    assert_eq!(folder.tool("run -q a.php").status().unwrap().signal(), Some(15));
}

#[test]
fn every_error_in_the_project_is_shown_and_other_files_fail_when_included() {
    let folder = Folder::with(&[
        ("composer.json", PROJECT),
        (
            "src/main.php",
            "<?php try { require __DIR__ . '/../fixture.php'; } catch (ParseError) { echo 'late'; }",
        ),
        ("src/A.php", "<?php\n\nfoo(;"),
        ("src/B.php", "<?php\nfunction f() { $this = 1; }"),
        ("fixture.php", "<?php )"),
    ]);
    folder.tool("build").fails_with(&[
        "src/A.php:3:1",
        "src/B.php:2:1",
        "Cannot re-assign $this",
        "2 errors",
    ]);
    folder.remove("src/A.php");
    folder.remove("src/B.php");
    assert_eq!(folder.tool("run").succeeds().stdout, "late");
}

#[test]
fn bytecode_is_reported_and_can_be_denied() {
    let deep = format!("<?php\necho {}7{};", "(".repeat(600), ")".repeat(600));
    let folder = Folder::with(&[("a.php", "<?php function f() {} require 'deep.php';"), ("deep.php", &deep)]);
    assert_eq!(folder.tool("run a.php --report r.json").succeeds().stdout, "7");
    let reason = "code is nested more than 512 levels deep";
    let expected = serde_json::json!({
        "functions": 3,
        "native": 2,
        "bytecode": [{"name": "{whole file}", "file": "deep.php", "line": 2, "reason": reason}],
    });
    assert_eq!(serde_json::from_str::<serde_json::Value>(&folder.read("r.json")).unwrap(), expected);
    folder.tool("build a.php --deny-bytecode").fails_with(&["deep.php:2", reason]);
}

#[test]
fn nesting_past_what_php_takes_is_an_error() {
    for (opening, depth) in [("$", 3_000_000), ("(", 20_000), ("if (1) ", 20_000)] {
        let folder = Folder::with(&[("a.php", &format!("<?php {}a;", opening.repeat(depth)))]);
        folder.tool("build a.php").fails_with(&["a.php:1", "nested too deeply"]);
    }
}

#[test]
fn short_tags_follow_the_setting() {
    let folder = Folder::with(&[("a.php", "<? echo 1;")]);
    let with = |setting| folder.tool("run a.php").env("PHP_AOT_INI", setting).succeeds().stdout;
    assert_eq!([with("short_open_tag=0"), with("short_open_tag=1")], ["<? echo 1;", "1"]);
}

#[test]
fn emit_shows_each_stage() {
    let folder = Folder::with(&[("a.php", "<?php function twice(int $n) { return $n * 12345; }")]);
    folder.tool("build a.php --emit cpp,ir --emit skeleton").succeeds();
    assert!(folder.read("target/debug/emit/cpp/a.php.cpp").contains("12345"));
    assert!(folder.read("target/debug/emit/ir/a.php.ir").contains("12345"));
    assert!(!folder.read("target/debug/emit/skeleton/a.php.skeleton").contains("12345"));
}

#[test]
fn rejected_cpp_is_our_fault_and_names_the_function() {
    let folder = Folder::with(&[("a.php", "<?php\nfunction innocent()\n{\n    echo 1;\n}")]);
    let compiler = "#!/bin/sh\ncase \"$*\" in *-iquote*) echo 'a.php:4:1: error: no' >&2; exit 1;; esac\nexec g++ \"$@\"\n";
    // In one place for every run, so that its runtime stays cached.
    let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("rejecting-g++");
    if std::fs::read_to_string(&path).ok().as_deref() != Some(compiler) {
        php_aot_support::files::write_with_mode(&path, compiler.as_bytes(), 0o755).unwrap();
    }
    folder.tool("build a.php").env("CXX", path).fails_with(&["innocent", "a.php:4", "fault of php-aot"]);
}

#[test]
fn wrong_requests_name_the_way_out() {
    let folder = Folder::with(&[("a.php", "<?php echo 1;"), ("out/kept", "")]);
    folder.tool("build").fails_with(&["php-aot new"]);
    folder.tool("build b.php").fails_with(&["no file b.php"]);
    folder.tool("build a.php -o a.php").fails_with(&["its own source"]);
    folder.tool("build a.php -o out").fails_with(&["not a plain file"]);
    folder.tool("build a.php").env("PHP_AOT_PHP", "5.6").fails_with(&["PHP 5.6"]);
    assert_eq!(folder.read("a.php"), "<?php echo 1;");
}

#[test]
fn doctor_says_what_is_there_and_what_to_install() {
    let folder = Folder::with(&[]);
    assert!(folder.tool("doctor").succeeds().stdout.contains("embed library"));
    folder.tool("doctor").env("PATH", &folder.root).fails_with(&["apt install php-dev", "apt install g++"]);
}
