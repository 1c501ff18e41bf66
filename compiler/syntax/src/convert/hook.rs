//! Property hooks, as the methods that Zend makes of them.

use mago_syntax::ast as mago;
use php_aot_diagnostics::Span;

use super::declaration::modifiers;
use super::{Converter, written_name};
use crate::ast::{
    Body, Bytes, ClassReference, Expression, ExpressionKind, Function, Identifier, Parameter, Statement,
    StatementKind, TypeHint,
};
use crate::span;

fn hook_name(property: &[u8], kind: &[u8]) -> Bytes {
    [b"$", property, b"::", kind].concat()
}

impl Converter<'_> {
    pub(super) fn hooks(
        &mut self,
        property: &mago::DirectVariable,
        hint: Option<&mago::Hint>,
        list: &mago::PropertyHookList,
    ) -> Vec<Function> {
        let (property, hint) = (self.variable_word(property).text, hint.map(|hint| self.hint(hint)));
        let outer = self.hooked_property.replace(property.clone());
        let hooks = list.hooks.iter().map(|hook| self.hook(&property, hint.clone(), hook)).collect();
        self.hooked_property = outer;
        hooks
    }

    fn hook(&mut self, property: &[u8], hint: Option<TypeHint>, hook: &mago::PropertyHook) -> Function {
        let kind = self.word(&hook.name);
        let sets = kind.text.eq_ignore_ascii_case(b"set");
        let parameters = match &hook.parameter_list {
            Some(list) => self.parameters(list),
            None => Vec::from_iter(sets.then(|| implied_parameter(hint.clone(), kind.span))),
        };
        let body = match &hook.body {
            mago::PropertyHookBody::Abstract(_) => Body::Abstract,
            mago::PropertyHookBody::Concrete(mago::PropertyHookConcreteBody::Block(block)) => {
                Body::Block { statements: self.block(block), span: span(block) }
            }
            mago::PropertyHookBody::Concrete(mago::PropertyHookConcreteBody::Expression(short)) => {
                let value = self.expression(short.expression);
                let at = value.span;
                let kind = if sets { storing(property, value) } else { StatementKind::Return(Some(value)) };
                Body::Block { statements: vec![Statement { kind, span: at }], span: span(short) }
            }
        };
        Function {
            name: Some(Identifier { text: hook_name(property, &kind.text), span: kind.span }),
            attributes: self.attributes(&hook.attribute_lists),
            modifiers: modifiers(&hook.modifiers),
            returns_reference: hook.ampersand.is_some(),
            parameters,
            captures: Vec::new(),
            return_type: if sets { Some(TypeHint::Named(written_name(b"void", kind.span))) } else { hint },
            body,
            keyword: kind.span,
            span: self.with_doc_comment(span(hook)),
        }
    }

    /// `parent` and the hook's name, if the call is `parent::$property::get()` or its like.
    pub(super) fn parent_hook(
        &self,
        class: &mago::Expression,
        method: &mago::ClassLikeMemberSelector,
    ) -> Option<(ClassReference, Expression)> {
        let (property, kind) = (self.hooked_property.as_ref()?, &self.source[span(method).range()]);
        let mago::Expression::Access(mago::Access::StaticProperty(access)) = class else { return None };
        let is_hook = matches!(
            (access.class, &access.property),
            (mago::Expression::Parent(_), mago::Variable::Direct(_))
        ) && [b"get", b"set"].iter().any(|it| kind.eq_ignore_ascii_case(*it));
        let name = Expression { kind: ExpressionKind::String(hook_name(property, kind)), span: span(method) };
        is_hook.then(|| (ClassReference::Named(self.name_at(span(access.class))), name))
    }
}

fn implied_parameter(hint: Option<TypeHint>, span: Span) -> Parameter {
    let name = Identifier { text: b"value".to_vec(), span };
    Parameter { name, hint, default: None, by_reference: false, variadic: false, promotion: None }
}

/// `$this->property = value;`
fn storing(property: &[u8], value: Expression) -> StatementKind {
    let span = value.span;
    let boxed = |kind| Box::new(Expression { kind, span });
    let target = boxed(ExpressionKind::Property {
        object: boxed(ExpressionKind::Variable(b"this".to_vec())),
        name: boxed(ExpressionKind::String(property.to_vec())),
        null_safe: false,
    });
    StatementKind::Expression(*boxed(ExpressionKind::Assign { target, value: Box::new(value) }))
}
