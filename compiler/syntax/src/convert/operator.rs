//! Operators, nested as PHP's grammar nests them.
//!
//! mago differs in the corners (`print $a and $b`, `-$a instanceof B`, `clone $a = $b`), so its tree of
//! operators is laid flat, back in source order, and built again by precedence climbing.

use std::iter::Peekable;

use mago_syntax::ast as mago;
use php_aot_diagnostics::Span;

use super::expression::Operand;
use super::{Converter, join};
use crate::ast::{BinaryOperator, CastType, Expression, ExpressionKind, UnaryOperator};
use crate::{MAX_CHAIN, span};

/// Loosest first, as in `Zend/zend_language_parser.y`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Lowest,
    WordOr,
    WordXor,
    WordAnd,
    /// Also `print` and `yield`, since no infix operator lies between them.
    Assignment,
    Conditional,
    Coalesce,
    Or,
    And,
    BitOr,
    BitXor,
    BitAnd,
    Equality,
    Comparison,
    Concat,
    Shift,
    Sum,
    Product,
    Not,
    InstanceOf,
    Unary,
    Power,
    Clone,
}

#[derive(Clone, Copy)]
enum Prefix<'a> {
    Unary(UnaryOperator),
    Cast(CastType),
    Silence,
    Clone,
    Print,
    Yield { key: Option<&'a mago::Expression<'a>> },
    YieldFrom,
}

#[derive(Clone, Copy)]
enum Infix<'a> {
    Binary(BinaryOperator),
    And,
    Or,
    Coalesce,
    InstanceOf,
    Conditional { then: Option<&'a mago::Expression<'a>> },
}

#[derive(Clone, Copy)]
enum Token<'a> {
    Operand(&'a mago::Expression<'a>),
    Prefix(Prefix<'a>, Span),
    Infix(Infix<'a>, Level),
    Assign(&'a mago::AssignmentOperator),
    Reference,
}

type Tokens<'a> = Peekable<std::vec::IntoIter<Token<'a>>>;

impl Converter<'_> {
    /// Converts any expression.
    pub(super) fn operand(&mut self, expression: &mago::Expression) -> Operand {
        let tokens = flatten(expression);
        let operators = tokens.len() / 2 + 1;
        let climb = |this: &mut Self| this.climb(&mut tokens.into_iter().peekable(), Level::Lowest);
        self.nested(operators, climb).flatten().unwrap_or_else(|| {
            let at = span(expression);
            let what = format!("an expression that chains more than {MAX_CHAIN} operations");
            Operand::new(self.unsupported(&what, Span::new(at.start, at.start + 1)), at)
        })
    }

    /// Takes the operators that bind tighter than `floor`.
    fn climb(&mut self, tokens: &mut Tokens, floor: Level) -> Option<Operand> {
        let mut left = match tokens.next()? {
            Token::Prefix(prefix, at) => self.prefixed(prefix, at, tokens)?,
            Token::Operand(operand) => {
                let operand = self.primary(operand);
                // Only a variable can be assigned to, so an assignment starts here at any level.
                match tokens.next_if(|token| matches!(token, Token::Assign(_))) {
                    Some(Token::Assign(operator)) => self.assignment(operand, operator, tokens)?,
                    _ => operand,
                }
            }
            _ => return None,
        };
        let groups_rightwards = matches!(floor, Level::Power | Level::Coalesce);
        while let Some(&Token::Infix(infix, level)) = tokens.peek()
            && (level > floor || (level == floor && groups_rightwards))
        {
            tokens.next();
            left = self.infixed(left, infix, level, tokens)?;
        }
        Some(left)
    }

    fn prefixed(&mut self, prefix: Prefix, at: Span, tokens: &mut Tokens) -> Option<Operand> {
        let level = match prefix {
            Prefix::Unary(UnaryOperator::Not) => Level::Not,
            Prefix::Unary(_) | Prefix::Cast(_) | Prefix::Silence => Level::Unary,
            Prefix::Clone => Level::Clone,
            Prefix::Print | Prefix::Yield { .. } | Prefix::YieldFrom => Level::Assignment,
        };
        let (value, end) = self.climb(tokens, level)?.split();
        let kind = match prefix {
            Prefix::Unary(operator) => ExpressionKind::Unary(operator, value),
            Prefix::Cast(target) => ExpressionKind::Cast(target, value),
            Prefix::Silence => ExpressionKind::Silence(value),
            Prefix::Clone => ExpressionKind::Clone(value),
            Prefix::Print => ExpressionKind::Print(value),
            Prefix::Yield { key } => {
                ExpressionKind::Yield { key: key.map(|key| self.boxed(key)), value: Some(value) }
            }
            Prefix::YieldFrom => ExpressionKind::YieldFrom(value),
        };
        Some(Operand::new(kind, join(at, end)))
    }

    fn infixed(&mut self, left: Operand, infix: Infix, level: Level, tokens: &mut Tokens) -> Option<Operand> {
        let (left, start) = left.split();
        let mut end = start;
        let mut right = |this: &mut Self| {
            let right;
            (right, end) = this.climb(tokens, level)?.split();
            Some(right)
        };
        let kind = match infix {
            Infix::Binary(operator) => ExpressionKind::Binary(operator, left, right(self)?),
            Infix::And => ExpressionKind::And(left, right(self)?),
            Infix::Or => ExpressionKind::Or(left, right(self)?),
            Infix::Coalesce => ExpressionKind::Coalesce(left, right(self)?),
            Infix::Conditional { then } => ExpressionKind::Conditional {
                condition: left,
                then: then.map(|then| self.boxed(then)),
                otherwise: right(self)?,
            },
            Infix::InstanceOf => {
                let Token::Operand(written) = tokens.next()? else { return None };
                let class;
                (class, end) = self.class_reference(written);
                ExpressionKind::InstanceOf { value: left, class }
            }
        };
        Some(Operand::new(kind, join(start, end)))
    }

    fn assignment(
        &mut self,
        target: Operand,
        operator: &mago::AssignmentOperator,
        tokens: &mut Tokens,
    ) -> Option<Operand> {
        use BinaryOperator as B;
        use mago::AssignmentOperator as M;
        let (target, start) = target.split();
        if tokens.next_if(|token| matches!(token, Token::Reference)).is_some() {
            let Token::Operand(source) = tokens.next()? else { return None };
            let (source, end) = self.primary(source).split();
            return Some(Operand::new(ExpressionKind::AssignReference { target, source }, join(start, end)));
        }
        let (value, end) = self.climb(tokens, Level::Assignment)?.split();
        let whole = join(start, end);
        let operator = match operator {
            M::Assign(_) => return Some(Operand::new(ExpressionKind::Assign { target, value }, whole)),
            M::Coalesce(_) => {
                return Some(Operand::new(ExpressionKind::AssignCoalesce { target, value }, whole));
            }
            M::Addition(_) => B::Add,
            M::Subtraction(_) => B::Subtract,
            M::Multiplication(_) => B::Multiply,
            M::Division(_) => B::Divide,
            M::Modulo(_) => B::Modulo,
            M::Exponentiation(_) => B::Power,
            M::Concat(_) => B::Concat,
            M::BitwiseAnd(_) => B::BitAnd,
            M::BitwiseOr(_) => B::BitOr,
            M::BitwiseXor(_) => B::BitXor,
            M::LeftShift(_) => B::ShiftLeft,
            M::RightShift(_) => B::ShiftRight,
        };
        Some(Operand::new(ExpressionKind::AssignOperator { operator, target, value }, whole))
    }

    /// An expression that may be written with `&` before it, and whether it is.
    pub(super) fn maybe_reference(&mut self, expression: &mago::Expression) -> (Expression, bool) {
        match expression {
            mago::Expression::UnaryPrefix(mago::UnaryPrefix {
                operator: mago::UnaryPrefixOperator::Reference(_),
                operand,
            }) => (self.expression(operand), true),
            _ => (self.expression(expression), false),
        }
    }
}

fn flatten<'a>(expression: &'a mago::Expression<'a>) -> Vec<Token<'a>> {
    use Token::Operand;
    use mago::Expression as M;
    let mut tokens = Vec::new();
    let mut pending = vec![Operand(expression)];
    while let Some(token) = pending.pop() {
        let Operand(expression) = token else {
            tokens.push(token);
            continue;
        };
        let keyword = |prefix, keyword: &mago::Keyword| Token::Prefix(prefix, span(keyword));
        let (left, operator, right) = match expression {
            M::Binary(it) => (Some(it.lhs), infix(&it.operator), it.rhs),
            M::Assignment(it) => (Some(it.lhs), Token::Assign(&it.operator), it.rhs),
            M::Conditional(it) => (
                Some(it.condition),
                Token::Infix(Infix::Conditional { then: it.then }, Level::Conditional),
                it.r#else,
            ),
            M::UnaryPrefix(it) if let Some(operator) = prefix(&it.operator) => (None, operator, it.operand),
            M::Clone(it) => (None, keyword(Prefix::Clone, &it.clone), it.object),
            M::Construct(mago::Construct::Print(it)) => (None, keyword(Prefix::Print, &it.print), it.value),
            M::Yield(mago::Yield::Value(it)) if let Some(value) = it.value => {
                (None, keyword(Prefix::Yield { key: None }, &it.r#yield), value)
            }
            M::Yield(mago::Yield::Pair(it)) => {
                (None, keyword(Prefix::Yield { key: Some(it.key) }, &it.r#yield), it.value)
            }
            M::Yield(mago::Yield::From(it)) => (None, keyword(Prefix::YieldFrom, &it.r#yield), it.iterator),
            _ => {
                tokens.push(token);
                continue;
            }
        };
        pending.extend([Operand(right), operator].into_iter().chain(left.map(Operand)));
    }
    tokens
}

fn prefix(operator: &mago::UnaryPrefixOperator) -> Option<Token<'static>> {
    use mago::UnaryPrefixOperator as M;
    let prefix = match operator {
        M::Reference(_) => return Some(Token::Reference),
        M::PreIncrement(_) | M::PreDecrement(_) | M::UnsetCast(..) | M::VoidCast(..) => return None,
        M::ErrorControl(_) => Prefix::Silence,
        M::Not(_) => Prefix::Unary(UnaryOperator::Not),
        M::BitwiseNot(_) => Prefix::Unary(UnaryOperator::BitNot),
        M::Plus(_) => Prefix::Unary(UnaryOperator::Plus),
        M::Negation(_) => Prefix::Unary(UnaryOperator::Minus),
        M::ArrayCast(..) => Prefix::Cast(CastType::Array),
        M::BoolCast(..) | M::BooleanCast(..) => Prefix::Cast(CastType::Bool),
        M::DoubleCast(..) | M::RealCast(..) | M::FloatCast(..) => Prefix::Cast(CastType::Float),
        M::IntCast(..) | M::IntegerCast(..) => Prefix::Cast(CastType::Int),
        M::ObjectCast(..) => Prefix::Cast(CastType::Object),
        M::StringCast(..) | M::BinaryCast(..) => Prefix::Cast(CastType::String),
    };
    Some(Token::Prefix(prefix, span(operator)))
}

fn infix(operator: &mago::BinaryOperator) -> Token<'static> {
    use BinaryOperator as B;
    use mago::BinaryOperator as M;
    let binary = |operator, level| Token::Infix(Infix::Binary(operator), level);
    match operator {
        M::LowOr(_) => Token::Infix(Infix::Or, Level::WordOr),
        M::LowXor(_) => binary(B::Xor, Level::WordXor),
        M::LowAnd(_) => Token::Infix(Infix::And, Level::WordAnd),
        M::NullCoalesce(_) => Token::Infix(Infix::Coalesce, Level::Coalesce),
        M::Or(_) => Token::Infix(Infix::Or, Level::Or),
        M::And(_) => Token::Infix(Infix::And, Level::And),
        M::BitwiseOr(_) => binary(B::BitOr, Level::BitOr),
        M::BitwiseXor(_) => binary(B::BitXor, Level::BitXor),
        M::BitwiseAnd(_) => binary(B::BitAnd, Level::BitAnd),
        M::Equal(_) => binary(B::Equal, Level::Equality),
        M::NotEqual(_) | M::AngledNotEqual(_) => binary(B::NotEqual, Level::Equality),
        M::Identical(_) => binary(B::Identical, Level::Equality),
        M::NotIdentical(_) => binary(B::NotIdentical, Level::Equality),
        M::Spaceship(_) => binary(B::Spaceship, Level::Equality),
        M::LessThan(_) => binary(B::Less, Level::Comparison),
        M::LessThanOrEqual(_) => binary(B::LessOrEqual, Level::Comparison),
        M::GreaterThan(_) => binary(B::Greater, Level::Comparison),
        M::GreaterThanOrEqual(_) => binary(B::GreaterOrEqual, Level::Comparison),
        M::StringConcat(_) => binary(B::Concat, Level::Concat),
        M::LeftShift(_) => binary(B::ShiftLeft, Level::Shift),
        M::RightShift(_) => binary(B::ShiftRight, Level::Shift),
        M::Addition(_) => binary(B::Add, Level::Sum),
        M::Subtraction(_) => binary(B::Subtract, Level::Sum),
        M::Multiplication(_) => binary(B::Multiply, Level::Product),
        M::Division(_) => binary(B::Divide, Level::Product),
        M::Modulo(_) => binary(B::Modulo, Level::Product),
        M::Instanceof(_) => Token::Infix(Infix::InstanceOf, Level::InstanceOf),
        M::Exponentiation(_) => binary(B::Power, Level::Power),
    }
}
