//! The body of a function that native code defines.

use php_aot_interop::{Role, Stub};
use php_aot_ir::Op;
use php_aot_semantic::{Hint, Type};
use php_aot_syntax::ast::Function;

use crate::Lowerer;
use crate::operand::Operand;

impl<'a> Lowerer<'a> {
    pub(crate) fn stub(&mut self, stub: &Stub, function: &'a Function) {
        self.prologue(function);
        let mut operands = Vec::from_iter((stub.role != Role::Function).then(|| self.this()));
        operands.extend(function.parameters.iter().map(|it| Operand::Variable(self.variable(&it.name.text))));
        let values: Vec<_> = operands.into_iter().map(|operand| self.borrow(operand)).collect();
        self.at(function.keyword);
        let bound = function.return_type.as_ref().map_or(Type::NULL, |hint| Hint::of(Some(hint)).possible);
        let result = self.ir.value(Op::Adapter, &values, bound);
        self.return_value(result);
    }
}
