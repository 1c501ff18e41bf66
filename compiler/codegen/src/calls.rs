//! Calls. Arguments are written last, so all the calls of a function share one frame on the C stack.

use php_aot_ir::{Tier, Value};
use php_aot_semantic::outline::BodyId;

use crate::emitter::Emitter;
use crate::unit::function_name;

/// Those of the runtime's `stacks.h`, with their counts of arguments.
const STACK_FUNCTIONS: [(&str, usize); 3] = [("array_pop", 1), ("array_push", 2), ("end", 1)];

impl Emitter<'_> {
    pub fn call(&mut self, operands: &[Value], target: Option<BodyId>, keeps_reference: bool, result: Value) {
        let (mut callee, arguments) = (self.name(operands[0]), &operands[1..]);
        if self.is_released_next(result) {
            callee = format!("without_result({callee})");
        }
        if keeps_reference {
            callee = format!("for_reference({callee})");
        }
        let passed: Vec<_> = arguments.iter().map(|&argument| self.boxed(argument)).collect();
        let stores = passed.iter().enumerate().map(|(position, it)| format!("call.slots[{position}] = {it}"));
        self.call_slots = self.call_slots.max(Some(arguments.len()));
        let direct =
            target.filter(|&body| self.file.functions[body].as_ref().is_some_and(|it| it.takes_calls));
        let entry = direct.map(|body| format!(", {}", function_name(self.file, body))).unwrap_or_default();
        let is_fast = self.function.tier == Tier::Optimistic;
        let invoke = if is_fast { "invoke_inline" } else { "invoke" };
        let call = format!("{invoke}(&call.frame, {callee}, {}{entry})", arguments.len());
        let rest: String = passed.iter().map(|it| format!(", {it}")).collect();
        let (trial, skip) = if is_fast && let Some(inline) = self.inline_builtin(operands[0], &passed) {
            (inline, format!("skip_builtin(boxed{rest})"))
        } else if is_fast && let Some(leaves) = self.call_of_leaves(operands[0], arguments) {
            (leaves, format!("skip_call(&call.frame, {callee}, boxed{rest})"))
        } else {
            stores.for_each(|store| self.statement(store + ";"));
            return self.set_or_unwind(result, &call);
        };
        self.statement(format!("boxed = {trial};"));
        let call = stores.chain([call]).collect::<Vec<_>>().join(", ");
        self.set_or_unwind(result, &format!("boxed ? {skip} : ({call})"));
    }

    /// What to try before the real call of a function that uses a list as a stack.
    fn inline_builtin(&self, callee: Value, arguments: &[String]) -> Option<String> {
        let name = self.function.prospects.get(&callee)?.builtin.as_deref()?;
        let (name, _) =
            STACK_FUNCTIONS.iter().find(|it| (it.0.as_bytes(), it.1) == (name, arguments.len()))?;
        Some(format!(
            "is_builtin({}) ? inline_{name}({}) : undefined",
            self.name(callee),
            arguments.join(", ")
        ))
    }
}
