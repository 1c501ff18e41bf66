//! Empties the bodies of functions and classes whose declarations cannot be reached, as a needless polyfill's cannot.

use std::collections::HashSet;

use php_aot_ir::{BlockData, Function, helper};
use php_aot_semantic::outline::BodyKind;
use php_aot_semantic::{Constant, Outline};

pub fn empty_undeclared(outline: &Outline, functions: &mut [Option<Function>]) {
    let declared: Vec<_> = functions.iter().map(|function| function.as_ref().map(declared_sites)).collect();
    let mut is_emptied = vec![false; functions.len()];
    for (id, body) in outline.bodies.iter().enumerate() {
        let (Some(parent), Some(syntax), Some(function)) = (body.parent, body.function, &mut functions[id])
        else {
            continue;
        };
        let start = match (body.kind, body.class.map(|class| &outline.classes[class])) {
            (BodyKind::Function, _) => Some(syntax.span.start),
            (BodyKind::Method, Some(class)) if class.is_conditional => Some(class.syntax.span.start),
            _ => None,
        };
        // A function that Zend hoists has no site.
        let site = start.and_then(|start| outline.bodies[parent].sites.get(&start));
        let is_unreached = site
            .zip(declared[parent].as_ref())
            .is_some_and(|(site, declared)| !declared.contains(&site.number));
        is_emptied[id] = is_emptied[parent] || is_unreached;
        if is_emptied[id] {
            *function = Function { name: std::mem::take(&mut function.name), ..Function::default() };
            function.blocks.push(BlockData::default());
        }
    }
}

fn declared_sites(function: &Function) -> HashSet<usize> {
    let declarations = function.instructions().filter(|it| it.calls(&[helper::DECLARE]));
    let number = |site| {
        if let &Constant::Int(number) = function.constant(site)? { Some(number as usize) } else { None }
    };
    declarations.filter_map(|it| number(it.operands[0])).collect()
}
