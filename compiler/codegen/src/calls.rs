//! Calls. Arguments are written last, so all the calls of a function share one frame on the C stack.

use php_aot_ir::Value;
use php_aot_semantic::outline::BodyId;

use crate::function::Emitter;
use crate::unit::function_name;

/// Room for the optional parameters of a callee that is not known. One that needs more uses the VM's stack.
const SPARE_SLOTS: usize = 4;

impl Emitter<'_> {
    pub fn call(&mut self, operands: &[Value], target: Option<BodyId>, keeps_reference: bool, result: Value) {
        let (callee, arguments) = (self.name(operands[0]), &operands[1..]);
        for (position, &argument) in arguments.iter().enumerate() {
            let argument = self.boxed(argument);
            self.statement(format!("call.slots[{position}] = {argument};"));
        }
        let count = arguments.len();
        let direct = target.and_then(|body| Some((body, self.plain_parameter_count(body)?)));
        let (call, slots) = match direct.filter(|&(_, parameters)| count <= parameters) {
            Some((body, parameters)) => {
                let entry = function_name(self.file, body);
                let call =
                    format!("invoke_directly(frame, &call.frame, {callee}, {count}, {parameters}, {entry})");
                (call, parameters)
            }
            None => {
                let invoke = if keeps_reference { "invoke_for_reference" } else { "invoke" };
                let slots = count + SPARE_SLOTS;
                (format!("{invoke}(&call.frame, {callee}, {count}, {slots})"), slots)
            }
        };
        self.call_slots = self.call_slots.max(Some(slots.max(1)));
        self.set_or_unwind(result, &call);
    }

    /// `None` unless the body is native, needs nothing in its frame but its parameters, and returns a value.
    fn plain_parameter_count(&self, body: BodyId) -> Option<usize> {
        let (function, syntax) =
            (self.file.functions[body].as_ref()?, self.file.outline.bodies[body].function?);
        let is_variadic = syntax.parameters.iter().any(|parameter| parameter.variadic);
        let is_special = function.is_generator || function.has_dynamic_scope || syntax.returns_reference;
        (!is_variadic && !is_special).then_some(function.parameter_count)
    }
}
