//! Compiles the runtime and generated code against one pack.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Once;

use anyhow::{Context, Result};
use php_aot_packs::{Builder, PackId, StaticPack, Target, UserSource, catalog};
use php_aot_support::{Reporter, files};

use crate::cxx::run_compiler;
use crate::sources::Sources;
use crate::{Bucket, Cache, Choice, Cxx, Key, Mode, Pack};

/// What generated code takes for granted.
const PRELUDE: &str = "include/php-aot/runtime.h";

pub struct Toolchain<'a> {
    pub cache: Cache,
    pub pack: Pack,
    pub(crate) cxx: Cxx,
    pub(crate) sources: Sources,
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
        Ok(Self { cache, pack, cxx, sources, native, reporter, announcement: Once::new() })
    }

    /// Builds those of these extensions that a static pack lacks.
    pub fn provide(&self, extensions: &[String]) -> Result<()> {
        self.pack.as_static().map_or(Ok(()), |pack| provide(pack.id(), extensions, self.reporter).map(drop))
    }

    fn key(&self, source: &Path, mode: Mode) -> Key {
        Key::of((self.sources.key(source), &self.pack.key, &self.cxx.key, mode.flags()))
    }

    fn compiler(&self, mode: Mode) -> Command {
        let mut command = self.cxx.compiler(mode);
        command.arg("-I").arg(self.sources.folder.join("include"));
        command.args(self.pack.as_static().map(|_| "-DPHP_AOT_STATIC"));
        for folder in &self.pack.include_folders {
            command.arg("-isystem").arg(folder);
        }
        command
    }

    pub(crate) fn compile_runtime(&self, command: &mut Command) -> Result<()> {
        let message = format!("the runtime for PHP {} (once)", self.pack.version);
        self.announcement.call_once(|| self.reporter.status("Compiling", &message));
        run_compiler(command).context("the C++ compiler rejects php-aot's runtime; it needs GCC 12 or later")
    }

    pub(crate) fn runtime_object(&self, source: &Path, sanitize: bool) -> Result<PathBuf> {
        let mode = Mode { optimize: true, sanitize };
        let object = self.cache.path(Bucket::Runtime, &self.key(source, mode)).with_extension("o");
        Cache::ensure(&object, |made| {
            self.compile_runtime(
                self.compiler(mode).arg("-c").arg(self.sources.folder.join(source)).arg("-o").arg(made),
            )
        })?;
        Ok(object)
    }

    /// Changes with everything but the generated code that an object is made of.
    pub fn prelude_key(&self, mode: Mode) -> Key {
        self.key(PRELUDE.as_ref(), mode)
    }

    /// A header for `-include`, with its precompiled form beside it.
    pub fn prelude(&self, mode: Mode) -> Result<PathBuf> {
        let folder = self.cache.path(Bucket::Runtime, &self.prelude_key(mode));
        Cache::ensure(&folder, |made| {
            let header = made.join("prelude.h");
            files::write(&header, "#include <php-aot/runtime.h>\n")?;
            let precompiled = header.with_added_extension("gch");
            self.compile_runtime(
                self.compiler(mode).args(["-x", "c++-header"]).arg(header).arg("-o").arg(precompiled),
            )
        })?;
        Ok(folder.join("prelude.h"))
    }

    /// Compiles generated code, which is in [`Bucket::Texts`], into one object.
    pub fn compile(&self, mode: Mode, prelude: &Path, texts: &[&Key], object: &Path) -> Result<()> {
        let source = object.with_extension("cpp");
        files::write(&source, texts.iter().map(|text| format!("#include \"{text}\"\n")).collect::<String>())?;
        let mut command = self.compiler(mode);
        command.arg("-iquote").arg(self.cache.folder(Bucket::Texts)).arg("-include").arg(prelude);
        run_compiler(command.args(["-w", "-fmax-errors=3", "-c"]).arg(source).arg("-o").arg(object))
    }
}

fn provide(id: PackId, extensions: &[String], reporter: &dyn Reporter) -> Result<StaticPack> {
    let builder =
        Builder { id, source: UserSource::from_environment(), jobs: rayon::current_num_threads(), reporter };
    builder.provide(&catalog::with_needs(extensions.iter().map(String::as_str)))
}
