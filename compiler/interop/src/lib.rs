//! The border between PHP and native code: what a file declares of it, and the source of the adapters on both sides.

pub mod adapters;
mod attribute;
mod export;
pub mod library;
mod stub;
mod text;
mod types;

use php_aot_diagnostics::Diagnostic;
use php_aot_semantic::Outline;
use php_aot_semantic::outline::BodyId;
use php_aot_syntax::ast;

pub use export::{Export, ExportedClass};
pub use stub::{HandleClass, Stub, Wire};
pub use text::{NativeName, quoted};
pub use types::{Declared, Kind, Role};

/// Their names in the namespace `PhpAot`.
pub const ATTRIBUTES: [&str; 2] = ["Native", "Export"];

/// All that one file has marked.
#[derive(Default)]
pub struct Interface {
    pub stubs: Vec<(BodyId, Stub)>,
    pub handles: Vec<HandleClass>,
    pub functions: Vec<Export>,
    pub classes: Vec<ExportedClass>,
    pub stub_problems: Vec<Diagnostic>,
    pub export_problems: Vec<Diagnostic>,
}

/// A test that is quicker than parsing.
pub fn may_have_interface(source: &[u8]) -> bool {
    source.windows(6).any(|word| word.eq_ignore_ascii_case(b"PhpAot"))
}

impl Interface {
    pub fn of(file: &ast::File, source: &[u8]) -> Self {
        let (outline, mut found) = (Outline::of(file), Self::default());
        for (id, body) in outline.bodies.iter().enumerate() {
            let stub = Stub::of(&outline, body).map(|stub| stub.map(|stub| (id, stub)));
            sort(stub, &mut found.stubs, &mut found.stub_problems);
            sort(
                Export::of_function(&outline, body, source),
                &mut found.functions,
                &mut found.export_problems,
            );
        }
        for class in &outline.classes {
            sort(HandleClass::of(class), &mut found.handles, &mut found.stub_problems);
            sort(ExportedClass::of(&outline, class, source), &mut found.classes, &mut found.export_problems);
        }
        found
    }
}

fn sort<T>(outcome: Option<Result<T, Diagnostic>>, accepted: &mut Vec<T>, problems: &mut Vec<Diagnostic>) {
    match outcome {
        Some(Ok(it)) => accepted.push(it),
        Some(Err(problem)) => problems.push(problem),
        None => {}
    }
}

/// The symbol by which a stub's generated code links to its adapter.
pub fn adapter_symbol(file_key: u64, body: BodyId) -> String {
    format!("php_adapter_{file_key:016x}_{body}")
}
