//! The strings and arrays of a unit, which the runtime makes when the file is first included.

use indexmap::IndexSet;
use php_aot_semantic::{Constant, ConstantArray, Key};

use crate::text::{hint, quoted};

#[derive(Default)]
pub struct Literals {
    strings: IndexSet<Vec<u8>>,
    arrays: IndexSet<Vec<u8>>,
}

fn string_name(index: usize, text: &[u8]) -> String {
    format!("s{index}{}", hint(text))
}

fn array_name(index: usize, _: &[u8]) -> String {
    format!("array{index}")
}

impl Literals {
    pub fn string(&mut self, text: &[u8]) -> String {
        string_name(self.strings.insert_full(text.to_vec()).0, text)
    }

    pub fn array(&mut self, array: &ConstantArray) -> String {
        let mut encoded = Vec::new();
        encode_array(array, &mut encoded);
        array_name(self.arrays.insert_full(encoded).0, &[])
    }

    /// Of the variables that hold them. Each line starts with `linkage`.
    pub fn declarations(&self, linkage: &str) -> String {
        let strings =
            self.strings.iter().enumerate().map(|(index, it)| ("zend_string", string_name(index, it)));
        let arrays = self.arrays.iter().enumerate().map(|(index, it)| ("zend_array", array_name(index, it)));
        strings.chain(arrays).map(|(ty, name)| format!("{linkage}{ty}* {name};\n")).collect()
    }

    pub fn tables(&self) -> String {
        table("zend_string", "strings", &self.strings, string_name)
            + &table("zend_array", "arrays", &self.arrays, array_name)
    }
}

fn table(ty: &str, table: &str, items: &IndexSet<Vec<u8>>, name: fn(usize, &[u8]) -> String) -> String {
    let row = |(index, bytes): (usize, &Vec<u8>)| {
        format!("    {{&{}, {}, {}}},\n", name(index, bytes), quoted(bytes), bytes.len())
    };
    let rows: String = items.iter().enumerate().map(row).collect();
    format!("static const Literal<{ty}> {table}[] = {{\n{rows}    {{}},\n}};\n\n")
}

/// Data compiles far faster than code. `runtime-cpp/src/engine/literals.cpp` reads this form.
fn encode_array(array: &ConstantArray, out: &mut Vec<u8>) {
    let is_list = array.keys().zip(0..).all(|(key, index)| *key == Key::Int(index));
    out.extend(format!("{}{};", if is_list { 'l' } else { 'm' }, array.len()).bytes());
    for (key, value) in array {
        if !is_list {
            encode(&key.clone().into(), out);
        }
        encode(value, out);
    }
}

fn encode(constant: &Constant, out: &mut Vec<u8>) {
    match constant {
        Constant::Null => out.extend(b"n;"),
        Constant::Bool(value) => out.extend(if *value { b"t;" } else { b"f;" }),
        Constant::Int(value) => out.extend(format!("i{value};").bytes()),
        Constant::Float(value) => out.extend(format!("d{};", value.to_bits().cast_signed()).bytes()),
        Constant::String(text) => out.extend(format!("s{};", text.len()).bytes().chain(text.iter().copied())),
        Constant::Array(array) => encode_array(array, out),
    }
}
