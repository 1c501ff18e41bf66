//! The arguments of `Native` and `Export`.

use php_aot_diagnostics::Diagnostic;
use php_aot_syntax::ast::{Attribute, ExpressionKind, Identifier};

use crate::NativeName;

pub const NATIVE: &str = "PhpAot\\Native";
pub const EXPORT: &str = "PhpAot\\Export";

/// One for each of the parameters, given by position or by name.
pub fn arguments<const N: usize>(
    attribute: &Attribute,
    parameters: [&str; N],
) -> Result<[Option<NativeName>; N], Diagnostic> {
    let mut given = [const { None }; N];
    for (position, argument) in attribute.arguments.iter().enumerate() {
        let index = match &argument.name {
            Some(name) => parameters.iter().position(|it| it.as_bytes() == name.text),
            None => Some(position),
        };
        let place = index.and_then(|index| given.get_mut(index)).ok_or_else(|| {
            let help = format!("it takes `{}`", parameters.join("` and `"));
            Diagnostic::error("the attribute has no such parameter").at(argument.span).with_help(help)
        })?;
        let name = match &argument.value.kind {
            ExpressionKind::String(text) => NativeName::new(&String::from_utf8_lossy(text)),
            _ => None,
        };
        *place = Some(name.ok_or_else(|| {
            let help = "write a literal string, such as 'crc32' or 'geometry::area'";
            Diagnostic::error("this is not a name in native code").at(argument.span).with_help(help)
        })?);
    }
    Ok(given)
}

/// The native name of a declaration whose attribute gives none.
pub fn default_name(php_name: &Identifier) -> Result<NativeName, Diagnostic> {
    NativeName::new(&String::from_utf8_lossy(&php_name.text)).ok_or_else(|| {
        Diagnostic::error("native code cannot have this name")
            .at(php_name.span)
            .with_help("give the attribute another")
    })
}
