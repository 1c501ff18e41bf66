//! Terminators.

use php_aot_ir::{Block, Terminator, Value};

use crate::emitter::Emitter;
use crate::values::{Form, integer_literal};

impl Emitter<'_> {
    /// `next` is the block that follows in the text.
    pub fn terminator(&mut self, terminator: &Terminator, next: Option<Block>) {
        match terminator {
            Terminator::Jump { target, arguments } => {
                self.pass_arguments(*target, arguments);
                self.go_to(*target, next);
            }
            &Terminator::Branch { condition, then, otherwise } => {
                let condition = self.code(condition).to(Form::Bool);
                if next == Some(then) {
                    return self.statement(format!("if (!{condition}) goto {};", self.label_of(otherwise)));
                }
                self.statement(format!("if ({condition}) goto {};", self.label_of(then)));
                self.go_to(otherwise, next);
            }
            Terminator::Switch { subject, cases, default } => {
                let subject = self.code(*subject).to(Form::Int);
                self.statement(format!("switch ({subject}) {{"));
                for &(number, block) in cases {
                    self.statement(format!(
                        "case {}: goto {};",
                        integer_literal(number),
                        self.label_of(block)
                    ));
                }
                self.statement(format!("default: goto {};", self.label_of(*default)));
                self.statement("}");
            }
            Terminator::Try { body, .. } => {
                // A throw changes the line that the handler finds in the frame.
                self.forget_line();
                self.go_to(*body, next);
            }
            Terminator::Return(value) => {
                let value = self.boxed(*value);
                self.statement(format!("result = {value};"));
                self.statement(if self.has_own_exit() { "goto fast_leave;" } else { "goto leave;" });
            }
            Terminator::Unwind => {
                let label = self.cleanup_label();
                self.statement(format!("goto {label};"));
            }
            Terminator::GiveUp => {
                let label = self.giving_up_label();
                self.statement(format!("goto {label};"));
            }
            Terminator::Unreachable => self.statement("__builtin_unreachable();"),
        }
    }

    fn go_to(&mut self, target: Block, next: Option<Block>) {
        if next != Some(target) {
            self.statement(format!("goto {};", self.label_of(target)));
        }
    }

    fn pass_arguments(&mut self, target: Block, arguments: &[Value]) {
        let parameters = &self.function.blocks[target].parameters;
        // A variable's parameter gets a version of that variable, so only the other one can read a parameter.
        // It comes first in the list, and so is set before those change.
        for (&parameter, &argument) in parameters.iter().zip(arguments).filter(|(it, other)| it != other) {
            match self.function.values[parameter].home {
                Some(variable) if self.form(parameter) == Form::Boxed => self.write_back(variable, argument),
                _ => self.copy_bits(parameter, argument),
            }
        }
    }
}
