//! Array literals.

use php_aot_ir::{Op, Value, helper};
use php_aot_semantic::{Constant, ConstantArray, Key, Type};
use php_aot_syntax::ast::{ArrayItem, BinaryOperator, Expression, ExpressionKind as E};

use crate::Lowerer;
use crate::operand::Operand;

/// The least room that a list has.
const LONGEST_TUPLE: usize = 8;

/// The elements, if there are any and none has a key, a `&` or a `...`.
pub fn tuple_of(items: &[Option<ArrayItem>]) -> Option<Vec<&Expression>> {
    let is_plain = |item: &&ArrayItem| item.key.is_none() && !item.spread && !item.by_reference;
    let elements = items.iter().map(|item| Some(&item.as_ref().filter(is_plain)?.value));
    elements.collect::<Option<_>>().filter(|_| !items.is_empty())
}

impl<'a> Lowerer<'a> {
    pub(crate) fn array(&mut self, items: &'a [Option<ArrayItem>]) -> Operand {
        if let Some(record) = self.record(items) {
            return Operand::Owned(record);
        }
        if let Some(elements) = tuple_of(items).filter(|it| it.len() <= LONGEST_TUPLE) {
            return Operand::Owned(self.tuple(&elements));
        }
        let is_list = items.iter().flatten().all(|item| item.key.is_none() && !item.spread);
        let operands = [self.ir.index(items.len()), self.ir.bool(is_list)];
        let array = self.ir.call(helper::NEW_ARRAY, &operands);
        for item in items.iter().flatten() {
            if item.spread {
                let source = self.expression(&item.value);
                let value = self.borrow(source);
                self.ir.run(helper::ARRAY_SPREAD, &[array, value]);
                self.release(source);
                continue;
            }
            let key = match &item.key {
                Some(key) => self.expression(key),
                None => Operand::Lasting(self.ir.undefined()),
            };
            let value = if item.by_reference {
                self.reference_or_value(&item.value)
            } else {
                self.owned(&item.value)
            };
            if is_list {
                self.ir.run(helper::ARRAY_PUSH, &[array, value]);
            } else {
                let operands = [array, self.borrow(key), value];
                self.ir.run(helper::ARRAY_ADD, &operands);
                self.release(key);
            }
        }
        Operand::Owned(array)
    }

    /// The elements come first, so that the list is made in one go.
    fn tuple(&mut self, elements: &[&'a Expression]) -> Value {
        let values: Vec<_> = elements.iter().map(|element| self.owned(element)).collect();
        let count = self.ir.index(values.len());
        let tuple = self.ir.call(helper::NEW_TUPLE, &[count]);
        for (position, value) in values.into_iter().enumerate() {
            let position = self.ir.index(position);
            self.ir.run(helper::SET_ELEMENT, &[tuple, position, value]);
        }
        tuple
    }

    /// Such as `[$a, $b] <=> [$c, $d]`, whose arrays are never made.
    pub(crate) fn order_of_tuples(&mut self, left: &'a Expression, right: &'a Expression) -> Option<Operand> {
        let (E::Array(left), E::Array(right)) = (&left.kind, &right.kind) else { return None };
        let sides = [tuple_of(left)?, tuple_of(right)?];
        (left.len() == right.len() && left.len() <= LONGEST_TUPLE).then_some(())?;
        let [left, right] = sides.map(|side| side.iter().map(|it| self.owned(it)).collect::<Vec<_>>());
        let order = self.first_difference(&left, &right);
        left.into_iter().chain(right).for_each(|value| self.release(Operand::Owned(value)));
        Some(order)
    }

    fn first_difference(&mut self, left: &[Value], right: &[Value]) -> Operand {
        let order = self.ir.value(Op::Binary(BinaryOperator::Spaceship), &[left[0], right[0]], Type::INT);
        if left.len() == 1 {
            return Operand::Owned(order);
        }
        let differs = self.truthy(Operand::Lasting(order));
        self.first_or(differs, order, |this| this.first_difference(&left[1..], &right[1..]))
    }

    /// An array whose keys are distinct constant strings starts as a copy of one that has them.
    fn record(&mut self, items: &'a [Option<ArrayItem>]) -> Option<Value> {
        let field = |item: &Option<ArrayItem>| {
            let item = item.as_ref().filter(|item| !item.by_reference)?;
            let key =
                self.evaluate(item.key.as_ref()?)?.to_key().filter(|key| matches!(key, Key::String(_)))?;
            Some((key, Constant::Null))
        };
        let model = items
            .iter()
            .map(field)
            .collect::<Option<ConstantArray>>()
            .filter(|it| it.len() == items.len())?;
        let model = self.ir.constant(Constant::Array(model.into()));
        let record = self.ir.call(helper::NEW_RECORD, &[model]);
        for (position, item) in items.iter().flatten().enumerate() {
            let operands = [record, self.ir.index(position), self.owned(&item.value)];
            self.ir.run(helper::SET_FIELD, &operands);
        }
        Some(record)
    }
}
