//! What the tool says about itself, all of it made from its arguments.

mod examples;
mod man_page;
#[cfg(test)]
mod reference;

use clap::Command;

pub use examples::add_examples;
pub use man_page::man_page;

pub fn completions(shell: clap_complete::Shell, mut tool: Command) -> String {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut tool, "php-aot", &mut script);
    // For bash, clap_complete 4.6 spells the hyphen of a program's name in two ways that never match.
    String::from_utf8_lossy(&script).replace("php__subcmd__aot", "php__aot")
}

/// The visible commands below `parent` at any depth, with their full names.
fn commands(parent: &Command) -> Vec<(String, &Command)> {
    let mut found = Vec::new();
    for command in parent.get_subcommands().filter(|command| !command.is_hide_set()) {
        found.push((format!("{parent} {command}"), command));
        found.extend(commands(command).into_iter().map(|(name, inner)| (format!("{parent} {name}"), inner)));
    }
    found
}

/// A command's `--help`, without the options that every command has.
fn help(name: &str, command: &Command) -> String {
    let alone = command.clone().bin_name(name).disable_help_flag(true).disable_help_subcommand(true);
    alone.term_width(0).render_help().to_string()
}
