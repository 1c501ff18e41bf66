//! Zend judges each file, and the compiler translates those that pass.

use std::panic::{AssertUnwindSafe, catch_unwind};

use anyhow::{Context as _, Result};
use php_aot_compiler::{Aim, Heat, Options, Platform};
use php_aot_diagnostics::{Diagnostic, LineIndex, Span};
use php_aot_support::{Failure, SourceProblem};
use php_aot_toolchain::{Bucket, Inspector, Key, ZendProblem};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::selection::{Origin, Script};
use crate::settings::Settings;
use crate::{Context, Stage};

pub const OUR_FAULT: &str = "this is a fault of php-aot, not of the PHP code; please report it";

pub struct Unit<'a> {
    pub script: &'a Script,
    pub outcome: Outcome,
}

impl Unit<'_> {
    pub fn native(&self) -> Option<&Native> {
        match &self.outcome {
            Outcome::Native(native) => Some(native),
            _ => None,
        }
    }
}

#[derive(Serialize, Deserialize)]
pub enum Outcome {
    /// The file stays as text, and fails if it is included.
    Invalid(ZendProblem),
    /// The file is valid, but all of it runs on the VM.
    Bytecode {
        reason: String,
        line: u32,
    },
    Native(Native),
}

#[derive(Serialize, Deserialize)]
pub struct Native {
    pub key: u64,
    pub symbol: String,
    pub cpp: Vec<Code>,
    /// It is in the cache's texts.
    pub skeleton: Key,
    pub functions: Vec<Function>,
    /// Warnings that only the bodies raise, from before and after the first one that the skeleton raises too.
    pub early_warnings: Vec<ZendProblem>,
    pub late_warnings: Vec<ZendProblem>,
}

/// Some of a file's C++.
#[derive(Serialize, Deserialize)]
pub struct Code {
    /// It is in the cache's texts.
    pub text: Key,
    pub size: usize,
    pub heat: Heat,
}

#[derive(Serialize, Deserialize)]
pub struct Function {
    pub name: String,
    pub line: u32,
    pub end_line: u32,
    pub bytecode_reason: Option<String>,
}

pub struct Translator<'a> {
    context: &'a Context<'a>,
    settings: &'a Settings,
    inspector: Inspector,
}

impl<'a> Translator<'a> {
    pub(crate) fn new(context: &'a Context, settings: &'a Settings) -> Result<Self> {
        Ok(Self { context, settings, inspector: settings.inspector(&context.toolchain)? })
    }

    pub fn options<'s>(&'s self, script: &'s Script) -> Options<'s> {
        let aim = match self.context.stage {
            Stage::Observing(_) => Aim::Training,
            _ if script.heat == Heat::Cold || !self.context.mode.optimize => Aim::Size,
            stage => Aim::Speed(stage.profile().and_then(|profile| profile.observations(script))),
        };
        Options {
            emit_ir: false,
            aim,
            heat: script.heat,
            cold_functions: &script.cold_functions,
            calls_native_code: script.calls_native_code,
            is_evaluated: script.origin == Origin::Generated { is_evaluated: true },
        }
    }

    pub fn platform(&self) -> Result<Platform> {
        let json = self.inspector.platform(&self.context.toolchain.cache)?;
        let mut platform: serde_json::Value =
            serde_json::from_slice(&json).context("PHP's list of its functions is garbled")?;
        if let Some(functions) = platform["functions"].as_object_mut() {
            for name in self.settings.value("disable_functions").unwrap_or_default().split([',', ' ']) {
                functions.remove(name);
            }
        }
        Ok(serde_json::from_value(platform)?)
    }

    pub fn translate<'s>(&self, scripts: &'s [Script]) -> Result<Vec<Unit<'s>>> {
        let cache = &self.context.toolchain.cache;
        let shared = Key::of((&self.context.tool, &self.inspector));
        let key = |script: &Script| Key::of((&shared, &script.name, &script.text, self.options(script)));
        let (mut units, fresh): (Vec<_>, Vec<_>) =
            scripts.par_iter().partition_map(|script| match cache.load(Bucket::Units, &key(script)) {
                Some(outcome) => rayon::iter::Either::Left(Unit { script, outcome }),
                None => rayon::iter::Either::Right(script),
            });
        if !fresh.is_empty() {
            let progress = self.context.reporter.progress("Translating", fresh.len() as u64);
            let files: Vec<_> = fresh.iter().map(|script| (script.name.as_str(), &*script.text)).collect();
            let (problems, platform) = rayon::join(|| self.inspector.check(&files), || self.platform());
            let platform = platform?;
            let translate = |(script, problems): (&'s Script, _)| {
                let outcome = self.outcome(script, problems, &platform)?;
                cache.store(Bucket::Units, &key(script), &outcome)?;
                progress.advance(&script.name);
                Ok(Unit { script, outcome })
            };
            units.extend(fresh.into_par_iter().zip(problems?).map(translate).collect::<Result<Vec<_>>>()?);
            units.sort_by(|left, right| left.script.path.cmp(&right.script.path));
        }
        // Generated code that cannot be compiled runs as it did before training.
        let is_whole =
            |native: &Native| native.functions.iter().all(|function| function.bytecode_reason.is_none());
        units.retain(|unit| unit.script.origin == Origin::File || unit.native().is_some_and(is_whole));
        self.show_problems(&units)?;
        Ok(units)
    }

    fn outcome(&self, script: &Script, problems: Vec<ZendProblem>, platform: &Platform) -> Result<Outcome> {
        if let Some(error) = problems.iter().find(|problem| problem.is_fatal()) {
            return Ok(Outcome::Invalid(error.clone()));
        }
        if let Some(reason) = self.unsupported_setting(script) {
            return Ok(Outcome::Bytecode { reason: reason.into(), line: 1 });
        }
        let unit = match compile(script, platform, &self.options(script))? {
            Ok(unit) => unit,
            Err(diagnostics) => {
                let first = diagnostics.first().context("the compiler failed and gave no reason")?;
                let line = LineIndex::new(&script.text).line(first.span.unwrap_or_default().start);
                return Ok(Outcome::Bytecode { reason: first.message.clone(), line });
            }
        };
        let skeleton = [(script.name.as_str(), unit.skeleton.as_slice())];
        let raised_anyway =
            if problems.is_empty() { Vec::new() } else { self.inspector.check(&skeleton)?.remove(0) };
        let (early_warnings, late_warnings) = warnings_to_replay(problems, raised_anyway);
        let functions = unit.functions.into_iter().map(|it| Function {
            name: it.name,
            line: it.line,
            end_line: it.end_line,
            bytecode_reason: it.bytecode_reason,
        });
        let cache = &self.context.toolchain.cache;
        let store = |(heat, cpp): (Heat, String)| {
            let text = cache.store_text(php_aot_compiler::with_exact_lines(&cpp).as_bytes())?;
            Ok(Code { text, size: cpp.len(), heat })
        };
        Ok(Outcome::Native(Native {
            key: php_aot_compiler::key(&script.name, &script.text),
            symbol: unit.symbol,
            cpp: unit.cpp.into_iter().map(store).collect::<Result<_>>()?,
            skeleton: cache.store_text(&unit.skeleton)?,
            functions: functions.collect(),
            early_warnings,
            late_warnings,
        }))
    }

    /// Why Zend would read the file otherwise than our parser does.
    fn unsupported_setting(&self, script: &Script) -> Option<&'static str> {
        if self.settings.switch("zend.multibyte") == Some(true) {
            return Some("zend.multibyte is on");
        }
        let allows_short_tags = self.settings.switch("short_open_tag") != Some(false);
        (allows_short_tags && php_aot_syntax::has_short_open_tag(&script.text))
            .then_some("the short open tag `<?`")
    }

    fn show_problems(&self, units: &[Unit]) -> Result<()> {
        let reporter = self.context.reporter;
        let mut errors = 0;
        for Unit { script, outcome } in units {
            match outcome {
                Outcome::Invalid(error) if script.is_required => {
                    errors += 1;
                    let mut diagnostic = Diagnostic::error(String::from_utf8_lossy(&error.message));
                    if error.is_too_deep() {
                        diagnostic =
                            diagnostic.with_help("the code is nested too deeply for PHP; split it up");
                    }
                    reporter.problem(&on_line(script, error.line, diagnostic));
                }
                Outcome::Invalid(error) => {
                    let why = String::from_utf8_lossy(&error.message);
                    reporter.detail("Skipping", &format!("{}:{}: {why}", script.name, error.line));
                }
                Outcome::Bytecode { reason, line } => {
                    reporter.warn(&format!("{}:{line}: the file stays bytecode: {reason}", script.name));
                }
                Outcome::Native(_) => {}
            }
        }
        match errors {
            0 => Ok(()),
            1 => Err(Failure::new("could not compile the program, because of the error above").into()),
            _ => Err(Failure::new(format!(
                "could not compile the program, because of the {errors} errors above"
            ))
            .into()),
        }
    }
}

/// Runs the compiler. If it panics, the error names the file that made it.
pub fn compile(
    script: &Script,
    platform: &Platform,
    options: &Options,
) -> Result<Result<php_aot_compiler::Unit, Vec<Diagnostic>>> {
    catch_unwind(AssertUnwindSafe(|| {
        php_aot_compiler::compile(&script.name, &script.text, platform, options)
    }))
    .map_err(|_| Failure::new(format!("the compiler crashed on {}", script.name)).with_hint(OUR_FAULT).into())
}

fn warnings_to_replay(
    original: Vec<ZendProblem>,
    mut raised_anyway: Vec<ZendProblem>,
) -> (Vec<ZendProblem>, Vec<ZendProblem>) {
    let (mut early, mut late, mut is_late) = (Vec::new(), Vec::new(), false);
    for warning in original {
        match raised_anyway.iter().position(|other| *other == warning) {
            Some(index) => {
                raised_anyway.remove(index);
                is_late = true;
            }
            None if is_late => late.push(warning),
            None => early.push(warning),
        }
    }
    (early, late)
}

/// Zend gives only a line, so all of its code is marked.
fn on_line(script: &Script, line: u32, diagnostic: Diagnostic) -> SourceProblem {
    let whole = LineIndex::new(&script.text).span_of_line(line);
    let code = script.text[whole.range()].trim_ascii_start();
    let start = whole.end - code.len() as u32;
    let span = if code.is_empty() {
        Span::new(whole.start, whole.start)
    } else {
        Span::new(start, start + code.trim_ascii_end().len() as u32)
    };
    SourceProblem { diagnostic: diagnostic.at(span), path: script.path.clone(), source: script.text.to_vec() }
}
