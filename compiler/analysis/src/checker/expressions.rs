//! Checks an expression, and says what its value is where that is sure.

use php_aot_syntax::ast::{
    BinaryOperator, CastType, ClassReference, Expression, ExpressionKind, UnaryOperator,
};
use php_aot_syntax::walk::{self, Visitor};

use super::{Checker, MemberKind, is_abrupt};
use crate::probes::is_probe;
use crate::types::{Certainty, Object, Value};

impl<'a> Checker<'a> {
    pub(super) fn value(&mut self, expression: &'a Expression) -> Option<Value<'a>> {
        use ExpressionKind as E;
        self.probes_seen += usize::from(is_probe(expression));
        match &expression.kind {
            E::Variable(name) => {
                let sure = match name.as_slice() {
                    b"this" => {
                        self.scope.class.map(|class| Value::Object(Object::new(class, Certainty::Own)))
                    }
                    name => self.scope.values.get(name).copied(),
                };
                self.note_variable(name, expression.span, sure).or(sure)
            }
            E::Constant(name) => self.constant(name),
            E::Call { name, arguments } => self.call_function(name, arguments),
            E::New { class, arguments } => self.construct(class, arguments, expression.span),
            E::MethodCall { object, name, arguments, null_safe } => {
                let receiver = self.object(object);
                self.note_member(MemberKind::Method, receiver, name);
                self.call_method(receiver, name, arguments).filter(|_| !null_safe || self.cursor.is_some())
            }
            E::StaticCall { class, name, arguments } => {
                let receiver = self.class_reference(class);
                self.note_member(MemberKind::StaticMethod, receiver, name);
                self.call_method(receiver, name, arguments)
            }
            E::Property { object, name, null_safe } => {
                let receiver = self.object(object);
                self.expression(name);
                let likely = self.note_member(MemberKind::Property, receiver, name);
                likely.or(self.property(receiver?, name).filter(|_| !null_safe))
            }
            E::ClassConstant { class, name } => self.class_constant(class, name),
            E::StaticProperty { class, name } => {
                let owner = self.class_reference(class);
                self.expression(name);
                self.note_member(MemberKind::StaticProperty, owner, name)
            }
            E::InstanceOf { value, class: ClassReference::Named(class) } => {
                self.expression(value);
                self.mention_class(class);
                Some(Value::Bool)
            }
            E::And(left, right) | E::Or(left, right) => {
                let was_guarded = self.is_guarded;
                self.condition(left);
                self.expression(right);
                self.is_guarded &= was_guarded || is_abrupt(right);
                Some(Value::Bool)
            }
            E::Conditional { condition, then, otherwise } => {
                self.scoped(|this| {
                    this.condition(condition);
                    then.iter().chain([otherwise]).for_each(|arm| this.expression(arm));
                });
                None
            }
            E::Match { subject, arms } => {
                self.scoped(|this| {
                    this.condition(subject);
                    for arm in arms {
                        arm.tests.iter().for_each(|test| this.condition(test));
                        this.expression(&arm.value);
                    }
                });
                None
            }
            kind => {
                walk::walk_expression(self, expression);
                evident_value(kind)
            }
        }
    }

    pub(super) fn object(&mut self, expression: &'a Expression) -> Option<Object<'a>> {
        match self.value(expression)? {
            Value::Object(object) => Some(object),
            _ => None,
        }
    }
}

/// What an expression gives whatever its operands are.
fn evident_value<'a>(kind: &ExpressionKind) -> Option<Value<'a>> {
    use {BinaryOperator as B, ExpressionKind as E};
    Some(match kind {
        E::String(text) => Value::of_string(text),
        E::Int(_) | E::Cast(CastType::Int, _) => Value::Int,
        E::Float(_) | E::Cast(CastType::Float, _) => Value::Float,
        E::Array(_) | E::Cast(CastType::Array, _) => Value::Array,
        E::Interpolated(_) | E::Cast(CastType::String, _) | E::Binary(B::Concat, ..) => Value::String,
        E::Cast(CastType::Bool, _) | E::Unary(UnaryOperator::Not, _) | E::Isset(_) | E::Empty(_) => {
            Value::Bool
        }
        E::Binary(B::Identical | B::NotIdentical | B::Equal | B::NotEqual, ..) => Value::Bool,
        E::Binary(B::Less | B::LessOrEqual | B::Greater | B::GreaterOrEqual, ..) => Value::Bool,
        _ => return None,
    })
}
