use super::{Expect, Folder, PROJECT, offline};
use crate::everyday::tutorial;
use crate::interop::{copy_of, examples};

/// Publishes the project as `.out/app`, and takes its sources away.
fn published(main: &str, files: &[(&str, &str)]) -> Folder {
    let folder = Folder::with(&[&[("composer.json", PROJECT), ("src/main.php", main)], files].concat());
    offline(&folder, "publish -o .out/app").succeeds();
    ["src", "data", "vendor"].into_iter().for_each(|name| folder.remove(name));
    folder
}

#[test]
#[ignore = "needs a pack"]
fn hello_world_is_small_and_needs_nothing_around_it() {
    let folder = Folder::with(&[("source/hello.php", "<?php echo 'hello';")]);
    offline(&folder, "publish source/hello.php -o root/hello").succeeds();
    assert!(folder.root.join("root/hello").metadata().unwrap().len() < 10_000_000);
    let alone = ["--map-root-user", "--root=root", "/hello"];
    assert_eq!(folder.program("/usr/bin/unshare").args(alone).succeeds().stdout, "hello");
    assert_eq!(std::fs::read_dir(folder.root.join("root")).unwrap().count(), 1);
}

#[test]
#[ignore = "needs a pack"]
fn carried_files_are_seen_as_on_a_disk_and_nothing_is_unpacked() {
    let main = r#"<?php
        $data = realpath(__DIR__ . '/../data');
        $walk = new RecursiveIteratorIterator(new RecursiveDirectoryIterator($data, FilesystemIterator::SKIP_DOTS));
        $found = array_map('basename', array_keys(iterator_to_array($walk)));
        sort($found);
        chdir($data);
        echo json_encode([
            $found, glob('*/*.ini'), scandir('.'), parse_ini_file('deep/b.ini'), filesize('a.txt'), getcwd() === $data,
            is_file('../src/main.php'), file_exists('none'), file_get_contents(__FILE__)[1],
        ]);
    "#;
    let files = [("data/a.txt", "abc"), ("data/deep/b.ini", "key=1")];
    let source = Folder::with(&[&[("src/main.php", main)], &files[..]].concat());
    let expected = source.program("/usr/bin/env").args(["php", "src/main.php"]).succeeds().stdout;
    let folder = published(main, &files);
    assert_eq!(folder.program(".out/app").succeeds().stdout, expected);
    assert!(!folder.root.join(".out/app.d").exists());
}

#[test]
#[ignore = "needs a pack"]
fn carried_files_are_read_only_and_new_ones_go_beside_the_program() {
    let main = r#"<?php
        $data = dirname(__DIR__) . '/data';
        $refused = [@file_put_contents("$data/a.txt", 'x'), @unlink("$data/a.txt")];
        echo json_encode([...$refused, mkdir("$data/cache"), file_put_contents("$data/cache/b", 'new'), scandir($data)]);
    "#;
    let folder = published(main, &[("data/a.txt", "abc")]);
    let shown = folder.program(".out/app").succeeds().stdout;
    assert_eq!(shown, r#"[false,false,true,3,[".","..","a.txt","cache"]]"#);
    assert_eq!(folder.read(".out/app.d/data/cache/b"), "new");
}

#[test]
#[ignore = "needs a pack"]
fn php_binary_is_an_interpreter_and_settings_are_fixed_unless_the_manifest_says_otherwise() {
    let main = r#"<?php echo shell_exec(escapeshellarg(PHP_BINARY) . ' -r "echo 6 * 7;"'), ' ', ini_get('precision');"#;
    let shown =
        |folder: Folder| folder.program(".out/app").env("PHP_AOT_INI", "precision=3").succeeds().stdout;
    assert_eq!(shown(published(main, &[])), "42 14");
    assert_eq!(shown(published(main, &[("php-aot.toml", "[runtime]\nini-from-environment = true")])), "42 3");
}

#[test]
#[ignore = "needs a pack"]
fn character_sets_convert_as_they_do_with_the_systems_library() {
    let main = r#"<?php
        foreach (['ISO-8859-1', 'WINDOWS-1252', 'KOI8-R//IGNORE', 'UTF-16LE', 'UTF-32BE', 'SJIS//IGNORE', 'ASCII//TRANSLIT', 'none'] as $set) {
            $converted = @iconv('UTF-8', $set, "café € Жук 日本");
            echo $set, ' ', bin2hex((string) $converted), ' ', @iconv(explode('/', $set)[0], 'UTF-8', (string) $converted), "\n";
        }
        echo iconv_strlen('café'), iconv_substr('café', -1), iconv_mime_decode('=?ISO-8859-1?Q?caf=E9?=');
    "#;
    let folder = published(main, &[]);
    folder.write("same.php", main);
    let expected =
        folder.program("/usr/bin/env").args(["LC_ALL=C.UTF-8", "php", "same.php"]).succeeds().stdout;
    assert_eq!(folder.program(".out/app").env("LC_ALL", "C.UTF-8").succeeds().stdout, expected);
}

#[test]
#[ignore = "needs a pack"]
fn a_call_to_an_extension_that_no_pack_has_is_a_warning() {
    let folder = Folder::with(&[("source/a.php", "<?php\nif ($argc > 1) imagecreate(1, 1);")]);
    let said = offline(&folder, "publish source/a.php -o a").succeeds().stderr;
    assert!(said.contains("a.php:2: imagecreate() is of ext-gd"), "{said}");
}

#[test]
#[ignore = "needs a pack"]
fn the_tutorial_ends_with_a_published_program() {
    assert!(tutorial::follow(tutorial::TUTORIAL).stdout.ends_with("Hello, Grace!\n"));
}

#[test]
#[ignore = "needs a pack"]
fn native_code_is_linked_in_and_its_sources_stay_out() {
    for (example, output) in [("zlib", examples::ZLIB_OUTPUT), ("rust-crate", examples::TALLY_OUTPUT)] {
        let folder = copy_of(&format!("examples/{example}"));
        offline(&folder, "publish -o .root/app").succeeds();
        let alone = ["--map-root-user", "--root=.root", "/app"];
        assert_eq!(folder.program("/usr/bin/unshare").args(alone).succeeds().stdout, output);
        let files = offline(&folder, "publish --list").succeeds().stdout;
        assert!(!files.contains("squeeze") && !files.contains("tally/"), "{files}");
    }
}
