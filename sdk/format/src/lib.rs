//! Formats PHP source with mago, and keeps the result only if it means the same.

mod meaning;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use bumpalo::Bump;
use mago_formatter::Formatter;
use mago_formatter::presets::FormatterPreset;
use mago_formatter::settings::{EndOfLine, FormatSettings};
use mago_php_version::PHPVersion;
use mago_syntax::settings::{LexerSettings, ParserSettings};
use php_aot_diagnostics::{Diagnostic, Span};
use php_aot_manifest::{Formatting, Style};
use php_aot_sources::Source;
use php_aot_support::SourceProblem;
use php_aot_syntax::{MAX_TOOL_DEPTH, deeper_than, parse};
use similar::TextDiff;

use crate::meaning::Meaning;

/// mago sometimes lays its own output out differently, so it is run until nothing changes.
const MAX_PASSES: usize = 5;

/// After this long, a diff is no longer made as short as it could be.
const DIFF_PATIENCE: Duration = Duration::from_secs(1);

pub enum Outcome {
    Unchanged,
    Changed(Change),
    /// An error if the file does not parse, and a warning if it cannot be formatted safely.
    Refused(SourceProblem),
}

pub struct Change {
    pub old: Source,
    pub new: Vec<u8>,
}

impl Change {
    /// A unified diff that calls the file `name`.
    pub fn diff(&self, name: &Path) -> String {
        let [old, new] = [&self.old.text, &self.new].map(|text| String::from_utf8_lossy(text));
        let (diff, name) =
            (TextDiff::configure().timeout(DIFF_PATIENCE).diff_lines(&old, &new), name.to_string_lossy());
        diff.unified_diff().header(&name, &name).to_string()
    }

    /// An error at the first byte that would change.
    pub fn diagnostic(&self) -> Diagnostic {
        let first = self.old.text.iter().zip(&self.new).take_while(|(old, new)| old == new).count() as u32;
        Diagnostic::error("this file is not formatted")
            .at(Span::new(first, first))
            .with_help("run `php-aot fmt`")
    }
}

/// Writes nothing.
pub fn format_files(files: &[PathBuf], options: &Formatting) -> Result<Vec<Outcome>> {
    php_aot_sources::map(files, |source| {
        Ok(match format(&source.text, options) {
            Ok(new) if new == source.text => Outcome::Unchanged,
            Ok(new) => Outcome::Changed(Change { old: source, new }),
            Err(diagnostic) => Outcome::Refused(source.problem(diagnostic)),
        })
    })
}

/// Formatting the result again changes nothing.
pub fn format(source: &[u8], options: &Formatting) -> Result<Vec<u8>, Diagnostic> {
    let file = parse(source).map_err(|mut errors| errors.swap_remove(0))?;
    if let Some(span) = deeper_than(&file, MAX_TOOL_DEPTH) {
        return Err(left_alone(&format!("an expression has more than {MAX_TOOL_DEPTH} levels")).at(span));
    }
    let formatted = settle(source, settings(options, source))?;
    if formatted == source {
        return Ok(formatted);
    }
    let meaning = Meaning::of(&file, source);
    let keep = |new: &[u8]| {
        let file = parse(new).map_err(|_| left_alone("the formatter would break it"))?;
        match meaning.first_loss(&Meaning::of(&file, new)) {
            Some(span) => Err(left_alone("the formatter would change more than the layout here").at(span)),
            None => Ok(new.to_vec()),
        }
    };
    // mago ends every file with a line end, which outside the PHP tags would be printed.
    keep(&formatted).or_else(|loss| keep(formatted.trim_ascii_end()).map_err(|_| loss))
}

fn settle(source: &[u8], settings: FormatSettings) -> Result<Vec<u8>, Diagnostic> {
    let mut text = source.to_vec();
    for _ in 0..MAX_PASSES {
        let arena = Bump::new();
        // For a later version, mago drops parentheses that the earlier ones need.
        let formatter = Formatter::new(&arena, PHPVersion::PHP80, settings)
            .with_parser_settings(ParserSettings { lexer: LexerSettings { enable_short_tags: false } });
        let next = formatter.format_code(b"".into(), text.clone().into());
        let next = next.map_err(|_| left_alone("the formatter cannot read it"))?;
        if next == text {
            return Ok(text);
        }
        text = next.to_vec();
    }
    Err(left_alone("the formatter finds no stable layout for it"))
}

fn left_alone(reason: &str) -> Diagnostic {
    Diagnostic::warning(format!("this file is left as it is: {reason}"))
        .with_help("to silence this, list the file in `exclude` under [fmt]")
}

fn settings(options: &Formatting, source: &[u8]) -> FormatSettings {
    let preset = match options.style {
        Style::Per => FormatterPreset::Default,
        Style::Psr12 => FormatterPreset::Psr12,
        Style::Laravel => FormatterPreset::Pint,
        Style::Drupal => FormatterPreset::Drupal,
    }
    .settings();
    let first_line = source.split_inclusive(|&byte| byte == b'\n').next().unwrap_or_default();
    FormatSettings {
        print_width: options.line_width.map_or(preset.print_width, |width| width.get().into()),
        // Line ends are part of the strings that span lines.
        end_of_line: if first_line.ends_with(b"\r\n") { EndOfLine::Crlf } else { EndOfLine::Lf },
        // Reflection shows the order of methods.
        sort_class_methods: false,
        ..preset
    }
}
