//! The results of expressions, and variables.

use php_aot_ir::helper::{self, Helper};
use php_aot_ir::{Change, Op, Value, Variable, VariableData};
use php_aot_semantic::Type;
use php_aot_semantic::outline::BodyKind;

use crate::Lowerer;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operand {
    /// It outlives the function: a literal, a constant or `$this`.
    Lasting(Value),
    /// Has to be released or consumed.
    Owned(Value),
    /// Not read yet.
    Variable(Variable),
}

impl<'a> Lowerer<'a> {
    /// The value, for use by the very next operation.
    pub(crate) fn borrow(&mut self, operand: Operand) -> Value {
        match operand {
            Operand::Lasting(value) | Operand::Owned(value) => value,
            Operand::Variable(variable) => self.read_variable(variable, false),
        }
    }

    /// An error handler that hears of the second variable may change the first.
    pub(crate) fn borrow_both(&mut self, operands: [Operand; 2]) -> [Value; 2] {
        let [first, second] = operands.map(|operand| self.borrow(operand));
        match operands {
            [Operand::Variable(variable), Operand::Variable(_)] => {
                [self.read_variable(variable, true), second]
            }
            _ => [first, second],
        }
    }

    /// The value, to be consumed.
    pub(crate) fn own(&mut self, operand: Operand) -> Value {
        match operand {
            Operand::Owned(value) => value,
            _ => {
                let value = self.borrow(operand);
                self.copy(value)
            }
        }
    }

    pub(crate) fn copy(&mut self, value: Value) -> Value {
        if self.ir.function.values[value].literal.is_some() {
            return value;
        }
        self.ir.value(Op::Copy, &[value], Type::ANY | Type::REFERENCE)
    }

    pub(crate) fn release(&mut self, operand: Operand) {
        if let Operand::Owned(value) = operand {
            self.ir.effect(Op::Release, &[value]);
        }
    }

    /// Calls a helper that borrows all its operands, and releases them.
    pub(crate) fn apply(&mut self, helper: &'static Helper, operands: &[Operand]) -> Operand {
        let values: Vec<_> = operands.iter().map(|&operand| self.borrow(operand)).collect();
        let result = self.ir.call(helper, &values);
        operands.iter().for_each(|&operand| self.release(operand));
        Operand::Owned(result)
    }

    pub(crate) fn symbol(&mut self, name: &'static str) -> Operand {
        Operand::Lasting(self.ir.symbol(name))
    }

    pub(crate) fn variable(&mut self, name: &'a [u8]) -> Variable {
        // PHP's HTTP wrapper sets this one in its caller's scope.
        self.ir.function.has_dynamic_scope |= name == b"http_response_header";
        let data = || VariableData { name: Some(name.to_vec()), ..VariableData::default() };
        *self.variables.entry(name).or_insert_with(|| self.ir.function.variables.push(data()))
    }

    pub(crate) fn hidden_variable(&mut self) -> Variable {
        self.ir.function.variables.push(VariableData::default())
    }

    pub(crate) fn read_variable(&mut self, variable: Variable, quiet: bool) -> Value {
        let version = self.ir.load(variable);
        self.ir.value(Op::Read { variable, quiet }, &[version], Type::ANY)
    }

    pub(crate) fn address(&mut self, variable: Variable) -> Value {
        let version = self.ir.load(variable);
        self.ir.value(Op::Address(variable), &[version], Type::ADDRESS)
    }

    pub(crate) fn change(&mut self, variable: Variable, change: Change, operand: Option<Value>) -> Value {
        self.changed.push(variable);
        self.ir.define(variable, change, operand)
    }

    /// Notes that a helper has left a value within `bound` in the variable's slot.
    pub(crate) fn reload(&mut self, variable: Variable, bound: Type) {
        let version = self.change(variable, Change::Reload, None);
        self.ir.restrict(version, bound);
    }

    pub(crate) fn bind(&mut self, variable: Variable, value: Value) {
        self.change(variable, Change::Bind, Some(value));
    }

    pub(crate) fn unset_variable(&mut self, variable: Variable) {
        let undefined = self.ir.undefined();
        self.bind(variable, undefined);
    }

    /// Moves the value out of a hidden variable.
    pub(crate) fn take(&mut self, variable: Variable) -> Value {
        let version = self.ir.load(variable);
        let value = self.copy(version);
        self.unset_variable(variable);
        value
    }

    pub(crate) fn is_instance_method(&self) -> bool {
        self.body.kind == BodyKind::Method && self.body.function.is_some_and(|it| !it.modifiers.is_static)
    }

    pub(crate) fn this(&mut self) -> Operand {
        let helper = if self.is_instance_method() { helper::THIS_OBJECT } else { helper::CHECKED_THIS };
        Operand::Lasting(self.ir.call(helper, &[]))
    }
}
