//! Tells people what the compiler has made of a function, and why.

mod graph;
mod listing;
mod notes;
mod variables;

use php_aot_codegen::File;
use php_aot_ir::{Function, Tier};
use php_aot_semantic::outline::BodyId;

pub use graph::graph;
pub use variables::{BoxedNumber, boxed_numbers};

use crate::notes::Notes;

const BASE_CASES: &str = "Base cases: an optimistic caller tries these before the call, with no frame.";

/// The types, guards and slow paths of each version, and then the C++.
pub fn explain(file: &File, body: BodyId) -> String {
    let mut text = String::new();
    let base_cases =
        file.fast_versions[body].iter().filter_map(|it| Some((BASE_CASES, it.base_cases.as_deref()?)));
    for (introduction, version) in
        base_cases.chain(versions(file, body).map(|it| (introduction(it.tier), it)))
    {
        let notes = Notes::of(version);
        text += &format!("\n{introduction}\n");
        text += &section("Types", variables::table(version));
        text += &section("Guards", notes.guards());
        text += &section("Slow paths", notes.slow_paths());
    }
    text + "\nC++\n" + &listing::beside_source(file, body)
}

/// The fastest first.
fn versions<'a>(file: &File<'a>, body: BodyId) -> impl Iterator<Item = &'a Function> {
    file.fast_versions[body].iter().chain(&file.functions[body])
}

fn introduction(tier: Tier) -> &'static str {
    match tier {
        Tier::Shortcut { .. } => {
            "Shortcut: runs first, with no frame. If a guard fails, the general version is called."
        }
        Tier::Optimistic => {
            "Optimistic version: runs first. If a guard fails, the general version goes on from there."
        }
        Tier::General => "General version: takes any value.",
    }
}

fn section(title: &str, lines: Vec<String>) -> String {
    let lines: String = lines.iter().map(|line| format!("    {line}\n")).collect();
    if lines.is_empty() { lines } else { format!("  {title}\n{lines}") }
}
