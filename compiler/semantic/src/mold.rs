//! How the objects of a class are likely to start, going by the file's own declarations.

use std::collections::HashSet;

use php_aot_syntax::ast::{self, ClassKind};

use crate::evaluate::Scope;
use crate::layout::instance_properties;
use crate::outline::Body;
use crate::{ClassName, Constant, Evaluator};

/// Objects with one of these take more than their properties.
const UNUSUAL_METHODS: [&[u8]; 5] = [b"__destruct", b"__get", b"__isset", b"__set", b"__unset"];

/// As the runtime's `making.h` has it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mold {
    pub property_count: u16,
    /// With a bit for each property.
    pub unset: u16,
    pub nulls: u16,
    pub has_constructor: bool,
}

impl Evaluator<'_> {
    /// `None` unless the file has all of the class, and its objects are plain and start with nothing counted.
    pub fn likely_mold(&self, class: &ClassName, body: &Body) -> Option<Mold> {
        let lineage: Vec<_> = self.outline.lineage(class, body).collect();
        let may_be_subclass = *class == ClassName::Static && !lineage.first()?.syntax.modifiers.is_final;
        (!may_be_subclass && lineage.last()?.syntax.parent.is_none()).then_some(())?;
        let has_constructor = self.outline.likely_method(class, b"__construct", body).is_some();
        let (mut mold, mut names) = (Mold { has_constructor, ..Mold::default() }, HashSet::new());
        for class in lineage.into_iter().rev() {
            is_plain(class.syntax).then_some(())?;
            for property in instance_properties(class.syntax) {
                // A property that is declared again leaves a gap.
                let bit =
                    1_u16.checked_shl(mold.property_count.into()).filter(|_| names.insert(property.name))?;
                mold.property_count += 1;
                match property.default.map(|default| self.value(default, Scope::of(class))) {
                    None if property.hint.is_some() => mold.unset |= bit,
                    None | Some(Some(Constant::Null)) => mold.nulls |= bit,
                    Some(Some(Constant::Array(elements))) if !elements.is_empty() => return None,
                    Some(None) => return None,
                    Some(Some(_)) => {}
                }
            }
        }
        Some(mold)
    }
}

fn is_plain(class: &ast::Class) -> bool {
    let is_unusual = |name: &[u8]| {
        ast::hook_parts(name).is_some() || UNUSUAL_METHODS.iter().any(|it| it.eq_ignore_ascii_case(name))
    };
    let mut names = class.methods.iter().flat_map(|method| &method.name);
    class.kind == ClassKind::Class && class.traits.is_empty() && !names.any(|name| is_unusual(&name.text))
}
