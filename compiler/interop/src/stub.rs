//! What `#[PhpAot\Native]` declares.

use php_aot_diagnostics::{Diagnostic, Span};
use php_aot_semantic::Outline;
use php_aot_semantic::outline::{Body, Class};
use php_aot_syntax::ast::{self, ClassKind, ExpressionKind, StatementKind};

use crate::attribute::{NATIVE, arguments, default_name};
use crate::types::Signature;
use crate::{Declared, Kind, NativeName, Role};

/// A function or method that native code defines.
pub struct Stub {
    pub name: String,
    pub span: Span,
    pub target: NativeName,
    /// What frees the pointer that it returns.
    pub free: Option<NativeName>,
    pub role: Role,
    /// Those of a method start with its object.
    pub parameters: Vec<Declared>,
    /// That of a constructor is its object.
    pub result: Option<Declared>,
    /// Whether it does something under plain PHP, other than to throw.
    pub has_php_body: bool,
}

/// How a value reaches an adapter.
#[derive(Clone, Copy)]
pub enum Wire {
    Int,
    Float,
    Bool,
    Value,
}

/// A class whose objects each own a native value.
pub struct HandleClass {
    pub name: Vec<u8>,
    pub span: Span,
    pub target: NativeName,
    pub free: Option<NativeName>,
}

impl Stub {
    /// `None` unless the body is marked.
    pub fn of(outline: &Outline, body: &Body) -> Option<Result<Self, Diagnostic>> {
        let (attribute, syntax) = (body.attribute(NATIVE)?, body.function?);
        Some(
            Signature::of(outline, body, syntax)
                .and_then(|it| Self::new(outline.display_name(body), attribute, it)),
        )
    }

    fn new(name: String, attribute: &ast::Attribute, signature: Signature) -> Result<Self, Diagnostic> {
        let [target, free] = arguments(attribute, ["name", "free"])?;
        let Signature { role, own, mut parameters, mut result, .. } = signature;
        match role {
            Role::Function => {}
            Role::Method => parameters = own.into_iter().chain(parameters).collect(),
            Role::Constructor => result = own,
        }
        let span = signature.name.span;
        match result.as_ref().map(|result| &result.kind) {
            Some(Kind::Callable) => {
                return Err(Diagnostic::error("native code cannot return a callable").at(span));
            }
            Some(Kind::String | Kind::List) => {}
            _ if free.is_some() => {
                let help = "what frees a handle is named on its class";
                return Err(Diagnostic::error("`free` is for a function that returns a string or a list")
                    .at(span)
                    .with_help(help));
            }
            _ => {}
        }
        let target = target.map_or_else(|| default_name(signature.name), Ok)?;
        Ok(Self {
            name,
            span,
            target,
            free,
            role,
            parameters,
            result,
            has_php_body: does_something(signature.syntax),
        })
    }

    /// The adapter's parameters. Those of a constructor start with the object to fill.
    pub fn wires(&self) -> Vec<Wire> {
        let wire = |declared: &Declared| match declared.kind {
            _ if declared.is_nullable => Wire::Value,
            Kind::Int => Wire::Int,
            Kind::Float => Wire::Float,
            Kind::Bool => Wire::Bool,
            _ => Wire::Value,
        };
        (self.role == Role::Constructor)
            .then_some(Wire::Value)
            .into_iter()
            .chain(self.parameters.iter().map(wire))
            .collect()
    }
}

fn does_something(function: &ast::Function) -> bool {
    let ast::Body::Block { statements, .. } = &function.body else { return false };
    match statements.first().map(|first| &first.kind) {
        Some(StatementKind::Expression(first)) => !matches!(first.kind, ExpressionKind::Throw(_)),
        first => first.is_some(),
    }
}

impl HandleClass {
    pub(crate) fn of(class: &Class) -> Option<Result<Self, Diagnostic>> {
        let attribute = class.namespace.attribute(&class.syntax.attributes, NATIVE)?;
        Some(match (&class.name, &class.syntax.name, class.syntax.kind) {
            (Some(name), Some(short), ClassKind::Class) => {
                arguments(attribute, ["name", "free"]).and_then(|[target, free]| {
                    let target = target.map_or_else(|| default_name(short), Ok)?;
                    Ok(Self { name: name.clone(), span: short.span, target, free })
                })
            }
            _ => Err(Diagnostic::error("only a named class can hold a native value").at(attribute.name.span)),
        })
    }
}
