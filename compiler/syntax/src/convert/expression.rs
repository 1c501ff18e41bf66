//! Every expression but the prefix and infix operators.

use mago_syntax::ast as mago;
use mago_syntax::ast::sequence::TokenSeparatedSequence;
use php_aot_diagnostics::Span;

use super::{Converter, join};
use crate::ast::{
    Argument, Arguments, ArrayItem, ClassReference, Expression, ExpressionKind, IncludeKind, MagicConstant,
    MatchArm, StepOperator,
};
use crate::{literal, span};

/// An expression, and where it lies with its parentheses.
pub(super) struct Operand {
    pub expression: Expression,
    pub outer: Span,
}

impl Operand {
    pub fn new(kind: ExpressionKind, span: Span) -> Self {
        Self { expression: Expression { kind, span }, outer: span }
    }

    pub fn split(self) -> (Box<Expression>, Span) {
        (Box::new(self.expression), self.outer)
    }
}

impl Converter<'_> {
    pub(super) fn expression(&mut self, expression: &mago::Expression) -> Expression {
        self.operand(expression).expression
    }

    pub(super) fn boxed(&mut self, expression: &mago::Expression) -> Box<Expression> {
        Box::new(self.expression(expression))
    }

    pub(super) fn expressions(
        &mut self,
        list: &TokenSeparatedSequence<&mago::Expression>,
    ) -> Vec<Expression> {
        list.iter().map(|expression| self.expression(expression)).collect()
    }

    pub(super) fn primary(&mut self, expression: &mago::Expression) -> Operand {
        use mago::Expression as M;
        // mago walks down a whole chain to find where it starts, so chains work out their own spans.
        match expression {
            M::Parenthesized(it) => Operand { expression: self.expression(it.expression), outer: span(it) },
            M::ArrayAccess(it) => self.index(it.array, Some(it.index), span(&it.right_bracket)),
            M::ArrayAppend(it) => self.index(it.array, None, span(&it.right_bracket)),
            M::Access(access) => self.access(access),
            M::Call(call) => self.call(call),
            M::PartialApplication(it) => self.callable(it),
            _ => Operand::new(self.unchained(expression), span(expression)),
        }
    }

    fn unchained(&mut self, expression: &mago::Expression) -> ExpressionKind {
        use ExpressionKind as E;
        use mago::Expression as M;
        match expression {
            M::Literal(mago::Literal::Integer(it)) => literal::integer(it.raw),
            M::Literal(mago::Literal::Float(it)) => literal::float(it.raw),
            M::Literal(mago::Literal::String(it)) => {
                E::String(literal::quoted(&self.source[span(it).range()]))
            }
            _ if is_name(expression) => E::Constant(self.name_at(span(expression))),
            M::CompositeString(string) => self.composite_string(string),
            M::Array(it) => self.array(&it.elements),
            M::LegacyArray(it) => self.array(&it.elements),
            M::List(it) => self.array(&it.elements),
            M::Variable(variable) => self.variable(variable).kind,
            M::MagicConstant(constant) => self.magic(constant),
            M::Instantiation(it) => E::New {
                class: self.class_reference(it.class).0,
                arguments: self.arguments(it.argument_list.as_ref()),
            },
            M::AnonymousClass(it) => E::NewAnonymous {
                arguments: self.arguments(it.argument_list.as_ref()),
                class: Box::new(self.anonymous_class(it)),
            },
            M::Closure(closure) => E::Closure(Box::new(self.closure(closure))),
            M::ArrowFunction(function) => E::Closure(Box::new(self.arrow_function(function))),
            M::Match(it) => E::Match {
                subject: self.boxed(it.expression),
                arms: it.arms.iter().map(|arm| self.arm(arm)).collect(),
            },
            M::UnaryPrefix(it) => match it.operator {
                mago::UnaryPrefixOperator::PreIncrement(_) => {
                    E::Step(StepOperator::PreIncrement, self.boxed(it.operand))
                }
                mago::UnaryPrefixOperator::PreDecrement(_) => {
                    E::Step(StepOperator::PreDecrement, self.boxed(it.operand))
                }
                _ => self.unsupported("this cast", span(&it.operator)),
            },
            M::UnaryPostfix(it) => match it.operator {
                mago::UnaryPostfixOperator::PostIncrement(_) => {
                    E::Step(StepOperator::PostIncrement, self.boxed(it.operand))
                }
                mago::UnaryPostfixOperator::PostDecrement(_) => {
                    E::Step(StepOperator::PostDecrement, self.boxed(it.operand))
                }
            },
            M::Yield(_) => E::Yield { key: None, value: None },
            M::Throw(it) => E::Throw(self.boxed(it.exception)),
            M::Construct(construct) => self.construct(construct),
            _ => self.unsupported("this expression", span(expression)),
        }
    }

    fn construct(&mut self, construct: &mago::Construct) -> ExpressionKind {
        use ExpressionKind as E;
        use mago::Construct as M;
        match construct {
            M::Isset(it) => E::Isset(self.expressions(&it.values)),
            M::Empty(it) => E::Empty(self.boxed(it.value)),
            M::Eval(it) => E::Include(IncludeKind::Eval, self.boxed(it.value)),
            M::Include(it) => E::Include(IncludeKind::Include, self.boxed(it.value)),
            M::IncludeOnce(it) => E::Include(IncludeKind::IncludeOnce, self.boxed(it.value)),
            M::Require(it) => E::Include(IncludeKind::Require, self.boxed(it.value)),
            M::RequireOnce(it) => E::Include(IncludeKind::RequireOnce, self.boxed(it.value)),
            M::Print(it) => E::Print(self.boxed(it.value)),
            M::Exit(mago::ExitConstruct { arguments, .. }) | M::Die(mago::DieConstruct { arguments, .. }) => {
                E::Exit(self.arguments(arguments.as_ref()))
            }
        }
    }

    fn magic(&mut self, constant: &mago::MagicConstant) -> ExpressionKind {
        use mago::MagicConstant as M;
        ExpressionKind::Magic(match constant {
            M::Line(_) => MagicConstant::Line,
            M::File(_) => MagicConstant::File,
            M::Directory(_) => MagicConstant::Directory,
            M::Function(_) => MagicConstant::Function,
            M::Class(_) => MagicConstant::Class,
            M::Trait(_) => MagicConstant::Trait,
            M::Method(_) => MagicConstant::Method,
            M::Namespace(_) => MagicConstant::Namespace,
            M::Property(_) => {
                return ExpressionKind::String(self.hooked_property.clone().unwrap_or_default());
            }
        })
    }

    fn arm(&mut self, arm: &mago::MatchArm) -> MatchArm {
        let tests = match arm {
            mago::MatchArm::Expression(arm) => self.expressions(&arm.conditions),
            mago::MatchArm::Default(_) => Vec::new(),
        };
        MatchArm { tests, value: self.expression(arm.expression()) }
    }

    fn array(&mut self, elements: &TokenSeparatedSequence<mago::ArrayElement>) -> ExpressionKind {
        let item = |element: &mago::ArrayElement| {
            let key = element.get_key().map(|key| self.expression(key));
            let (value, by_reference) = self.maybe_reference(element.get_value()?);
            Some(ArrayItem { key, value, by_reference, spread: element.is_variadic() })
        };
        ExpressionKind::Array(elements.iter().map(item).collect())
    }

    pub(super) fn variable(&mut self, variable: &mago::Variable) -> Expression {
        let name = self.variable_name(variable);
        let kind = match name.kind {
            ExpressionKind::String(name) => ExpressionKind::Variable(name),
            _ => ExpressionKind::VariableVariable(Box::new(name)),
        };
        Expression { kind, span: span(variable) }
    }

    /// What follows a variable's first `$`.
    fn variable_name(&mut self, variable: &mago::Variable) -> Expression {
        match variable {
            mago::Variable::Direct(it) => {
                Expression { kind: ExpressionKind::String(self.variable_word(it).text), span: span(it) }
            }
            mago::Variable::Indirect(it) => self.expression(it.expression),
            mago::Variable::Nested(it) => self.variable(it.variable),
        }
    }

    fn index(&mut self, base: &mago::Expression, index: Option<&mago::Expression>, end: Span) -> Operand {
        let (base, start) = self.operand(base).split();
        Operand::new(
            ExpressionKind::Index { base, index: index.map(|index| self.boxed(index)) },
            join(start, end),
        )
    }

    pub(super) fn class_reference(&mut self, class: &mago::Expression) -> (ClassReference, Span) {
        if is_name(class) {
            return (ClassReference::Named(self.name_at(span(class))), span(class));
        }
        let (value, outer) = self.operand(class).split();
        (ClassReference::Dynamic(value), outer)
    }

    fn member(&mut self, selector: &mago::ClassLikeMemberSelector) -> Box<Expression> {
        Box::new(match selector {
            mago::ClassLikeMemberSelector::Variable(variable) => self.variable(variable),
            mago::ClassLikeMemberSelector::Expression(it) => self.expression(it.expression),
            _ => self.text_at(span(selector)),
        })
    }

    pub(super) fn text_at(&self, span: Span) -> Expression {
        Expression { kind: ExpressionKind::String(self.source[span.range()].to_vec()), span }
    }

    fn access(&mut self, access: &mago::Access) -> Operand {
        match access {
            mago::Access::Property(mago::PropertyAccess { object, property, .. })
            | mago::Access::NullSafeProperty(mago::NullSafePropertyAccess { object, property, .. }) => {
                let (object, start) = self.operand(object).split();
                let null_safe = matches!(access, mago::Access::NullSafeProperty(_));
                let kind = ExpressionKind::Property { object, name: self.member(property), null_safe };
                Operand::new(kind, join(start, span(property)))
            }
            mago::Access::StaticProperty(it) => {
                let (class, start) = self.class_reference(it.class);
                let name = Box::new(self.variable_name(&it.property));
                Operand::new(ExpressionKind::StaticProperty { class, name }, join(start, span(&it.property)))
            }
            mago::Access::ClassConstant(it) => {
                let (class, start) = self.class_reference(it.class);
                let name = match &it.constant {
                    mago::ClassLikeConstantSelector::Expression(name) => self.boxed(name.expression),
                    word => Box::new(self.text_at(span(word))),
                };
                Operand::new(ExpressionKind::ClassConstant { class, name }, join(start, span(&it.constant)))
            }
        }
    }

    fn call(&mut self, call: &mago::Call) -> Operand {
        let list = call.get_argument_list();
        let arguments = self.arguments(Some(list));
        let (kind, start) = match call {
            mago::Call::Function(it) => self.function_call(it.function, arguments),
            mago::Call::Method(it) => self.method_call(it.object, &it.method, arguments, false),
            mago::Call::NullSafeMethod(it) => self.method_call(it.object, &it.method, arguments, true),
            mago::Call::StaticMethod(it) => self.static_call(it.class, &it.method, arguments),
        };
        Operand::new(kind, join(start, span(list)))
    }

    fn callable(&mut self, call: &mago::PartialApplication) -> Operand {
        let list = call.get_argument_list();
        if !matches!(list.arguments.as_slice(), [mago::PartialArgument::VariadicPlaceholder(_)]) {
            self.unsupported("partial application", span(list));
        }
        let arguments = Arguments::Placeholder;
        let (kind, start) = match call {
            mago::PartialApplication::Function(it) => self.function_call(it.function, arguments),
            mago::PartialApplication::Method(it) => self.method_call(it.object, &it.method, arguments, false),
            mago::PartialApplication::StaticMethod(it) => self.static_call(it.class, &it.method, arguments),
        };
        Operand::new(kind, join(start, span(list)))
    }

    fn function_call(&mut self, callee: &mago::Expression, arguments: Arguments) -> (ExpressionKind, Span) {
        if is_name(callee) {
            return (ExpressionKind::Call { name: self.name_at(span(callee)), arguments }, span(callee));
        }
        let (callee, start) = self.operand(callee).split();
        (ExpressionKind::DynamicCall { callee, arguments }, start)
    }

    fn method_call(
        &mut self,
        object: &mago::Expression,
        method: &mago::ClassLikeMemberSelector,
        arguments: Arguments,
        null_safe: bool,
    ) -> (ExpressionKind, Span) {
        let (object, start) = self.operand(object).split();
        (ExpressionKind::MethodCall { object, name: self.member(method), arguments, null_safe }, start)
    }

    fn static_call(
        &mut self,
        class: &mago::Expression,
        method: &mago::ClassLikeMemberSelector,
        arguments: Arguments,
    ) -> (ExpressionKind, Span) {
        if let Some((parent, hook)) = self.parent_hook(class, method) {
            return (
                ExpressionKind::StaticCall { class: parent, name: Box::new(hook), arguments },
                span(class),
            );
        }
        let (class, start) = self.class_reference(class);
        (ExpressionKind::StaticCall { class, name: self.member(method), arguments }, start)
    }

    fn arguments(&mut self, list: Option<&mago::ArgumentList>) -> Arguments {
        Arguments::List(self.argument_list(list))
    }

    pub(super) fn argument_list(&mut self, list: Option<&mago::ArgumentList>) -> Vec<Argument> {
        let argument = |argument: &mago::Argument| {
            let (name, value, spread) = match argument {
                mago::Argument::Positional(it) => (None, it.value, it.ellipsis.is_some()),
                mago::Argument::Named(it) => (Some(self.word(&it.name)), it.value, false),
            };
            Argument { name, value: self.expression(value), spread, span: crate::span(value) }
        };
        list.iter().flat_map(|list| list.arguments.iter()).map(argument).collect()
    }
}

/// mago has several nodes for what PHP's grammar calls a name.
fn is_name(expression: &mago::Expression) -> bool {
    use mago::Expression as M;
    matches!(
        expression,
        M::Identifier(_)
            | M::ConstantAccess(_)
            | M::Self_(_)
            | M::Static(_)
            | M::Parent(_)
            | M::Literal(mago::Literal::True(_) | mago::Literal::False(_) | mago::Literal::Null(_))
    )
}
