//! What the PHP that will run the program has built in.

use std::collections::HashMap;

use serde::Deserialize;

use crate::{Hint, Type};

#[derive(Default, Deserialize)]
pub struct Platform {
    version_id: u32,
    functions: HashMap<String, Builtin>,
    integer_constants: HashMap<String, i64>,
}

#[derive(Deserialize)]
pub struct Builtin {
    /// For each parameter.
    pub by_reference: Vec<bool>,
    pub variadic: bool,
    /// The return type as Reflection prints it, or nothing.
    returns: String,
}

impl Platform {
    pub fn is_at_least(&self, major: u32, minor: u32) -> bool {
        self.version_id >= major * 10_000 + minor * 100
    }

    pub fn function(&self, name: &[u8]) -> Option<&Builtin> {
        self.functions.get(str::from_utf8(&name.to_ascii_lowercase()).ok()?)
    }

    pub fn integer_constant(&self, name: &[u8]) -> Option<i64> {
        self.integer_constants.get(str::from_utf8(name).ok()?).copied()
    }
}

impl Builtin {
    pub fn return_type(&self) -> Type {
        if self.returns.is_empty() {
            return Type::ANY;
        }
        let members = self.returns.trim_start_matches('?').split('|');
        members.fold(Type::NULL.when(self.returns.starts_with('?')), |all, name| {
            all | Hint::named(name.as_bytes()).possible
        })
    }
}
