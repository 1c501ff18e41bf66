//! Shows what `check` and `lint` have found.

use anyhow::{Result, ensure};
use php_aot_check::{Checked, Finding};
use php_aot_diagnostics::Severity;
use php_aot_support::Reporter;

use super::count;
use crate::commands::Context;
use crate::messages::Subject;

/// Each snippet costs a pass over its file.
const MAX_SNIPPETS_PER_FILE: usize = 100;

#[derive(clap::Args)]
pub struct FindingOptions {
    /// Fail on warnings too
    #[arg(long)]
    deny_warnings: bool,
}

impl FindingOptions {
    /// Fails if there is an error. `total` is the number of files that were read.
    pub fn show(&self, context: &Context, checked: &[Checked], total: usize) -> Result<()> {
        for file in checked {
            if context.shell.is_json() {
                let subject = Subject::new(&file.source.path, &file.source.text);
                let messages = file.findings.iter().map(|it| subject.message(Some(it.code), &it.diagnostic));
                messages.for_each(|message| context.shell.print(message));
            } else {
                self.show_snippets(context, file);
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
            context.shell.snippet(&file.source.problem(diagnostic));
        }
        if let more @ 1.. = wanted.count() {
            context.shell.hint(&format!("that file has {more} more, which `--message-format json` lists"));
        }
    }
}

fn is_error(finding: &Finding) -> bool {
    finding.diagnostic.severity == Severity::Error
}
