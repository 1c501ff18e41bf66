//! The ways in which an object of a class that is declared immutable can change.

use std::collections::HashSet;

use php_aot_diagnostics::Diagnostic;

use super::FileId;
use super::graph::Graph;
use crate::declarations::Class;
use crate::{Finding, Symbols};

/// These run before anything else has the object.
const BUILDERS: [&str; 4] = ["__construct", "__clone", "__unserialize", "__wakeup"];

/// All whose code can run on an object of the class.
pub fn relatives<'a>(name: &str, symbols: &Symbols<'a>) -> Vec<&'a Class> {
    let Some(class) = symbols.class(name) else { return Vec::new() };
    let mut seen = HashSet::new();
    let all = [class].into_iter().chain(symbols.descendants(class)).flat_map(|it| symbols.known_lineage(it));
    all.filter(|class| seen.insert(&class.name)).collect()
}

pub fn changes(graph: &Graph) -> Vec<(FileId, Finding)> {
    let mut found = Vec::new();
    for (home, name, name_span) in &graph.immutable {
        let mut report = |file, span, fault: String, help| {
            let diagnostic =
                Diagnostic::error(format!("`{name}` is immutable, but {fault}")).at(span).with_help(help);
            found.push((file, Finding { code: "mutation", diagnostic }));
        };
        for class in relatives(name, graph.program.symbols) {
            for open in class
                .properties
                .iter()
                .filter(|it| !(it.is_readonly || it.access.is_hidden || it.access.is_static))
            {
                let fault = format!("any code can write `{}::${}`", class.name, open.name);
                report(*home, *name_span, fault, "make it readonly or private");
            }
            let methods = class
                .methods
                .iter()
                .filter(|it| !BUILDERS.iter().any(|builder| builder.eq_ignore_ascii_case(&it.name)));
            for node in methods
                .filter_map(|it| graph.find(&format!("{}::{}", class.name, it.name)))
                .map(|id| &graph.nodes[id])
            {
                let places: Vec<_> = match node.file.filter(|file| *file < graph.program.first_unchecked) {
                    Some(file) => node.routine.writes.iter().map(|span| (file, *span)).collect(),
                    None => Vec::from_iter(node.routine.writes.first().map(|_| (*home, *name_span))),
                };
                for (file, span) in places {
                    report(
                        file,
                        span,
                        format!("`{}` writes a property", node.routine.name),
                        "change a clone, and return that",
                    );
                }
            }
        }
    }
    found
}
