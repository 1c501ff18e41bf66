//! Gives instructions their inline caches. Those for one property of one variable share a cache.

use std::collections::{HashMap, HashSet};

use php_aot_ir::helper::{self, Parameter};
use php_aot_ir::{Cfg, Function, Instruction, Op, Site, Value, Variable};
use php_aot_semantic::{Layout, Outline, layout_of};

#[derive(PartialEq, Eq, Hash)]
enum Holder {
    This,
    Variable(Variable),
    Temporary(Value),
}

pub fn number(function: &mut Function) {
    let this: HashSet<_> = function
        .instructions()
        .filter(|it| it.calls(&[helper::THIS_OBJECT]))
        .filter_map(|it| it.result)
        .collect();
    let (mut count, mut of_properties) = (0, HashMap::new());
    let mut fresh = |is_of_this| {
        count += 1;
        Site { number: count - 1, is_of_this, field: None }
    };
    for block in Cfg::of(function).order {
        let mut instructions = std::mem::take(&mut function.blocks[block].instructions);
        for instruction in &mut instructions {
            instruction.site = match cache_parameter(instruction) {
                None => None,
                Some((Parameter::Site, _)) => Some(fresh(false)),
                Some((Parameter::NameSite, before)) => {
                    function.string(before[before.len() - 1]).map(|_| fresh(false))
                }
                Some((_, before)) => function.string(before[before.len() - 1]).map(|name| {
                    let object = before[before.len() - 2];
                    let other =
                        function.values[object].home.map_or(Holder::Temporary(object), Holder::Variable);
                    let holder = if this.contains(&object) { Holder::This } else { other };
                    *of_properties
                        .entry((holder, name.to_vec()))
                        .or_insert_with(|| fresh(this.contains(&object)))
                }),
            };
        }
        function.blocks[block].instructions = instructions;
    }
    function.site_count = count;
}

/// Tells the sites in methods where the properties of `$this` are.
pub fn place_fields(outline: &Outline, functions: &mut [Option<Function>]) {
    for class in &outline.classes {
        let layout = layout_of(class.syntax);
        for &method in &class.methods {
            functions[method].iter_mut().for_each(|function| place_in_method(function, &layout));
        }
    }
}

fn place_in_method(method: &mut Function, layout: &Layout) {
    for block in Cfg::of(method).order {
        let mut instructions = std::mem::take(&mut method.blocks[block].instructions);
        for instruction in &mut instructions {
            let name = cache_parameter(instruction).and_then(|(_, before)| method.string(*before.last()?));
            if let Some(site) = instruction.site.as_mut().filter(|site| site.is_of_this) {
                site.field = name.and_then(|name| layout.get(name)).copied();
            }
        }
        method.blocks[block].instructions = instructions;
    }
}

/// With the operands that come before it.
fn cache_parameter(instruction: &Instruction) -> Option<(Parameter, &[Value])> {
    let parameters = match instruction.op {
        Op::VerifyReturn(_) => &[Parameter::Site],
        Op::Helper(helper) => helper.parameters,
        _ => return None,
    };
    let position = parameters
        .iter()
        .position(|it| matches!(it, Parameter::Site | Parameter::NameSite | Parameter::PropertySite))?;
    let before = parameters[..position].iter().filter(|it| it.takes_operand()).count();
    Some((parameters[position], &instruction.operands[..before]))
}
