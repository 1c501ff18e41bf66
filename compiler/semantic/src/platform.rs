//! What the PHP that will run the program has built in.

use std::collections::{HashMap, HashSet};

use serde::Deserialize;

use crate::{Hint, Type};

/// All names but those of constants are in lower case.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Platform {
    version_id: u32,
    functions: HashMap<String, Builtin>,
    classes: HashMap<String, BuiltinClass>,
    constants: HashSet<String>,
    integer_constants: HashMap<String, i64>,
    extensions: HashSet<String>,
}

#[derive(Deserialize)]
pub struct BuiltinClass {
    pub is_interface: bool,
    /// The public ones.
    methods: HashSet<String>,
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
        self.functions.get(&lower_case(name))
    }

    pub fn class(&self, name: &[u8]) -> Option<&BuiltinClass> {
        self.classes.get(&lower_case(name))
    }

    pub fn has_extension(&self, name: &[u8]) -> bool {
        self.extensions.contains(&lower_case(name))
    }

    pub fn has_constant(&self, name: &[u8]) -> bool {
        self.constants.contains(&*String::from_utf8_lossy(name))
    }

    pub fn integer_constant(&self, name: &[u8]) -> Option<i64> {
        self.integer_constants.get(str::from_utf8(name).ok()?).copied()
    }
}

fn lower_case(name: &[u8]) -> String {
    String::from_utf8_lossy(name).to_ascii_lowercase()
}

impl BuiltinClass {
    pub fn has_method(&self, name: &[u8]) -> bool {
        self.methods.contains(&lower_case(name))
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
