//! PHP source text to the compiler's own tree. Nothing here knows what a name refers to.

pub mod ast;
pub mod walk;
