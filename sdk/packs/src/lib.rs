//! Static runtime packs: PHP, its extensions and their C libraries, built from source for a target.
//!
//! A pack grows in parts, each of which is built when it is first needed and appears by one rename.
//! [`catalog`] says which parts there are, [`origin`] fetches their source, and [`recipes`] builds them.

mod builder;
pub mod catalog;
mod origin;
mod pack;
mod recipes;
mod series;
mod symbols;
mod target;
mod transfer;
mod workshop;

pub use builder::Builder;
pub use origin::UserSource;
pub use pack::{Licence, PackId, StaticPack};
pub use series::Series;
pub use symbols::Symbols;
pub use target::Target;
pub use transfer::{export, import};
