//! All output passes through here: data to standard output, everything else to standard error.

use std::fmt::Display;
use std::io::{IsTerminal, Write};
use std::process::ExitCode;

use anstream::ColorChoice;
use clap::builder::styling::{AnsiColor, Style};
use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};
use php_aot_diagnostics::Severity;
use php_aot_support::{Failure, Progress, Reporter, SourceProblem};

use crate::messages::{Message, Subject};

const STATUS: Style = AnsiColor::Green.on_default().bold();
const WARNING: Style = AnsiColor::Yellow.on_default().bold();
const ERROR: Style = AnsiColor::Red.on_default().bold();
const HINT: Style = AnsiColor::Cyan.on_default().bold();

#[derive(clap::Args)]
#[command(next_help_heading = "Global options")]
pub struct OutputOptions {
    /// Print only errors and the data that was asked for
    #[arg(short, long, global = true)]
    quiet: bool,
    /// Say more about each step
    #[arg(short, long, global = true, action = clap::ArgAction::Count)]
    verbose: u8,
    /// Use colours even in a pipe
    #[arg(long, global = true)]
    ansi: bool,
    /// Use no colours (as NO_COLOR does)
    #[arg(long, global = true)]
    no_ansi: bool,
    /// Show no progress bars
    #[arg(long, global = true)]
    no_progress: bool,
    /// How to print errors and warnings: for people, or as one JSON object a line
    #[arg(long, global = true, value_name = "FORMAT", default_value = "human")]
    message_format: MessageFormat,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum MessageFormat {
    Human,
    Json,
}

pub struct Shell {
    quiet: bool,
    verbose: bool,
    format: MessageFormat,
    /// Absent where bars are not drawn.
    bars: Option<MultiProgress>,
}

impl Shell {
    pub fn new(options: &OutputOptions) -> Self {
        if options.no_ansi {
            ColorChoice::Never.write_global();
        } else if options.ansi {
            ColorChoice::Always.write_global();
        }
        let draws = !options.quiet && !options.no_progress && std::io::stderr().is_terminal();
        Self {
            quiet: options.quiet,
            verbose: options.verbose > 0,
            format: options.message_format,
            bars: draws.then(MultiProgress::new),
        }
    }

    /// The flags that make another php-aot talk as this one does.
    pub fn flags(&self) -> impl Iterator<Item = &'static str> {
        let colour = ColorChoice::global();
        let flags = [
            (self.quiet, "--quiet"),
            (self.verbose, "--verbose"),
            (colour == ColorChoice::Always, "--ansi"),
            (colour == ColorChoice::Never, "--no-ansi"),
            (self.bars.is_none(), "--no-progress"),
            (self.is_json(), "--message-format=json"),
        ];
        flags.into_iter().filter_map(|(is_set, flag)| is_set.then_some(flag))
    }

    pub fn is_quiet(&self) -> bool {
        self.quiet
    }

    pub fn is_json(&self) -> bool {
        self.format == MessageFormat::Json
    }

    /// Prints a line of data. A reader that has gone away, as `head` does, is no error.
    pub fn print(&self, data: impl Display) {
        let _ = anstream::stdout().write_all(format!("{data}\n").as_bytes());
    }

    /// Shows an error with its causes and hints, and gives the exit status for it.
    pub fn error(&self, error: &anyhow::Error) -> ExitCode {
        if let Some(problem) = error.downcast_ref::<SourceProblem>() {
            self.problem(problem);
            return ExitCode::FAILURE;
        }
        let failure = error.downcast_ref::<Failure>();
        let hints = failure.map_or(&[][..], |failure| &failure.hints);
        if self.is_json() {
            let help = (!hints.is_empty()).then(|| hints.join("\n"));
            self.line(Message::general("error", format!("{error:#}"), help));
        } else {
            self.line(format_args!("{ERROR}error{ERROR:#}: {error}"));
            error.chain().skip(1).for_each(|cause| self.line(format_args!("  caused by: {cause}")));
            hints.iter().for_each(|hint| self.line(format_args!("{HINT}hint{HINT:#}: {hint}")));
        }
        ExitCode::from(failure.map_or(1, |failure| failure.exit_code))
    }

    /// Shows a problem with its lines of source, however quiet the shell is.
    pub fn snippet(&self, problem: &SourceProblem) {
        let here = std::env::current_dir().unwrap_or_default();
        let path = problem.path.strip_prefix(here).unwrap_or(&problem.path);
        self.line(problem.diagnostic.render(&path.to_string_lossy(), &problem.source));
    }

    fn line(&self, text: impl Display) {
        let write = || drop(anstream::stderr().write_all(format!("{text}\n").as_bytes()));
        match &self.bars {
            Some(bars) => bars.suspend(write),
            None => write(),
        }
    }

    fn remark(&self, kind: &'static str, style: Style, message: &str) {
        match self.format {
            _ if self.quiet => {}
            MessageFormat::Human => self.line(format_args!("{style}{kind}{style:#}: {message}")),
            MessageFormat::Json => self.line(Message::general(kind, message.into(), None)),
        }
    }
}

impl Reporter for Shell {
    fn status(&self, verb: &str, message: &str) {
        if !self.quiet && !self.is_json() {
            self.line(format_args!("{STATUS}{verb:>12}{STATUS:#} {message}"));
        }
    }

    fn detail(&self, verb: &str, message: &str) {
        if self.verbose {
            self.status(verb, message);
        }
    }

    fn warn(&self, message: &str) {
        self.remark("warning", WARNING, message);
    }

    fn hint(&self, message: &str) {
        self.remark("hint", HINT, message);
    }

    fn problem(&self, problem: &SourceProblem) {
        let SourceProblem { diagnostic, path, source } = problem;
        match self.format {
            _ if self.quiet && diagnostic.severity == Severity::Warning => {}
            MessageFormat::Human => self.snippet(problem),
            MessageFormat::Json => self.print(Subject::new(path, source).message(None, diagnostic)),
        }
    }

    fn progress(&self, verb: &str, total: u64) -> Box<dyn Progress> {
        let Some(bars) = &self.bars else { return Box::new(php_aot_support::Silent) };
        let style = ProgressStyle::with_template("{prefix:>12.cyan.bold} [{bar:28}] {pos}/{len} {wide_msg}")
            .expect("the template is valid")
            .progress_chars("=> ");
        let bar = bars.add(ProgressBar::new(total)).with_style(style).with_prefix(verb.to_owned());
        Box::new(Bar(bar.with_finish(ProgressFinish::AndClear)))
    }
}

struct Bar(ProgressBar);

impl Progress for Bar {
    fn advance(&self, finished: &str) {
        self.0.set_message(finished.to_owned());
        self.0.inc(1);
    }
}
