//! The order, predecessors and dominators of the blocks that can be reached.

use crate::{Block, Function, Table};

pub struct Cfg {
    /// Reverse postorder, which follows the source where it can.
    pub order: Vec<Block>,
    pub predecessors: Table<Block, Vec<Block>>,
    position: Table<Block, Option<usize>>,
}

impl Cfg {
    pub fn of(function: &Function) -> Self {
        let mut order = Vec::new();
        let mut seen = function.blocks.parallel(false);
        let successors = |block: Block| function.blocks[block].terminator.successors();
        let mut stack = vec![(Function::ENTRY, successors(Function::ENTRY))];
        seen[Function::ENTRY] = true;
        while let Some((block, unvisited)) = stack.last_mut() {
            match unvisited.pop() {
                Some(next) if !std::mem::replace(&mut seen[next], true) => {
                    stack.push((next, successors(next)))
                }
                Some(_) => {}
                None => {
                    order.push(*block);
                    stack.pop();
                }
            }
        }
        order.reverse();

        let mut predecessors = function.blocks.parallel(Vec::new());
        let mut position = function.blocks.parallel(None);
        for (index, &block) in order.iter().enumerate() {
            position[block] = Some(index);
            successors(block).into_iter().for_each(|next| predecessors[next].push(block));
        }
        Self { order, predecessors, position }
    }

    pub fn is_reachable(&self, block: Block) -> bool {
        self.position[block].is_some()
    }

    /// Whether a later block, or the block itself, leads back to it.
    pub fn is_loop_head(&self, block: Block) -> bool {
        self.predecessors[block].iter().any(|&from| self.position[from] >= self.position[block])
    }

    /// The blocks that lie, in the order, between the head of a loop and a jump back to it.
    pub fn in_loops(&self) -> impl Iterator<Item = Block> {
        let mut end = None;
        self.order.iter().copied().filter(move |&block| {
            end = end.max(self.predecessors[block].iter().map(|&from| self.position[from]).max());
            end >= Some(self.position[block])
        })
    }

    /// The immediate dominator of each reachable block, by Cooper, Harvey and Kennedy's iteration.
    /// The entry is its own.
    pub fn dominators(&self) -> Table<Block, Block> {
        let mut dominator = self.position.parallel(Function::ENTRY);
        let mut is_known = self.position.parallel(false);
        is_known[Function::ENTRY] = true;
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &block in &self.order[1..] {
                // From the last to the first, a long chain of `elseif` is climbed once and not once per arm.
                let known = self.predecessors[block].iter().rev().copied().filter(|&it| is_known[it]);
                let common = known.reduce(|mut left, mut right| {
                    while left != right {
                        let later =
                            if self.position[left] > self.position[right] { &mut left } else { &mut right };
                        *later = dominator[*later];
                    }
                    left
                });
                let common = common.expect("a predecessor comes earlier in the order");
                changed |= !is_known[block] || dominator[block] != common;
                (dominator[block], is_known[block]) = (common, true);
            }
        }
        dominator
    }

    /// The blocks that each block immediately dominates.
    pub fn dominator_tree(&self, dominators: &Table<Block, Block>) -> Table<Block, Vec<Block>> {
        let mut children = self.position.parallel(Vec::new());
        self.order[1..].iter().for_each(|&block| children[dominators[block]].push(block));
        children
    }
}
