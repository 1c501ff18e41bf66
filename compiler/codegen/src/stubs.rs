//! The call of a stub's adapter, which is compiled apart from it.

use php_aot_interop::{Stub, Wire, adapter_symbol};
use php_aot_ir::{Function, Op, Value};
use php_aot_semantic::outline::BodyId;

use crate::File;
use crate::emitter::Emitter;
use crate::values::Form;

fn forms(file: &File, body: BodyId) -> Vec<Form> {
    let stub = Stub::of(file.outline, &file.outline.bodies[body]).and_then(Result::ok);
    let wires = stub.expect("only a stub calls an adapter").wires().into_iter();
    let form = |wire| match wire {
        Wire::Int => Form::Int,
        Wire::Float => Form::Float,
        Wire::Bool => Form::Bool,
        Wire::Value => Form::Boxed,
    };
    wires.map(form).collect()
}

pub fn prototype(file: &File, body: BodyId, function: &Function) -> Option<String> {
    let is_marked = Stub::of(file.outline, &file.outline.bodies[body]).is_some();
    (is_marked && function.instructions().any(|it| it.op == Op::Adapter)).then(|| {
        let parameters: Vec<_> = forms(file, body).into_iter().map(Form::cpp_type).collect();
        format!("extern \"C\" Value {}({});\n", adapter_symbol(file.key, body), parameters.join(", "))
    })
}

impl Emitter<'_> {
    pub fn call_adapter(&mut self, operands: &[Value], result: Value) {
        let arguments = operands.iter().zip(forms(self.file, self.body));
        let arguments: Vec<_> = arguments.map(|(&operand, form)| self.code(operand).to(form)).collect();
        let adapter = adapter_symbol(self.file.key, self.body);
        self.set_or_unwind(result, &format!("adapted({adapter}({}))", arguments.join(", ")));
    }
}
