use std::path::Path;

use super::{Expect, Folder, offline, without_packs};
use crate::server::{Response, Server};

/// Runs a shell command, and gives what it prints.
fn shell(folder: &Folder, script: &str) -> String {
    folder.program("/bin/sh").args(["-c", script]).succeeds().stdout
}

/// Installs from a tarball that looks like PHP's, with this `configure`.
fn install_with_configure(folder: &Folder, configure: &str) -> std::process::Command {
    folder.write("php/main/php_version.h", "#define PHP_VERSION \"8.2.99\"\n");
    folder.write("php/configure", configure);
    let sum = shell(folder, "tar cf php.tar php && sha256sum php.tar");
    // The library that a default extension needs counts as built.
    folder.write(&format!("{}/libraries/oniguruma/LICENSE", pack_folder()), "");
    without_packs(folder, &format!("runtime install 8.2 --source php.tar --sha256 {}", &sum[..64]))
}

fn pack_folder() -> String {
    format!(".home/runtimes-v1/8.2-{}-linux", std::env::consts::ARCH)
}

fn pack_file(folder: &Folder, format: u32) {
    let description = format!(r#"{{"format": {format}, "php": "8.4.3", "target": "aarch64-linux"}}"#);
    folder.write("core/pack.json", &description);
    folder.write("core/libphp.a", "archive");
    folder.write("extensions/ctype/libctype.a", "archive");
    shell(folder, "tar czf pack.tar.gz core/pack.json core/libphp.a extensions/ctype/libctype.a");
}

#[test]
fn a_failed_build_shows_the_end_of_its_log_and_leaves_no_pack() {
    let folder = Folder::with(&[]);
    install_with_configure(&folder, "echo 'error: no such header'; exit 1")
        .fails_with(&["error: no such header", "the whole log is"]);
    assert_eq!(without_packs(&folder, "runtime list").succeeds().stdout, "");
}

#[test]
fn a_killed_build_leaves_no_pack_and_the_next_clears_up_after_it() {
    let folder = Folder::with(&[]);
    let note = folder.root.join("scratch");
    let killer = format!("echo \"$TMPDIR\" > '{}'; kill -KILL $PPID", note.display());
    assert_eq!(install_with_configure(&folder, &killer).output().unwrap().status.code(), None);
    assert_eq!(without_packs(&folder, "runtime list").succeeds().stdout, "");

    let scratch = folder.read("scratch");
    assert!(Path::new(scratch.trim()).exists());
    install_with_configure(&folder, "exit 1").fails_with(&["cannot build the pack"]);
    assert!(!Path::new(scratch.trim()).exists());
}

#[test]
fn a_mirror_is_held_to_the_pinned_checksum() {
    let (folder, mirror) = (Folder::with(&[]), Server::new(|_| Response::ok("not PHP")));
    without_packs(&folder, &format!("runtime install 8.4 --source {}/php", mirror.url))
        .env_remove("COMPOSER_DISABLE_NETWORK")
        .fails_with(&["has the SHA-256", "--sha256"]);
    assert!(mirror.take_requests()[0].target.starts_with("/php/php-8.4."));
}

#[test]
fn a_pack_of_format_1_is_imported_exported_and_removed() {
    let folder = Folder::with(&[]);
    let run = |arguments: &str| without_packs(&folder, &format!("runtime {arguments}"));
    let listed = || run("list").succeeds().stdout.split_whitespace().collect::<Vec<_>>().join(" ");
    pack_file(&folder, 1);
    run("import pack.tar.gz").succeeds();
    run("export 8.4 --target aarch64-linux").succeeds();
    run("remove 8.4 --target aarch64-linux").succeeds();
    assert_eq!(listed(), "");
    run("remove 8.4 --target aarch64-linux").fails_with(&["no pack", "runtime list"]);
    run("import php-8.4.3-aarch64-linux.tar.gz").succeeds();
    assert_eq!(listed(), "8.4.3 aarch64-linux ctype");
}

#[test]
fn a_newer_or_damaged_file_is_not_imported() {
    let folder = Folder::with(&[]);
    pack_file(&folder, 2);
    without_packs(&folder, "runtime import pack.tar.gz").fails_with(&["format 2", "upgrade php-aot"]);
    pack_file(&folder, 1);
    shell(&folder, "truncate -s -9 pack.tar.gz");
    without_packs(&folder, "runtime import pack.tar.gz").fails_with(&["not a whole runtime pack"]);
    assert_eq!(without_packs(&folder, "runtime list").succeeds().stdout, "");
}

#[test]
#[ignore = "needs a pack"]
fn a_pack_has_a_php_of_its_own() {
    let folder = Folder::with(&[]);
    let php = offline(&folder, "runtime which 8.2").succeeds().stdout;
    let code = "echo PHP_MAJOR_VERSION, PHP_MINOR_VERSION, mb_strtoupper('é');";
    assert_eq!(folder.program(php.trim()).args(["-r", code]).succeeds().stdout, "82É");
}
