//! Generators. The C++ function returns at each `yield`, so what it still needs waits in the frame.

use php_aot_ir::{Cfg, Function, Liveness, Shape};

use crate::emitter::Emitter;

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
    liveness: Liveness,
}

impl Suspensions {
    pub fn of(function: &Function, cfg: &Cfg) -> Self {
        let mut this = Self::default();
        this.switch_to(function, cfg);
        this
    }

    /// The suspensions of all versions are numbered together.
    pub fn switch_to(&mut self, function: &Function, cfg: &Cfg) {
        if function.is_generator {
            self.liveness = Liveness::of(function, cfg);
        }
    }

    /// The statement that goes on where the generator left off.
    pub fn dispatch(&self, has_finally: bool) -> String {
        let cases: String = (1..=self.count).map(|it| format!("    case {it}: goto resume{it};\n")).collect();
        if cases.is_empty() {
            cases
        } else {
            format!("    switch (resumption(frame, temporaries, {has_finally})) {{\n{cases}    }}\n")
        }
    }
}

impl Emitter<'_> {
    pub fn temporaries_declaration(&self) -> Option<String> {
        let position = self.slots.in_frame.len() + self.suspensions.spill_count;
        self.function.is_generator.then(|| format!("Slot* temporaries = &slot(frame, {position});"))
    }

    /// Returns through `helper` at the current instruction, and goes on after it when resumed.
    pub fn suspend(&mut self, helper: &str) {
        // In this order Zend frees the slots of a dropped generator, and open calls leave the VM's stack.
        let mut live = self.in_zends_order(&self.owned);
        let needed = self.suspensions.liveness.before(self.function, self.block, self.index);
        live.extend(
            needed.into_iter().filter(|&it| self.function.has_own_storage(it) && !self.owned.contains(&it)),
        );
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
        self.statement(format!("return {helper}(frame, temporaries, {number});"));
        self.label(&format!("resume{number}"));
        spills.iter().rev().for_each(|rest| self.statement(format!("restore{rest}")));
        self.forget_line();
    }
}
