//! Links a program with the runtime and its pack.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use php_aot_packs::{StaticPack, Target, catalog};
use php_aot_support::{files, process};
use rayon::prelude::*;

use crate::{Bucket, Cache, Key, Linkage, Mode, Toolchain};

#[derive(Hash)]
pub struct Link<'a> {
    pub mode: Mode,
    /// Objects and assembly files.
    pub inputs: Vec<PathBuf>,
    /// For the libraries of users' native code.
    pub flags: Vec<OsString>,
    /// The libc functions that those replace.
    replaced: Vec<String>,
    /// What a static pack has to link in.
    extensions: &'a [String],
    /// Takes the time to make the file small, and the same wherever it is linked.
    pub is_final: bool,
    /// Whether an input was compiled with [`crate::Branches::Counted`].
    pub counts_branches: bool,
}

impl Toolchain<'_> {
    /// Starts the link of a compiled program, with the runtime's objects as its first inputs.
    pub fn start_link<'a>(&self, mode: Mode, extensions: &'a [String]) -> Result<Link<'a>> {
        let folders = [
            "src/engine",
            "src/host",
            "src/interop",
            "src/operations",
            if mode.is_library { "src/library" } else { "src/program" },
        ];
        self.link_of(
            folders.into_iter().flat_map(|folder| self.sources.under(folder)).collect(),
            mode,
            extensions,
        )
    }

    fn link_of<'a>(
        &self,
        mut sources: Vec<PathBuf>,
        mode: Mode,
        extensions: &'a [String],
    ) -> Result<Link<'a>> {
        let mut inputs = Vec::new();
        if self.pack.as_static().is_some() {
            let converts = extensions.iter().any(|name| name == "iconv" || name == "libxml");
            sources.extend(
                self.sources.under("src/standalone").filter(|it| converts || !it.ends_with("iconv.cpp")),
            );
            inputs.extend(converts.then(|| self.charset_tables()).transpose()?);
        }
        let objects = sources.par_iter().with_max_len(1).map(|source| self.runtime_object(source, mode));
        inputs.extend(objects.collect::<Result<Vec<_>>>()?);
        let replaced = sources.iter().flat_map(|source| self.sources.replaced_functions(source)).collect();
        Ok(Link {
            mode,
            inputs,
            flags: Vec::new(),
            replaced,
            extensions,
            is_final: false,
            counts_branches: false,
        })
    }

    pub fn link(&self, link: &Link, output: &Path) -> Result<()> {
        let mut command = self.cxx.linker(link.mode, link.is_final);
        self.choose_optimizer(&mut command, link);
        command.args(&link.inputs).args(&link.flags).args(link.counts_branches.then_some("-lgcov"));
        match &self.pack.linkage {
            Linkage::Shared { library, .. } => _ = command.args(flags_for_shared(library)),
            Linkage::Static(pack) => self.add_static_pack(&mut command, link, pack)?,
        }
        process::read(command.arg("-o").arg(output)).map(drop)
    }

    pub(crate) fn choose_optimizer(&self, command: &mut Command, link: &Link) {
        match self.tuning.lto {
            true => command.args(link.mode.flags()).arg(format!("-flto={}", rayon::current_num_threads())),
            false => command.arg("-fno-use-linker-plugin"),
        };
    }

    fn add_static_pack(&self, command: &mut Command, link: &Link, pack: &StaticPack) -> Result<()> {
        let extensions = catalog::with_needs(link.extensions.iter().map(String::as_str));
        let list = module_list(&catalog::module_symbols(&extensions));
        let list_path = self.cache.path(Bucket::Runtime, &Key::of(&list)).with_extension("s");
        files::write_if_changed(&list_path, list)?;
        command
            .arg(list_path)
            .arg("-Wl,--start-group")
            .args(pack.archives(&extensions))
            .arg("-Wl,--end-group");
        command.args(link.replaced.iter().map(|name| format!("-Wl,--wrap={name}")));
        // The sanitizers need the shared libc.
        command.args((!link.mode.sanitize).then_some("-static"));
        Ok(())
    }

    /// The path of `tools/inspector.cpp` as a program.
    pub(crate) fn inspector_program(&self, extensions: &[String]) -> Result<PathBuf> {
        // The system's PHP loads its extensions by their names in the settings.
        let extensions = if self.pack.as_static().is_some() { extensions } else { &[] };
        let sources = vec!["tools/inspector.cpp".into(), "src/host/sapi.cpp".into()];
        let link = self.link_of(sources, Mode::default(), extensions)?;
        let program = self.cache.path(Bucket::Runtime, &Key::of(&link));
        Cache::ensure(&program, |made| self.link(&link, made))?;
        Ok(program)
    }

    /// The pack's own `php`. That of a static pack has every extension that has been built for it.
    pub fn php(&self) -> Result<PathBuf> {
        let pack = match &self.pack.linkage {
            Linkage::Shared { php, .. } => return Ok(php.clone()),
            Linkage::Static(pack) => pack,
        };
        let extensions: Vec<_> = pack.extensions().iter().map(|extension| extension.name.into()).collect();
        let link = Link {
            is_final: true,
            ..self.link_of(vec!["tools/php.cpp".into()], Mode::default(), &extensions)?
        };
        let program = pack.programs_folder().join(Key::of(&link).to_string()).join("php");
        Cache::ensure(&program, |made| self.link(&link, made))?;
        Ok(program)
    }

    /// The object of what `tools/charsets.cpp` prints on this machine.
    fn charset_tables(&self) -> Result<PathBuf> {
        let (tool, header) = (Path::new("tools/charsets.cpp"), Path::new("src/standalone/charsets.h"));
        let key = Key::of((self.sources.key(tool), self.sources.key(header), &self.cxx.key));
        let object = self.cache.path(Bucket::Runtime, &key).with_extension("o");
        Cache::ensure(&object, |made| {
            let (generator, tables) = (made.with_file_name("generator"), made.with_file_name("tables.cpp"));
            let mut native = Command::new(Target::HOST.find_compiler()?);
            process::read(
                native.arg("-std=c++20").arg(self.sources.folder.join(tool)).arg("-o").arg(&generator),
            )?;
            files::write(&tables, process::read(&mut Command::new(generator))?)?;
            let mut compiler = self.cxx.compiler(Mode::default(), None);
            compiler.arg("-iquote").arg(self.sources.folder.join("src"));
            self.compile_runtime(compiler.arg("-c").arg(tables).arg("-o").arg(made))
        })?;
        Ok(object)
    }
}

pub(crate) fn flags_for_shared(library: &Path) -> Vec<OsString> {
    let mut search = OsString::from("-Wl,-rpath,");
    search.extend(library.parent().map(Path::as_os_str));
    vec![library.into(), search]
}

/// What `src/standalone/start.cpp` hands to PHP, in assembly.
fn module_list(symbols: &[String]) -> String {
    format!(
        ".section .note.GNU-stack, \"\"\n.section .rodata\n.balign 8\n\
         .globl php_aot_modules, php_aot_module_count\n\
         php_aot_modules: .quad {}\nphp_aot_module_count: .long {}\n",
        symbols.join(", "),
        symbols.len()
    )
}
