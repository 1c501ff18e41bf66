//! A file's bodies of code, and the declarations inside each.

use std::collections::HashMap;
use std::sync::Arc;

use indexmap::IndexSet;
use php_aot_diagnostics::Span;
use php_aot_syntax::ast::{
    self, Arguments, Bytes, ClassKind, Expression, ExpressionKind, Statement, StatementKind,
};
use php_aot_syntax::walk::{Visitor, walk_expression, walk_function, walk_statement, walk_statements};

use crate::evaluate::is_constant_expression;
use crate::{ClassName, DocComment, Namespace, is_superglobal};

/// An index into [`Outline::bodies`]. The file's own body is the first.
pub type BodyId = usize;
/// An index into [`Outline::classes`].
pub type ClassId = usize;

#[derive(Default)]
pub struct Outline<'a> {
    pub statements: &'a [Statement],
    pub distant_doc_comments: &'a [Span],
    pub bodies: Vec<Body<'a>>,
    pub classes: Vec<Class<'a>>,
    /// The functions that exist as soon as the file is loaded, by their full names in lower case.
    pub hoisted_functions: HashMap<Bytes, BodyId>,
    /// These are by name in lower case too. A name may be declared more than once.
    pub classes_by_name: HashMap<Bytes, ClassId>,
    pub methods_by_name: HashMap<Bytes, Vec<BodyId>>,
    /// The values in `const` statements and calls of `define`, by their full names.
    pub constants: HashMap<Bytes, (&'a Expression, Arc<Namespace>)>,
    /// Whether the file runs code of its own, and so is likely to hold the callers of what it declares.
    pub is_script: bool,
    /// Whether it is the code of an `eval`, with an opening tag before it.
    pub is_evaluated: bool,
    pub superglobals: IndexSet<&'a [u8]>,
    pub has_strict_types: bool,
    pub halt_offset: Option<u32>,
}

/// The code of a file, function, method or closure.
#[derive(Default)]
pub struct Body<'a> {
    pub kind: BodyKind,
    pub function: Option<&'a ast::Function>,
    /// With its namespace, but not its class.
    pub name: Bytes,
    /// The body that declares this one.
    pub parent: Option<BodyId>,
    pub class: Option<ClassId>,
    pub namespace: Arc<Namespace>,
    /// The interval that `declare(ticks)` has set where the body starts.
    pub ticks: i64,
    pub declarations: Vec<Declaration>,
    /// Numbers the declarations that take effect when they are reached, by their first offset.
    pub sites: HashMap<u32, Site>,
    /// Captured variables, then static ones: Zend keeps both in one table, in this order.
    pub bound_variables: IndexSet<&'a [u8]>,
    pub capture_count: usize,
    pub is_generator: bool,
    pub uses_this: bool,
    /// In a hook, its property, if the body names that. Otherwise the property may have no storage.
    pub backing_property: Option<&'a [u8]>,
}

impl Body<'_> {
    pub fn is_closure(&self) -> bool {
        matches!(self.kind, BodyKind::Closure | BodyKind::Arrow)
    }

    pub fn modifiers(&self) -> ast::Modifiers {
        self.function.map(|function| function.modifiers).unwrap_or_default()
    }

    pub fn attribute(&self, name: &str) -> Option<&ast::Attribute> {
        self.namespace.attribute(&self.function?.attributes, name)
    }

    pub fn asks_for_inlining(&self, source: &[u8]) -> bool {
        let has_tag =
            self.function.is_some_and(|it| DocComment::of_function(source, it).has_tag(b"aot-inline"));
        has_tag || self.attribute("PhpAot\\Inline").is_some()
    }

    pub fn is_deprecated(&self) -> bool {
        self.function.is_some_and(|function| self.namespace.says_deprecated(&function.attributes))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BodyKind {
    #[default]
    File,
    Function,
    Method,
    Closure,
    Arrow,
}

#[derive(Clone, Copy)]
pub struct Site {
    pub number: usize,
    /// The body of the function or closure that is declared.
    pub body: Option<BodyId>,
}

pub struct Class<'a> {
    pub syntax: &'a ast::Class,
    /// `None` for an anonymous class.
    pub name: Option<Bytes>,
    pub namespace: Arc<Namespace>,
    pub methods: Vec<BodyId>,
    /// Whether it has a name, and Zend declares it only when its statement runs.
    pub is_conditional: bool,
    /// Whether no code of the file comes before it, so that its name cannot mean another class there.
    pub comes_first: bool,
}

/// A part of a body that Zend has to see.
pub enum Declaration {
    /// A `use` or `const` statement.
    Statement(Span),
    /// With its initializer, if that is a constant expression.
    StaticVariable {
        name: Span,
        initializer: Option<Span>,
    },
    Namespace {
        name: Bytes,
        start: u32,
        inner: Option<Vec<Declaration>>,
    },
    Function {
        body: BodyId,
        is_top_level: bool,
    },
    Class {
        class: ClassId,
        is_top_level: bool,
    },
    Closure(BodyId),
    /// With the declarations inside each of the constructor's arguments.
    AnonymousClass {
        class: ClassId,
        arguments: Vec<(Span, Vec<Declaration>)>,
    },
}

impl<'a> Outline<'a> {
    pub fn of(file: &'a ast::File) -> Self {
        let outline = Self {
            statements: &file.statements,
            distant_doc_comments: &file.distant_doc_comments,
            bodies: vec![Body::default()],
            ..Self::default()
        };
        let mut survey = Survey { outline, current: 0, namespace: Arc::default(), ticks: 0 };
        survey.top_level(&file.statements);
        survey.outline
    }

    /// The class that `self` is sure to mean in `body`. A closure can be rebound, and a trait is copied.
    pub fn certain_class(&self, body: &Body) -> Option<&Class<'a>> {
        let class = &self.classes[body.class?];
        (body.kind == BodyKind::Method && class.syntax.kind != ClassKind::Trait).then_some(class)
    }

    /// The method of this name that the class declares itself, if `body` is sure to mean that class.
    pub fn certain_method(&self, class: &ClassName, name: &[u8], body: &Body) -> Option<&Body<'a>> {
        let class = match class {
            ClassName::Own => self.certain_class(body),
            ClassName::Named(_) => self.lineage(class, body).next().filter(|class| class.comes_first),
            _ => None,
        };
        class?
            .methods
            .iter()
            .map(|&id| &self.bodies[id])
            .find(|method| method.name.eq_ignore_ascii_case(name))
    }

    /// How people refer to the body.
    pub fn display_name(&self, body: &Body) -> String {
        let name = String::from_utf8_lossy(&body.name);
        match (body.kind, body.class) {
            (BodyKind::File, _) => "{main}".into(),
            (BodyKind::Method, Some(class)) => {
                let class = self.classes[class].name.as_deref().unwrap_or(b"class@anonymous");
                format!("{}::{name}", String::from_utf8_lossy(class))
            }
            _ => name.into_owned(),
        }
    }
}

/// The value that a `declare` statement gives to `name`.
pub fn directive(directives: &[(ast::Identifier, Expression)], name: &str) -> Option<i64> {
    directives.iter().rev().find_map(|(key, value)| match value.kind {
        ExpressionKind::Int(value) if key.text.eq_ignore_ascii_case(name.as_bytes()) => Some(value),
        _ => None,
    })
}

struct Survey<'a> {
    outline: Outline<'a>,
    current: BodyId,
    namespace: Arc<Namespace>,
    ticks: i64,
}

impl<'a> Survey<'a> {
    fn body(&mut self) -> &mut Body<'a> {
        &mut self.outline.bodies[self.current]
    }

    fn declare(&mut self, declaration: Declaration) {
        self.body().declarations.push(declaration);
    }

    fn add_site(&mut self, span: Span, body: Option<BodyId>) {
        let sites = &mut self.body().sites;
        sites.insert(span.start, Site { number: sites.len(), body });
    }

    fn declarations_in(&mut self, visit: impl FnOnce(&mut Self)) -> Vec<Declaration> {
        let before = self.body().declarations.len();
        visit(self);
        self.body().declarations.split_off(before)
    }

    fn top_level(&mut self, statements: &'a [Statement]) {
        for statement in statements {
            match &statement.kind {
                StatementKind::Block(inner) => self.top_level(inner),
                StatementKind::Namespace { name, body } => {
                    self.namespace = Arc::new(Namespace::named(name.as_ref()));
                    let inner = body.as_ref().map(|body| self.declarations_in(|this| this.top_level(body)));
                    let (name, start) = (self.namespace.name.clone(), statement.span.start);
                    self.declare(Declaration::Namespace { name, start, inner });
                }
                StatementKind::Function(function) => {
                    let body = self.add_body(function, BodyKind::Function, None);
                    let name = self.outline.bodies[body].name.to_ascii_lowercase();
                    self.outline.hoisted_functions.insert(name, body);
                    self.declare(Declaration::Function { body, is_top_level: true });
                }
                StatementKind::Class(class) => {
                    let class = self.add_class(class);
                    self.outline.classes[class].comes_first = !self.outline.is_script;
                    self.declare(Declaration::Class { class, is_top_level: true });
                }
                StatementKind::Use(_) | StatementKind::Declare { .. } | StatementKind::Constants(_) => {
                    self.statement(statement);
                }
                _ => {
                    self.outline.is_script = true;
                    self.statement(statement);
                }
            }
        }
    }

    fn add_class(&mut self, syntax: &'a ast::Class) -> ClassId {
        let id = self.outline.classes.len();
        let name = syntax.name.as_ref().map(|name| self.namespace.qualify(&name.text));
        self.outline.classes_by_name.extend(name.as_ref().map(|name| (name.to_ascii_lowercase(), id)));
        self.outline.classes.push(Class {
            syntax,
            name,
            namespace: self.namespace.clone(),
            methods: vec![],
            is_conditional: false,
            comes_first: false,
        });
        self.add_site(syntax.span, None);
        for method in syntax.methods.iter().filter(|method| method.body != ast::Body::Abstract) {
            let body = self.add_body(method, BodyKind::Method, Some(id));
            self.outline.classes[id].methods.push(body);
            let name = self.outline.bodies[body].name.to_ascii_lowercase();
            self.outline.methods_by_name.entry(name).or_default().push(body);
        }
        id
    }

    fn add_body(&mut self, function: &'a ast::Function, kind: BodyKind, class: Option<ClassId>) -> BodyId {
        let name = function.name.as_ref().map_or(b"{closure}".as_slice(), |name| &name.text);
        let id = self.outline.bodies.len();
        self.outline.bodies.push(Body {
            kind,
            function: Some(function),
            name: if kind == BodyKind::Method { name.to_vec() } else { self.namespace.qualify(name) },
            parent: Some(self.current),
            class,
            namespace: self.namespace.clone(),
            ticks: self.ticks,
            bound_variables: function.captures.iter().map(|it| it.name.text.as_slice()).collect(),
            capture_count: function.captures.len(),
            ..Body::default()
        });
        let outer = std::mem::replace(&mut self.current, id);
        walk_function(self, function);
        self.current = outer;
        id
    }

    /// An arrow function captures the variables that it or the functions inside it name.
    fn mention(&mut self, name: &'a [u8]) {
        let mut body = &mut self.outline.bodies[self.current];
        while let (BodyKind::Arrow, Some(function), Some(parent)) = (body.kind, body.function, body.parent) {
            if function.parameters.iter().all(|parameter| parameter.name.text != name) {
                body.bound_variables.insert(name);
                body.capture_count = body.bound_variables.len();
            }
            body = &mut self.outline.bodies[parent];
        }
    }
}

impl<'a> Visitor<'a> for Survey<'a> {
    fn statement(&mut self, statement: &'a Statement) {
        match &statement.kind {
            StatementKind::Function(function) => {
                let body = self.add_body(function, BodyKind::Function, None);
                self.add_site(function.span, Some(body));
                self.declare(Declaration::Function { body, is_top_level: false });
            }
            StatementKind::Class(class) => {
                let class = self.add_class(class);
                self.outline.classes[class].is_conditional = true;
                self.declare(Declaration::Class { class, is_top_level: false });
            }
            StatementKind::Use(imports) => {
                imports.iter().for_each(|import| Arc::make_mut(&mut self.namespace).import(import));
                self.declare(Declaration::Statement(statement.span));
            }
            StatementKind::Constants(constants) => {
                for (name, value) in constants {
                    self.add_site(name.span, None);
                    self.outline
                        .constants
                        .insert(self.namespace.qualify(&name.text), (value, self.namespace.clone()));
                }
                self.declare(Declaration::Statement(statement.span));
            }
            StatementKind::Static(variables) => {
                for (name, value) in variables {
                    self.body().bound_variables.insert(&name.text);
                    let initializer =
                        value.as_ref().filter(|it| is_constant_expression(it)).map(|it| it.span);
                    self.declare(Declaration::StaticVariable { name: name.span, initializer });
                    value.iter().for_each(|value| self.expression(value));
                }
            }
            StatementKind::Declare { directives, body } => {
                self.outline.has_strict_types |= directive(directives, "strict_types") == Some(1);
                let outer_ticks = self.ticks;
                self.ticks = directive(directives, "ticks").unwrap_or(outer_ticks);
                if let Some(body) = body {
                    walk_statements(self, body);
                    self.ticks = outer_ticks;
                }
            }
            StatementKind::HaltCompiler { data_offset } => self.outline.halt_offset = Some(*data_offset),
            _ => walk_statement(self, statement),
        }
    }

    fn expression(&mut self, expression: &'a Expression) {
        match &expression.kind {
            ExpressionKind::Variable(name) if name == b"this" => self.body().uses_this = true,
            ExpressionKind::Variable(name) if is_superglobal(name) => {
                self.outline.superglobals.insert(name);
            }
            ExpressionKind::Variable(name) => self.mention(name),
            ExpressionKind::Property { object, name, .. } => {
                if let (ExpressionKind::Variable(object), ExpressionKind::String(name)) =
                    (&object.kind, &name.kind)
                    && object == b"this"
                    && ast::hook_parts(&self.body().name).is_some_and(|(property, _)| property == name)
                {
                    self.body().backing_property = Some(name);
                }
                walk_expression(self, expression);
            }
            ExpressionKind::Closure(function) => {
                function.captures.iter().for_each(|capture| self.mention(&capture.name.text));
                let is_arrow = matches!(function.body, ast::Body::Arrow { .. });
                let class = self.body().class;
                let body = self.add_body(
                    function,
                    if is_arrow { BodyKind::Arrow } else { BodyKind::Closure },
                    class,
                );
                self.add_site(function.span, Some(body));
                self.declare(Declaration::Closure(body));
            }
            ExpressionKind::NewAnonymous { class, arguments } => {
                let class = self.add_class(class);
                let list = if let Arguments::List(list) = arguments { list.as_slice() } else { &[] };
                let arguments = list
                    .iter()
                    .map(|it| (it.span, self.declarations_in(|this| this.expression(&it.value))))
                    .collect();
                self.declare(Declaration::AnonymousClass { class, arguments });
            }
            ExpressionKind::Call { name, arguments: Arguments::List(arguments) } => {
                if let [constant, value] = arguments.as_slice()
                    && let ExpressionKind::String(constant) = &constant.value.kind
                    && name.text.eq_ignore_ascii_case(b"define")
                {
                    self.outline.constants.insert(constant.clone(), (&value.value, self.namespace.clone()));
                }
                walk_expression(self, expression);
            }
            ExpressionKind::Yield { .. } | ExpressionKind::YieldFrom(_) => {
                self.body().is_generator = true;
                walk_expression(self, expression);
            }
            _ => walk_expression(self, expression),
        }
    }
}
