//! Edits of a JSON text that leave the rest of it alone, and lay out what is new as Composer does.

use std::ops::Range;

use serde_json::Value;

use crate::json_outline::{self, Member};
use crate::php_json;

pub(crate) struct JsonEditor {
    text: String,
    newline: &'static str,
    indent: String,
}

impl JsonEditor {
    /// `text` is a valid JSON object.
    pub fn new(text: &str) -> Self {
        let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
        Self { text: text.trim().into(), newline, indent: php_json::indent_of(text).into() }
    }

    pub fn finish(self) -> String {
        self.text + self.newline
    }

    /// The object that `path` leads furthest into, its depth, and its members.
    fn descend(&self, path: &[&str]) -> (Range<usize>, usize, Vec<Member>) {
        let (mut object, mut depth) = (json_outline::root(&self.text), 0);
        loop {
            let members = json_outline::members(&self.text, &object);
            match members.iter().rfind(|member| member.key == path[depth]) {
                Some(next) if depth + 1 < path.len() && self.text[next.value.start..].starts_with('{') => {
                    (object, depth) = (next.value.clone(), depth + 1);
                }
                _ => return (object, depth, members),
            }
        }
    }

    pub fn set(&mut self, path: &[&str], value: Value) {
        let (object, depth, members) = self.descend(path);
        let nested =
            path[depth + 1..].iter().rev().fold(value, |inner, key| [(*key, inner)].into_iter().collect());
        let member = self.member(path[depth], &nested, depth + 1);
        let (place, text) = match (members.iter().rfind(|member| member.key == path[depth]), members.last()) {
            (Some(old), _) => (old.value.clone(), self.layout(&nested, depth + 1)),
            (None, Some(last)) if depth > 0 => (last.value.end..last.value.end, format!(",{member}")),
            (None, Some(last)) => (last.value.end..object.end, format!(",{member}{}}}", self.line(0))),
            (None, None) => (object, format!("{{{member}{}}}", self.line(depth))),
        };
        self.text.replace_range(place, &text);
    }

    pub fn remove(&mut self, path: &[&str]) {
        let (object, depth, members) = self.descend(path);
        let found = members.iter().rposition(|member| member.key == path[depth]);
        let Some(at) = found.filter(|_| depth + 1 == path.len()) else { return };
        let (place, text) = match (members[..at].last(), members.get(at + 1)) {
            (None, None) => (object, format!("{{{}}}", self.line(depth))),
            (previous, Some(next)) if previous.is_none() || depth == 0 => {
                (members[at].key_span.start..next.key_span.start, String::new())
            }
            (Some(previous), None) if depth == 0 => {
                let gap = self.text[previous.value.end..members[at].key_span.start].replacen(',', "", 1);
                (previous.value.end..object.end - 1, gap.trim_end_matches([' ', '\t']).into())
            }
            _ => (members[at - 1].value.end..members[at].value.end, String::new()),
        };
        self.text.replace_range(place, &text);
    }

    fn line(&self, depth: usize) -> String {
        format!("{}{}", self.newline, self.indent.repeat(depth))
    }

    fn member(&self, key: &str, value: &Value, depth: usize) -> String {
        format!("{}{}: {}", self.line(depth), php_json::pretty(&key.into(), ""), self.layout(value, depth))
    }

    /// An object has a line for each member, and a list stays on one line.
    fn layout(&self, value: &Value, depth: usize) -> String {
        match value {
            Value::Object(members) => {
                let lines: Vec<_> =
                    members.iter().map(|(key, value)| self.member(key, value, depth + 1)).collect();
                format!("{{{}{}}}", lines.join(","), self.line(depth))
            }
            Value::Array(items) => {
                format!(
                    "[{}]",
                    items.iter().map(|item| self.layout(item, depth + 1)).collect::<Vec<_>>().join(", ")
                )
            }
            scalar => php_json::pretty(scalar, ""),
        }
    }
}
