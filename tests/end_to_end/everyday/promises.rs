use std::process::Command;

use super::checking::assert_finds_what_is_marked;
use super::project;
use crate::support::Expect;

const RULES: &str = "[check.colors]\nio = [\"echo\", \"file_*\"]\n[check.forbid]\npure = [\"io\"]\n";
const BROKEN: &str = include_str!("broken_promises.txt");

#[test]
fn each_broken_promise_is_found_and_nothing_else() {
    assert_finds_what_is_marked("check", RULES, BROKEN);
    assert_finds_what_is_marked("check", RULES, &BROKEN.replace('\n', "\r\n"));
}

#[test]
fn php_runs_annotated_code() {
    let output = Command::new("php").args(["-r", BROKEN.trim_start_matches("<?php")]).succeeds();
    assert_eq!(output.stdout, "102");
}

#[test]
fn a_chain_is_printed_through_other_files_and_vendor() {
    let files = [
        ("src/Price.php", "<?php namespace App;\nclass Price { function net() { return rate(); } }"),
        ("src/rate.php", "<?php namespace App; function rate() { return (new \\Acme\\Feed())->read(); }"),
        (
            "vendor/acme/Feed.php",
            "<?php namespace Acme; class Feed { /** @aot-color io */ function read() {} }",
        ),
    ];
    let folder = project("[check.colors]\npure = ['App\\Price::*']\n[check.forbid]\npure = ['io']", &files);
    let chain = "`pure` must not reach `io`: App\\Price::net → App\\rate → Acme\\Feed::read";
    folder.tool("check").env("CXX", "/absent").fails_with(&[chain, "Price.php:2"]);
    folder.write("src/rate.php", "<?php namespace App; function rate() { return 2; }");
    folder.tool("check").succeeds();
}

#[test]
fn a_long_chain_is_cut_short_but_keeps_its_end() {
    let links: String = (0..50).map(|n| format!("function f{n}() {{ f{}(); }}\n", n + 1)).collect();
    let source = format!("<?php /** @aot-color pure */ {links} function f50() {{ echo 1; }}");
    project(RULES, &[("src/chain.php", &source)]).tool("check").fails_with(&["f18 → f19 → … → echo"]);
}
