//! The stages again, for people who ask what becomes of a function.

use php_aot_diagnostics::Diagnostic;
pub use php_aot_explain::BoxedNumber;
use php_aot_semantic::Outline;

use crate::{Aim, Heat, Options, Platform, cold_bodies, translate};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Text,
    Dot,
}

/// Those of the file's bodies, in order, as people refer to them.
pub fn function_names(source: &[u8]) -> Vec<String> {
    let Ok(syntax) = php_aot_syntax::parse(source) else { return Vec::new() };
    let outline = Outline::of(&syntax);
    outline.bodies.iter().map(|body| outline.display_name(body)).collect()
}

/// `body` is a position among the [`function_names`].
pub fn is_cold(source: &[u8], options: &Options, body: usize) -> bool {
    options.heat == Heat::Cold
        || php_aot_syntax::parse(source)
            .is_ok_and(|it| cold_bodies(&Outline::of(&it), options.cold_functions)[body])
}

/// `body` is a position among the [`function_names`]. Fails if that stays bytecode.
pub fn explain(
    path: &str,
    source: &[u8],
    platform: &Platform,
    options: &Options,
    body: usize,
    form: Form,
) -> Result<String, Vec<Diagnostic>> {
    translate(path, source, platform, options, |file, reports| {
        let report = &reports[body];
        match (&report.bytecode_reason, form) {
            (Some(reason), _) => Err(vec![Diagnostic::error(reason)]),
            (None, Form::Dot) => Ok(php_aot_explain::graph(file, body)),
            (None, Form::Text) => Ok(format!(
                "{} at {path}:{}\n{}",
                report.name,
                report.line,
                php_aot_explain::explain(file, body)
            )),
        }
    })?
}

/// In a release build with no training. Zend must have accepted the source.
pub fn boxed_numbers(source: &[u8], platform: &Platform) -> Vec<BoxedNumber> {
    let options = Options { aim: Aim::Speed(None), ..Options::default() };
    let found = translate("", source, platform, &options, |file, _| {
        (0..file.functions.len()).flat_map(|body| php_aot_explain::boxed_numbers(file, body)).collect()
    });
    found.unwrap_or_default()
}
