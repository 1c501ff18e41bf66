//! Writes into an element where a loop has just read it, as a swap does, with no second search for it.

use std::collections::HashMap;

use php_aot_ir::{Cfg, Function, Instruction, Op, Shape, Table, Value, ValueData, attempt};
use php_aot_semantic::{Constant, Type};

use super::loops::{Sources, original};

pub fn refill_elements(function: &mut Function) {
    let reads_by_address = reads_before_fills(function);
    let mut addresses = HashMap::new();
    for block in Cfg::of(function).order {
        for mut instruction in std::mem::take(&mut function.blocks[block].instructions) {
            let result = instruction.result;
            if result.is_some_and(|it| reads_by_address.contains_key(&it)) {
                continue;
            }
            if let Some(read) = result.filter(|read| reads_by_address.values().any(|it| it == read)) {
                let address = function.values.push(ValueData::new(Shape::Php, Type::ADDRESS));
                let search =
                    Instruction { op: Op::Helper(attempt::ELEMENT_IN), result: Some(address), ..instruction };
                instruction =
                    Instruction::new(Op::Helper(attempt::NUMBER_AT), &[address], result, search.line);
                function.blocks[block].instructions.push(search);
                addresses.insert(read, address);
            }
            function.blocks[block].instructions.push(instruction);
        }
    }
    function.replace_uses(|value| reads_by_address.get(&value).map_or(value, |read| addresses[read]));
}

/// For the address of each element to fill: the number that was read from there, if the element has stayed a number.
fn reads_before_fills(function: &Function) -> HashMap<Value, Value> {
    let cfg = Cfg::of(function);
    let sources: Sources = function.instructions().filter_map(|it| Some((it.result?, it))).collect();
    let is_same =
        |(&first, &second): (&Value, &Value)| match (function.constant(first), function.constant(second)) {
            (Some(Constant::Int(first)), Some(Constant::Int(second))) => first == second,
            _ => original(&sources, first) == original(&sources, second),
        };
    let mut reads_after: Table<_, Vec<&Instruction>> = function.blocks.parallel(Vec::new());
    let mut found = HashMap::new();
    for &block in &cfg.order {
        let mut reads =
            if let [from] = cfg.predecessors[block][..] { reads_after[from].clone() } else { Vec::new() };
        for instruction in &function.blocks[block].instructions {
            let Instruction { operands, result, .. } = instruction;
            if instruction.calls(&[attempt::READ_ELEMENT_IN]) {
                reads.extend(result.filter(|&it| function.ty(it).is(Type::NUMBER)).map(|_| instruction));
            } else if instruction.calls(&[attempt::ELEMENT_TO_FILL_IN]) {
                match reads.iter().find(|read| read.operands.iter().zip(operands).all(is_same)) {
                    Some(read) => found.extend(result.zip(read.result)),
                    // Adding an element may move the others.
                    None => reads.clear(),
                }
            } else if instruction.calls(&[attempt::FILL, attempt::STORE])
                && function.ty(operands[1]).may_be(Type::COUNTED)
            {
                reads.clear();
            }
        }
        reads_after[block] = reads;
    }
    found
}
