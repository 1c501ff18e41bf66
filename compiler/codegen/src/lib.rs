//! The two outputs of a file: C++ for its bodies, and a skeleton that tells Zend of its declarations.

mod attempts;
mod calls;
mod cleanup;
mod control;
mod debugging;
mod emitter;
mod function;
mod generators;
mod handover;
mod instructions;
mod literals;
mod locals;
mod operators;
mod parts;
mod shortcuts;
mod skeleton;
mod stubs;
mod text;
mod unit;
mod values;
mod variables;

use php_aot_diagnostics::LineIndex;
use php_aot_ir::Function;
use php_aot_semantic::Outline;

pub use debugging::with_exact_lines;
pub use skeleton::skeleton;
pub use unit::{Heat, cpp, definition, symbol};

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
    /// The shortcut or the optimistic version of each, if it has one.
    pub fast_versions: &'a [Option<Function>],
    pub heats: &'a [Heat],
}
