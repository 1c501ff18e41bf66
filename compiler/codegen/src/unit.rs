//! The C++ of one file.

use php_aot_semantic::outline::BodyId;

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

pub fn cpp(file: &File) -> String {
    let mut literals = Literals::default();
    let (mut prototypes, mut descriptors, mut definitions) = (String::new(), String::new(), String::new());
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
        prototypes += &function::sites_definition(body, function);
        prototypes.extend(stubs::prototype(file, body, function));
        descriptors += &format!("    {{{}}},\n", emitted.descriptor);
        definitions += &emitted.definition;
        prototypes
            .extend(shortcuts::all_of(file, body).map(|it| shortcuts::signature(file, body, it) + ";\n"));
        prototypes.extend(shortcuts::for_callbacks(file, body).map(|it| it.definition));
    }
    let (key, symbol, line_count) = (file.key, symbol(file), file.lines.line_count());
    format!(
        "namespace php::unit_{key:016x} {{\n\n{}{prototypes}\n\
         static const NativeFunction functions[] = {{\n{descriptors}}};\n\n\
         extern \"C\" const Unit {symbol} = {{{key:#x}, {line_count}, strings, arrays, functions}};\n\
         {definitions}\n}}\n",
        literals.definitions()
    )
}
