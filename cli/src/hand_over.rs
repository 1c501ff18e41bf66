//! Repeats the command line with Composer, when a command finds that only Composer can do the work.

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use php_aot_scripts::NeedsComposer;

use crate::Arguments;
use crate::commands::{Command, Context};

/// Any other error is passed on.
pub fn recover(error: anyhow::Error, context: &Context, started_in: &Path) -> Result<ExitCode> {
    let needs: NeedsComposer = error.downcast()?;
    let command = Arguments::read(started_in).command;
    // Composer cannot build, so it only does the install that comes first.
    if let command @ (Command::Programs(_) | Command::Everyday(_) | Command::Publish(_)) = command {
        needs.install(context.shell)?;
        return command.run(context);
    }
    Ok(needs.hand_over(&for_composer(std::env::args_os().skip(1)), context.shell)?.into())
}

/// Composer says `require` for `add`, is started in the right folder already, and has no format for messages.
fn for_composer(mut arguments: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let (mut translated, mut has_command) = (Vec::new(), false);
    while let Some(argument) = arguments.next() {
        match &*argument.to_string_lossy() {
            "--" => translated.extend([argument.clone()].into_iter().chain(&mut arguments)),
            "-d" | "--working-dir" | "--message-format" => drop(arguments.next()),
            text if text.starts_with("--message-format=") => {}
            text if text.starts_with("-d") || text.starts_with("--working-dir=") => {}
            text => {
                translated.push(if text == "add" && !has_command {
                    "require".into()
                } else {
                    argument.clone()
                });
                has_command |= !text.starts_with('-');
            }
        }
    }
    translated
}
