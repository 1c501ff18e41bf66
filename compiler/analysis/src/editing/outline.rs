//! Where a file's declarations are.

use php_aot_diagnostics::Span;
use php_aot_semantic::Namespace;
use php_aot_syntax::ast::{
    Arguments, Class, ClassKind, Expression, ExpressionKind, File, Identifier, Statement, StatementKind,
};
use php_aot_syntax::walk::{self, Visitor};

use super::ItemKind;
use crate::collect::enter;
use crate::text;

pub struct Item {
    pub kind: ItemKind,
    /// Full, unless it is a member's.
    pub name: String,
    pub name_span: Span,
    /// With the doc comment of a class or function.
    pub span: Span,
    pub members: Vec<Item>,
}

/// In source order.
pub fn outline(file: &File) -> Vec<Item> {
    let mut outliner = Outliner::default();
    walk::walk_statements(&mut outliner, &file.statements);
    outliner.items
}

#[derive(Default)]
struct Outliner {
    items: Vec<Item>,
    namespace: Namespace,
}

impl Outliner {
    fn add(&mut self, kind: ItemKind, name: &Identifier, span: Span, members: Vec<Item>) {
        let full_name = text(&self.namespace.qualify(&name.text));
        self.items.push(Item { name: full_name, members, ..item(kind, name, span) });
    }
}

fn item(kind: ItemKind, name: &Identifier, span: Span) -> Item {
    Item { kind, name: text(&name.text), name_span: name.span, span, members: Vec::new() }
}

fn members(class: &Class) -> Vec<Item> {
    let parameters = class.methods.iter().flat_map(|method| &method.parameters);
    let promoted = parameters.filter(|it| it.promotion.is_some()).map(|it| &it.name);
    let properties = class.properties.iter().map(|it| &it.name).chain(promoted);
    let mut members: Vec<_> = (class.cases.iter().map(|it| (ItemKind::Case, &it.0)))
        .chain(class.constants.iter().map(|it| (ItemKind::Constant, &it.name)))
        .chain(properties.map(|name| (ItemKind::Property, name)))
        .map(|(kind, name)| item(kind, name, name.span))
        .collect();
    let named = class.methods.iter().filter_map(|it| Some((it.name.as_ref()?, it.span)));
    members.extend(named.map(|(name, span)| item(ItemKind::Method, name, span)));
    members.sort_by_key(|member| member.name_span);
    members
}

impl<'a> Visitor<'a> for Outliner {
    fn statement(&mut self, statement: &'a Statement) {
        enter(&mut self.namespace, statement);
        match &statement.kind {
            StatementKind::Function(function) => {
                function
                    .name
                    .iter()
                    .for_each(|name| self.add(ItemKind::Function, name, function.span, Vec::new()));
            }
            StatementKind::Class(class) => {
                let kind = match class.kind {
                    ClassKind::Class | ClassKind::Trait => ItemKind::Class,
                    ClassKind::Interface => ItemKind::Interface,
                    ClassKind::Enum => ItemKind::Enum,
                };
                class.name.iter().for_each(|name| self.add(kind, name, class.span, members(class)));
            }
            StatementKind::Constants(constants) => {
                constants
                    .iter()
                    .for_each(|(name, _)| self.add(ItemKind::Constant, name, name.span, Vec::new()));
            }
            _ => {}
        }
        walk::walk_statement(self, statement);
    }

    fn expression(&mut self, expression: &'a Expression) {
        if let ExpressionKind::Call { name, arguments: Arguments::List(arguments) } = &expression.kind
            && name.text.eq_ignore_ascii_case(b"define")
            && let Some(Expression { kind: ExpressionKind::String(text), span }) =
                arguments.first().map(|it| &it.value)
            && !text.is_empty()
        {
            self.items.push(item(
                ItemKind::Constant,
                &Identifier { text: text.clone(), span: *span },
                expression.span,
            ));
        }
        walk::walk_expression(self, expression);
    }
}
