//! The intermediate form: a control-flow graph of typed values, with ownership made explicit.
//!
//! Three ideas carry it.
//!
//! - **Versions.** Each change to a PHP variable defines a new value whose *home* is that variable. A version
//!   that is an integer, a float or a boolean lives unboxed. Any other lives in its variable's slot, so it is
//!   only used while it is the current one.
//! - **Ownership.** An instruction borrows or consumes each operand, and its result is borrowed or owned.
//!   Every owned value is consumed exactly once on each path.
//! - **Exceptions** have no edges of their own. An instruction that throws releases what is owned and goes to
//!   its block's handler, which a [`Terminator::Try`] has named before.

pub mod attempt;
mod builder;
mod cfg;
mod effects;
mod function;
pub mod helper;
mod instruction;
mod liveness;
mod observations;
mod ownership;
mod text;
mod tiers;
mod verify;

pub use builder::Builder;
pub use cfg::Cfg;
pub use function::{
    Block, BlockData, Function, Literal, Shape, Table, Value, ValueData, Variable, VariableData,
};
pub use instruction::{Change, Instruction, Op, Operator, Site, Terminator};
pub use liveness::Liveness;
pub use observations::{Observations, Point};
pub use ownership::Ownership;
pub use tiers::{Checkpoint, Footprint, Prospect, Tier};
pub use verify::verify;
