//! What the rules may ask about an argument. Each answer goes by its constant value, if it has one.

use std::sync::Arc;

use php_aot_semantic::{Constant, ConstantArray, Key};
use php_aot_syntax::ast::{Bytes, Expression, ExpressionKind, MagicConstant};

use crate::Lowerer;

impl Lowerer<'_> {
    pub(super) fn string(&self, argument: &Expression) -> Option<Bytes> {
        if let Constant::String(text) = self.evaluate(argument)? { Some(text) } else { None }
    }

    pub(super) fn list(&self, argument: &Expression) -> Option<Arc<ConstantArray>> {
        if let Constant::Array(array) = self.evaluate(argument)? { Some(array) } else { None }
    }

    pub(super) fn is_string(&self, argument: &Expression) -> bool {
        self.string(argument).is_some()
    }

    pub(super) fn is_bool(&self, argument: &Expression) -> bool {
        matches!(self.evaluate(argument), Some(Constant::Bool(_)))
    }

    pub(super) fn is_true(&self, argument: &Expression) -> bool {
        matches!(self.evaluate(argument), Some(Constant::Bool(true)))
    }

    pub(super) fn is_index(&self, argument: &Expression) -> bool {
        matches!(self.evaluate(argument), Some(Constant::Int(0..)))
    }

    pub(super) fn is_own_path(&self, argument: &Expression) -> bool {
        argument.kind == ExpressionKind::Magic(MagicConstant::File)
    }

    pub(super) fn is_in_function(&self) -> bool {
        self.body.function.is_some()
    }

    pub(super) fn is_function(&self, name: &Expression) -> bool {
        self.string(name).is_some_and(|name| self.file.platform.function(&name).is_some())
    }

    pub(super) fn is_class(&self, name: &Expression) -> bool {
        self.string(name).and_then(|name| self.file.platform.class(&name)).is_some_and(|it| !it.is_interface)
    }

    pub(super) fn is_interface(&self, name: &Expression) -> bool {
        self.string(name).and_then(|name| self.file.platform.class(&name)).is_some_and(|it| it.is_interface)
    }

    pub(super) fn is_method(&self, class: &Expression, name: &Expression) -> bool {
        let class = self.string(class).and_then(|class| self.file.platform.class(&class));
        class.zip(self.string(name)).is_some_and(|(class, name)| class.has_method(&name))
    }

    pub(super) fn is_constant(&self, name: &Expression) -> bool {
        self.string(name).is_some_and(|name| self.file.platform.has_constant(&name))
    }

    pub(super) fn is_extension(&self, name: &Expression) -> bool {
        self.string(name).is_some_and(|name| self.file.platform.has_extension(&name))
    }

    /// An array with the list's elements for keys, unless one of them would change as a key.
    pub(super) fn set_of(&self, list: &Expression) -> Option<Constant> {
        let member = |element: &Constant| {
            let key = element
                .to_key()
                .filter(|key| matches!(key, Key::Int(_)) == matches!(element, Constant::Int(_)))?;
            Some((key, Constant::Null))
        };
        Some(Constant::Array(
            self.list(list)?.values().map(member).collect::<Option<ConstantArray>>()?.into(),
        ))
    }

    /// Two integers with a bit for each of its elements, if those are all single ASCII characters.
    pub(super) fn bits_of(&self, list: &Expression) -> Option<[Constant; 2]> {
        let bit = |element: &Constant| match element {
            Constant::String(text) if text.len() == 1 => 1_u128.checked_shl(text[0].into()),
            _ => None,
        };
        let bits = self.list(list)?.values().try_fold(0, |bits, element| Some(bits | bit(element)?))?;
        Some([bits, bits >> 64].map(|half| Constant::Int(half as i64)))
    }

    /// Whether its elements are strings that cannot be taken for numbers, so that `==` compares a string to them as text.
    pub(super) fn has_only_words(&self, list: &Expression) -> bool {
        let is_word =
            |it: &Constant| matches!(it, Constant::String(text) if !text.iter().any(u8::is_ascii_digit));
        self.list(list).is_some_and(|list| list.values().all(is_word))
    }

    /// Whether it has this many conversions, each a bare `%s` or `%d`.
    pub(super) fn is_plain_format(&self, format: &Expression, count: usize) -> bool {
        self.string(format).is_some_and(|format| {
            let conversions: Vec<_> = format.split(|&byte| byte == b'%').skip(1).collect();
            conversions.len() == count && conversions.iter().all(|rest| matches!(rest, [b's' | b'd', ..]))
        })
    }
}
