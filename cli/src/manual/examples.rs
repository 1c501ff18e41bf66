//! The example at the end of each command's `--help`.

use clap::Command;

/// The first word of each is its command.
const EXAMPLES: &[&str] = &[
    "add --dev phpunit/phpunit:^11.5",
    "audit",
    "bench primes --runs 10",
    "build --release -o bin/app",
    "cache clean",
    "check --message-format json",
    "clean",
    "completions bash",
    "config repositories.local path ../libraries/money",
    "create-project symfony/skeleton shop",
    "doctor",
    "dump-autoload --optimize",
    "exec phpunit --version",
    "explain Cart::total --emit dot",
    "fmt --check src",
    "init --template lib --name acme/money",
    "install --no-dev",
    "licenses",
    "lint --fix",
    "login --registry work",
    "logout --registry work",
    "lsp",
    "man",
    "migrate --to toml",
    "new greeter --template console",
    "outdated --direct",
    "package",
    "publish --target x86_64-linux -o app",
    "remove monolog/monolog",
    "run --release -- --name Ada",
    "run-script deploy -- --dry-run",
    "runtime install 8.4",
    "schema",
    "search markdown",
    "show symfony/console",
    "test Greeter --junit target/junit.xml -- --stop-on-failure",
    "tree symfony/console",
    "update symfony/console --with-dependencies",
    "validate --strict",
    "watch test --interpreted",
    "why psr/log",
    "why-not symfony/console 7.0",
];

pub fn add_examples(tool: Command) -> Command {
    tool.mut_subcommands(|command| match example_of(&command) {
        Some(example) => command.after_help(format!("Example:\n  php-aot {example}")),
        None => command,
    })
}

fn example_of(command: &Command) -> Option<&'static str> {
    EXAMPLES.iter().copied().find(|example| example.split(' ').next() == Some(command.get_name()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Arguments;

    #[test]
    fn every_command_has_an_example_that_it_accepts() {
        let tool = Arguments::described();
        for command in tool.get_subcommands().filter(|command| !command.is_hide_set()) {
            let example = example_of(command).unwrap_or_else(|| panic!("{command} has no example"));
            let words = ["php-aot"].into_iter().chain(example.split(' '));
            assert_eq!(tool.clone().try_get_matches_from(words).err().map(|error| error.to_string()), None);
        }
    }
}
