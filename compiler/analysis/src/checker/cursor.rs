//! What the checker knows at an editor's cursor.
//!
//! An editor is better served by a likely answer than by none. So here a variable keeps the object that it was last
//! given, a closure keeps its class, `$this` in a trait is of that trait, and any declared property tells its type.

use php_aot_diagnostics::Span;
use php_aot_syntax::ast::{self, Body, Catch, Expression};

use super::members::member_name;
use super::{Checker, Scope};
use crate::collect::class_name;
use crate::declarations::Class;
use crate::types::{Certainty, Object, Type, Value};
use crate::{Surroundings, Symbols, text};

pub struct Cursor<'a> {
    offset: Option<u32>,
    found: Option<(Span, Subject<'a>)>,
}

/// Names are full.
pub enum Subject<'a> {
    Function(String),
    Class(String),
    Constant(String),
    /// `None` if the class is not known.
    Member(Option<Member<'a>>),
    /// With those that its body has mentioned before.
    Variable(Local<'a>, Vec<Local<'a>>),
}

pub struct Member<'a> {
    pub kind: MemberKind,
    pub class: &'a Class,
    pub name: String,
    /// Whether the code belongs to that class, or to one that inherits from it.
    pub is_inside: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MemberKind {
    Method,
    StaticMethod,
    Property,
    StaticProperty,
    Constant,
}

#[derive(Clone)]
pub struct Local<'a> {
    pub name: String,
    pub first_mention: Span,
    pub type_name: Option<String>,
    object: Option<Object<'a>>,
}

pub fn subject_at<'a>(
    file: &'a ast::File,
    symbols: &'a Symbols<'a>,
    offset: u32,
) -> Option<(Span, Subject<'a>)> {
    let mut checker = Checker::looking(file, symbols, Some(offset));
    checker.block(&file.statements);
    checker.cursor?.found
}

impl<'a> Checker<'a> {
    /// One that goes by likely types, and reports nothing.
    pub(super) fn looking(file: &'a ast::File, symbols: &'a Symbols<'a>, offset: Option<u32>) -> Self {
        let cursor = Some(Cursor { offset, found: None });
        Self { is_guarded: true, cursor, ..Self::new(file, symbols, Surroundings::default()) }
    }

    pub(super) fn note(&mut self, span: Span, subject: impl FnOnce(&Self) -> Subject<'a>) {
        if let Some(offset) = self.cursor.as_ref().and_then(|cursor| cursor.offset)
            && (span.start..=span.end).contains(&offset)
        {
            self.cursor = Some(Cursor { offset: Some(offset), found: Some((span, subject(self))) });
        }
    }

    /// Gives what a property is declared to hold, if there is a cursor.
    pub(super) fn note_member(
        &mut self,
        kind: MemberKind,
        receiver: Option<Object<'a>>,
        name: &Expression,
    ) -> Option<Value<'a>> {
        self.cursor.as_ref()?;
        let (span, name, symbols) = (name.span, member_name(name)?, self.symbols);
        if matches!(kind, MemberKind::Method | MemberKind::StaticMethod) {
            self.note_method_call(span, receiver, &name);
        }
        self.note(span, |this| {
            let own = this.scope.class.map(|own| symbols.known_lineage(own)).unwrap_or_default();
            Subject::Member(receiver.map(|Object { class, .. }| {
                let is_inside = own.iter().any(|it| std::ptr::eq(*it, class));
                Member { kind, class, name: name.clone(), is_inside }
            }))
        });
        let lineage = symbols.known_lineage(receiver?.class);
        lineage.iter().find_map(|class| class.property(&name))?.holds.value(symbols, None)
    }

    /// Gives the object that the variable is likely to hold, if there is a cursor.
    pub(super) fn note_variable(
        &mut self,
        name: &'a [u8],
        span: Span,
        sure: Option<Value<'a>>,
    ) -> Option<Value<'a>> {
        self.cursor.as_ref()?;
        let mut local = self.local(name, span).clone();
        if let Some(sure) = sure {
            local.hold(Some(sure));
        }
        let likely = local.object.map(Value::Object);
        self.note(span, |this| Subject::Variable(local, this.scope.mentioned.values().cloned().collect()));
        likely
    }

    pub(super) fn note_assignment(&mut self, name: &'a [u8], span: Span, value: Option<Value<'a>>) {
        if self.cursor.is_some() {
            let lasts = self.scope.locals.is_written_once(name) || matches!(value, Some(Value::Object(_)));
            self.local(name, span).hold(value.filter(|_| lasts));
            self.note_variable(name, span, value);
        }
    }

    pub(super) fn note_catch(&mut self, catch: &'a Catch) {
        if let (Some(_), Some(variable), [class]) = (&self.cursor, &catch.variable, catch.classes.as_slice())
        {
            let class = class_name(&self.namespace, class).and_then(|name| self.symbols.class(&name));
            let value = class.map(|class| Value::Object(Object::new(class, Certainty::Declared)));
            self.note_assignment(&variable.text, variable.span, value);
        }
    }

    pub(super) fn note_entry(&mut self, function: &'a ast::Function, outer: &Scope<'a>) {
        if self.cursor.is_none() {
            return;
        }
        if function.name.is_none() {
            let is_arrow = matches!(function.body, Body::Arrow { .. });
            let is_captured =
                |name: &[u8]| is_arrow || function.captures.iter().any(|it| it.name.text == name);
            let captured = outer.mentioned.iter().filter(|(name, _)| is_captured(name));
            self.scope.mentioned.extend(captured.map(|(name, local)| (*name, local.clone())));
            self.scope.class = outer.class;
        }
        let own = self.scope.class.map(|class| class.name.as_str());
        for parameter in &function.parameters {
            let ast::Identifier { text: name, span } = &parameter.name;
            let declared = Type::of_parameter(parameter, &self.namespace, own);
            let mut local = Local::new(name, *span);
            if parameter.variadic {
                local.hold(Some(Value::Array));
            } else {
                local.hold(declared.value(self.symbols, None));
                local.type_name = Some(declared.to_string()).filter(|name| !name.is_empty());
            }
            self.scope.mentioned.insert(name, local);
            self.note_variable(name, *span, None);
        }
        if let Some(class) = self.scope.class.filter(|_| !function.modifiers.is_static) {
            self.local(b"this", function.keyword)
                .hold(Some(Value::Object(Object::new(class, Certainty::Own))));
        }
    }

    fn local(&mut self, name: &'a [u8], span: Span) -> &mut Local<'a> {
        self.scope.mentioned.entry(name).or_insert_with(|| Local::new(name, span))
    }
}

impl<'a> Local<'a> {
    fn new(name: &[u8], first_mention: Span) -> Self {
        Self { name: text(name), first_mention, type_name: None, object: None }
    }

    fn hold(&mut self, value: Option<Value<'a>>) {
        self.object = if let Some(Value::Object(object)) = value { Some(object) } else { None };
        let or_null = if self.object.is_some_and(|object| object.may_be_null) { "|null" } else { "" };
        self.type_name = value.map(|value| format!("{value}{or_null}"));
    }
}
