use std::process::{Child, Command};
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result};
use php_aot_sources::Watcher;
use php_aot_support::{Reporter, process};
use rustix::process::{Pid, Signal, kill_process};

use crate::commands::Context;

/// How long a program has to stop by itself.
const GRACE: Duration = Duration::from_secs(2);

#[derive(clap::Args)]
pub struct Arguments {
    /// The command to repeat, such as check, test or run, and its arguments
    #[arg(default_value = "check", trailing_var_arg = true)]
    command: Vec<String>,
}

impl Arguments {
    /// Goes on until it is interrupted.
    pub fn run(self, context: &Context) -> Result<()> {
        let mut watcher = Watcher::new(context.project()?);
        let mut command = Command::new(std::env::current_exe()?);
        command.args(context.shell.flags()).args(&self.command);
        let name = &self.command[0];
        loop {
            let mut child = command.spawn().with_context(|| process::cannot_run(&command))?;
            // Only a program may go on for ever. The other commands are left to finish.
            let changed = loop {
                if let Some(status) = child.try_wait()? {
                    let outcome = if status.success() { "succeeded" } else { "failed" };
                    context.shell.status("Watching", &format!("`{name}` {outcome}; waiting for a change"));
                    break watcher.wait();
                }
                if name != "run" {
                    child.wait()?;
                } else if let Some(changed) = watcher.poll() {
                    stop(&mut child)?;
                    break changed;
                }
            };
            context.shell.status("Changed", &changed.display().to_string());
        }
    }
}

fn stop(child: &mut Child) -> Result<()> {
    kill_process(Pid::from_child(child), Signal::TERM)?;
    let asked = Instant::now();
    while child.try_wait()?.is_none() {
        if asked.elapsed() > GRACE {
            child.kill()?;
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    Ok(())
}
