//! One package's native settings, and the stubs that they serve.

use std::path::Path;

use anyhow::{Result, bail};
use php_aot_diagnostics::{Diagnostic, LineIndex, Span};
use php_aot_interop::adapters::{Adapter, Bindings, Place};
use php_aot_interop::{Interface, Kind, NativeName, Stub, adapter_symbol};
use php_aot_manifest::Native;
use php_aot_support::SourceProblem;

use crate::rust::Crate;

pub struct Package<'a> {
    /// `None` for the project itself.
    pub name: Option<&'a str>,
    pub folder: &'a Path,
    pub settings: &'a Native,
    pub files: Vec<&'a PhpFile<'a>>,
}

pub struct PhpFile<'a> {
    /// The path from the project's folder.
    pub name: &'a str,
    pub path: &'a Path,
    pub source: &'a [u8],
    /// The compiler's.
    pub key: u64,
    pub interface: Interface,
}

impl PhpFile<'_> {
    pub fn problem(&self, diagnostic: Diagnostic) -> SourceProblem {
        SourceProblem { diagnostic, path: self.path.into(), source: self.source.into() }
    }
}

/// A stub or a handle class.
pub(crate) struct Declaration<'a> {
    pub file: &'a PhpFile<'a>,
    pub span: Span,
    pub place: Place<'a>,
    pub target: &'a NativeName,
    pub free: Option<&'a NativeName>,
}

impl<'a> Package<'a> {
    pub(crate) fn cannot_build(&self) -> String {
        format!("cannot build the native code of {}", self.name.unwrap_or("the project"))
    }

    pub(crate) fn declarations(&self) -> Vec<Declaration<'a>> {
        let of_file = |&file: &&'a PhpFile<'a>| {
            let lines = LineIndex::new(file.source);
            let stubs = file.interface.stubs.iter().map(|(_, it)| (it.span, &it.target, it.free.as_ref()));
            let handles = file.interface.handles.iter().map(|it| (it.span, &it.target, it.free.as_ref()));
            stubs.chain(handles).map(move |(span, target, free)| Declaration {
                file,
                span,
                place: place(file, &lines, span),
                target,
                free,
            })
        };
        self.files.iter().flat_map(of_file).collect()
    }

    /// Those whose names start with that of a crate, and the others.
    pub(crate) fn bindings(&self, crates: &[Crate]) -> Result<(Bindings<'a>, Bindings<'a>)> {
        let (mut in_rust, mut in_c) = (Bindings::default(), Bindings::default());
        let is_rust = |name: &NativeName| {
            name.as_str().contains("::") && crates.iter().any(|it| it.name == name.first_part())
        };
        for &file in &self.files {
            let lines = LineIndex::new(file.source);
            for handle in &file.interface.handles {
                let bindings = if is_rust(&handle.target) { &mut in_rust } else { &mut in_c };
                bindings.handles.push((handle, place(file, &lines, handle.span)));
            }
            for (body, stub) in &file.interface.stubs {
                let bindings = if is_rust(&stub.target) { &mut in_rust } else { &mut in_c };
                let (symbol, place) = (adapter_symbol(file.key, *body), place(file, &lines, stub.span));
                bindings.adapters.push(Adapter { stub, symbol, place });
            }
        }
        for file in &self.files {
            for (_, stub) in &file.interface.stubs {
                if let Some(problem) =
                    unknown_handle(stub, if is_rust(&stub.target) { &in_rust } else { &in_c })
                {
                    bail!(file.problem(problem));
                }
            }
        }
        Ok((in_rust, in_c))
    }
}

fn place<'a>(file: &PhpFile<'a>, lines: &LineIndex, span: Span) -> Place<'a> {
    Place { file: file.name, line: lines.line(span.start) }
}

fn unknown_handle(stub: &Stub, bindings: &Bindings) -> Option<Diagnostic> {
    stub.parameters.iter().chain(&stub.result).find_map(|declared| match &declared.kind {
        Kind::Object(class) if bindings.handle(class).is_none() => {
            let message = format!(
                "`{}` holds no value of the language that `{}` is in",
                String::from_utf8_lossy(class),
                stub.target
            );
            let help = "mark the class with `#[PhpAot\\Native('its_native_type')]`, in the same package";
            Some(Diagnostic::error(message).at(declared.span).with_help(help))
        }
        _ => None,
    })
}
