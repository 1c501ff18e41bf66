//! Replaces each load of a variable by the version that reaches it, after Cytron and others.

use php_aot_ir::{Block, Cfg, Function, Literal, Op, Table, Terminator, Variable};
use php_aot_semantic::Type;

pub fn construct(function: &mut Function) {
    let cfg = Cfg::of(function);
    let dominators = cfg.dominators();
    add_parameters(function, &cfg, &frontiers(function, &cfg, &dominators));
    rename(function, &cfg.dominator_tree(&dominators));
}

/// For each block, the joins where its dominance ends.
fn frontiers(function: &Function, cfg: &Cfg, dominators: &Table<Block, Block>) -> Table<Block, Vec<Block>> {
    let mut frontiers = function.blocks.parallel(Vec::new());
    for &join in cfg.order.iter().filter(|&&block| cfg.predecessors[block].len() > 1) {
        for &predecessor in &cfg.predecessors[join] {
            let mut block = predecessor;
            while block != dominators[join] && frontiers[block].last() != Some(&join) {
                frontiers[block].push(join);
                block = dominators[block];
            }
        }
    }
    frontiers
}

fn add_parameters(function: &mut Function, cfg: &Cfg, frontiers: &Table<Block, Vec<Block>>) {
    let mut defined_in = function.variables.parallel(Vec::new());
    for &block in &cfg.order {
        for instruction in &function.blocks[block].instructions {
            if let Op::Define(variable, _) = instruction.op
                && !function.variables[variable].is_volatile
                && defined_in[variable].last() != Some(&block)
            {
                defined_in[variable].push(block);
            }
        }
    }
    let mut last_joined: Table<Block, Option<Variable>> = function.blocks.parallel(None);
    for variable in function.variables.keys() {
        while let Some(block) = defined_in[variable].pop() {
            for &join in &frontiers[block] {
                if last_joined[join].replace(variable) != Some(variable) {
                    let version = function.add_version(variable, Type::STORED);
                    function.blocks[join].parameters.push(version);
                    defined_in[variable].push(join);
                }
            }
        }
    }
}

fn rename(function: &mut Function, tree: &Table<Block, Vec<Block>>) {
    enum Step {
        Enter(Block),
        /// Forgets the versions after this many.
        Leave(usize),
    }
    let undefined = function.add_literal(Literal::Undefined);
    let mut current = function.variables.parallel(undefined);
    let mut loaded = function.values.parallel(None);
    let mut superseded = Vec::new();
    let mut steps = vec![Step::Enter(Function::ENTRY)];
    while let Some(step) = steps.pop() {
        let block = match step {
            Step::Enter(block) => block,
            Step::Leave(kept) => {
                superseded.drain(kept..).rev().for_each(|(variable, version)| current[variable] = version);
                continue;
            }
        };
        steps.push(Step::Leave(superseded.len()));
        steps.extend(tree[block].iter().map(|&child| Step::Enter(child)));

        let Function { blocks, values, variables, .. } = function;
        for &parameter in &blocks[block].parameters {
            if let Some(variable) = values[parameter].home {
                superseded.push((variable, std::mem::replace(&mut current[variable], parameter)));
            }
        }
        blocks[block].instructions.retain(|instruction| match (instruction.op, instruction.result) {
            (Op::Define(variable, change), _) if variables[variable].is_volatile => change.writes(),
            (Op::Define(variable, _), Some(version)) => {
                superseded.push((variable, std::mem::replace(&mut current[variable], version)));
                true
            }
            (Op::Load(variable), Some(result)) if !variables[variable].is_volatile => {
                loaded[result] = Some(current[variable]);
                false
            }
            _ => true,
        });
        if let Terminator::Jump { target, .. } = blocks[block].terminator {
            let homes = blocks[target].parameters.iter().filter_map(|&parameter| values[parameter].home);
            let versions: Vec<_> = homes.map(|variable| current[variable]).collect();
            if let Terminator::Jump { arguments, .. } = &mut blocks[block].terminator {
                arguments.extend(versions);
            }
        }
    }
    function.replace_uses(|value| loaded[value].unwrap_or(value));
}
