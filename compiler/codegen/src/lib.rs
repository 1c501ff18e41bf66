//! The two outputs of a file: C++ for its bodies, and a skeleton that tells Zend of its declarations.

mod calls;
mod cleanup;
mod control;
mod function;
mod generators;
mod instructions;
mod literals;
mod locals;
mod operators;
mod parts;
mod shortcut_body;
mod shortcuts;
mod skeleton;
mod text;
mod unit;
mod values;
mod variables;

use php_aot_diagnostics::LineIndex;
use php_aot_ir::Function;
use php_aot_semantic::Outline;
use php_aot_semantic::outline::{BodyId, BodyKind};

pub use skeleton::skeleton;
pub use unit::{cpp, symbol};

/// The size of the runtime's table of lines.
pub const MAX_LINES: u32 = 1 << 22;

pub struct File<'a> {
    /// Tells the file from every other in a program.
    pub key: u64,
    pub path: &'a str,
    pub source: &'a [u8],
    pub lines: &'a LineIndex,
    pub outline: &'a Outline<'a>,
    /// One for each of the outline's bodies. `None` stays bytecode.
    pub functions: &'a [Option<Function>],
}

impl File<'_> {
    /// Whether the body is native, needs nothing in its frame but its parameters, and returns a value.
    fn takes_direct_calls(&self, body: BodyId) -> bool {
        let (Some(function), Some(syntax)) = (&self.functions[body], self.outline.bodies[body].function)
        else {
            return false;
        };
        let is_variadic = syntax.parameters.iter().any(|parameter| parameter.variadic);
        let has_full_frame = is_variadic || function.is_generator || function.has_dynamic_scope;
        !(has_full_frame || syntax.returns_reference || self.outline.bodies[body].is_deprecated())
    }

    fn needs_object(&self, body: BodyId) -> bool {
        let body = &self.outline.bodies[body];
        body.kind == BodyKind::Method && body.function.is_some_and(|it| !it.modifiers.is_static)
    }
}
