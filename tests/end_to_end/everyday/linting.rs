use super::checking::assert_finds_what_is_marked;
use super::project;
use crate::support::Expect;

#[test]
fn each_planted_fault_is_found_and_nothing_else() {
    assert_finds_what_is_marked("lint", "", include_str!("doubts.txt"));
}

#[test]
fn the_manifest_sets_levels() {
    let rules =
        "[lint.rules]\nno-eval = \"warn\"\nunreachable-code = \"deny\"\nno-redundant-variable = \"allow\"";
    let source = "<?php function f() {\n$unused = 1;\nreturn;\neval('1;'); // warning no-eval\n}";
    let source = source.replace("eval(", "echo 1; // error unreachable-code\neval(");
    assert_finds_what_is_marked("lint", rules, &source);
    let listed = project(rules, &[]).tool("lint --list").succeeds().stdout;
    assert!(listed.contains("deny   unreachable-code") && listed.contains("allow  no-ffi"), "{listed}");
    project("[lint.rules]\nno-evel = \"warn\"", &[]).tool("lint").fails_with(&["did you mean `no-eval`?"]);
}

#[test]
fn fix_applies_only_what_is_safe() {
    let source = "<?php\r\n\r\nnamespace App;\r\n\r\nuse ArrayObject;\r\n\r\nfunction f(int $a = null)\r\n{\r\n    $é = (integer) $a;\r\n}\r\n";
    let folder = project("", &[("src/a.php", source)]);
    folder.tool("lint --fix --deny-warnings").fails_with(&[
        "Fixed 1 file",
        "no-redundant-variable",
        "1 warning",
    ]);
    let fixed = folder.read("src/a.php");
    assert!(
        !fixed.contains("ArrayObject") && fixed.contains("(?int $a = null)\r\n{\r\n    $é = (int) $a;"),
        "{fixed}"
    );
}
