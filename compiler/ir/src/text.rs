//! The text form, for people and for tests.

use std::fmt;

use crate::{
    Block, Cfg, Change, Function, Instruction, Literal, Op, Operator, Shape, Terminator, Tier, Value,
    Variable,
};

impl fmt::Display for Function {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let tier = match self.tier {
            Tier::General => "function",
            Tier::Optimistic => "optimistic",
            Tier::Shortcut { .. } => "shortcut",
        };
        writeln!(out, "{tier} {}", self.name)?;
        Cfg::of(self).order.into_iter().try_for_each(|block| write!(out, "{}", self.block_text(block)))?;
        self.base_cases.iter().chain(&self.sort_keys).try_for_each(|shortcut| write!(out, "\n{shortcut}"))
    }
}

impl Function {
    pub fn block_text(&self, block: Block) -> impl fmt::Display {
        fmt::from_fn(move |out| {
            let data = &self.blocks[block];
            write!(out, "{block}")?;
            if !data.parameters.is_empty() {
                let parameters: Vec<_> = data.parameters.iter().map(|&it| self.definition(it)).collect();
                write!(out, "({})", parameters.join(", "))?;
            }
            match data.handler {
                Some(handler) => writeln!(out, " catch {handler}:")?,
                None => writeln!(out, ":")?,
            }
            for instruction in &data.instructions {
                writeln!(out, "    {}", self.instruction(instruction))?;
            }
            writeln!(out, "    {}", self.terminator(&data.terminator))
        })
    }

    fn variable(&self, variable: Variable) -> String {
        match &self.variables[variable].name {
            Some(name) => format!("${}", name.escape_ascii()),
            None => variable.to_string(),
        }
    }

    fn operand(&self, value: Value) -> String {
        let data = &self.values[value];
        match (&data.literal, data.home) {
            (Some(Literal::Constant(constant)), _) => constant.to_string(),
            (Some(Literal::Undefined), _) => "undefined".into(),
            (Some(Literal::Symbol(symbol)), _) => (*symbol).into(),
            (Some(Literal::Operator(operator)), _) => operator.symbol().into(),
            (None, Some(home)) => format!("{}.{}", self.variable(home), usize::from(value)),
            (None, None) => value.to_string(),
        }
    }

    fn operands(&self, values: &[Value]) -> String {
        values.iter().map(|&value| self.operand(value)).collect::<Vec<_>>().join(", ")
    }

    fn definition(&self, value: Value) -> String {
        match self.values[value].shape {
            Shape::Php => format!("{}: {}", self.operand(value), self.ty(value)),
            shape => format!("{value}: {shape:?}"),
        }
    }

    fn instruction(&self, instruction: &Instruction) -> String {
        let name = match instruction.op {
            Op::Load(_) => "load".into(),
            Op::Address(variable) => format!("address {}", self.variable(variable)),
            Op::Define(_, change) => match change {
                Change::Assign => "assign".into(),
                Change::Bind => "bind".into(),
                Change::Update(operator) => format!("update {}", operator.name()),
                Change::ElementWritten => "element_written".into(),
                Change::MaybeReferenced => "maybe_referenced".into(),
                Change::Reload => "reload".into(),
                Change::Narrow(ty) => format!("narrow {ty}"),
                Change::Compared(operator) => format!("compared {}", Operator::Binary(operator).name()),
            },
            Op::Read { quiet: true, .. } => "peek".into(),
            Op::Read { quiet: false, .. } => "read".into(),
            Op::Copy => "copy".into(),
            Op::Release => "release".into(),
            Op::Forget => "forget".into(),
            Op::Refine => "refine".into(),
            Op::Binary(operator) => Operator::Binary(operator).name().into(),
            Op::TryBinary(operator) => format!("attempt::{}", Operator::Binary(operator).name()),
            Op::TryCall { .. } => "attempt::call".into(),
            Op::Checkpoint(index) => {
                format!("checkpoint {}.{}", self.checkpoints[index].block, self.checkpoints[index].index)
            }
            Op::Truthy => "truthy".into(),
            Op::Not => "not".into(),
            Op::IsType(ty) => format!("is {ty}"),
            Op::VerifyReturn(_) => "verify_return".into(),
            Op::Call { target: Some(_), .. } => "call directly".into(),
            Op::Call { target: None, .. } => "call".into(),
            Op::Adapter => "call_native".into(),
            Op::StartGenerator => "start_generator".into(),
            Op::Suspend { .. } => "suspend".into(),
            Op::Helper(helper) => helper.name(),
        };
        let result = instruction.result.map(|result| self.definition(result) + " = ").unwrap_or_default();
        format!("{result}{name}({})", self.operands(&instruction.operands))
    }

    fn terminator(&self, terminator: &Terminator) -> String {
        let operands = self.operands(terminator.operands());
        match terminator {
            Terminator::Jump { target, arguments } if arguments.is_empty() => format!("jump {target}"),
            Terminator::Jump { target, .. } => format!("jump {target}({operands})"),
            Terminator::Branch { then, otherwise, .. } => {
                format!("if {operands} then {then} else {otherwise}")
            }
            Terminator::Switch { cases, default, .. } => {
                let cases: String =
                    cases.iter().map(|(number, block)| format!("{number}: {block}, ")).collect();
                format!("switch {operands} [{cases}default: {default}]")
            }
            Terminator::Try { body, handler } => format!("try {body} catch {handler}"),
            Terminator::Return(_) => format!("return {operands}"),
            Terminator::Unwind => "unwind".into(),
            Terminator::GiveUp => "give up".into(),
            Terminator::Unreachable => "unreachable".into(),
        }
    }
}
