//! Control flow, in Graphviz's language.

use php_aot_codegen::File;
use php_aot_ir::{Block, Cfg, Function, Terminator, Tier};
use php_aot_semantic::outline::BodyId;

use crate::versions;

/// It has a cluster for each version, and a box of IR for each block.
pub fn graph(file: &File, body: BodyId) -> String {
    let name = escaped(&file.outline.display_name(&file.outline.bodies[body]));
    let clusters: String = versions(file, body).map(cluster).collect();
    format!("digraph \"{name}\" {{\n  node [shape=box, fontname=monospace];\n{clusters}}}\n")
}

fn cluster(function: &Function) -> String {
    let tier = match function.tier {
        Tier::General => "general",
        Tier::Optimistic => "optimistic",
        Tier::Shortcut { .. } => "shortcut",
    };
    let mut text = format!("  subgraph cluster_{tier} {{\n    label={tier};\n");
    for block in Cfg::of(function).order {
        text += &format!(
            "    {tier}_{block} [label=\"{}\"];\n",
            escaped(&function.block_text(block).to_string())
        );
        for (target, label) in edges(&function.blocks[block].terminator) {
            text += &format!("    {tier}_{block} -> {tier}_{target} [label=\"{label}\"];\n");
        }
    }
    text + "  }\n"
}

fn edges(terminator: &Terminator) -> Vec<(Block, String)> {
    match terminator {
        Terminator::Branch { then, otherwise, .. } => vec![(*then, "yes".into()), (*otherwise, "no".into())],
        Terminator::Try { body, handler } => vec![(*body, String::new()), (*handler, "throws".into())],
        Terminator::Switch { cases, default, .. } => {
            let cases = cases.iter().map(|(number, block)| (*block, number.to_string()));
            cases.chain([(*default, "default".into())]).collect()
        }
        other => other.successors().into_iter().map(|block| (block, String::new())).collect(),
    }
}

/// Lines are set flush left.
fn escaped(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;").replace('\n', "\\l")
}
