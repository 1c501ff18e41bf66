//! Naming classes, and making objects and closures.

use php_aot_ir::{Value, helper};
use php_aot_semantic::outline::BodyId;
use php_aot_semantic::{ClassName, Constant};
use php_aot_syntax::ast::{Arguments, Class, ClassReference, Expression, ExpressionKind as E, Function};

use crate::Lowerer;
use crate::arguments::Signature;
use crate::operand::Operand;
use crate::path::Mode;

/// A class that is written out is looked up only when it is needed, since that may autoload it.
#[derive(Clone, Copy)]
pub enum ClassOperand {
    Named(Value),
    /// `self`, `parent` or `static`, as the runtime's enumerator.
    Scope(&'static str),
    Fetched(Value),
}

const OWN: &str = "Scope::own";

impl<'a> Lowerer<'a> {
    pub(crate) fn class_operand(&mut self, class: &'a ClassReference) -> ClassOperand {
        match class {
            ClassReference::Named(name) => match self.namespace.class(name) {
                ClassName::Named(name) => ClassOperand::Named(self.ir.string(&name)),
                ClassName::Own => ClassOperand::Scope(OWN),
                ClassName::Parent => ClassOperand::Scope("Scope::parent"),
                ClassName::Static => ClassOperand::Scope("Scope::called"),
            },
            ClassReference::Dynamic(value) => {
                let value = self.chain_link(value);
                let class = self.apply(helper::DYNAMIC_CLASS, &[value]);
                ClassOperand::Fetched(self.borrow(class))
            }
        }
    }

    /// The value of an expression that a `::` or `->` follows, within the same chain.
    pub(crate) fn chain_link(&mut self, expression: &'a Expression) -> Operand {
        let path = self.path(expression, Mode::Read);
        self.read_and_release(path, false)
    }

    /// For where `?->` in the class's expression does not skip what follows.
    fn separate_class_operand(&mut self, class: &'a ClassReference) -> ClassOperand {
        let ClassReference::Dynamic(value) = class else { return self.class_operand(class) };
        let value = self.expression(value);
        let class = self.apply(helper::DYNAMIC_CLASS, &[value]);
        ClassOperand::Fetched(self.borrow(class))
    }

    pub(crate) fn fetch_class(&mut self, class: ClassOperand) -> Value {
        match class {
            ClassOperand::Named(name) => self.ir.call(helper::NAMED_CLASS, &[name]),
            ClassOperand::Scope(OWN) if self.file.outline.certain_class(self.body).is_some() => {
                self.ir.call(helper::OWN_CLASS, &[])
            }
            ClassOperand::Scope(scope) => {
                let scope = self.ir.symbol(scope);
                self.ir.call(helper::SCOPE_CLASS, &[scope])
            }
            ClassOperand::Fetched(class) => class,
        }
    }

    pub(crate) fn class_constant(&mut self, class: &'a ClassReference, name: &'a Expression) -> Operand {
        let E::String(name) = &name.kind else {
            let (class, name) = (self.separate_class_operand(class), self.expression(name));
            let class = Operand::Lasting(self.fetch_class(class));
            return self.apply(helper::DYNAMIC_CLASS_CONSTANT, &[class, name]);
        };
        let wants_name = name.eq_ignore_ascii_case(b"class");
        if let (true, ClassReference::Dynamic(object)) = (wants_name, class) {
            let object = self.expression(object);
            return match object {
                Operand::Lasting(name)
                    if matches!(self.ir.function.constant(name), Some(Constant::String(_))) =>
                {
                    object
                }
                _ => self.apply(helper::OBJECT_CLASS_NAME, &[object]),
            };
        }
        let likely = match class {
            ClassReference::Named(class) => {
                self.file.likely_class_constant(&self.namespace.class(class), name, self.body)
            }
            ClassReference::Dynamic(_) => {
                self.file.likely_class_constant(&ClassName::Static, name, self.body)
            }
        };
        match self.separate_class_operand(class) {
            ClassOperand::Scope(scope) if wants_name => {
                let scope = self.symbol(scope);
                self.apply(helper::SCOPE_CLASS_NAME, &[scope])
            }
            class => {
                let operands = [self.fetch_class(class), self.ir.string(name)];
                let value = self.ir.call(helper::CLASS_CONSTANT, &operands);
                self.expect_value(value, likely);
                Operand::Lasting(value)
            }
        }
    }

    pub(crate) fn instance_of(&mut self, value: &'a Expression, class: &'a ClassReference) -> Operand {
        let value = self.expression(value);
        if matches!(value, Operand::Lasting(value) if self.ir.function.constant(value).is_some()) {
            return Operand::Lasting(self.ir.bool(false));
        }
        if let ClassReference::Dynamic(class) = class {
            let class = self.expression(class);
            return self.apply(helper::INSTANCE_OF_DYNAMIC, &[value, class]);
        }
        match self.class_operand(class) {
            ClassOperand::Named(name) => {
                self.apply(helper::INSTANCE_OF_NAMED, &[value, Operand::Lasting(name)])
            }
            // The class is only looked for if there is an object to test.
            scope => {
                let object = self.borrow(value);
                let is_object = self.is_type(Operand::Lasting(object), php_aot_semantic::Type::OBJECT);
                let is_object = self.own(is_object);
                let result = self.choose_by(is_object, |this, is_object| {
                    if !is_object {
                        return Operand::Lasting(this.ir.bool(false));
                    }
                    let class = this.fetch_class(scope);
                    Operand::Owned(this.ir.call(helper::INSTANCE_OF, &[object, class]))
                });
                self.release(value);
                result
            }
        }
    }

    pub(crate) fn new_object(&mut self, class: &'a ClassReference, arguments: &'a Arguments) -> Operand {
        let line = self.at(match class {
            ClassReference::Named(name) => name.span,
            ClassReference::Dynamic(value) => value.span,
        });
        let constructor = self.likely_method(class, b"__construct");
        let signature =
            self.declared_method(class, b"__construct").map_or_else(Signature::unknown, Signature::of_body);
        let mold = match class {
            ClassReference::Named(name) => self.file.likely_mold(&self.namespace.class(name), self.body),
            ClassReference::Dynamic(_) => None,
        };
        let class = self.separate_class_operand(class);
        let class = self.fetch_class(class);
        let instance = self.ir.call(helper::INSTANTIATE, &[class]);
        self.ir.function.molds.extend(mold.map(|mold| (instance, mold)));
        self.construct(instance, constructor, &signature, arguments, line)
    }

    pub(crate) fn new_anonymous(&mut self, class: &'a Class, arguments: &'a Arguments) -> Operand {
        let site = self.site(class.span);
        let class = self.ir.call(helper::ANONYMOUS_CLASS, &[site]);
        let instance = self.ir.call(helper::INSTANTIATE, &[class]);
        self.construct(instance, None, &Signature::unknown(), arguments, self.ir.line)
    }

    fn construct(
        &mut self,
        instance: Value,
        likely: Option<BodyId>,
        signature: &Signature<'a>,
        arguments: &'a Arguments,
        line: u32,
    ) -> Operand {
        let constructor = self.ir.call(helper::FIND_CONSTRUCTOR, &[instance]);
        self.expect_bodies(constructor, likely);
        let result = self.invoke(constructor, signature, arguments, line, false);
        self.release(result);
        Operand::Owned(self.ir.call(helper::CONSTRUCTED, &[instance]))
    }

    pub(crate) fn closure(&mut self, function: &'a Function) -> Operand {
        let site = self.site(function.span);
        let closure = self.ir.call(helper::MAKE_CLOSURE, &[site]);
        let body = self.body.sites[&function.span.start].body.map(|body| &self.file.outline.bodies[body]);
        let captures = body.into_iter().flat_map(|body| body.bound_variables.iter().take(body.capture_count));
        for (index, name) in captures.enumerate() {
            let (variable, position) = (self.variable(name), self.ir.index(index));
            let Some(capture) = function.captures.get(index) else {
                let version = self.ir.load(variable);
                self.ir.run(helper::CAPTURE_IF_DEFINED, &[closure, position, version]);
                continue;
            };
            self.at(capture.name.span);
            let value = if capture.by_reference {
                self.reference_to_variable(variable)
            } else {
                self.own(Operand::Variable(variable))
            };
            self.ir.run(helper::CAPTURE, &[closure, position, value]);
        }
        Operand::Owned(closure)
    }
}
