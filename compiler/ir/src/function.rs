//! A function's tables, and the indices into them.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use php_aot_semantic::{Constant, Mold, Type};
use php_aot_syntax::ast::Bytes;

use crate::{Checkpoint, Instruction, Observations, Operator, Prospect, Terminator, Tier};

macro_rules! entity {
    ($name:ident, $prefix:literal) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(u32);

        impl From<usize> for $name {
            fn from(index: usize) -> Self {
                Self(index as u32)
            }
        }

        impl From<$name> for usize {
            fn from(entity: $name) -> Self {
                entity.0 as usize
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
                write!(out, concat!($prefix, "{}"), self.0)
            }
        }
    };
}

entity!(Block, "b");
entity!(Value, "v");
entity!(Variable, "x");

/// A vector that only `K` can index.
#[derive(Clone, Debug)]
pub struct Table<K, T>(Vec<T>, PhantomData<K>);

impl<K, T> Default for Table<K, T> {
    fn default() -> Self {
        Self(Vec::new(), PhantomData)
    }
}

impl<K: From<usize>, T> Table<K, T> {
    pub fn push(&mut self, item: T) -> K {
        self.0.push(item);
        K::from(self.0.len() - 1)
    }

    pub fn keys(&self) -> impl DoubleEndedIterator<Item = K> + use<K, T> {
        (0..self.0.len()).map(K::from)
    }

    pub fn iter(&self) -> impl Iterator<Item = (K, &T)> {
        self.keys().zip(&self.0)
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.0.iter_mut()
    }

    /// A table with the same keys, and `item` at each.
    pub fn parallel<U: Clone>(&self, item: U) -> Table<K, U> {
        Table(vec![item; self.0.len()], PhantomData)
    }
}

impl<K: Into<usize>, T> Table<K, T> {
    /// `None` for a key that is newer than the table.
    pub fn get(&self, key: K) -> Option<&T> {
        self.0.get(key.into())
    }
}

impl<K: Into<usize>, T> Index<K> for Table<K, T> {
    type Output = T;
    fn index(&self, key: K) -> &T {
        &self.0[key.into()]
    }
}

impl<K: Into<usize>, T> IndexMut<K> for Table<K, T> {
    fn index_mut(&mut self, key: K) -> &mut T {
        &mut self.0[key.into()]
    }
}

#[derive(Clone, Debug, Default)]
pub struct Function {
    pub name: String,
    /// The parameters come first.
    pub variables: Table<Variable, VariableData>,
    pub parameter_count: usize,
    pub required_count: usize,
    /// Whether it needs nothing in its frame but its parameters, and returns a value. Native code then calls it directly.
    pub takes_calls: bool,
    pub blocks: Table<Block, BlockData>,
    pub values: Table<Value, ValueData>,
    pub is_generator: bool,
    /// Whether variables can be reached by name: through `$$name`, `compact` or `include`.
    pub has_dynamic_scope: bool,
    /// Whether the class that the code runs in is the same for every call, so that caches can be too.
    pub has_fixed_scope: bool,
    pub has_finally: bool,
    /// Whether `static` is the one class that its return type names.
    pub returns_static: bool,
    /// Whether its author has asked for it to be inlined, however long it is.
    pub wants_inlining: bool,
    /// The line of each `yield`, and whether it is a `yield from`.
    pub yields: Vec<(u32, bool)>,
    pub site_count: usize,
    /// What each callee is likely to be.
    pub prospects: BTreeMap<Value, Prospect>,
    /// What the constants that the file declares are likely to be.
    pub likely_values: BTreeMap<Value, Constant>,
    /// How each new object is likely to start.
    pub molds: BTreeMap<Value, Mold>,
    /// The callees that have been made to borrow their objects.
    pub borrowers: BTreeSet<Value>,
    /// `None` unless the file, as it is now, has been through training.
    pub seen: Option<Observations>,
    pub tier: Tier,
    pub checkpoints: Vec<Checkpoint>,
    /// In the optimistic version of a recursive function: a shortcut for its base cases, which callers try first.
    pub base_cases: Option<Box<Function>>,
    /// In the shortcut of a closure that orders elements by keys: a copy that notes those in place of comparing them.
    pub sort_keys: Option<Box<Function>>,
}

#[derive(Clone, Debug, Default)]
pub struct VariableData {
    /// `None` for one that lowering made up.
    pub name: Option<Bytes>,
    /// Its slot is always up to date, because a handler or a trace reads it there.
    pub is_pinned: bool,
    /// Other code may change it at any time, so it has no SSA versions.
    pub is_volatile: bool,
}

#[derive(Clone, Debug, Default)]
pub struct BlockData {
    /// Only a block that jumps lead to has parameters, or more than one predecessor.
    pub parameters: Vec<Value>,
    pub instructions: Vec<Instruction>,
    pub terminator: Terminator,
    /// Where an exception goes. Without a handler it leaves the function.
    pub handler: Option<Block>,
}

#[derive(Clone, Debug)]
pub struct ValueData {
    pub shape: Shape,
    /// What is known without inference, from a declaration or a helper's contract.
    pub bound: Type,
    pub ty: Type,
    /// The variable that this is a version of.
    pub home: Option<Variable>,
    /// A literal belongs to no block.
    pub literal: Option<Literal>,
}

/// A PHP value, or one of the runtime's handles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Php,
    Class,
    /// A function, with the object or class that it is called on.
    Callee,
    /// A call whose arguments are still being collected, some by name or by spreading.
    OpenCall,
    /// A new object whose constructor has not returned.
    Instance,
    Iteration,
    /// The error level that `@` has replaced.
    Silence,
    /// Where a list that a loop keeps has its elements.
    View,
}

#[derive(Clone, Debug)]
pub enum Literal {
    Constant(Constant),
    /// What a variable holds before it is set. As a key, it stands for `[]`.
    Undefined,
    /// An enumerator of the runtime, such as `Mode::write`.
    Symbol(&'static str),
    Operator(Operator),
}

impl ValueData {
    pub fn new(shape: Shape, bound: Type) -> Self {
        Self { shape, bound, ty: bound, home: None, literal: None }
    }
}

impl Function {
    pub const ENTRY: Block = Block(0);

    pub fn ty(&self, value: Value) -> Type {
        self.values[value].ty
    }

    pub fn constant(&self, value: Value) -> Option<&Constant> {
        match &self.values[value].literal {
            Some(Literal::Constant(constant)) => Some(constant),
            _ => None,
        }
    }

    /// Whether native code can call it with this many arguments.
    pub fn takes(&self, count: usize) -> bool {
        self.takes_calls && (self.required_count..=self.parameter_count).contains(&count)
    }

    /// Whether the callee is the constructor of an object that the function has just made.
    pub fn is_constructor(&self, callee: Value) -> bool {
        self.instructions()
            .any(|it| it.result == Some(callee) && it.calls(&[crate::attempt::FIND_CONSTRUCTOR]))
    }

    pub fn string(&self, value: Value) -> Option<&[u8]> {
        if let Constant::String(text) = self.constant(value)? { Some(text) } else { None }
    }

    /// Those of the blocks that can be reached, in their order.
    pub fn instructions(&self) -> impl Iterator<Item = &Instruction> {
        crate::Cfg::of(self).order.into_iter().flat_map(|block| &self.blocks[block].instructions)
    }

    pub fn add_literal(&mut self, literal: Literal) -> Value {
        let ty = match &literal {
            Literal::Constant(constant) => constant.ty(),
            Literal::Undefined => Type::UNDEFINED,
            Literal::Symbol(_) | Literal::Operator(_) => Type::NULL,
        };
        self.values.push(ValueData { literal: Some(literal), ..ValueData::new(Shape::Php, ty) })
    }

    pub fn add_version(&mut self, variable: Variable, bound: Type) -> Value {
        self.values.push(ValueData { home: Some(variable), ..ValueData::new(Shape::Php, bound) })
    }

    /// Whether the value is a machine integer, float or boolean.
    pub fn is_unboxed(&self, value: Value) -> bool {
        let ValueData { ty, home, .. } = self.values[value];
        (ty.is(Type::INT) || ty.is(Type::FLOAT) || ty.is(Type::BOOL))
            && !home.is_some_and(|home| self.variables[home].is_volatile)
    }

    /// Whether the value is neither a literal nor held in a variable's slot.
    pub fn has_own_storage(&self, value: Value) -> bool {
        let data = &self.values[value];
        data.literal.is_none() && (data.home.is_none() || self.is_unboxed(value))
    }

    /// Whether owning the value means having to release it.
    pub fn needs_release(&self, value: Value) -> bool {
        let data = &self.values[value];
        match data.shape {
            Shape::Php => data.ty.may_be(Type::COUNTED) && data.literal.is_none(),
            Shape::Class | Shape::View => false,
            _ => true,
        }
    }

    /// Replaces every use of a value by what `replacement` gives for it.
    pub fn replace_uses(&mut self, replacement: impl Fn(Value) -> Value) {
        for block in self.blocks.values_mut() {
            let operands = block.instructions.iter_mut().flat_map(|it| it.operands.iter_mut());
            for value in operands.chain(block.terminator.operands_mut()) {
                *value = replacement(*value);
            }
        }
    }
}
