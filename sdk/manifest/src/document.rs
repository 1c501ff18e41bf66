//! A JSON or TOML file as text, read as JSON data, with errors that point into the text.

use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use php_aot_diagnostics::{Diagnostic, Span};
use php_aot_support::{Failure, SourceProblem, nearest};
use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_path_to_error::Segment;

use crate::{Object, json_outline, toml};

/// The largest manifest, lock or settings file that is read.
pub const MAX_MANIFEST_BYTES: u64 = 64 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Json,
    Toml,
}

impl Format {
    /// Where a path of `composer.json` is in a manifest of this format.
    pub(crate) fn place<'a>(self, path: &[&'a str]) -> Vec<&'a str> {
        match (self, path) {
            (Self::Toml, [first, rest @ ..]) => [&toml::place_of(first), rest].concat(),
            _ => path.to_vec(),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Document {
    pub path: PathBuf,
    pub format: Format,
    pub text: String,
}

impl Document {
    /// Reads a file, if it is there.
    pub fn read(path: &Path, format: Format) -> Result<Option<Self>> {
        if !path.is_file() {
            return Ok(None);
        }
        let file = fs_err::File::open(path)?;
        let length = file.metadata()?.len();
        if length > MAX_MANIFEST_BYTES {
            bail!("{} is larger than the limit of {} MiB", path.display(), MAX_MANIFEST_BYTES >> 20);
        }
        let mut bytes = Vec::with_capacity(length as usize);
        file.take(MAX_MANIFEST_BYTES).read_to_end(&mut bytes)?;
        let text = String::from_utf8(bytes).ok().filter(|text| !text.contains('\0')).ok_or_else(|| {
            Failure::new(format!("{} is not UTF-8 text", path.display())).with_hint("save it as UTF-8")
        })?;
        Ok(Some(Self { path: path.to_owned(), format, text }))
    }

    pub fn parse(&self) -> Result<Object, SourceProblem> {
        match self.format {
            Format::Json => {
                serde_json::from_str(self.without_mark()).map_err(|error| self.json_error(&error))
            }
            Format::Toml => toml_edit::de::from_str(&self.text)
                .map_err(|error| self.syntax_error(error.message(), error.span())),
        }
    }

    /// The text without its byte order mark.
    pub fn without_mark(&self) -> &str {
        self.text.trim_start_matches('\u{feff}')
    }

    fn json_error(&self, error: &serde_json::Error) -> SourceProblem {
        let body = self.without_mark();
        let line_start: usize =
            body.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
        let at = self.text.len() - body.len() + line_start + error.column().saturating_sub(1);
        let message = error.to_string();
        let message = message.rsplit_once(" at line ").map_or(message.as_str(), |(message, _)| message);
        self.syntax_error(&format!("invalid JSON: {message}"), Some(at..at + 1))
    }

    fn syntax_error(&self, message: &str, span: Option<Range<usize>>) -> SourceProblem {
        let Some(marker) = self.text.find("\n<<<<<<< ") else {
            return self.problem(Diagnostic::error(message.trim_end()), span);
        };
        let conflict = Diagnostic::error("the file has an unresolved merge conflict")
            .with_help("keep one side of each conflict, and remove the markers");
        self.problem(conflict, Some(marker + 1..marker + 8))
    }

    /// Reads `data` as a `T`. `place` turns a path in `data` into one in this file.
    pub(crate) fn interpret<T: DeserializeOwned>(
        &self,
        data: &Object,
        place: impl for<'a> Fn(&[&'a str]) -> Vec<&'a str>,
    ) -> Result<T, SourceProblem> {
        serde_path_to_error::deserialize(Value::Object(data.clone())).map_err(|error| {
            let keys = error.path().iter().map(|segment| match segment {
                Segment::Seq { index } => index.to_string(),
                other => other.to_string(),
            });
            let keys: Vec<String> = keys.collect();
            let path = place(&keys.iter().map(String::as_str).collect::<Vec<_>>());
            let message = error.inner().to_string();
            if message.starts_with("unknown field") {
                let valid: Vec<&str> = message.split('`').skip(3).step_by(2).collect();
                self.at_key(&path, unknown_key(path.last().unwrap_or(&""), &valid))
            } else {
                self.at_value(&path, Diagnostic::error(format!("`{}`: {message}", path.join("."))))
            }
        })
    }

    pub(crate) fn at_key(&self, path: &[&str], diagnostic: Diagnostic) -> SourceProblem {
        self.problem(diagnostic, self.locate(path).map(|(key, _)| key))
    }

    pub(crate) fn at_value(&self, path: &[&str], diagnostic: Diagnostic) -> SourceProblem {
        self.problem(diagnostic, self.locate(path).map(|(_, value)| value))
    }

    /// The spans of the deepest key and value that `path` leads to.
    fn locate(&self, path: &[&str]) -> Option<(Range<usize>, Range<usize>)> {
        if self.format == Format::Json {
            return json_outline::locate(&self.text, path).map(|member| (member.key_span, member.value));
        }
        let document = toml_edit::Document::parse(self.text.as_str()).ok()?;
        let (mut item, mut found) = (document.as_item(), None);
        for step in path {
            let (key, next) = match item.as_table_like().and_then(|table| table.get_key_value(step)) {
                Some((key, next)) => (key.span(), next),
                None => match step.parse::<usize>().ok().and_then(|index| item.get(index)) {
                    Some(next) => (next.span(), next),
                    None => break,
                },
            };
            found = key.map(|key| (key.clone(), next.span().unwrap_or(key))).or(found);
            item = next;
        }
        found
    }

    fn problem(&self, mut diagnostic: Diagnostic, span: Option<Range<usize>>) -> SourceProblem {
        diagnostic.span = span.map(|span| Span::new(span.start as u32, span.end as u32));
        SourceProblem { diagnostic, path: self.path.clone(), source: self.text.clone().into_bytes() }
    }
}

pub(crate) fn unknown_key(key: &str, valid: &[&str]) -> Diagnostic {
    let help = match nearest(key, valid.iter().copied()).first() {
        Some(near) => format!("did you mean `{near}`?"),
        None => format!("the keys here are {}", valid.join(", ")),
    };
    Diagnostic::error(format!("unknown key `{key}`")).with_help(help)
}
