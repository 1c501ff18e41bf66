//! The values of constant expressions, where evaluating them could have no effect.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

use php_aot_diagnostics::LineIndex;
use php_aot_syntax::ast::{
    ArrayItem, BinaryOperator, Bytes, ClassKind, ClassReference, Expression, ExpressionKind, MagicConstant,
    Name, UnaryOperator,
};
use php_aot_syntax::walk::{Visitor, walk_expression};

use crate::outline::{Body, BodyKind, Class};
use crate::{ClassName, Constant, ConstantArray, Hint, Key, Namespace, Outline, Platform};

pub struct Evaluator<'a> {
    pub outline: &'a Outline<'a>,
    pub platform: &'a Platform,
    pub source: &'a [u8],
    pub lines: &'a LineIndex,
    /// By the offset of each constant's name. An entry is `None` while it is worked out, which ends a cycle.
    class_constants: RefCell<HashMap<u32, Option<Constant>>>,
}

/// Where an expression stands.
#[derive(Clone, Copy)]
pub(crate) struct Scope<'a> {
    pub namespace: &'a Namespace,
    /// `None` in a declaration.
    pub body: Option<&'a Body<'a>>,
    pub class: Option<&'a Class<'a>>,
}

impl<'a> Scope<'a> {
    pub fn of(class: &'a Class<'a>) -> Self {
        Self { namespace: &class.namespace, body: None, class: Some(class) }
    }
}

/// Whether it is made only of what PHP allows in a constant's value or a default.
pub(crate) fn is_constant_expression(expression: &Expression) -> bool {
    struct Parts(bool);
    impl Visitor<'_> for Parts {
        fn expression(&mut self, part: &Expression) {
            use ExpressionKind as E;
            match part.kind {
                E::Int(_) | E::Float(_) | E::String(_) | E::Constant(_) | E::Magic(_) => {}
                E::Array(_)
                | E::Index { .. }
                | E::Property { .. }
                | E::ClassConstant { .. }
                | E::New { .. }
                | E::Unary(..)
                | E::Binary(..)
                | E::And(..)
                | E::Or(..)
                | E::Coalesce(..)
                | E::Conditional { .. } => {
                    walk_expression(self, part);
                }
                _ => self.0 = false,
            }
        }
    }
    let mut parts = Parts(true);
    parts.expression(expression);
    parts.0
}

impl<'a> Evaluator<'a> {
    pub fn new(
        outline: &'a Outline<'a>,
        platform: &'a Platform,
        source: &'a [u8],
        lines: &'a LineIndex,
    ) -> Self {
        Self { outline, platform, source, lines, class_constants: RefCell::default() }
    }

    pub fn evaluate(&self, expression: &Expression, body: &Body, namespace: &Namespace) -> Option<Constant> {
        self.value(expression, Scope { namespace, body: Some(body), class: self.outline.certain_class(body) })
    }

    pub(crate) fn value(&self, expression: &Expression, scope: Scope) -> Option<Constant> {
        use ExpressionKind as E;
        match &expression.kind {
            E::Int(value) => Some(Constant::Int(*value)),
            E::Float(value) => Some(Constant::Float(*value)),
            E::String(text) => Some(Constant::String(text.clone())),
            E::Array(items) => self.array(items, scope),
            E::Constant(name) => self.constant(name, scope),
            E::Magic(MagicConstant::Line) => {
                Some(Constant::Int(self.lines.line(expression.span.start).into()))
            }
            E::Magic(magic) => self.magic(*magic, scope).map(Constant::String),
            E::Unary(UnaryOperator::Minus, operand) => {
                self.value(operand, scope)?.binary(BinaryOperator::Multiply, &Constant::Int(-1))
            }
            E::Binary(operator, left, right) => {
                self.value(left, scope)?.binary(*operator, &self.value(right, scope)?)
            }
            E::ClassConstant { class: ClassReference::Named(class), name } => match &name.kind {
                E::String(name) => self.class_constant(&scope.namespace.class(class), name, scope),
                _ => None,
            },
            _ => None,
        }
    }

    fn array(&self, items: &[Option<ArrayItem>], scope: Scope) -> Option<Constant> {
        let mut array = ConstantArray::with_capacity(items.len());
        let mut next_index = None;
        for item in items {
            let item = item.as_ref().filter(|item| !item.by_reference && !item.spread)?;
            let key = match &item.key {
                Some(key) => self.value(key, scope)?.to_key()?,
                None => Key::Int(next_index.unwrap_or(0)),
            };
            if let Key::Int(index) = key {
                next_index = next_index.max(Some(index.checked_add(1)?));
            }
            array.insert(key, self.value(&item.value, scope)?);
        }
        Some(Constant::Array(Arc::new(array)))
    }

    fn constant(&self, name: &Name, scope: Scope) -> Option<Constant> {
        let name = scope.namespace.constant(name);
        match name.last_resort().to_ascii_lowercase().as_slice() {
            b"null" => Some(Constant::Null),
            b"true" => Some(Constant::Bool(true)),
            b"false" => Some(Constant::Bool(false)),
            _ if name.last_resort() == b"__COMPILER_HALT_OFFSET__" => {
                Some(Constant::Int(self.outline.halt_offset?.into()))
            }
            _ => self.platform.integer_constant(name.certain()?).map(Constant::Int),
        }
    }

    fn magic(&self, magic: MagicConstant, scope: Scope) -> Option<Bytes> {
        let body = scope.body?;
        let class = body.class.map(|class| &self.outline.classes[class]);
        let in_trait = class.is_some_and(|class| class.syntax.kind == ClassKind::Trait);
        let is_closure = matches!(body.kind, BodyKind::Closure | BodyKind::Arrow);
        match (magic, class) {
            (MagicConstant::Namespace, _) => Some(scope.namespace.name.clone()),
            (MagicConstant::Method, Some(class)) if body.kind == BodyKind::Method => {
                Some([class.name.as_deref()?, b"::", &body.name].concat())
            }
            // The name of a closure then holds the file's path.
            (MagicConstant::Function | MagicConstant::Method, _)
                if is_closure && self.platform.is_at_least(8, 4) =>
            {
                None
            }
            (MagicConstant::Function | MagicConstant::Method, _) => Some(body.name.clone()),
            (MagicConstant::Trait, Some(class)) if in_trait => class.name.clone(),
            (MagicConstant::Class, Some(class)) => class.name.clone().filter(|_| !in_trait),
            (MagicConstant::Class, None)
                if body.kind != BodyKind::Function && !self.platform.is_at_least(8, 4) =>
            {
                None
            }
            (MagicConstant::Class | MagicConstant::Trait, _) => Some(Bytes::new()),
            (MagicConstant::Line | MagicConstant::File | MagicConstant::Directory, _) => None,
        }
    }

    pub(crate) fn class_constant(&self, class: &ClassName, name: &[u8], scope: Scope) -> Option<Constant> {
        let wants_name = name.eq_ignore_ascii_case(b"class");
        let own = match class {
            ClassName::Named(class) if wants_name => return Some(Constant::String(class.clone())),
            ClassName::Named(class) => scope.class.filter(|own| own.name.as_ref() == Some(class))?,
            ClassName::Own => scope.class?,
            ClassName::Parent | ClassName::Static => return None,
        };
        if wants_name {
            return own.name.clone().map(Constant::String);
        }
        let constant = own.syntax.constants.iter().find(|constant| constant.name.text == name)?;
        if own.namespace.says_deprecated(&constant.attributes) {
            return None;
        }
        let key = constant.name.span.start;
        if let Some(known) = self.class_constants.borrow().get(&key) {
            return known.clone();
        }
        self.class_constants.borrow_mut().insert(key, None);
        let value = self.value(&constant.value, Scope::of(own));
        let value = value.filter(|value| value.ty().is(Hint::of(constant.hint.as_ref()).accepted));
        self.class_constants.borrow_mut().insert(key, value.clone());
        value
    }
}
