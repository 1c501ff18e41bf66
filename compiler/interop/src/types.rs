//! The signatures that can cross the border.

use php_aot_diagnostics::{Diagnostic, Span};
use php_aot_semantic::outline::{Body, BodyKind};
use php_aot_semantic::{ClassName, Hint, Outline};
use php_aot_syntax::ast::{self, ExpressionKind, Identifier, NameKind, TypeHint};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind {
    Int,
    Float,
    Bool,
    String,
    List,
    Callable,
    /// With the full name of the class.
    Object(Vec<u8>),
}

#[derive(Clone, Debug)]
pub struct Declared {
    pub kind: Kind,
    pub is_nullable: bool,
    /// Of the parameter's name, or of the function's for its result.
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Or a static method.
    Function,
    Method,
    Constructor,
}

pub struct Signature<'a> {
    pub syntax: &'a ast::Function,
    pub name: &'a Identifier,
    pub role: Role,
    /// The class of a method.
    pub own: Option<Declared>,
    pub parameters: Vec<Declared>,
    /// `None` for `void`, and for a constructor.
    pub result: Option<Declared>,
}

const TYPES: &str =
    "the types are int, float, bool, string, array, callable and classes, each perhaps nullable";

fn is_named(hint: &TypeHint, wanted: &str) -> bool {
    matches!(hint, TypeHint::Named(name) if name.kind == NameKind::Plain && name.text.eq_ignore_ascii_case(wanted.as_bytes()))
}

impl<'a> Signature<'a> {
    pub fn of(outline: &Outline, body: &Body<'a>, syntax: &'a ast::Function) -> Result<Self, Diagnostic> {
        let class = outline.certain_class(body).and_then(|class| class.name.clone());
        let is_placed =
            body.kind == BodyKind::Function || (class.is_some() && ast::hook_parts(&body.name).is_none());
        let name = syntax.name.as_ref().filter(|_| is_placed).ok_or_else(|| {
            Diagnostic::error("only a named function, or a method of a named class, can meet native code")
                .at(syntax.keyword)
        })?;
        if body.is_generator || syntax.returns_reference {
            return Err(Diagnostic::error(
                "neither a generator nor a reference can pass between PHP and native code",
            )
            .at(name.span));
        }
        let role = match class {
            Some(_) if name.text.eq_ignore_ascii_case(b"__construct") => Role::Constructor,
            Some(_) if !syntax.modifiers.is_static => Role::Method,
            _ => Role::Function,
        };
        let reader = Reader { body, class };
        let result = match &syntax.return_type {
            _ if role == Role::Constructor => None,
            Some(hint) if is_named(hint, "void") => None,
            hint => Some(reader.declared(hint.as_ref(), name.span, "the result")?),
        };
        let parameters = syntax.parameters.iter().map(|it| reader.parameter(it)).collect::<Result<_, _>>()?;
        let own = reader.class.map(|class| Declared {
            kind: Kind::Object(class),
            is_nullable: false,
            span: name.span,
        });
        Ok(Self { syntax, name, role, own, parameters, result })
    }
}

struct Reader<'a> {
    body: &'a Body<'a>,
    class: Option<Vec<u8>>,
}

impl Reader<'_> {
    fn parameter(&self, parameter: &ast::Parameter) -> Result<Declared, Diagnostic> {
        let (span, what) =
            (parameter.name.span, format!("`${}`", String::from_utf8_lossy(&parameter.name.text)));
        if parameter.by_reference || parameter.variadic {
            let message = format!(
                "{what} cannot pass between PHP and native code, since it is a reference or variadic"
            );
            return Err(Diagnostic::error(message)
                .at(span)
                .with_help("take a list, and return what changes"));
        }
        let mut declared = self.declared(parameter.hint.as_ref(), span, &what)?;
        declared.is_nullable |= parameter.default.as_ref().is_some_and(
            |default| matches!(&default.kind, ExpressionKind::Constant(name) if name.text.eq_ignore_ascii_case(b"null")),
        );
        Ok(declared)
    }

    fn declared(&self, hint: Option<&TypeHint>, span: Span, what: &str) -> Result<Declared, Diagnostic> {
        let (plain, is_nullable) = match hint {
            Some(TypeHint::Nullable(inner)) => (Some(&**inner), true),
            Some(TypeHint::Union(members)) => match members.as_slice() {
                [other, null] | [null, other] if is_named(null, "null") => (Some(other), true),
                _ => (None, false),
            },
            _ => (hint, false),
        };
        let kind = plain.and_then(|plain| self.kind(plain)).ok_or_else(|| {
            let message = format!("{what} needs a type that can pass between PHP and native code");
            Diagnostic::error(message).at(span).with_help(TYPES)
        })?;
        Ok(Declared { kind, is_nullable, span })
    }

    fn kind(&self, hint: &TypeHint) -> Option<Kind> {
        let TypeHint::Named(name) = hint else { return None };
        let built_in = [
            ("int", Kind::Int),
            ("float", Kind::Float),
            ("bool", Kind::Bool),
            ("string", Kind::String),
            ("array", Kind::List),
            ("callable", Kind::Callable),
        ];
        if let Some((_, kind)) = built_in.into_iter().find(|(word, _)| is_named(hint, word)) {
            return Some(kind);
        }
        match self.body.namespace.class(name) {
            _ if Hint::of(Some(hint)) != Hint::CLASS => None,
            ClassName::Named(class) if class.eq_ignore_ascii_case(b"Closure") => Some(Kind::Callable),
            ClassName::Named(class) => Some(Kind::Object(class)),
            ClassName::Own => self.class.clone().map(Kind::Object),
            ClassName::Parent | ClassName::Static => None,
        }
    }
}
