//! Declared types as sets.

use php_aot_syntax::ast::{NameKind, TypeHint};

use crate::Type;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hint {
    /// What passes unchanged, whatever its value or class.
    pub accepted: Type,
    /// What a value can be once it has passed.
    pub possible: Type,
}

impl Hint {
    pub const CLASS: Self = Self { accepted: Type::NEVER, possible: Type::OBJECT };

    pub fn of(hint: Option<&TypeHint>) -> Self {
        match hint {
            None => Self::exactly(Type::ANY),
            Some(TypeHint::Named(name)) if name.kind == NameKind::Plain => Self::named(&name.text),
            Some(TypeHint::Named(_) | TypeHint::Intersection(_)) => Self::CLASS,
            Some(TypeHint::Nullable(inner)) => Self::of(Some(inner)).or_null(),
            Some(TypeHint::Union(members)) => {
                members.iter().map(|member| Self::of(Some(member))).fold(Self::exactly(Type::NEVER), Self::or)
            }
        }
    }

    #[must_use]
    pub fn or_null(self) -> Self {
        self.or(Self::exactly(Type::NULL))
    }

    pub(crate) fn named(name: &[u8]) -> Self {
        match name.to_ascii_lowercase().as_slice() {
            b"int" => Self::exactly(Type::INT),
            b"float" => Self::exactly(Type::FLOAT),
            b"string" => Self::exactly(Type::STRING),
            b"bool" => Self::exactly(Type::BOOL),
            b"true" => Self::exactly(Type::TRUE),
            b"false" => Self::exactly(Type::FALSE),
            b"null" | b"void" => Self::exactly(Type::NULL),
            b"array" => Self::exactly(Type::ARRAY),
            b"object" => Self::exactly(Type::OBJECT),
            b"mixed" => Self::exactly(Type::ANY),
            b"never" => Self::exactly(Type::NEVER),
            b"iterable" => Self::exactly(Type::ARRAY).or(Self::CLASS),
            b"callable" => {
                Self { accepted: Type::NEVER, possible: Type::STRING | Type::ARRAY | Type::OBJECT }
            }
            _ => Self::CLASS,
        }
    }

    fn exactly(ty: Type) -> Self {
        Self { accepted: ty, possible: ty }
    }

    fn or(self, other: Self) -> Self {
        Self { accepted: self.accepted | other.accepted, possible: self.possible | other.possible }
    }
}
