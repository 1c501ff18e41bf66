//! What each variable holds, and where it is kept.

use std::collections::{BTreeMap, HashSet};

use php_aot_codegen::File;
use php_aot_ir::{Cfg, Change, Function, Instruction, Op, Terminator, Value, Variable};
use php_aot_semantic::Type;
use php_aot_semantic::outline::BodyId;
use php_aot_syntax::ast::BinaryOperator as B;

use crate::versions;

pub fn name(function: &Function, variable: Variable) -> Option<String> {
    function.variables[variable].name.as_ref().map(|name| format!("${}", String::from_utf8_lossy(name)))
}

/// A row for each variable, and one for the result.
pub fn table(function: &Function) -> Vec<String> {
    let blocks: Vec<_> = Cfg::of(function).order.into_iter().map(|block| &function.blocks[block]).collect();
    let mut held = BTreeMap::<Variable, Vec<Value>>::new();
    for instruction in function.instructions() {
        if let (Op::Define(variable, _), Some(version)) = (instruction.op, instruction.result) {
            held.entry(variable).or_default().push(version);
        }
    }
    let all = |values: &[Value]| values.iter().fold(Type::NEVER, |all, &value| all | function.ty(value));
    let row = |(variable, mut values): (Variable, Vec<Value>)| {
        values.retain(|&value| function.ty(value) != Type::UNDEFINED);
        let storage = match values.iter().filter(|&&value| function.is_unboxed(value)).count() {
            _ if values.is_empty() => return None,
            _ if function.variables[variable].is_volatile => "boxed, since other code can reach it",
            0 => "boxed",
            unboxed if unboxed == values.len() => "unboxed",
            _ => "unboxed in places",
        };
        Some((name(function, variable)?, format!("{} ({storage})", all(&values) - Type::UNDEFINED)))
    };
    let mut rows: Vec<_> = held.into_iter().filter_map(row).collect();
    let returns = blocks.iter().filter(|block| matches!(block.terminator, Terminator::Return(_)));
    let results: Vec<_> = returns.map(|block| block.terminator.operands()[0]).collect();
    rows.push(("result".into(), all(&results).to_string()));
    let width = rows.iter().map(|row| row.0.chars().count()).max().unwrap_or_default();
    rows.into_iter().map(|(name, ty)| format!("{name:width$}  {ty}")).collect()
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct BoxedNumber {
    pub line: u32,
    pub variable: String,
    pub type_name: String,
}

/// Where a loop of the fastest version computes a variable that is not a machine number.
pub fn boxed_numbers(file: &File, body: BodyId) -> Vec<BoxedNumber> {
    let Some(function) = versions(file, body).next() else { return Vec::new() };
    let is_arithmetic =
        |operator| matches!(operator, B::Add | B::Subtract | B::Multiply | B::Divide | B::Modulo | B::Power);
    let computes = |it: &&Instruction| matches!(it.op, Op::Binary(operator) | Op::TryBinary(operator) if is_arithmetic(operator));
    let computed: HashSet<_> = function.instructions().filter(computes).filter_map(|it| it.result).collect();
    let boxed = |instruction: &Instruction| {
        let (Op::Define(variable, change), Some(version)) = (instruction.op, instruction.result) else {
            return None;
        };
        let is_computed = match change {
            Change::Update(operator) => is_arithmetic(operator.arithmetic()),
            Change::Assign => computed.contains(&instruction.operands[1]),
            _ => false,
        };
        let ty = function.ty(version);
        let variable = name(function, variable)
            .filter(|_| is_computed && !function.is_unboxed(version) && !ty.is(Type::ARRAY))?;
        Some(BoxedNumber { line: instruction.line, variable, type_name: ty.names().join("|") })
    };
    let cfg = Cfg::of(function);
    let mut found: Vec<_> =
        cfg.in_loops().flat_map(|block| &function.blocks[block].instructions).filter_map(boxed).collect();
    found.sort();
    found.dedup_by(|next, kept| (next.line, &next.variable) == (kept.line, &kept.variable));
    found
}
