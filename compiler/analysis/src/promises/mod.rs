//! Verifies what attributes, doc tags and the manifest say of functions, along the call graph.
//!
//! Only the files that a marked function leads to are read. Each rule is one search of that graph.

mod colors;
mod graph;
mod immutable;
mod inspections;
mod loops;
mod marks;
mod routine;
mod throwing;

use std::collections::BTreeMap;

use php_aot_diagnostics::Span;

use self::graph::Graph;
pub use self::marks::may_have_marks;
use crate::{Declarations, Finding, Symbols};

/// A position in [`Program::files`].
pub type FileId = usize;

pub struct Program<'a> {
    pub symbols: &'a Symbols<'a>,
    pub files: Vec<&'a Declarations>,
    /// The files before this one are being checked. Only they get findings.
    pub first_unchecked: FileId,
    pub read: &'a dyn Fn(FileId) -> Option<Vec<u8>>,
    /// The patterns of the functions that have each color.
    pub colors: &'a BTreeMap<String, Vec<String>>,
    /// The colors that each one must not reach.
    pub forbidden: &'a BTreeMap<String, Vec<String>>,
}

#[derive(Default)]
pub struct Verdict {
    pub findings: Vec<(FileId, Finding)>,
    /// The functions that are inspected for boxed values, which only the optimizer can see.
    pub to_optimize: Vec<Inspected>,
}

pub struct Inspected {
    pub file: FileId,
    pub span: Span,
    /// Why it is inspected.
    pub reason: String,
}

pub fn verify(program: &Program) -> Verdict {
    let graph = Graph::of(program);
    let mut verdict = inspections::inspect(&graph);
    verdict.findings.extend(graph.mistakes());
    verdict.findings.extend(colors::forbidden_chains(&graph));
    verdict.findings.extend(throwing::escapes(&graph));
    verdict.findings.extend(immutable::changes(&graph));
    verdict.findings.retain(|(file, _)| *file < program.first_unchecked);
    verdict
}
