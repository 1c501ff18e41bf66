//! Types as 64-bit sets.

use std::fmt;
use std::ops::{BitAnd, BitOr, RangeInclusive, Sub};

/// A set of run-time types. The low bits are numbered as Zend's type tags are.
///
/// Integers take one bit for each of a few ranges. That is enough to prove that a counter or a masked value
/// cannot overflow, and the lattice stays finite, so inference needs no widening.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Type(u64);

const FIRST_BAND: usize = 32;
const ZEND_INTEGER: u32 = 1 << 4;

/// The least integer of each band.
const BANDS: [i64; 21] = [
    i64::MIN,
    i64::MIN + 1,
    -(1 << 62),
    -(1 << 48),
    -(1 << 32),
    -(1 << 16),
    -256,
    -1,
    0,
    1,
    2,
    64,
    256,
    1 << 16,
    1 << 24,
    1 << 31,
    1 << 32,
    1 << 48,
    1 << 56,
    1 << 62,
    i64::MAX,
];

impl Type {
    pub const NEVER: Self = Self(0);
    pub const UNDEFINED: Self = Self(1);
    pub const NULL: Self = Self(1 << 1);
    pub const FALSE: Self = Self(1 << 2);
    pub const TRUE: Self = Self(1 << 3);
    pub const FLOAT: Self = Self(1 << 5);
    pub const STRING: Self = Self(1 << 6);
    pub const ARRAY: Self = Self(1 << 7);
    pub const OBJECT: Self = Self(1 << 8);
    pub const RESOURCE: Self = Self(1 << 9);
    /// A PHP reference, which may hold anything.
    pub const REFERENCE: Self = Self(1 << 10);
    /// Where a variable, element or property is stored.
    pub const ADDRESS: Self = Self(1 << 12);
    /// What a `foreach` gets after the last element.
    pub const END: Self = Self(1 << 13);
    pub const INT: Self = Self(((1 << BANDS.len()) - 1) << FIRST_BAND);

    pub const BOOL: Self = Self::FALSE.or(Self::TRUE);
    pub const NUMBER: Self = Self::INT.or(Self::FLOAT);
    pub const SCALAR: Self = Self::NUMBER.or(Self::BOOL).or(Self::NULL).or(Self::STRING);
    /// Every value that an expression can have.
    pub const ANY: Self = Self::SCALAR.or(Self::ARRAY).or(Self::OBJECT).or(Self::RESOURCE);
    /// Everything that a variable can hold.
    pub const STORED: Self = Self::ANY.or(Self::UNDEFINED).or(Self::REFERENCE);
    /// Freeing one of these may run a destructor.
    pub const DESTRUCTIBLE: Self = Self::ARRAY.or(Self::OBJECT).or(Self::RESOURCE).or(Self::REFERENCE);
    pub const COUNTED: Self = Self::DESTRUCTIBLE.or(Self::STRING);

    #[must_use]
    pub const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn of_tags(tags: u32) -> Self {
        Self((tags & !ZEND_INTEGER).into()) | Self::INT.when(tags & ZEND_INTEGER != 0)
    }

    pub fn of_bool(value: bool) -> Self {
        if value { Self::TRUE } else { Self::FALSE }
    }

    /// The bands that `range` touches.
    pub fn integers(range: RangeInclusive<i64>) -> Self {
        if range.is_empty() {
            return Self::NEVER;
        }
        let band = |value: i64| BANDS.partition_point(|&least| least <= value) - 1;
        let up_to = |band: usize| (1u64 << (FIRST_BAND + band)) - 1;
        Self(up_to(band(*range.end()) + 1) & !up_to(band(*range.start())))
    }

    /// A range that holds all integers of the set, if it has any.
    pub fn range(self) -> Option<RangeInclusive<i64>> {
        let bands = (self & Self::INT).0 >> FIRST_BAND;
        let highest = bands.checked_ilog2()? as usize;
        let greatest = BANDS.get(highest + 1).map_or(i64::MAX, |next| next - 1);
        Some(BANDS[bands.trailing_zeros() as usize]..=greatest)
    }

    /// Its integers, as ranges that do not touch.
    pub fn ranges(self) -> Vec<RangeInclusive<i64>> {
        let bands: Vec<_> = (0..BANDS.len()).filter(|band| self.0 >> (FIRST_BAND + band) & 1 == 1).collect();
        let end = |band: usize| BANDS.get(band + 1).map_or(i64::MAX, |next| next - 1);
        bands
            .chunk_by(|band, next| band + 1 == *next)
            .map(|run| BANDS[run[0]]..=end(run[run.len() - 1]))
            .collect()
    }

    /// Whether a declared type that accepts this turns an integer into a float.
    pub fn widens_integers(self) -> bool {
        self.may_be(Self::FLOAT) && !self.may_be(Self::INT)
    }

    /// With every integer, if it has any.
    #[must_use]
    pub fn widened(self) -> Self {
        self | Self::INT.when(self.may_be(Self::INT))
    }

    pub fn is_never(self) -> bool {
        self == Self::NEVER
    }

    pub fn may_be(self, other: Self) -> bool {
        !(self & other).is_never()
    }

    /// Whether the set has members, and all are in `other`.
    pub fn is(self, other: Self) -> bool {
        !self.is_never() && (self - other).is_never()
    }

    /// `self` if `condition` holds, else the empty set.
    #[must_use]
    pub fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::NEVER }
    }

    /// One bit for each of Zend's type tags in the set.
    pub fn tags(self) -> u32 {
        self.0 as u32 | if self.may_be(Self::INT) { ZEND_INTEGER } else { 0 }
    }

    /// The names of the members, with no integer range.
    pub fn names(self) -> Vec<&'static str> {
        const GROUPS: [(Type, &str); 2] = [(Type::ANY, "mixed"), (Type::BOOL, "bool")];
        const MEMBERS: [(Type, &str); 13] = [
            (Type::INT, "int"),
            (Type::FLOAT, "float"),
            (Type::STRING, "string"),
            (Type::ARRAY, "array"),
            (Type::OBJECT, "object"),
            (Type::RESOURCE, "resource"),
            (Type::TRUE, "true"),
            (Type::FALSE, "false"),
            (Type::NULL, "null"),
            (Type::UNDEFINED, "undefined"),
            (Type::REFERENCE, "reference"),
            (Type::ADDRESS, "address"),
            (Type::END, "end"),
        ];
        let (mut names, mut rest) = (Vec::new(), self);
        for (group, name) in GROUPS {
            if group.is(rest) {
                names.push(name);
                rest = rest - group;
            }
        }
        names.extend(MEMBERS.iter().filter(|(member, _)| rest.may_be(*member)).map(|(_, name)| name));
        names
    }
}

impl BitOr for Type {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        self.or(other)
    }
}

impl BitAnd for Type {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for Type {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.is_never() {
            return out.write_str("never");
        }
        let bound = |value: i64| match value {
            i64::MIN | i64::MAX => String::new(),
            _ => value.to_string(),
        };
        let with_range = |name: &str| match self.range() {
            Some(range) if name == "int" && range != (i64::MIN..=i64::MAX) => {
                format!("int<{}..{}>", bound(*range.start()), bound(*range.end()))
            }
            _ => name.to_owned(),
        };
        out.write_str(&self.names().into_iter().map(with_range).collect::<Vec<_>>().join("|"))
    }
}

impl fmt::Debug for Type {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_survives_or_grows() {
        for edge in BANDS {
            for value in [edge.saturating_sub(1), edge, edge.saturating_add(1)] {
                assert!(Type::integers(value..=value).range().unwrap().contains(&value));
            }
        }
        assert_eq!(Type::integers(i64::MIN..=i64::MAX), Type::INT);
        assert_eq!((Type::integers(0..=200) | Type::NULL).to_string(), "int<0..255>|null");
    }
}
