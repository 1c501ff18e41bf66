//! What a value is likely to be.

use std::ops::BitOr;

use php_aot_semantic::{Constant, Key, Type};

/// Arrays that nest deeper may hold anything.
const DEPTH: usize = 4;

/// In a level, it marks arrays and generators that may have other keys than integers.
const HAS_NAMES: Type = Type::END;

/// Its type, the type of its elements, that of theirs, and so on.
#[derive(Clone, Copy, PartialEq)]
pub struct Guess([Type; DEPTH]);

impl Guess {
    pub const NOTHING: Self = Self([Type::NEVER; DEPTH]);
    /// An array that has a string for a key.
    pub const NAMED: Self = Self([Type::ARRAY.or(HAS_NAMES), Type::NEVER, Type::NEVER, Type::NEVER]);

    /// A generator that yields these.
    pub fn generator(keys: Self, values: Self) -> Self {
        let mut generator = values.contained();
        generator.0[0] = Type::OBJECT | HAS_NAMES.when(keys.ty().may_be(Type::ANY - Type::INT));
        generator
    }

    /// With any elements.
    pub fn of(ty: Type) -> Self {
        let mut levels = [Type::ANY.when(ty.may_be(Type::ARRAY | Type::OBJECT)); DEPTH];
        levels[0] = ty.widened() & Type::ANY;
        Self(levels)
    }

    /// With no elements so far.
    pub fn empty(ty: Type) -> Self {
        let mut levels = Self::NOTHING.0;
        levels[0] = ty.widened();
        Self(levels)
    }

    pub fn of_constant(constant: &Constant) -> Self {
        match constant {
            Constant::Array(array) => {
                let keys = if array.keys().all(|key| matches!(key, Key::Int(_))) {
                    Self::NOTHING
                } else {
                    Self::NAMED
                };
                array.values().map(Self::of_constant).fold(Self::NOTHING, Self::bitor).in_array() | keys
            }
            _ => Self::of(constant.ty()),
        }
    }

    /// Takes what a doc comment says at each level of which nothing else is known.
    pub fn or_documented(mut self, documented: &[Type]) -> Self {
        for (level, &ty) in
            self.0.iter_mut().zip(documented).filter(|(level, _)| [Type::NEVER, Type::ANY].contains(level))
        {
            *level = ty | HAS_NAMES.when(ty.may_be(Type::ARRAY | Type::OBJECT));
        }
        self
    }

    /// With the same elements.
    pub fn with_type(mut self, ty: Type) -> Self {
        self.0[0] = ty | (self.0[0] & HAS_NAMES).when(ty.may_be(Type::ARRAY | Type::OBJECT));
        self
    }

    pub fn ty(self) -> Type {
        self.0[0] - HAS_NAMES
    }

    /// What has elements that are not known may have any keys.
    pub fn key(self) -> Self {
        let is_list = self.0[0].is(Type::ARRAY | Type::OBJECT)
            && ![Type::NEVER, Type::ANY].contains(&self.element().ty());
        Self::of(if is_list { Type::INT } else { Type::ANY })
    }

    pub fn element(self) -> Self {
        let mut levels = self.0;
        levels.rotate_left(1);
        levels[DEPTH - 1] = Type::ANY.when(self.0[DEPTH - 1].may_be(Type::ARRAY | Type::OBJECT));
        Self(levels) | Self::of(self.ty() & Type::STRING)
    }

    /// Of something that has such elements.
    fn contained(self) -> Self {
        let mut levels = self.0;
        levels.rotate_right(1);
        levels[0] = Type::NEVER;
        Self(levels)
    }

    pub fn in_array(self) -> Self {
        self.contained() | Self::empty(Type::ARRAY)
    }

    /// Without what is proved impossible. A proof of a single kind needs no guess.
    pub fn within(mut self, proved: Type) -> Self {
        if !proved.may_be(Type::REFERENCE) {
            let proved = proved.widened() & Type::ANY;
            let ty = if kind_of(proved) == Some(proved) && proved != Type::NUMBER {
                proved
            } else {
                self.0[0] & proved
            };
            self = self.with_type(ty);
        }
        self
    }
}

impl BitOr for Guess {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|level| self.0[level] | other.0[level]))
    }
}

/// The type that is worth checking for, if all members of `ty` have one.
pub fn kind_of(ty: Type) -> Option<Type> {
    [Type::INT, Type::FLOAT, Type::NUMBER, Type::BOOL, Type::STRING, Type::ARRAY, Type::OBJECT]
        .into_iter()
        .find(|&kind| ty.is(kind))
}
