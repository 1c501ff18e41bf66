//! The compiler's work, written out for people to read.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use php_aot_compiler::{Heat, Options};
use php_aot_support::files;
use rayon::prelude::*;

use crate::Context;
use crate::units::{self, Translator, Unit};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Emit {
    Cpp,
    Ir,
    Skeleton,
}

impl Emit {
    fn name(self) -> &'static str {
        match self {
            Self::Cpp => "cpp",
            Self::Ir => "ir",
            Self::Skeleton => "skeleton",
        }
    }
}

pub(crate) fn write(context: &Context, translator: &Translator, units: &[Unit]) -> Result<()> {
    let kinds = &context.request.emit;
    if kinds.is_empty() {
        return Ok(());
    }
    let folder = |kind: Emit| context.request.emit_folder.join(kind.name());
    kinds.iter().try_for_each(|&kind| files::remove(&folder(kind)))?;
    let platform = translator.platform()?;
    units.par_iter().filter(|unit| unit.native().is_some()).try_for_each(|unit| {
        let options = Options { emit_ir: kinds.contains(&Emit::Ir), ..translator.options(unit.script) };
        let Ok(compiled) = units::compile(unit.script, &platform, &options)? else { return Ok(()) };
        // A file from outside the project still goes inside the folder.
        let name = unit.script.name.replace("../", "__/");
        kinds.iter().try_for_each(|&kind| {
            let text = match kind {
                Emit::Cpp => as_one_file(&compiled.cpp).into_bytes(),
                Emit::Ir => compiled.ir.clone().unwrap_or_default().into_bytes(),
                Emit::Skeleton => compiled.skeleton.clone(),
            };
            files::write(&folder(kind).join(Path::new(&name).with_added_extension(kind.name())), text)
        })
    })?;
    kinds.iter().for_each(|&kind| context.reporter.status("Wrote", &folder(kind).display().to_string()));
    Ok(())
}

fn as_one_file(cpp: &BTreeMap<Heat, String>) -> String {
    let title = |heat| if cpp.len() > 1 { format!("// {heat:?} functions.\n") } else { String::new() };
    let shares: String = cpp.iter().map(|(heat, text)| format!("\n{}{text}", title(heat))).collect();
    format!("#include <php-aot/runtime.h>\n{shares}")
}
