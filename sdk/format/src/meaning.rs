//! What formatting has to keep: the values, how they nest, and the words of the comments.
//!
//! mago nests some operators differently from PHP and prints parentheses to match, so the judge is our own tree.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::mem::discriminant;

use php_aot_diagnostics::Span;
use php_aot_syntax::ast::{Class, Expression, ExpressionKind, File, Function, Statement, StatementKind};
use php_aot_syntax::walk::{self, Visitor};

#[derive(Default)]
pub struct Meaning {
    /// A digest of each node and its depth, in source order.
    nodes: Vec<(u64, Span)>,
    comments: Vec<(u64, Span)>,
    depth: usize,
}

impl Meaning {
    pub fn of(file: &File, source: &[u8]) -> Self {
        let mut meaning = Self::default();
        walk::walk_statements(&mut meaning, &file.statements);
        for span in php_aot_syntax::comments(source) {
            let words =
                source[span.range()].iter().filter(|it| !it.is_ascii_whitespace() && !b"#/*".contains(it));
            meaning.comments.push((digest(words.collect::<Vec<_>>()), span));
        }
        meaning
    }

    /// The first place in this source that `new` does not have.
    pub fn first_loss(&self, new: &Self) -> Option<Span> {
        let shared = self.nodes.iter().zip(&new.nodes).take_while(|(old, new)| old.0 == new.0).count();
        if shared < self.nodes.len().max(new.nodes.len()) {
            return Some(self.nodes.get(shared).or(self.nodes.last()).map(|node| node.1).unwrap_or_default());
        }
        // Comments move with the imports that are sorted.
        let mut left = HashMap::<_, isize>::new();
        new.comments.iter().for_each(|(words, _)| *left.entry(words).or_default() += 1);
        self.comments.iter().find_map(|(words, span)| {
            let count = left.entry(words).or_default();
            *count -= 1;
            (*count < 0).then_some(*span)
        })
    }

    /// It makes no difference how a chain of `&&`, or one of `||`, is grouped.
    fn chain(&mut self, whole: &Expression, part: &Expression) {
        match &part.kind {
            ExpressionKind::And(left, right) | ExpressionKind::Or(left, right)
                if discriminant(&part.kind) == discriminant(&whole.kind) =>
            {
                self.chain(whole, left);
                self.chain(whole, right);
            }
            _ => self.expression(part),
        }
    }

    fn node(&mut self, content: impl Hash, span: Span, children: impl FnOnce(&mut Self)) {
        self.nodes.push((digest((self.depth, content)), span));
        self.depth += 1;
        children(self);
        self.depth -= 1;
    }
}

impl<'a> Visitor<'a> for Meaning {
    fn statement(&mut self, statement: &'a Statement) {
        use StatementKind as S;
        let children = |this: &mut Self| walk::walk_statement(this, statement);
        match &statement.kind {
            S::Use(_) | S::Block(_) => children(self),
            kind => self.node(discriminant(kind), statement.span, children),
        }
    }

    fn expression(&mut self, expression: &'a Expression) {
        use ExpressionKind as E;
        let detail = match &expression.kind {
            E::Int(value) => digest(value),
            E::Float(value) => digest(value.to_bits()),
            E::String(text) | E::Variable(text) => digest(text),
            E::Constant(name) | E::Call { name, .. } => digest(name.text.to_ascii_lowercase()),
            E::Unary(operator, _) => digest(operator),
            E::Binary(operator, ..) | E::AssignOperator { operator, .. } => digest(operator),
            E::Step(operator, _) => digest(operator),
            E::Cast(to, _) => digest(to),
            _ => 0,
        };
        let content = (discriminant(&expression.kind), detail);
        self.node(content, expression.span, |this| match expression.kind {
            E::And(..) | E::Or(..) => this.chain(expression, expression),
            _ => walk::walk_expression(this, expression),
        });
    }

    fn function(&mut self, function: &'a Function) {
        self.node(function.name.as_ref().map(|name| &name.text), function.keyword, |this| {
            walk::defaults(function).for_each(|default| this.expression(default));
            walk::walk_function(this, function);
        });
    }

    fn class(&mut self, class: &'a Class) {
        walk::initializers(class).for_each(|value| self.expression(value));
        walk::walk_class(self, class);
    }
}

fn digest(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
