//! The PHP and the C++ compiler that programs are built with, and the cache of what they make.
//! Nothing here knows about projects or about PHP's syntax.

mod cache;
mod cxx;
mod inspector;
mod pack;

mod runtime;
mod sources;

use php_aot_support::process;

pub use cache::{Bucket, Cache, Key, Stamp};
pub use cxx::{Cxx, Mode, Rejected};
pub use inspector::{Inspector, ZendProblem};
pub use pack::{Extension, Pack};
pub use runtime::Toolchain;
