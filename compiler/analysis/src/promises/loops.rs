//! Work that a loop repeats for nothing.

use php_aot_diagnostics::Diagnostic;
use php_aot_semantic::Namespace;
use php_aot_syntax::ast::{
    Arguments, BinaryOperator, Class, ClassReference, Expression, ExpressionKind, Function, Name, Statement,
    StatementKind,
};
use php_aot_syntax::walk::{self, Visitor};

use super::marks::{ARRAY_COPY, LOOP_CONSTANT};
use crate::locals::Locals;
use crate::{Finding, Symbols, text};

/// Each makes a new array of the elements of its arguments.
#[rustfmt::skip]
const COPYING: [&str; 10] = [
    "array_diff", "array_diff_key", "array_merge", "array_merge_recursive", "array_replace", "array_replace_recursive",
    "array_reverse", "array_slice", "array_unique", "array_values",
];

/// Their results follow from their arguments, as do those of [`COPYING`], and cost more than a variable.
#[rustfmt::skip]
const PURE: [&str; 34] = [
    "array_column", "array_combine", "array_fill", "array_fill_keys", "array_flip", "array_keys", "array_sum",
    "base64_decode", "base64_encode", "cos", "crc32", "exp", "explode", "hash", "implode", "log", "mb_strlen",
    "mb_strtolower", "mb_strtoupper", "md5", "pow", "preg_quote", "range", "sha1", "sin", "sprintf", "sqrt", "str_pad",
    "str_repeat", "str_split", "strtolower", "strtoupper", "tan", "trim",
];

pub fn waste(function: &Function, source: &[u8], namespace: &Namespace, symbols: &Symbols) -> Vec<Finding> {
    let locals = Locals::of_function(function, namespace, symbols);
    let mut inspector = Inspector { source, namespace, symbols, locals, innermost: None, found: Vec::new() };
    walk::walk_function(&mut inspector, function);
    inspector.found
}

struct Inspector<'a> {
    source: &'a [u8],
    namespace: &'a Namespace,
    symbols: &'a Symbols<'a>,
    locals: Locals<'a>,
    /// The writes of the loop around the code.
    innermost: Option<Locals<'a>>,
    found: Vec<Finding>,
}

impl<'a> Inspector<'a> {
    fn calls(&self, name: &Name, builtins: &[&str]) -> bool {
        let callee = self.namespace.function(name);
        let is_hidden = callee.fallback.is_some() && self.symbols.has_function(&text(&callee.name));
        !is_hidden && builtins.iter().any(|it| it.as_bytes().eq_ignore_ascii_case(callee.last_resort()))
    }

    fn is_same(&self, left: &Expression, right: &Expression) -> bool {
        self.source[left.span.range()] == self.source[right.span.range()]
    }

    /// Whether `value` is a new array with the elements of `array`.
    fn copies(&self, value: &Expression, array: &Expression) -> bool {
        let has_it = |part: &Expression| self.is_same(part, array) || self.copies(part, array);
        match &value.kind {
            ExpressionKind::Call { name, arguments: Arguments::List(arguments) } => {
                self.calls(name, &COPYING) && arguments.iter().any(|it| has_it(&it.value))
            }
            ExpressionKind::Array(items) => items.iter().flatten().any(|it| it.spread && has_it(&it.value)),
            ExpressionKind::Binary(BinaryOperator::Add, left, right) => {
                let is_literal = |it: &Expression| matches!(it.kind, ExpressionKind::Array(_));
                (is_literal(right) && has_it(left)) || (is_literal(left) && has_it(right))
            }
            _ => false,
        }
    }

    fn is_invariant(&self, expression: &Expression) -> bool {
        use ExpressionKind as E;
        match &expression.kind {
            E::Int(_) | E::Float(_) | E::String(_) | E::Constant(_) | E::Magic(_) => true,
            E::ClassConstant { class: ClassReference::Named(_), name } => self.is_invariant(name),
            E::Variable(name) => {
                self.locals.is_written_once(name)
                    && self.innermost.as_ref().is_some_and(|it| !it.may_write(name))
            }
            E::Unary(_, operand) | E::Cast(_, operand) => self.is_invariant(operand),
            E::Binary(_, left, right) => self.is_invariant(right) && self.is_invariant(left),
            E::Interpolated(parts) => parts.iter().all(|part| self.is_invariant(part)),
            E::Array(items) => items
                .iter()
                .flatten()
                .flat_map(|it| it.key.iter().chain([&it.value]))
                .all(|it| self.is_invariant(it)),
            E::Call { name, arguments: Arguments::List(arguments) } => {
                (self.calls(name, &PURE) || self.calls(name, &COPYING))
                    && arguments.iter().all(|it| self.is_invariant(&it.value))
            }
            _ => false,
        }
    }

    fn repeat(
        &mut self,
        whole: &'a Statement,
        each_time: impl IntoIterator<Item = &'a Expression>,
        body: &'a [Statement],
    ) {
        let outer = self.innermost.replace(Locals::of_statement(whole, self.namespace, self.symbols));
        each_time.into_iter().for_each(|expression| self.expression(expression));
        walk::walk_statements(self, body);
        self.innermost = outer;
    }
}

impl<'a> Visitor<'a> for Inspector<'a> {
    fn statement(&mut self, statement: &'a Statement) {
        use StatementKind as S;
        match &statement.kind {
            S::While { condition, body } | S::DoWhile { body, condition } => {
                self.repeat(statement, [condition], body)
            }
            S::For { start, conditions, step, body } => {
                start.iter().for_each(|expression| self.expression(expression));
                self.repeat(statement, conditions.iter().chain(step), body);
            }
            S::Foreach(it) => {
                self.expression(&it.subject);
                self.repeat(statement, [], &it.body);
            }
            // These run once.
            S::Return(_) | S::Function(_) => {}
            _ => walk::walk_statement(self, statement),
        }
    }

    fn expression(&mut self, expression: &'a Expression) {
        let (code, message) = match &expression.kind {
            _ if self.innermost.is_none() => return walk::walk_expression(self, expression),
            ExpressionKind::Throw(_) | ExpressionKind::Exit(_) => return,
            ExpressionKind::Assign { target, value } if self.copies(value, target) => (
                ARRAY_COPY,
                "each turn of the loop copies this array; change it in place, or merge once after the loop",
            ),
            ExpressionKind::Call { .. } if self.is_invariant(expression) => {
                (LOOP_CONSTANT, "each turn of the loop computes this same value; compute it before the loop")
            }
            _ => return walk::walk_expression(self, expression),
        };
        self.found.push(Finding { code, diagnostic: Diagnostic::warning(message).at(expression.span) });
    }

    fn function(&mut self, closure: &'a Function) {
        self.found.extend(waste(closure, self.source, self.namespace, self.symbols));
    }

    fn class(&mut self, _: &'a Class) {}
}
