//! The classes and methods that each part of a file may make run.

use std::collections::{BTreeSet, HashSet};

use php_aot_semantic::{ClassName, Namespace};
use php_aot_syntax::ast::{
    Attribute, BinaryOperator, Class, ClassReference, Expression, ExpressionKind as E, File, Function,
    Identifier, Name, Statement, StatementKind, TypeHint,
};
use php_aot_syntax::walk::{
    Visitor, defaults, initializers, walk_expression, walk_function, walk_statement, walk_statements,
};
use serde::{Deserialize, Serialize};

#[derive(Default, Serialize, Deserialize)]
pub struct Mentions {
    /// Of classes, files and functions, and of methods with `::` before them.
    pub names: BTreeSet<String>,
    /// How the computed name of a method may start, as in `'visit' . $kind`.
    pub stems: BTreeSet<String>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Parts {
    /// Its classes and functions, in full.
    pub declared: Vec<String>,
    /// The functions and methods that run only if something names them.
    pub callables: Vec<Callable>,
    pub rest: Mentions,
}

#[derive(Serialize, Deserialize)]
pub struct Callable {
    /// As in [`Mentions::names`].
    pub name: String,
    /// Of its `function` keyword.
    pub offset: u32,
    pub mentions: Mentions,
}

impl Mentions {
    /// Of a string, or of a whole file that is not PHP.
    pub fn add_text(&mut self, text: &[u8]) {
        for name in text.split(|&byte| !is_of_word(byte) && byte != b'\\') {
            // JSON and code in a string double each backslash.
            let parts: Vec<_> = name.split(|&byte| byte == b'\\').filter(|it| is_word(it)).collect();
            match parts[..] {
                [] => {}
                [word] => self.names.extend([as_text(word), as_method(word)]),
                _ => _ = self.names.insert(as_text(&parts.join(&b'\\'))),
            }
        }
    }
}

fn is_of_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

fn is_word(text: &[u8]) -> bool {
    text.first().is_some_and(|first| !first.is_ascii_digit()) && text.iter().copied().all(is_of_word)
}

/// Code that a library generates has spaces too.
fn is_prose(text: &[u8]) -> bool {
    text.contains(&b' ') && !text.contains(&b'$')
}

fn is_in_capitals(name: &[u8]) -> bool {
    !name.iter().any(u8::is_ascii_lowercase)
}

fn as_text(name: &[u8]) -> String {
    String::from_utf8_lossy(name).into()
}

fn as_method(name: &[u8]) -> String {
    format!("::{}", as_text(name))
}

impl Parts {
    pub fn of(file: &File) -> Self {
        let mut finder = Finder::default();
        walk_statements(&mut finder, &file.statements);
        Self { rest: finder.current, ..finder.parts }
    }
}

#[derive(Default)]
struct Finder {
    namespace: Namespace,
    parts: Parts,
    current: Mentions,
    /// Where the names of members are, which the tree has as strings.
    members: HashSet<u32>,
}

impl Finder {
    fn add_declared(&mut self, name: Option<&Identifier>) {
        self.parts.declared.extend(name.map(|it| as_text(&self.namespace.qualify(&it.text))));
    }

    fn add_class(&mut self, name: &Name) {
        if let ClassName::Named(name) = self.namespace.class(name) {
            self.current.names.insert(as_text(&name));
        }
    }

    fn add_hint(&mut self, hint: &TypeHint) {
        match hint {
            TypeHint::Named(name) => self.add_class(name),
            TypeHint::Nullable(hint) => self.add_hint(hint),
            TypeHint::Union(hints) | TypeHint::Intersection(hints) => {
                hints.iter().for_each(|it| self.add_hint(it));
            }
        }
    }

    fn add_callable(&mut self, function: &Function, spell: fn(&[u8]) -> String) {
        let name = function.name.as_ref().map(|it| &it.text[..]).unwrap_or_default();
        // PHP calls magic methods and hooks, and a framework calls those with attributes.
        if name.starts_with(b"__") || !is_word(name) || !function.attributes.is_empty() {
            return self.function(function);
        }
        let outer = std::mem::take(&mut self.current);
        self.function(function);
        let mentions = std::mem::replace(&mut self.current, outer);
        self.parts.callables.push(Callable { name: spell(name), offset: function.keyword.start, mentions });
    }

    fn add_attributes(&mut self, attributes: &[Attribute]) {
        for attribute in attributes {
            self.add_class(&attribute.name);
            attribute.arguments.iter().for_each(|argument| self.expression(&argument.value));
        }
    }
}

impl<'a> Visitor<'a> for Finder {
    fn statement(&mut self, statement: &'a Statement) {
        match &statement.kind {
            StatementKind::Namespace { name, .. } => self.namespace = Namespace::named(name.as_ref()),
            StatementKind::Use(imports) => imports.iter().for_each(|import| self.namespace.import(import)),
            StatementKind::Function(function) => {
                self.add_declared(function.name.as_ref());
                return self.add_callable(function, as_text);
            }
            _ => {}
        }
        walk_statement(self, statement);
    }

    fn expression(&mut self, expression: &'a Expression) {
        let start = match &expression.kind {
            E::Binary(BinaryOperator::Concat, left, _) => Some(&**left),
            E::Interpolated(parts) => parts.first(),
            _ => None,
        };
        if let Some(E::String(stem)) = start.map(|it| &it.kind)
            && is_word(stem)
        {
            self.current.stems.insert(as_method(stem));
        }
        let member = match &expression.kind {
            E::Property { name, .. }
            | E::StaticProperty { name, .. }
            | E::ClassConstant { name, .. }
            | E::MethodCall { name, .. }
            | E::StaticCall { name, .. } => Some(&**name),
            _ => None,
        };
        match (&expression.kind, member.map(|it| &it.kind)) {
            (E::String(text), _) if !is_prose(text) && !self.members.contains(&expression.span.start) => {
                self.current.add_text(text)
            }
            // Reading a constant runs no code, unlike having the class's name or a case of it.
            (E::ClassConstant { .. }, Some(E::String(name))) if is_in_capitals(name) => {}
            (E::Call { name, .. }, _) => {
                let name = self.namespace.function(name).name;
                self.current.names.extend(name.rsplit(|&byte| byte == b'\\').next().map(as_text));
            }
            (E::New { class, .. } | E::StaticCall { class, .. } | E::ClassConstant { class, .. }, _) => {
                if let ClassReference::Named(name) = class {
                    self.add_class(name);
                }
            }
            _ => {}
        }
        if let Some(Expression { kind: E::String(name), span }) = member {
            self.members.insert(span.start);
            let is_call = matches!(expression.kind, E::MethodCall { .. } | E::StaticCall { .. });
            self.current.names.extend(is_call.then(|| as_method(name)));
        }
        walk_expression(self, expression);
    }

    fn function(&mut self, function: &'a Function) {
        // A container makes what a parameter's type asks for.
        function.parameters.iter().flat_map(|it| &it.hint).for_each(|hint| self.add_hint(hint));
        defaults(function).for_each(|value| self.expression(value));
        self.add_attributes(&function.attributes);
        walk_function(self, function);
    }

    fn class(&mut self, class: &'a Class) {
        self.add_declared(class.name.as_ref());
        class.parent.iter().chain(&class.traits).for_each(|name| self.add_class(name));
        initializers(class).for_each(|value| self.expression(value));
        self.add_attributes(&class.attributes);
        for method in &class.methods {
            if class.name.is_some() { self.add_callable(method, as_method) } else { self.function(method) }
        }
    }
}
