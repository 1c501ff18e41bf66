use super::{Expect, Folder};

const MANIFEST: &str = r#"{"repositories": [{"packagist.org": false}]}"#;

const EXPLORER: &str = r#"<?php
    $root = dirname(__DIR__);
    $tree = new RecursiveIteratorIterator(new RecursiveDirectoryIterator("$root/data", FilesystemIterator::SKIP_DOTS));
    $all = array_keys(iterator_to_array($tree));
    sort($all);
    echo json_encode([
        $all, scandir("$root/data"), glob("$root/data/*", GLOB_ONLYDIR), glob("$root/{data,none}/*.ini", GLOB_BRACE),
        realpath("$root/src/../data/link/b.txt"), readlink("$root/data/link"), is_link("$root/data/link"),
        file_get_contents("$root/data/link/b.txt"), filesize("$root/data/a.ini"), filemtime("$root/data/a.ini"),
        parse_ini_file("$root/data/a.ini"), is_readable("$root/data/a.ini"), is_executable("$root/data/a.ini"),
        is_dir("$root/data/sub/"), file_exists("$root/data/a.ini/x"), file_exists("$root/data/none"),
        md5_file(__FILE__), require "$root/data/" . 'value.php', file_get_contents('app/data/sub/b.txt'),
    ]);
"#;

#[test]
fn a_program_sees_its_files_after_they_are_deleted() {
    let folder = Folder::with(&[
        ("app/composer.json", MANIFEST),
        ("app/src/main.php", EXPLORER),
        ("app/data/a.ini", "k=v"),
        ("app/data/sub/b.txt", "bé"),
        ("app/data/value.php", "<?php return __FILE__;"),
    ]);
    std::os::unix::fs::symlink("sub", folder.root.join("app/data/link")).unwrap();
    let expected =
        std::process::Command::new("php").arg("app/src/main.php").current_dir(&folder.root).succeeds().stdout;
    folder.tool("build app/src/main.php -o program").succeeds();
    for gone in ["nothing", "app/data/a.ini", "app"] {
        folder.remove(gone);
        assert_eq!(folder.program("program").succeeds().stdout, expected, "without {gone}");
    }
}

#[test]
fn the_disk_wins_and_a_file_that_the_program_deletes_is_gone() {
    let folder = Folder::with(&[
        (
            "a.php",
            "<?php require __DIR__ . '/b.php'; unlink(__DIR__ . '/b.php'); var_export(is_file(__DIR__ . '/b.php'));",
        ),
        ("b.php", "<?php echo 'built ';"),
    ]);
    folder.tool("build a.php -o program").succeeds();
    folder.write("b.php", "<?php echo 'newer ';");
    assert_eq!(folder.program("program").succeeds().stdout, "newer false");
}

#[test]
fn hidden_and_ignored_files_stay_out_unless_the_manifest_names_them() {
    let folder = Folder::with(&[
        ("app/composer.json", MANIFEST),
        ("app/php-aot.toml", "[embed]\ninclude = ['.env.dist', 'made/wanted']\nexclude = ['*.md']"),
        (
            "app/src/main.php",
            "<?php echo implode(' ', [...scandir(__DIR__ . '/..'), ...scandir(__DIR__ . '/../made')]);",
        ),
        ("app/.gitignore", "/made\n/vendor\n/composer.lock"),
        ("app/.env", "secret"),
        ("app/.env.dist", ""),
        ("app/README.md", ""),
        ("app/made/wanted", ""),
        ("app/made/other", ""),
        ("app/target/old", ""),
        ("app/vendor/kept", ""),
    ]);
    folder.tool("build app/src/main.php -o program").succeeds();
    folder.remove("app");
    let listed = folder.program("program").succeeds().stdout;
    assert_eq!(listed, ". .. .env.dist composer.json made php-aot.toml src vendor . .. wanted");
}

#[test]
fn a_dependency_is_installed_and_compiled_in() {
    let manifest = r#"{
        "require": {"acme/lib": "*"},
        "repositories": [{"type": "path", "url": "../lib"}, {"packagist.org": false}]
    }"#;
    let folder = Folder::with(&[
        (
            "lib/composer.json",
            r#"{"name": "acme/lib", "version": "1.0.0", "autoload": {"psr-4": {"Lib\\": "src"}}}"#,
        ),
        (
            "lib/src/Name.php",
            "<?php namespace Lib; class Name { static function get() { return require __DIR__ . '/../name.php'; } }",
        ),
        ("lib/name.php", "<?php return 'lib';"),
        ("app/composer.json", manifest),
        ("app/src/main.php", "<?php require __DIR__ . '/../vendor/autoload.php'; echo Lib\\Name::get();"),
    ]);
    folder.tool("build app/src/main.php -o program --deny-bytecode").succeeds();
    folder.remove("app");
    folder.remove("lib");
    let ran = folder.program("program").env("PHP_AOT_STATS", "1").succeeds();
    assert_eq!(ran.stdout, "lib");
    assert!(!ran.stderr.contains(".php"), "{}", ran.stderr);
}

#[test]
fn odd_names_stay_text() {
    let name = "a \"b\" \\ $(c) é/it's */ \n.php";
    let folder = Folder::with(&[(name, "<?php echo basename(__FILE__);")]);
    folder.tool("build --deny-bytecode").arg(name).arg("-o").arg("a \"b\" \\ $(c) é/out").succeeds();
    folder.remove(name);
    assert_eq!(folder.program("a \"b\" \\ $(c) é/out").succeeds().stdout, " \n.php");
}
