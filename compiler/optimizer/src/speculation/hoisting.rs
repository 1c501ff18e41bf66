//! Moves out of an innermost loop the attempts that would give the same each time round, such as the row of `$m[$i][$j]`.
//!
//! The loop may store into elements and properties, since an attempt's store never replaces an object, nor any array but
//! a constant one in a property.
//! But a write copies an array that is shared, so each array that it writes into has to be its own from the start.
//! Where a list has its elements is found once too, so a write that would move them gives up.
//! The general version hands back before the moved code, and runs a round itself whenever that gives up.

use std::collections::{BTreeSet, HashMap, HashSet};

use php_aot_ir::{
    Block, BlockData, Cfg, Change, Function, Instruction, Op, Shape, Terminator, Value, ValueData, Variable,
    attempt, helper,
};
use php_aot_semantic::Type;

use super::accesses::writes;
use super::loops::{Sources, copy_head, enter_through, innermost_body};
use super::reuse::{Known, is_settled, reads_heap};

pub fn hoist_invariants(function: &mut Function) {
    let cfg = Cfg::of(function);
    for &head in cfg.order.iter().filter(|&&block| cfg.is_loop_head(block)) {
        if let Some(improved) = with_preheader(function, head) {
            *function = improved;
        }
    }
}

fn with_preheader(original: &Function, head: Block) -> Option<Function> {
    let cfg = Cfg::of(original);
    let body = innermost_body(&cfg, head)?;
    let instructions = || body.iter().flat_map(|&block| &original.blocks[block].instructions);
    let has_stores = instructions().any(stores);
    let is_harmless = |it| keeps_containers(original, it) && !(has_stores && may_share_array(original, it));
    instructions().all(is_harmless).then_some(())?;

    let sources: HashMap<_, _> = instructions().filter_map(|it| Some((it.result?, it))).collect();
    let written = instructions().filter(|it| finds_element(it)).filter_map(|it| {
        match sources.get(&it.operands[0])?.op {
            Op::Address(variable) => Some((variable, it.operands[0])),
            _ => None,
        }
    });
    let mut hoister = Hoister {
        function: original.clone(),
        written: written.collect(),
        sources,
        on_entry: HashMap::new(),
        has_stores,
        assigned_properties: instructions()
            .filter(|it| it.calls(&[attempt::PROPERTY_FOR_STORE, attempt::STATIC_PROPERTY_FOR_STORE]))
            .filter_map(|it| original.string(it.operands[1]))
            .collect(),
        is_certain: true,
        hoisted: Vec::new(),
        known: Vec::new(),
    };
    let (parameters, checkpoint) = copy_head(&mut hoister.function, head)?;
    hoister.follow_variables(original, &cfg, head, &body, &parameters);
    // What only some rounds need may fail for ever, so it can use moved code but adds none.
    let in_every_round = in_every_round(&cfg, head, &body);
    let mut replacements = HashMap::new();
    for is_certain in [true, false] {
        hoister.is_certain = is_certain;
        for &block in body.iter().filter(|block| in_every_round.contains(block) == is_certain) {
            hoister.rewrite(block, &mut replacements)?;
        }
    }

    let Hoister { mut function, hoisted, .. } = hoister;
    hoisted.iter().any(|it| it.may_give_up() || it.calls(&[attempt::VIEW_OF])).then_some(())?;
    function.replace_uses(|value| replacements.get(&value).copied().unwrap_or(value));
    let instructions = [checkpoint].into_iter().chain(hoisted).collect();
    let terminator = Terminator::Jump { target: head, arguments: parameters.clone() };
    let preheader = function.blocks.push(BlockData { parameters, instructions, terminator, handler: None });
    enter_through(&mut function, &cfg, head, &body, preheader);
    remove_unused_places(&mut function, &body);
    Some(function)
}

fn in_every_round(cfg: &Cfg, head: Block, body: &BTreeSet<Block>) -> BTreeSet<Block> {
    let dominators = cfg.dominators();
    let ends = cfg.predecessors[head].iter().filter(|from| body.contains(from));
    let chains =
        ends.map(|&end| std::iter::successors(Some(end), |&it| (it != head).then(|| dominators[it])));
    chains.map(BTreeSet::from_iter).reduce(|all, one| &all & &one).unwrap_or_default()
}

fn stores(instruction: &Instruction) -> bool {
    writes(instruction) || finds_element(instruction)
}

fn finds_element(instruction: &Instruction) -> bool {
    instruction.calls(&[attempt::ELEMENT_PLACE, attempt::ELEMENT_TO_FILL])
}

fn finds_place(instruction: &Instruction) -> bool {
    matches!(instruction.op, Op::Address(_))
        || instruction.calls(&[
            attempt::ELEMENT_PLACE,
            attempt::PROPERTY_PLACE,
            attempt::STATIC_PROPERTY_PLACE,
        ])
}

/// Whether it runs no other code, and frees nothing but strings.
fn keeps_containers(function: &Function, instruction: &Instruction) -> bool {
    let is_container =
        |value| function.values[value].shape != Shape::Php || function.ty(value).may_be(Type::DESTRUCTIBLE);
    match instruction.op {
        _ if function.can_throw(instruction) => false,
        Op::Define(variable, change) if change.writes() => {
            !is_container(instruction.operands[0]) && !function.variables[variable].is_volatile
        }
        Op::Release => !is_container(instruction.operands[0]),
        _ if instruction.calls(&[attempt::NEXT_VALUE, helper::CURRENT_KEY]) => true,
        _ => function.is_inert(instruction) || stores(instruction),
    }
}

fn may_share_array(function: &Function, instruction: &Instruction) -> bool {
    // Only a loop over an array gets this far, and its keys are no arrays.
    !instruction.calls(&[helper::CURRENT_KEY])
        && instruction.owned_result().is_some_and(|result| function.ty(result).may_be(Type::ARRAY))
}

fn remove_unused_places(function: &mut Function, body: &BTreeSet<Block>) {
    let order = Cfg::of(function).order;
    let mut used = HashSet::new();
    for block in order.iter().rev() {
        let data = &mut function.blocks[*block];
        used.extend(data.terminator.operands().iter().copied());
        for index in (0..data.instructions.len()).rev() {
            let instruction = &data.instructions[index];
            let is_place = finds_place(instruction) || instruction.calls(&[attempt::ELEMENT_IN]);
            if is_place && body.contains(block) && instruction.result.is_some_and(|it| !used.contains(&it)) {
                data.instructions.remove(index);
            } else {
                used.extend(instruction.operands.iter().copied());
            }
        }
    }
}

struct Hoister<'a> {
    function: Function,
    /// Those in the loop.
    sources: Sources<'a>,
    /// For the loop's parameters and versions: the version before the loop, if the variable is not assigned in it.
    on_entry: HashMap<Value, Option<Value>>,
    /// The addresses of the variables whose arrays it writes into. Reading those needs no second view.
    written: HashMap<Variable, Value>,
    has_stores: bool,
    assigned_properties: HashSet<&'a [u8]>,
    is_certain: bool,
    hoisted: Vec<Instruction>,
    known: Vec<Known>,
}

impl Hoister<'_> {
    fn follow_variables(
        &mut self,
        function: &Function,
        cfg: &Cfg,
        head: Block,
        body: &BTreeSet<Block>,
        copies: &[Value],
    ) {
        let mut assigned = HashSet::new();
        for instruction in self.sources.values() {
            match instruction.op {
                Op::Define(_, Change::Narrow(_) | Change::Compared(_) | Change::ElementWritten) => {}
                Op::Define(variable, _) => assigned.extend([variable]),
                _ => {}
            }
        }
        // A literal in place of a version holds on one path only.
        let is_steady = |version: Value| {
            let home = self.function.values[version].home;
            home.is_some_and(|it| !assigned.contains(&it) && !function.variables[it].is_volatile)
        };
        for &block in cfg.order.iter().filter(|block| body.contains(block)) {
            let data = &function.blocks[block];
            let passed = match block == head {
                true => copies,
                false => function.blocks[cfg.predecessors[block][0]].terminator.operands(),
            };
            let definitions = data.instructions.iter().filter(|it| matches!(it.op, Op::Define(..)));
            let versions = definitions.filter_map(|it| Some((it.result?, it.operands[0])));
            for (value, before) in data.parameters.iter().copied().zip(passed.iter().copied()).chain(versions)
            {
                let first = self.on_entry.get(&before).copied().unwrap_or(Some(before));
                self.on_entry.insert(value, first.filter(|&it| is_steady(it)));
            }
        }
    }

    /// `None` if it writes into an array that may change.
    fn rewrite(&mut self, block: Block, replacements: &mut HashMap<Value, Value>) -> Option<()> {
        let mut kept = Vec::new();
        for mut instruction in std::mem::take(&mut self.function.blocks[block].instructions) {
            if finds_element(&instruction) {
                let fills = instruction.calls(&[attempt::ELEMENT_TO_FILL]);
                instruction.op =
                    Op::Helper(if fills { attempt::ELEMENT_TO_FILL_IN } else { attempt::ELEMENT_IN });
                instruction.operands[0] = self.own_array(instruction.operands[0], instruction.line)?;
            } else if let Some(result) = instruction.result
                && instruction.may_give_up()
                // An address does not last, since adding an element may move the others.
                && !finds_place(&instruction)
                && let Some(earlier) = self.before_loop(result)
            {
                replacements.insert(result, earlier);
                continue;
            } else if instruction.calls(&[attempt::READ_ELEMENT, attempt::PEEK_ELEMENT]) {
                self.read_through_view(&mut instruction);
            }
            kept.push(instruction);
        }
        self.function.blocks[block].instructions = kept;
        Some(())
    }

    fn read_through_view(&mut self, read: &mut Instruction) -> Option<()> {
        let [container, key] = *read.operands else { return None };
        (self.function.ty(container).is(Type::ARRAY) && self.function.ty(key).is(Type::INT)).then_some(())?;
        let array = self.before_loop(container)?;
        let written = self.variable_of(container).and_then(|variable| self.written.get(&variable).copied());
        read.operands[0] = written
            .and_then(|place| self.own_array(place, read.line))
            .or_else(|| self.view_of(array, read.line))?;
        let peeks = read.calls(&[attempt::PEEK_ELEMENT]);
        read.op = Op::Helper(if peeks { attempt::PEEK_ELEMENT_IN } else { attempt::READ_ELEMENT_IN });
        Some(())
    }

    /// The one that holds the value, perhaps through a reference.
    fn variable_of(&self, value: Value) -> Option<Variable> {
        let read = self.sources.get(&value).filter(|source| source.calls(&[attempt::READ]));
        self.function.values[read.map_or(value, |read| read.operands[0])].home
    }

    fn view_of(&mut self, array: Value, line: u32) -> Option<Value> {
        let view = self.function.values.push(ValueData::new(Shape::View, Type::NEVER));
        self.add(Instruction::new(Op::Helper(attempt::VIEW_OF), &[array], Some(view), line))
    }

    /// A parameter's array is often shared. It is copied before anything in the preheader has looked into it.
    fn separate_first(&mut self, place: Value, line: u32) {
        let is_source = |it: &Instruction| it.result == Some(place) && matches!(it.op, Op::Address(_));
        let is_done =
            self.hoisted.iter().any(|it| it.calls(&[attempt::SEPARATE_IF_SHORT]) && it.operands[0] == place);
        if let Some(position) =
            self.hoisted.iter().position(is_source).filter(|_| self.is_certain && !is_done)
        {
            let address = self.hoisted.remove(position);
            let separation = Instruction::new(Op::Helper(attempt::SEPARATE_IF_SHORT), &[place], None, line);
            self.hoisted.splice(..0, [address, separation]);
        }
    }

    /// Gives its view.
    fn own_array(&mut self, place: Value, line: u32) -> Option<Value> {
        let place = self.before_loop(place)?;
        self.separate_first(place, line);
        let array = self.function.values.push(ValueData::new(Shape::Php, Type::ARRAY));
        let array =
            self.add(Instruction::new(Op::Helper(attempt::OWN_ARRAY), &[place], Some(array), line))?;
        self.view_of(array, line)
    }

    /// A value of the preheader, or from before it, that is equal to this one in every round.
    fn before_loop(&mut self, value: Value) -> Option<Value> {
        if let Some(&version) = self.on_entry.get(&value) {
            return version.filter(|&it| self.function.ty(it).is(self.function.ty(value)));
        }
        let Some(&source) = self.sources.get(&value) else { return Some(value) };
        self.is_invariant(source).then_some(())?;
        let mut moved = source.clone();
        for operand in &mut moved.operands {
            *operand = match self.on_entry.get(operand) {
                Some(&version) if matches!(source.op, Op::Address(_)) => version?,
                _ => self.before_loop(*operand)?,
            };
        }
        if source.calls(&[attempt::ELEMENT_PLACE]) {
            moved.op = Op::Helper(attempt::ELEMENT_IN);
            moved.operands[0] = self.own_array(moved.operands[0], source.line)?;
        }
        moved.result = Some(self.function.values.push(self.function.values[value].clone()));
        self.add(moved)
    }

    /// Given that its operands are.
    fn is_invariant(&self, instruction: &Instruction) -> bool {
        let ty = instruction.result.map_or(Type::ANY, |result| self.function.ty(result));
        match instruction.op {
            Op::TryBinary(_) => true,
            Op::Binary(_) => instruction.operands.iter().all(|&it| self.function.is_unboxed(it)),
            _ if self.reads_assigned_property(instruction) => false,
            _ if reads_heap(instruction) => !self.has_stores || ty.is(Type::ARRAY) || ty.is(Type::OBJECT),
            _ => finds_place(instruction) || is_settled(instruction),
        }
    }

    fn reads_assigned_property(&self, instruction: &Instruction) -> bool {
        instruction.calls(&[attempt::READ_PROPERTY, attempt::READ_STATIC_PROPERTY])
            && self
                .function
                .string(instruction.operands[1])
                .is_some_and(|name| self.assigned_properties.contains(name))
    }

    fn add(&mut self, instruction: Instruction) -> Option<Value> {
        let operands = instruction.operands.iter().copied();
        let made = Known::new(&self.function, &instruction, operands, instruction.result?);
        if let Some(earlier) = self.known.iter().find(|it| it.stands_for(&self.function, &made)) {
            return Some(earlier.result);
        }
        (self.is_certain || !instruction.may_give_up()).then_some(())?;
        self.known.push(made);
        self.hoisted.push(instruction);
        self.hoisted.last()?.result
    }
}
