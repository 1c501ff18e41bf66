//! The PHP and the C++ compiler that programs are built with, and the cache of what they make.
//! Nothing here knows about projects or about PHP's syntax.

mod cache;
mod cxx;
mod inspector;
mod interpreter;
mod library;
mod link;
mod pack;
mod runtime;
mod sources;
mod system;
mod tuning;

pub use cache::{Bucket, Cache, Key, Stamp};
pub use cxx::{Cxx, Mode, Rejected, run_compiler};
pub use inspector::{Inspector, ZendProblem};
pub use interpreter::Interpreter;
pub use link::Link;
pub use pack::{Choice, Extension, Linkage, Pack, choose_series};
pub use runtime::{Branches, Toolchain};
