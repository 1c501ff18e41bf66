//! The ways in which code asks what its surroundings have, before it relies on them.

use std::collections::HashSet;

use php_aot_syntax::ast::{Arguments, ClassReference, Expression, ExpressionKind, File, Name};
use php_aot_syntax::walk::{self, Visitor};

use crate::{bare_name, text};

#[rustfmt::skip]
const FUNCTIONS: [&str; 11] = [
    "class_exists", "defined", "enum_exists", "extension_loaded", "function_exists", "interface_exists", "is_callable",
    "method_exists", "phpversion", "trait_exists", "version_compare",
];

fn is_probing_function(name: &Name) -> bool {
    FUNCTIONS.iter().any(|function| function.as_bytes().eq_ignore_ascii_case(&name.text))
}

/// Whether a condition that holds this expression may be false for good on this machine.
pub fn is_probe(expression: &Expression) -> bool {
    let tells_platform =
        |name: &str| name.contains("VERSION") || name.starts_with("PHP_OS") || name == "DIRECTORY_SEPARATOR";
    match &expression.kind {
        ExpressionKind::Call { name, .. } => is_probing_function(name),
        ExpressionKind::Constant(name) => tells_platform(&text(&name.text)),
        ExpressionKind::ClassConstant { name, .. } => {
            spelt_name(name).is_some_and(|name| name.contains("VERSION"))
        }
        ExpressionKind::InstanceOf { value, .. } => {
            matches!(&value.kind, ExpressionKind::Variable(name) if name == b"this")
        }
        _ => false,
    }
}

/// The bare names that the file asks about anywhere.
pub fn probed_names(file: &File) -> HashSet<String> {
    let mut probed = Probed::default();
    walk::walk_statements(&mut probed, &file.statements);
    probed.0
}

#[derive(Default)]
struct Probed(HashSet<String>);

impl<'a> Visitor<'a> for Probed {
    fn expression(&mut self, expression: &'a Expression) {
        if let ExpressionKind::Call { name, arguments: Arguments::List(arguments) } = &expression.kind
            && is_probing_function(name)
            && let Some(asked) = arguments.iter().take(2).filter_map(|it| spelt_name(&it.value)).next_back()
        {
            self.0.insert(bare_name(asked.rsplit("::").next().unwrap_or_default()));
        }
        walk::walk_expression(self, expression);
    }
}

/// The end of the name that a string, `Name::class` or a concatenation spells.
pub fn spelt_name(expression: &Expression) -> Option<String> {
    match &expression.kind {
        ExpressionKind::String(name) => Some(text(name)),
        ExpressionKind::ClassConstant { class: ClassReference::Named(class), .. } => Some(text(&class.text)),
        ExpressionKind::Binary(_, _, end) => spelt_name(end),
        _ => None,
    }
}
