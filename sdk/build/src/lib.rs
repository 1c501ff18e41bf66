//! From a script or a project to an executable.
//!
//! A build gathers the files ([`tree`]), picks those to compile ([`selection`]), has Zend judge them and the
//! compiler translate them ([`units`]), compiles the C++ ([`objects`]) and links it with the files
//! ([`bundle`]). Every build takes each step, and the cache makes the steps with no change cheap.

mod bundle;
mod emit;
mod objects;
mod report;
mod selection;
mod settings;
mod survey;
mod tree;
mod units;

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use php_aot_manifest::Project;
use php_aot_support::{Failure, Reporter, files};
use php_aot_toolchain::{Bucket, Key, Stamp, Toolchain};

pub use emit::Emit;
pub use php_aot_toolchain::Mode;
pub use report::Report;

use crate::bundle::Bundle;
use crate::settings::Settings;
use crate::tree::Tree;
use crate::units::Translator;

pub struct Request<'a> {
    /// Absent for a lone script.
    pub project: Option<&'a Project>,
    /// This and the other paths are absolute.
    pub entry: PathBuf,
    pub output: PathBuf,
    pub mode: Mode,
    /// By default, one for each core.
    pub jobs: Option<usize>,
    pub deny_bytecode: bool,
    pub report: Option<PathBuf>,
    pub emit: Vec<Emit>,
    /// Where `emit` writes.
    pub emit_folder: PathBuf,
}

/// What every step is given.
struct Context<'a> {
    request: &'a Request<'a>,
    toolchain: Toolchain<'a>,
    reporter: &'a dyn Reporter,
    /// Stands for this version of the compiler in cache keys.
    tool: Stamp,
}

pub fn build(request: &Request, reporter: &dyn Reporter) -> Result<Report> {
    let threads = rayon::ThreadPoolBuilder::new().num_threads(request.jobs.unwrap_or(0));
    threads.stack_size(php_aot_syntax::STACK_SIZE).build()?.install(|| {
        let php_version = request.project.and_then(|project| project.manifest.runtime.php.as_deref());
        let toolchain = Toolchain::find(php_version, reporter)?;
        run_steps(&Context { request, toolchain, reporter, tool: Stamp::of(std::env::current_exe()?) })
    })
}

fn run_steps(context: &Context) -> Result<Report> {
    let request = context.request;
    let mut tree = Tree::default();
    let selection = selection::select(context, &mut tree)?;
    let settings = Settings::new(context, &selection)?;
    let translator = Translator::new(context, &settings)?;
    let units = translator.translate(&selection.scripts)?;

    let report = Report::new(&units);
    if let Some(path) = &request.report {
        files::write(path, format!("{:#}\n", serde_json::to_value(&report)?))?;
    }
    emit::write(context, &translator, &units)?;
    if request.deny_bytecode {
        report.deny_bytecode()?;
    }

    let mut inputs = context.toolchain.runtime_library(request.mode)?;
    inputs.extend(objects::compile(context, &units)?);
    link(context, inputs, &Bundle::new(context, &tree, &units, &selection.entry, &settings.ini())?)?;
    Ok(report)
}

fn link(context: &Context, mut inputs: Vec<PathBuf>, bundle: &Bundle) -> Result<()> {
    let (output, cache) = (&context.request.output, &context.toolchain.cache);
    let (place, content) = (Key::of(output), Key::of((&context.tool, &inputs, bundle)));
    if cache.load(Bucket::Links, &place) == Some((content.clone(), Stamp::of(output))) {
        return Ok(());
    }
    if output.exists() && !output.is_file() {
        let failure = Failure::new(format!("{} exists, and is not a plain file", output.display()));
        return Err(failure.with_hint("-o names the executable itself").into());
    }
    let folder = output.parent().unwrap_or(Path::new("/"));
    fs_err::create_dir_all(folder)?;
    let scratch =
        tempfile::tempdir_in(folder).with_context(|| format!("cannot write {}", output.display()))?;
    inputs.push(bundle.write(scratch.path())?);
    let linked = scratch.path().join("program");
    context.toolchain.link(context.request.mode, &inputs, &linked)?;
    fs_err::rename(linked, output)?;
    cache.store(Bucket::Links, &place, &(content, Stamp::of(output)))
}
