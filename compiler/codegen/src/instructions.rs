//! One instruction to C++ statements.

use php_aot_ir::helper::{Effect, Helper, Parameter, Returns};
use php_aot_ir::{Instruction, Op, Site, Value};
use php_aot_semantic::{Field, Type};

use crate::emitter::Emitter;
use crate::values::{Form, mask};

impl Emitter<'_> {
    pub fn instruction(&mut self, instruction: &Instruction) {
        let (operands, can_throw) = (&instruction.operands, self.function.can_throw(instruction));
        let Some(result) = instruction.result else { return self.effect(instruction) };
        match instruction.op {
            Op::Address(variable) => {
                self.write_back(variable, operands[0]);
                self.set(result, Form::Boxed.code(format!("address({})", self.slot(variable))));
            }
            Op::Define(variable, change) => self.define(instruction, variable, change, result),
            Op::Read { variable, .. } if can_throw => {
                let name = self.function.variables[variable].name.as_deref().unwrap_or_default();
                let call = format!("read({}, {})", self.boxed(operands[0]), self.literals.string(name));
                self.set_or_unwind(result, &call);
            }
            Op::Read { .. } => self.apply("peek", operands[0], result, Form::Boxed),
            Op::Copy if self.function.needs_release(result) => {
                self.apply("copy", operands[0], result, Form::Boxed);
            }
            Op::Copy | Op::Refine => self.copy_bits(result, operands[0]),
            Op::Binary(operator) => self.binary(operator, [operands[0], operands[1]], result, can_throw),
            Op::Truthy if self.function.ty(operands[0]).is(Type::OBJECT | Type::NULL) => {
                self.apply("is_truthy_object", operands[0], result, Form::Bool);
            }
            Op::Truthy => self.apply("truthy", operands[0], result, Form::Bool),
            Op::Not => {
                let operand = self.code(operands[0]).to(Form::Bool);
                self.set(result, Form::Bool.code(format!("!{operand}")));
            }
            Op::IsType(ty) => {
                let call = format!("is_type({}, {})", self.boxed(operands[0]), mask(ty));
                self.set(result, Form::Bool.code(call));
            }
            Op::VerifyReturn(accepted) => self.verify_return(instruction, accepted, result),
            Op::Call { target: None, keeps_reference: false } if self.is_released_next(result) => {
                self.without_result(|this| this.call(operands, None, false, result));
            }
            Op::Call { target, keeps_reference } => self.call(operands, target, keeps_reference, result),
            Op::Adapter => self.call_adapter(operands, result),
            Op::Helper(helper) => {
                let call = self.helper_call(helper, instruction);
                match helper.returns {
                    _ if can_throw => self.set_or_unwind(result, &call),
                    Returns::Unboxed(_) => self.set(result, Form::Bool.code(call)),
                    _ => self.set(result, Form::Boxed.code(call)),
                }
            }
            Op::Load(_) | Op::Release | Op::Forget | Op::StartGenerator | Op::Suspend { .. } => {}
            Op::TryBinary(_) | Op::TryCall { .. } | Op::Checkpoint(_) => {}
        }
    }

    fn effect(&mut self, instruction: &Instruction) {
        let can_throw = self.function.can_throw(instruction);
        match instruction.op {
            Op::Release => {
                let (value, before) =
                    (instruction.operands[0], &self.function.blocks[self.block].instructions[..self.index]);
                // A callee may give null for a result that is not wanted, whatever its type.
                let is_unwanted = before
                    .last()
                    .is_some_and(|it| matches!(it.op, Op::Call { .. }) && it.result == Some(value));
                let value = if is_unwanted { self.boxed(value) } else { self.typed(value) };
                let release = if self.function.tier.is_shortcut() { "let_go" } else { "release" };
                self.run(&format!("{release}({value})"), can_throw);
            }
            Op::StartGenerator => self.suspend("start_generator"),
            Op::Suspend { delegates } => self.suspend(if delegates { "delegate" } else { "suspend" }),
            Op::Helper(helper) => {
                if helper.effect == Effect::Raises {
                    self.publish_line();
                }
                let call = self.helper_call(helper, instruction);
                self.run(&call, can_throw);
            }
            _ => {}
        }
    }

    pub fn is_released_next(&self, value: Value) -> bool {
        let instruction = self.function.blocks[self.block].instructions.get(self.index + 1);
        instruction.is_some_and(|it| matches!(it.op, Op::Release) && it.operands[0] == value)
    }

    pub fn copy_bits(&mut self, result: Value, value: Value) {
        let code = self.code(value);
        self.set(result, code);
    }

    fn apply(&mut self, function: &str, operand: Value, result: Value, form: Form) {
        let call = format!("{function}({})", self.typed(operand));
        self.set(result, form.code(call));
    }

    fn verify_return(&mut self, instruction: &Instruction, accepted: Type, result: Value) {
        let names_class = (self.function.values[result].bound - accepted).may_be(Type::OBJECT);
        let helper = if names_class { "verify_returned_instance" } else { "verify_return" };
        let call = format!(
            "{helper}({}, {}, {})",
            self.boxed(instruction.operands[0]),
            mask(accepted),
            site(instruction)
        );
        self.set_or_unwind(result, &call);
    }

    pub fn helper_call(&mut self, helper: &Helper, instruction: &Instruction) -> String {
        let mut operands = instruction.operands.iter().copied();
        let mut next = || operands.next().expect("the verifier counts them");
        let arguments = helper.parameters.iter().map(|parameter| match parameter {
            Parameter::Frame => "frame".into(),
            Parameter::Site | Parameter::NameSite => site(instruction),
            Parameter::PropertySite => property_site(instruction),
            Parameter::Temporaries => "temporaries".into(),
            Parameter::Expected => {
                mask(instruction.result.map_or(Type::NEVER, |it| self.function.values[it].bound))
            }
            Parameter::Plain => self.plain(next()),
            Parameter::Borrow => self.typed(next()),
            Parameter::Consume => self.boxed(next()),
        });
        format!("{}({})", helper.name(), arguments.collect::<Vec<_>>().join(", "))
    }
}

fn site(instruction: &Instruction) -> String {
    instruction.site.map_or("nullptr".into(), |site| format!("sites + {}", site.number))
}

fn property_site(instruction: &Instruction) -> String {
    let cache = site(instruction);
    match instruction.site {
        Some(Site { field: Some(Field { position, accepted, is_readonly }), .. }) => {
            let kind = if is_readonly { "readonly_field" } else { "field" };
            format!("{kind}({position}, {}, {cache})", mask(accepted))
        }
        Some(Site { is_of_this: true, .. }) => format!("of_this({cache})"),
        _ => format!("of_any({cache})"),
    }
}
