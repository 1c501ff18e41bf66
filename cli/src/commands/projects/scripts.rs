//! `run-script`, `exec`, and scripts that are called like commands.

use std::ffi::OsString;
use std::os::unix::process::CommandExt;

use anyhow::{Result, anyhow};
use clap::CommandFactory;
use php_aot_manifest::Project;
use php_aot_scripts::{Scripts, environment};
use php_aot_support::{Failure, Reporter, nearest};

use crate::commands::Context;

/// Clap's exit status for a wrong command line.
const USAGE_EXIT_CODE: u8 = 2;

#[derive(clap::Args)]
pub struct RunScript {
    /// Without one, the scripts are listed
    script: Option<String>,
    /// Arguments for its commands; put `--` before any that starts with a dash
    arguments: Vec<String>,
    /// List the scripts
    #[arg(short, long)]
    list: bool,
    /// Stop a command after this long; 0 is never
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<u64>,
    /// Set COMPOSER_DEV_MODE to 1 (the default)
    #[arg(long)]
    dev: bool,
    /// Set COMPOSER_DEV_MODE to 0
    #[arg(long)]
    no_dev: bool,
}

impl RunScript {
    pub fn run(self, context: &Context) -> Result<()> {
        let project = context.project()?;
        let names = project.manifest.package.scripts.keys().map(String::as_str);
        let Some(name) = self.script.filter(|_| !self.list) else {
            let width = names.clone().map(str::len).max().unwrap_or(0);
            let descriptions = project.manifest.composer.get("scripts-descriptions");
            for name in names {
                let description = descriptions.and_then(|all| all[name].as_str()).unwrap_or_default();
                context.shell.print(format!("{name:width$}  {description}").trim_end());
            }
            return Ok(());
        };
        if let Some(seconds) = self.timeout {
            environment::set("COMPOSER_PROCESS_TIMEOUT", Some(seconds.to_string().into()));
        }
        let dev = self.dev || !self.no_dev;
        let scripts = Scripts { project: &project, reporter: context.shell, enabled: true, dev };
        let Some(script) = scripts.find(&name) else {
            return Err(unknown("script", &name, names, "`php-aot run-script --list` lists them").into());
        };
        scripts.check(&[script])?;
        scripts.run(script, &self.arguments)
    }
}

/// `php-aot NAME ARGUMENTS`, where no command has that name.
pub fn run_by_name(context: &Context, words: &[String]) -> Result<()> {
    let (name, arguments) = words.split_first().expect("clap passes the name");
    let project = Project::discover(&context.cwd)?;
    if let Some(project) = &project {
        let scripts = Scripts { project, reporter: context.shell, enabled: true, dev: true };
        if let Some(script) = scripts.find(name) {
            if crate::Arguments::command().find_subcommand(name).is_some() {
                let other = format!("`php-aot {name} --builtin` runs php-aot's own command");
                context.shell.status("Running", &format!("the project's script `{name}`; {other}"));
            }
            let mut arguments = arguments.to_vec();
            if let Some(separator) = arguments.iter().position(|argument| argument == "--") {
                arguments.remove(separator);
            }
            scripts.check(&[script])?;
            return scripts.run(script, &arguments);
        }
    }
    let tool = crate::Arguments::command();
    let scripts = project.iter().flat_map(|project| project.manifest.package.scripts.keys());
    let known = tool.get_subcommands().map(clap::Command::get_name).chain(scripts.map(String::as_str));
    let failure = unknown("command or script", name, known, "`php-aot --help` lists the commands");
    Err(failure.with_exit_code(USAGE_EXIT_CODE).into())
}

fn unknown<'a>(kind: &str, name: &str, known: impl Iterator<Item = &'a str>, otherwise: &str) -> Failure {
    let guess = nearest(name, known).first().map(|near| format!("did you mean `{near}`?"));
    Failure::new(format!("there is no {kind} `{name}`")).with_hint(guess.unwrap_or_else(|| otherwise.into()))
}

#[derive(clap::Args)]
pub struct Exec {
    /// List the commands
    #[arg(short, long)]
    list: bool,
    /// The command and its arguments. Without one, the commands are listed
    #[arg(trailing_var_arg = true)]
    command: Vec<OsString>,
}

impl Exec {
    pub fn run(self, context: &Context) -> Result<()> {
        let project = context.project()?;
        let commands = environment::provided_commands(&project);
        let Some((name, arguments)) = self.command.split_first().filter(|_| !self.list) else {
            commands.keys().for_each(|name| context.shell.print(name));
            return Ok(());
        };
        let arguments = arguments.strip_prefix(&["--".into()]).unwrap_or(arguments);
        let name = name.to_string_lossy();
        let mut command = match commands.get(&*name) {
            Some(path) => environment::file_command(&project, path)?,
            None => environment::command(&project, &*name)?,
        };
        // Taking this process's place hands over its input, signals and exit status.
        let error = command.args(arguments).current_dir(&context.cwd).exec();
        if error.kind() != std::io::ErrorKind::NotFound || commands.contains_key(&*name) {
            return Err(anyhow!(error).context(format!("cannot run {name}")));
        }
        let known = commands.keys().map(String::as_str);
        Err(unknown("command", &name, known, "`php-aot exec --list` lists them").with_exit_code(127).into())
    }
}
