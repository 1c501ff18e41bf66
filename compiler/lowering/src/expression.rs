//! Expressions that need no file of their own.

use php_aot_ir::helper::{self, Helper};
use php_aot_ir::{Op, Operator, Terminator, Value};
use php_aot_semantic::outline::BodyKind;
use php_aot_semantic::{Constant, GlobalName, Type};
use php_aot_syntax::ast::{
    Arguments, BinaryOperator as B, CastType, Expression, ExpressionKind as E, IncludeKind, MagicConstant,
    Name, UnaryOperator,
};

use crate::Lowerer;
use crate::condition::{Test, mirrored};
use crate::operand::Operand;
use crate::path::{Mode, is_call, is_variable};

impl<'a> Lowerer<'a> {
    pub(crate) fn owned(&mut self, expression: &'a Expression) -> Value {
        let operand = self.expression(expression);
        self.own(operand)
    }

    /// Evaluates for the effects alone.
    pub(crate) fn discard(&mut self, expression: &'a Expression) {
        let result =
            self.writing_expression(expression, false).unwrap_or_else(|| self.expression(expression));
        self.release(result);
    }

    /// `None` if it is no assignment.
    fn writing_expression(&mut self, expression: &'a Expression, is_wanted: bool) -> Option<Operand> {
        self.at(expression.span);
        Some(match &expression.kind {
            E::Assign { target, value } => self.assign(target, value, is_wanted),
            E::AssignReference { target, source } => self.assign_reference(target, source, is_wanted),
            E::AssignOperator { operator, target, value } => {
                self.update(Operator::Binary(*operator), target, Some(value), is_wanted)
            }
            E::AssignCoalesce { target, value } => self.assign_if_null(target, value),
            E::Step(operator, target) => self.update(Operator::Step(*operator), target, None, is_wanted),
            _ => return None,
        })
    }

    pub(crate) fn expression(&mut self, expression: &'a Expression) -> Operand {
        if let Some(result) = self.writing_expression(expression, true) {
            return result;
        }
        // The optimizer folds operators. Trying each level of a long chain here would take quadratic time.
        if !matches!(expression.kind, E::Binary(..))
            && let Some(constant) = self.evaluate(expression)
        {
            return Operand::Lasting(self.ir.constant(constant));
        }
        let as_written = |this: &mut Self| this.by_kind(expression);
        let rewritten = if is_call(expression) { None } else { self.rewritten(expression, as_written) };
        rewritten.unwrap_or_else(|| as_written(self))
    }

    fn by_kind(&mut self, expression: &'a Expression) -> Operand {
        match &expression.kind {
            E::Variable(_)
            | E::VariableVariable(_)
            | E::Index { .. }
            | E::Property { .. }
            | E::StaticProperty { .. } => self.fetch(expression, Mode::Read),
            E::Call { .. } | E::DynamicCall { .. } | E::MethodCall { .. } | E::StaticCall { .. } => {
                self.chain(expression, Constant::Null, |this| this.call(expression, false))
            }
            E::Interpolated(parts) => self.interpolate(parts),
            E::Shell(command) => self.shell(command),
            E::Array(items) => self.array(items),
            E::Constant(name) => self.global_constant(name),
            E::Magic(magic) => self.magic_constant(*magic),
            E::ClassConstant { class, name } => self.class_constant(class, name),
            E::New { class, arguments } => self.new_object(class, arguments),
            E::NewAnonymous { class, arguments } => self.new_anonymous(class, arguments),
            E::Closure(function) => self.closure(function),
            E::InstanceOf { value, class } => self.instance_of(value, class),
            E::Unary(operator, operand) => self.unary(*operator, operand),
            E::Binary(operator, left, right) => self.binary(*operator, left, right),
            E::Cast(ty, operand) => self.cast(*ty, operand),
            E::And(..) | E::Or(..) => self.choose(
                |this, then, otherwise| this.branch(expression, then, otherwise),
                |this, holds| Operand::Lasting(this.ir.bool(holds)),
            ),
            E::Coalesce(left, right) => {
                let left = self.fetch(left, Mode::Peek);
                self.coalesce(left, |this| this.expression(right))
            }
            E::Conditional { condition, then: Some(then), otherwise } => self.choose(
                |this, then, otherwise| this.branch(condition, then, otherwise),
                |this, holds| this.expression(if holds { then } else { otherwise }),
            ),
            E::Conditional { condition, then: None, otherwise } => {
                let value = self.owned(condition);
                let holds = self.truthy(Operand::Lasting(value));
                self.first_or(holds, value, |this| this.expression(otherwise))
            }
            E::Match { subject, arms } => self.match_expression(subject, arms),
            E::Isset(variables) => self.all_set(variables),
            E::Empty(subject) => self.test(subject, Test::IsEmpty),
            E::Clone(object) => {
                let object = self.expression(object);
                self.apply(helper::CLONE_OBJECT, &[object])
            }
            E::Silence(inner) => {
                let silence = self.ir.call(helper::BEGIN_SILENCE, &[]);
                let value = self.owned(inner);
                self.release(Operand::Owned(silence));
                Operand::Owned(value)
            }
            E::Print(text) => {
                self.echo(text);
                Operand::Lasting(self.ir.int(1))
            }
            E::Exit(arguments) => self.exit(arguments),
            E::Throw(exception) => {
                let exception = self.owned(exception);
                self.raise(helper::THROW_VALUE, &[exception]);
                Operand::Lasting(self.ir.null())
            }
            E::Include(kind, operand) => self.include(*kind, operand),
            E::Yield { key, value } => self.yield_value(key.as_deref(), value.as_deref()),
            E::YieldFrom(inner) => self.yield_from(inner),
            E::Int(_) | E::Float(_) | E::String(_) => unreachable!("a literal is a constant"),
            E::Assign { .. }
            | E::AssignReference { .. }
            | E::AssignOperator { .. }
            | E::AssignCoalesce { .. }
            | E::Step(..) => {
                unreachable!("assignments are lowered above")
            }
        }
    }

    fn owned_or_null(&mut self, expression: Option<&'a Expression>) -> Value {
        match expression {
            Some(expression) => self.owned(expression),
            None => self.ir.null(),
        }
    }

    fn exit(&mut self, arguments: &'a Arguments) -> Operand {
        match arguments {
            Arguments::List(list) if !self.file.platform.is_at_least(8, 4) => {
                let status = self.owned_or_null(list.first().map(|status| &status.value));
                self.raise(helper::EXIT_PROGRAM, &[status]);
                Operand::Lasting(self.ir.null())
            }
            _ => self.function_call(&GlobalName { name: b"exit".to_vec(), fallback: None }, arguments, false),
        }
    }

    fn fetch(&mut self, expression: &'a Expression, mode: Mode) -> Operand {
        self.chain(expression, Constant::Null, |this| {
            let path = this.path(expression, mode);
            this.read_and_release(path, mode == Mode::Peek)
        })
    }

    pub(crate) fn raise(&mut self, helper: &'static Helper, operands: &[Value]) {
        self.ir.run(helper, operands);
        self.ir.terminate(Terminator::Unwind);
    }

    pub(crate) fn echo(&mut self, text: &'a Expression) {
        let text = self.expression(text);
        let value = self.borrow(text);
        self.ir.run(helper::ECHO, &[value]);
        self.release(text);
    }

    fn unary(&mut self, operator: UnaryOperator, operand: &'a Expression) -> Operand {
        let operand = self.expression(operand);
        Operand::Owned(match operator {
            UnaryOperator::BitNot => return self.apply(helper::BIT_NOT, &[operand]),
            UnaryOperator::Not => {
                let is_truthy = self.truthy(operand);
                self.not(is_truthy)
            }
            UnaryOperator::Plus | UnaryOperator::Minus => {
                let sign = self.ir.int(if operator == UnaryOperator::Plus { 1 } else { -1 });
                self.operate(B::Multiply, [operand, Operand::Lasting(sign)]).0
            }
        })
    }

    fn binary(&mut self, operator: B, left: &'a Expression, right: &'a Expression) -> Operand {
        if let Some(order) = (operator == B::Spaceship).then(|| self.order_of_tuples(left, right)).flatten() {
            return order;
        }
        let mut sides = [self.expression(left), self.expression(right)];
        // Zend swaps these operands to need fewer handlers, and its messages show that.
        let is_commutative =
            matches!(operator, B::Multiply | B::BitAnd | B::BitOr | B::BitXor | B::Equal | B::NotEqual);
        if is_commutative {
            // The left side may be a long chain, which is only looked into where that can matter.
            let rank = self.zend_rank(right, sides[1]);
            if rank > 0 && self.zend_rank(left, sides[0]) < rank {
                sides.reverse();
            }
        }
        Operand::Owned(match operator {
            B::Concat => self.concat(sides),
            B::Xor => {
                let sides = sides.map(|side| Operand::Owned(self.truthy(side)));
                self.operate(B::NotIdentical, sides).0
            }
            _ => self.operate(operator, sides).0,
        })
    }

    /// How Zend orders the kinds of operand: constant, temporary, result of a call, variable.
    fn zend_rank(&self, expression: &Expression, operand: Operand) -> u8 {
        match operand {
            Operand::Variable(_) => 3,
            Operand::Lasting(value) if self.ir.function.constant(value).is_some() => 0,
            _ if is_call(expression) || matches!(expression.kind, E::New { .. }) => 2,
            _ => u8::from(!self.is_folded_by_zend(expression)),
        }
    }

    /// Zend computes any operator on constants when it compiles. We do so for only some.
    fn is_folded_by_zend(&self, expression: &Expression) -> bool {
        match &expression.kind {
            E::Binary(_, left, right) => self.is_folded_by_zend(right) && self.is_folded_by_zend(left),
            E::Unary(_, operand) => self.is_folded_by_zend(operand),
            _ => self.evaluate(expression).is_some(),
        }
    }

    /// Gives the result, and the operands' values. `a > b` runs as `b < a`.
    pub(crate) fn operate(&mut self, operator: B, sides: [Operand; 2]) -> (Value, [Value; 2]) {
        if matches!(operator, B::Greater | B::GreaterOrEqual) {
            let (result, [right, left]) = self.operate(mirrored(operator), [sides[1], sides[0]]);
            return (result, [left, right]);
        }
        let values = self.borrow_both(sides);
        let is_test = matches!(
            operator,
            B::Equal | B::NotEqual | B::Identical | B::NotIdentical | B::Less | B::LessOrEqual
        );
        let result =
            self.ir.value(Op::Binary(operator), &values, if is_test { Type::BOOL } else { Type::ANY });
        sides.into_iter().for_each(|side| self.release(side));
        (result, values)
    }

    fn concat(&mut self, [left, right]: [Operand; 2]) -> Value {
        let mut operands = self.borrow_both([left, right]);
        if !matches!(left, Operand::Owned(_)) {
            operands[0] = self.copy(operands[0]);
        }
        let result = self.ir.call(helper::CONCAT, &operands);
        self.release(right);
        result
    }

    fn interpolate(&mut self, parts: &'a [Expression]) -> Operand {
        let mut text = self.expression(&parts[0]);
        if parts.len() != 2 && !matches!(parts[0].kind, E::String(_)) {
            text = self.apply(helper::TO_STRING, &[text]);
        }
        for part in &parts[1..] {
            let part = self.expression(part);
            text = Operand::Owned(self.concat([text, part]));
        }
        text
    }

    pub(crate) fn cast(&mut self, ty: CastType, operand: &'a Expression) -> Operand {
        let operand = self.expression(operand);
        let helper = match ty {
            CastType::Bool => return Operand::Owned(self.truthy(operand)),
            CastType::Int => helper::TO_INT,
            CastType::Float => helper::TO_FLOAT,
            CastType::String => helper::TO_STRING,
            CastType::Array => helper::TO_ARRAY,
            CastType::Object => helper::TO_OBJECT,
        };
        self.apply(helper, &[operand])
    }

    fn global_constant(&mut self, name: &Name) -> Operand {
        let (likely, name) =
            (self.file.likely_constant(name, &self.namespace), self.namespace.constant(name));
        let operands = [self.ir.string(&name.name), self.ir.bool(name.fallback.is_some())];
        let value = self.ir.call(helper::GLOBAL_CONSTANT, &operands);
        self.expect_value(value, likely);
        Operand::Lasting(value)
    }

    /// Those that depend on where the file is, or on the class that the code runs in.
    fn magic_constant(&mut self, magic: MagicConstant) -> Operand {
        match magic {
            MagicConstant::File => Operand::Lasting(self.ir.call(helper::FILE_PATH, &[])),
            MagicConstant::Directory => self.apply(helper::FILE_DIRECTORY, &[]),
            MagicConstant::Function | MagicConstant::Method if self.body.kind != BodyKind::Method => {
                Operand::Lasting(self.ir.call(helper::FUNCTION_NAME, &[]))
            }
            MagicConstant::Method => {
                let class = self.apply(helper::CURRENT_CLASS_NAME, &[]);
                let method = self.ir.string(&[b"::", self.body.name.as_slice()].concat());
                Operand::Owned(self.concat([class, Operand::Lasting(method)]))
            }
            _ => self.apply(helper::CURRENT_CLASS_NAME, &[]),
        }
    }

    fn include(&mut self, kind: IncludeKind, operand: &'a Expression) -> Operand {
        self.ir.function.has_dynamic_scope = true;
        let kind = self.symbol(match kind {
            IncludeKind::Include => "Inclusion::include",
            IncludeKind::IncludeOnce => "Inclusion::include_once",
            IncludeKind::Require => "Inclusion::require",
            IncludeKind::RequireOnce => "Inclusion::require_once",
            IncludeKind::Eval => "Inclusion::eval",
        });
        let operand = self.expression(operand);
        self.apply(helper::INCLUDE, &[operand, kind])
    }

    fn yield_value(&mut self, key: Option<&'a Expression>, value: Option<&'a Expression>) -> Operand {
        let key = key.map(|key| self.expression(key));
        let value = match value {
            Some(value) if self.returns_reference() && is_variable(value) => self.reference_or_value(value),
            Some(value) if self.returns_reference() => {
                let result = self.reference_or_value(value);
                self.result_as_reference(result, "ReferenceUse::yielded")
            }
            _ => self.owned_or_null(value),
        };
        let key = match key {
            Some(key) => self.own(key),
            None => self.ir.undefined(),
        };
        let number = self.add_yield(false);
        self.ir.run(helper::YIELD_VALUE, &[number, key, value]);
        self.ir.effect(Op::Suspend { delegates: false }, &[]);
        self.apply(helper::RESUMED, &[])
    }

    fn yield_from(&mut self, inner: &'a Expression) -> Operand {
        let inner = self.owned(inner);
        let number = self.add_yield(true);
        let has_more = self.ir.call(helper::YIELD_FROM, &[number, inner]);
        self.choose_by(has_more, |this, has_more| {
            if has_more {
                this.ir.effect(Op::Suspend { delegates: true }, &[]);
            }
            this.apply(helper::RESUMED, &[])
        })
    }

    fn add_yield(&mut self, delegates: bool) -> Value {
        self.ir.function.yields.push((self.ir.line, delegates));
        self.ir.index(self.ir.function.yields.len() - 1)
    }
}
