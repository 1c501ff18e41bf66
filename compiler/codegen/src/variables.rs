//! PHP variables. Each has a slot, in the frame or in a C++ local.
//!
//! While a variable's current version is unboxed, its slot may be out of date, but then holds nothing counted.

use php_aot_ir::{Change, Function, Instruction, Operator, Table, Tier, Value, Variable};
use php_aot_semantic::{Constant, ConstantArray, Key, Type};
use php_aot_syntax::ast::BinaryOperator;

use crate::emitter::Emitter;
use crate::text::hint;
use crate::values::{Form, with_type};

pub struct Slots {
    /// The variables that live in the frame, in its order.
    pub in_frame: Vec<Variable>,
    /// All that each variable ever holds.
    pub contents: Table<Variable, Type>,
}

impl Slots {
    pub fn of(function: &Function) -> Self {
        let mut contents = function.variables.parallel(Type::NEVER);
        for version in
            function.instructions().filter_map(|it| it.result).map(|result| &function.values[result])
        {
            if let Some(variable) = version.home {
                contents[variable] = contents[variable] | version.ty;
            }
        }
        let is_in_frame = |&variable: &Variable| {
            function.is_generator
                || function.variables[variable].is_volatile
                || usize::from(variable) < function.parameter_count
        };
        Self { in_frame: function.variables.keys().filter(is_in_frame).collect(), contents }
    }

    fn position(&self, variable: Variable) -> Option<usize> {
        self.in_frame.binary_search(&variable).ok()
    }
}

impl Emitter<'_> {
    pub fn slot(&self, variable: Variable) -> String {
        match &self.function.variables[variable].name {
            Some(name) if name.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'_') => {
                format!("${}", name.escape_ascii())
            }
            name => format!("{variable}{}", hint(name.as_deref().unwrap_or_default())),
        }
    }

    pub fn slot_declarations(&self) -> impl Iterator<Item = String> {
        self.function.variables.keys().map(|variable| match self.slots.position(variable) {
            Some(position) => format!("Slot& {} = slot(frame, {position});", self.slot(variable)),
            None => format!("Slot {}{{undefined}};", self.slot(variable)),
        })
    }

    /// `None` if the frame holds only the parameters.
    pub fn frame_variable_names(&self) -> Option<ConstantArray> {
        let declared = self.slots.in_frame.iter().map(|&it| self.function.variables[it].name.as_ref());
        let all = declared.chain(std::iter::repeat_n(None, self.suspensions.spill_count)).enumerate();
        let names = all.map(|(index, name)| name.cloned().unwrap_or_else(|| format!("#{index}").into()));
        (self.function.is_generator || self.function.has_dynamic_scope)
            .then(|| (0..).map(Key::Int).zip(names.map(Constant::String)).collect())
    }

    /// Returns whether that can run a destructor. A file's variables outlive it.
    pub fn drop_variables(
        &mut self,
        is_file: bool,
        contents: &Table<Variable, Type>,
        returned: &[Variable],
    ) -> bool {
        let mut may_throw = self.function.has_dynamic_scope && !is_file;
        if may_throw {
            self.statement("drop_variables(frame);");
        }
        for (variable, data) in self.function.variables.iter() {
            let contents = contents[variable];
            if !data.is_volatile && contents.may_be(Type::COUNTED) {
                may_throw |= contents.may_be(Type::DESTRUCTIBLE);
                let mut slot = self.slot(variable);
                // No exception comes to an optimistic version's own exit, so its parameters are still set.
                if self.has_own_exit() && usize::from(variable) < self.function.parameter_count {
                    slot = with_type(contents, slot);
                }
                self.statement(match self.file.fast_versions[self.body] {
                    _ if returned.contains(&variable) => format!("drop_returned({slot}, result);"),
                    Some(_) => format!("drop_inline({slot});"),
                    None => format!("drop({slot});"),
                });
            }
        }
        may_throw
    }

    /// Brings the slot up to date with the current version.
    pub fn write_back(&mut self, variable: Variable, version: Value) {
        if self.form(version) != Form::Boxed && !self.function.variables[variable].is_pinned {
            self.store(variable, version);
        }
    }

    /// Keeps a pinned slot up to date with a version that has just been computed.
    pub fn store_if_pinned(&mut self, variable: Variable, version: Value) {
        if self.form(version) != Form::Boxed && self.function.variables[variable].is_pinned {
            self.store(variable, version);
        }
    }

    fn store(&mut self, variable: Variable, value: Value) {
        let value = self.boxed(value);
        self.statement(format!("{} = {value};", self.slot(variable)));
    }

    pub fn define(&mut self, instruction: &Instruction, variable: Variable, change: Change, new: Value) {
        let (old, is_unboxed) = (instruction.operands[0], self.form(new) != Form::Boxed);
        match change {
            Change::Assign | Change::Bind => self.assign(instruction, variable, change, new),
            Change::Update(operator) => self.update(instruction, variable, operator, new),
            Change::Reload if is_unboxed => self.set(new, Form::Boxed.code(self.slot(variable))),
            _ if is_unboxed => self.copy_bits(new, old),
            _ => {}
        }
    }

    fn assign(&mut self, instruction: &Instruction, variable: Variable, change: Change, new: Value) {
        let (old, value) = (self.function.ty(instruction.operands[0]), instruction.operands[1]);
        let is_unboxed = self.form(new) != Form::Boxed;
        if old.may_be(Type::COUNTED) {
            let helper =
                if change == Change::Assign && old.may_be(Type::REFERENCE) { "assign" } else { "replace" };
            let (slot, value) = (self.slot(variable), self.boxed(value));
            let call = match self.function.tier {
                Tier::General => format!("{helper}({slot}, {value})"),
                Tier::Optimistic => format!("{helper}_inline({slot}, {value})"),
                Tier::Shortcut { .. } => format!("reassign({slot}, {value})"),
            };
            self.run(&call, self.function.can_throw(instruction));
        } else if !is_unboxed || self.function.variables[variable].is_pinned {
            self.store(variable, value);
        }
        if is_unboxed {
            self.copy_bits(new, value);
        }
    }

    fn update(&mut self, instruction: &Instruction, variable: Variable, operator: Operator, new: Value) {
        let (old, operand) = (instruction.operands[0], instruction.operands[1]);
        let (data, can_throw) = (&self.function.variables[variable], self.function.can_throw(instruction));
        let is_unboxed = self.form(new) != Form::Boxed;
        let are_numbers = (self.function.ty(old) | self.function.ty(operand)).is(Type::NUMBER);
        if are_numbers && operator.arithmetic() != BinaryOperator::Concat {
            self.binary(operator.arithmetic(), [old, operand], new, can_throw);
            return self.store_if_pinned(variable, new);
        }
        // Nothing can run meanwhile that would see the slot.
        if operator.arithmetic() == BinaryOperator::Concat
            && self.function.ty(old) == Type::STRING
            && !can_throw
        {
            let (slot, operand) = (self.slot(variable), self.boxed(operand));
            return self.statement(format!("{slot} = concat({slot}, {operand});"));
        }
        self.write_back(variable, old);
        let (symbol, slot, operand) = (operator.symbol(), self.slot(variable), self.boxed(operand));
        let call = match data.is_pinned || data.is_volatile {
            true => format!("update_place({symbol}, address({slot}), {operand}, false)"),
            false => format!("update({symbol}, {slot}, {operand})"),
        };
        self.run(&call, can_throw);
        if is_unboxed {
            self.set(new, Form::Boxed.code(slot));
        }
    }
}
