//! Calls. Arguments are written last, so all the calls of a function share one frame on the C stack.

use php_aot_ir::Value;
use php_aot_semantic::outline::BodyId;

use crate::function::Emitter;
use crate::unit::function_name;
use crate::values::Form;

/// Room for the optional parameters of a callee that is not known. One that needs more uses the VM's stack.
const SPARE_SLOTS: usize = 4;

impl Emitter<'_> {
    pub fn call(&mut self, operands: &[Value], target: Option<BodyId>, keeps_reference: bool, result: Value) {
        let (mut callee, arguments) = (self.name(operands[0]), &operands[1..]);
        if self.is_released_next(result) {
            callee = format!("without_result({callee})");
        }
        let count = arguments.len();
        let direct = target.filter(|&body| self.file.takes_direct_calls(body)).and_then(|body| {
            let parameters = self.file.functions[body].as_ref()?.parameter_count;
            (count <= parameters).then_some((body, parameters))
        });
        let Some((body, parameters)) = direct else {
            let invoke = if keeps_reference { "invoke_for_reference" } else { "invoke" };
            let slots = count + SPARE_SLOTS;
            self.write_arguments(arguments, slots);
            return self.set_or_unwind(result, &format!("{invoke}(&call.frame, {callee}, {count}, {slots})"));
        };
        let entry = function_name(self.file, body);
        let call = format!("invoke_directly(frame, &call.frame, {callee}, {count}, {parameters}, {entry})");
        if self.shortcuts.blocks(body).is_none() {
            self.write_arguments(arguments, parameters);
            return self.set_or_unwind(result, &call);
        }
        self.publish_line();
        self.try_shortcut(body, &callee, arguments, result);
        self.write_arguments(arguments, parameters);
        self.set_or_unwind(result, &call);
        self.statement("}");
    }

    fn write_arguments(&mut self, arguments: &[Value], slots: usize) {
        for (position, &argument) in arguments.iter().enumerate() {
            let argument = self.boxed(argument);
            self.statement(format!("call.slots[{position}] = {argument};"));
        }
        self.call_slots = self.call_slots.max(Some(slots.max(1)));
    }

    /// Leaves the `else` branch open, for the real call.
    fn try_shortcut(&mut self, body: BodyId, callee: &str, arguments: &[Value], result: Value) {
        let call = self.shortcut_call(body, &format!("{callee}.target"), arguments);
        self.statement(format!("if ((boxed = {call})) {{"));
        self.statement("boxed = copy(boxed);");
        for &argument in arguments.iter().filter(|&&it| self.function.needs_release(it)) {
            self.statement(format!("if (!release({})) boxed = unless_thrown(boxed);", self.name(argument)));
        }
        self.run_or_unwind(&format!("(boxed = release_callee({callee}, boxed))"));
        self.set(result, Form::Boxed.code("boxed"));
        self.statement("} else {");
    }
}
