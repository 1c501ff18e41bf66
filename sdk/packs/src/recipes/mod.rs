//! How each part of a pack is built.

mod libraries;
mod php;

pub(crate) use libraries::build_library;
pub(crate) use php::PhpSource;
