//! Which files are compiled: the [`Roots`], and what those are seen to include. The other files are carried as
//! data.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use php_aot_compiler::Heat;
use php_aot_support::{Failure, files};
use rayon::prelude::*;

use crate::Request;
use crate::roots::Roots;
use crate::survey::{Survey, Surveyor};
use crate::tree::Tree;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Origin {
    #[default]
    File,
    /// Code that a training run has included or evaluated. Its path is made up.
    Generated { is_evaluated: bool },
}

#[derive(Default)]
pub struct Script {
    pub origin: Origin,
    /// Absolute and real.
    pub path: PathBuf,
    /// The path from the project's folder, or from the lone script's.
    pub name: String,
    pub text: Arc<[u8]>,
    /// The dependency that the file belongs to.
    pub package: Option<String>,
    /// Whether an error in the file fails the build.
    pub is_required: bool,
    pub heat: Heat,
    /// In a file that is not cold itself, by their offsets.
    pub cold_functions: Vec<u32>,
    /// Otherwise its stubs keep their PHP bodies.
    pub calls_native_code: bool,
    pub survey: Survey,
}

/// In the order of their paths.
pub fn select(request: &Request, roots: &Roots, surveyor: &Surveyor, tree: &mut Tree) -> Result<Vec<Script>> {
    let base = roots.base();
    let mut known = roots.paths.clone();
    let mut scripts = Vec::new();
    let mut fresh: Vec<_> = known.iter().cloned().collect();
    while !fresh.is_empty() {
        let read = |path: PathBuf| {
            let text = tree.nodes[&path].content.clone();
            let package = roots.package_of(&path);
            Ok(Script {
                name: files::relative(base, &path).to_string_lossy().into(),
                package: package.map(|package| package.name.clone()),
                is_required: roots.required.contains(&path),
                calls_native_code: package.is_none_or(|package| package.is_allowed),
                survey: surveyor.survey(&path, &text)?,
                path,
                text,
                ..Script::default()
            })
        };
        let found: Vec<_> = std::mem::take(&mut fresh).into_par_iter().map(read).collect::<Result<_>>()?;
        for included in found.iter().flat_map(|script| &script.survey.includes).filter(|path| path.is_file())
        {
            fresh.extend(tree.add_included(included, base)?.filter(|path| known.insert(path.clone())));
        }
        scripts.extend(found);
    }
    scripts.sort_by(|left, right| left.path.cmp(&right.path));
    let output = request.output.canonicalize().ok();
    if let Some(script) = scripts.iter().find(|script| output.as_ref() == Some(&script.path)) {
        let failure = Failure::new(format!("the executable would replace its own source, {}", script.name));
        return Err(failure.with_hint("name another file with -o").into());
    }
    Ok(scripts)
}
