//! PHP's rules for resolving names.

use std::collections::HashMap;

use php_aot_syntax::ast::{Attribute, Bytes, Import, ImportKind, Name, NameKind};

/// A namespace's name, and what it has imported so far.
#[derive(Clone, Debug, Default)]
pub struct Namespace {
    pub name: Bytes,
    classes: HashMap<Bytes, Bytes>,
    functions: HashMap<Bytes, Bytes>,
    constants: HashMap<Bytes, Bytes>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ClassName {
    Named(Bytes),
    Own,
    Parent,
    Static,
}

/// The name of a function or a constant.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GlobalName {
    pub name: Bytes,
    /// The global name that is tried when nothing has `name`.
    pub fallback: Option<Bytes>,
}

impl GlobalName {
    /// The name, if it cannot mean another.
    pub fn certain(&self) -> Option<&[u8]> {
        self.fallback.is_none().then_some(&self.name)
    }

    /// The name that is tried last.
    pub fn last_resort(&self) -> &[u8] {
        self.fallback.as_ref().unwrap_or(&self.name)
    }
}

impl Namespace {
    pub fn named(name: Option<&Bytes>) -> Self {
        Self { name: name.cloned().unwrap_or_default(), ..Self::default() }
    }

    pub fn import(&mut self, import: &Import) {
        let last_part = import.name.rsplit(|&byte| byte == b'\\').next().unwrap_or_default();
        let alias = import.alias.as_deref().unwrap_or(last_part);
        let name = import.name.clone();
        match import.kind {
            ImportKind::Class => self.classes.insert(alias.to_ascii_lowercase(), name),
            ImportKind::Function => self.functions.insert(alias.to_ascii_lowercase(), name),
            ImportKind::Constant => self.constants.insert(alias.to_vec(), name),
        };
    }

    /// The full name of what is declared here as `name`.
    pub fn qualify(&self, name: &[u8]) -> Bytes {
        if self.name.is_empty() { name.to_vec() } else { [&self.name, b"\\".as_slice(), name].concat() }
    }

    pub fn class(&self, name: &Name) -> ClassName {
        match (name.kind, name.text.to_ascii_lowercase().as_slice()) {
            (NameKind::Plain, b"self") => ClassName::Own,
            (NameKind::Plain, b"parent") => ClassName::Parent,
            (NameKind::Plain, b"static") => ClassName::Static,
            _ => ClassName::Named(self.resolve(name)),
        }
    }

    /// The first that has this full name.
    pub fn attribute<'a>(&self, attributes: &'a [Attribute], name: &str) -> Option<&'a Attribute> {
        attributes
            .iter()
            .find(|attribute| self.resolve(&attribute.name).eq_ignore_ascii_case(name.as_bytes()))
    }

    pub fn says_deprecated(&self, attributes: &[Attribute]) -> bool {
        self.attribute(attributes, "Deprecated").is_some()
    }

    pub fn function(&self, name: &Name) -> GlobalName {
        self.global(name, self.functions.get(&name.text.to_ascii_lowercase()))
    }

    pub fn constant(&self, name: &Name) -> GlobalName {
        self.global(name, self.constants.get(&name.text))
    }

    fn global(&self, name: &Name, imported: Option<&Bytes>) -> GlobalName {
        if name.kind != NameKind::Plain || name.text.contains(&b'\\') {
            return GlobalName { name: self.resolve(name), fallback: None };
        }
        match imported {
            Some(imported) => GlobalName { name: imported.clone(), fallback: None },
            None => GlobalName {
                name: self.qualify(&name.text),
                fallback: (!self.name.is_empty()).then(|| name.text.clone()),
            },
        }
    }

    fn resolve(&self, name: &Name) -> Bytes {
        let text = &name.text;
        let (first, rest) = text.split_at(text.iter().position(|&byte| byte == b'\\').unwrap_or(text.len()));
        match (name.kind, self.classes.get(&first.to_ascii_lowercase())) {
            (NameKind::FullyQualified, _) => text.clone(),
            (NameKind::Plain, Some(imported)) => [imported, rest].concat(),
            _ => self.qualify(text),
        }
    }
}
