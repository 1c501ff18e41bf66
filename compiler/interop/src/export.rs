//! What `#[PhpAot\Export]` declares.

use php_aot_diagnostics::{Diagnostic, Span};
use php_aot_semantic::outline::{Body, BodyKind, Class};
use php_aot_semantic::{DocComment, Documented, Outline, Type};
use php_aot_syntax::ast::{Attribute, ClassKind, Identifier};

use crate::attribute::{EXPORT, arguments, default_name};
use crate::types::Signature;
use crate::{Declared, Kind, Role};

/// A function or method that a host can call.
pub struct Export {
    /// As PHP knows it: with its namespace, but not its class.
    pub php_name: Vec<u8>,
    /// An identifier.
    pub name: String,
    pub span: Span,
    pub role: Role,
    pub parameters: Vec<(String, Passed)>,
    pub result: Option<Passed>,
}

pub struct Passed {
    pub declared: Declared,
    /// Of a list.
    pub element: Option<Kind>,
}

pub struct ExportedClass {
    pub php_name: Vec<u8>,
    pub name: String,
    pub span: Span,
    /// With the constructor, if the host can make objects.
    pub methods: Vec<Export>,
}

fn exported_name(attribute: Option<&Attribute>, php_name: &Identifier) -> Result<String, Diagnostic> {
    let [given] = attribute.map_or(Ok([None]), |attribute| arguments(attribute, ["name"]))?;
    let name = given.map_or_else(|| default_name(php_name), Ok)?;
    match name.as_str() == name.first_part() {
        true => Ok(name.to_string()),
        false => Err(Diagnostic::error(format!("`{name}` cannot be a name in C")).at(php_name.span)),
    }
}

impl Export {
    pub(crate) fn of_function(
        outline: &Outline,
        body: &Body,
        source: &[u8],
    ) -> Option<Result<Self, Diagnostic>> {
        let attribute = body.attribute(EXPORT)?;
        if body.kind != BodyKind::Method {
            return Self::new(outline, body, source);
        }
        let class = &outline.classes[body.class?];
        let is_class_marked = class.namespace.attribute(&class.syntax.attributes, EXPORT).is_some();
        (!is_class_marked || !is_public(body)).then(|| {
            let help = "mark the class, which exports each of its public methods";
            Err(Diagnostic::error("this method cannot be exported by itself")
                .at(attribute.name.span)
                .with_help(help))
        })
    }

    fn new(outline: &Outline, body: &Body, source: &[u8]) -> Option<Result<Self, Diagnostic>> {
        Some(Signature::of(outline, body, body.function?).and_then(|signature| {
            let Signature { syntax, name, role, parameters, result, .. } = signature;
            let comment = DocComment::of_function(source, syntax);
            let parameters = syntax.parameters.iter().zip(parameters).map(|(parameter, declared)| {
                let passed = Passed::new(declared, &comment.parameter(&parameter.name.text))?;
                Ok((String::from_utf8_lossy(&parameter.name.text).into(), passed))
            });
            Ok(Self {
                php_name: body.name.clone(),
                name: if role == Role::Constructor {
                    "new".into()
                } else {
                    exported_name(body.attribute(EXPORT), name)?
                },
                span: name.span,
                role,
                parameters: parameters.collect::<Result<_, Diagnostic>>()?,
                result: result.map(|declared| Passed::new(declared, &comment.result())).transpose()?,
            })
        }))
    }
}

fn is_public(method: &Body) -> bool {
    !method.modifiers().is_private && !method.modifiers().is_protected
}

impl Passed {
    fn new(declared: Declared, documented: &Documented) -> Result<Self, Diagnostic> {
        let elements = [
            (Type::INT, Kind::Int),
            (Type::NUMBER, Kind::Float),
            (Type::BOOL, Kind::Bool),
            (Type::STRING, Kind::String),
        ];
        let element =
            elements.into_iter().find(|(ty, _)| documented.get(1) == Some(ty)).map(|(_, kind)| kind);
        let problem = match declared.kind {
            Kind::Callable => Diagnostic::error("a callable cannot be exported").with_help("export a class, and have the host call its methods"),
            Kind::List if element.is_none() => Diagnostic::error("the type of this array's elements is not known")
                .with_help("say in `@param` or `@return` that it is a list<int>, list<float>, list<bool> or list<string>"),
            _ => return Ok(Self { element: element.filter(|_| declared.kind == Kind::List), declared }),
        };
        Err(problem.at(declared.span))
    }
}

impl ExportedClass {
    pub(crate) fn of(outline: &Outline, class: &Class, source: &[u8]) -> Option<Result<Self, Diagnostic>> {
        let attribute = class.namespace.attribute(&class.syntax.attributes, EXPORT)?;
        let (Some(php_name), Some(short), ClassKind::Class) =
            (&class.name, &class.syntax.name, class.syntax.kind)
        else {
            return Some(Err(
                Diagnostic::error("only a function or a named class can be exported").at(attribute.name.span)
            ));
        };
        let bodies = || class.methods.iter().map(|&method| &outline.bodies[method]);
        let is_constructor = |body: &Body| body.name.eq_ignore_ascii_case(b"__construct");
        let can_construct = !class.syntax.modifiers.is_abstract;
        let is_exported = |body: &&Body| {
            let is_special = body.name.starts_with(b"__") || body.name.starts_with(b"$");
            is_public(body) && if is_constructor(body) { can_construct } else { !is_special }
        };
        let implied = (can_construct && !bodies().any(is_constructor)).then(|| Export {
            php_name: Vec::new(),
            name: "new".into(),
            span: short.span,
            role: Role::Constructor,
            parameters: Vec::new(),
            result: None,
        });
        let declared = bodies().filter(is_exported).filter_map(|body| Export::new(outline, body, source));
        let methods: Result<_, _> = implied.map(Ok).into_iter().chain(declared).collect();
        Some(methods.and_then(|methods| {
            Ok(Self {
                php_name: php_name.clone(),
                name: exported_name(Some(attribute), short)?,
                span: short.span,
                methods,
            })
        }))
    }
}
