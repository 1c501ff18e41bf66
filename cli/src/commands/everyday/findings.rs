//! Shows what `check` and `lint` have found.

use anyhow::{Result, ensure};
use php_aot_check::{Checked, Finding};
use php_aot_diagnostics::{LineIndex, Severity};
use php_aot_support::{Reporter, files};
use serde_json::{Value, json};

use super::count;
use crate::commands::Context;

/// Each snippet costs a pass over its file.
const MAX_SNIPPETS_PER_FILE: usize = 100;

#[derive(clap::Args)]
pub struct FindingOptions {
    /// How to print the findings: as snippets, or as one JSON object a line on standard output
    #[arg(long, value_name = "FORMAT", default_value = "human")]
    message_format: MessageFormat,
    /// Fail on warnings too
    #[arg(long)]
    deny_warnings: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum MessageFormat {
    Human,
    Json,
}

impl FindingOptions {
    /// Fails if there is an error. `total` is the number of files that were read.
    pub fn show(&self, context: &Context, checked: &[Checked], total: usize) -> Result<()> {
        for file in checked {
            match self.message_format {
                MessageFormat::Human => self.show_snippets(context, file),
                MessageFormat::Json => {
                    let lines = LineIndex::new(&file.source.text);
                    file.findings
                        .iter()
                        .for_each(|it| context.shell.print(as_json(context, file, &lines, it)));
                }
            }
        }
        let all = checked.iter().flat_map(|file| &file.findings);
        let errors = all.clone().filter(|finding| is_error(finding)).count();
        let warnings = all.count() - errors;
        let (found, files) =
            (format!("{} and {}", count(errors, "error"), count(warnings, "warning")), count(total, "file"));
        ensure!(errors == 0 && !(self.deny_warnings && warnings > 0), "found {found} in {files}");
        context.shell.status("Checked", &format!("{files}: {found}"));
        Ok(())
    }

    fn show_snippets(&self, context: &Context, file: &Checked) {
        let shows_warnings = self.deny_warnings || !context.shell.is_quiet();
        let (errors, warnings): (Vec<_>, Vec<_>) =
            file.findings.iter().partition(|finding| is_error(finding));
        let mut wanted = errors.into_iter().chain(warnings.into_iter().filter(|_| shows_warnings));
        for finding in wanted.by_ref().take(MAX_SNIPPETS_PER_FILE) {
            let mut diagnostic = finding.diagnostic.clone();
            diagnostic.message += &format!(" [{}]", finding.code);
            context.shell.problem(&file.source.problem(diagnostic));
        }
        if let more @ 1.. = wanted.count() {
            context.shell.hint(&format!("that file has {more} more, which `--message-format json` lists"));
        }
    }
}

fn is_error(finding: &Finding) -> bool {
    finding.diagnostic.severity == Severity::Error
}

fn as_json(context: &Context, file: &Checked, lines: &LineIndex, finding: &Finding) -> Value {
    let place = |offset: u32| {
        let line = lines.line(offset);
        let before = &file.source.text[lines.span_of_line(line).start as usize..offset as usize];
        (line, String::from_utf8_lossy(before).chars().count() + 1)
    };
    let (diagnostic, span) = (&finding.diagnostic, finding.diagnostic.span.unwrap_or_default());
    let ((line, column), (end_line, end_column)) = (place(span.start), place(span.end));
    json!({
        "severity": if is_error(finding) { "error" } else { "warning" },
        "code": finding.code,
        "message": diagnostic.message,
        "help": diagnostic.help,
        "file": files::relative(&context.cwd, &file.source.path).to_string_lossy(),
        "line": line,
        "column": column,
        "end_line": end_line,
        "end_column": end_column,
    })
}
