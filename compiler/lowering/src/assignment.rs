//! Everything that writes to a variable, an element or a property.

use php_aot_ir::helper::{self, Helper};
use php_aot_ir::{Change, Literal, Op, Operator, Value, Variable};
use php_aot_semantic::Type;
use php_aot_syntax::ast::{ArrayItem, Expression, ExpressionKind as E};

use crate::Lowerer;
use crate::array::tuple_of;
use crate::operand::Operand;
use crate::path::{Base, Mode, Path, Purpose, is_variable};

pub fn binds_references(pattern: &Expression) -> bool {
    matches!(&pattern.kind, E::Array(items)
        if items.iter().flatten().any(|item| item.by_reference || binds_references(&item.value)))
}

/// Each target with its source, in such as `[$a, $b] = [$b, $a]`.
fn pairs_of<'a>(
    targets: &'a [Option<ArrayItem>],
    source: &'a Expression,
) -> Option<Vec<[&'a Expression; 2]>> {
    let E::Array(sources) = &source.kind else { return None };
    let pairs = tuple_of(targets)?.into_iter().zip(tuple_of(sources)?).map(Into::into);
    (targets.len() == sources.len()).then(|| pairs.collect())
}

impl<'a> Lowerer<'a> {
    /// Calls a helper whose last operand says whether to return the value written, or null.
    pub(crate) fn write(&mut self, helper: &'static Helper, operands: &[Value], is_wanted: bool) -> Value {
        let operands = [operands, &[self.ir.bool(is_wanted)]].concat();
        let result = self.ir.call(helper, &operands);
        self.ir.restrict(result, if is_wanted { Type::ANY } else { Type::NULL })
    }

    pub(crate) fn assign(
        &mut self,
        target: &'a Expression,
        source: &'a Expression,
        is_wanted: bool,
    ) -> Operand {
        if let E::Array(items) = &target.kind {
            if let Some(pairs) = pairs_of(items, source).filter(|_| !is_wanted && !binds_references(target)) {
                self.assign_pairs(&pairs);
                return Operand::Lasting(self.ir.null());
            }
            if !binds_references(target) {
                let value = self.owned(source);
                self.destructure(items, value);
                return Operand::Owned(value);
            }
            let reference = self.destructure_by_reference(items, source);
            return self.apply(helper::DEREFERENCE, &[Operand::Owned(reference)]);
        }
        let path = self.path(target, Mode::Write);
        let mut value = self.expression(source);
        // `$a[0] = $a` stores the array as it was before.
        if matches!((path.base, value), (Base::Variable(base), Operand::Variable(source)) if base == source) {
            value = Operand::Owned(self.own(value));
        }
        let result = self.store(&path, value, is_wanted);
        self.release_path(&path);
        result
    }

    /// `[&$a] = $source`, which gives an owned reference to the source.
    pub(crate) fn destructure_by_reference(
        &mut self,
        items: &'a [Option<ArrayItem>],
        source: &'a Expression,
    ) -> Value {
        let reference = self.reference_or_value(source);
        self.destructure(items, reference);
        reference
    }

    /// Assigns an owned value to a variable or a pattern.
    pub(crate) fn assign_value(&mut self, target: &'a Expression, value: Value) {
        if let E::Array(items) = &target.kind {
            self.destructure(items, value);
            return self.release(Operand::Owned(value));
        }
        let path = self.path(target, Mode::Write);
        let result = self.store(&path, Operand::Owned(value), false);
        self.release(result);
        self.release_path(&path);
    }

    /// Binds a variable or a pattern to an owned reference.
    pub(crate) fn bind_value(&mut self, target: &'a Expression, reference: Value) {
        if matches!(target.kind, E::Array(_)) {
            return self.assign_value(target, reference);
        }
        let path = self.path(target, Mode::Write);
        let result = self.bind_path(&path, reference, false);
        self.release(result);
        self.release_path(&path);
    }

    /// As if through an array, which is never made.
    fn assign_pairs(&mut self, pairs: &[[&'a Expression; 2]]) {
        let values: Vec<_> = pairs.iter().map(|[_, source]| self.owned(source)).collect();
        for ([target, _], &value) in pairs.iter().zip(&values) {
            let element = self.copy(value);
            self.assign_value(target, element);
        }
        values.into_iter().for_each(|value| self.release(Operand::Owned(value)));
    }

    fn destructure(&mut self, items: &'a [Option<ArrayItem>], source: Value) {
        for (position, item) in items.iter().enumerate() {
            let Some(item) = item else { continue };
            let key = match &item.key {
                Some(key) => self.expression(key),
                None => Operand::Lasting(self.ir.index(position)),
            };
            let operands = [Operand::Lasting(source), key];
            if item.by_reference || binds_references(&item.value) {
                let place = self.apply(helper::LIST_ELEMENT_PLACE, &operands);
                let reference = self.apply(helper::MAKE_REFERENCE, &[place]);
                let reference = self.own(reference);
                self.bind_value(&item.value, reference);
            } else {
                let element = self.apply(helper::LIST_ELEMENT, &operands);
                let element = self.own(element);
                self.assign_value(&item.value, element);
            }
        }
    }

    fn store(&mut self, path: &Path, value: Operand, is_wanted: bool) -> Operand {
        let Some((last, before)) = path.steps.split_last() else {
            return self.store_in_base(path, value, is_wanted);
        };
        let place = self.place(path, before.len(), Mode::Write, last.purpose());
        self.ir.line = path.line;
        // Zend reads a property's value before its name.
        let value = if last.is_property { Operand::Owned(self.own(value)) } else { value };
        let operands = [place.value, self.borrow(last.key), self.own(value)];
        let helper = if last.is_property { helper::ASSIGN_PROPERTY } else { helper::ASSIGN_ELEMENT };
        let result = self.write(helper, &operands, is_wanted);
        self.close(place);
        Operand::Owned(result)
    }

    fn store_in_base(&mut self, path: &Path, value: Operand, is_wanted: bool) -> Operand {
        self.ir.line = path.line;
        match path.base {
            Base::Variable(variable) => {
                let value = self.own(value);
                self.change(variable, Change::Assign, Some(value));
                self.value_of(path, is_wanted)
            }
            Base::StaticProperty { class, name } => {
                let operands = [self.fetch_class(class), self.borrow(name), self.own(value)];
                Operand::Owned(self.write(helper::ASSIGN_STATIC_PROPERTY, &operands, is_wanted))
            }
            Base::Named { .. } | Base::Value(_) => {
                let place = self.place(path, 0, Mode::Write, Purpose::Reference);
                let operands = [place.value, self.own(value)];
                let result = self.write(helper::ASSIGN_PLACE, &operands, is_wanted);
                self.close(place);
                Operand::Owned(result)
            }
        }
    }

    /// A copy of what a plain variable holds now, if that is wanted.
    fn value_of(&mut self, variable: &Path, is_wanted: bool) -> Operand {
        if !is_wanted {
            return Operand::Lasting(self.ir.null());
        }
        let value = self.read(variable, 0, true);
        Operand::Owned(self.own(value))
    }

    /// A compound assignment, or a step if there is no `source`.
    pub(crate) fn update(
        &mut self,
        operator: Operator,
        target: &'a Expression,
        source: Option<&'a Expression>,
        is_wanted: bool,
    ) -> Operand {
        let path = self.path(target, Mode::Update);
        let value = match source {
            Some(source) => self.expression(source),
            None => Operand::Lasting(self.ir.int(1)),
        };
        let result = self.update_path(operator, &path, value, is_wanted);
        self.release(value);
        self.release_path(&path);
        result
    }

    fn update_path(&mut self, operator: Operator, path: &Path, value: Operand, is_wanted: bool) -> Operand {
        let symbol = self.ir.function.add_literal(Literal::Operator(operator));
        let (helper, place, key) = match (path.base, path.steps.split_last()) {
            (Base::Variable(variable), None) => {
                let value = self.borrow(value);
                self.read_variable(variable, false);
                let gives_old = operator.gives_old_value();
                let old = self.value_of(path, is_wanted && gives_old);
                self.change(variable, Change::Update(operator), Some(value));
                return if gives_old { old } else { self.value_of(path, is_wanted) };
            }
            (Base::StaticProperty { class, name }, None) => {
                let operands = [symbol, self.fetch_class(class), self.borrow(name), self.borrow(value)];
                return Operand::Owned(self.write(helper::UPDATE_STATIC_PROPERTY, &operands, is_wanted));
            }
            (_, Some((last, before))) if last.is_property || matches!(operator, Operator::Binary(_)) => {
                let helper = if last.is_property { helper::UPDATE_PROPERTY } else { helper::UPDATE_ELEMENT };
                (helper, self.place(path, before.len(), Mode::Update, last.purpose()), Some(last.key))
            }
            _ => {
                (helper::UPDATE_PLACE, self.place(path, path.steps.len(), Mode::Update, Purpose::Step), None)
            }
        };
        self.ir.line = path.line;
        let mut operands = vec![symbol, place.value];
        operands.extend(key.into_iter().chain([value]).map(|operand| self.borrow(operand)));
        let result = self.write(helper, &operands, is_wanted);
        self.close(place);
        // A step gives a value of the property's type. Another operator gives what a hook or `__set` is passed.
        let stepped = path.steps.last().filter(|_| matches!(operator, Operator::Step(_)));
        Operand::Owned(
            self.ir
                .restrict(result, stepped.map_or(Type::ANY, |last| last.bound) | Type::NULL.when(!is_wanted)),
        )
    }

    pub(crate) fn assign_if_null(&mut self, target: &'a Expression, source: &'a Expression) -> Operand {
        let path = self.path(target, Mode::Write);
        let current = self.read(&path, path.steps.len(), true);
        let result = self.coalesce(current, |this| {
            let value = this.expression(source);
            let value = Operand::Owned(this.own(value));
            this.store(&path, value, true)
        });
        self.release_path(&path);
        result
    }

    pub(crate) fn assign_reference(
        &mut self,
        target: &'a Expression,
        source: &'a Expression,
        is_wanted: bool,
    ) -> Operand {
        let path = self.path(target, Mode::Write);
        if let Some(variable) = self.plain_variable(source)
            && path.steps.last().is_some_and(|last| !last.is_property)
        {
            return self.bind_element_to_variable(&path, variable);
        }
        let reference = self.reference_or_value(source);
        let result = match (path.base, path.steps.is_empty() && !is_variable(source)) {
            // A function may have returned a value, which is then assigned.
            (Base::Variable(variable), true) => {
                let address = self.address(variable);
                let result = self.ir.call(helper::BIND_PLACE, &[address, reference]);
                self.reload(variable, Type::ANY | Type::REFERENCE);
                Operand::Owned(result)
            }
            _ => self.bind_path(&path, reference, is_wanted),
        };
        self.release_path(&path);
        result
    }

    /// The element is fetched first, so `$a[$x] = &$x` sees the variable as it was.
    fn bind_element_to_variable(&mut self, path: &Path, variable: Variable) -> Operand {
        let mut place = self.place(path, path.steps.len(), Mode::Write, Purpose::Reference);
        self.note_write(&mut place);
        let operands = [place.value, self.reference_to_variable(variable)];
        let result = self.ir.call(helper::BIND_PLACE, &operands);
        self.close(place);
        self.release_path(path);
        Operand::Owned(result)
    }

    fn bind_path(&mut self, path: &Path, reference: Value, is_wanted: bool) -> Operand {
        let (place, result) = match (path.base, path.steps.split_last()) {
            (Base::Variable(variable), None) => {
                self.bind(variable, reference);
                return self.value_of(path, is_wanted);
            }
            (Base::StaticProperty { class, name }, None) => {
                let operands = [self.fetch_class(class), self.borrow(name), reference];
                return Operand::Owned(self.ir.call(helper::BIND_STATIC_PROPERTY, &operands));
            }
            (_, Some((last, before))) if last.is_property => {
                let place = self.place(path, before.len(), Mode::Write, Purpose::Property);
                let operands = [place.value, self.borrow(last.key), reference];
                (place, self.ir.call(helper::BIND_PROPERTY, &operands))
            }
            _ => {
                let place = self.place(path, path.steps.len(), Mode::Write, Purpose::Reference);
                let operands = [place.value, reference];
                (place, self.ir.call(helper::BIND_PLACE, &operands))
            }
        };
        self.close(place);
        Operand::Owned(result)
    }

    pub(crate) fn unset(&mut self, target: &'a Expression) {
        let path = self.path(target, Mode::Unset);
        match (path.base, path.steps.split_last()) {
            (_, Some((last, before))) => {
                let place = self.place(&path, before.len(), Mode::Unset, last.purpose());
                let operands = [place.value, self.borrow(last.key)];
                self.ir.run(
                    if last.is_property { helper::UNSET_PROPERTY } else { helper::UNSET_ELEMENT },
                    &operands,
                );
                self.close(place);
            }
            (Base::Variable(variable), None) => self.unset_variable(variable),
            (Base::Named { name, is_global }, None) => {
                let operands = [self.borrow(name), self.ir.bool(is_global)];
                self.ir.run(helper::UNSET_NAMED_VARIABLE, &operands);
            }
            (Base::StaticProperty { class, name }, None) => {
                let operands = [self.fetch_class(class), self.borrow(name)];
                self.ir.run(helper::UNSET_STATIC_PROPERTY, &operands);
            }
            (Base::Value(_), None) => {}
        }
        self.release_path(&path);
    }

    /// `global $name`
    pub(crate) fn import_global(&mut self, variable: &'a Expression) {
        let name = match &variable.kind {
            E::VariableVariable(name) => self.expression(name),
            E::Variable(name) => Operand::Lasting(self.ir.string(name)),
            _ => return,
        };
        let named =
            |is_global| Path { base: Base::Named { name, is_global }, line: self.ir.line, steps: Vec::new() };
        let (global, local) = (named(true), named(false));
        let reference = self.reference(&global);
        if let Some(variable) = self.plain_variable(variable) {
            return self.bind(variable, reference);
        }
        self.ir.function.has_dynamic_scope = true;
        let result = self.bind_path(&local, reference, false);
        self.release(result);
        self.release(name);
    }

    /// `value ?? fallback`
    pub(crate) fn coalesce(
        &mut self,
        value: Operand,
        fallback: impl FnOnce(&mut Self) -> Operand,
    ) -> Operand {
        let value = self.own(value);
        let is_set = self.ir.value(Op::IsType(Type::ANY - Type::NULL), &[value], Type::BOOL);
        self.first_or(is_set, value, fallback)
    }
}
