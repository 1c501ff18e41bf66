//! The C++ of one file.

use php_aot_semantic::outline::BodyId;

use crate::File;
use crate::function::Emitter;
use crate::literals::Literals;
use crate::shortcuts::Shortcuts;
use crate::text::hint;

/// The name under which the program links to the file's `php::Unit`.
pub fn symbol(file: &File) -> String {
    format!("php_unit_{:016x}", file.key)
}

pub(crate) fn function_name(file: &File, body: BodyId) -> String {
    format!("f{body}{}", hint(file.outline.display_name(&file.outline.bodies[body]).as_bytes()))
}

pub fn cpp(file: &File) -> String {
    let (mut literals, shortcuts) = (Literals::default(), Shortcuts::of(file));
    let (mut prototypes, mut descriptors, mut definitions) = (String::new(), String::new(), String::new());
    for (body, function) in file.functions.iter().enumerate() {
        let Some(function) = function else {
            descriptors += "    {},\n";
            continue;
        };
        let emitted = Emitter::new(file, body, function, &mut literals, &shortcuts).emit();
        prototypes += &format!("static Value {}(Frame*);\n", function_name(file, body));
        descriptors += &format!("    {{{}}},\n", emitted.descriptor);
        definitions += &emitted.definition;
        if let Some(blocks) = shortcuts.blocks(body) {
            let emitter = Emitter::new(file, body, function, &mut literals, &shortcuts);
            prototypes += &format!("{};\n", emitter.shortcut_signature());
            definitions += &emitter.emit_shortcut(blocks, &emitted.first_sites);
        }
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
