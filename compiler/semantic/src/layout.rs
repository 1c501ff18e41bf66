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
    let parameters = class.methods.iter().flat_map(|method| &method.parameters);
    let promoted = parameters.filter_map(|it| Some((&it.name, &it.hint, it.promotion?)));
    let declared = class.properties.iter().map(|it| (&it.name, &it.hint, it.modifiers));
    let mut properties: Vec<_> = declared.chain(promoted).filter(|(.., it)| !it.is_static).collect();
    properties.sort_by_key(|(name, ..)| name.span.start);
    (properties.into_iter().zip(0..=u16::MAX))
        .map(|((name, hint, modifiers), position)| {
            let is_readonly = modifiers.is_readonly || class.modifiers.is_readonly;
            (
                name.text.as_slice(),
                Field { position, accepted: Hint::of(hint.as_ref()).accepted, is_readonly },
            )
        })
        .collect()
}
