use super::project;
use crate::support::{Expect, Folder};

const UNTIDY: &str = "<?php\n// café\nif($a){\necho 1; /* one */\n}\n";
const TIDY: &str = "<?php\n\n// café\nif ($a) {\n    echo 1; /* one */\n}\n";

#[test]
fn bad_indentation_fails_the_check_until_it_is_formatted() {
    let folder = project("", &[("src/a.php", UNTIDY)]);
    let ran = folder.tool("fmt --check").exits_with(1);
    assert!(
        ran.stdout.starts_with("--- src/a.php\n") && ran.stdout.contains("\n+    echo 1;"),
        "{}",
        ran.stdout
    );
    assert_eq!(folder.read("src/a.php"), UNTIDY);
    folder.tool("fmt").succeeds();
    assert_eq!(folder.read("src/a.php"), TIDY);
    assert_eq!(folder.tool("fmt --check").succeeds().stdout, "");
}

#[test]
fn only_the_projects_own_files_are_formatted() {
    let others = ["vendor/a/b.php", "target/a.php", ".cache/a.php", "var/a.php", "made/a.php", "notes.txt"];
    let settings = "[fmt]\nexclude = [\"/made/\"]\n\n[[bin]]\nname = \"tool\"\npath = \"bin/tool\"";
    let folder = project(settings, &others.map(|path| (path, UNTIDY)));
    folder.write(".gitignore", "/var/\n");
    folder.write("bin/tool", UNTIDY);
    folder.tool("fmt").succeeds();
    assert_eq!(others.map(|path| folder.read(path)), others.map(|_| UNTIDY));
    assert_eq!(folder.read("bin/tool"), TIDY);
    folder.tool("fmt vendor made/a.php").succeeds();
    assert_eq!([folder.read("vendor/a/b.php"), folder.read("made/a.php")], [TIDY, TIDY]);
    folder.tool("fmt absent").fails_with(&["there is no file or folder absent"]);
}

#[test]
fn a_lone_file_keeps_its_line_ends_in_strings_too() {
    let folder = Folder::with(&[("a.php", "<?php\r\necho   'a\r\nb';\r\n")]);
    folder.tool("fmt a.php").succeeds();
    assert_eq!(folder.read("a.php"), "<?php\r\n\r\necho 'a\r\nb';\r\n");
}

#[test]
fn a_file_whose_meaning_would_change_is_left_alone() {
    // mago takes this variable, whose name is in Latin-1, for text.
    let source = b"<?php\necho   \"$\xe9t\xe9\";\n";
    let folder = project("", &[]);
    std::fs::write(folder.root.join("a.php"), source).unwrap();
    assert!(folder.tool("fmt").succeeds().stderr.contains("left as it is"));
    assert_eq!(std::fs::read(folder.root.join("a.php")).unwrap(), source);
}

#[test]
fn a_syntax_error_fails_but_spares_the_other_files() {
    let folder = project("", &[("a.php", "<?php\n\nfoo(;\n"), ("b.php", UNTIDY)]);
    folder.tool("fmt").fails_with(&["a.php:3", "1 file could not be parsed"]);
    assert_eq!(folder.read("b.php"), TIDY);
}

#[test]
fn the_manifest_sets_style_and_width() {
    let folder =
        project("[fmt]\nstyle = \"drupal\"\nline-width = 12", &[("a.php", "<?php\nrun($first, $second);\n")]);
    folder.tool("fmt").succeeds();
    assert_eq!(folder.read("a.php"), "<?php\n\nrun(\n  $first,\n  $second,\n);\n");
}

#[test]
fn a_template_gets_no_final_line_end_to_print() {
    let folder = project("", &[("view.php", "<b><?=$a?></b>"), ("empty.php", "")]);
    assert!(!folder.tool("fmt").succeeds().stderr.contains("warning"));
    folder.tool("fmt --check").succeeds();
    assert_eq!([folder.read("view.php"), folder.read("empty.php")], ["<b><?= $a ?></b>", ""]);
}

#[test]
fn a_chain_that_mago_cannot_bear_is_passed_over_by_fmt_and_lint() {
    let folder = project("", &[("a.php", &format!("<?php\n$a = $b{};", "\n. $b".repeat(20_000)))]);
    for command in ["fmt --check", "lint --fix"] {
        assert!(folder.tool(command).succeeds().stderr.contains("more than 1000 levels"));
    }
}
