//! Statements that control never reaches.

use php_aot_diagnostics::Span;
use php_aot_syntax::ast::{Body, ExpressionKind, File, Function, Statement, StatementKind};
use php_aot_syntax::walk::{self, Visitor};

/// The first statement of each unreachable stretch.
pub fn find(file: &File) -> Vec<Span> {
    let mut finder = Finder::default();
    finder.completes(&file.statements);
    finder.found
}

#[derive(Default)]
struct Finder {
    found: Vec<Span>,
    labels_seen: usize,
}

impl Finder {
    /// Whether control can reach the end of the block.
    fn completes(&mut self, block: &[Statement]) -> bool {
        let (mut is_reached, mut is_reported) = (true, false);
        for statement in block {
            let (labels, found) = (self.labels_seen, self.found.len());
            let completes = self.statement_completes(statement);
            if self.labels_seen != labels {
                (is_reached, is_reported) = (true, false);
            } else if !is_reached && !is_declaration(statement) {
                self.found.truncate(found);
                if !is_reported && !is_formality(statement) {
                    self.found.push(statement.span);
                    is_reported = true;
                }
            }
            is_reached &= completes;
        }
        is_reached
    }

    fn statement_completes(&mut self, statement: &Statement) -> bool {
        use StatementKind as S;
        match &statement.kind {
            S::Block(body) => return self.completes(body),
            S::If { branches, otherwise } => {
                branches.iter().for_each(|(condition, _)| self.expression(condition));
                let bodies = branches.iter().map(|(_, body)| body).chain([otherwise]);
                return bodies.filter(|body| self.completes(body)).count() > 0;
            }
            S::While { body, .. } | S::DoWhile { body, .. } | S::For { body, .. } => _ = self.completes(body),
            S::Namespace { body: Some(body), .. } | S::Declare { body: Some(body), .. } => {
                _ = self.completes(body)
            }
            S::Foreach(foreach) => _ = self.completes(&foreach.body),
            S::Switch { cases, .. } => cases.iter().for_each(|case| _ = self.completes(&case.body)),
            S::Try { body, catches, finally } => {
                let blocks = [body].into_iter().chain(catches.iter().map(|catch| &catch.body)).chain(finally);
                blocks.for_each(|block| _ = self.completes(block));
            }
            S::Label(_) => self.labels_seen += 1,
            _ => walk::walk_statement(self, statement),
        }
        match &statement.kind {
            S::Return(_) | S::Break(_) | S::Continue(_) | S::Goto(_) => false,
            S::Expression(it) => !matches!(it.kind, ExpressionKind::Throw(_) | ExpressionKind::Exit(_)),
            _ => true,
        }
    }
}

impl<'a> Visitor<'a> for Finder {
    fn function(&mut self, function: &'a Function) {
        let outer = self.labels_seen;
        match &function.body {
            Body::Block { statements, .. } => _ = self.completes(statements),
            _ => walk::walk_function(self, function),
        }
        self.labels_seen = outer;
    }
}

/// These take effect when the file is compiled.
fn is_declaration(statement: &Statement) -> bool {
    use StatementKind as S;
    matches!(
        statement.kind,
        S::Function(_) | S::Class(_) | S::Use(_) | S::Namespace { .. } | S::HaltCompiler { .. }
    )
}

/// A `break` that ends a case out of habit, an empty statement, or a `yield` that only makes a generator.
fn is_formality(statement: &Statement) -> bool {
    match &statement.kind {
        StatementKind::Break(_) => true,
        StatementKind::Block(body) => body.is_empty(),
        StatementKind::Expression(it) => matches!(it.kind, ExpressionKind::Yield { .. }),
        _ => false,
    }
}
