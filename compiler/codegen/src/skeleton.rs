//! A file's declarations on their own lines, with a marker in place of each native body.
//!
//! `runtime-cpp/src/engine/binding.cpp` reads the opcodes that Zend makes of this.

use php_aot_diagnostics::Span;
use php_aot_semantic::outline::{BodyId, ClassId, Declaration};
use php_aot_syntax::ast;

use crate::File;

pub fn skeleton(file: &File) -> Vec<u8> {
    let mut writer =
        Writer { file, text: b"<?php ".to_vec(), line: 1, doc_comments: file.outline.distant_doc_comments };
    if file.outline.has_strict_types {
        writer.write("declare(strict_types=1);");
    }
    let declarations = &file.outline.bodies[0].declarations;
    writer.statements(declarations);
    let has_braces =
        declarations.iter().any(|it| matches!(it, Declaration::Namespace { inner: Some(_), .. }));
    writer.write(if has_braces { "namespace {" } else { "{" });
    writer.write(writer.marker(0) + ";");
    // Zend fills some superglobals only when it has seen their names.
    for name in file.outline.superglobals.iter().filter(|&&name| name != b"GLOBALS") {
        writer.write([b"isset($", *name, b");"].concat());
    }
    writer.write("}");
    writer.text
}

struct Writer<'a> {
    file: &'a File<'a>,
    text: Vec<u8>,
    line: u32,
    /// Those that stand apart from their declarations, and are not passed yet.
    doc_comments: &'a [Span],
}

impl Writer<'_> {
    fn write(&mut self, text: impl AsRef<[u8]>) {
        self.text.extend(text.as_ref());
    }

    fn move_to(&mut self, offset: u32) {
        if let Some(comment) = self.doc_comments.first().filter(|comment| comment.start < offset) {
            self.copy(comment.start, comment.end);
        }
        let line = self.file.lines.line(offset).max(self.line);
        self.write("\n".repeat((line - self.line) as usize));
        self.line = line;
    }

    fn copy(&mut self, start: u32, end: u32) {
        self.move_to(start);
        self.write(&self.file.source[Span::new(start, end).range()]);
        self.line = self.file.lines.line(end);
        self.doc_comments = &self.doc_comments[self.doc_comments.partition_point(|it| it.start < end)..];
    }

    fn marker(&self, body: BodyId) -> String {
        format!("print 'php-aot:{:x}:{body}'", self.file.key)
    }

    fn statements(&mut self, declarations: &[Declaration]) {
        for declaration in declarations {
            match *declaration {
                Declaration::Statement(span) => self.statement(span),
                Declaration::StaticVariable { name, initializer } => {
                    self.move_to(name.start);
                    self.write("static ");
                    self.copy(name.start, name.end);
                    if let Some(value) = initializer {
                        self.write("=");
                        self.copy(value.start, value.end);
                    }
                    self.write(";");
                }
                Declaration::Namespace { ref name, start, ref inner } => {
                    self.move_to(start);
                    self.write([b"namespace ", name.as_slice()].concat());
                    match inner {
                        Some(inner) => self.between("{", "}", |this| this.statements(inner)),
                        None => self.write(";"),
                    }
                }
                Declaration::Function { body, is_top_level } => {
                    self.placed(is_top_level, |this| this.function(body));
                }
                Declaration::Class { class, is_top_level } => {
                    self.placed(is_top_level, |this| this.class(class, &[]));
                    // A hoisted class leaves no opcode, so this one keeps its place.
                    self.write("print 0;");
                }
                Declaration::Closure(_) | Declaration::AnonymousClass { .. } => {
                    self.expression(declaration);
                    self.write(";");
                }
            }
        }
    }

    /// A statement can end with `?>`.
    fn statement(&mut self, span: Span) {
        let text = self.file.source[span.range()].trim_ascii_end();
        let length = text.strip_suffix(b"?>").or(text.strip_suffix(b";")).unwrap_or(text).len();
        self.copy(span.start, span.start + length as u32);
        self.write(";");
    }

    fn between(&mut self, open: &str, close: &str, inner: impl FnOnce(&mut Self)) {
        self.write(open);
        inner(self);
        self.write(close);
    }

    /// Zend hoists only what stands at the top level.
    fn placed(&mut self, is_top_level: bool, declare: impl FnOnce(&mut Self)) {
        if is_top_level { declare(self) } else { self.between("if (1) {", "}", declare) }
    }

    fn expression(&mut self, declaration: &Declaration) {
        match declaration {
            Declaration::Closure(body) => self.function(*body),
            Declaration::AnonymousClass { class, arguments } => self.class(*class, arguments),
            _ => unreachable!("an expression declares nothing else"),
        }
    }

    fn elements(&mut self, declarations: &[Declaration]) {
        for declaration in declarations {
            self.expression(declaration);
            self.write(",");
        }
    }

    fn class(&mut self, class: ClassId, arguments: &[(Span, Vec<Declaration>)]) {
        let class = &self.file.outline.classes[class];
        let mut copied = class.syntax.span.start;
        for (span, declarations) in arguments {
            self.copy(copied, span.start);
            self.between("[", "]", |this| this.elements(declarations));
            copied = span.end;
        }
        for &method in &class.methods {
            copied = self.up_to_end_of_body(copied, method);
        }
        self.copy(copied, class.syntax.span.end);
    }

    fn function(&mut self, body: BodyId) {
        let span = self.syntax(body).span;
        let copied = self.up_to_end_of_body(span.start, body);
        self.copy(copied, span.end.max(copied));
    }

    fn syntax(&self, body: BodyId) -> &ast::Function {
        self.file.outline.bodies[body].function.expect("only the file's own body has no syntax")
    }

    /// Writes the source from `start` with the body replaced, and returns how far it got.
    fn up_to_end_of_body(&mut self, start: u32, id: BodyId) -> u32 {
        let body = &self.file.outline.bodies[id];
        let (span, is_arrow) = match self.syntax(id).body {
            ast::Body::Block { span, .. } if self.file.functions[id].is_some() => (span, false),
            ast::Body::Arrow { span, .. } if self.file.functions[id].is_some() => (span, true),
            _ => return start,
        };
        let (open, separator, close) = if is_arrow { ("[", ",", "]") } else { ("{", ";", "}") };
        let captures = body.bound_variables.iter().filter(|_| is_arrow).map(|name| [b"$", *name].concat());
        let traits = [(body.uses_this, "isset($this)"), (body.is_generator, "(yield)")];
        let traits = traits.into_iter().filter(|(holds, _)| *holds).map(|(_, code)| code.into());
        let traits = traits.chain(body.backing_property.map(|name| [b"$this->", name].concat()));

        self.copy(start, span.start);
        self.between(open, close, |this| {
            for part in [this.marker(id).into_bytes()].into_iter().chain(captures).chain(traits) {
                this.write(part);
                this.write(separator);
            }
            if is_arrow {
                this.elements(&body.declarations)
            } else {
                this.statements(&body.declarations)
            }
            this.move_to(span.end - 1);
        });
        span.end
    }
}
