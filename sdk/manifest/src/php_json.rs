//! JSON as PHP writes it, which is what a lock and its hash are made of.

use std::fmt::Write;

use serde_json::Value;

pub const DEFAULT_INDENT: &str = "    ";

/// As Composer writes its files: one member a line, with slashes and accents as they are.
pub fn pretty(value: &Value, indent: &str) -> String {
    Encoder { text: String::new(), indent: Some(indent) }.finish(value)
}

/// As `json_encode` without options: one line of ASCII, with slashes escaped.
pub fn compact(value: &Value) -> String {
    Encoder { text: String::new(), indent: None }.finish(value)
}

/// The indentation of the first indented key in `text`.
pub fn indent_of(text: &str) -> &str {
    let mut indents = text.lines().filter_map(|line| {
        let rest = line.trim_start_matches([' ', '\t']);
        (rest.starts_with('"') && rest.len() < line.len()).then(|| &line[..line.len() - rest.len()])
    });
    indents.next().unwrap_or(DEFAULT_INDENT)
}

/// What is left of a value after PHP has held it in arrays: an object that is empty, or whose keys
/// count up from 0, has become a list.
pub fn through_arrays(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(through_arrays),
        Value::Object(members) => {
            members.values_mut().for_each(through_arrays);
            let is_index = |(index, key): (usize, &String)| {
                key.starts_with(char::is_numeric) && *key == index.to_string()
            };
            if members.keys().enumerate().all(is_index) {
                *value = std::mem::take(members).into_values().collect();
            }
        }
        _ => {}
    }
}

struct Encoder<'a> {
    text: String,
    indent: Option<&'a str>,
}

impl Encoder<'_> {
    fn finish(mut self, value: &Value) -> String {
        self.value(value, 0);
        self.text
    }

    fn value(&mut self, value: &Value, depth: usize) {
        match value {
            Value::String(text) => self.string(text),
            Value::Array(items) => self.container(['[', ']'], items.iter().map(|item| (None, item)), depth),
            Value::Object(members) => {
                self.container(['{', '}'], members.iter().map(|(key, item)| (Some(key), item)), depth);
            }
            Value::Number(number) if number.is_f64() => self.float(number.as_f64().unwrap_or_default()),
            other => self.text += &other.to_string(),
        }
    }

    fn float(&mut self, number: f64) {
        let scientific = format!("{number:e}");
        let (digits, exponent) = scientific.split_once('e').unwrap_or((&scientific, "0"));
        let exponent: i32 = exponent.parse().unwrap_or_default();
        let point = if digits.contains('.') { "" } else { ".0" };
        self.text += &if (-4..17).contains(&exponent) {
            number.to_string()
        } else {
            format!("{digits}{point}e{exponent:+}")
        };
    }

    fn container<'v>(
        &mut self,
        [open, close]: [char; 2],
        members: impl Iterator<Item = (Option<&'v String>, &'v Value)>,
        depth: usize,
    ) {
        self.text.push(open);
        let start = self.text.len();
        for (key, item) in members {
            if self.text.len() > start {
                self.text.push(',');
            }
            self.new_line(depth + 1);
            if let Some(key) = key {
                self.string(key);
                self.text += if self.indent.is_some() { ": " } else { ":" };
            }
            self.value(item, depth + 1);
        }
        if self.text.len() > start {
            self.new_line(depth);
        }
        self.text.push(close);
    }

    fn new_line(&mut self, depth: usize) {
        if let Some(indent) = self.indent {
            self.text.push('\n');
            self.text.extend(std::iter::repeat_n(indent, depth));
        }
    }

    fn string(&mut self, text: &str) {
        let readable = self.indent.is_some();
        self.text.push('"');
        for letter in text.chars() {
            match letter {
                '"' | '\\' => self.text.extend(['\\', letter]),
                '/' if !readable => self.text += "\\/",
                ' '..='\x7f' => self.text.push(letter),
                '\n' => self.text += "\\n",
                '\r' => self.text += "\\r",
                '\t' => self.text += "\\t",
                '\x08' => self.text += "\\b",
                '\x0c' => self.text += "\\f",
                '\u{80}'..'\u{2028}' | '\u{202a}'.. if readable => self.text.push(letter),
                _ => {
                    for unit in letter.encode_utf16(&mut [0; 2]) {
                        let _ = write!(self.text, "\\u{unit:04x}");
                    }
                }
            }
        }
        self.text.push('"');
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn text_is_what_php_writes() {
        let mut value = json!({"a/é": ["😀\u{2028}\n", 1.0, 0.5, 1e25], "none": {}, "list": {"0": true}});
        through_arrays(&mut value);
        assert_eq!(
            compact(&value),
            r#"{"a\/\u00e9":["\ud83d\ude00\u2028\n",1,0.5,1.0e+25],"none":[],"list":[true]}"#
        );
        assert_eq!(
            pretty(&json!({"a/é": ["\u{2028}"], "b": {}}), "\t"),
            "{\n\t\"a/é\": [\n\t\t\"\\u2028\"\n\t],\n\t\"b\": {}\n}"
        );
    }
}
