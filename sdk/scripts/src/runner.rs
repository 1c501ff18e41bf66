//! Runs the lines of a script in order, until one fails.

use std::os::unix::process::ExitStatusExt;
use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use php_aot_manifest::Project;
use php_aot_support::{Failure, Reporter, variable};

use crate::step::{Step, quote};
use crate::{NeedsComposer, callback, environment};

const TIMEOUT: &str = "COMPOSER_PROCESS_TIMEOUT";
/// The scripts that a command was started by, one on each line.
const CALLERS: &str = "PHP_AOT_RUNNING_SCRIPTS";

/// The scripts of a project. Those of its dependencies never run.
pub struct Scripts<'a> {
    pub project: &'a Project,
    pub reporter: &'a dyn Reporter,
    /// False with `--no-scripts`.
    pub enabled: bool,
    /// False with `--no-dev`.
    pub dev: bool,
}

impl<'a> Scripts<'a> {
    /// Runs the scripts of an event such as `pre-update-cmd`. The error has the failing script's exit code.
    pub fn fire(&self, event: &str) -> Result<()> {
        self.run(event, &[])
    }

    /// Runs a script, and gives `arguments` to each of its commands.
    pub fn run(&self, name: &str, arguments: &[String]) -> Result<()> {
        let quoted: Vec<_> = arguments.iter().map(|argument| quote(argument)).collect();
        self.run_within(&[], name, &quoted.join(" "))
    }

    /// Fails with [`NeedsComposer`] if a script of one of these events needs Composer's classes. `main`
    /// answers that by running the same command line with Composer, so call this before anything is written.
    pub fn check(&self, events: &[&str]) -> Result<()> {
        let (mut names, mut next) = (events.to_vec(), 0);
        while let Some(name) = names.get(next).copied() {
            next += 1;
            for line in self.lines(name) {
                match Step::parse(line) {
                    Step::Script(other, _) if !names.contains(&other) => names.push(other),
                    Step::Callback(class, method)
                        if callback::independent_source(self.project, class, method).is_some() => {}
                    Step::Callback(..) | Step::CommandClass(_) => return Err(self.needs_composer(line)),
                    _ => {}
                }
            }
        }
        Ok(())
    }

    /// The script that `name` is, or is an alias of.
    pub fn find(&self, name: &str) -> Option<&'a str> {
        let manifest = &self.project.manifest;
        let has_alias = |script: &&String| {
            let aliases = manifest.composer.get("scripts-aliases").and_then(|all| all[script].as_array());
            aliases.is_some_and(|aliases| aliases.iter().any(|alias| alias == name))
        };
        let mut names = manifest.package.scripts.keys();
        names.clone().find(|script| *script == name).or_else(|| names.find(has_alias)).map(String::as_str)
    }

    /// Whether this process was started, however indirectly, by the script.
    pub fn is_running(&self, name: &str) -> bool {
        variable(CALLERS).is_some_and(|callers| callers.contains(&self.as_caller(name)))
    }

    fn as_caller(&self, name: &str) -> String {
        format!("{:?}\n", (&self.project.root, name))
    }

    fn lines(&self, name: &str) -> &'a [String] {
        let skipped = variable("COMPOSER_SKIP_SCRIPTS").unwrap_or_default();
        let runs = self.enabled && !skipped.split(',').any(|skipped| skipped.trim() == name);
        self.project.manifest.package.scripts.get(name).filter(|_| runs).map_or(&[], |lines| lines.as_slice())
    }

    fn needs_composer(&self, line: &str) -> anyhow::Error {
        NeedsComposer::because(self.project, format!("the script {line}"), "--no-scripts")
    }

    /// `arguments` are shell text.
    fn run_within(&self, callers: &[&str], name: &str, arguments: &str) -> Result<()> {
        let chain = [callers, &[name]].concat();
        ensure!(!callers.contains(&name), "the script `{name}` calls itself: {}", chain.join(" -> "));
        for written in self.lines(name) {
            let line = with_arguments(written, arguments);
            let mut command = match Step::parse(&line) {
                Step::SetVariable(name, value) => {
                    ensure!(!name.is_empty(), "`{written}` names no variable");
                    environment::set(name, value.map(Into::into));
                    continue;
                }
                Step::DisableTimeout => {
                    environment::set(TIMEOUT, Some("0".into()));
                    continue;
                }
                Step::Script(other, arguments) => {
                    match self.find(other) {
                        Some(other) => self.run_within(&chain, other, arguments)?,
                        None => self.reporter.warn(&format!("`{name}` calls @{other}, which is no script")),
                    }
                    continue;
                }
                Step::CommandClass(_) => return Err(self.needs_composer(written)),
                Step::Callback(class, method) => {
                    let source = callback::independent_source(self.project, class, method);
                    callback::command(
                        self.project,
                        source.ok_or_else(|| self.needs_composer(written))?,
                        &line,
                    )?
                }
                Step::Php(rest) => self.shell(&self.php_line(rest))?,
                Step::Tool(rest) => self.shell(&tool_line(rest))?,
                Step::Shell(line) => self.shell(&self.with_own_program(line))?,
            };
            let callers = variable(CALLERS).into_iter().chain(chain.iter().map(|name| self.as_caller(name)));
            command.env(CALLERS, callers.collect::<String>());
            self.reporter.status("Running", &format!("{name}: {line}"));
            let code = self.wait_for(command).with_context(|| format!("cannot finish `{written}`"))?;
            if code != 0 {
                let message = format!("the script `{name}` failed: `{written}` ended with status {code}");
                return Err(Failure::new(message).with_exit_code(code).into());
            }
        }
        Ok(())
    }

    fn shell(&self, line: &str) -> Result<Command> {
        let mut command = environment::command(self.project, "/bin/sh")?;
        command.args(["-c", "--", line]);
        Ok(command)
    }

    /// PHP does not search `PATH` for its script, so `@php phpunit` needs that done for it.
    fn php_line(&self, arguments: &str) -> String {
        let php = quote(&environment::php().to_string_lossy());
        let (script, rest) = arguments.split_once(' ').unwrap_or((arguments, ""));
        let is_bare = !script.contains('/') && !self.project.root.join(script).exists();
        let mut candidates = environment::search_path(self.project).into_iter().map(|it| it.join(script));
        match candidates.find(|path| is_bare && path.is_file()) {
            Some(path) => format!("{php} {} {rest}", quote(&path.to_string_lossy())),
            None => format!("{php} {arguments}"),
        }
    }

    /// A line may start with the bare name of one of the project's own `bin` entries.
    fn with_own_program(&self, line: &str) -> String {
        let (first, rest) = line.split_once(' ').unwrap_or((line, ""));
        let mut programs = self.project.manifest.package.bin.as_slice().iter();
        let Some(path) = programs.find(|path| path.rsplit('/').next() == Some(first)) else {
            return line.into();
        };
        let path = self.project.root.join(path);
        let words = environment::interpreter_of(&path).into_iter().chain([path.to_string_lossy().into()]);
        format!("{} {rest}", words.map(|word| quote(&word)).collect::<Vec<_>>().join(" "))
    }

    fn wait_for(&self, mut command: Command) -> Result<u8> {
        let seconds = environment::get(TIMEOUT).map(|text| text.to_string_lossy().into_owned());
        let seconds = seconds.or_else(|| self.project.config.text("process-timeout"));
        let limit = seconds.and_then(|text| text.parse().ok()).filter(|seconds| *seconds > 0);
        let mut child = command.env("COMPOSER_DEV_MODE", if self.dev { "1" } else { "0" }).spawn()?;
        let started = Instant::now();
        while let Some(limit) = limit
            && child.try_wait()?.is_none()
        {
            if started.elapsed().as_secs() >= limit {
                child.kill()?;
                child.wait()?;
                bail!("it ran for longer than `process-timeout`, {limit} s");
            }
            std::thread::sleep(Duration::from_millis(5));
        }
        Ok(exit_code(child.wait()?))
    }
}

/// Arguments go last, unless the line says where, or that it takes none.
fn with_arguments(line: &str, arguments: &str) -> String {
    let takes_arguments =
        matches!(Step::parse(line), Step::Php(_) | Step::Tool(_) | Step::Script(..) | Step::Shell(_));
    if line.contains("@no_additional_args") {
        line.replace(" @no_additional_args", "").replace("@no_additional_args", "")
    } else if line.contains("@additional_args") {
        line.replace("@additional_args", arguments)
    } else if takes_arguments && !arguments.is_empty() {
        format!("{line} {arguments}")
    } else {
        line.into()
    }
}

/// Composer's `run` is our `run-script`.
fn tool_line(arguments: &str) -> String {
    match arguments.strip_prefix("run ") {
        Some(rest) => format!("\"$COMPOSER_BINARY\" run-script {rest}"),
        None => format!("\"$COMPOSER_BINARY\" {arguments}"),
    }
}

/// As a shell reports it: 128 more than the signal, if one ended the process.
pub(crate) fn exit_code(status: ExitStatus) -> u8 {
    status.code().or(status.signal().map(|signal| 128 + signal)).map_or(1, |code| code as u8)
}
