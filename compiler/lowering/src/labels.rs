//! `goto`, and its way into a `try`.

use std::collections::BTreeMap;

use php_aot_diagnostics::Span;
use php_aot_ir::{Block, Terminator};
use php_aot_semantic::Type;
use php_aot_syntax::ast::{Class, Expression, Function, Identifier, Statement, StatementKind};
use php_aot_syntax::walk::{Visitor, walk_statement, walk_statements};

use crate::Lowerer;

#[derive(Default)]
pub struct Labels<'a>(BTreeMap<&'a [u8], Label>);

#[derive(Default)]
struct Label {
    offset: u32,
    gotos: Vec<u32>,
    /// Where a jump from the code that is being lowered goes, to get to the label.
    block: Option<Block>,
}

/// The labels inside a `try` that are jumped to from outside, each with its block for those jumps.
pub struct Entrances<'a>(Vec<(&'a [u8], Block)>);

impl<'a> Labels<'a> {
    pub fn of(statements: &'a [Statement]) -> Self {
        let mut labels = Self::default();
        walk_statements(&mut labels, statements);
        labels
    }

    pub fn leave_try(&mut self, entrances: Entrances<'a>) {
        entrances.0.into_iter().for_each(|(name, outside)| self.named(name).block = Some(outside));
    }

    fn named(&mut self, name: &'a [u8]) -> &mut Label {
        self.0.entry(name).or_default()
    }

    fn entered_from_outside(&self, span: Span) -> Vec<&'a [u8]> {
        let is_entered =
            |it: &Label| span.contains(it.offset) && it.gotos.iter().any(|&at| !span.contains(at));
        self.0.iter().filter(|(_, label)| is_entered(label)).map(|(&name, _)| name).collect()
    }
}

impl<'a> Visitor<'a> for Labels<'a> {
    fn statement(&mut self, statement: &'a Statement) {
        match &statement.kind {
            StatementKind::Label(name) => self.named(&name.text).offset = name.span.start,
            StatementKind::Goto(name) => self.named(&name.text).gotos.push(name.span.start),
            _ => walk_statement(self, statement),
        }
    }

    fn expression(&mut self, _: &'a Expression) {}
    fn function(&mut self, _: &'a Function) {}
    fn class(&mut self, _: &'a Class) {}
}

impl<'a> Lowerer<'a> {
    fn label_block(&mut self, name: &'a [u8]) -> Block {
        *self.labels.named(name).block.get_or_insert_with(|| self.ir.block())
    }

    pub(crate) fn label(&mut self, name: &'a Identifier) {
        let block = self.label_block(&name.text);
        self.ir.fall_into(block);
    }

    pub(crate) fn goto(&mut self, name: &'a Identifier) {
        let (block, offset) = (self.label_block(&name.text), self.labels.named(&name.text).offset);
        self.leave_for(offset, block);
    }

    /// Starts the code at `span`, under `handler`. It has one way in, so a jump from outside takes that too, with
    /// a number that says where to go on.
    pub(crate) fn enter_try(&mut self, span: Span, handler: Block) -> Entrances<'a> {
        let names = self.labels.entered_from_outside(span);
        if names.is_empty() {
            self.start_guarding(handler);
            return Entrances(Vec::new());
        }
        let entrances: Vec<_> = names.into_iter().map(|name| (name, self.label_block(name))).collect();
        let (selector, gate, start) = (self.hidden_variable(), self.ir.block(), self.ir.block());
        self.jump_selecting(gate, selector, 0);
        let mut targets = Vec::new();
        for (number, &(name, outside)) in (1..).zip(&entrances) {
            self.ir.enter(outside);
            self.jump_selecting(gate, selector, number);
            self.labels.named(name).block = None;
            targets.push((number as i64, self.label_block(name)));
        }
        self.ir.enter(gate);
        self.start_guarding(handler);
        let number = self.read_variable(selector, true);
        let number = self.ir.restrict(number, Type::INT);
        self.jump_by_number(number, &targets, start);
        self.ir.enter(start);
        Entrances(entrances)
    }

    fn start_guarding(&mut self, handler: Block) {
        let body = self.ir.block();
        self.ir.terminate(Terminator::Try { body, handler });
        self.ir.handler = Some(handler);
        self.ir.enter(body);
    }
}
