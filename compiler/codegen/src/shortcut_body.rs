//! The C++ of a shortcut. It shares the caches of its function, and every value in it is borrowed.

use php_aot_ir::helper::{self, Helper};
use php_aot_ir::{Block, Change, Function, Instruction, Op, Operator, Table, Terminator, Value};
use php_aot_semantic::outline::BodyId;
use php_aot_syntax::ast::BinaryOperator;

use crate::File;
use crate::function::Emitter;
use crate::shortcuts::{Role, role};
use crate::unit::function_name;
use crate::values::{Form, mask};

pub fn shortcut_name(file: &File, body: BodyId) -> String {
    format!("shortcut_{}", function_name(file, body))
}

impl Emitter<'_> {
    pub fn shortcut_signature(&self) -> String {
        let parameters = self.function.variables.keys().take(self.function.parameter_count);
        let parameters: String = parameters.map(|it| format!(", Value {}", self.slot(it))).collect();
        format!("static inline Value {}(void* self{parameters})", shortcut_name(self.file, self.body))
    }

    /// `first_sites` has the number of each block's first cache.
    pub fn emit_shortcut(mut self, blocks: &Table<Block, bool>, first_sites: &Table<Block, usize>) -> String {
        let order = self.cfg.order.clone();
        let mut instructions =
            order.iter().filter(|&&it| blocks[it]).flat_map(|&it| &self.function.blocks[it].instructions);
        let makes_calls = instructions.any(|it| matches!(it.op, Op::Call { .. }));
        if makes_calls {
            self.statement("static shortcut::Budget budget;");
            self.statement("if (!shortcut::may_start(budget)) return undefined;");
        }
        let mut is_reached = self.function.blocks.parallel(false);
        is_reached[Function::ENTRY] = true;
        for block in order {
            if is_reached[block] && blocks[block] {
                self.site_count = first_sites[block];
                self.shortcut_block(block);
                self.function.blocks[block]
                    .terminator
                    .successors()
                    .into_iter()
                    .for_each(|it| is_reached[it] = true);
            } else if is_reached[block] {
                self.label(&block.to_string());
                self.function.blocks[block].parameters.iter().for_each(|&parameter| self.declare(parameter));
                self.statement("goto give_up;");
            }
        }
        self.cold_label("give_up");
        self.statement(if makes_calls { "return shortcut::give_up(budget);" } else { "return undefined;" });

        let locals = self.function.variables.keys().skip(self.function.parameter_count);
        let mut declarations: Vec<_> =
            locals.map(|it| format!("Value {} = undefined;", self.slot(it))).collect();
        declarations.push(format!("Site* sites = {};", self.sites_name()));
        self.definition(&self.shortcut_signature(), declarations)
    }

    fn shortcut_block(&mut self, block: Block) {
        let data = &self.function.blocks[block];
        self.label(&block.to_string());
        data.parameters.iter().for_each(|&parameter| self.declare(parameter));
        for (index, instruction) in data.instructions.iter().enumerate() {
            (self.block, self.index) = (block, index);
            self.source_line_is(instruction.line);
            if !self.replace_instruction(instruction) {
                self.instruction(instruction);
            } else if let Some(result) = instruction.result {
                self.declare(result);
            }
        }
        match data.terminator {
            Terminator::Return(value) => {
                let value = self.boxed(value);
                self.statement(format!("return {value};"));
            }
            ref other => self.terminator(other, None),
        }
    }

    /// False if the instruction is the same as in the real function.
    fn replace_instruction(&mut self, instruction: &Instruction) -> bool {
        let operands = &instruction.operands;
        match (instruction.op, instruction.result) {
            (Op::Release, _) => {}
            (Op::Copy, Some(result)) => self.copy_bits(result, operands[0]),
            (Op::Define(variable, Change::Assign | Change::Bind), Some(result)) => {
                self.copy_bits(result, operands[1]);
                self.store_if_pinned(variable, result);
            }
            (Op::Define(variable, Change::Update(operator)), Some(result)) => {
                self.try_binary(operator.arithmetic(), instruction, result);
                self.store_if_pinned(variable, result);
            }
            (Op::Binary(operator), Some(result)) => self.try_binary(operator, instruction, result),
            (Op::Read { quiet: false, .. }, Some(result)) => {
                let stored = self.boxed(operands[0]);
                self.set_or_give_up(result, &stored);
            }
            (Op::VerifyReturn(accepted), Some(result)) => {
                let call = format!(
                    "shortcut::accepted({}, {}, {})",
                    self.boxed(operands[0]),
                    mask(accepted),
                    self.new_site()
                );
                self.set_or_give_up(result, &call);
            }
            (Op::Call { target: Some(target), .. }, Some(result)) => {
                let call = self.shortcut_call(target, "self", &operands[1..]);
                self.set_or_give_up(result, &call);
            }
            (Op::Helper(called), result) => return self.replace_helper(called, operands, result),
            _ => return false,
        }
        true
    }

    fn replace_helper(&mut self, called: &Helper, operands: &[Value], result: Option<Value>) -> bool {
        match (role(called), result) {
            (Some(Role::Reader), Some(result)) => {
                let call = format!("shortcut::{}", self.helper_call(called, operands));
                self.set_or_give_up(result, &call);
            }
            (Some(Role::Receiver), _) => {
                let index: usize = self.plain(operands[0]).parse().expect("a position is a literal");
                let parameter = self.slot(index.into());
                if let Some(&default) = operands.get(2) {
                    let default = self.boxed(default);
                    self.statement(format!("if (!{parameter}) {parameter} = {default};"));
                }
                let (accepted, site) = (self.plain(operands[1]), self.new_site());
                self.statement(format!(
                    "if (!shortcut::accepted({parameter}, {accepted}, {site})) goto give_up;"
                ));
            }
            // This keeps the count of the sites.
            (Some(Role::Lookup), _) => _ = self.helper_call(called, operands),
            (_, Some(result)) if called == helper::THIS_OBJECT => {
                self.set(result, Form::Boxed.code("value_of(static_cast<zend_object*>(self))"));
            }
            _ => return false,
        }
        true
    }

    fn try_binary(&mut self, operator: BinaryOperator, instruction: &Instruction, result: Value) {
        use BinaryOperator as B;
        let operands = [instruction.operands[0], instruction.operands[1]];
        let is_silent = !self.function.can_throw(instruction);
        if is_silent && let Some(code) = self.on_machine_values(operator, operands, result) {
            return self.set(result, code);
        }
        let ([left, right], name) = (operands.map(|it| self.typed(it)), Operator::Binary(operator).name());
        let call = match operator {
            B::Identical | B::NotIdentical => return self.binary(operator, operands, result, false),
            B::Equal | B::NotEqual | B::Less | B::LessOrEqual => {
                format!("shortcut::compare(Comparison::{name}, {left}, {right})")
            }
            _ => format!("shortcut::calculate(Operator::{name}, {left}, {right})"),
        };
        self.set_or_give_up(result, &call);
    }

    fn set_or_give_up(&mut self, result: Value, code: &str) {
        self.statement(format!("if (!(boxed = {code})) goto give_up;"));
        self.set(result, Form::Boxed.code("boxed"));
    }

    /// Missing arguments are passed as undefined.
    pub fn shortcut_call(&mut self, target: BodyId, object: &str, arguments: &[Value]) -> String {
        let count = self.file.functions[target].as_ref().map_or(0, |it| it.parameter_count);
        let mut passed: Vec<_> = arguments.iter().map(|&argument| self.boxed(argument)).collect();
        passed.resize(count, "undefined".into());
        passed.insert(0, object.into());
        format!("{}({})", shortcut_name(self.file, target), passed.join(", "))
    }
}
