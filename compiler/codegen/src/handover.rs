//! The jumps between the optimistic and the general version of a function.
//!
//! The two share the variables' slots, and the C++ local of each value that they hold in the same form.

use std::collections::{BTreeMap, HashMap};

use php_aot_ir::{Block, Checkpoint, Function, Instruction, Literal, Op, Tier, Value};
use php_aot_semantic::{Constant, Type};

use crate::emitter::Emitter;
use crate::values::{Form, integer_literal, mask};

#[derive(Default)]
pub struct Handovers<'a> {
    optimistic: Option<&'a Function>,
    /// The last checkpoint that was passed, here and where each block ends.
    current: Option<&'a Instruction>,
    after: HashMap<Block, &'a Instruction>,
    /// Each with what is owned when it is taken.
    exits: Vec<(&'a Instruction, Vec<Value>)>,
    /// By their places in the general version.
    passed: BTreeMap<(Block, usize), Vec<&'a Instruction>>,
}

impl<'a> Handovers<'a> {
    pub fn of(function: &'a Function) -> Self {
        Self { optimistic: (function.tier == Tier::Optimistic).then_some(function), ..Self::default() }
    }

    fn data(&self, checkpoint: &Instruction) -> (usize, &'a Checkpoint) {
        match (checkpoint.op, self.optimistic) {
            (Op::Checkpoint(number), Some(optimistic)) => (number, &optimistic.checkpoints[number]),
            _ => unreachable!("only checkpoints are kept"),
        }
    }
}

impl<'a> Emitter<'a> {
    pub fn pass_checkpoint(&mut self, checkpoint: &'a Instruction) {
        let (number, data) = self.handovers.data(checkpoint);
        self.handovers.current = Some(checkpoint);
        self.handovers.passed.entry((data.block, data.index)).or_default().push(checkpoint);
        if data.is_loop_head {
            self.label(&format!("loop{number}"));
            self.forget_line();
        }
    }

    /// Where to go to give up at this point.
    pub fn giving_up_label(&mut self) -> String {
        let Some(checkpoint) = self.handovers.current.filter(|_| self.function.tier == Tier::Optimistic)
        else {
            return self.cleanup_label();
        };
        let exits = &mut self.handovers.exits;
        let number = exits
            .iter()
            .position(|(it, owned)| it.op == checkpoint.op && *owned == self.owned)
            .unwrap_or_else(|| {
                exits.push((checkpoint, self.owned.clone()));
                exits.len() - 1
            });
        format!("give_up{number}")
    }

    pub fn enter_for_handovers(&mut self) {
        if self.function.tier == Tier::Optimistic {
            // If the ways into the block differ in this, it has a checkpoint of its own before it needs one.
            let mut incoming = self.cfg.predecessors[self.block].iter();
            self.handovers.current = incoming.find_map(|from| self.handovers.after.get(from)).copied();
        } else if let Some(checkpoints) = self.handovers.passed.get(&(self.block, 0)) {
            let head = checkpoints.iter().find(|it| self.handovers.data(it).1.is_loop_head).copied();
            head.and_then(|head| self.hand_back(head));
        }
    }

    pub fn leave_for_handovers(&mut self) {
        self.handovers.after.extend(self.handovers.current.map(|current| (self.block, current)));
    }

    /// Marks the current place of the general version, if the optimistic one jumps to it.
    pub fn take_over(&mut self) {
        if self.function.tier == Tier::General
            && self.handovers.passed.contains_key(&(self.block, self.index))
        {
            self.label(&format!("{}_{}", self.block, self.index));
            self.forget_line();
        }
    }

    /// The code behind the labels that [`Self::giving_up_label`] gave.
    pub fn emit_handovers(&mut self) {
        let (fast, general) = (self.function, self.general);
        for (number, (checkpoint, mut owned)) in
            std::mem::take(&mut self.handovers.exits).into_iter().enumerate()
        {
            self.cold_label(&format!("give_up{number}"));
            let (_, data) = self.handovers.data(checkpoint);
            for (&value, &operand) in data.values.iter().zip(&checkpoint.operands) {
                let (target, form) = self.in_version(general, |this| (this.name(value), this.form(value)));
                let mut source = self.code(operand).to(form);
                if data.owned.contains(&value) {
                    let position = owned.iter().position(|&it| it == operand);
                    if position.map(|position| owned.remove(position)).is_none()
                        && fast.needs_release(operand)
                    {
                        source = format!("copy({source})");
                    } else if fast.borrowers.contains(&operand) && !general.borrowers.contains(&value) {
                        source = format!("retained({source})");
                    }
                }
                if source != target {
                    self.statement(format!("{target} = {source};"));
                }
            }
            owned.retain(|value| !self.weightless.contains(value));
            owned.into_iter().for_each(|value| self.statement(format!("discard({});", self.name(value))));
            self.statement(format!("goto {}_{};", data.block, data.index));
        }
    }

    fn in_version<T>(&mut self, version: &'a Function, look: impl FnOnce(&mut Self) -> T) -> T {
        let current = std::mem::replace(&mut self.function, version);
        let seen = look(self);
        self.function = current;
        seen
    }

    /// Goes back to the optimistic version, if the values are as that takes them to be. `None` if that cannot be tested.
    fn hand_back(&mut self, checkpoint: &Instruction) -> Option<()> {
        let (fast, (number, data)) = (self.handovers.optimistic?, self.handovers.data(checkpoint));
        let mut tests: Vec<_> =
            data.uncounted.iter().map(|&it| format!("!is_counted({})", self.slot(it))).collect();
        let mut moves = Vec::new();
        for (&value, &operand) in data.values.iter().zip(&checkpoint.operands) {
            tests.extend(self.test_of(value, fast.ty(operand)));
            match &fast.values[operand].literal {
                Some(Literal::Undefined | Literal::Constant(Constant::Null | Constant::Bool(_))) => continue,
                Some(_) => return None,
                None if operand == value || fast.is_unboxed(operand) => {}
                None => (fast.values[operand].home? == self.function.values[value].home?).then_some(())?,
            }
            let (target, form) = self.in_version(fast, |this| (this.name(operand), this.form(operand)));
            let source = self.code(value).to(form);
            moves.extend((source != target).then(|| format!("{target} = {source};")));
        }
        self.statement(format!(
            "if ({}) {{",
            if tests.is_empty() { "true".into() } else { tests.join(" && ") }
        ));
        moves.into_iter().for_each(|statement| self.statement(statement));
        self.statement(format!("goto loop{number};"));
        self.statement("}");
        Some(())
    }

    /// The conditions under which a value of the general version is of the type.
    fn test_of(&mut self, value: Value, wanted: Type) -> Vec<String> {
        let (ty, boxed) = (self.function.ty(value), self.boxed(value));
        let mut tests = Vec::from_iter(
            (ty.tags() & !wanted.tags() != 0).then(|| format!("is_type({boxed}, {})", mask(wanted))),
        );
        if wanted.may_be(Type::INT) && (ty - wanted).may_be(Type::INT) {
            let number = self.code(value).to(Form::Int);
            let between = |range: std::ops::RangeInclusive<i64>| {
                format!(
                    "is_between({number}, {}, {})",
                    integer_literal(*range.start()),
                    integer_literal(*range.end())
                )
            };
            let is_other = (!wanted.is(Type::INT)).then(|| format!("!is_type({boxed}, may_be_int)"));
            tests.push(format!(
                "({})",
                is_other
                    .into_iter()
                    .chain(wanted.ranges().into_iter().map(between))
                    .collect::<Vec<_>>()
                    .join(" || ")
            ));
        }
        tests
    }
}
