//! The types that operators give, with integer ranges.

use std::ops::RangeInclusive;

use php_aot_ir::{Function, Operator, Value};
use php_aot_semantic::{Constant, Type};
use php_aot_syntax::ast::BinaryOperator as B;

/// An operand's type. A literal's range is exact, where its type has only a band.
#[derive(Clone)]
pub struct Fact {
    pub ty: Type,
    range: Option<RangeInclusive<i64>>,
}

impl Fact {
    pub fn of(function: &Function, value: Value) -> Self {
        match function.constant(value) {
            Some(&Constant::Int(number)) => Self { ty: function.ty(value), range: Some(number..=number) },
            _ => Self::from(function.ty(value)),
        }
    }

    /// The least and greatest integer that it can be, or be converted to.
    fn limits(&self) -> (i128, i128) {
        match &self.range {
            Some(range) if self.ty.is(Type::INT) => ((*range.start()).into(), (*range.end()).into()),
            _ => (i64::MIN.into(), i64::MAX.into()),
        }
    }

    /// The same of its integers alone.
    fn integers(&self) -> Option<(i128, i128)> {
        self.range.as_ref().map(|range| ((*range.start()).into(), (*range.end()).into()))
    }
}

impl From<Type> for Fact {
    fn from(ty: Type) -> Self {
        Self { ty, range: ty.range() }
    }
}

/// The integers from `least` to `greatest`, and floats if those overflow.
fn between(least: i128, greatest: i128) -> Type {
    let clamp = |value: i128| value.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
    let overflows = i64::try_from(least).is_err() || i64::try_from(greatest).is_err();
    Type::integers(clamp(least)..=clamp(greatest)) | Type::FLOAT.when(overflows)
}

fn spanning(corners: [i128; 4]) -> Type {
    between(corners.into_iter().fold(i128::MAX, i128::min), corners.into_iter().fold(i128::MIN, i128::max))
}

pub fn updated(operator: Operator, old: &Fact, operand: &Fact) -> Type {
    match operator {
        Operator::Step(_) if !old.ty.is(Type::NUMBER) && !old.ty.is_never() => old.ty | Type::NUMBER,
        _ => binary(operator.arithmetic(), old, operand),
    }
}

pub fn binary(operator: B, left: &Fact, right: &Fact) -> Type {
    if left.ty.is_never() || right.ty.is_never() {
        return Type::NEVER;
    }
    // An extension's class, such as GMP, can overload the arithmetic operators.
    let overloaded = Type::OBJECT.when((left.ty | right.ty).may_be(Type::OBJECT));
    let both_may_be = |ty: Type| ty.when(left.ty.may_be(ty) && right.ty.may_be(ty));
    match operator {
        B::Add => sum_or_product(operator, left, right) | both_may_be(Type::ARRAY) | overloaded,
        B::Subtract | B::Multiply | B::Divide | B::Power => {
            sum_or_product(operator, left, right) | overloaded
        }
        B::Modulo | B::ShiftLeft | B::ShiftRight => on_integers(operator, left, right) | overloaded,
        B::BitAnd | B::BitOr | B::BitXor => {
            on_integers(operator, left, right) | both_may_be(Type::STRING) | overloaded
        }
        B::Concat => Type::STRING,
        B::Spaceship => Type::integers(-1..=1),
        B::Identical | B::NotIdentical if !left.ty.may_be(right.ty) => {
            Type::of_bool(operator == B::NotIdentical)
        }
        _ => Type::BOOL,
    }
}

/// The same for an attempt, which gives up where integers overflow.
pub fn attempted(operator: B, left: &Fact, right: &Fact) -> Type {
    let stays_integer =
        (left.ty | right.ty).is(Type::INT) && matches!(operator, B::Add | B::Subtract | B::Multiply);
    binary(operator, left, right) - Type::FLOAT.when(stays_integer)
}

fn sum_or_product(operator: B, left: &Fact, right: &Fact) -> Type {
    if left.ty.is(Type::FLOAT) || right.ty.is(Type::FLOAT) {
        return Type::FLOAT;
    }
    let (true, Some((a, b)), Some((c, d))) =
        ((left.ty | right.ty).is(Type::NUMBER), left.integers(), right.integers())
    else {
        return Type::NUMBER;
    };
    let of_integers = match operator {
        B::Add => between(a + c, b + d),
        B::Subtract => between(a - d, b - c),
        B::Multiply => spanning([a * c, a * d, b * c, b * d]),
        _ => Type::NUMBER,
    };
    of_integers | Type::FLOAT.when((left.ty | right.ty).may_be(Type::FLOAT))
}

fn on_integers(operator: B, left: &Fact, right: &Fact) -> Type {
    let ((a, b), (c, d)) = (left.limits(), right.limits());
    let (shortest, longest) = (c.clamp(0, 63), d.clamp(0, 63));
    let result = match operator {
        B::Modulo => {
            let greatest = (c.abs().max(d.abs()) - 1).max(0);
            between(a.clamp(-greatest, 0), b.clamp(0, greatest))
        }
        B::ShiftRight => spanning([a >> shortest, a >> longest, b >> shortest, b >> longest]),
        B::ShiftLeft if d < 64 => spanning([a << shortest, a << longest, b << shortest, b << longest]),
        B::BitAnd if a >= 0 && c >= 0 => between(0, b.min(d)),
        B::BitAnd if a >= 0 => between(0, b),
        B::BitAnd if c >= 0 => between(0, d),
        B::BitOr | B::BitXor if a >= 0 && c >= 0 => {
            between(0, (b.max(d) as u128 + 1).next_power_of_two() as i128 - 1)
        }
        _ => Type::INT,
    };
    // A shift wraps around.
    if result.is(Type::INT) { result } else { Type::INT }
}

/// What is left of `ty` where its value compares so to `other`.
pub fn compared(ty: Type, comparison: B, other: &Fact) -> Type {
    if other.ty.is_never() {
        return Type::NEVER;
    }
    if !other.ty.is(Type::INT) {
        return ty;
    }
    let ((least, greatest), (min, max)) = (other.limits(), (i64::MIN.into(), i64::MAX.into()));
    let allowed = match comparison {
        B::Less => between(min, greatest - 1),
        B::LessOrEqual => between(min, greatest),
        B::Greater => between(least + 1, max),
        B::GreaterOrEqual => between(least, max),
        _ => Type::INT,
    };
    ty - (Type::INT - allowed)
}
