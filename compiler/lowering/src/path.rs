//! Chains of elements and properties, such as `$a[1]->b`: evaluated once, then fetched in one way or another.

use php_aot_ir::{Change, Value, Variable, helper};
use php_aot_semantic::{Hint, Type, is_superglobal};
use php_aot_syntax::ast::{Expression, ExpressionKind as E};

use crate::Lowerer;
use crate::assignment::binds_references;
use crate::class::ClassOperand;
use crate::operand::Operand;

/// Fetching leaves the operands alone: [`Lowerer::release_path`] releases them.
pub struct Path {
    pub base: Base,
    pub line: u32,
    pub steps: Vec<Step>,
}

#[derive(Clone, Copy)]
pub enum Base {
    Variable(Variable),
    Value(Operand),
    /// `$$name`, or a superglobal.
    Named {
        name: Operand,
        is_global: bool,
    },
    StaticProperty {
        class: ClassOperand,
        name: Operand,
    },
}

#[derive(Clone, Copy)]
pub struct Step {
    pub is_property: bool,
    pub key: Operand,
    pub line: u32,
    /// What a declaration says of the value.
    pub bound: Type,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Read,
    /// As `isset` and `??` read.
    Peek,
    Write,
    Update,
    Unset,
}

/// What a place is fetched for. It decides which error a string or a typed property gives.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Element,
    Property,
    Reference,
    Step,
}

/// Where a write goes. [`Lowerer::close`] ends it.
pub struct Place {
    pub value: Value,
    temporaries: Vec<Value>,
    written: Option<Variable>,
}

impl Mode {
    fn symbol(self) -> &'static str {
        match self {
            Self::Read => "Mode::read",
            Self::Peek => "Mode::peek",
            Self::Write => "Mode::write",
            Self::Update => "Mode::update",
            Self::Unset => "Mode::unset",
        }
    }
}

impl Purpose {
    fn symbol(self) -> &'static str {
        match self {
            Self::Element => "Purpose::element",
            Self::Property => "Purpose::property",
            Self::Reference => "Purpose::reference",
            Self::Step => "Purpose::step",
        }
    }
}

impl Step {
    pub fn purpose(&self) -> Purpose {
        if self.is_property { Purpose::Property } else { Purpose::Element }
    }
}

/// Whether a reference can be taken to it.
pub fn is_variable(expression: &Expression) -> bool {
    let is_path = matches!(
        expression.kind,
        E::Variable(_)
            | E::VariableVariable(_)
            | E::Index { .. }
            | E::Property { .. }
            | E::StaticProperty { .. }
    );
    is_path && !is_named(expression, b"GLOBALS") && !can_short_circuit(expression)
}

pub fn is_call(expression: &Expression) -> bool {
    matches!(
        expression.kind,
        E::Call { .. } | E::DynamicCall { .. } | E::MethodCall { .. } | E::StaticCall { .. }
    )
}

pub fn is_named(expression: &Expression, wanted: &[u8]) -> bool {
    matches!(&expression.kind, E::Variable(name) if name == wanted)
}

/// Whether the chain that ends in `expression` has a `?->`.
pub fn can_short_circuit(mut expression: &Expression) -> bool {
    use php_aot_syntax::ast::ClassReference::Dynamic;
    loop {
        expression = match &expression.kind {
            E::Property { null_safe: true, .. } | E::MethodCall { null_safe: true, .. } => return true,
            E::Index { base, .. } | E::Property { object: base, .. } | E::MethodCall { object: base, .. } => {
                base
            }
            E::StaticProperty { class: Dynamic(base), .. } | E::StaticCall { class: Dynamic(base), .. } => {
                base
            }
            _ => return false,
        }
    }
}

impl<'a> Lowerer<'a> {
    /// The variable, if `expression` is one that has a slot.
    pub(crate) fn plain_variable(&mut self, expression: &'a Expression) -> Option<Variable> {
        match &expression.kind {
            E::Variable(name) if name != b"this" && !is_superglobal(name) => Some(self.variable(name)),
            _ => None,
        }
    }

    /// Evaluates all the parts of a chain. Only a `?->` in it makes anything be fetched yet.
    pub(crate) fn path(&mut self, expression: &'a Expression, mode: Mode) -> Path {
        let line = self.at(expression.span);
        let base = match &expression.kind {
            E::Index { base, index: Some(name) } if is_named(base, b"GLOBALS") => {
                Base::Named { name: self.expression(name), is_global: true }
            }
            E::Index { base, index } => {
                let mut path = self.path(base, mode);
                let key = match index {
                    Some(index) => self.expression(index),
                    None => Operand::Lasting(self.ir.undefined()),
                };
                path.steps.push(Step { is_property: false, key, line: self.ir.line, bound: Type::ANY });
                return path;
            }
            E::Property { object, name, null_safe } => {
                let mut path = self.path(object, if is_call(object) { Mode::Read } else { mode });
                if *null_safe {
                    let object = self.read_and_release(path, mode == Mode::Peek);
                    path =
                        Path { base: Base::Value(self.unless_null(object, mode)), line, steps: Vec::new() };
                }
                let (key, bound) = (self.expression(name), self.property_bound(object, name));
                path.steps.push(Step { is_property: true, key, line: self.ir.line, bound });
                return path;
            }
            E::StaticProperty { class, name } => {
                Base::StaticProperty { class: self.class_operand(class), name: self.expression(name) }
            }
            E::VariableVariable(name) => {
                self.ir.function.has_dynamic_scope = true;
                Base::Named { name: self.expression(name), is_global: false }
            }
            E::Variable(name) if name == b"this" => Base::Value(self.this()),
            E::Variable(name) if name == b"GLOBALS" => Base::Value(self.apply(helper::ALL_GLOBALS, &[])),
            E::Variable(name) if is_superglobal(name) => {
                Base::Named { name: Operand::Lasting(self.ir.string(name)), is_global: true }
            }
            E::Variable(name) => Base::Variable(self.variable(name)),
            _ if is_call(expression) => {
                Base::Value(self.call(expression, !matches!(mode, Mode::Read | Mode::Peek)))
            }
            _ => Base::Value(self.expression(expression)),
        };
        Path { base, line: self.ir.line, steps: Vec::new() }
    }

    /// A subclass cannot change the type of a property.
    fn property_bound(&self, object: &Expression, name: &Expression) -> Type {
        let class = self.file.outline.certain_class(self.body).filter(|_| is_named(object, b"this"));
        let (Some(class), E::String(name)) = (class, &name.kind) else { return Type::ANY };
        let declared = class.syntax.properties.iter().filter(|it| !it.modifiers.is_static);
        let parameters = class.syntax.methods.iter().flat_map(|method| &method.parameters);
        let promoted = parameters.filter(|it| it.promotion.is_some()).map(|it| (&it.name, &it.hint));
        let found = declared.map(|it| (&it.name, &it.hint)).chain(promoted).find(|it| it.0.text == *name);
        Hint::of(found.and_then(|(_, hint)| hint.as_ref())).possible
    }

    pub(crate) fn release_path(&mut self, path: &Path) {
        path.steps.iter().rev().for_each(|step| self.release(step.key));
        match path.base {
            Base::Variable(_) => {}
            Base::Value(operand)
            | Base::Named { name: operand, .. }
            | Base::StaticProperty { name: operand, .. } => {
                self.release(operand);
            }
        }
    }

    pub(crate) fn read_and_release(&mut self, path: Path, quiet: bool) -> Operand {
        if let (Base::Value(operand), []) = (path.base, path.steps.as_slice()) {
            return operand;
        }
        let value = match self.read(&path, path.steps.len(), quiet) {
            Operand::Lasting(value) if quiet => Operand::Owned(self.copy(value)),
            other => other,
        };
        self.release_path(&path);
        value
    }

    /// Reads the base and the first `count` steps. What it borrows from the path is given as `Lasting`.
    pub(crate) fn read(&mut self, path: &Path, count: usize, quiet: bool) -> Operand {
        self.ir.line = path.line;
        let mode = if quiet { Mode::Peek } else { Mode::Read };
        // An argument such as `$list[]` fails before Zend looks at the variable.
        let is_missing =
            |key| matches!(key, Operand::Lasting(it) if self.ir.function.ty(it) == Type::UNDEFINED);
        let appends = path.steps[..count].first().is_some_and(|step| is_missing(step.key));
        let mut current = match path.base {
            Base::Variable(variable) if quiet || appends => {
                Operand::Lasting(self.read_variable(variable, true))
            }
            Base::Variable(variable) | Base::Value(Operand::Variable(variable)) => {
                Operand::Variable(variable)
            }
            Base::Value(Operand::Owned(value) | Operand::Lasting(value)) => Operand::Lasting(value),
            Base::Named { name, is_global } => {
                let value = self.named_variable(name, is_global, mode);
                Operand::Owned(self.ir.restrict(value, Type::ANY))
            }
            Base::StaticProperty { class, name } => {
                let operands = [self.fetch_class(class), self.borrow(name), self.ir.symbol(mode.symbol())];
                Operand::Owned(self.ir.call(helper::READ_STATIC_PROPERTY, &operands))
            }
        };
        for step in &path.steps[..count] {
            self.ir.line = step.line;
            let helper = match (step.is_property, quiet) {
                (true, false) => helper::READ_PROPERTY,
                (true, true) => helper::PEEK_PROPERTY,
                (false, false) => helper::READ_ELEMENT,
                (false, true) => helper::PEEK_ELEMENT,
            };
            let operands = self.borrow_both([current, step.key]);
            let value = self.ir.call(helper, &operands);
            self.release(current);
            current = Operand::Owned(self.ir.restrict(value, step.bound | Type::NULL.when(quiet)));
        }
        current
    }

    fn named_variable(&mut self, name: Operand, is_global: bool, mode: Mode) -> Value {
        let operands = [self.borrow(name), self.ir.bool(is_global), self.ir.symbol(mode.symbol())];
        self.ir.call(helper::NAMED_VARIABLE, &operands)
    }

    /// Fetches the base and the first `count` steps for writing. `last` is what is then done there.
    pub(crate) fn place(&mut self, path: &Path, count: usize, mode: Mode, last: Purpose) -> Place {
        let purpose = |index: usize| if index < count { path.steps[index].purpose() } else { last };
        self.ir.line = path.line;
        let (mut temporaries, mut written) = (Vec::new(), None);
        let mut value = match path.base {
            Base::Variable(variable) if purpose(0) == Purpose::Property => {
                self.read_variable(variable, mode != Mode::Update)
            }
            Base::Variable(variable) => {
                if mode != Mode::Write {
                    self.read_variable(variable, false);
                }
                written = (mode != Mode::Unset).then_some(variable);
                // In `$a[$a] = 1`, the key is read when the variable has become an array.
                if written.is_some()
                    && path.steps.first().is_some_and(|it| it.key == Operand::Variable(variable))
                {
                    let address = self.address(variable);
                    self.ir.run(helper::AUTOVIVIFY, &[address]);
                    self.change(variable, Change::ElementWritten, None);
                }
                self.address(variable)
            }
            Base::Value(operand) => self.borrow(operand),
            Base::Named { name, is_global } => self.named_variable(name, is_global, mode),
            Base::StaticProperty { class, name } => {
                let [mode, purpose] = [mode.symbol(), purpose(0).symbol()].map(|it| self.ir.symbol(it));
                let operands = [self.fetch_class(class), self.borrow(name), mode, purpose];
                self.ir.call(helper::STATIC_PROPERTY_PLACE, &operands)
            }
        };
        if matches!(path.base, Base::Named { .. } | Base::StaticProperty { .. }) {
            temporaries.push(value);
        }
        for (index, step) in path.steps[..count].iter().enumerate() {
            self.ir.line = step.line;
            let [mode, purpose] = [mode.symbol(), purpose(index + 1).symbol()].map(|it| self.ir.symbol(it));
            let operands = [value, self.borrow(step.key), mode, purpose];
            value = self.ir.call(
                if step.is_property { helper::PROPERTY_PLACE } else { helper::ELEMENT_PLACE },
                &operands,
            );
            temporaries.push(value);
        }
        Place { value, temporaries, written }
    }

    pub(crate) fn note_write(&mut self, place: &mut Place) {
        if let Some(variable) = place.written.take() {
            self.change(variable, Change::ElementWritten, None);
        }
    }

    pub(crate) fn close(&mut self, mut place: Place) {
        self.note_write(&mut place);
        place.temporaries.into_iter().for_each(|value| self.release(Operand::Owned(value)));
    }

    /// An owned reference to what the path names.
    pub(crate) fn reference(&mut self, path: &Path) -> Value {
        if let (Base::Variable(variable), []) = (path.base, path.steps.as_slice()) {
            return self.reference_to_variable(variable);
        }
        let place = self.place(path, path.steps.len(), Mode::Write, Purpose::Reference);
        let reference = self.ir.call(helper::MAKE_REFERENCE, &[place.value]);
        self.close(place);
        reference
    }

    pub(crate) fn reference_to_variable(&mut self, variable: Variable) -> Value {
        let address = self.address(variable);
        let reference = self.ir.call(helper::MAKE_REFERENCE, &[address]);
        self.reload(variable, Type::REFERENCE);
        reference
    }

    /// A reference to a variable, whatever a call returns, or else the value. It is owned.
    pub(crate) fn reference_or_value(&mut self, expression: &'a Expression) -> Value {
        if is_variable(expression) {
            let path = self.path(expression, Mode::Write);
            let reference = self.reference(&path);
            self.release_path(&path);
            reference
        } else if is_call(expression) && !can_short_circuit(expression) {
            let result = self.call(expression, true);
            self.own(result)
        } else if let E::AssignReference { target, .. } = &expression.kind
            && let Some(variable) = self.plain_variable(target)
        {
            self.discard(expression);
            self.reference_to_variable(variable)
        } else if let E::Assign { target, value } = &expression.kind
            && let E::Array(items) = &target.kind
            && binds_references(target)
        {
            self.destructure_by_reference(items, value)
        } else {
            self.owned(expression)
        }
    }
}
