//! Writes the blocks of one version of a function.

use std::collections::HashSet;

use php_aot_ir::{Block, Cfg, Function, Instruction, Op, Ownership, Table, Tier, Value};
use php_aot_semantic::outline::BodyId;

use crate::File;
use crate::cleanup::{Cleanups, weightless_callees};
use crate::generators::Suspensions;
use crate::handover::Handovers;
use crate::literals::Literals;
use crate::locals::Locals;
use crate::variables::Slots;

pub struct Emitter<'a> {
    pub file: &'a File<'a>,
    pub body: BodyId,
    /// The version that is being written.
    pub function: &'a Function,
    pub general: &'a Function,
    pub literals: &'a mut Literals,
    pub cfg: Cfg,
    pub ownership: Ownership,
    pub slots: Slots,
    pub cleanups: Cleanups,
    pub weightless: HashSet<Value>,
    pub handovers: Handovers<'a>,
    pub suspensions: Suspensions,
    pub locals: Locals,
    /// The most arguments that a call has.
    pub call_slots: Option<usize>,
    /// The current block and instruction, and what is owned at that point.
    pub block: Block,
    pub index: usize,
    pub owned: Vec<Value>,
    /// The line that the frame is known to name, here and where each block ends.
    pub frame_line: Option<u32>,
    frame_line_after: Table<Block, Option<u32>>,
    source_line: u32,
    pub code: String,
}

impl<'a> Emitter<'a> {
    pub fn new(file: &'a File, body: BodyId, function: &'a Function, literals: &'a mut Literals) -> Self {
        let (cfg, general) = (Cfg::of(function), file.functions[body].as_ref().unwrap_or(function));
        Self {
            file,
            body,
            function,
            general,
            literals,
            ownership: Ownership::of(function, &cfg),
            slots: Slots::of(if function.tier.is_shortcut() { function } else { general }),
            cleanups: Cleanups::default(),
            weightless: weightless_callees(function),
            handovers: Handovers::of(function),
            suspensions: Suspensions::of(function, &cfg),
            cfg,
            locals: Locals::default(),
            call_slots: None,
            block: Function::ENTRY,
            index: 0,
            owned: Vec::new(),
            frame_line: None,
            frame_line_after: function.blocks.parallel(None),
            source_line: 0,
            code: String::new(),
        }
    }

    /// Goes on with another version, in the same C++ function.
    pub fn switch_to(&mut self, function: &'a Function) {
        (self.function, self.cfg) = (function, Cfg::of(function));
        (self.ownership, self.weightless) =
            (Ownership::of(function, &self.cfg), weightless_callees(function));
        self.suspensions.switch_to(function, &self.cfg);
        (self.frame_line, self.frame_line_after) = (None, function.blocks.parallel(None));
    }

    pub fn emit_blocks(&mut self) {
        let order = self.cfg.order.clone();
        for (position, &block) in order.iter().enumerate() {
            self.emit_block(block, order.get(position + 1).copied());
        }
        self.emit_cleanups();
    }

    fn emit_block(&mut self, block: Block, next: Option<Block>) {
        let data = &self.function.blocks[block];
        (self.block, self.index) = (block, 0);
        self.owned = self.ownership.at_entry[block].clone();
        if block != Function::ENTRY {
            let mut lines = self.cfg.predecessors[block].iter().map(|&from| self.frame_line_after[from]);
            self.frame_line = lines.next().flatten().filter(|&first| lines.all(|line| line == Some(first)));
            self.label(&self.label_of(block));
        }
        data.parameters.iter().for_each(|&parameter| self.declare(parameter));
        self.enter_for_handovers();
        for instruction in &data.instructions {
            self.take_over();
            self.emit_instruction(instruction);
            self.index += 1;
        }
        self.take_over();
        self.terminator(&data.terminator, next);
        self.leave_for_handovers();
        self.frame_line_after[block] = self.frame_line;
    }

    fn emit_instruction(&mut self, instruction: &'a Instruction) {
        self.source_line_is(instruction.line);
        instruction.result.inspect(|&result| self.declare(result));
        if let Op::Checkpoint(_) = instruction.op {
            self.pass_checkpoint(instruction);
        } else if instruction.may_give_up() {
            self.attempt(instruction);
            Ownership::before(instruction, &mut self.owned);
        } else {
            Ownership::before(instruction, &mut self.owned);
            self.instruction(instruction);
        }
        Ownership::after(self.function, instruction, &mut self.owned);
    }

    /// What keeps the labels of an optimistic version apart from those of the general one.
    pub fn prefix(&self) -> &'static str {
        if self.function.tier == Tier::Optimistic { "fast_" } else { "" }
    }

    pub fn label_of(&self, block: Block) -> String {
        format!("{}{block}", self.prefix())
    }

    pub fn statement(&mut self, statement: impl AsRef<str>) {
        self.code.extend(["    ", statement.as_ref(), "\n"]);
    }

    pub fn label(&mut self, name: &str) {
        self.code.extend([name, ":\n"]);
    }

    pub fn cold_label(&mut self, name: &str) {
        self.code.extend([name, ": COLD_PATH;\n"]);
    }

    fn source_line_is(&mut self, line: u32) {
        if line > 0 && std::mem::replace(&mut self.source_line, line) != line {
            self.code += &format!("#line {line}\n");
        }
    }

    /// Makes the frame name the current line, as warnings and traces need.
    pub fn publish_line(&mut self) {
        if self.frame_line.replace(self.source_line) != Some(self.source_line) {
            self.statement(format!("at_line(frame, {});", self.source_line));
        }
    }

    /// Emits a call whose callee is told that its result is not wanted.
    pub fn without_result(&mut self, call: impl FnOnce(&mut Self)) {
        self.statement(format!("at_line_without_result(frame, {});", self.source_line));
        self.frame_line = Some(self.source_line);
        call(self);
        self.forget_line();
    }

    pub fn forget_line(&mut self) {
        self.frame_line = None;
    }
}
