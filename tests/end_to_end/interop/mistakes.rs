use super::{copy_of, replace};
use crate::support::{Expect, Folder};

fn project(source_name: &str, header: &str, source: &str, stub: &str) -> Folder {
    let manifest = format!(
        "[[repositories]]\n\"packagist.org\" = false\n[native]\nsources = [\"{source_name}\"]\nheaders = [\"f.h\"]\n"
    );
    let main = format!("<?php\n\n#[PhpAot\\Native] {stub}\necho f(2);\n");
    Folder::with(&[
        ("php-aot.toml", &manifest),
        ("f.h", header),
        (source_name, source),
        ("src/main.php", &main),
    ])
}

const STUB: &str = "function f(int $x): int {}";

#[test]
fn a_stub_that_disagrees_is_an_error_at_its_line() {
    let cases = [
        ("f.c", "double f(double);", "double f(double x) { return x; }", "its signature is `double(double)`"),
        (
            "f.c",
            "int f(int, int);",
            "int f(int x, int y) { return x + y; }",
            "its signature is `int(int, int)`",
        ),
        ("f.c", "int f(int);", "int f(double x) { return x; }", "f.c defines it otherwise"),
        ("f.c", "int g(int);", "int g(int x) { return x; }", "no native header declares `f`"),
        ("f.cpp", "int f(int);", "int f(long x) { return x; }", "no native code defines `f(int)`"),
        ("f.cpp", "int f(int); int f(long);", "", "overloaded"),
    ];
    for (name, header, source, message) in cases {
        project(name, header, source, STUB).tool("build").fails_with(&["src/main.php:3", message]);
    }
}

#[test]
fn a_stub_that_disagrees_with_rust_is_too() {
    let folder = copy_of("examples/rust-crate");
    replace(&folder, "src/Tally.php", "int $count", "float $count");
    folder.tool("build").fails_with(&["src/Tally.php:26", "tally::Tally::commonest", "Float"]);
    replace(&folder, "tally/src/lib.rs", "+= 1", "+= true");
    folder.tool("build").fails_with(&["cannot build the native `crates`", "lib.rs:12"]);
}

#[test]
fn check_and_build_refuse_what_cannot_pass() {
    let cases = [
        ("function f($x): int {}", "`$x` needs a type"),
        ("function f(int|string $x): int {}", "`$x` needs a type"),
        ("function f(int &$x): int {}", "a reference or variadic"),
        ("function f(int $x) {}", "the result needs a type"),
        ("function é(int $x): int {}", "cannot have this name"),
        (
            "function g(): void {} #[PhpAot\\Native('exit(1); f')] function f(int $x): int {}",
            "not a name in native code",
        ),
    ];
    for (stub, message) in cases {
        let folder = project("f.c", "", "", stub);
        ["check", "build"]
            .into_iter()
            .for_each(|command| folder.tool(command).fails_with(&["src/main.php:3", message]));
    }
    project("f.c", "", "", "function f(stdClass $x): int {}")
        .tool("build")
        .fails_with(&["src/main.php:3", "`stdClass` holds no value"]);
}

#[test]
fn faults_of_the_native_settings_name_their_cause() {
    let folder = project("f.c", "int f(int);", "int f(int x) { return oops; }", STUB);
    folder.tool("build").fails_with(&["native code of the project", "f.c:1", "oops"]);
    folder.write("f.c", "int f(int x) { return x; }");
    let manifest = folder.read("php-aot.toml");
    let cases = [
        (manifest.replace("f.c", "*.cc"), "matches no C or C++ file"),
        (manifest.replace("f.h", "gone.h"), "gone.h: No such file"),
        (manifest.clone() + "libraries = [\"no-such-library\"]", "no-such-library"),
        (manifest.clone() + "crates = [\"nowhere\"]", "nowhere/Cargo.toml"),
        (manifest + "source = []", "did you mean `sources`?"),
    ];
    for (manifest, message) in cases {
        folder.write("php-aot.toml", &manifest);
        folder.tool("build").fails_with(&[message]);
    }
}

#[test]
fn a_changed_header_is_compiled_again() {
    let folder = project(
        "a b.c",
        "#define STEP 1\nint f(int);",
        "#include \"f.h\"\nint f(int x) { return x + STEP; }",
        STUB,
    );
    assert_eq!(folder.tool("run").succeeds().stdout, "3");
    assert!(!folder.tool("run").succeeds().stderr.contains("native code"));
    replace(&folder, "f.h", "1", "2");
    assert_eq!(folder.tool("run").succeeds().stdout, "4");
}
