//! The paths that release what a function owns when an exception passes.

use std::collections::HashSet;

use indexmap::IndexSet;
use php_aot_ir::{Change, Function, Op, Shape, Value, attempt, helper};

use crate::emitter::Emitter;

/// Each step releases one value and goes to a label. Paths that end alike share their steps.
#[derive(Default)]
pub struct Cleanups(IndexSet<(Value, String)>);

/// The callees that own no object and are no trampolines, and so leave nothing to discard.
pub fn weightless_callees(function: &Function) -> HashSet<Value> {
    let general = [
        helper::FIND_FUNCTION,
        helper::FIND_NAMESPACED_FUNCTION,
        helper::OWN_METHOD,
        helper::OWN_STATIC_METHOD,
    ];
    let attempts = [
        attempt::FIND_FUNCTION,
        attempt::OWN_METHOD,
        attempt::OWN_STATIC_METHOD,
        attempt::FIND_STATIC_METHOD,
    ];
    let borrowing = [
        helper::FIND_CONSTRUCTOR,
        attempt::FIND_CONSTRUCTOR,
        attempt::FIND_METHOD_OF_THIS,
        attempt::FIND_METHOD_OF_BORROWED,
    ];
    let lookups = [general, attempts, borrowing].concat();
    function.instructions().filter(|it| it.calls(&lookups)).filter_map(|it| it.result).collect()
}

impl Emitter<'_> {
    fn step_label(&self, index: usize) -> String {
        format!("{}cleanup{index}", self.prefix())
    }

    /// Where to go if an exception is thrown at this point.
    pub fn cleanup_label(&mut self) -> String {
        let handler = self.function.blocks[self.block].handler;
        let kept: HashSet<_> = handler.iter().flat_map(|&it| &self.ownership.at_entry[it]).collect();
        let doomed: Vec<_> = self.owned.iter().copied().filter(|value| !kept.contains(value)).collect();
        let (mut doomed, spent) = (self.in_zends_order(&doomed), self.spent_operands());
        doomed.sort_by_key(|value| spent.iter().position(|it| it == value).unwrap_or(spent.len()));
        let mut label = handler.map_or("unwind".into(), |handler| handler.to_string());
        doomed.retain(|value| !self.weightless.contains(value));
        for value in doomed.into_iter().rev() {
            let (index, _) = self.cleanups.0.insert_full((value, label));
            label = self.step_label(index);
        }
        label
    }

    /// The operands that are released right after the current instruction. Zend's frees them before it unwinds.
    fn spent_operands(&self) -> Vec<Value> {
        let instructions = &self.function.blocks[self.block].instructions[self.index..];
        let Some((current, rest)) = instructions.split_first().filter(|it| !matches!(it.0.op, Op::Release))
        else {
            return Vec::new();
        };
        rest.iter()
            .filter(|it| !matches!(it.op, Op::Define(_, Change::ElementWritten)))
            .map_while(|it| matches!(it.op, Op::Release).then(|| it.operands[0]))
            .filter(|value| current.operands.contains(value))
            .collect()
    }

    /// Unfinished calls go first, from the innermost, each after its arguments. Then the rest, from the oldest.
    pub fn in_zends_order(&self, mut values: &[Value]) -> Vec<Value> {
        let is_call = |&it: &Value| matches!(self.function.values[it].shape, Shape::Callee | Shape::OpenCall);
        let mut ordered = Vec::new();
        while let Some(call) = values.iter().rposition(is_call) {
            ordered.extend(values[call + 1..].iter().chain([&values[call]]));
            values = &values[..call];
        }
        ordered.extend(values);
        ordered
    }

    pub fn emit_cleanups(&mut self) {
        let discard = if self.function.tier.is_shortcut() { "let_go" } else { "discard" };
        for (index, (value, next)) in std::mem::take(&mut self.cleanups).0.into_iter().enumerate() {
            self.cold_label(&self.step_label(index));
            self.statement(format!("{discard}({}); goto {next};", self.name(value)));
        }
    }
}
