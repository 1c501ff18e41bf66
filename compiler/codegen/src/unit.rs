//! The C++ of one file.

use std::collections::BTreeMap;

use php_aot_semantic::outline::BodyId;
use serde::{Deserialize, Serialize};

use crate::File;
use crate::debugging::link_name;
use crate::function::Emitted;
use crate::literals::Literals;
use crate::text::{hint, quoted};
use crate::{function, shortcuts, stubs};

/// The name under which the program links to the file's `php::Unit`.
pub fn symbol(file: &File) -> String {
    format!("php_unit_{:016x}", file.key)
}

pub(crate) fn function_name(file: &File, body: BodyId) -> String {
    format!("f{body}{}", hint(file.outline.display_name(&file.outline.bodies[body]).as_bytes()))
}

/// With its shortcut, if it has one.
fn emit_body(file: &File, body: BodyId, literals: &mut Literals) -> Option<Emitted> {
    let mut emitted = function::emit(file, body, file.functions[body].as_ref()?, literals);
    emitted
        .definition
        .extend(shortcuts::all_of(file, body).map(|it| shortcuts::emit(file, body, it, literals)));
    Some(emitted)
}

/// The part of [`cpp`] that defines one body.
pub fn definition(file: &File, body: BodyId) -> String {
    let mut literals = Literals::default();
    // The bodies before it decide the numbers of its literals.
    for earlier in 0..body {
        emit_body(file, earlier, &mut literals);
    }
    emit_body(file, body, &mut literals).map(|it| it.definition).unwrap_or_default()
}

/// How much of the C++ compiler's time a function is worth.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Heat {
    #[default]
    Hot,
    Warm,
    Cold,
}

/// Some of a file's functions.
#[derive(Default)]
struct Share {
    declarations: String,
    definitions: String,
}

/// The functions of each heat are compiled apart. Only a hot one has a shortcut, or calls one.
pub fn cpp(file: &File) -> BTreeMap<Heat, String> {
    let mut literals = Literals::default();
    let (mut prototypes, mut descriptors) = (String::new(), String::new());
    let mut shares = BTreeMap::<_, Share>::new();
    for (body, function) in file.functions.iter().enumerate() {
        let (Some(function), Some(emitted)) = (function, emit_body(file, body, &mut literals)) else {
            descriptors += "    {},\n";
            continue;
        };
        prototypes += &format!(
            "Value {}(Frame*) asm({});\n",
            function_name(file, body),
            quoted(link_name(file, body).as_bytes())
        );
        descriptors += &format!("    {{{}}},\n", emitted.descriptor);
        let Share { declarations, definitions } = shares.entry(file.heats[body]).or_default();
        *declarations += &function::sites_definition(body, function);
        declarations.extend(stubs::prototype(file, body, function));
        declarations
            .extend(shortcuts::all_of(file, body).map(|it| shortcuts::signature(file, body, it) + ";\n"));
        declarations.extend(shortcuts::for_callbacks(file, body).map(|it| it.definition));
        *definitions += &emitted.definition;
    }
    let (key, symbol, line_count) = (file.key, symbol(file), file.lines.line_count());
    let tables = format!(
        "{}static const NativeFunction functions[] = {{\n{descriptors}}};\n\n\
         extern \"C\" const Unit {symbol} = {{{key:#x}, {line_count}, strings, arrays, functions}};\n",
        literals.tables()
    );
    // The tables name shortcuts too.
    let hottest = shares.keys().next().copied();
    let own_linkage = if shares.len() == 1 { "static " } else { "" };
    let text = |(heat, Share { declarations, definitions })| {
        let (linkage, tables) = if Some(heat) == hottest { (own_linkage, &*tables) } else { ("extern ", "") };
        let head = format!("{}\n{prototypes}{declarations}\n{tables}", literals.declarations(linkage));
        (heat, format!("namespace php::unit_{key:016x} {{\n\n{head}{definitions}\n}}\n"))
    };
    shares.into_iter().map(text).collect()
}
