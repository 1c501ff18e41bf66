//! Which values are still needed at each point.

use std::collections::BTreeSet;

use crate::{Block, Cfg, Function, Table, Value};

#[derive(Default)]
pub struct Liveness {
    at_entry: Table<Block, BTreeSet<Value>>,
}

impl Liveness {
    pub fn of(function: &Function, cfg: &Cfg) -> Self {
        let mut this = Self { at_entry: function.blocks.parallel(BTreeSet::new()) };
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &block in cfg.order.iter().rev() {
                let mut live = this.before(function, block, 0);
                live.retain(|value| !function.blocks[block].parameters.contains(value));
                changed |= live != this.at_entry[block];
                this.at_entry[block] = live;
            }
        }
        this
    }

    /// Those that are needed from the instruction at `index` on. Literals are left out.
    pub fn before(&self, function: &Function, block: Block, index: usize) -> BTreeSet<Value> {
        let data = &function.blocks[block];
        let successors = data.terminator.successors().into_iter().chain(data.handler);
        let mut live: BTreeSet<_> = successors.flat_map(|it| &self.at_entry[it]).copied().collect();
        live.extend(data.terminator.operands());
        for instruction in data.instructions[index..].iter().rev() {
            instruction.result.inspect(|result| _ = live.remove(result));
            live.extend(&instruction.operands);
        }
        live.retain(|&value| function.values[value].literal.is_none());
        live
    }
}
