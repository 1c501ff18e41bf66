//! One PHP file to its C++ and its skeleton: the stages of the compiler, in order.

pub mod explaining;

use std::collections::BTreeMap;

use php_aot_codegen::{File, MAX_LINES};
pub use php_aot_codegen::{Heat, with_exact_lines};
use php_aot_diagnostics::{Diagnostic, LineIndex};
use php_aot_ir::Function;
pub use php_aot_ir::{Observations, Point};
pub use php_aot_semantic::Platform;
use php_aot_semantic::outline::Body;
use php_aot_semantic::{Evaluator, Outline};
use rayon::prelude::*;

#[derive(Clone, Copy, Default, Hash)]
pub struct Options<'a> {
    pub emit_ir: bool,
    pub aim: Aim<'a>,
    /// Of the functions that get no fast version.
    pub heat: Heat,
    /// Those that are cold in any case, by the offsets of their `function` keywords, in order.
    pub cold_functions: &'a [u32],
    /// The source is the code of an `eval`, with `<?php ` before it.
    pub is_evaluated: bool,
    /// Otherwise stubs keep their PHP bodies.
    pub calls_native_code: bool,
}

#[derive(Clone, Copy, Default, Hash)]
pub enum Aim<'a> {
    /// As little C++ as will do.
    #[default]
    Size,
    /// The same, and it reports what it sees as it runs.
    Training,
    /// Adds faster versions of functions, which is only of use if the C++ is optimized. Training may have seen this very
    /// source.
    Speed(Option<&'a FileObservations>),
}

/// By the number of each function that has run.
pub type FileObservations = BTreeMap<usize, Observations>;

pub struct Unit {
    pub symbol: String,
    pub cpp: BTreeMap<Heat, String>,
    pub skeleton: Vec<u8>,
    pub functions: Vec<FunctionReport>,
    pub ir: Option<String>,
}

pub struct FunctionReport {
    pub name: String,
    pub line: u32,
    pub end_line: u32,
    pub bytecode_reason: Option<String>,
}

/// Fails if the whole file has to stay bytecode. Zend must have accepted the source.
pub fn compile(
    path: &str,
    source: &[u8],
    platform: &Platform,
    options: &Options,
) -> Result<Unit, Vec<Diagnostic>> {
    translate(path, source, platform, options, |file, functions| {
        let versions = file
            .functions
            .iter()
            .zip(file.fast_versions)
            .flat_map(|(general, fast)| general.iter().chain(fast));
        Unit {
            symbol: php_aot_codegen::symbol(file),
            cpp: php_aot_codegen::cpp(file),
            skeleton: php_aot_codegen::skeleton(file),
            functions,
            ir: options.emit_ir.then(|| versions.map(|it| format!("{it}\n")).collect()),
        }
    })
}

/// Takes the file as far as its optimized IR.
fn translate<T>(
    path: &str,
    source: &[u8],
    platform: &Platform,
    options: &Options,
    finish: impl FnOnce(&File, Vec<FunctionReport>) -> T,
) -> Result<T, Vec<Diagnostic>> {
    let lines = LineIndex::new(source);
    if lines.line_count() >= MAX_LINES {
        return Err(vec![Diagnostic::error(format!("the file has {MAX_LINES} lines or more"))]);
    }
    let syntax = php_aot_syntax::parse(source)?;
    let mut outline = Outline { is_evaluated: options.is_evaluated, ..Outline::of(&syntax) };
    // A library's file runs code only to set itself up, and its callers are elsewhere.
    outline.is_script &= options.heat == Heat::Hot;
    let evaluator = Evaluator::new(&outline, platform, source, &lines);
    let lowered = lower_all(&evaluator, options);
    if let Err(refusal) = &lowered[0] {
        return Err(vec![refusal.clone()]);
    }
    let reports = outline.bodies.iter().zip(&lowered);
    let reports = reports.map(|(body, it)| report(&outline, &lines, body, it.as_ref().err())).collect();

    let mut functions: Vec<_> = lowered.into_iter().map(Result::ok).collect();
    functions.par_iter_mut().flatten().for_each(php_aot_optimizer::optimize);
    php_aot_optimizer::empty_undeclared(&outline, &mut functions);
    php_aot_optimizer::place_fields(&outline, &mut functions);
    let key = key(path, source);
    for (body, function) in
        functions.iter_mut().enumerate().filter_map(|(body, it)| Some((body, it.as_mut()?)))
    {
        match options.aim {
            Aim::Training => php_aot_optimizer::observe(function, key, body),
            Aim::Speed(Some(seen)) => function.seen = Some(seen.get(&body).cloned().unwrap_or_default()),
            _ => {}
        }
    }
    let is_cold = cold_bodies(&outline, options.cold_functions);
    let candidates =
        functions.iter().zip(&is_cold).map(|(function, is_cold)| function.as_ref().filter(|_| !is_cold));
    let fast_versions = match options.aim {
        Aim::Speed(_) => php_aot_optimizer::fast_versions(&evaluator, candidates),
        _ => vec![None; functions.len()],
    };
    let heat = |(&is_cold, fast): (_, &Option<_>)| match fast {
        Some(_) => Heat::Hot,
        None if is_cold => Heat::Cold,
        None => options.heat,
    };
    let heats: Vec<_> = is_cold.iter().zip(&fast_versions).map(heat).collect();
    let file = File {
        key,
        path,
        source,
        lines: &lines,
        outline: &outline,
        functions: &functions,
        fast_versions: &fast_versions,
        heats: &heats,
    };
    Ok(finish(&file, reports))
}

/// The functions at these offsets, and all that they declare.
fn cold_bodies(outline: &Outline, offsets: &[u32]) -> Vec<bool> {
    let mut is_cold: Vec<bool> = Vec::new();
    for body in &outline.bodies {
        let is_listed = body.function.is_some_and(|it| offsets.binary_search(&it.keyword.start).is_ok());
        is_cold.push(is_listed || body.parent.is_some_and(|parent| is_cold[parent]));
    }
    is_cold
}

/// What a body declares is part of its text, so it stays bytecode if that body does.
fn lower_all<'a>(file: &'a Evaluator<'a>, options: &Options) -> Vec<Result<Function, Diagnostic>> {
    let mut lowered: Vec<Result<_, Diagnostic>> = Vec::new();
    for body in &file.outline.bodies {
        let inherited = body.parent.and_then(|parent| lowered[parent].as_ref().err().cloned());
        lowered.push(
            inherited.map_or_else(|| php_aot_lowering::lower(file, body, options.calls_native_code), Err),
        );
    }
    lowered
}

fn report(outline: &Outline, lines: &LineIndex, body: &Body, refusal: Option<&Diagnostic>) -> FunctionReport {
    FunctionReport {
        name: outline.display_name(body),
        line: body.function.map_or(1, |it| lines.line(it.keyword.start)),
        end_line: body.function.map_or(lines.line_count(), |it| lines.line(it.span.end - 1)),
        bytecode_reason: refusal.map(|it| it.message.clone()),
    }
}

/// What tells this file, with this text, from every other.
pub fn key(path: &str, source: &[u8]) -> u64 {
    let mut key = [0; 8];
    blake3::Hasher::new().update(path.as_bytes()).update(&[0]).update(source).finalize_xof().fill(&mut key);
    u64::from_le_bytes(key)
}
