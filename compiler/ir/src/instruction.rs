//! Instructions and terminators.

use std::slice;

use php_aot_semantic::outline::BodyId;
use php_aot_semantic::{Field, Type};
use php_aot_syntax::ast::{BinaryOperator, StepOperator};
use smallvec::SmallVec;

use crate::helper::Helper;
use crate::{Block, Footprint, Value, Variable};

#[derive(Clone, Debug)]
pub struct Instruction {
    pub op: Op,
    pub operands: SmallVec<[Value; 4]>,
    pub result: Option<Value>,
    pub line: u32,
    pub site: Option<Site>,
}

/// An inline cache. All versions of a function share theirs.
#[derive(Clone, Copy, Debug)]
pub struct Site {
    pub number: usize,
    /// It is for a property of `$this`.
    pub is_of_this: bool,
    /// That property, if its place is known.
    pub field: Option<Field>,
}

impl Instruction {
    pub fn new(op: Op, operands: &[Value], result: Option<Value>, line: u32) -> Self {
        Self { op, operands: operands.into(), result, line, site: None }
    }

    pub fn calls(&self, helpers: &[&Helper]) -> bool {
        matches!(self.op, Op::Helper(called) if helpers.iter().any(|&it| std::ptr::eq(it, called)))
    }
}

/// The operations that the optimizer reasons about. All others are [`Op::Helper`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Op {
    /// The variable's current version. SSA construction removes it, unless the variable is volatile.
    Load(Variable),
    /// `[version]`: where the variable is stored. A [`Op::Define`] follows if it is written there.
    Address(Variable),
    /// `[previous version, ..]`: a new version.
    Define(Variable, Change),
    /// `[version]`: borrows the value behind any reference. Undefined gives null, and a warning unless quiet.
    Read {
        variable: Variable,
        quiet: bool,
    },
    /// `[value]`: an owned copy.
    Copy,
    /// `[owned value]`
    Release,
    /// `[owned value]`: gives it up, where a branch has shown that there is nothing to release.
    Forget,
    /// `[owned value]`: the same value, where a branch has shown that it is within the result's bound.
    Refine,
    /// `[left, right]`. Never `Concat` or `Xor`.
    Binary(BinaryOperator),
    /// `[number, number]`: the same, or gives up where it would warn, throw or overflow.
    TryBinary(BinaryOperator),
    /// `[value]`: as a boolean.
    Truthy,
    /// `[boolean]`
    Not,
    /// `[value]`
    IsType(Type),
    /// `[owned value]`: checks and coerces it against the return type, unless it is among the given types.
    VerifyReturn(Type),
    /// `[callee, owned arguments..]`. `target` is the callee's body, where that is certain.
    Call {
        target: Option<BodyId>,
        keeps_reference: bool,
    },
    /// `[callee, arguments..]`, all borrowed: runs the callee's shortcut, or gives up.
    TryCall(Footprint),
    /// `[values..]`, all borrowed: the whole work of a stub. It calls native code, through the function's own adapter.
    Adapter,
    /// `[values..]`: where the instructions after it go when they give up. It indexes [`crate::Function::checkpoints`].
    Checkpoint(usize),
    /// Makes the generator object, and goes on when that is first resumed.
    StartGenerator,
    /// Leaves a generator, and goes on when it is resumed.
    Suspend {
        /// It is for a `yield from`.
        delegates: bool,
    },
    Helper(&'static Helper),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Change {
    /// `[owned value]`: assigns, through any reference.
    Assign,
    /// `[owned value]`: replaces what the slot holds, a reference too.
    Bind,
    /// `[value]`: a compound assignment, `++` or `--`.
    Update(Operator),
    /// An element was written through the variable's address.
    ElementWritten,
    /// The variable may have been turned into a reference.
    MaybeReferenced,
    /// The slot now holds anything within the result's bound.
    Reload,
    /// Nothing changes, but a branch has shown that the value is of this type.
    Narrow(Type),
    /// `[other]`: nothing changes, but a branch has shown that the value compares so to `other`.
    Compared(BinaryOperator),
}

impl Change {
    /// Whether the instruction itself writes to the variable.
    pub fn writes(self) -> bool {
        matches!(self, Self::Assign | Self::Bind | Self::Update(_))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Binary(BinaryOperator),
    Step(StepOperator),
}

impl Operator {
    /// The runtime's enumerator.
    pub fn symbol(self) -> &'static str {
        use BinaryOperator as B;
        match self {
            Self::Binary(B::Add) => "Operator::add",
            Self::Binary(B::Subtract) => "Operator::subtract",
            Self::Binary(B::Multiply) => "Operator::multiply",
            Self::Binary(B::Divide) => "Operator::divide",
            Self::Binary(B::Modulo) => "Operator::modulo",
            Self::Binary(B::Power) => "Operator::power",
            Self::Binary(B::Concat) => "Operator::concat",
            Self::Binary(B::ShiftLeft) => "Operator::shift_left",
            Self::Binary(B::ShiftRight) => "Operator::shift_right",
            Self::Binary(B::BitAnd) => "Operator::bit_and",
            Self::Binary(B::BitOr) => "Operator::bit_or",
            Self::Binary(B::BitXor) => "Operator::bit_xor",
            Self::Binary(B::Xor) => "Operator::logical_xor",
            Self::Binary(B::Equal) => "Operator::equal",
            Self::Binary(B::NotEqual) => "Operator::not_equal",
            Self::Binary(B::Identical) => "Operator::identical",
            Self::Binary(B::NotIdentical) => "Operator::not_identical",
            Self::Binary(B::Less) => "Operator::less",
            Self::Binary(B::LessOrEqual) => "Operator::less_or_equal",
            Self::Binary(B::Greater) => "Operator::greater",
            Self::Binary(B::GreaterOrEqual) => "Operator::greater_or_equal",
            Self::Binary(B::Spaceship) => "Operator::compare",
            Self::Step(StepOperator::PreIncrement) => "Operator::increment",
            Self::Step(StepOperator::PreDecrement) => "Operator::decrement",
            Self::Step(StepOperator::PostIncrement) => "Operator::post_increment",
            Self::Step(StepOperator::PostDecrement) => "Operator::post_decrement",
        }
    }

    /// Whether its result is what its target held before.
    pub fn gives_old_value(self) -> bool {
        matches!(self, Self::Step(StepOperator::PostIncrement | StepOperator::PostDecrement))
    }

    pub fn name(self) -> &'static str {
        self.symbol().trim_start_matches("Operator::")
    }

    /// What it does to numbers. The right operand of a step is 1.
    pub fn arithmetic(self) -> BinaryOperator {
        match self {
            Self::Binary(operator) => operator,
            Self::Step(StepOperator::PreIncrement | StepOperator::PostIncrement) => BinaryOperator::Add,
            Self::Step(_) => BinaryOperator::Subtract,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub enum Terminator {
    /// Consumes the arguments that are not versions.
    Jump {
        target: Block,
        arguments: Vec<Value>,
    },
    Branch {
        condition: Value,
        then: Block,
        otherwise: Block,
    },
    /// On an integer.
    Switch {
        subject: Value,
        cases: Vec<(i64, Block)>,
        default: Block,
    },
    /// Goes to `body`. The edge to `handler` stands for every throw that ends there.
    Try {
        body: Block,
        handler: Block,
    },
    /// Consumes the value.
    Return(Value),
    /// Passes on the exception that is being thrown.
    Unwind,
    GiveUp,
    #[default]
    Unreachable,
}

impl Terminator {
    pub fn jump(target: Block) -> Self {
        Self::Jump { target, arguments: Vec::new() }
    }

    pub fn successors(&self) -> SmallVec<[Block; 2]> {
        match self {
            Self::Jump { target, .. } => [*target].into_iter().collect(),
            Self::Branch { then: first, otherwise: second, .. }
            | Self::Try { body: first, handler: second } => [*first, *second].into(),
            Self::Switch { cases, default, .. } => {
                cases.iter().map(|case| case.1).chain([*default]).collect()
            }
            Self::Return(_) | Self::Unwind | Self::GiveUp | Self::Unreachable => SmallVec::new(),
        }
    }

    pub fn successors_mut(&mut self) -> Vec<&mut Block> {
        match self {
            Self::Jump { target, .. } => vec![target],
            Self::Branch { then: first, otherwise: second, .. }
            | Self::Try { body: first, handler: second } => vec![first, second],
            Self::Switch { cases, default, .. } => {
                cases.iter_mut().map(|case| &mut case.1).chain([default]).collect()
            }
            Self::Return(_) | Self::Unwind | Self::GiveUp | Self::Unreachable => Vec::new(),
        }
    }

    pub fn operands(&self) -> &[Value] {
        match self {
            Self::Jump { arguments, .. } => arguments,
            Self::Branch { condition: value, .. }
            | Self::Switch { subject: value, .. }
            | Self::Return(value) => slice::from_ref(value),
            Self::Try { .. } | Self::Unwind | Self::GiveUp | Self::Unreachable => &[],
        }
    }

    pub fn operands_mut(&mut self) -> &mut [Value] {
        match self {
            Self::Jump { arguments, .. } => arguments,
            Self::Branch { condition: value, .. }
            | Self::Switch { subject: value, .. }
            | Self::Return(value) => slice::from_mut(value),
            Self::Try { .. } | Self::Unwind | Self::GiveUp | Self::Unreachable => &mut [],
        }
    }
}
