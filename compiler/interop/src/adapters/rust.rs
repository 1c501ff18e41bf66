//! Adapters for Rust, as the root of a crate.

use super::{Adapter, Bindings, Place};
use crate::{NativeName, Role, Wire};

/// The source, and the place that each of its lines stands for. The crate has `runtime-rust` as its module `bridge`.
pub fn source<'a>(bindings: &Bindings<'a>) -> Vec<(String, Option<Place<'a>>)> {
    let opening = ["#![allow(warnings)]", "mod bridge;", "use bridge::*;"].map(|line| (line.into(), None));
    let handles = bindings.handles.iter().map(|&(class, place)| {
        (
            format!("handle_class!({}, b\"{}\\0\");", path(&class.target), class.name.escape_ascii()),
            Some(place),
        )
    });
    let adapters = bindings.adapters.iter().map(|it| (adapter(it, bindings), Some(it.place)));
    opening.into_iter().chain(handles).chain(adapters).collect()
}

fn path(name: &NativeName) -> String {
    format!("::{name}")
}

fn adapter(Adapter { stub, symbol, .. }: &Adapter, bindings: &Bindings) -> String {
    let wires = stub.wires().into_iter().map(|wire| match wire {
        Wire::Int => "i64",
        Wire::Float => "f64",
        Wire::Bool => "bool",
        Wire::Value => "Value",
    });
    let parameters: Vec<_> = wires.enumerate().map(|(index, wire)| format!("a{index}: {wire}")).collect();
    let is_constructor = stub.role == Role::Constructor;
    let arguments = stub.parameters.iter().enumerate().map(|(index, parameter)| {
        let (wire, position) =
            (index + usize::from(is_constructor), index + usize::from(stub.role != Role::Method));
        format!("scope.argument::<{}, _>(a{wire}, {position})", bindings.marker(Some(parameter), path))
    });
    format!(
        "#[unsafe(no_mangle)] extern \"C\" fn {symbol}({}) -> Value {{ adapt(|scope| result::<{}, _>({}({}), {})) }}",
        parameters.join(", "),
        bindings.marker(stub.result.as_ref(), path),
        path(&stub.target),
        arguments.collect::<Vec<_>>().join(", "),
        if is_constructor { "a0" } else { "UNDEFINED" },
    )
}
