//! Functions, classes and constants that nothing declares.

use php_aot_diagnostics::{Diagnostic, Severity, Span};
use php_aot_semantic::GlobalName;
use php_aot_support::nearest;
use php_aot_syntax::ast::{Name, NameKind, TypeHint};

use super::{Checker, Subject};
use crate::collect::class_name;
use crate::declarations::{Class, Signature};
use crate::types::{Value, is_keyword};
use crate::{Finding, bare_name, extensions, split_name, text};

/// Short names are near to others by chance.
const SHORTEST_TELLING_NAME: usize = 6;

pub struct Unknown<'n> {
    pub code: &'static str,
    pub message: String,
    pub span: Span,
    /// A known name that may have been meant.
    pub near: Option<&'n str>,
    pub is_sure: bool,
}

impl From<Unknown<'_>> for Finding {
    fn from(Unknown { code, message, span, near, is_sure }: Unknown) -> Self {
        let severity = if is_sure { Severity::Error } else { Severity::Warning };
        let help = near.map(|near| format!("did you mean `{near}`?"));
        Self { code, diagnostic: Diagnostic { severity, message, span: Some(span), help } }
    }
}

/// Whether `near` is so like `name` that a slip is the only likely reason.
pub fn is_slip(name: &str, near: Option<&str>) -> bool {
    let name = bare_name(name);
    near.is_some_and(|near| {
        name.len() >= SHORTEST_TELLING_NAME && strsim::osa_distance(&name, &bare_name(near)) <= 1
    })
}

impl<'a> Checker<'a> {
    pub(super) fn is_excused(&self, name: &str) -> bool {
        self.is_guarded || self.probed.contains(&bare_name(name)) || self.symbols.is_vague(name)
    }

    pub(super) fn report_unknown(&mut self, unknown: Unknown) {
        let Finding { code, diagnostic } = unknown.into();
        self.report(code, diagnostic);
    }

    pub(super) fn need_function(&mut self, written: &Name) -> Option<&'a Signature> {
        let (name, symbols) = (self.namespace.function(written), self.symbols);
        if let Some(found) = candidates(&name).find(|name| symbols.has_function(name)) {
            self.note(written.span, |_| Subject::Function(found.clone()));
            self.note_function_call(written.span, &found);
            return symbols.function(&found);
        }
        self.note_function_call(written.span, &text(name.last_resort()));
        self.unknown_global(
            "function",
            "unknown-function",
            &name,
            written.span,
            symbols.function_names(),
            true,
        );
        None
    }

    pub(super) fn constant(&mut self, written: &Name) -> Option<Value<'a>> {
        match written.text.to_ascii_lowercase().as_slice() {
            b"null" => return Some(Value::Null),
            b"true" | b"false" => return Some(Value::Bool),
            b"__compiler_halt_offset__" | b"__property__" => return None,
            _ => {}
        }
        let (name, symbols) = (self.namespace.constant(written), self.symbols);
        if let Some(found) = candidates(&name).find(|name| symbols.has_constant(name)) {
            self.note(written.span, |_| Subject::Constant(found));
        } else {
            let are_all_known = !symbols.defines_any_constant;
            self.unknown_global(
                "constant",
                "unknown-constant",
                &name,
                written.span,
                symbols.constant_names(),
                are_all_known,
            );
        }
        None
    }

    fn unknown_global(
        &mut self,
        kind: &str,
        code: &'static str,
        name: &GlobalName,
        span: Span,
        known: impl Iterator<Item = &'a str>,
        are_all_known: bool,
    ) {
        let shown = text(name.last_resort());
        if self.is_excused(&shown) {
            return;
        }
        let known: Vec<_> = known.collect();
        let near = candidates(name).find_map(|name| near_in_namespace(&name, &known));
        let may_appear = self.surroundings.has_optional_packages
            || self.surroundings.may_be_in_framework
            || !are_all_known;
        let is_sure = if extensions::may_have_function_or_constant(&shown) {
            // A near name with the same start shows that the extension is there.
            is_slip(&shown, near) && near.is_some_and(|near| near.get(..4) == shown.get(..4))
        } else {
            is_slip(&shown, near) || !may_appear
        };
        let near = near.or_else(|| namesake(&shown, &known));
        self.report_unknown(Unknown {
            code,
            message: format!("unknown {kind} `{shown}`"),
            span,
            near,
            is_sure,
        });
    }

    /// For a place where PHP loads the class.
    pub(super) fn need_class(&mut self, written: &Name) -> Option<&'a Class> {
        let name = class_name(&self.namespace, written)?;
        if let Some(unknown) = self.unknown_class(&name, written) {
            self.report_unknown(unknown);
        }
        self.symbols.class(&name)
    }

    /// For a place where an unknown class only never matches.
    pub(super) fn mention_class(&mut self, written: &Name) {
        let name = class_name(&self.namespace, written);
        if let Some(unknown) = name.and_then(|name| self.unknown_class(&name, written)) {
            self.report_unknown(Unknown { is_sure: false, ..unknown });
        }
    }

    pub(super) fn mention_type(&mut self, hint: &TypeHint) {
        match hint {
            TypeHint::Named(name) if is_keyword(name) => {}
            TypeHint::Named(name) => self.mention_class(name),
            TypeHint::Nullable(inner) => self.mention_type(inner),
            TypeHint::Union(members) | TypeHint::Intersection(members) => {
                members.iter().for_each(|member| self.mention_type(member));
            }
        }
    }

    fn unknown_class(&self, name: &str, written: &Name) -> Option<Unknown<'a>> {
        if self.symbols.has_class(name) || self.is_excused(name) {
            return None;
        }
        let known: Vec<_> = self.symbols.class_names().collect();
        let near = near_in_namespace(name, &known);
        let is_local =
            written.kind == NameKind::Plain && name == text(&self.namespace.qualify(&written.text));
        let unimported = namesake(name, &known).filter(|_| is_local);
        let is_foreign = self.surroundings.is_library && !self.symbols.has_namespace(split_name(name).0);
        let may_appear = self.surroundings.has_optional_packages || is_foreign;
        Some(Unknown {
            code: "unknown-class",
            message: format!("unknown class `{name}`"),
            span: written.span,
            near: unimported.or(near).or_else(|| namesake(name, &known)),
            is_sure: !extensions::may_have_class(name)
                && (is_slip(name, near) || unimported.is_some() || !may_appear),
        })
    }
}

fn candidates(name: &GlobalName) -> impl Iterator<Item = String> {
    [&name.name].into_iter().chain(&name.fallback).map(|name| text(name))
}

fn near_in_namespace<'n>(name: &str, known: &[&'n str]) -> Option<&'n str> {
    let (namespace, bare) = split_name(name);
    let neighbours = || known.iter().copied().filter(|it| split_name(it).0.eq_ignore_ascii_case(namespace));
    let near = *nearest(bare, neighbours().map(|it| split_name(it).1)).first()?;
    neighbours().find(|it| split_name(it).1 == near)
}

/// The same name in another namespace, the shortest first.
fn namesake<'n>(name: &str, known: &[&'n str]) -> Option<&'n str> {
    let bare = split_name(name).1;
    known
        .iter()
        .copied()
        .filter(|it| split_name(it).1.eq_ignore_ascii_case(bare))
        .min_by_key(|it| (it.len(), *it))
}
