//! Warns of doubtful code, with mago's rules and our own, and applies the safe fixes.

mod rules;
mod unreachable;

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use bumpalo::Bump;
use mago_collector::Collector;
use mago_database::file::File;
use mago_linter::registry::RuleRegistry;
use mago_linter::settings::Settings;
use mago_names::resolver::NameResolver;
use mago_php_version::PHPVersion;
use mago_reporting::{Annotation, Issue};
use mago_span::Position;
use mago_syntax::parser::parse_file;
use mago_text_edit::{ApplyResult, Safety, TextEditor};
use php_aot_analysis::Finding;
use php_aot_diagnostics::{Diagnostic, Severity, Span};
use php_aot_manifest::Linting;
use php_aot_syntax::{MAX_TOOL_DEPTH, deeper_than, parse};

pub use rules::{Rule, rules};

use crate::rules::UNREACHABLE;

/// Fixes that overlap, or that make others possible, take a pass each.
const MAX_PASSES: usize = 8;

/// No rule suggests syntax that is newer than this.
const VERSION: PHPVersion = PHPVersion::PHP80;

pub struct Linter {
    rules: BTreeMap<&'static str, Rule>,
    registry: Arc<RuleRegistry>,
}

impl Linter {
    pub fn new(options: &Linting) -> Result<Self> {
        let rules = rules(options)?;
        let magos = rules.values().filter(|rule| rule.severity().is_some() && rule.code != UNREACHABLE);
        let codes: Vec<_> = magos.map(|rule| rule.code.to_owned()).collect();
        let settings = Settings { php_version: VERSION, ..Settings::default() };
        Ok(Self { registry: Arc::new(RuleRegistry::build(&settings, Some(&codes), false)), rules })
    }

    /// A file that does not parse has none.
    pub fn findings(&self, source: &[u8]) -> Vec<Finding> {
        match self.issues(source) {
            Ok(issues) => issues.into_iter().filter_map(|issue| self.finding(issue)).collect(),
            Err(diagnostic) => vec![Finding { code: "syntax", diagnostic }],
        }
    }

    /// The source after every safe fix.
    pub fn fix(&self, source: &[u8]) -> Vec<u8> {
        let mut text = source.to_vec();
        for _ in 0..MAX_PASSES {
            let (mut editor, mut is_edited) = (TextEditor::with_safety(&text, Safety::Safe), false);
            for edits in self.issues(&text).into_iter().flatten().flat_map(|issue| issue.edits.into_values())
            {
                is_edited |= editor.apply_batch(edits, None::<fn(&[u8]) -> bool>) == ApplyResult::Applied;
            }
            let edited = editor.finish();
            if !is_edited || parse(&edited).is_err() {
                break;
            }
            text = edited;
        }
        text
    }

    fn issues(&self, source: &[u8]) -> Result<Vec<Issue>, Diagnostic> {
        let Ok(tree) = parse(source) else { return Ok(Vec::new()) };
        if let Some(span) = deeper_than(&tree, MAX_TOOL_DEPTH) {
            let message =
                format!("this file is not linted: an expression has more than {MAX_TOOL_DEPTH} levels");
            return Err(Diagnostic::warning(message).at(span));
        }
        let (arena, file) = (Bump::new(), File::ephemeral(b"".into(), source.to_vec().into()));
        let program = parse_file(&arena, &file);
        if !program.errors.is_empty() {
            return Ok(Vec::new());
        }
        let names = NameResolver::new(&arena).resolve(program);
        let magos = mago_linter::Linter::from_registry(&arena, self.registry.clone(), VERSION)
            .lint(&file, program, &names);

        // Through mago's collector, the same comments silence our rule.
        let mut ours = Collector::new(&arena, &file, program, &["lint", "linter"]);
        for span in unreachable::find(&tree) {
            let place = mago_span::Span::new(file.id, Position::new(span.start), Position::new(span.end));
            let issue =
                Issue::warning("this code is never reached").with_annotation(Annotation::primary(place));
            ours.report_with_code(UNREACHABLE, issue);
        }
        // Each collector also complains of the comments that are meant for the other.
        Ok(magos.into_iter().chain(ours.finish()).filter(|issue| self.rule(issue).is_some()).collect())
    }

    /// The code and severity of the issue's rule, if that is on.
    fn rule(&self, issue: &Issue) -> Option<(&'static str, Severity)> {
        let rule = self.rules.get(issue.code.as_deref()?)?;
        Some((rule.code, rule.severity()?))
    }

    fn finding(&self, issue: Issue) -> Option<Finding> {
        let (code, severity) = self.rule(&issue)?;
        let place = issue.annotations.iter().find(|annotation| annotation.is_primary());
        let diagnostic = Diagnostic {
            severity,
            span: place.map(|it| Span::new(it.span.start.offset, it.span.end.offset)),
            message: issue.message.trim_end_matches('.').into(),
            help: issue.help,
        };
        Some(Finding { code, diagnostic })
    }
}
