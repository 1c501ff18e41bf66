//! The C functions themselves, in terms of `exports.h`.

use super::{Entry, Library, names};
use crate::export::Passed;
use crate::{Kind, Role, quoted};

impl Library<'_> {
    pub fn definitions(&self) -> String {
        let name = self.name;
        let classes = self.classes().map(|(_, class)| {
            let (ty, release) = (self.symbol(&class.name), self.release_symbol(class));
            format!("struct {ty};\nphp_aot_error *{release}({ty} *object) {{ return php::exports::release_object(object); }}\n")
        });
        let functions: String = classes.chain(self.entries().map(|entry| self.definition(&entry))).collect();
        format!(
            "#include <php-aot/exports.h>\n\n#pragma GCC visibility push(default)\nextern \"C\" {{\n\n\
             php_aot_error *{name}_start() {{ return php::exports::start(); }}\n\
             php_aot_error *{name}_stop() {{ return php::exports::stop(); }}\n\
             {functions}\n}}\n#pragma GCC visibility pop\n"
        )
    }

    fn definition(&self, entry: &Entry) -> String {
        let (export, names) = (entry.export, names::numbered_parameters(entry.export));
        let arguments: Vec<_> =
            names.iter().zip(&export.parameters).map(|(name, (_, passed))| argument(name, passed)).collect();
        let arguments = arguments.join(", ");
        let call = match export.role {
            Role::Function => format!("call(target, php::null, {{{arguments}}})"),
            Role::Method => format!("call(target, object_from_host(self), {{{arguments}}})"),
            Role::Constructor => format!("construct(target, {{{arguments}}})"),
        };
        let gives_object = export.role == Role::Constructor
            || export.result.iter().any(|it| matches!(it.declared.kind, Kind::Object(_)));
        let work = if gives_object {
            format!("object_to_host({call}, result)")
        } else {
            let parts = export.result.iter().flat_map(|result| self.result_parts(result));
            format!("to_host({call}{})", parts.map(|(_, end)| format!(", result{end}")).collect::<String>())
        };
        let function =
            if export.role == Role::Constructor { Vec::new() } else { export.php_name.to_ascii_lowercase() };
        let target =
            [self.files[entry.file].path, entry.class.map_or(&[], |class| &class.php_name), &function]
                .map(quoted);
        format!(
            "\n{} {{\n    using namespace php::exports;\n    static Target target{{{}}};\n    return enter([&] {{ {work}; }});\n}}\n",
            self.prototype(entry, &names),
            target.join(", ")
        )
    }
}

fn argument(name: &str, Passed { declared, .. }: &Passed) -> String {
    match declared.kind {
        Kind::String => format!("from_host(php_aot_string{{{name}, {name}_size}})"),
        Kind::List if declared.is_nullable => {
            format!("{name} ? list_from_host({name}, {name}_count) : php::null")
        }
        Kind::List => format!("list_from_host({name}, {name}_count)"),
        Kind::Object(_) => format!("object_from_host({name})"),
        _ if declared.is_nullable => format!("optional_from_host({name})"),
        _ => format!("from_host({name})"),
    }
}
