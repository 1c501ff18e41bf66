//! Cuts a long function into parts, because the C++ compiler's time grows faster than a function's length.
//!
//! This works on the emitted lines, which are flat: statements, labels and `goto`. The function becomes a struct
//! with a method for each part. `runtime-cpp/include/php-aot/parts.h` runs them.

use std::collections::HashMap;

use indexmap::IndexSet;

use crate::locals::{Locals, indented};

/// In lines of C++. A shorter function stays whole, since a jump between parts costs a call.
const LONGEST_WHOLE: usize = 4000;
/// A part ends at the first label after this many lines, or at twice as many.
const PART_LINES: usize = 400;

pub fn is_needed(code: &str) -> bool {
    code.lines().nth(LONGEST_WHOLE).is_some()
}

/// `members` are declared as the function's first statements would be.
pub fn definition(name: &str, members: &[String], locals: &Locals, code: &str) -> String {
    let function = Parts::of(format!("{name}_parts"), code);
    let (holder, owners) = (&function.holder, function.owners());
    let by_owner = locals.grouped_by(|local| owners.get(local).copied());
    let declarations_in = |owner| by_owner.get(&owner).map(Locals::declarations).unwrap_or_default();
    let numbers = 0..function.parts.len();
    let methods: Vec<_> = numbers.clone().map(|it| format!("Value part{it}(int label);")).collect();
    let members = indented(&[members, &declarations_in(None), &methods].concat());
    let parts: String = numbers.map(|it| function.method(it, &declarations_in(Some(it)))).collect();
    format!(
        "struct {holder} : InParts<{holder}> {{\n    using InParts::InParts;\n{members}}};\n\n\
         Value {name}(Frame* frame) {{ return {holder}(frame).run_parts(); }}\n{parts}"
    )
}

fn label_of(line: &str) -> Option<&str> {
    line.split_once(':').filter(|_| !line.starts_with(' ')).map(|(label, _)| label)
}

fn target_of(line: &str) -> Option<&str> {
    line.rsplit_once("goto ")?.1.strip_suffix(';')
}

#[derive(Default)]
struct Part<'a> {
    lines: Vec<&'a str>,
    /// Its labels that other parts jump to, and theirs that it jumps to.
    entries: IndexSet<&'a str>,
    exits: IndexSet<&'a str>,
}

struct Parts<'a> {
    holder: String,
    parts: Vec<Part<'a>>,
    part_of_label: HashMap<&'a str, usize>,
}

impl<'a> Parts<'a> {
    fn of(holder: String, code: &'a str) -> Self {
        let (mut parts, mut part_of_label) = (Vec::new(), HashMap::new());
        let (mut part, mut is_in_braces) = (Part::default(), false);
        for line in code.lines() {
            let limit = if label_of(line).is_some() { PART_LINES } else { 2 * PART_LINES };
            if part.lines.len() >= limit && !is_in_braces {
                parts.push(std::mem::take(&mut part));
            }
            part_of_label.extend(label_of(line).map(|label| (label, parts.len())));
            is_in_braces = line.ends_with('{') || (is_in_braces && !line.ends_with('}'));
            part.lines.push(line);
        }
        parts.push(part);

        for number in 0..parts.len() {
            let targets = parts[number].lines.iter().filter_map(|line| target_of(line));
            let exits: IndexSet<_> = targets.filter(|label| part_of_label[label] != number).collect();
            for label in &exits {
                parts[part_of_label[label]].entries.insert(label);
            }
            parts[number].exits = exits;
        }
        Self { holder, parts, part_of_label }
    }

    /// The part that may keep each name to itself: the one that has all its uses, with no label among them.
    fn owners(&self) -> HashMap<&'a str, usize> {
        let mut stretches = HashMap::new();
        for (number, part) in self.parts.iter().enumerate() {
            for (stretch, lines) in part.lines.chunk_by(|_, next| label_of(next).is_none()).enumerate() {
                let is_separator = |it: char| !(it.is_alphanumeric() || it == '_' || it == '$');
                for word in lines.iter().flat_map(|line| line.split(is_separator)) {
                    let only = stretches.entry(word).or_insert(Some((number, stretch)));
                    *only = only.filter(|&it| it == (number, stretch));
                }
            }
        }
        stretches.into_iter().filter_map(|(word, only)| Some((word, only?.0))).collect()
    }

    fn method(&self, number: usize, declarations: &[String]) -> String {
        let (holder, part) = (&self.holder, &self.parts[number]);
        let jump = |part, label| format!("return continue_in(&{holder}::part{part}, {label});");
        let mut code = format!("\nValue {holder}::part{number}(int label) {{\n{}", indented(declarations));
        code += "    switch (label) {\n";
        code.extend(
            part.entries.iter().zip(1..).map(|(label, it)| format!("    case {it}: goto {label};\n")),
        );
        code += "    }\n";
        code.extend(part.lines.iter().flat_map(|&line| [line, "\n"]));
        if number + 1 < self.parts.len() {
            code += &format!("    {}\n", jump(number + 1, 0));
        }
        for label in &part.exits {
            let target = self.part_of_label[label];
            let entry = self.parts[target].entries.get_index_of(label).map_or(0, |it| it + 1);
            code += &format!("{label}: {}\n", jump(target, entry));
        }
        code + "}\n"
    }
}
