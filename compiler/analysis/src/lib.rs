//! Finds what is sure to go wrong in a file, given what the whole program declares.
//!
//! Each file is first reduced to its [`Declarations`], which can be stored. Those of all files make the [`Symbols`]
//! that [`check`] holds one file against, so an edit inside a body outdates only that file. Nothing here does I/O.

mod checker;
mod collect;
mod declarations;
pub mod editing;
mod extensions;
mod locals;
mod probes;
pub mod promises;
mod symbols;
mod types;

use php_aot_diagnostics::Diagnostic;

pub use checker::check;
pub use declarations::Declarations;
pub use symbols::Symbols;

#[derive(Clone)]
pub struct Finding {
    /// The kind of problem, such as `unknown-function`.
    pub code: &'static str,
    pub diagnostic: Diagnostic,
}

/// What may be there when the code runs, beyond the [`Symbols`].
#[derive(Clone, Copy, Default)]
pub struct Surroundings {
    /// Some packages that the code can use are not installed.
    pub has_optional_packages: bool,
    /// The code runs among the classes of an application that is not known.
    pub is_library: bool,
    /// That application may load a framework's global functions and constants.
    pub may_be_in_framework: bool,
}

/// Bytes that are not UTF-8 all become one character, which can only make more names known.
fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into()
}

/// The namespace of a full name, and the rest.
fn split_name(name: &str) -> (&str, &str) {
    name.rsplit_once('\\').unwrap_or(("", name))
}

/// A name as it is compared when its namespace is not known.
fn bare_name(name: &str) -> String {
    split_name(name).1.to_ascii_lowercase()
}
