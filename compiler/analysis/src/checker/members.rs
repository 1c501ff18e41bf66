//! The methods, constants and properties of the classes that are known.

use php_aot_diagnostics::Span;
use php_aot_semantic::ClassName;
use php_aot_support::nearest;
use php_aot_syntax::ast::{ClassReference, Expression, ExpressionKind};
use php_aot_syntax::walk::Visitor;

use super::names::{Unknown, is_slip};
use super::{Checker, MemberKind, Subject};
use crate::declarations::{Class, Kind, Signature};
use crate::text;
use crate::types::{Certainty, Object, Value};

impl<'a> Checker<'a> {
    pub(super) fn class_reference(&mut self, reference: &'a ClassReference) -> Option<Object<'a>> {
        let name = match reference {
            ClassReference::Named(name) => name,
            ClassReference::Dynamic(value) => return self.object(value),
        };
        let (class, certainty) = match self.namespace.class(name) {
            ClassName::Named(_) => (self.need_class(name)?, Certainty::Exact),
            ClassName::Own => (self.scope.class?, Certainty::Exact),
            ClassName::Static => (self.scope.class?, Certainty::Own),
            ClassName::Parent => (self.symbols.class(self.scope.class?.parent.as_ref()?)?, Certainty::Exact),
        };
        self.note(name.span, |_| Subject::Class(class.name.clone()));
        Some(Object::new(class, certainty))
    }

    /// The known subclasses that the object may be of, with all that they inherit. `None` if that is not known.
    pub(super) fn relatives(&self, object: Object<'a>) -> Option<Vec<&'a Class>> {
        if object.certainty == Certainty::Exact {
            return Some(Vec::new());
        }
        let lineages = self.symbols.descendants(object.class).into_iter().map(|it| self.symbols.lineage(it));
        Some(lineages.collect::<Option<Vec<_>>>()?.concat())
    }

    pub(super) fn need_method(
        &mut self,
        receiver: Object<'a>,
        name: &str,
        span: Span,
    ) -> Option<&'a Signature> {
        if let Some(method) = self.symbols.method(receiver.class, name) {
            return Some(method);
        }
        let lineage = self.symbols.lineage(receiver.class)?;
        let may_be_narrowed =
            receiver.certainty == Certainty::Declared && self.symbols.any_class_has_method(name);
        let is_answered = |classes: &[&Class]| classes.iter().any(|class| class.answers(name));
        if !(may_be_narrowed
            || self.is_excused(name)
            || is_answered(&lineage)
            || is_answered(&self.relatives(receiver)?))
        {
            let near = nearest(name, lineage.iter().flat_map(|class| class.method_names())).first().copied();
            let message = format!("`{}` has no method `{name}`", receiver.class.name);
            let is_sure = is_closed(receiver) || is_slip(name, near);
            self.report_unknown(Unknown { code: "unknown-method", message, span, near, is_sure });
        }
        None
    }

    pub(super) fn class_constant(
        &mut self,
        class: &'a ClassReference,
        name: &'a Expression,
    ) -> Option<Value<'a>> {
        self.expression(name);
        let (written, span, name) = (name, name.span, member_name(name)?);
        if name.eq_ignore_ascii_case("class") {
            if let ClassReference::Dynamic(value) = class {
                self.expression(value);
            }
            return Some(Value::Word);
        }
        let owner = self.class_reference(class)?;
        self.note_member(MemberKind::Constant, Some(owner), written);
        let lineage = self.symbols.lineage(owner.class)?;
        let has_it = |classes: &[&Class]| classes.iter().any(|class| class.constants.contains(&name));
        if !(has_it(&lineage) || self.is_excused(&name) || has_it(&self.relatives(owner)?)) {
            let known = lineage.iter().flat_map(|class| &class.constants).map(String::as_str);
            let near = nearest(&name, known).first().copied();
            let message = format!("`{}` has no constant `{name}`", owner.class.name);
            // PHP's own classes get constants from drivers, and from the versions of C libraries.
            let is_sure = (is_closed(owner) && !owner.class.is_builtin) || is_slip(&name, near);
            self.report_unknown(Unknown { code: "unknown-constant", message, span, near, is_sure });
        }
        None
    }

    pub(super) fn property(&self, receiver: Object<'a>, name: &Expression) -> Option<Value<'a>> {
        let name = member_name(name)?;
        // From outside, a private property may be another one, or come from `__get`.
        let own =
            self.scope.class.filter(|own| std::ptr::eq(*own, receiver.class) && !receiver.may_be_null)?;
        own.property(&name)?.holds.value(self.symbols, None)
    }
}

/// `None` if it is computed.
pub fn member_name(name: &Expression) -> Option<String> {
    match &name.kind {
        ExpressionKind::String(name) => Some(text(name)),
        _ => None,
    }
}

/// Whether no unknown subclass is expected to add members.
fn is_closed(object: Object) -> bool {
    object.certainty == Certainty::Exact
        || (object.certainty == Certainty::Own && object.class.kind == Kind::Open)
}
