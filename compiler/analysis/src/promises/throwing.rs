//! The exceptions that leave a function which is declared never to throw.

use std::collections::BTreeMap;

use php_aot_diagnostics::Diagnostic;

use super::FileId;
use super::graph::{Graph, NodeId};
use super::routine::Event;
use crate::{Finding, Symbols};

pub fn escapes(graph: &Graph) -> Vec<(FileId, Finding)> {
    let promising: Vec<_> = graph.written().filter(|it| it.2.marks.never_throws).collect();
    let symbols = graph.program.symbols;
    let mut throwers = BTreeMap::<&str, BTreeMap<NodeId, &Event>>::new();
    for node in graph.reached_from(promising.iter().map(|it| it.0)).into_keys() {
        for throw in graph.nodes[node].routine.throws.iter().filter(|it| lets_out(it, &it.name, symbols)) {
            throwers.entry(&throw.name).or_default().entry(node).or_insert(throw);
        }
    }
    let mut found = Vec::new();
    for (class, throws) in throwers {
        let ways =
            graph.ways_to(&Vec::from_iter(throws.keys().copied()), |call| lets_out(call, class, symbols));
        found.extend(promising.iter().filter_map(|&(node, file, routine)| {
            let promise = format!("`{}` must not throw, but `{class}` can leave it", routine.name);
            let diagnostic = match throws.get(&node) {
                Some(throw) => Diagnostic::error(promise).at(throw.span),
                None => graph
                    .chain(node, &ways)
                    .map(|(span, chain)| Diagnostic::error(format!("{promise}: {chain}")).at(span))?,
            };
            Some((file, Finding { code: "may-throw", diagnostic }))
        }));
    }
    found
}

/// Whether an exception of the class gets from there to the caller.
fn lets_out(place: &Event, class: &str, symbols: &Symbols) -> bool {
    let lineage = symbols.class(class).map(|class| symbols.known_lineage(class)).unwrap_or_default();
    let names = || lineage.iter().map(|it| it.name.as_str()).chain([class, "Throwable"]);
    let catches = |caught: &String| names().any(|name| name.eq_ignore_ascii_case(caught));
    place.caught.as_ref().is_some_and(|caught| !caught.iter().any(catches))
}
