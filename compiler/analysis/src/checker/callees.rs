//! What each call of a file may reach, by the types that a [cursor](super::cursor) would show.

use std::collections::{BTreeMap, HashMap};

use php_aot_diagnostics::Span;
use php_aot_syntax::ast;

use super::Checker;
use crate::Symbols;
use crate::declarations::{Class, Signature};
use crate::types::{Certainty, Object};

/// By the span of the name in the call. A callee is `function` or `Class::method`.
pub type Callees<'a> = HashMap<Span, BTreeMap<String, Option<&'a Signature>>>;

pub fn callees<'a>(file: &'a ast::File, symbols: &'a Symbols<'a>) -> Callees<'a> {
    let mut checker = Checker::looking(file, symbols, None);
    checker.callees = Some(Callees::new());
    checker.block(&file.statements);
    checker.callees.unwrap_or_default()
}

impl<'a> Checker<'a> {
    pub(super) fn note_function_call(&mut self, span: Span, name: &str) {
        if let Some(callees) = &mut self.callees {
            callees.insert(span, BTreeMap::from([(name.into(), self.symbols.function(name))]));
        }
    }

    /// The known subclasses' methods count too.
    pub(super) fn note_method_call(&mut self, span: Span, receiver: Option<Object<'a>>, name: &str) {
        let (Some(callees), Some(receiver), symbols) = (&mut self.callees, receiver, self.symbols) else {
            return;
        };
        let subclasses =
            (receiver.certainty != Certainty::Exact).then(|| symbols.descendants(receiver.class));
        let reached = |class: &'a Class| {
            symbols.known_lineage(class).into_iter().find_map(|owner| {
                owner.method(name).map(|method| (format!("{}::{}", owner.name, method.name), Some(method)))
            })
        };
        callees.insert(
            span,
            subclasses.into_iter().flatten().chain([receiver.class]).filter_map(reached).collect(),
        );
    }
}
