//! How deep a tree's expressions go, for tools that bear less than the parser does.

use php_aot_diagnostics::Span;

use crate::ast::{Class, Expression, File, Function};
use crate::walk::{self, Visitor};

/// The first expression that has more than `limit` levels. Each link of a chain is one.
pub fn deeper_than(file: &File, limit: usize) -> Option<Span> {
    let mut gauge = Gauge { levels_left: limit, found: None };
    walk::walk_statements(&mut gauge, &file.statements);
    gauge.found
}

struct Gauge {
    levels_left: usize,
    found: Option<Span>,
}

impl<'a> Visitor<'a> for Gauge {
    fn expression(&mut self, expression: &'a Expression) {
        if self.levels_left == 0 {
            self.found.get_or_insert(Span::new(expression.span.start, expression.span.start));
            return;
        }
        self.levels_left -= 1;
        walk::walk_expression(self, expression);
        self.levels_left += 1;
    }

    fn function(&mut self, function: &'a Function) {
        walk::defaults(function).for_each(|default| self.expression(default));
        walk::walk_function(self, function);
    }

    fn class(&mut self, class: &'a Class) {
        walk::initializers(class).for_each(|value| self.expression(value));
        walk::walk_class(self, class);
    }
}
