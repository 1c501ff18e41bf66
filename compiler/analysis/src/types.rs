//! Declared types, the values that are known, and which of them can never meet.

use std::fmt;

use php_aot_semantic::{ClassName, Namespace};
use php_aot_syntax::ast::{self, ExpressionKind, TypeHint};
use serde::{Deserialize, Serialize};

use crate::declarations::{Class, Kind};
use crate::{Symbols, text};

#[rustfmt::skip]
const KEYWORDS: [&str; 15] = [
    "array", "bool", "callable", "false", "float", "int", "iterable", "mixed", "never", "null", "object", "static",
    "string", "true", "void",
];

/// The members of a union, with `|` between them. It is empty if nothing is known.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Type(String);

#[derive(Clone, Copy)]
pub enum Value<'a> {
    Null,
    Bool,
    Int,
    Float,
    String,
    /// A string that no number starts.
    Word,
    Array,
    Object(Object<'a>),
}

#[derive(Clone, Copy)]
pub struct Object<'a> {
    pub class: &'a Class,
    pub certainty: Certainty,
    pub may_be_null: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Certainty {
    /// No subclass.
    Exact,
    /// `$this` or `static`: perhaps one of the known subclasses.
    Own,
    /// Any subclass, such as a mock that is made at run time.
    Declared,
}

/// Which conversions PHP makes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Coercion {
    Strict,
    Weak,
    /// Null is a scalar too.
    WeakForBuiltin,
}

impl<'a> Object<'a> {
    pub fn new(class: &'a Class, certainty: Certainty) -> Self {
        let certainty = if class.kind == Kind::Final { Certainty::Exact } else { certainty };
        Self { class, certainty, may_be_null: false }
    }
}

impl Value<'_> {
    pub fn of_string(text: &[u8]) -> Self {
        let may_be_number =
            matches!(text.trim_ascii_start().first(), Some(b'0'..=b'9' | b'+' | b'-' | b'.' | b'\x0b'));
        if may_be_number { Self::String } else { Self::Word }
    }
}

pub fn is_keyword(name: &ast::Name) -> bool {
    KEYWORDS.iter().any(|keyword| keyword.as_bytes().eq_ignore_ascii_case(&name.text))
}

impl Type {
    /// `own` is what `self` means.
    pub fn of(hint: Option<&TypeHint>, namespace: &Namespace, own: Option<&str>) -> Self {
        Self(hint.and_then(|hint| spell(hint, namespace, own)).unwrap_or_default())
    }

    pub fn of_parameter(parameter: &ast::Parameter, namespace: &Namespace, own: Option<&str>) -> Self {
        let declared = Self::of(parameter.hint.as_ref(), namespace, own);
        let defaults_to_null = matches!(parameter.default.as_ref().map(|default| &default.kind),
            Some(ExpressionKind::Constant(name)) if name.text.eq_ignore_ascii_case(b"null"));
        if defaults_to_null && !declared.is_anything() && !declared.has(&["null"]) {
            return Self(declared.0 + "|null");
        }
        declared
    }

    fn is_anything(&self) -> bool {
        self.0.is_empty() || self.0 == "mixed"
    }

    fn has(&self, members: &[&str]) -> bool {
        self.0.split('|').any(|member| members.contains(&member))
    }

    /// What a value of this type is, if it can be only one thing. `receiver` is what `static` means.
    pub fn value<'a>(&self, symbols: &Symbols<'a>, receiver: Option<Object<'a>>) -> Option<Value<'a>> {
        let single = self.0.strip_suffix("|null").unwrap_or(&self.0);
        let object = match self.0.as_str() {
            "bool" | "true" | "false" => return Some(Value::Bool),
            "int" => return Some(Value::Int),
            "float" => return Some(Value::Float),
            "string" => return Some(Value::String),
            "array" => return Some(Value::Array),
            _ if single == "static" => Object::new(receiver?.class, Certainty::Declared),
            _ => Object::new(symbols.class(single)?, Certainty::Declared),
        };
        Some(Value::Object(Object { may_be_null: single != self.0, ..object }))
    }

    /// False only if PHP is sure to throw a `TypeError`.
    pub fn may_accept<'a>(&self, value: Value<'a>, coercion: Coercion, symbols: &Symbols<'a>) -> bool {
        let is_weak = coercion != Coercion::Strict;
        let takes_scalar = self.has(&["bool", "int", "float", "string"]);
        let converts = is_weak && takes_scalar;
        self.is_anything()
            || match value {
                Value::Null => self.has(&["null"]) || (coercion == Coercion::WeakForBuiltin && takes_scalar),
                Value::Bool => self.has(&["bool", "true", "false"]) || converts,
                Value::Int => self.has(&["int", "float"]) || converts,
                Value::Float => self.has(&["float"]) || converts,
                Value::String => self.has(&["string", "callable"]) || converts,
                Value::Word => self.has(&["string", "callable"]) || (is_weak && self.has(&["bool"])),
                Value::Array => self.has(&["array", "iterable", "callable"]),
                Value::Object(object) => {
                    object.may_be_null
                        || self.0.split('|').any(|member| may_be(object, member, is_weak, symbols))
                }
            }
    }
}

fn may_be<'a>(object: Object<'a>, member: &str, is_weak: bool, symbols: &Symbols<'a>) -> bool {
    match member {
        "object" | "callable" | "iterable" | "static" => true,
        "string" => is_weak,
        _ if KEYWORDS.contains(&member) => false,
        // `__toString` implies the interface, and an unknown name may be an alias.
        _ if member.eq_ignore_ascii_case("Stringable") || symbols.class(member).is_none() => true,
        _ => {
            let inherits =
                |lineage: Vec<&Class>| lineage.iter().any(|it| it.name.eq_ignore_ascii_case(member));
            object.certainty != Certainty::Exact || symbols.lineage(object.class).is_none_or(inherits)
        }
    }
}

fn spell(hint: &TypeHint, namespace: &Namespace, own: Option<&str>) -> Option<String> {
    match hint {
        TypeHint::Named(name) if is_keyword(name) => Some(text(&name.text).to_ascii_lowercase()),
        TypeHint::Named(name) => match namespace.class(name) {
            ClassName::Named(name) => Some(text(&name)),
            ClassName::Own => own.map(Into::into),
            ClassName::Parent | ClassName::Static => None,
        },
        TypeHint::Nullable(inner) => Some(spell(inner, namespace, own)? + "|null"),
        TypeHint::Union(members) => {
            Some(members.iter().map(|it| spell(it, namespace, own)).collect::<Option<Vec<_>>>()?.join("|"))
        }
        TypeHint::Intersection(_) => None,
    }
}

impl fmt::Display for Type {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl fmt::Display for Value<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Null => "null",
            Self::Bool => "bool",
            Self::Int => "int",
            Self::Float => "float",
            Self::String | Self::Word => "string",
            Self::Array => "array",
            Self::Object(object) => &object.class.name,
        })
    }
}
