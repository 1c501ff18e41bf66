//! The C++ locals that hold a function's values.

use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;

use indexmap::IndexSet;

const DECLARATIONS_PER_LINE: usize = 12;

/// Their names, by their C++ type.
#[derive(Default)]
pub struct Locals(BTreeMap<&'static str, IndexSet<String>>);

impl Locals {
    pub fn add(&mut self, ty: &'static str, name: String) {
        self.0.entry(ty).or_default().insert(name);
    }

    pub fn declarations(&self) -> Vec<String> {
        let lines = self.0.iter().flat_map(|(ty, names)| {
            let names: Vec<_> = names.iter().map(String::as_str).collect();
            names
                .chunks(DECLARATIONS_PER_LINE)
                .map(|names| format!("{ty} {};", names.join(", ")))
                .collect::<Vec<_>>()
        });
        lines.collect()
    }

    pub fn grouped_by<K: Eq + Hash>(&self, key: impl Fn(&str) -> K) -> HashMap<K, Self> {
        let mut groups = HashMap::<K, Self>::new();
        for (ty, names) in &self.0 {
            names.iter().for_each(|name| groups.entry(key(name)).or_default().add(ty, name.clone()));
        }
        groups
    }
}

pub fn indented(lines: &[String]) -> String {
    lines.iter().map(|line| format!("    {line}\n")).collect()
}
