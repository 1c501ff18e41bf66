//! Notes what callees and constants are likely to be, for the optimizer to guess from.

use php_aot_ir::{Prospect, Value};
use php_aot_semantic::outline::BodyId;
use php_aot_semantic::{Constant, GlobalName, Hint, Type};

use crate::Lowerer;

impl Lowerer<'_> {
    pub(crate) fn expect_bodies(&mut self, callee: Value, bodies: impl IntoIterator<Item = BodyId>) {
        let bodies: Vec<_> = bodies.into_iter().collect();
        let (mut by_reference, mut returns) = (Vec::new(), Type::NEVER);
        for function in bodies.iter().filter_map(|&body| self.file.outline.bodies[body].function) {
            by_reference.resize(by_reference.len().max(function.parameters.len()), false);
            by_reference.iter_mut().zip(&function.parameters).for_each(|(all, it)| *all |= it.by_reference);
            returns = returns | Hint::of(function.return_type.as_ref()).possible;
        }
        if !bodies.is_empty() {
            let prospect = Prospect { bodies, is_certain: false, builtin: None, by_reference, returns };
            self.ir.function.prospects.insert(callee, prospect);
        }
    }

    pub(crate) fn expect_certain_body(&mut self, callee: Value, body: BodyId) {
        self.expect_bodies(callee, [body]);
        self.ir.function.prospects.entry(callee).and_modify(|prospect| prospect.is_certain = true);
    }

    pub(crate) fn expect_builtin(&mut self, callee: Value, name: &GlobalName) {
        let name = name.last_resort().to_ascii_lowercase();
        let Some(builtin) = self.file.platform.function(&name) else { return };
        let (by_reference, returns) = (builtin.by_reference.clone(), builtin.return_type());
        let prospect =
            Prospect { bodies: Vec::new(), is_certain: false, builtin: Some(name), by_reference, returns };
        self.ir.function.prospects.insert(callee, prospect);
    }

    pub(crate) fn expect_value(&mut self, value: Value, likely: Option<Constant>) {
        self.ir.function.likely_values.extend(likely.map(|likely| (value, likely)));
    }
}
