//! Generators. The C++ function returns at each `yield`, so what it still needs waits in the frame.

use std::collections::BTreeSet;

use php_aot_ir::{Block, Cfg, Function, Shape, Table, Value};

use crate::function::Emitter;

/// As `generators.h` lays a value out.
fn slots_of(shape: Shape) -> usize {
    match shape {
        Shape::Callee => 3,
        Shape::OpenCall => 5,
        _ => 1,
    }
}

#[derive(Default)]
pub struct Suspensions {
    count: usize,
    /// How many slots after the variables hold other values.
    pub spill_count: usize,
    live_at_entry: Table<Block, BTreeSet<Value>>,
}

impl Suspensions {
    pub fn of(function: &Function, cfg: &Cfg) -> Self {
        let mut this = Self { live_at_entry: function.blocks.parallel(BTreeSet::new()), ..Self::default() };
        let mut changed = function.is_generator;
        while std::mem::take(&mut changed) {
            for &block in cfg.order.iter().rev() {
                let mut live = this.live_before(function, block, 0);
                live.retain(|value| !function.blocks[block].parameters.contains(value));
                changed |= live != this.live_at_entry[block];
                this.live_at_entry[block] = live;
            }
        }
        this
    }

    /// The locals that are needed from the instruction at `index` on.
    fn live_before(&self, function: &Function, block: Block, index: usize) -> BTreeSet<Value> {
        let data = &function.blocks[block];
        let successors = data.terminator.successors().into_iter().chain(data.handler);
        let mut live: BTreeSet<_> = successors.flat_map(|it| &self.live_at_entry[it]).copied().collect();
        live.extend(data.terminator.operands());
        for instruction in data.instructions[index..].iter().rev() {
            instruction.result.inspect(|result| _ = live.remove(result));
            live.extend(&instruction.operands);
        }
        live.retain(|&value| function.has_own_storage(value));
        live
    }

    /// The statement that goes on where the generator left off.
    pub fn dispatch(&self) -> String {
        let cases: String = (1..=self.count).map(|it| format!("    case {it}: goto resume{it};\n")).collect();
        if cases.is_empty() { cases } else { format!("    switch (resumption(frame)) {{\n{cases}    }}\n") }
    }
}

impl Emitter<'_> {
    /// Returns through `helper` at the current instruction, and goes on after it when resumed.
    pub fn suspend(&mut self, helper: &str) {
        // In this order Zend frees the slots of a dropped generator, and open calls leave the VM's stack.
        let mut live = self.in_zends_order(&self.owned);
        let needed = self.suspensions.live_before(self.function, self.block, self.index);
        live.extend(needed.into_iter().filter(|value| !self.owned.contains(value)));
        let (mut used, mut spills) = (0, Vec::new());
        for value in live {
            let shape = self.function.values[value].shape;
            let is_borrowed =
                shape == Shape::Php && !self.function.is_unboxed(value) && !self.owned.contains(&value);
            let kind = if is_borrowed { "_borrowed" } else { "" };
            spills.push(format!(
                "{kind}(frame, {}, {});",
                self.slots.in_frame.len() + used,
                self.name(value)
            ));
            used += slots_of(shape);
        }
        self.suspensions.spill_count = self.suspensions.spill_count.max(used);
        self.suspensions.count += 1;

        let number = self.suspensions.count;
        spills.iter().for_each(|rest| self.statement(format!("spill{rest}")));
        self.statement(format!("return {helper}(frame, {number});"));
        self.label(&format!("resume{number}"));
        spills.iter().rev().for_each(|rest| self.statement(format!("restore{rest}")));
        self.forget_line();
    }
}
