use mago_syntax::ast as mago;
use mago_syntax::ast::{ModifierSequenceExt, Sequence};
use php_aot_diagnostics::Span;

use super::{Converter, name, written_name};
use crate::ast::{
    Attribute, Body, Capture, Class, ClassConstant, ClassKind, Function, Modifiers, Name, Parameter,
    Property, TypeHint,
};
use crate::span;

/// What every kind of function has.
struct Signature<'a> {
    attributes: &'a Sequence<'a, mago::AttributeList<'a>>,
    keyword: &'a mago::Keyword<'a>,
    returns_reference: bool,
    parameters: &'a mago::FunctionLikeParameterList<'a>,
    return_type: Option<&'a mago::FunctionLikeReturnTypeHint<'a>>,
    span: Span,
}

/// mago's four kinds of function share field names, but no type.
macro_rules! signature {
    ($node:ident, $keyword:ident) => {
        Signature {
            attributes: &$node.attribute_lists,
            keyword: &$node.$keyword,
            returns_reference: $node.ampersand.is_some(),
            parameters: &$node.parameter_list,
            return_type: $node.return_type_hint.as_ref(),
            span: span($node),
        }
    };
}

impl Converter<'_> {
    pub(super) fn named_function(&mut self, function: &mago::Function) -> Function {
        let body = self.block_body(&function.body);
        Function {
            name: Some(self.word(&function.name)),
            ..self.function(signature!(function, function), body)
        }
    }

    fn method(&mut self, method: &mago::Method) -> Function {
        let body = match &method.body {
            mago::MethodBody::Abstract(_) => Body::Abstract,
            mago::MethodBody::Concrete(block) => self.block_body(block),
        };
        Function {
            name: Some(self.word(&method.name)),
            modifiers: modifiers(&method.modifiers),
            ..self.function(signature!(method, function), body)
        }
    }

    pub(super) fn closure(&mut self, closure: &mago::Closure) -> Function {
        let body = self.block_body(&closure.body);
        let captures = closure.use_clause.iter().flat_map(|clause| clause.variables.iter());
        Function {
            modifiers: Modifiers { is_static: closure.r#static.is_some(), ..Modifiers::default() },
            captures: captures
                .map(|it| Capture {
                    name: self.variable_word(&it.variable),
                    by_reference: it.ampersand.is_some(),
                })
                .collect(),
            ..self.function(signature!(closure, function), body)
        }
    }

    pub(super) fn arrow_function(&mut self, function: &mago::ArrowFunction) -> Function {
        let value = self.outside_hooks(|this| this.operand(function.expression));
        let body = Body::Arrow { value: Box::new(value.expression), span: value.outer };
        Function {
            modifiers: Modifiers { is_static: function.r#static.is_some(), ..Modifiers::default() },
            ..self.function(signature!(function, r#fn), body)
        }
    }

    fn block_body(&mut self, block: &mago::Block) -> Body {
        Body::Block { statements: self.outside_hooks(|this| this.block(block)), span: span(block) }
    }

    fn outside_hooks<T>(&mut self, convert: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.hooked_property.take();
        let converted = convert(self);
        self.hooked_property = outer;
        converted
    }

    fn function(&mut self, signature: Signature, body: Body) -> Function {
        Function {
            name: None,
            attributes: self.attributes(signature.attributes),
            modifiers: Modifiers::default(),
            returns_reference: signature.returns_reference,
            parameters: self.parameters(signature.parameters),
            captures: Vec::new(),
            return_type: signature.return_type.map(|it| self.hint(&it.hint)),
            body,
            keyword: span(signature.keyword),
            span: self.with_doc_comment(signature.span),
        }
    }

    pub(super) fn attributes(&mut self, lists: &Sequence<mago::AttributeList>) -> Vec<Attribute> {
        let attribute = |written: &mago::Attribute| Attribute {
            name: name(&written.name),
            arguments: self.argument_list(written.argument_list.as_ref()),
        };
        lists.iter().flat_map(|list| list.attributes.iter()).map(attribute).collect()
    }

    pub(super) fn parameters(&mut self, list: &mago::FunctionLikeParameterList) -> Vec<Parameter> {
        list.parameters.iter().map(|it| self.parameter(it)).collect()
    }

    fn parameter(&mut self, parameter: &mago::FunctionLikeParameter) -> Parameter {
        Parameter {
            name: self.variable_word(&parameter.variable),
            hint: parameter.hint.as_ref().map(|hint| self.hint(hint)),
            default: parameter.default_value.as_ref().map(|default| self.expression(default.value)),
            by_reference: parameter.ampersand.is_some(),
            variadic: parameter.ellipsis.is_some(),
            promotion: (!parameter.modifiers.is_empty()).then(|| modifiers(&parameter.modifiers)),
        }
    }

    pub(super) fn hint(&self, hint: &mago::Hint) -> TypeHint {
        match hint {
            mago::Hint::Parenthesized(it) => self.hint(it.hint),
            mago::Hint::Nullable(it) => TypeHint::Nullable(Box::new(self.hint(it.hint))),
            mago::Hint::Union(it) => {
                let members = [it.left, it.right].into_iter().flat_map(|side| match self.hint(side) {
                    TypeHint::Union(members) => members,
                    member => vec![member],
                });
                TypeHint::Union(members.collect())
            }
            mago::Hint::Intersection(it) => {
                let members = [it.left, it.right].into_iter().flat_map(|side| match self.hint(side) {
                    TypeHint::Intersection(members) => members,
                    member => vec![member],
                });
                TypeHint::Intersection(members.collect())
            }
            _ => TypeHint::Named(self.name_at(span(hint))),
        }
    }

    pub(super) fn name_at(&self, span: Span) -> Name {
        written_name(&self.source[span.range()], span)
    }

    pub(super) fn class(&mut self, class: &mago::Class) -> Class {
        Class {
            modifiers: modifiers(&class.modifiers),
            parent: parent(class.extends.as_ref()),
            interfaces: implemented(class.implements.as_ref()),
            ..self.class_like(
                ClassKind::Class,
                Some(&class.name),
                &class.attribute_lists,
                &class.members,
                span(class),
            )
        }
    }

    pub(super) fn anonymous_class(&mut self, class: &mago::AnonymousClass) -> Class {
        Class {
            modifiers: modifiers(&class.modifiers),
            parent: parent(class.extends.as_ref()),
            interfaces: implemented(class.implements.as_ref()),
            span: span(class),
            ..self.class_like(ClassKind::Class, None, &class.attribute_lists, &class.members, span(class))
        }
    }

    pub(super) fn interface(&mut self, it: &mago::Interface) -> Class {
        Class {
            interfaces: it.extends.iter().flat_map(|list| list.types.iter()).map(name).collect(),
            ..self.class_like(
                ClassKind::Interface,
                Some(&it.name),
                &it.attribute_lists,
                &it.members,
                span(it),
            )
        }
    }

    pub(super) fn trait_declaration(&mut self, it: &mago::Trait) -> Class {
        self.class_like(ClassKind::Trait, Some(&it.name), &it.attribute_lists, &it.members, span(it))
    }

    pub(super) fn enum_declaration(&mut self, it: &mago::Enum) -> Class {
        Class {
            interfaces: implemented(it.implements.as_ref()),
            ..self.class_like(ClassKind::Enum, Some(&it.name), &it.attribute_lists, &it.members, span(it))
        }
    }

    fn class_like(
        &mut self,
        kind: ClassKind,
        name: Option<&mago::LocalIdentifier>,
        attribute_lists: &Sequence<mago::AttributeList>,
        members: &Sequence<mago::ClassLikeMember>,
        whole: Span,
    ) -> Class {
        let (mut constants, mut properties, mut methods) = (Vec::new(), Vec::new(), Vec::new());
        let (mut traits, mut trait_aliases, mut cases) = (Vec::new(), Vec::new(), Vec::new());
        for member in members.iter() {
            match member {
                mago::ClassLikeMember::Method(method) => {
                    for promoted in method.parameter_list.parameters.iter() {
                        if let Some(list) = &promoted.hooks {
                            methods.extend(self.hooks(&promoted.variable, promoted.hint.as_ref(), list));
                        }
                    }
                    methods.push(self.method(method));
                }
                mago::ClassLikeMember::Constant(group) => {
                    constants.extend(group.items.iter().map(|it| ClassConstant {
                        name: self.word(&it.name),
                        attributes: self.attributes(&group.attribute_lists),
                        hint: group.hint.as_ref().map(|hint| self.hint(hint)),
                        value: self.expression(it.value),
                    }))
                }
                mago::ClassLikeMember::Property(mago::Property::Plain(group)) => {
                    properties.extend(group.items.iter().map(|item| Property {
                        name: self.variable_word(item.variable()),
                        modifiers: modifiers(&group.modifiers),
                        hint: group.hint.as_ref().map(|hint| self.hint(hint)),
                        default: match item {
                            mago::PropertyItem::Concrete(item) => Some(self.expression(item.value)),
                            mago::PropertyItem::Abstract(_) => None,
                        },
                    }));
                }
                mago::ClassLikeMember::Property(mago::Property::Hooked(property)) => {
                    methods.extend(self.hooks(
                        property.item.variable(),
                        property.hint.as_ref(),
                        &property.hook_list,
                    ));
                }
                mago::ClassLikeMember::TraitUse(used) => {
                    traits.extend(used.trait_names.iter().map(super::name));
                    trait_aliases.extend(aliases(used).map(|alias| self.word(alias)));
                }
                mago::ClassLikeMember::EnumCase(case) => cases.push(match &case.item {
                    mago::EnumCaseItem::Unit(it) => (self.word(&it.name), None),
                    mago::EnumCaseItem::Backed(it) => (self.word(&it.name), Some(self.expression(it.value))),
                }),
            }
        }
        Class {
            kind,
            name: name.map(|it| self.word(it)),
            attributes: self.attributes(attribute_lists),
            modifiers: Modifiers::default(),
            parent: None,
            interfaces: Vec::new(),
            traits,
            trait_aliases,
            cases,
            constants,
            properties,
            methods,
            span: self.with_doc_comment(whole),
        }
    }
}

fn parent(extends: Option<&mago::Extends>) -> Option<Name> {
    extends?.types.first().map(name)
}

fn implemented(list: Option<&mago::Implements>) -> Vec<Name> {
    list.iter().flat_map(|list| list.types.iter()).map(name).collect()
}

fn aliases<'a>(used: &'a mago::TraitUse<'a>) -> impl Iterator<Item = &'a mago::LocalIdentifier<'a>> {
    let adaptations = match &used.specification {
        mago::TraitUseSpecification::Concrete(block) => block.adaptations.as_slice(),
        mago::TraitUseSpecification::Abstract(_) => &[],
    };
    adaptations.iter().filter_map(|adaptation| match adaptation {
        mago::TraitUseAdaptation::Alias(it) => it.alias.as_ref(),
        mago::TraitUseAdaptation::Precedence(_) => None,
    })
}

pub(super) fn modifiers(written: &Sequence<mago::Modifier>) -> Modifiers {
    Modifiers {
        is_static: written.contains_static(),
        is_abstract: written.contains_abstract(),
        is_final: written.contains_final(),
        is_private: written.contains_private(),
        is_protected: written.contains_protected(),
        is_readonly: written.contains_readonly(),
    }
}
