//! Matches expressions against the rules in [`table`], which a macro turns into plain Rust.

mod guards;
mod table;

use php_aot_ir::helper::Helper;
use php_aot_semantic::{Constant, GlobalName, Type};
use php_aot_syntax::ast::{Arguments, BinaryOperator as B, Bytes, CastType, Expression, ExpressionKind as E};

use crate::Lowerer;

#[derive(Clone)]
pub enum Rewrite<'a> {
    Known(Constant),
    /// `__DIR__`
    Directory,
    IsType(Type, &'a Expression),
    Cast(CastType, &'a Expression),
    /// The constants follow the arguments. Any other parameter gets null.
    Helper(&'static Helper, Vec<&'a Expression>, Vec<Constant>),
}

fn helper<'a, const COUNT: usize>(
    helper: &'static Helper,
    arguments: [&'a Expression; COUNT],
) -> Rewrite<'a> {
    Rewrite::Helper(helper, arguments.into(), Vec::new())
}

impl Rewrite<'_> {
    fn with(self, constants: impl Into<Vec<Constant>>) -> Self {
        let Self::Helper(helper, arguments, _) = self else { return self };
        Self::Helper(helper, arguments, constants.into())
    }
}

/// A rule that fits, provided that the name means the built-in function.
pub struct Match<'a> {
    pub rewrite: Rewrite<'a>,
    /// The one call in the pattern.
    pub call: Call<'a>,
}

#[derive(Clone)]
pub struct Call<'a> {
    pub name: GlobalName,
    pub whole: &'a Expression,
    pub arguments: Vec<&'a Expression>,
}

/// An expression as patterns see it.
struct Term<'a> {
    head: Bytes,
    parts: Vec<&'a Expression>,
    call: Option<Call<'a>>,
}

impl<'a> Term<'a> {
    fn parts_if<const COUNT: usize>(&self, head: &str) -> Option<[&'a Expression; COUNT]> {
        self.parts.as_slice().try_into().ok().filter(|_| self.head == head.as_bytes())
    }
}

pub fn positional(arguments: &Arguments) -> Option<Vec<&Expression>> {
    let Arguments::List(list) = arguments else { return None };
    list.iter().map(|it| (!it.spread && it.name.is_none()).then_some(&it.value)).collect()
}

impl<'a> Lowerer<'a> {
    pub(crate) fn match_rules(&self, expression: &'a Expression) -> Option<Match<'a>> {
        table::first_match(self, &self.term(expression)?)
    }

    fn term(&self, expression: &'a Expression) -> Option<Term<'a>> {
        let is_call = |part: &Expression| matches!(part.kind, E::Call { .. });
        let (head, parts): (_, Vec<&Expression>) = match &expression.kind {
            E::Call { name, arguments } => {
                let (name, arguments) = (self.namespace.function(name), positional(arguments)?);
                let head = name.last_resort().to_ascii_lowercase();
                self.file.platform.function(&head)?;
                return Some(Term {
                    head,
                    parts: arguments.clone(),
                    call: Some(Call { name, whole: expression, arguments }),
                });
            }
            E::Binary(B::Identical | B::NotIdentical, left, right) => {
                ("identical", if is_call(right) { vec![right, left] } else { vec![left, right] })
            }
            E::Index { base, index: Some(index) } => ("element", vec![base, index]),
            E::Cast(CastType::Int, operand) => ("to_int", vec![operand]),
            _ => return None,
        };
        // One helper has one line for all its warnings.
        let line = |offset| self.file.lines.line(offset);
        let fits = is_call(parts[0]) && line(expression.span.start) == line(expression.span.end - 1);
        fits.then(|| Term { head: head.into(), parts, call: None })
    }
}

/// Binds a pattern's names to the parts of a term, and gives its call.
macro_rules! bind {
    ($lowerer:ident, $term:ident, $call:ident, $head:ident($inner:ident($($argument:ident),*) $(, $other:ident)*)) => {
        let [inner $(, $other)*] = $term.parts_if(stringify!($head))?;
        let inner = &$lowerer.term(inner)?;
        $crate::rules::bind!($lowerer, inner, $call, $inner($($argument),*));
    };
    ($lowerer:ident, $term:ident, $call:ident, $head:ident($($argument:ident),*)) => {
        let [$($argument),*] = $term.parts_if(stringify!($head))?;
        let $call = $term.call.as_ref()?;
    };
}

macro_rules! rules {
    ($lowerer:ident: $($head:ident $pattern:tt $(if $guard:expr)? => $result:expr;)*) => {
        pub(super) fn first_match<'a>($lowerer: &$crate::Lowerer<'a>, term: &super::Term<'a>) -> Option<super::Match<'a>> {
            None $(.or_else(|| {
                $crate::rules::bind!($lowerer, term, call, $head $pattern);
                $(($guard).then_some(())?;)?
                Some(super::Match { rewrite: $result, call: call.clone() })
            }))*
        }
    };
}

use {bind, rules};
