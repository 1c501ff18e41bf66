//! The call chains that the manifest forbids.

use php_aot_diagnostics::Diagnostic;
use wildmatch::WildMatch;

use super::FileId;
use super::graph::{Graph, NodeId};
use crate::Finding;

pub fn forbidden_chains(graph: &Graph) -> Vec<(FileId, Finding)> {
    let mut found = unknown_colors(graph);
    for (color, banned) in graph.program.forbidden {
        let starts = with_color(graph, color);
        for banned in banned {
            let goals = with_color(graph, banned);
            let ways = graph.ways_to(&goals, |_| true);
            found.extend(starts.iter().filter_map(|&start| {
                let (file, routine) = (graph.nodes[start].file?, &graph.nodes[start].routine);
                let rule = format!("`{color}` must not reach `{banned}`");
                let diagnostic = if goals.binary_search(&start).is_ok() {
                    Diagnostic::error(format!("{rule}, but `{}` is both", routine.name)).at(routine.name_span)
                } else {
                    let (span, chain) = graph.chain(start, &ways)?;
                    Diagnostic::error(format!("{rule}: {chain}")).at(span)
                };
                Some((file, Finding { code: "forbidden-call", diagnostic }))
            }));
        }
    }
    found
}

/// In order.
fn with_color(graph: &Graph, color: &str) -> Vec<NodeId> {
    let patterns = graph.program.colors.get(color).into_iter().flatten();
    let patterns: Vec<_> =
        patterns.map(|it| WildMatch::new_case_insensitive(it.trim_start_matches('\\'))).collect();
    let has_it = |node: &NodeId| {
        let routine = &graph.nodes[*node].routine;
        routine.marks.colors.iter().any(|it| it == color)
            || patterns.iter().any(|it| it.matches(&routine.name))
    };
    (0..graph.nodes.len()).filter(has_it).collect()
}

/// A misspelt color would turn its rules off.
fn unknown_colors(graph: &Graph) -> Vec<(FileId, Finding)> {
    let rules = graph.program.forbidden;
    let known: Vec<_> =
        rules.keys().chain(rules.values().flatten()).chain(graph.program.colors.keys()).collect();
    let unknown = graph.written().filter_map(|(_, file, routine)| {
        let color = routine.marks.colors.iter().find(|color| !known.contains(color))?;
        let diagnostic = Diagnostic::warning(format!("the manifest does not name the color `{color}`"))
            .at(routine.name_span)
            .with_help("rules go under [check.forbid], such as `pure = [\"io\"]`");
        Some((file, Finding { code: "annotation", diagnostic }))
    });
    unknown.collect()
}
