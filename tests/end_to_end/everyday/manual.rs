use std::process::Command;

use crate::support::{Expect, Folder};

#[test]
fn bash_completes_commands_and_flags() {
    let folder = Folder::with(&[]);
    folder.write("completions", &folder.tool("completions bash").succeeds().stdout);
    let complete = r#"source completions; COMP_WORDS=(php-aot "$@"); COMP_CWORD=$#
        $(complete -p php-aot | grep -o '_php[^ ]*') php-aot "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}""#;
    for (typed, offered) in [("wat", "watch\n"), ("fmt --ch", "--check\n")] {
        let mut bash = Command::new("bash");
        bash.args(["-c", complete, "bash"]).args(typed.split(' ')).current_dir(&folder.root);
        assert_eq!(bash.succeeds().stdout, offered);
    }
}

#[test]
fn the_man_page_and_the_help_have_flags_and_examples() {
    let folder = Folder::with(&[]);
    let page = folder.tool("man").succeeds().stdout;
    let pieces =
        [".TH php-aot 1", ".SS \"php-aot runtime install\"", r"\-\-interpreted", r"php\-aot lint \-\-fix"];
    assert!(pieces.iter().all(|piece| page.contains(piece)), "{page}");
    assert!(folder.tool("lint --help").succeeds().stdout.ends_with("Example:\n  php-aot lint --fix\n"));
}
