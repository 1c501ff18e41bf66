//! The built-in functions that Zend does not call as it does others.

use php_aot_ir::{Op, Value, helper};
use php_aot_semantic::{GlobalName, Type};
use php_aot_syntax::ast::{Argument, Arguments, Expression};

use crate::Lowerer;
use crate::operand::Operand;
use crate::rules::positional;

impl<'a> Lowerer<'a> {
    /// `None` if it is an ordinary call.
    pub(crate) fn builtin_call(
        &mut self,
        name: &GlobalName,
        arguments: &'a Arguments,
        call: &Expression,
    ) -> Option<Operand> {
        let global = name.last_resort().to_ascii_lowercase();
        if let (b"assert", Arguments::List(list)) = (global.as_slice(), arguments) {
            return Some(self.assertion(name, arguments, list, call));
        }
        self.file.platform.function(name.certain()?)?;
        match (global.as_slice(), positional(arguments)?.as_slice()) {
            (b"call_user_func", [callable, rest @ ..]) => Some(self.call_user_func(callable, rest)),
            (b"call_user_func_array", [callable, array]) => Some(self.call_user_func_array(callable, array)),
            _ => None,
        }
    }

    fn callback(&mut self, function: &[u8], callable: &'a Expression) -> Value {
        let operands = [Operand::Lasting(self.ir.string(function)), self.expression(callable)];
        let callee = self.apply(helper::FIND_CALLBACK, &operands);
        self.own(callee)
    }

    /// Zend calls the callback directly, so traces do not show this function.
    fn call_user_func(&mut self, callable: &'a Expression, arguments: &[&'a Expression]) -> Operand {
        let callee = self.callback(b"call_user_func", callable);
        let mut operands = vec![callee];
        for (position, argument) in arguments.iter().enumerate() {
            let passed = [callee, self.ir.index(position), self.owned(argument)];
            operands.push(self.ir.call(helper::PASS_TO_CALLBACK, &passed));
        }
        Operand::Owned(self.ir.value(Op::Call { target: None, keeps_reference: false }, &operands, Type::ANY))
    }

    fn call_user_func_array(&mut self, callable: &'a Expression, array: &'a Expression) -> Operand {
        let callee = self.callback(b"call_user_func_array", callable);
        let array = self.expression(array);
        let call = self.open_call(callee, &[]);
        let operands = [call, self.borrow(array)];
        self.ir.run(helper::SEND_ARRAY, &operands);
        self.release(array);
        Operand::Owned(self.finish_call(call, false))
    }

    pub(crate) fn shell(&mut self, command: &'a Expression) -> Operand {
        let operands = [
            self.find_function(&GlobalName { name: b"shell_exec".to_vec(), fallback: None }),
            self.owned(command),
        ];
        Operand::Owned(self.ir.value(Op::Call { target: None, keeps_reference: false }, &operands, Type::ANY))
    }

    /// An assertion is skipped while they are off, and describes itself if it has no description.
    fn assertion(
        &mut self,
        name: &GlobalName,
        arguments: &'a Arguments,
        list: &'a [Argument],
        call: &Expression,
    ) -> Operand {
        let are_on = self.ir.call(helper::ASSERTIONS_ARE_ON, &[]);
        self.choose_by(are_on, |this, are_on| match list {
            _ if !are_on => Operand::Lasting(this.ir.bool(true)),
            [only] if !only.spread && only.name.as_ref().is_none_or(|name| name.text == b"assertion") => {
                let (callee, condition) = (this.find_function(name), this.owned(&only.value));
                let start = only.name.as_ref().map_or(only.span.start, |name| name.span.start);
                let source = this.ir.string(&this.source[start as usize..only.span.end as usize]);
                let text = this.ir.call(helper::ASSERTION_TEXT, &[source]);
                let operands = [callee, condition, this.copy(text)];
                this.at(call.span);
                Operand::Owned(this.ir.value(
                    Op::Call { target: None, keeps_reference: false },
                    &operands,
                    Type::ANY,
                ))
            }
            _ => this.function_call(name, arguments, false),
        })
    }
}
