//! Values that are known before the program runs.

use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use indexmap::IndexMap;
use php_aot_syntax::ast::{BinaryOperator, Bytes};

use crate::Type;

#[derive(Clone, Debug)]
pub enum Constant {
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    String(Bytes),
    Array(Arc<ConstantArray>),
}

pub type ConstantArray = IndexMap<Key, Constant>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Key {
    Int(i64),
    String(Bytes),
}

impl Key {
    /// A string that is how an integer prints is that integer.
    pub fn of_string(text: &[u8]) -> Self {
        let number = str::from_utf8(text).ok().and_then(|text| text.parse::<i64>().ok());
        match number {
            Some(number) if number.to_string().as_bytes() == text => Self::Int(number),
            _ => Self::String(text.to_vec()),
        }
    }
}

impl From<Key> for Constant {
    fn from(key: Key) -> Self {
        match key {
            Key::Int(number) => Self::Int(number),
            Key::String(text) => Self::String(text),
        }
    }
}

impl Constant {
    pub fn ty(&self) -> Type {
        match self {
            Self::Null => Type::NULL,
            Self::Bool(value) => Type::of_bool(*value),
            Self::Int(value) => Type::integers(*value..=*value),
            Self::Float(_) => Type::FLOAT,
            Self::String(_) => Type::STRING,
            Self::Array(_) => Type::ARRAY,
        }
    }

    pub fn is_truthy(&self) -> bool {
        match self {
            Self::Null => false,
            Self::Bool(value) => *value,
            Self::Int(value) => *value != 0,
            Self::Float(value) => *value != 0.0,
            Self::String(text) => !matches!(text.as_slice(), b"" | b"0"),
            Self::Array(array) => !array.is_empty(),
        }
    }

    pub fn to_key(&self) -> Option<Key> {
        match self {
            Self::Int(number) => Some(Key::Int(*number)),
            Self::String(text) => Some(Key::of_string(text)),
            _ => None,
        }
    }

    /// `None` where PHP would warn or throw, or where the result depends on a setting.
    pub fn binary(&self, operator: BinaryOperator, other: &Self) -> Option<Self> {
        match (self, other) {
            _ if operator == BinaryOperator::Concat => {
                Some(Self::String([self.text()?, other.text()?].concat()))
            }
            (Self::Int(left), Self::Int(right)) => on_integers(operator, *left, *right),
            _ => on_floats(operator, self.float()?, other.float()?),
        }
    }

    fn text(&self) -> Option<Bytes> {
        match self {
            Self::String(text) => Some(text.clone()),
            Self::Int(number) => Some(number.to_string().into_bytes()),
            _ => None,
        }
    }

    fn float(&self) -> Option<f64> {
        match self {
            Self::Int(number) => Some(*number as f64),
            Self::Float(number) => Some(*number),
            _ => None,
        }
    }
}

fn on_integers(operator: BinaryOperator, left: i64, right: i64) -> Option<Constant> {
    use BinaryOperator as B;
    let small = u32::try_from(right).ok();
    Some(Constant::Int(match operator {
        B::Add => left.checked_add(right)?,
        B::Subtract => left.checked_sub(right)?,
        B::Multiply => left.checked_mul(right)?,
        B::Divide if left.checked_rem(right)? == 0 => left / right,
        B::Divide => return on_floats(operator, left as f64, right as f64),
        B::Modulo => left.checked_rem(right)?,
        B::ShiftLeft => left.checked_shl(small?)?,
        B::ShiftRight => left.checked_shr(small?)?,
        B::BitAnd => left & right,
        B::BitOr => left | right,
        B::BitXor => left ^ right,
        B::Identical => return Some(Constant::Bool(left == right)),
        B::NotIdentical => return Some(Constant::Bool(left != right)),
        _ => return compared(operator, left.cmp(&right)),
    }))
}

fn on_floats(operator: BinaryOperator, left: f64, right: f64) -> Option<Constant> {
    Some(Constant::Float(match operator {
        BinaryOperator::Add => left + right,
        BinaryOperator::Subtract => left - right,
        BinaryOperator::Multiply => left * right,
        BinaryOperator::Divide if right != 0.0 => left / right,
        _ => return compared(operator, left.partial_cmp(&right)?),
    }))
}

fn compared(operator: BinaryOperator, order: Ordering) -> Option<Constant> {
    Some(Constant::Bool(match operator {
        BinaryOperator::Equal => order.is_eq(),
        BinaryOperator::NotEqual => order.is_ne(),
        BinaryOperator::Less => order.is_lt(),
        BinaryOperator::LessOrEqual => order.is_le(),
        BinaryOperator::Greater => order.is_gt(),
        BinaryOperator::GreaterOrEqual => order.is_ge(),
        _ => return None,
    }))
}

impl fmt::Display for Constant {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Null => out.write_str("null"),
            Self::Bool(value) => write!(out, "{value}"),
            Self::Int(value) => write!(out, "{value}"),
            Self::Float(value) => write!(out, "{value:?}"),
            Self::String(text) => write!(out, "\"{}\"", text.escape_ascii()),
            Self::Array(array) => write!(out, "[{} elements]", array.len()),
        }
    }
}
