//! Adapters for C and C++. Each stands on one line, which `#line` makes that of its stub.

use super::{Adapter, Bindings, Place};
use crate::{HandleClass, NativeName, Role, Wire, quoted};

pub struct Header {
    /// It has no quote or line break.
    pub path: String,
    /// Whether it may lack `extern "C"`.
    pub is_c: bool,
}

pub fn source(headers: &[Header], bindings: &Bindings) -> String {
    let includes: String = headers.iter().map(include).collect();
    let handles: String = bindings.handles.iter().map(|&(class, place)| at(place, &handle(class))).collect();
    let adapters: String = bindings.adapters.iter().map(|it| at(it.place, &adapter(it, bindings))).collect();
    format!(
        "#include <php-aot/interop/adapters.h>\n\n{includes}\nnamespace php_aot {{\n{handles}{adapters}\n}}\n"
    )
}

fn include(header: &Header) -> String {
    let line = format!("#include \"{}\"\n", header.path);
    if header.is_c {
        format!("#define restrict __restrict\nextern \"C\" {{\n{line}}}\n#undef restrict\n")
    } else {
        line
    }
}

fn at(place: Place, code: &str) -> String {
    format!("\n#line {} {}\n{code}\n", place.line, quoted(place.file.as_bytes()))
}

/// A C library's name for a handle is often that of a pointer.
fn native_type(name: &NativeName) -> String {
    format!("std::remove_pointer_t<::{name}>")
}

fn handle(class: &HandleClass) -> String {
    let native = native_type(&class.target);
    let free = class.free.as_ref().map_or("nullptr".into(), |free| format!("&::{free}"));
    format!(
        "template <> struct Handle<{native}> : Freeing<{native}, {free}> {{ static constexpr bridge::HandleClass declared{{{}, destroy}}; }};",
        quoted(&class.name)
    )
}

fn adapter(Adapter { stub, symbol, .. }: &Adapter, bindings: &Bindings) -> String {
    let wires = stub.wires().into_iter().map(|wire| match wire {
        Wire::Int => "std::int64_t",
        Wire::Float => "double",
        Wire::Bool => "bool",
        Wire::Value => "Value",
    });
    let (parameters, mut arguments): (Vec<_>, Vec<_>) =
        wires.enumerate().map(|(index, wire)| (format!("{wire} a{index}"), format!("a{index}"))).unzip();
    if stub.role != Role::Constructor {
        arguments.insert(0, "undefined".into());
    }
    let mut facts = vec![
        format!("&::{}", stub.target),
        stub.free.as_ref().map_or("nullptr".into(), |free| format!("&::{free}")),
        bindings.marker(stub.result.as_ref(), native_type),
        u8::from(stub.role != Role::Method).to_string(),
    ];
    facts.extend(stub.parameters.iter().map(|parameter| bindings.marker(Some(parameter), native_type)));
    format!(
        "extern \"C\" Value {symbol}({}) {{ return Adapter<{}>::call({}); }}",
        parameters.join(", "),
        facts.join(", "),
        arguments.join(", ")
    )
}
