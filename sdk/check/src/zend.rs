//! What the installed `php` says: what it has built in, and whether it compiles a file.

use std::io::{Seek, Write};

use anyhow::{Context, Result};
use php_aot_analysis::{Declarations, Finding};
use php_aot_diagnostics::{Diagnostic, LineIndex, Span};
use php_aot_support::process;
use php_aot_toolchain::{Bucket, Cache, Interpreter, Key, Stamp};

const LINT_SETTINGS: [&str; 4] = ["short_open_tag=0", "display_errors=1", "log_errors=0", "memory_limit=-1"];

pub fn builtins(php: &Interpreter) -> Result<Declarations> {
    let code = include_str!("describe_builtins.php").trim_start_matches("<?php");
    let settings = ["display_errors=stderr", "display_startup_errors=0", "disable_functions="];
    let answer = process::read(php.command(settings).args(["-r", code]))?;
    serde_json::from_slice(&answer)
        .with_context(|| format!("{} printed something else too", php.path.display()))
}

/// What PHP's own compiler raises for the file.
pub fn problems(php: &Interpreter, cache: &Cache, source: &[u8]) -> Result<Vec<Finding>> {
    let key = Key::of((Stamp::of(&php.path), LINT_SETTINGS, source));
    let report: String = cache.remember(Bucket::Verdicts, &key, || report(php, source))?;
    Ok(report.lines().filter_map(|line| problem(line, source)).collect())
}

/// As [`problems`], for a text that is not worth remembering.
pub fn problems_of_draft(php: &Interpreter, source: &[u8]) -> Result<Vec<Finding>> {
    Ok(report(php, source)?.lines().filter_map(|line| problem(line, source)).collect())
}

fn report(php: &Interpreter, source: &[u8]) -> Result<String> {
    let mut input = tempfile::tempfile()?;
    input.write_all(source)?;
    input.rewind()?;
    let output = process::run(php.command(LINT_SETTINGS).args(["-n", "-l"]).stdin(input))?;
    Ok(String::from_utf8_lossy(&output.stdout).into())
}

fn problem(report: &str, source: &[u8]) -> Option<Finding> {
    let (level, rest) = report.split_once(": ")?;
    let (message, line) = rest.rsplit_once(" in Standard input code on line ")?;
    let message = message.replace("in Standard input code:", "on line ");
    let (code, diagnostic) = match level {
        "Parse error" => ("syntax", Diagnostic::error(message)),
        "Fatal error" => ("compile", Diagnostic::error(message)),
        _ => ("compile", Diagnostic::warning(message)),
    };
    let span = code_on_line(source, &LineIndex::new(source), line.parse().ok()?);
    Some(Finding { code, diagnostic: diagnostic.at(span) })
}

pub fn code_on_line(source: &[u8], lines: &LineIndex, line: u32) -> Span {
    let line = lines.span_of_line(line);
    let text = &source[line.range()];
    let start = line.end - text.trim_ascii_start().len() as u32;
    Span::new(start, start + text.trim_ascii().len() as u32)
}
