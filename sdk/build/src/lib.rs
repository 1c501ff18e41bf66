//! From a script or a project to an executable.
//!
//! A build gathers the files ([`tree`]), picks those to compile ([`roots`], [`selection`]), has Zend judge them and
//! the compiler translate them ([`units`]), compiles the C++ ([`objects`]) and links it with the files
//! ([`bundle`]). Every build takes each step, and the cache makes the steps with no change cheap.

mod bundle;
mod emit;
mod extensions;
mod objects;
mod publish;
mod report;
mod roots;
mod selection;
mod settings;
mod survey;
mod tree;
mod units;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use php_aot_manifest::{Project, Runtime};
use php_aot_packs::PackId;
use php_aot_support::{Failure, Reporter, files};
use php_aot_toolchain::{Bucket, Cache, Choice, Key, Link, Linkage, Stamp, Toolchain, choose_series};

pub use emit::Emit;
pub use php_aot_toolchain::Mode;
pub use publish::Publication;
pub use report::Report;

use crate::bundle::{Bundle, Contents};
use crate::extensions::Wishes;
use crate::publish::archive::Archive;
use crate::roots::Roots;
use crate::settings::Settings;
use crate::survey::Surveyor;
use crate::tree::{Kind, Tree};
use crate::units::{Translator, Unit};

pub struct Request<'a> {
    /// Absent for a lone script that is not published.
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
    pub publication: Option<Publication>,
}

impl Request<'_> {
    fn strips_sources(&self) -> bool {
        self.publication.as_ref().is_some_and(|publication| publication.strip_sources)
    }

    /// What the build and its program write, which must not become part of the next build.
    fn products(&self) -> Vec<PathBuf> {
        let archive = self.publication.as_ref().and_then(|publication| publication.archive.clone());
        let checksum = archive.as_ref().map(|archive| archive.with_added_extension("sha256"));
        let written = self.publication.as_ref().map(|_| self.output.with_added_extension("d"));
        [Some(self.output.clone()), self.report.clone(), written, archive, checksum]
            .into_iter()
            .flatten()
            .collect()
    }

    fn in_thread_pool<T: Send>(&self, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        let threads = rayon::ThreadPoolBuilder::new().num_threads(self.jobs.unwrap_or(0));
        threads.stack_size(php_aot_syntax::STACK_SIZE).build()?.install(work)
    }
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
    request.in_thread_pool(|| {
        let runtime = request.project.map(|project| project.manifest.runtime.clone()).unwrap_or_default();
        let choice = match &request.publication {
            Some(it) => {
                Choice::Static(PackId { series: choose_series(runtime.php.as_deref())?, target: it.target })
            }
            None => Choice::for_building(&Cache::of_user()?, runtime.php.as_deref())?,
        };
        let mut tree = Tree::new(request)?;
        let roots = Roots::gather(request, &mut tree)?;
        let wishes = Wishes::new(&runtime, &roots.extensions, &choice)?;
        let toolchain = Toolchain::new(choice, &wishes.certain(), reporter)?;
        let context = Context { request, toolchain, reporter, tool: Stamp::of(std::env::current_exe()?) };
        run_steps(&context, &runtime, &wishes, &roots, tree)
    })
}

/// The files that a published program would carry, by their paths in it. No pack is needed for this.
pub fn list(request: &Request, reporter: &dyn Reporter) -> Result<Vec<PathBuf>> {
    request.in_thread_pool(|| {
        let mut tree = Tree::new(request)?;
        let roots = Roots::gather(request, &mut tree)?;
        selection::select(request, &roots, &Surveyor::new(None, &roots.entry), &mut tree)?;
        let nodes = publish::lay_out(&tree, &roots, reporter).apply(&tree);
        let files = nodes.into_iter().filter(|(_, node)| node.kind != Kind::Folder);
        Ok(files.map(|(path, _)| path.components().skip(1).collect()).collect())
    })
}

fn run_steps(
    context: &Context,
    runtime: &Runtime,
    wishes: &Wishes,
    roots: &Roots,
    mut tree: Tree,
) -> Result<Report> {
    let Context { request, toolchain, .. } = context;
    let scripts = selection::select(request, roots, &Surveyor::new(Some(context), &roots.entry), &mut tree)?;
    let settings = Settings::new(&toolchain.pack, runtime, wishes.resolve(&toolchain.pack, &scripts))?;
    extensions::warn_of_lacking(&scripts, &settings.extensions, context.reporter);
    toolchain.provide(&settings.extensions)?;
    let translator = Translator::new(context, &settings)?;
    let units = translator.translate(&scripts)?;

    let report = Report::new(&units);
    if let Some(path) = &request.report {
        files::write(path, format!("{:#}\n", serde_json::to_value(&report)?))?;
    }
    emit::write(context, &translator, &units)?;
    if request.strips_sources() {
        report.deny_bytecode("bytecode needs its source, which --strip-sources would remove")?;
    } else if request.deny_bytecode {
        report
            .deny_bytecode("without --deny-bytecode it runs on PHP's interpreter, with the same results")?;
    }

    let mut contents = contents(context, &tree, &units, roots, &settings)?;
    if let Some(publication) = &request.publication {
        contents = publication.rearrange(contents, &tree, &units, roots, context.reporter);
        contents.allows_overrides = runtime.ini_from_environment;
    }
    let mut link = toolchain.start_link(request.mode, &settings.extensions)?;
    link.is_final = contents.is_published;
    link.inputs.extend(objects::compile(context, &units)?);
    link_if_changed(context, link, &Bundle::new(&contents))?;

    let archive = request.publication.as_ref().and_then(|publication| publication.archive.as_ref());
    if let Some((archive, pack)) = archive.zip(toolchain.pack.as_static()) {
        Archive::of_licences(pack, &settings.extensions, roots, &tree)?.write(&request.output, archive)?;
    }
    Ok(report)
}

fn contents<'a>(
    context: &Context,
    tree: &Tree,
    units: &'a [Unit],
    roots: &Roots,
    settings: &Settings,
) -> Result<Contents<'a>> {
    let mut scripts = BTreeMap::new();
    for (unit, native) in units.iter().filter_map(|unit| Some((unit, unit.native()?))) {
        let skeleton = fs_err::read(context.toolchain.cache.path(Bucket::Texts, &native.skeleton))?;
        scripts.insert(unit.script.path.clone(), (native, skeleton));
    }
    let php_binary = match &context.toolchain.pack.linkage {
        Linkage::Shared { php, .. } => php.clone(),
        Linkage::Static(_) => PathBuf::new(),
    };
    let (nodes, entry, ini) = (tree.nodes.clone(), roots.entry.clone(), settings.ini());
    Ok(Contents { nodes, scripts, entry, php_binary, ini, is_published: false, allows_overrides: true })
}

fn link_if_changed(context: &Context, mut link: Link, bundle: &Bundle) -> Result<()> {
    let (output, cache) = (&context.request.output, &context.toolchain.cache);
    let (place, content) = (Key::of(output), Key::of((&context.tool, &link, bundle)));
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
    link.inputs.push(bundle.write(scratch.path())?);
    let linked = scratch.path().join("program");
    context.toolchain.link(&link, &linked)?;
    fs_err::rename(linked, output)?;
    cache.store(Bucket::Links, &place, &(content, Stamp::of(output)))
}
