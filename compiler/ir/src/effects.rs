//! What an instruction does besides giving its result, as far as its operands' types tell.

use php_aot_semantic::{Constant, Type};
use php_aot_syntax::ast::BinaryOperator;

use crate::helper::{Effect, Parameter, Returns};
use crate::{Change, Footprint, Function, Instruction, Op, Shape, Value};

impl Function {
    /// Whether it may warn, throw or run other code.
    pub fn can_throw(&self, instruction: &Instruction) -> bool {
        let ty = |index: usize| self.ty(instruction.operands[index]);
        match instruction.op {
            // Whatever a shortcut holds has no destructor, or its caller or the heap holds it too.
            Op::Release | Op::Define(_, Change::Assign | Change::Bind) if self.tier.is_shortcut() => false,
            Op::Read { quiet, .. } => !quiet && ty(0).may_be(Type::UNDEFINED),
            Op::Define(_, Change::Assign | Change::Bind) => ty(0).may_be(Type::DESTRUCTIBLE),
            Op::Define(_, Change::Update(operator)) => {
                !self.is_silent(operator.arithmetic(), &instruction.operands)
            }
            Op::Release => match self.values[instruction.operands[0]].shape {
                Shape::Php => ty(0).may_be(Type::DESTRUCTIBLE),
                shape => shape != Shape::Silence,
            },
            Op::Binary(operator) => !self.is_silent(operator, &instruction.operands),
            Op::VerifyReturn(_) | Op::Call { .. } | Op::Adapter => true,
            Op::Helper(helper) => match helper.effect {
                Effect::Pure | Effect::Writes | Effect::Raises | Effect::Tries | Effect::TriesToWrite => {
                    false
                }
                Effect::Throws => true,
                Effect::ThrowsUnless(safe) => helper
                    .explicit_parameters()
                    .enumerate()
                    .any(|(index, parameter)| parameter != Parameter::Plain && !ty(index).is(safe)),
            },
            Op::Load(_) | Op::Address(_) | Op::Define(..) | Op::Copy | Op::Forget | Op::Refine => false,
            Op::Truthy | Op::Not | Op::IsType(_) | Op::StartGenerator | Op::Suspend { .. } => false,
            Op::TryBinary(_) | Op::TryCall { .. } | Op::Checkpoint(_) => false,
        }
    }

    /// Whether it does no more than give its result, consume its operands or give up.
    pub fn is_inert(&self, instruction: &Instruction) -> bool {
        let is_quiet = match instruction.op {
            Op::Define(_, change) => !change.writes(),
            Op::Helper(helper) => {
                matches!(helper.effect, Effect::Pure | Effect::Tries | Effect::ThrowsUnless(_))
            }
            Op::TryCall(footprint) => footprint <= Footprint::MakesObject,
            Op::StartGenerator | Op::Suspend { .. } => false,
            _ => true,
        };
        is_quiet && !self.can_throw(instruction)
    }

    /// Whether the operator neither warns nor throws on these two values.
    pub fn is_silent(&self, operator: BinaryOperator, operands: &[Value]) -> bool {
        use BinaryOperator as B;
        let (left, right) = (self.ty(operands[0]), self.ty(operands[1]));
        let both = |ty: Type| left.is(ty) && right.is(ty);
        let is_never_zero = right.is(Type::INT) && !right.may_be(Type::integers(0..=0));
        let is_other_float = matches!(self.constant(operands[1]), Some(&Constant::Float(it)) if it != 0.0);
        match operator {
            B::Add | B::Subtract | B::Multiply => both(Type::NUMBER),
            B::Power => left.is(Type::NUMBER) && right.is(Type::integers(0..=i64::MAX)),
            B::Divide => left.is(Type::NUMBER) && (is_never_zero || is_other_float),
            B::Modulo => left.is(Type::INT) && is_never_zero,
            B::ShiftLeft | B::ShiftRight => left.is(Type::INT) && right.is(Type::integers(0..=i64::MAX)),
            B::BitAnd | B::BitOr | B::BitXor => both(Type::INT),
            B::Identical | B::NotIdentical | B::Xor => true,
            B::Concat | B::Equal | B::NotEqual | B::Spaceship => both(Type::SCALAR),
            B::Less | B::LessOrEqual | B::Greater | B::GreaterOrEqual => both(Type::SCALAR),
        }
    }

    /// Whether nothing is lost by dropping it when its result is unused.
    pub fn is_removable(&self, instruction: &Instruction) -> bool {
        let is_plain = |value: &Value| !self.needs_release(*value);
        match instruction.op {
            Op::Load(_) | Op::Address(_) | Op::Truthy | Op::Not | Op::IsType(_) => true,
            Op::Read { .. } | Op::Binary(_) | Op::Copy => !self.can_throw(instruction),
            Op::Define(variable, Change::Assign | Change::Bind | Change::Update(_)) => {
                let variable = &self.variables[variable];
                let is_observed = variable.is_pinned || variable.is_volatile;
                !is_observed && instruction.operands.iter().all(is_plain) && !self.can_throw(instruction)
            }
            // These tell the function's exit what the slot may hold.
            Op::Define(_, Change::ElementWritten | Change::MaybeReferenced | Change::Reload) => false,
            Op::Define(_, Change::Narrow(_) | Change::Compared(_)) => true,
            Op::Helper(helper) => helper.effect == Effect::Pure,
            Op::Forget | Op::Refine => instruction.operands.iter().all(is_plain),
            Op::Release | Op::VerifyReturn(_) | Op::Call { .. } | Op::StartGenerator | Op::Suspend { .. } => {
                false
            }
            Op::TryBinary(_) | Op::TryCall { .. } | Op::Checkpoint(_) | Op::Adapter => false,
        }
    }
}

impl Instruction {
    pub fn may_give_up(&self) -> bool {
        match self.op {
            Op::Helper(helper) => matches!(helper.effect, Effect::Tries | Effect::TriesToWrite),
            op => matches!(op, Op::TryBinary(_) | Op::TryCall { .. }),
        }
    }

    pub fn consumed(&self) -> impl Iterator<Item = Value> {
        let consumes = move |index: usize| match self.op {
            Op::Define(_, Change::Assign | Change::Bind) => index == 1,
            Op::Release | Op::Forget | Op::Refine | Op::VerifyReturn(_) | Op::Call { .. } => true,
            Op::Helper(helper) => helper.explicit_parameters().nth(index) == Some(Parameter::Consume),
            _ => false,
        };
        self.operands.iter().enumerate().filter(move |(index, _)| consumes(*index)).map(|(_, value)| *value)
    }

    pub fn owned_result(&self) -> Option<Value> {
        self.result.filter(|_| match self.op {
            Op::Copy | Op::Refine | Op::Binary(_) | Op::VerifyReturn(_) | Op::Call { .. } => true,
            Op::TryBinary(_) | Op::TryCall { .. } | Op::Adapter => true,
            Op::Helper(helper) => matches!(helper.returns, Returns::Owned(_) | Returns::Handle(_)),
            _ => false,
        })
    }
}
