//! Attempts at names, arguments and calls.

use php_aot_ir::helper::{self as h, Helper};
use php_aot_ir::{Instruction, Op, Value, attempt};
use php_aot_semantic::{Constant, Type};

use super::rewriter::Rewriter;

/// These attempts take the same operands, and succeed once the site has learnt.
static LOOKUPS: [(&Helper, &Helper); 13] = [
    (h::NAMED_CLASS, attempt::NAMED_CLASS),
    (h::SCOPE_CLASS, attempt::SCOPE_CLASS),
    (h::CHECKED_THIS, attempt::CHECKED_THIS),
    (h::FIND_FUNCTION, attempt::FIND_FUNCTION),
    (h::FIND_NAMESPACED_FUNCTION, attempt::FIND_FUNCTION),
    (h::OWN_METHOD, attempt::OWN_METHOD),
    (h::OWN_STATIC_METHOD, attempt::OWN_STATIC_METHOD),
    (h::FIND_METHOD, attempt::FIND_METHOD),
    (h::FIND_METHOD_OF_STORED, attempt::FIND_METHOD_OF_STORED),
    (h::FIND_METHOD_OF_BORROWED, attempt::FIND_METHOD_OF_BORROWED),
    (h::FIND_METHOD_OF_THIS, attempt::FIND_METHOD_OF_THIS),
    (h::FIND_CONSTRUCTOR, attempt::FIND_CONSTRUCTOR),
    (h::FIND_STATIC_METHOD, attempt::FIND_STATIC_METHOD),
];

impl Rewriter<'_> {
    pub fn lookup(&mut self, instruction: &Instruction) -> Option<()> {
        let (operands, result) = (&instruction.operands, instruction.result?);
        let is = |helpers: &[&Helper]| instruction.calls(helpers);
        if is(&[h::MEANS_GLOBAL_FUNCTION, h::IS_BUILTIN]) {
            self.assume(result, Constant::Bool(true), instruction.op, operands);
        } else if is(&[h::CLASS_CONSTANT, h::GLOBAL_CONSTANT]) {
            let reader =
                if is(&[h::CLASS_CONSTANT]) { attempt::CLASS_CONSTANT } else { attempt::GLOBAL_CONSTANT };
            match self.general.likely_values.get(&result) {
                Some(likely @ (Constant::Int(_) | Constant::Null)) => {
                    self.assume(result, likely.clone(), Op::Helper(reader), operands)
                }
                _ => self.define(result, reader, operands, self.hope(result)),
            }
        } else {
            let (_, attempted) = LOOKUPS.iter().find(|it| is(&[it.0]))?;
            let has_site = instruction.site.is_some() || is(&[h::SCOPE_CLASS, h::CHECKED_THIS]);
            // `parent::name()` looks the same, and is seldom static.
            let is_unsure = is(&[h::FIND_STATIC_METHOD]) && !self.general.prospects.contains_key(&result);
            (has_site && !is_unsure).then(|| self.push(Op::Helper(attempted), operands, Some(result)))?;
        }
        Some(())
    }

    pub fn argument(&mut self, instruction: &Instruction) -> Option<()> {
        let (operands, is) = (&instruction.operands, |helpers: &[&Helper]| instruction.calls(helpers));
        if is(&[h::RECEIVE, h::RECEIVE_INSTANCE, h::RECEIVE_OR_DEFAULT]) {
            return self.receive(instruction);
        }
        let is_passing = is(&[h::TAKES_REFERENCE, h::ALLOW_VALUE, h::PASS_VARIABLE, h::PASS_RESULT]);
        let position = is_passing.then(|| self.integer(operands[1]))?? as usize;
        if self
            .general
            .prospects
            .get(&operands[0])
            .is_some_and(|it| it.by_reference.get(position) == Some(&true))
        {
            return None;
        }
        let flag = instruction
            .result
            .filter(|_| is(&[h::TAKES_REFERENCE]))
            .unwrap_or_else(|| self.temporary(Type::BOOL));
        self.assume(flag, Constant::Bool(false), Op::Helper(h::TAKES_REFERENCE), &operands[..2]);
        if let (true, Some(result)) = (is(&[h::PASS_VARIABLE]), instruction.result) {
            let value = self.value(attempt::READ, &self.sources[&operands[2]].operands, self.hope(result));
            self.push(Op::Copy, &[value], Some(result));
        } else if let (true, Some(result)) = (is(&[h::PASS_RESULT]), instruction.result) {
            self.checked(operands[2], Type::ANY);
            self.fast.values[result].bound = Type::ANY;
            self.push(Op::Refine, &operands[2..], Some(result));
        }
        Some(())
    }

    pub fn integer(&self, value: Value) -> Option<i64> {
        if let &Constant::Int(number) = self.general.constant(value)? { Some(number) } else { None }
    }

    pub fn call(&mut self, instruction: &Instruction) -> Option<()> {
        let (operands, result) = (&instruction.operands, instruction.result?);
        let (callee, arguments) = (operands[0], &operands[1..]);
        if self.is_missing_constructor(callee) && arguments.is_empty() {
            self.push(Op::Forget, &[callee], None);
            let null = self.literal(Constant::Null);
            self.push(Op::Copy, &[null], Some(result));
            return Some(());
        }
        let lookup = self.sources[&callee];
        let is_cached = lookup.site.is_some() && LOOKUPS.iter().any(|it| lookup.calls(&[it.0]));
        let prospect = self.general.prospects.get(&callee).filter(|_| is_cached);
        let Some(footprint) = prospect.and_then(|prospect| (self.shortcuts)(prospect, arguments.len()))
        else {
            self.push_and_check(instruction.op, operands, result, |_| ());
            return Some(());
        };
        let owns_object = lookup.calls(&[h::FIND_METHOD, h::FIND_METHOD_OF_STORED]);
        self.push_and_check(Op::TryCall(footprint), operands, result, |this| {
            arguments.iter().for_each(|&argument| this.push(Op::Release, &[argument], None));
            this.push(if owns_object { Op::Release } else { Op::Forget }, &[callee], None);
        });
        Some(())
    }
}
