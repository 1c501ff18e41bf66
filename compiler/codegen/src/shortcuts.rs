//! Which functions get a shortcut: a second version that has no frame and counts no references.
//!
//! A shortcut holds the paths of a function that only read and compute. Wherever the function would do more, or
//! take a slow path, it gives up. Nothing has happened by then, so the caller just makes the real call.

use php_aot_ir::helper::{self, Helper};
use php_aot_ir::{Block, Cfg, Change, Function, Instruction, Op, Table, Terminator};
use php_aot_semantic::Type;
use php_aot_semantic::outline::BodyId;
use php_aot_syntax::ast::BinaryOperator;

use crate::File;

/// In instructions. A larger function gains little from losing its frame.
const LARGEST: usize = 200;

/// Those that `shortcuts.h` has a version of.
const READERS: &[&Helper] = &[
    helper::READ_ELEMENT,
    helper::PEEK_ELEMENT,
    helper::TEST_ELEMENT,
    helper::READ_PROPERTY,
    helper::CLASS_CONSTANT,
    helper::GLOBAL_CONSTANT,
    helper::BIT_NOT,
    helper::TO_INT,
    helper::TO_FLOAT,
    helper::BUILTIN_STRLEN,
    helper::BUILTIN_COUNT,
    helper::BUILTIN_ORD,
    helper::BUILTIN_SQRT,
    helper::BUILTIN_ABS,
    helper::BUILTIN_INTDIV,
    helper::BUILTIN_MIN,
    helper::BUILTIN_MAX,
];

/// A shortcut needs no more of these than their effect on a cache, which the real function has had.
const LOOKUPS: &[&Helper] = &[
    helper::OWN_CLASS,
    helper::NAMED_CLASS,
    helper::FIND_FUNCTION,
    helper::FIND_METHOD_OF_THIS,
    helper::FIND_STATIC_METHOD,
];

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Reader,
    Lookup,
    Receiver,
    /// It is the same in a shortcut, but for `$this`.
    Harmless,
}

pub fn role(called: &Helper) -> Option<Role> {
    [
        (READERS, Role::Reader),
        (LOOKUPS, Role::Lookup),
        (&[helper::RECEIVE, helper::RECEIVE_OR_DEFAULT], Role::Receiver),
        (&[helper::THIS_OBJECT, helper::INSTANCE_OF_NAMED], Role::Harmless),
    ]
    .into_iter()
    .find_map(|(helpers, role)| helpers.contains(&called).then_some(role))
}

/// For each body that has a shortcut, the blocks that are in it.
pub struct Shortcuts(Vec<Option<Table<Block, bool>>>);

impl Shortcuts {
    pub fn of(file: &File) -> Self {
        let mut is_called = vec![false; file.functions.len()];
        for (_, block) in file.functions.iter().flatten().flat_map(|it| it.blocks.iter()) {
            for instruction in &block.instructions {
                if let Op::Call { target: Some(body), .. } = instruction.op {
                    is_called[body] = true;
                }
            }
        }
        let candidate = |body: BodyId| {
            let function =
                file.functions[body].as_ref().filter(|_| is_called[body] && file.takes_direct_calls(body))?;
            let size: usize = function.blocks.iter().map(|(_, block)| block.instructions.len()).sum();
            (function.has_fixed_scope && size <= LARGEST).then(|| function.blocks.parallel(true))
        };
        let mut this = Self((0..is_called.len()).map(candidate).collect());
        // Losing one shortcut can cost its callers theirs.
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for (body, function) in file.functions.iter().enumerate() {
                let (Some(function), Some(_)) = (function, &this.0[body]) else { continue };
                let blocks = this.blocks_that_can_return(file, body, function);
                changed |= !blocks[Function::ENTRY];
                this.0[body] = blocks[Function::ENTRY].then_some(blocks);
            }
        }
        this
    }

    pub fn blocks(&self, body: BodyId) -> Option<&Table<Block, bool>> {
        self.0[body].as_ref()
    }

    fn blocks_that_can_return(&self, file: &File, body: BodyId, function: &Function) -> Table<Block, bool> {
        let mut can_return = function.blocks.parallel(false);
        // A loop polls for interrupts, which no shortcut does, so one pass backwards is enough.
        for &block in Cfg::of(function).order.iter().rev() {
            let data = &function.blocks[block];
            let goes_on = match &data.terminator {
                Terminator::Return(_) => true,
                Terminator::Try { .. } => false,
                other => other.successors().iter().any(|&next| can_return[next]),
            };
            can_return[block] =
                goes_on && data.instructions.iter().all(|it| self.allows(file, body, function, it));
        }
        can_return
    }

    fn allows(&self, file: &File, body: BodyId, function: &Function, instruction: &Instruction) -> bool {
        if instruction.result.is_some_and(|result| function.ty(result).may_be(Type::REFERENCE)) {
            return false;
        }
        match instruction.op {
            Op::Binary(operator) => operator != BinaryOperator::Spaceship,
            Op::Define(_, Change::Update(operator)) => operator.arithmetic() != BinaryOperator::Concat,
            Op::Call { target: Some(target), .. } => {
                let parameter_count = file.functions[target].as_ref().map_or(0, |it| it.parameter_count);
                let has_object = file.needs_object(body) || !file.needs_object(target);
                self.0[target].is_some() && has_object && instruction.operands.len() - 1 <= parameter_count
            }
            Op::Helper(called) => role(called).is_some(),
            Op::Call { .. } | Op::Load(_) | Op::Address(_) | Op::StartGenerator | Op::Suspend => false,
            _ => true,
        }
    }
}
