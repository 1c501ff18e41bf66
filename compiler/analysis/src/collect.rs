//! From a file to its [`Declarations`].

use php_aot_semantic::{ClassName, Namespace};
use php_aot_syntax::ast::{
    self, Arguments, ClassKind, Expression, ExpressionKind, Name, Statement, StatementKind,
};
use php_aot_syntax::walk::{self, Visitor};

use crate::declarations::{Access, Class, Declarations, Kind, Parameter, Property, Signature};
use crate::probes::spelt_name;
use crate::types::Type;
use crate::{bare_name, text};

impl Declarations {
    /// Conditional ones are included.
    pub fn of(file: &ast::File) -> Self {
        let mut collector = Collector::default();
        walk::walk_statements(&mut collector, &file.statements);
        collector.found
    }

    /// For a file that does not parse, so that one typo does not make all its users wrong too.
    pub fn guessed(source: &[u8]) -> Self {
        let source = text(source).to_ascii_lowercase();
        let words: Vec<_> =
            source.split(|it: char| !it.is_alphanumeric() && it != '_').filter(|it| !it.is_empty()).collect();
        let keywords = ["class", "interface", "trait", "enum", "function", "const", "define"];
        let names = words.windows(2).filter(|pair| keywords.contains(&pair[0])).map(|pair| pair[1].into());
        Self { vague_names: names.collect(), ..Self::default() }
    }
}

/// Follows the statements that change what names mean.
pub fn enter(namespace: &mut Namespace, statement: &Statement) {
    match &statement.kind {
        StatementKind::Namespace { name, .. } => *namespace = Namespace::named(name.as_ref()),
        StatementKind::Use(imports) => imports.iter().for_each(|import| namespace.import(import)),
        _ => {}
    }
}

/// `None` for `self`, `static` and `parent`.
pub fn class_name(namespace: &Namespace, name: &Name) -> Option<String> {
    match namespace.class(name) {
        ClassName::Named(name) => Some(text(&name)),
        _ => None,
    }
}

#[derive(Default)]
struct Collector {
    found: Declarations,
    namespace: Namespace,
    /// Of the function that is being walked.
    reads_arguments: bool,
}

impl Collector {
    /// Walks the body too. `own` is what `self` means.
    fn signature(&mut self, name: &[u8], function: &ast::Function, own: Option<&str>) -> Signature {
        let outer = std::mem::take(&mut self.reads_arguments);
        self.function(function);
        let parameters = function.parameters.iter().map(|parameter| Parameter {
            name: text(&parameter.name.text),
            accepts: Type::of_parameter(parameter, &self.namespace, own),
            is_optional: parameter.default.is_some() || parameter.variadic,
            is_variadic: parameter.variadic,
            by_reference: parameter.by_reference,
        });
        Signature {
            name: text(name),
            parameters: parameters.collect(),
            returns: Type::of(function.return_type.as_ref(), &self.namespace, own),
            access: access(function.modifiers),
            is_builtin: false,
            reads_arguments: std::mem::replace(&mut self.reads_arguments, outer),
        }
    }

    fn note_call(&mut self, function: &Name, arguments: &[ast::Argument]) {
        let name_at = |index: usize| spelt_name(&arguments.get(index)?.value);
        match function.text.to_ascii_lowercase().as_slice() {
            b"func_get_args" | b"func_get_arg" | b"func_num_args" => self.reads_arguments = true,
            b"class_alias" => self.found.vague_names.extend(name_at(1).as_deref().map(bare_name)),
            b"define" => match arguments.first().map(|first| &first.value.kind) {
                Some(ExpressionKind::String(name)) => self.found.constants.push(text(name)),
                _ => self.found.defines_any_constant = true,
            },
            _ => {}
        }
    }
}

impl<'a> Visitor<'a> for Collector {
    fn statement(&mut self, statement: &'a Statement) {
        enter(&mut self.namespace, statement);
        match &statement.kind {
            StatementKind::Function(function) => {
                let name = function.name.as_ref().map(|name| self.namespace.qualify(&name.text));
                let signature = self.signature(&name.unwrap_or_default(), function, None);
                self.found.functions.push(signature);
            }
            StatementKind::Constants(constants) => {
                let names = constants.iter().map(|(name, _)| text(&self.namespace.qualify(&name.text)));
                self.found.constants.extend(names);
            }
            StatementKind::Global(variables) => {
                self.found.globals.extend(variables.iter().filter_map(|variable| match &variable.kind {
                    ExpressionKind::Variable(name) => Some(text(name)),
                    _ => None,
                }));
            }
            _ => walk::walk_statement(self, statement),
        }
    }

    fn expression(&mut self, expression: &'a Expression) {
        if let ExpressionKind::Call { name, arguments: Arguments::List(arguments) } = &expression.kind {
            self.note_call(name, arguments);
        }
        walk::walk_expression(self, expression);
    }

    fn class(&mut self, class: &'a ast::Class) {
        let name = class.name.as_ref().map(|name| text(&self.namespace.qualify(&name.text)));
        let own = name.as_deref().filter(|_| class.kind != ClassKind::Trait);
        let named = class.methods.iter().filter_map(|method| Some((&method.name.as_ref()?.text, method)));
        let methods = named.map(|(name, method)| self.signature(name, method, own)).collect();

        let namespace = &self.namespace;
        let resolve =
            |names: &[Name]| names.iter().filter_map(|name| class_name(namespace, name)).collect::<Vec<_>>();
        let mut interfaces = resolve(&class.interfaces);
        if class.kind == ClassKind::Enum {
            let is_backed = class.cases.iter().all(|(_, value)| value.is_some());
            interfaces.push(if is_backed { "BackedEnum" } else { "UnitEnum" }.into());
        }
        let constants = class.constants.iter().map(|it| &it.name).chain(class.cases.iter().map(|it| &it.0));
        let parameters = class.methods.iter().flat_map(|method| &method.parameters);
        let properties = class
            .properties
            .iter()
            .map(|it| (&it.name, &it.hint, it.modifiers))
            .chain(parameters.filter_map(|it| Some((&it.name, &it.hint, it.promotion?))));
        let properties = properties.map(|(name, hint, modifiers)| Property {
            name: text(&name.text),
            holds: Type::of(hint.as_ref(), namespace, own),
            is_readonly: modifiers.is_readonly || class.modifiers.is_readonly,
            access: access(modifiers),
        });
        self.found.classes.push(Class {
            kind: kind(class),
            is_builtin: false,
            parent: resolve(class.parent.as_slice()).pop(),
            interfaces,
            traits: resolve(&class.traits),
            trait_aliases: class.trait_aliases.iter().map(|alias| text(&alias.text)).collect(),
            methods,
            constants: constants.map(|name| text(&name.text)).collect(),
            properties: properties.collect(),
            name: name.unwrap_or_else(|| "class@anonymous".into()),
        });
    }
}

fn access(modifiers: ast::Modifiers) -> Access {
    Access { is_static: modifiers.is_static, is_hidden: modifiers.is_private || modifiers.is_protected }
}

fn kind(class: &ast::Class) -> Kind {
    match class.kind {
        ClassKind::Interface => Kind::Interface,
        ClassKind::Trait => Kind::Trait,
        ClassKind::Class if class.modifiers.is_abstract => Kind::Abstract,
        ClassKind::Class if !class.modifiers.is_final => Kind::Open,
        ClassKind::Class | ClassKind::Enum => Kind::Final,
    }
}
