//! Where an object keeps its properties, as far as its class's declaration settles that.

use std::collections::HashMap;

use php_aot_syntax::ast::{self, ClassKind};

use crate::{Hint, Type};

/// A property as its own class's methods see it. That holds in every subclass too.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    pub position: u16,
    /// What its type takes unchanged.
    pub accepted: Type,
    pub is_readonly: bool,
}

pub type Layout<'a> = HashMap<&'a [u8], Field>;

/// Zend numbers properties as it meets them, and adds those of traits last. It is empty for a class with a parent,
/// whose own come first, or with hooks, whose properties may have no place.
pub fn layout_of(class: &ast::Class) -> Layout<'_> {
    let has_hooks =
        class.methods.iter().flat_map(|it| &it.name).any(|it| ast::hook_parts(&it.text).is_some());
    if class.kind != ClassKind::Class || class.parent.is_some() || has_hooks {
        return Layout::new();
    }
    (instance_properties(class).into_iter().zip(0..=u16::MAX))
        .map(|(property, position)| {
            let is_readonly = property.modifiers.is_readonly || class.modifiers.is_readonly;
            (property.name, Field { position, accepted: Hint::of(property.hint).accepted, is_readonly })
        })
        .collect()
}

/// Declared as such, or by a parameter of the constructor.
pub(crate) struct InstanceProperty<'a> {
    pub name: &'a [u8],
    pub hint: Option<&'a ast::TypeHint>,
    pub default: Option<&'a ast::Expression>,
    modifiers: ast::Modifiers,
}

/// Those that the class itself declares, in Zend's order.
pub(crate) fn instance_properties(class: &ast::Class) -> Vec<InstanceProperty<'_>> {
    let parameters = class.methods.iter().flat_map(|method| &method.parameters);
    let promoted = parameters.filter_map(|it| Some((&it.name, &it.hint, &None, it.promotion?)));
    let declared = class.properties.iter().map(|it| (&it.name, &it.hint, &it.default, it.modifiers));
    let mut properties: Vec<_> = declared.chain(promoted).filter(|(.., it)| !it.is_static).collect();
    properties.sort_by_key(|(name, ..)| name.span.start);
    (properties.into_iter())
        .map(|(name, hint, default, modifiers)| InstanceProperty {
            name: &name.text,
            hint: hint.as_ref(),
            default: default.as_ref(),
            modifiers,
        })
        .collect()
}
