//! From a script or a project to an executable.
//!
//! A build gathers the files ([`tree`]), picks those to compile ([`roots`], [`selection`]), has Zend judge them and
//! the compiler translate them ([`units`]), compiles the C++ ([`objects`]) and links it with the files
//! ([`bundle`]). Every build takes each step, and the cache makes the steps with no change cheap.

mod bundle;
mod emit;
mod explain;
mod extensions;
mod heat;
mod interop;
mod library;
mod linking;
mod objects;
mod publish;
mod report;
mod request;
mod roots;
mod selection;
mod settings;
mod survey;
mod timings;
mod training;
mod tree;
mod units;

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use anyhow::Result;
use php_aot_manifest::{Project, Runtime};
use php_aot_packs::PackId;
use php_aot_support::{Reporter, files};
use php_aot_toolchain::{Bucket, Cache, Choice, Linkage, Mode, Stamp, Toolchain, choose_series};

pub use emit::Emit;
pub use explain::explain;
pub use library::Library;
pub use php_aot_compiler::explaining::Form;
pub use publish::Publication;
pub use report::Report;
pub use request::Request;
pub use training::train;

use crate::bundle::{Bundle, Contents};
use crate::extensions::Wishes;
use crate::interop::Interfaces;
use crate::publish::archive::Archive;
use crate::roots::Roots;
use crate::selection::{Origin, Script};
use crate::settings::Settings;
use crate::survey::Surveyor;
use crate::timings::Timings;
use crate::training::Profile;
use crate::tree::{Kind, Tree};
use crate::units::{Translator, Unit};

/// What a build is for.
#[derive(Clone, Copy)]
enum Stage<'a> {
    /// The first of training, whose program reports to this folder.
    Observing(&'a Path),
    /// The second, with what the first has learnt.
    Counting(&'a Profile),
    Final(Option<&'a Profile>),
}

impl<'a> Stage<'a> {
    fn profile(self) -> Option<&'a Profile> {
        match self {
            Self::Observing(_) => None,
            Self::Counting(profile) => Some(profile),
            Self::Final(profile) => profile,
        }
    }
}

/// What every step is given.
struct Context<'a> {
    request: &'a Request<'a>,
    stage: Stage<'a>,
    output: &'a Path,
    /// For the code that is not cold.
    mode: Mode,
    toolchain: Toolchain<'a>,
    reporter: &'a dyn Reporter,
    timings: Timings,
    /// Stands for this version of the compiler in cache keys.
    tool: Stamp,
}

struct Built {
    report: Report,
    /// Those of the compiled files, by the compiler's keys.
    names: HashMap<u64, String>,
}

pub fn build(request: &Request, reporter: &dyn Reporter) -> Result<Report> {
    let profile = if request.optimize { Profile::load(&request.profile)? } else { None };
    Ok(run(request, Stage::Final(profile.as_ref()), &request.output, reporter)?.report)
}

fn run(request: &Request, stage: Stage, output: &Path, reporter: &dyn Reporter) -> Result<Built> {
    prepare(request, stage, output, reporter, run_steps)
}

/// Gathers the files and gets PHP ready, for `steps`.
fn prepare<T: Send>(
    request: &Request,
    stage: Stage,
    output: &Path,
    reporter: &dyn Reporter,
    steps: impl FnOnce(&Context, &Runtime, &Wishes, &Roots, Tree) -> Result<T> + Send,
) -> Result<T> {
    request.in_thread_pool(|| {
        let runtime = request.project.map(|project| project.manifest.runtime.clone()).unwrap_or_default();
        let choice = match &request.publication {
            Some(it) => {
                Choice::Static(PackId { series: choose_series(runtime.php.as_deref())?, target: it.target })
            }
            None => Choice::for_building(&Cache::of_user()?, runtime.php.as_deref())?,
        };
        let (mut tree, timings) = (Tree::new(request)?, Timings::default());
        let roots = timings.steps.time("gather the files", || Roots::gather(request, &mut tree))?;
        let wishes = Wishes::new(&runtime, &roots.extensions, &choice)?;
        let mut toolchain =
            timings.steps.time("get PHP ready", || Toolchain::new(choice, &wishes.certain(), reporter))?;
        let optimizes = request.optimize && !matches!(stage, Stage::Observing(_));
        request.project.map_or(Ok(()), |project| tune(&mut toolchain, project, optimizes))?;

        if request.publication.is_none()
            && (!request.optimize || request.project.is_some_and(|it| it.manifest.profile.release.debug))
        {
            toolchain.keep_lines();
        }
        if request.library.is_some() {
            toolchain.php_link_flags()?;
        }

        let mode = Mode {
            optimize: optimizes,
            sanitize: request.sanitize,
            is_library: request.library.is_some(),
            hurries: false,
        };
        let tool = Stamp::of(std::env::current_exe()?);
        let context = Context { request, stage, output, mode, toolchain, reporter, timings, tool };
        let done = steps(&context, &runtime, &wishes, &roots, tree)?;
        if request.shows_timings {
            context.timings.show(reporter);
        }
        Ok(done)
    })
}

fn tune(toolchain: &mut Toolchain, project: &Project, optimizes: bool) -> Result<()> {
    let (build, release) = (&project.manifest.build, &project.manifest.profile.release);
    if let Some(wrapper) = &build.wrapper {
        let from_project = wrapper.contains('/').then(|| project.root.join(wrapper));
        toolchain.run_compiler_through(from_project.as_deref().and_then(Path::to_str).unwrap_or(wrapper))?;
    }
    if optimizes && release.lto {
        toolchain.optimize_when_linking();
    }
    release.target_cpu.iter().filter(|_| optimizes).try_for_each(|name| toolchain.target_cpu(name))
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

fn choose_code(
    context: &Context,
    runtime: &Runtime,
    wishes: &Wishes,
    roots: &Roots,
    tree: &mut Tree,
) -> Result<(Vec<Script>, Settings)> {
    let Context { request, toolchain, stage, timings: Timings { steps, .. }, .. } = context;
    let surveyor = Surveyor::new(Some(context), &roots.entry);
    let mut scripts = steps.time("choose the code", || selection::select(request, roots, &surveyor, tree))?;
    let settings = Settings::new(&toolchain.pack, runtime, wishes.resolve(&toolchain.pack, &scripts))?;
    extensions::warn_of_lacking(&scripts, &settings.extensions, context.reporter);
    toolchain.provide(&settings.extensions)?;
    if context.mode.optimize {
        heat::cool_dependencies(&mut scripts, roots, tree, stage.profile());
    }
    Ok((scripts, settings))
}

fn run_steps(
    context: &Context,
    runtime: &Runtime,
    wishes: &Wishes,
    roots: &Roots,
    mut tree: Tree,
) -> Result<Built> {
    let Context { request, toolchain, stage, timings: Timings { steps, .. }, .. } = context;
    let (mut scripts, settings) = choose_code(context, runtime, wishes, roots, &mut tree)?;
    // Generated code is known by its text, which the program would have to carry.
    scripts.extend(
        stage
            .profile()
            .filter(|_| !request.strips_sources())
            .into_iter()
            .flat_map(Profile::generated_scripts),
    );
    let translator = Translator::new(context, &settings)?;
    let units = steps.time("translate PHP to C++", || translator.translate(&scripts))?;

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

    let interfaces = Interfaces::of(request, roots, &units, context.reporter)?;
    let (packages, own_files) = (interfaces.packages(), Vec::from_iter(interfaces.files_of(None)));
    let exports = request.library.as_ref().map(|library| library.exports(&own_files)).transpose()?;
    let builder = php_aot_native::Builder { toolchain, mode: context.mode, reporter: context.reporter };
    let native = steps.time("compile native code", || builder.build(&packages))?;

    let mut contents = contents(context, &tree, &units, roots, &settings)?;
    if let Some(publication) = &request.publication {
        contents = publication.rearrange(contents, &tree, &units, roots, context.reporter);
        contents.allows_overrides = runtime.ini_from_environment;
    }
    let mut link =
        steps.time("compile the runtime", || toolchain.start_link(context.mode, &settings.extensions))?;
    (link.is_final, link.counts_branches) = (contents.is_published, matches!(stage, Stage::Counting(_)));
    link.inputs.extend(steps.time("compile the C++", || objects::compile(context, &units))?);
    link.inputs.extend(exports.as_ref().map(|exports| exports.object(context)).transpose()?);
    link.inputs.extend(native.inputs);
    link.flags = native.flags;
    let linked =
        steps.time("link", || linking::link(context, link, &Bundle::new(&contents), exports.as_ref()));
    linked.map_err(|error| php_aot_native::blame_link(&packages, error))?;

    let archive = request.publication.as_ref().and_then(|publication| publication.archive.as_ref());
    if let Some((archive, pack)) = archive.zip(toolchain.pack.as_static()) {
        Archive::of_licences(pack, &settings.extensions, roots, &tree)?.write(context.output, archive)?;
    }
    let names = units.iter().filter_map(|unit| Some((unit.native()?.key, unit.script.name.clone())));
    Ok(Built { report, names: names.collect() })
}

fn contents<'a>(
    context: &Context,
    tree: &Tree,
    units: &'a [Unit],
    roots: &Roots,
    settings: &Settings,
) -> Result<Contents<'a>> {
    let (mut scripts, mut generated) = (BTreeMap::new(), Vec::new());
    for (unit, native) in units.iter().filter_map(|unit| Some((unit, unit.native()?))) {
        let skeleton = fs_err::read(context.toolchain.cache.path(Bucket::Texts, &native.skeleton))?;
        match unit.script.origin {
            Origin::File => _ = scripts.insert(unit.script.path.clone(), (native, skeleton)),
            Origin::Generated { .. } => generated.push((unit.script, native, skeleton)),
        }
    }
    let php_binary = match &context.toolchain.pack.linkage {
        Linkage::Shared { php, .. } => php.clone(),
        Linkage::Static(_) => PathBuf::new(),
    };
    let (nodes, entry, ini) = (tree.nodes.clone(), roots.entry.clone(), settings.ini());
    let training_folder =
        if let Stage::Observing(folder) = context.stage { folder.into() } else { PathBuf::new() };
    Ok(Contents {
        nodes,
        scripts,
        generated,
        training_folder,
        entry,
        php_binary,
        ini,
        is_published: false,
        allows_overrides: true,
    })
}
