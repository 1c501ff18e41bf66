//! Attempts at the calls of built-in functions that only look at their arguments.

use php_aot_ir::helper::{self, Helper};
use php_aot_ir::{Instruction, Op, attempt};
use php_aot_semantic::{Constant, Type};

use super::rewriter::Rewriter;

/// Each is named for its function, and is tried if all arguments are likely to have this type.
static ATTEMPTS: [(&Helper, Type); 10] = [
    (attempt::BUILTIN_CTYPE_ALNUM, Type::STRING),
    (attempt::BUILTIN_CTYPE_ALPHA, Type::STRING),
    (attempt::BUILTIN_CTYPE_DIGIT, Type::STRING),
    (attempt::BUILTIN_CTYPE_SPACE, Type::STRING),
    (attempt::BUILTIN_MAX, Type::INT),
    (attempt::BUILTIN_MIN, Type::INT),
    (attempt::BUILTIN_STR_CONTAINS, Type::STRING),
    (attempt::BUILTIN_STR_ENDS_WITH, Type::STRING),
    (attempt::BUILTIN_STR_STARTS_WITH, Type::STRING),
    (attempt::BUILTIN_STRPOS, Type::STRING),
];

pub fn has(helper: &Helper) -> bool {
    ATTEMPTS.iter().any(|it| std::ptr::eq(it.0, helper))
}

impl Rewriter<'_> {
    pub fn builtin_call(&mut self, call: &Instruction) -> Option<()> {
        let (&callee, arguments) = call.operands.split_first()?;
        let name = self.general.prospects.get(&callee)?.builtin.as_deref()?;
        let &(attempted, taken) = ATTEMPTS.iter().find(|(it, _)| {
            it.name().as_bytes().strip_prefix(b"attempt::builtin_") == Some(name)
                && it.explicit_parameters().count() == arguments.len()
        })?;
        // A function on strings is seldom given anything else, where `min` is often given floats.
        let fits = |likely: Type| likely.is(taken) || (taken == Type::STRING && likely.may_be(taken));
        arguments.iter().all(|&it| fits(self.likely(it))).then_some(())?;

        if self.sources[&callee].calls(&[helper::FIND_NAMESPACED_FUNCTION]) {
            let is_builtin = self.temporary(Type::BOOL);
            self.assume(is_builtin, Constant::Bool(true), Op::Helper(helper::IS_BUILTIN), &[callee]);
        }
        let checked: Vec<_> = arguments.iter().map(|&it| self.checked(it, taken)).collect();
        self.define(call.result?, attempted, &checked, attempted.result()?.bound);
        arguments.iter().for_each(|&argument| self.push(Op::Release, &[argument], None));
        self.push(Op::Forget, &[callee], None);
        Some(())
    }
}
