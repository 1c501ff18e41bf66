//! Finding what a call calls.

use php_aot_ir::{Value, helper};
use php_aot_semantic::outline::{Body, BodyId};
use php_aot_semantic::{ClassName, GlobalName};
use php_aot_syntax::ast::{Arguments, ClassReference, Expression, ExpressionKind as E, hook_parts};

use crate::Lowerer;
use crate::arguments::Signature;
use crate::class::ClassOperand;
use crate::operand::Operand;
use crate::path::{Mode, is_named};

/// The ways to call a method of one's own class.
#[derive(Clone, Copy)]
enum Receiver {
    This,
    Own,
    Static,
}

impl Receiver {
    fn of(class: &ClassName) -> Option<Self> {
        match class {
            ClassName::Own => Some(Self::Own),
            ClassName::Static => Some(Self::Static),
            _ => None,
        }
    }
}

impl<'a> Lowerer<'a> {
    /// With `keeps_reference`, the result is a reference if the function returns one.
    pub(crate) fn call(&mut self, call: &'a Expression, keeps_reference: bool) -> Operand {
        self.at(call.span);
        let (callee, signature, arguments, line) = match &call.kind {
            E::Call { name, arguments } => {
                let name = self.namespace.function(name);
                let as_written = |this: &mut Self| this.function_call(&name, arguments, keeps_reference);
                let builtin =
                    self.rewritten(call, as_written).or_else(|| self.builtin_call(&name, arguments, call));
                return builtin.unwrap_or_else(|| as_written(self));
            }
            E::DynamicCall { callee, arguments } => {
                let between = &self.source[callee.span.end as usize..];
                let parenthesis = between.iter().position(|&byte| byte == b'(').unwrap_or_default();
                let line = self.file.lines.line(callee.span.end + parenthesis as u32);
                if let E::String(name) = &callee.kind
                    && !name.contains(&b':')
                {
                    self.ir.line = line;
                    let name = GlobalName {
                        name: name.strip_prefix(b"\\").unwrap_or(name).to_vec(),
                        fallback: None,
                    };
                    return self.function_call(&name, arguments, keeps_reference);
                }
                let callable = self.expression(callee);
                let callee = self.apply(helper::FIND_CALLABLE, &[callable]);
                (self.own(callee), Signature::unknown(), arguments, line)
            }
            E::MethodCall { object, name, arguments, null_safe } => {
                let receiver =
                    (is_named(object, b"this") && self.is_instance_method()).then_some(Receiver::This);
                let signature = self.own_method(receiver, name);
                let callee =
                    self.certain_method(&signature).unwrap_or_else(|| self.method(object, name, *null_safe));
                (callee, signature, arguments, self.at(name.span))
            }
            E::StaticCall { class, name, arguments } => {
                let receiver = match class {
                    ClassReference::Named(class) => Receiver::of(&self.namespace.class(class)),
                    ClassReference::Dynamic(_) => None,
                };
                let signature = match (receiver, &name.kind) {
                    (None, E::String(name)) => self.public_method(class, name),
                    _ => self.own_method(receiver, name),
                };
                let callee =
                    self.certain_method(&signature).unwrap_or_else(|| self.static_method(class, name));
                (callee, signature, arguments, self.at(name.span))
            }
            _ => unreachable!("only calls are passed"),
        };
        self.invoke(callee, &signature, arguments, line, keeps_reference)
    }

    fn note_scope_access(&mut self, function: &[u8]) {
        let name = function.to_ascii_lowercase();
        self.ir.function.has_dynamic_scope |=
            matches!(name.as_slice(), b"compact" | b"extract" | b"get_defined_vars");
    }

    pub(crate) fn function_call(
        &mut self,
        name: &GlobalName,
        arguments: &'a Arguments,
        keeps_reference: bool,
    ) -> Operand {
        self.note_scope_access(name.last_resort());
        let outline = self.file.outline;
        let hoisted = outline.hoisted_functions.get(&name.name.to_ascii_lowercase());
        let signature = match (hoisted, name.certain().and_then(|name| self.file.platform.function(name))) {
            (Some(&id), _) => Signature::of_target(id, &outline.bodies[id]),
            (None, Some(builtin)) => Signature::of_builtin(builtin),
            (None, None) => Signature::unknown(),
        };
        let callee = self.find_function(name);
        self.invoke(callee, &signature, arguments, self.ir.line, keeps_reference)
    }

    pub(crate) fn find_function(&mut self, name: &GlobalName) -> Value {
        let helper =
            if name.fallback.is_some() { helper::FIND_NAMESPACED_FUNCTION } else { helper::FIND_FUNCTION };
        let text = self.ir.string(&name.name);
        let callee = self.ir.call(helper, &[text]);
        self.expect_builtin(callee, name);
        callee
    }

    /// For a method of one's own class that is known, and can be called from here.
    fn certain_method(&mut self, signature: &Signature) -> Option<Value> {
        let method = &self.file.outline.bodies[signature.target?];
        let helper = match method.modifiers().is_static {
            true => helper::OWN_STATIC_METHOD,
            false => self.is_instance_method().then_some(helper::OWN_METHOD)?,
        };
        let name = self.ir.string(&method.name);
        Some(self.ir.call(helper, &[name]))
    }

    fn method(&mut self, object: &'a Expression, name: &'a Expression, null_safe: bool) -> Value {
        let outline = self.file.outline;
        // In a library, a method of the same name is more often one that this object hands its work on to.
        let namesakes = match &name.kind {
            E::String(name) if outline.is_script || is_named(object, b"this") => outline.namesakes(name),
            _ => Vec::new(),
        };
        let is_stored =
            matches!(object.kind, E::Property { .. } | E::Index { .. } | E::StaticProperty { .. });
        let object = (!is_named(object, b"this") || !self.is_instance_method()).then(|| {
            let object = self.chain_link(object);
            if null_safe { self.unless_null(object, Mode::Read) } else { object }
        });
        let name = self.expression(name);
        let callee = match object {
            Some(object) => {
                let operands = [self.own(object), self.borrow(name)];
                self.ir.call(
                    if is_stored { helper::FIND_METHOD_OF_STORED } else { helper::FIND_METHOD },
                    &operands,
                )
            }
            None => {
                let name = self.borrow(name);
                self.ir.call(helper::FIND_METHOD_OF_THIS, &[name])
            }
        };
        self.release(name);
        self.expect_bodies(callee, namesakes);
        callee
    }

    /// The file's method that `class::name` is likely to be.
    pub(crate) fn likely_method(&self, class: &ClassReference, name: &[u8]) -> Option<BodyId> {
        let ClassReference::Named(class) = class else { return None };
        self.file.outline.likely_method(&self.namespace.class(class), name, self.body)
    }

    /// What is certain of `class::name`. A call of a method that it cannot see may go to a magic one.
    fn public_method(&self, class: &ClassReference, name: &[u8]) -> Signature<'a> {
        let is_public = |it: &&Body| !it.modifiers().is_private && !it.modifiers().is_protected;
        self.declared_method(class, name)
            .filter(is_public)
            .map_or_else(Signature::unknown, Signature::of_body)
    }

    pub(crate) fn declared_method(&self, class: &ClassReference, name: &[u8]) -> Option<&'a Body<'a>> {
        let ClassReference::Named(class) = class else { return None };
        self.file.outline.certain_method(&self.namespace.class(class), name, self.body)
    }

    fn static_method(&mut self, class: &'a ClassReference, name: &'a Expression) -> Value {
        if let E::String(name) = &name.kind
            && let Some((property, kind)) = hook_parts(name).filter(|_| hook_parts(&self.body.name).is_some())
        {
            let operands = [self.ir.string(property), self.ir.bool(kind.eq_ignore_ascii_case(b"set"))];
            return self.ir.call(helper::FIND_PARENT_HOOK, &operands);
        }
        let likely = if let E::String(name) = &name.kind { self.likely_method(class, name) } else { None };
        let class = self.class_operand(class);
        if matches!(&name.kind, E::String(name) if name.eq_ignore_ascii_case(b"__construct")) {
            let class = self.fetch_class(class);
            return self.ir.call(helper::FIND_INHERITED_CONSTRUCTOR, &[class]);
        }
        let name = self.expression(name);
        let forwards_called_class = self.ir.bool(matches!(class, ClassOperand::Scope(_)));
        let operands = [self.fetch_class(class), self.borrow(name), forwards_called_class];
        let callee = self.ir.call(helper::FIND_STATIC_METHOD, &operands);
        self.release(name);
        self.expect_bodies(callee, likely.filter(|&it| self.file.outline.bodies[it].modifiers().is_static));
        callee
    }

    /// What holds for a method of this class and for all that override it. Constructors need not agree.
    fn own_method(&self, receiver: Option<Receiver>, name: &Expression) -> Signature<'a> {
        let outline = self.file.outline;
        let (Some(receiver), Some(class), E::String(name)) =
            (receiver, outline.certain_class(self.body), &name.kind)
        else {
            return Signature::unknown();
        };
        let mut methods = class.methods.iter().map(|&id| (id, &outline.bodies[id]));
        match methods.find(|(_, method)| method.name.eq_ignore_ascii_case(name)) {
            Some((id, method)) if !name.eq_ignore_ascii_case(b"__construct") => {
                let modifiers = method.modifiers();
                let declared = Signature::of_target(id, method);
                match receiver {
                    _ if class.syntax.modifiers.is_final => declared,
                    Receiver::Own => declared,
                    Receiver::This if modifiers.is_private => declared,
                    // A subclass may have an unrelated method of this name.
                    Receiver::Static if modifiers.is_private => Signature::unknown(),
                    _ if modifiers.is_final => declared,
                    _ => declared.or_an_override(),
                }
            }
            _ => Signature::unknown(),
        }
    }
}
