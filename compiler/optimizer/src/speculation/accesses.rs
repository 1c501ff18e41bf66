//! Attempts at elements and properties. A write is an attempt that gives an address, and then a store.

use php_aot_ir::helper::{self as h, Helper};
use php_aot_ir::{Instruction, Literal, Op, Operator, Value, attempt};
use php_aot_semantic::{Constant, Type};
use php_aot_syntax::ast::BinaryOperator;

use super::rewriter::Rewriter;

impl Rewriter<'_> {
    pub fn access(&mut self, instruction: &Instruction) -> Option<()> {
        let (operands, result) = (instruction.operands.as_slice(), instruction.result?);
        let is = |helpers: &[&Helper]| instruction.calls(helpers);
        if let Some(&Literal::Operator(operator)) =
            operands.first().and_then(|&it| self.general.values[it].literal.as_ref())
        {
            return self.update(instruction, operator);
        }
        if is(&[h::READ_ELEMENT, h::PEEK_ELEMENT, h::TEST_ELEMENT, h::LIST_ELEMENT]) {
            let containers = Type::ARRAY | Type::STRING.when(!is(&[h::LIST_ELEMENT]));
            self.has_elements(operands[0], operands[1], containers)?;
            let container =
                if is(&[h::LIST_ELEMENT]) { self.checked(operands[0], Type::ARRAY) } else { operands[0] };
            let reader = if is(&[h::READ_ELEMENT, h::LIST_ELEMENT]) {
                attempt::READ_ELEMENT
            } else {
                attempt::PEEK_ELEMENT
            };
            self.read(instruction, reader, &[container, operands[1]]);
        } else if is(&[h::NEXT_VALUE]) {
            if self.guesses.values[operands[0]].ty() - Type::NULL == Type::ARRAY {
                let element = self.value(attempt::NEXT_VALUE, &operands[..1], self.hope(result) | Type::END);
                self.copy(result, element);
            } else {
                let may_be_generator = self.guesses.values[operands[0]].ty().may_be(Type::OBJECT);
                let op = if may_be_generator { Op::Helper(h::NEXT_VALUE_INLINE) } else { instruction.op };
                self.push_and_check(op, operands, result, |_| ());
            }
        } else if is(&[h::ELEMENT_PLACE]) {
            self.has_elements(operands[0], operands[1], Type::ARRAY)?;
            self.define(result, attempt::ELEMENT_PLACE, &operands[..2], Type::ADDRESS);
        } else if is(&[h::ASSIGN_ELEMENT]) {
            let appends = self.general.ty(operands[1]) == Type::UNDEFINED;
            // Writing an element makes the guess an array, even if it was a string.
            let container = self.likely(operands[0]);
            let fits = container.may_be(Type::ARRAY)
                && (container == Type::ANY || !container.may_be(Type::STRING))
                && (appends || self.replaces_quietly(instruction));
            let place = fits.then(|| self.value(attempt::ELEMENT_TO_FILL, &operands[..2], Type::ADDRESS))?;
            self.assign(instruction, attempt::FILL, place, operands[2]);
        } else {
            instruction.site?;
            return self.property(instruction);
        }
        Some(())
    }

    fn property(&mut self, instruction: &Instruction) -> Option<()> {
        let (operands, result) = (instruction.operands.as_slice(), instruction.result?);
        let is = |helpers: &[&Helper]| instruction.calls(helpers);
        if is(&[h::READ_PROPERTY, h::PEEK_PROPERTY, h::TEST_PROPERTY]) {
            self.read(instruction, attempt::READ_PROPERTY, &operands[..2]);
        } else if is(&[h::READ_STATIC_PROPERTY, h::TEST_STATIC_PROPERTY]) {
            self.read(instruction, attempt::READ_STATIC_PROPERTY, &operands[..2]);
        } else if is(&[h::PROPERTY_PLACE, h::STATIC_PROPERTY_PLACE]) {
            let is_for_reference = matches!(
                self.general.values[operands[3]].literal,
                Some(Literal::Symbol("Purpose::reference"))
            );
            let finder = if is(&[h::PROPERTY_PLACE]) {
                attempt::PROPERTY_PLACE
            } else {
                attempt::STATIC_PROPERTY_PLACE
            };
            (!is_for_reference).then(|| {
                self.define(result, finder, &[operands[0], operands[1], operands[3]], Type::ADDRESS)
            })?;
        } else if is(&[h::ASSIGN_PROPERTY, h::ASSIGN_STATIC_PROPERTY]) && self.replaces_quietly(instruction) {
            let (finder, store) = writers_of_property(is(&[h::ASSIGN_STATIC_PROPERTY]));
            let widened = self.widened_for_field(instruction);
            let value = widened.unwrap_or(operands[2]);
            let place = self.value(finder, &[operands[0], operands[1], value], Type::ADDRESS);
            widened.inspect(|_| self.push(Op::Forget, &operands[2..3], None));
            self.assign(instruction, store, place, value);
        } else if is(&[h::ASSIGN_PROPERTY]) {
            let place = self.value(attempt::PROPERTY_TO_REPLACE, &operands[..3], Type::ADDRESS);
            self.assign(instruction, h::REPLACE_PROPERTY, place, operands[2]);
        } else {
            return None;
        }
        Some(())
    }

    fn has_elements(&self, container: Value, key: Value, containers: Type) -> Option<()> {
        (self.likely(container).may_be(containers) && self.general.ty(key) != Type::UNDEFINED).then_some(())
    }

    /// What a value replaces is likely to be of its own kind, unless it is null.
    fn replaces_quietly(&self, assignment: &Instruction) -> bool {
        let value = self.likely(assignment.operands[2]);
        let held =
            assignment.result.filter(|_| value.may_be(Type::NULL)).map(|it| self.guesses.values[it].ty());
        // A shortcut has no other way, and hopes for the first value. In a script, its callers would give up with it.
        let hopes =
            self.is_shortcut() && (!self.guesses.is_script || self.general.name.ends_with("::__construct"));
        hopes || (value | held.unwrap_or(Type::NEVER)).is(Type::SCALAR)
    }

    /// The float that a property of that type makes of a number that may be an integer.
    fn widened_for_field(&mut self, assignment: &Instruction) -> Option<Value> {
        let (value, field) = (assignment.operands[2], assignment.site?.field?);
        let likely = self.likely(value);
        (field.accepted.widens_integers() && likely.is(Type::NUMBER) && likely.may_be(Type::INT))
            .then_some(())?;
        let number = self.checked(value, Type::NUMBER);
        Some(self.value(h::TO_FLOAT, &[number], Type::FLOAT))
    }

    fn copy(&mut self, result: Value, value: Value) {
        self.fast.values[result].ty = self.fast.ty(value);
        self.push(Op::Copy, &[value], Some(result));
    }

    /// For `isset` and `empty` too.
    pub fn read(&mut self, instruction: &Instruction, reader: &'static Helper, operands: &[Value]) {
        let Some(result) = instruction.result else { return };
        if !instruction.calls(&[h::TEST_ELEMENT, h::TEST_PROPERTY, h::TEST_STATIC_PROPERTY]) {
            let value = self.value(reader, operands, self.hope(result));
            return self.copy(result, value);
        }
        let value = self.value(reader, operands, Type::ANY);
        if matches!(
            self.general.values[instruction.operands[2]].literal,
            Some(Literal::Symbol("Test::is_set"))
        ) {
            return self.push(Op::IsType(Type::ANY - Type::NULL), &[value], Some(result));
        }
        let is_truthy = self.temporary(Type::BOOL);
        self.push(Op::Truthy, &[value], Some(is_truthy));
        self.push(Op::Not, &[is_truthy], Some(result));
    }

    /// Defines what an assignment or an update evaluates to.
    fn give(&mut self, instruction: &Instruction, value: Value) {
        let is_wanted = instruction
            .operands
            .last()
            .and_then(|&it| self.general.constant(it))
            .is_some_and(Constant::is_truthy);
        let value = if is_wanted { value } else { self.literal(Constant::Null) };
        instruction.result.inspect(|&result| self.copy(result, value));
    }

    fn assign(&mut self, instruction: &Instruction, store: &'static Helper, place: Value, value: Value) {
        self.give(instruction, value);
        self.run(store, &[place, value]);
    }

    fn update(&mut self, instruction: &Instruction, operator: Operator) -> Option<()> {
        let [_, target @ .., operand, _] = instruction.operands.as_slice() else { return None };
        let expected =
            self.likely_number(operator.arithmetic(), self.guesses.values[instruction.result?].ty())?;
        let (old, new, place, store);
        if let Some(address) = self.place_of_same_type(instruction, operator, expected) {
            old = self.value(attempt::NUMBER_AT, &[address], expected);
            let updated = self.updated(operator, old, *operand)?;
            new = self.checked(updated, expected);
            (place, store) = (address, attempt::STORE_NUMBER);
        } else if instruction.calls(&[h::UPDATE_ELEMENT, h::UPDATE_PLACE]) {
            let element = match *target {
                [container, key] => self
                    .has_elements(container, key, Type::ARRAY)
                    .map(|()| self.value(attempt::ELEMENT_PLACE, target, Type::ADDRESS))?,
                _ => target[0],
            };
            old = self.value(attempt::READ_PLACE, &[element], expected);
            new = self.updated(operator, old, *operand)?;
            (place, store) =
                (self.value(attempt::PLACE_FOR_STORE, &[element], Type::ADDRESS), attempt::STORE);
        } else {
            instruction.site?;
            let is_static = instruction.calls(&[h::UPDATE_STATIC_PROPERTY]);
            old = self.value(
                if is_static { attempt::READ_STATIC_PROPERTY } else { attempt::READ_PROPERTY },
                target,
                expected,
            );
            new = self.updated(operator, old, *operand)?;
            let writers = writers_of_property(is_static);
            (place, store) = (self.value(writers.0, &[target[0], target[1], new], Type::ADDRESS), writers.1);
        }
        self.give(instruction, if operator.gives_old_value() { old } else { new });
        self.run(store, &[place, new]);
        Some(())
    }

    /// The address of an element or a property, if the update is likely to leave its type as it is.
    fn place_of_same_type(&mut self, update: &Instruction, operator: Operator, held: Type) -> Option<Value> {
        let [_, holder, key, operand, _] = *update.operands.as_slice() else { return None };
        let stays_whole =
            operator.arithmetic() != BinaryOperator::Divide && self.likely(operand).is(Type::INT);
        (held == Type::FLOAT || (held == Type::INT && stays_whole)).then_some(())?;
        let finder = if update.calls(&[h::UPDATE_ELEMENT]) {
            self.has_elements(holder, key, Type::ARRAY).map(|()| attempt::ELEMENT_PLACE)
        } else {
            update.site.filter(|_| update.calls(&[h::UPDATE_PROPERTY])).map(|_| attempt::PROPERTY_TO_UPDATE)
        };
        Some(self.value(finder?, &[holder, key], Type::ADDRESS))
    }
}

/// Whether it is one of the attempts' steps that change what PHP code can see.
pub fn writes(instruction: &Instruction) -> bool {
    instruction.calls(&[attempt::STORE, attempt::STORE_NUMBER, attempt::STORE_PROPERTY])
        || instruction.calls(&[attempt::ELEMENT_TO_FILL, attempt::FILL])
}

/// What finds its address, and what stores there.
fn writers_of_property(is_static: bool) -> (&'static Helper, &'static Helper) {
    match is_static {
        true => (attempt::STATIC_PROPERTY_FOR_STORE, attempt::STORE),
        false => (attempt::PROPERTY_FOR_STORE, attempt::STORE_PROPERTY),
    }
}
