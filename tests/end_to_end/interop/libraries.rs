use super::{build_host, copy_of, leak_rounds, replace};
use crate::support::{Expect, Folder};

fn run_host(flags: &str) -> Folder {
    let folder = copy_of("tests/interop/library");
    folder.tool(&format!("build {flags}")).succeeds();
    build_host(&folder, "g++ -std=c++17", "hosts/host.cpp", "my_shop");
    ["src", "vendor", "greeting.txt"].into_iter().for_each(|name| folder.remove(name));
    // A fatal error abandons what the frames held.
    assert_eq!(
        folder.program(".host").env("ASAN_OPTIONS", "detect_leaks=0").succeeds().stdout,
        folder.read("hosts/host.txt")
    );
    folder
}

#[test]
fn a_static_library_serves_its_host_and_shows_only_its_exports() {
    let folder = run_host("--lib=static");
    let symbols = folder
        .program("/usr/bin/nm")
        .args(["-gj", "--defined-only", "target/debug/libmy_shop.a"])
        .succeeds()
        .stdout;
    assert_eq!(
        Vec::from_iter(symbols.lines().filter(|name| !name.starts_with("my_shop_"))),
        ["php_aot_free"]
    );
}

#[test]
fn many_calls_of_a_shared_library_are_clean_and_leak_nothing() {
    let ran = run_host("--lib --sanitize").program(".host").arg(leak_rounds()).succeeds();
    assert_eq!(ran.stdout, format!("{} caught\nno leak\n", leak_rounds()));
}

#[test]
fn what_cannot_be_exported_is_an_error_at_its_line() {
    let folder = Folder::with(&[("lib.php", "<?php\nfunction plain() {}\n")]);
    folder.tool("build --lib lib.php").fails_with(&["would be empty", "PhpAot\\Export"]);
    let faults = [
        ("function f($untyped): void {}", "`$untyped` needs a type"),
        ("function f(array $list): void {}", "elements is not known"),
        ("function f(stdClass $object): void {}", "`stdClass` is not exported"),
        ("function start(): void {}", "already has something called `lib_start`"),
        ("interface Shape {}", "only a function or a named class"),
    ];
    for (declaration, message) in faults {
        folder.write("lib.php", &format!("<?php\n#[PhpAot\\Export] {declaration}\n"));
        folder.tool("build --lib lib.php").fails_with(&["lib.php:2", message]);
    }
    replace(
        &folder,
        "lib.php",
        "interface Shape {}",
        "function f(int $result, string $a, int $a_size): int { return 1; }",
    );
    folder.tool("build --lib lib.php").succeeds();
    folder.write(
        "host.cpp",
        "#include <lib.hpp>\nint main() { lib::Runtime php; return lib::f(1, \"\", 2) - 1; }\n",
    );
    build_host(&folder, "g++", "host.cpp", "lib");
    folder.program(".host").succeeds();
}
