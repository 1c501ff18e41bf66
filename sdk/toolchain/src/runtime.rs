//! Compiles the runtime and generated code against one pack, and links them.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Once;

use anyhow::{Context, Result};
use php_aot_support::{Reporter, files};
use rayon::prelude::*;

use crate::cxx::run_compiler;
use crate::sources::Sources;
use crate::{Bucket, Cache, Cxx, Key, Mode, Pack};

/// What generated code takes for granted.
const PRELUDE: &str = "include/php-aot/runtime.h";

pub struct Toolchain<'a> {
    pub cache: Cache,
    pub pack: Pack,
    cxx: Cxx,
    sources: Sources,
    reporter: &'a dyn Reporter,
    announcement: Once,
}

impl<'a> Toolchain<'a> {
    pub fn find(php_version: Option<&str>, reporter: &'a dyn Reporter) -> Result<Self> {
        let cache = Cache::of_user()?;
        let (pack, cxx, sources) = (Pack::find(&cache, php_version)?, Cxx::find()?, Sources::load(&cache)?);
        Ok(Self { cache, pack, cxx, sources, reporter, announcement: Once::new() })
    }

    fn key(&self, source: &Path, mode: Mode) -> Key {
        Key::of((self.sources.key(source), &self.pack.key, &self.cxx.key, mode.flags()))
    }

    fn compiler(&self, mode: Mode) -> Command {
        let mut command = self.cxx.compiler(mode);
        command.arg("-I").arg(self.sources.folder.join("include"));
        for folder in &self.pack.include_folders {
            command.arg("-isystem").arg(folder);
        }
        command
    }

    fn compile_runtime(&self, command: &mut Command) -> Result<()> {
        let message = format!("the runtime for PHP {} (once)", self.pack.version);
        self.announcement.call_once(|| self.reporter.status("Compiling", &message));
        run_compiler(command).context("the C++ compiler rejects php-aot's runtime; it needs GCC 12 or later")
    }

    fn runtime_object(&self, source: &Path, sanitize: bool) -> Result<PathBuf> {
        let mode = Mode { optimize: true, sanitize };
        let object = self.cache.path(Bucket::Runtime, &self.key(source, mode)).with_extension("o");
        Cache::ensure(&object, |made| {
            self.compile_runtime(
                self.compiler(mode).arg("-c").arg(self.sources.folder.join(source)).arg("-o").arg(made),
            )
        })?;
        Ok(object)
    }

    /// The objects that every program links.
    pub fn runtime_library(&self, mode: Mode) -> Result<Vec<PathBuf>> {
        let sources: Vec<_> = self.sources.library().collect();
        sources.par_iter().with_max_len(1).map(|source| self.runtime_object(source, mode.sanitize)).collect()
    }

    /// The path of `tools/inspector.cpp` as a program.
    pub(crate) fn inspector_program(&self) -> Result<PathBuf> {
        let sources = ["tools/inspector.cpp", "src/host/sapi.cpp"];
        let objects: Vec<_> = sources
            .par_iter()
            .map(|source| self.runtime_object(source.as_ref(), false))
            .collect::<Result<_>>()?;
        let program = self.cache.path(Bucket::Runtime, &Key::of(&objects));
        Cache::ensure(&program, |made| self.link(Mode::default(), &objects, made))?;
        Ok(program)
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

    pub fn link(&self, mode: Mode, inputs: &[PathBuf], output: &Path) -> Result<()> {
        self.cxx.link(mode, inputs, &self.pack.library, output)
    }
}
