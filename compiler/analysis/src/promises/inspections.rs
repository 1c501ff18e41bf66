//! Passes each inspection down the call graph.

use super::graph::Graph;
use super::marks::{BOXED_VALUE, INSPECTIONS};
use super::{Inspected, Verdict};
use crate::Finding;

pub fn inspect(graph: &Graph) -> Verdict {
    let mut verdict = Verdict::default();
    for inspection in INSPECTIONS {
        let marked = graph.written().filter(|it| it.2.marks.inspections.contains(&inspection));
        for (node, start) in graph.reached_from(marked.map(|it| it.0)) {
            let Some(file) = graph.nodes[node].file.filter(|file| *file < graph.program.first_unchecked)
            else {
                continue;
            };
            let (routine, asker) = (&graph.nodes[node].routine, &graph.nodes[start].routine.name);
            let reason = format!(
                "`{asker}` asks for this inspection{}",
                if node == start { "" } else { ", and leads here" }
            );
            verdict.findings.extend(routine.waste.iter().filter(|it| it.code == inspection).map(|it| {
                (file, Finding { code: inspection, diagnostic: it.diagnostic.clone().with_help(&reason) })
            }));
            verdict.to_optimize.extend((inspection == BOXED_VALUE).then_some(Inspected {
                file,
                span: routine.span,
                reason,
            }));
        }
    }
    verdict
}
