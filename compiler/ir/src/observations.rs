//! What a training run has seen of a function's general version.

use std::collections::{BTreeMap, BTreeSet};

use php_aot_semantic::Type;
use serde::{Deserialize, Serialize};

use crate::{Block, Value};

/// Blocks and values go by their numbers. Those of another compiler would be wrong guesses, and no worse.
#[derive(Clone, Debug, Default, Hash, Serialize, Deserialize)]
pub struct Observations {
    /// The binary logarithm of the most runs that a block has had.
    pub heat: u32,
    blocks: BTreeSet<usize>,
    /// The tags of each value.
    types: BTreeMap<usize, u32>,
}

/// A block or a value, as the running program reports it.
#[derive(Clone, Copy)]
pub struct Point(pub usize);

impl Point {
    pub fn of_block(block: Block) -> Self {
        Self(2 * usize::from(block))
    }

    pub fn of_value(value: Value) -> Self {
        Self(2 * usize::from(value) + 1)
    }
}

impl Observations {
    pub fn add(&mut self, Point(point): Point, tags: u32, count: u64) {
        if point % 2 == 0 {
            self.blocks.insert(point / 2);
            self.heat = self.heat.max(count.checked_ilog2().unwrap_or(0));
        } else {
            *self.types.entry(point / 2).or_default() |= tags;
        }
    }

    pub fn has_run(&self, block: Block) -> bool {
        self.blocks.contains(&block.into())
    }

    pub fn ty(&self, value: Value) -> Option<Type> {
        self.types.get(&value.into()).map(|&tags| Type::of_tags(tags) & Type::ANY).filter(|ty| !ty.is_never())
    }
}
