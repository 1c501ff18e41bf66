//! One body of PHP code to IR.
//!
//! The order of evaluation is that of Zend's opcodes, since warnings, magic methods and destructors show it.
//! Two rules of Zend's shape the code here: a plain variable is read only when its operator runs
//! ([`operand::Operand`]), and the keys of `$a[f()][g()]` are all evaluated before the first fetch
//! ([`path::Path`]).

mod arguments;
mod array;
mod assignment;
mod builtins;
mod call;
mod class;
mod condition;
mod exits;
mod expression;
mod labels;
mod loops;
mod operand;
mod path;
mod prospects;
mod rewriting;
mod rules;
mod signature;
mod statement;
mod stub;
mod switch;
mod try_catch;

use std::collections::HashMap;
use std::sync::Arc;

use php_aot_diagnostics::{Diagnostic, Span};
use php_aot_interop::Stub;
use php_aot_ir::{Block, Builder, Function, Value, Variable};
use php_aot_semantic::outline::{Body, BodyKind};
use php_aot_semantic::{Constant, Evaluator, Namespace};
use php_aot_syntax::ast::{self, Expression};

use exits::Scope;
use labels::Labels;

/// Fails, with the reason, on what the parser takes but this version of PHP does not.
/// A stub keeps its PHP body unless it `calls_native_code`.
pub fn lower<'a>(
    file: &'a Evaluator<'a>,
    body: &'a Body<'a>,
    calls_native_code: bool,
) -> Result<Function, Diagnostic> {
    let is_in_named_class = file.outline.certain_class(body).is_some_and(|class| class.name.is_some());
    let function = Function {
        name: file.outline.display_name(body),
        is_generator: body.is_generator,
        has_dynamic_scope: body.kind == BodyKind::File,
        has_fixed_scope: body.kind == BodyKind::Function || is_in_named_class,
        wants_inlining: body.asks_for_inlining(file.source),
        ..Function::default()
    };
    let mut lowerer = Lowerer {
        file,
        source: file.source,
        body,
        ir: Builder::new(function),
        namespace: body.namespace.clone(),
        ticks: body.ticks,
        variables: HashMap::new(),
        changed: Vec::new(),
        scopes: Vec::new(),
        labels: Labels::default(),
        short_circuit: None,
        refusal: None,
    };
    match Stub::of(file.outline, body).and_then(Result::ok).filter(|_| calls_native_code).zip(body.function) {
        Some((stub, function)) => lowerer.stub(&stub, function),
        None => lowerer.whole_body(),
    }
    lowerer.finish()
}

struct Lowerer<'a> {
    file: &'a Evaluator<'a>,
    source: &'a [u8],
    body: &'a Body<'a>,
    ir: Builder,
    namespace: Arc<Namespace>,
    ticks: i64,
    variables: HashMap<&'a [u8], Variable>,
    /// Every change to a variable so far, so that a `try` can tell which happen inside it.
    changed: Vec<Variable>,
    scopes: Vec<Scope>,
    labels: Labels<'a>,
    /// Where `?->` goes on null, and what the chain then gives.
    short_circuit: Option<(Block, Value)>,
    refusal: Option<Diagnostic>,
}

impl<'a> Lowerer<'a> {
    fn whole_body(&mut self) {
        let Some(function) = self.body.function else {
            self.top_level(self.file.outline.statements);
            self.ir.line = self.file.lines.line_count();
            let result = if self.file.outline.is_evaluated { self.ir.null() } else { self.ir.int(1) };
            return self.return_value(result);
        };
        self.prologue(function);
        match &function.body {
            ast::Body::Block { statements, span } => {
                self.labels = Labels::of(statements);
                self.statements(statements);
                self.ir.line = self.file.lines.line(span.end - 1);
            }
            ast::Body::Arrow { value, .. } if self.never_returns() => self.discard(value),
            ast::Body::Arrow { value, .. } => self.return_statement(Some(value)),
            ast::Body::Abstract => {}
        }
        self.implicit_return();
    }

    fn finish(self) -> Result<Function, Diagnostic> {
        let mut function = self.ir.function;
        for variable in function.variables.values_mut() {
            variable.is_volatile = function.has_dynamic_scope && variable.name.is_some();
        }
        function.takes_calls = self.body.function.is_some_and(|syntax| {
            let is_variadic = syntax.parameters.iter().any(|parameter| parameter.variadic);
            let has_full_frame = is_variadic || function.is_generator || function.has_dynamic_scope;
            !(has_full_frame || syntax.returns_reference || self.body.is_deprecated())
        });
        self.refusal.map_or(Ok(function), Err)
    }

    fn refuse(&mut self, span: Span, what: &str) {
        self.refusal.get_or_insert_with(|| Diagnostic::error(what).at(span));
    }

    fn at(&mut self, span: Span) -> u32 {
        // For Zend, a heredoc starts where its text does.
        let is_heredoc = self.source[span.range()].starts_with(b"<<<");
        self.ir.line = self.file.lines.line(span.start) + u32::from(is_heredoc);
        self.ir.line
    }

    fn evaluate(&self, expression: &Expression) -> Option<Constant> {
        self.file.evaluate(expression, self.body, &self.namespace)
    }

    /// The number by which the runtime knows the declaration that starts at `span`.
    fn site(&mut self, span: Span) -> Value {
        self.ir.index(self.body.sites[&span.start].number)
    }
}
