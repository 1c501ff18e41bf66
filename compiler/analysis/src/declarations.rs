//! What a file, or PHP itself, offers to other files. Names are full, with no leading `\`.

use serde::{Deserialize, Serialize};

use crate::types::Type;

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Declarations {
    pub(crate) functions: Vec<Signature>,
    pub(crate) classes: Vec<Class>,
    pub(crate) constants: Vec<String>,
    /// The bare names of what may be declared in ways that cannot be followed.
    pub(crate) vague_names: Vec<String>,
    /// The variables of its `global` statements.
    pub(crate) globals: Vec<String>,
    /// Whether it calls `define` with a name that it computes.
    pub(crate) defines_any_constant: bool,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Class {
    pub name: String,
    pub kind: Kind,
    pub is_builtin: bool,
    pub parent: Option<String>,
    pub interfaces: Vec<String>,
    pub traits: Vec<String>,
    pub trait_aliases: Vec<String>,
    pub methods: Vec<Signature>,
    /// With the cases of an enum.
    pub constants: Vec<String>,
    pub properties: Vec<Property>,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub struct Property {
    pub name: String,
    pub holds: Type,
    pub is_readonly: bool,
    pub access: Access,
}

/// How a member is reached.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Access {
    pub is_static: bool,
    /// Private or protected.
    pub is_hidden: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    #[default]
    Open,
    /// Also an enum.
    Final,
    Abstract,
    Interface,
    Trait,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Signature {
    pub name: String,
    pub parameters: Vec<Parameter>,
    pub returns: Type,
    pub access: Access,
    pub is_builtin: bool,
    /// Whether it calls `func_get_args` or its like.
    pub reads_arguments: bool,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub struct Parameter {
    pub name: String,
    pub accepts: Type,
    pub is_optional: bool,
    pub is_variadic: bool,
    pub by_reference: bool,
}

impl Class {
    pub fn method(&self, name: &str) -> Option<&Signature> {
        self.methods.iter().find(|method| method.name.eq_ignore_ascii_case(name))
    }

    pub fn property(&self, name: &str) -> Option<&Property> {
        self.properties.iter().find(|property| property.name == name)
    }

    pub fn method_names(&self) -> impl Iterator<Item = &str> {
        self.methods.iter().map(|method| &method.name).chain(&self.trait_aliases).map(String::as_str)
    }

    /// Whether it has the method, or one that takes every call.
    pub fn answers(&self, method: &str) -> bool {
        let wanted = [method, "__call", "__callStatic"];
        self.method_names().any(|name| wanted.iter().any(|wanted| name.eq_ignore_ascii_case(wanted)))
    }

    /// In the order in which PHP looks for a member.
    pub fn bases(&self) -> impl DoubleEndedIterator<Item = &String> {
        self.traits.iter().chain(&self.parent).chain(&self.interfaces)
    }
}

impl Signature {
    /// How many arguments a call needs.
    pub fn required(&self) -> usize {
        self.parameters.iter().rposition(|parameter| !parameter.is_optional).map_or(0, |last| last + 1)
    }

    pub fn variadic(&self) -> Option<&Parameter> {
        self.parameters.last().filter(|parameter| parameter.is_variadic)
    }
}
