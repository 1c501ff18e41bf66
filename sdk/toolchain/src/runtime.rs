//! Compiles the runtime and generated code against one pack.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Once;

use anyhow::{Context, Result};
use php_aot_packs::{Builder, PackId, StaticPack, Target, UserSource, catalog};
use php_aot_support::{Reporter, files};

use crate::cxx::run_compiler;
use crate::sources::Sources;
use crate::tuning::Tuning;
use crate::{Bucket, Cache, Choice, Cxx, Key, Mode, Pack};

/// What generated code takes for granted.
const PRELUDE: &str = "include/php-aot/runtime.h";

/// The C++ compiler's own profile of an object.
#[derive(Clone, Copy, Hash)]
pub enum Branches<'a> {
    Unknown,
    /// When the program ends, it adds its counts to a file that is named after the object's texts.
    Counted,
    /// What such a file holds.
    Known(&'a [u8]),
}

pub struct Toolchain<'a> {
    pub cache: Cache,
    pub pack: Pack,
    pub cxx: Cxx,
    pub(crate) sources: Sources,
    pub(crate) tuning: Tuning,
    /// When the pack is for another processor, one that this machine can run and ask questions of.
    pub(crate) native: Option<Box<Self>>,
    reporter: &'a dyn Reporter,
    announcement: Once,
}

impl<'a> Toolchain<'a> {
    /// Builds a static pack that is not there yet, with the extensions that it is `sure_to_need`.
    pub fn new(choice: Choice, sure_to_need: &[String], reporter: &'a dyn Reporter) -> Result<Self> {
        let cache = Cache::of_user()?;
        let (cxx, pack, native) = match choice {
            Choice::System(pack) => (Cxx::find(Target::HOST)?, *pack, None),
            Choice::Static(id) => {
                let cxx = Cxx::find(id.target)?;
                let pack = Pack::of_static(provide(id, sure_to_need, reporter)?)?;
                let native = Choice::Static(PackId { target: Target::HOST, ..id });
                let native = (id.target != Target::HOST).then(|| Self::new(native, &[], reporter));
                (cxx, pack, native.transpose()?.map(Box::new))
            }
        };
        let sources = Sources::load(&cache)?;
        Ok(Self {
            cache,
            pack,
            cxx,
            sources,
            tuning: Tuning::default(),
            native,
            reporter,
            announcement: Once::new(),
        })
    }

    /// Builds those of these extensions that a static pack lacks.
    pub fn provide(&self, extensions: &[String]) -> Result<()> {
        self.pack.as_static().map_or(Ok(()), |pack| provide(pack.id(), extensions, self.reporter).map(drop))
    }

    fn key(&self, source: &Path, mode: Mode, tuning: &[String]) -> Key {
        Key::of((self.sources.key(source), &self.pack.key, &self.cxx.key, mode.flags(), tuning))
    }

    fn compiler(&self, mode: Mode, tuning: &[String], wrapper: Option<&Path>) -> Command {
        let mut command = self.cxx.compiler(mode, wrapper);
        command.args(tuning);
        command.arg("-I").arg(self.include_folder());
        command.args(self.pack.as_static().map(|_| "-DPHP_AOT_STATIC"));
        for folder in &self.pack.include_folders {
            command.arg("-isystem").arg(folder);
        }
        command
    }

    pub(crate) fn compile_runtime(&self, command: &mut Command) -> Result<()> {
        let message = format!("the runtime for PHP {} (once)", self.pack.version);
        self.announcement.call_once(|| self.reporter.status("Compiling", &message));
        run_compiler(command)
            .map(drop)
            .context("the C++ compiler rejects php-aot's runtime; it needs GCC 12 or later")
    }

    pub(crate) fn runtime_object(&self, source: &Path, mode: Mode) -> Result<PathBuf> {
        let mode = Mode { optimize: true, ..mode };
        // The rest replaces functions of libc, which the linker has to see as they are.
        let is_operation = source.starts_with("src/operations");
        let tuning = if is_operation { self.tuning.flags(mode) } else { Vec::new() };
        let key = Key::of((
            self.key(source, mode, &tuning),
            is_operation.then(|| self.sources.key(PRELUDE.as_ref())),
        ));
        let object = self.cache.path(Bucket::Runtime, &key).with_extension("o");
        Cache::ensure(&object, |made| {
            let mut command = self.compiler(mode, &tuning, None);
            if is_operation {
                // Reading Zend's headers would be a third of its time.
                command.arg("-include").arg(self.prelude(mode)?);
            }
            self.compile_runtime(command.arg("-c").arg(self.sources.folder.join(source)).arg("-o").arg(made))
        })?;
        Ok(object)
    }

    pub fn include_folder(&self) -> PathBuf {
        self.sources.folder.join("include")
    }

    /// Changes with one of the runtime's headers, and with those that it includes.
    pub fn header_key(&self, header: &str) -> Key {
        self.sources.key(&Path::new("include").join(header))
    }

    /// Changes with everything but the generated code that an object is made of.
    pub fn prelude_key(&self, mode: Mode) -> Key {
        self.key(PRELUDE.as_ref(), mode, &self.tuning.flags_for_generated_code(mode))
    }

    /// A header for `-include`, with its precompiled form beside it.
    fn prelude(&self, mode: Mode) -> Result<PathBuf> {
        let folder = self.cache.path(Bucket::Runtime, &self.prelude_key(mode));
        Cache::ensure(&folder, |made| {
            let header = made.join("prelude.h");
            files::write(&header, "#include <php-aot/runtime.h>\n")?;
            let precompiled = header.with_added_extension("gch");
            let mut command = self.compiler(mode, &self.tuning.flags_for_generated_code(mode), None);
            self.compile_runtime(command.args(["-x", "c++-header"]).arg(header).arg("-o").arg(precompiled))
        })?;
        Ok(folder.join("prelude.h"))
    }

    /// Compiles generated code, which is in [`Bucket::Texts`], into one object in a folder of its own.
    pub fn compile(&self, mode: Mode, texts: &[&Key], branches: Branches, object: &Path) -> Result<()> {
        // A profile knows functions by these names, so they are the same wherever the folder is.
        let [source, output, counts] =
            ["cpp", "o", "gcda"].map(|extension| format!("{}.{extension}", Key::of(texts)));
        let folder = object.parent().context("an object is in a folder")?;
        files::write(
            &folder.join(&source),
            texts.iter().map(|text| format!("#include \"{text}\"\n")).collect::<String>(),
        )?;

        let wrapper = self.tuning.wrapper.as_deref().filter(|_| matches!(branches, Branches::Unknown));
        let mut command = self.compiler(mode, &self.tuning.flags_for_generated_code(mode), wrapper);
        match branches {
            Branches::Unknown => {}
            Branches::Counted => _ = command.arg("-fprofile-arcs"),
            Branches::Known(bytes) => {
                files::write(&folder.join(counts), bytes)?;
                command.args(["-fbranch-probabilities", "-fprofile-correction", "-Wno-coverage-mismatch"]);
            }
        }
        command.arg("-iquote").arg(self.cache.folder(Bucket::Texts)).arg("-include").arg(self.prelude(mode)?);
        run_compiler(command.current_dir(folder).args([
            "-w",
            "-fmax-errors=3",
            "-c",
            &source,
            "-o",
            &output,
        ]))?;
        Ok(fs_err::rename(folder.join(output), object)?)
    }
}

fn provide(id: PackId, extensions: &[String], reporter: &dyn Reporter) -> Result<StaticPack> {
    let builder =
        Builder { id, source: UserSource::from_environment(), jobs: rayon::current_num_threads(), reporter };
    builder.provide(&catalog::with_needs(extensions.iter().map(String::as_str)))
}
