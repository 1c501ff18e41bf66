//! Branches, and what each side of one learns about variables.

use php_aot_ir::{Block, Change, Op, Value, Variable, helper};
use php_aot_semantic::{Constant, Type};
use php_aot_syntax::ast::{BinaryOperator as B, Expression, ExpressionKind as E, UnaryOperator};

use crate::Lowerer;
use crate::operand::Operand;
use crate::path::{Base, Mode, can_short_circuit, is_named};

/// A change to record where a condition holds, and one for where it does not.
type Lesson = (Variable, [Change; 2], Option<Value>);

#[derive(Clone, Copy, PartialEq)]
pub enum Test {
    IsSet,
    IsEmpty,
}

fn negated(comparison: B) -> Option<B> {
    Some(match comparison {
        B::Less => B::GreaterOrEqual,
        B::LessOrEqual => B::Greater,
        B::Greater => B::LessOrEqual,
        B::GreaterOrEqual => B::Less,
        _ => return None,
    })
}

/// The comparison that holds with the operands swapped.
pub fn mirrored(comparison: B) -> B {
    match comparison {
        B::Less => B::Greater,
        B::LessOrEqual => B::GreaterOrEqual,
        B::Greater => B::Less,
        B::GreaterOrEqual => B::LessOrEqual,
        other => other,
    }
}

impl<'a> Lowerer<'a> {
    /// Ends the current block with a jump to `then` or `otherwise`.
    pub(crate) fn branch(&mut self, condition: &'a Expression, then: Block, otherwise: Block) {
        match &condition.kind {
            E::Unary(UnaryOperator::Not, inner) => return self.branch(inner, otherwise, then),
            E::And(left, right) | E::Or(left, right) => {
                let undecided = self.ir.block();
                match condition.kind {
                    E::And(..) => self.branch(left, undecided, otherwise),
                    _ => self.branch(left, then, undecided),
                }
                self.ir.enter(undecided);
                return self.branch(right, then, otherwise);
            }
            _ => {}
        }
        let (holds, lessons) = self.condition(condition);
        let fails = self.ir.continue_if(holds);
        for (side, target) in [then, otherwise].into_iter().enumerate() {
            if side == 1 {
                self.ir.enter(fails);
            }
            for &(variable, changes, other) in &lessons {
                self.ir.define(variable, changes[side], other);
            }
            self.ir.jump(target);
        }
    }

    fn condition(&mut self, condition: &'a Expression) -> (Value, Vec<Lesson>) {
        if let E::Binary(operator, left, right) = &condition.kind
            && negated(*operator).is_some()
        {
            self.at(condition.span);
            let sides = [self.expression(left), self.expression(right)];
            let (holds, values) = self.operate(*operator, sides);
            let lesson = |side: usize, comparison: B| match sides[side] {
                Operand::Variable(variable) => Some((
                    variable,
                    [comparison, negated(comparison)?].map(Change::Compared),
                    Some(values[1 - side]),
                )),
                _ => None,
            };
            return (holds, lesson(0, *operator).into_iter().chain(lesson(1, mirrored(*operator))).collect());
        }
        let value = self.expression(condition);
        let holds = self.truthy(value);
        let lesson =
            self.type_test(condition).map(|(variable, types)| (variable, types.map(Change::Narrow), None));
        (holds, lesson.into_iter().collect())
    }

    /// The variable that `condition` tests, with its type where that holds and where it does not.
    fn type_test(&mut self, condition: &'a Expression) -> Option<(Variable, [Type; 2])> {
        let exactly = |ty: Type| [ty, Type::ANY - ty];
        let (subject, types) = match &condition.kind {
            E::Variable(_) => (condition, [Type::ANY - Type::NULL - Type::FALSE, Type::ANY - Type::TRUE]),
            E::InstanceOf { value, .. } => (&**value, [Type::OBJECT, Type::ANY]),
            E::Isset(variables) if variables.len() == 1 => (&variables[0], exactly(Type::ANY - Type::NULL)),
            E::Call { .. } => {
                let (subject, ty) = self.type_test_call(condition)?;
                (subject, exactly(ty))
            }
            E::Binary(operator @ (B::Identical | B::NotIdentical), left, right) => {
                let (subject, other) =
                    if matches!(left.kind, E::Constant(_)) { (right, left) } else { (left, right) };
                let E::Constant(_) = other.kind else { return None };
                let ty =
                    self.evaluate(other).filter(|it| matches!(it, Constant::Null | Constant::Bool(_)))?.ty();
                (&**subject, exactly(if *operator == B::Identical { ty } else { Type::ANY - ty }))
            }
            _ => return None,
        };
        Some((self.plain_variable(subject)?, types))
    }

    pub(crate) fn truthy(&mut self, operand: Operand) -> Value {
        let value = self.borrow(operand);
        let result = self.ir.value(Op::Truthy, &[value], Type::BOOL);
        self.release(operand);
        result
    }

    pub(crate) fn not(&mut self, boolean: Value) -> Value {
        self.ir.value(Op::Not, &[boolean], Type::BOOL)
    }

    /// The value of `condition ? then : otherwise`, where `condition` jumps to one of the blocks that it gets.
    pub(crate) fn choose(
        &mut self,
        condition: impl FnOnce(&mut Self, Block, Block),
        mut side: impl FnMut(&mut Self, bool) -> Operand,
    ) -> Operand {
        let (then, otherwise) = (self.ir.block(), self.ir.block());
        let (end, result) = self.ir.join(Type::ANY | Type::REFERENCE);
        condition(self, then, otherwise);
        for (block, holds) in [(then, true), (otherwise, false)] {
            self.ir.enter(block);
            let value = side(self, holds);
            let value = self.own(value);
            self.ir.jump_with(end, value);
        }
        self.ir.enter(end);
        Operand::Owned(result)
    }

    pub(crate) fn choose_by(
        &mut self,
        condition: Value,
        side: impl FnMut(&mut Self, bool) -> Operand,
    ) -> Operand {
        let branch = |this: &mut Self, then, otherwise| {
            this.ir.terminate(php_aot_ir::Terminator::Branch { condition, then, otherwise });
        };
        self.choose(branch, side)
    }

    /// The owned `first` if `condition` holds, else the fallback.
    pub(crate) fn first_or(
        &mut self,
        condition: Value,
        first: Value,
        fallback: impl FnOnce(&mut Self) -> Operand,
    ) -> Operand {
        let mut fallback = Some(fallback);
        self.choose_by(condition, |this, holds| match fallback.take_if(|_| !holds) {
            Some(fallback) => {
                this.release(Operand::Owned(first));
                fallback(this)
            }
            None => Operand::Owned(this.ir.value(Op::Refine, &[first], Type::ANY - Type::NULL)),
        })
    }

    /// Lowers a whole chain of members, which gives `on_null` if a `?->` in it meets null.
    pub(crate) fn chain(
        &mut self,
        chain: &Expression,
        on_null: Constant,
        lower: impl FnOnce(&mut Self) -> Operand,
    ) -> Operand {
        if !can_short_circuit(chain) {
            return lower(self);
        }
        let ((end, result), on_null) = (self.ir.join(Type::ANY), self.ir.constant(on_null));
        let outer = self.short_circuit.replace((end, on_null));
        let value = lower(self);
        self.short_circuit = outer;
        let value = self.own(value);
        self.ir.jump_with(end, value);
        self.ir.enter(end);
        Operand::Owned(result)
    }

    /// Leaves the chain if `object` is null.
    pub(crate) fn unless_null(&mut self, object: Operand, mode: Mode) -> Operand {
        let value = match object {
            Operand::Variable(variable) => self.read_variable(variable, mode == Mode::Peek),
            _ => self.borrow(object),
        };
        let is_null = self.ir.value(Op::IsType(Type::NULL), &[value], Type::BOOL);
        let go_on = self.ir.continue_if(is_null);
        self.release(object);
        if let Some((end, on_null)) = self.short_circuit {
            self.ir.jump_with(end, on_null);
        }
        self.ir.enter(go_on);
        object
    }

    pub(crate) fn all_set(&mut self, variables: &'a [Expression]) -> Operand {
        if let [only] = variables {
            return self.test(only, Test::IsSet);
        }
        let each = |this: &mut Self, then, otherwise| {
            for variable in variables {
                let is_set = this.test(variable, Test::IsSet);
                let is_set = this.own(is_set);
                let (unset, set) = (this.ir.continue_if(is_set), this.ir.current());
                this.ir.enter(unset);
                this.ir.jump(otherwise);
                this.ir.enter(set);
            }
            this.ir.jump(then);
        };
        self.choose(each, |this, holds| Operand::Lasting(this.ir.bool(holds)))
    }

    pub(crate) fn test(&mut self, subject: &'a Expression, test: Test) -> Operand {
        if is_named(subject, b"this") {
            let this = self.ir.call(helper::THIS_OR_NULL, &[]);
            return self.test_value(Operand::Lasting(this), test);
        }
        self.chain(subject, Constant::Bool(test == Test::IsEmpty), |this| {
            let path = this.path(subject, Mode::Peek);
            let symbol = this.symbol(if test == Test::IsSet { "Test::is_set" } else { "Test::is_empty" });
            match (path.base, path.steps.split_last()) {
                (_, Some((last, before))) => {
                    let container = this.read(&path, before.len(), true);
                    let operands = [this.borrow(container), this.borrow(last.key), this.borrow(symbol)];
                    let result = this.ir.call(
                        if last.is_property { helper::TEST_PROPERTY } else { helper::TEST_ELEMENT },
                        &operands,
                    );
                    this.release(container);
                    this.release_path(&path);
                    Operand::Owned(result)
                }
                (Base::Variable(variable), None) => {
                    let value = this.read_variable(variable, true);
                    this.test_value(Operand::Lasting(value), test)
                }
                (Base::Value(value), None) => this.test_value(value, test),
                (Base::Named { name, is_global }, None) => {
                    let is_global = Operand::Lasting(this.ir.bool(is_global));
                    this.apply(helper::TEST_NAMED_VARIABLE, &[name, is_global, symbol])
                }
                (Base::StaticProperty { class, name }, None) => {
                    let class = Operand::Lasting(this.fetch_class(class));
                    this.apply(helper::TEST_STATIC_PROPERTY, &[class, name, symbol])
                }
            }
        })
    }

    fn test_value(&mut self, operand: Operand, test: Test) -> Operand {
        match test {
            Test::IsSet => self.is_type(operand, Type::ANY - Type::NULL),
            Test::IsEmpty => {
                let is_truthy = self.truthy(operand);
                Operand::Owned(self.not(is_truthy))
            }
        }
    }

    pub(crate) fn is_type(&mut self, operand: Operand, ty: Type) -> Operand {
        let value = self.borrow(operand);
        let result = self.ir.value(Op::IsType(ty), &[value], Type::BOOL);
        self.release(operand);
        Operand::Owned(result)
    }
}
