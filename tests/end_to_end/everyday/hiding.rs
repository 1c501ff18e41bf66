//! Scripts that have the name of a command.

use super::project;
use crate::support::Expect;

#[test]
fn a_script_hides_the_command_unless_that_is_asked_for() {
    let folder = project("[scripts]\nfmt = \"echo mine\"", &[("a.php", "<?php echo  1;")]);
    let ran = folder.tool("fmt --any-flag").succeeds();
    assert!(ran.stdout == "mine --any-flag\n" && ran.stderr.contains("--builtin"), "{}", ran.stderr);
    assert_eq!(folder.tool("-d").arg(&folder.root).arg("fmt").current_dir("/").succeeds().stdout, "mine\n");
    folder.tool("fmt --check --builtin").fails_with(&["would change"]);
    folder.tool("--builtin fmt --check").fails_with(&["would change"]);
}

#[test]
fn inside_that_script_the_name_means_the_command() {
    let scripts = "[scripts]\nfmt = [\"echo first\", \"@composer fmt\"]\nall = \"@fmt\"";
    let folder = project(scripts, &[("a.php", "<?php echo  1;")]);
    assert_eq!(folder.tool("all").succeeds().stdout, "first\n");
    assert_eq!(folder.read("a.php"), "<?php\n\necho 1;\n");
}
