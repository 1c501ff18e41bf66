//! Appends instructions to a function.

use php_aot_semantic::{Constant, Type};

use crate::helper::Helper;
use crate::{
    Block, BlockData, Change, Function, Instruction, Literal, Op, Shape, Terminator, Value, ValueData,
    Variable,
};

pub struct Builder {
    pub function: Function,
    /// The source line of the instructions that are added.
    pub line: u32,
    /// The handler of the blocks that are entered.
    pub handler: Option<Block>,
    current: Block,
}

impl Builder {
    pub fn new(mut function: Function) -> Self {
        let current = function.blocks.push(BlockData::default());
        Self { function, line: 0, handler: None, current }
    }

    pub fn block(&mut self) -> Block {
        self.function.blocks.push(BlockData::default())
    }

    pub fn current(&self) -> Block {
        self.current
    }

    pub fn enter(&mut self, block: Block) {
        self.function.blocks[block].handler = self.handler;
        self.current = block;
    }

    /// Ends the current block. What is added before another is entered cannot be reached.
    pub fn terminate(&mut self, terminator: Terminator) {
        self.function.blocks[self.current].terminator = terminator;
        let unreachable = self.block();
        self.enter(unreachable);
    }

    pub fn jump(&mut self, target: Block) {
        self.terminate(Terminator::jump(target));
    }

    /// Jumps to `block` and goes on there.
    pub fn fall_into(&mut self, block: Block) {
        self.function.blocks[self.current].terminator = Terminator::jump(block);
        self.enter(block);
    }

    /// Goes on where `condition` holds, and returns the new block for when it does not.
    pub fn continue_if(&mut self, condition: Value) -> Block {
        let (then, otherwise) = (self.block(), self.block());
        self.function.blocks[self.current].terminator = Terminator::Branch { condition, then, otherwise };
        self.enter(then);
        otherwise
    }

    /// A new block with one parameter, which owns what it is given.
    pub fn join(&mut self, bound: Type) -> (Block, Value) {
        let (block, parameter) = (self.block(), self.function.values.push(ValueData::new(Shape::Php, bound)));
        self.function.blocks[block].parameters.push(parameter);
        (block, parameter)
    }

    pub fn jump_with(&mut self, target: Block, argument: Value) {
        self.terminate(Terminator::Jump { target, arguments: vec![argument] });
    }

    pub fn constant(&mut self, constant: Constant) -> Value {
        self.function.add_literal(Literal::Constant(constant))
    }

    pub fn null(&mut self) -> Value {
        self.constant(Constant::Null)
    }

    pub fn bool(&mut self, value: bool) -> Value {
        self.constant(Constant::Bool(value))
    }

    pub fn int(&mut self, value: i64) -> Value {
        self.constant(Constant::Int(value))
    }

    pub fn index(&mut self, value: usize) -> Value {
        self.int(value as i64)
    }

    pub fn string(&mut self, text: &[u8]) -> Value {
        self.constant(Constant::String(text.to_vec()))
    }

    pub fn undefined(&mut self) -> Value {
        self.function.add_literal(Literal::Undefined)
    }

    pub fn symbol(&mut self, name: &'static str) -> Value {
        self.function.add_literal(Literal::Symbol(name))
    }

    /// Adds an instruction that has no result.
    pub fn effect(&mut self, op: Op, operands: &[Value]) {
        self.push(op, operands, None);
    }

    pub fn value(&mut self, op: Op, operands: &[Value], bound: Type) -> Value {
        let result = self.function.values.push(ValueData::new(Shape::Php, bound));
        self.push(op, operands, Some(result));
        result
    }

    /// Calls a helper that returns nothing.
    pub fn run(&mut self, helper: &'static Helper, operands: &[Value]) {
        self.effect(Op::Helper(helper), operands);
    }

    pub fn call(&mut self, helper: &'static Helper, operands: &[Value]) -> Value {
        let result = self.function.values.push(helper.result().expect("the helper has a result"));
        self.push(Op::Helper(helper), operands, Some(result));
        result
    }

    /// Records that a result is known to be within `bound`.
    pub fn restrict(&mut self, value: Value, bound: Type) -> Value {
        let data = &mut self.function.values[value];
        data.bound = data.bound & bound;
        data.ty = data.bound;
        value
    }

    pub fn load(&mut self, variable: Variable) -> Value {
        let version = self.function.add_version(variable, Type::STORED);
        self.push(Op::Load(variable), &[], Some(version));
        version
    }

    pub fn define(&mut self, variable: Variable, change: Change, operand: Option<Value>) -> Value {
        let operands: Vec<_> = [self.load(variable)].into_iter().chain(operand).collect();
        let version = self.function.add_version(variable, Type::STORED);
        self.push(Op::Define(variable, change), &operands, Some(version));
        version
    }

    fn push(&mut self, op: Op, operands: &[Value], result: Option<Value>) {
        let instruction = Instruction::new(op, operands, result, self.line);
        self.function.blocks[self.current].instructions.push(instruction);
    }
}
