//! A function's faster versions, and what they are guessed from.

use php_aot_semantic::Type;
use php_aot_semantic::outline::BodyId;
use php_aot_syntax::ast::Bytes;

use crate::{Block, Value, Variable};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tier {
    /// It does whatever the PHP code may ask for.
    #[default]
    General,
    /// It takes the common cases. For another it gives up, and the general version goes on from the last checkpoint.
    /// Its values and blocks have the numbers that they have there.
    Optimistic,
    /// It has no frame, and borrows its arguments. It gives up only before it has had an effect, and frees what it has
    /// made, so that its caller can make the real call.
    Shortcut { footprint: Footprint, is_recursive: bool },
}

/// What a shortcut may do besides reading.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Footprint {
    None,
    MakesArrays,
    /// No more than one. Freeing two could swap the numbers that the next objects get.
    MakesObject,
    /// It is a constructor that only sets properties of its object, and stores that nowhere.
    Initializes,
    Writes,
}

impl Tier {
    pub fn is_shortcut(self) -> bool {
        self.footprint().is_some()
    }

    pub fn footprint(self) -> Option<Footprint> {
        if let Self::Shortcut { footprint, .. } = self { Some(footprint) } else { None }
    }
}

/// A place in the general version, where the optimistic one can hand over to it.
#[derive(Clone, Debug)]
pub struct Checkpoint {
    pub block: Block,
    pub index: usize,
    /// What the general version needs there. The checkpoint's instruction has an operand for each.
    pub values: Vec<Value>,
    pub owned: Vec<Value>,
    /// At the head of a loop the general version hands back, if its values have the types of those operands.
    pub is_loop_head: bool,
    /// These must then hold nothing counted. Neither version reads them before it assigns to them.
    pub uncounted: Vec<Variable>,
}

#[derive(Clone, Debug)]
pub struct Prospect {
    /// The file's functions that the callee may be.
    pub bodies: Vec<BodyId>,
    /// Whether it is sure to be the first of those.
    pub is_certain: bool,
    /// The built-in function that it may be, in lower case.
    pub builtin: Option<Bytes>,
    /// For each argument that one of them has a parameter for.
    pub by_reference: Vec<bool>,
    pub returns: Type,
}
