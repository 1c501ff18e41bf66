//! What `build --lib` makes: the library, its headers, and its pkg-config file.

use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use php_aot_interop::library::{self, ExportingFile};
use php_aot_native::PhpFile;
use php_aot_support::{Failure, files};
use php_aot_toolchain::{Branches, Bucket, Cache, Key, Link};

use crate::Context;

const COMMON_HEADERS: [&str; 2] = ["php-aot/library.h", "php-aot/library.hpp"];

#[derive(Hash)]
pub struct Library {
    name: String,
    is_static: bool,
}

/// The source that a library's exports come to.
pub(crate) struct Exports {
    symbols: Vec<String>,
    definitions: String,
    c_header: String,
    cpp_header: String,
}

impl Library {
    pub fn new(name: &str, is_static: bool) -> Self {
        Self { name: library::identifier_from(name), is_static }
    }

    pub fn file_name(&self) -> String {
        format!("lib{}.{}", self.name, if self.is_static { "a" } else { "so" })
    }

    /// Those that are written beside it.
    pub(crate) fn companions(&self, output: &Path) -> [PathBuf; 5] {
        let (name, [common_c, common_cpp]) = (&self.name, COMMON_HEADERS);
        let include = output.with_file_name("include");
        let [c, cpp, common_c, common_cpp] =
            [&format!("{name}.h"), &format!("{name}.hpp"), common_c, common_cpp].map(|it| include.join(it));
        [c, cpp, common_c, common_cpp, output.with_file_name(format!("{name}.pc"))]
    }

    pub(crate) fn exports(&self, own: &[&PhpFile]) -> Result<Exports> {
        if let Some(problem) =
            own.iter().find_map(|file| Some(file.problem(file.interface.export_problems.first()?.clone())))
        {
            bail!(problem);
        }
        let files: Vec<_> = own
            .iter()
            .map(|file| ExportingFile { path: file.path.as_os_str().as_bytes(), interface: &file.interface })
            .collect();
        let source = library::Library::new(&self.name, &files)
            .map_err(|(file, problem)| own[file].problem(problem))?;
        if source.is_empty() {
            bail!(
                Failure::new("the library would be empty")
                    .with_hint("mark functions or classes with `#[PhpAot\\Export]`")
            );
        }
        Ok(Exports {
            symbols: source.symbols(),
            definitions: source.definitions(),
            c_header: source.c_header(),
            cpp_header: source.cpp_header(),
        })
    }

    /// `made` is in a scratch folder.
    pub(crate) fn link(&self, context: &Context, link: &Link, exports: &Exports, made: &Path) -> Result<()> {
        let (toolchain, name) = (&context.toolchain, context.output.file_name().unwrap_or_default());
        // Only this link finds a function that nothing defines.
        toolchain.link_shared_library(link, &name.to_string_lossy(), &exports.symbols, made)?;
        if self.is_static {
            files::remove(made)?;
            toolchain.link_static_library(link, &exports.symbols, made)?;
        }
        Ok(())
    }

    pub(crate) fn write_companions(
        &self,
        context: &Context,
        exports: &Exports,
        native_flags: &[OsString],
    ) -> Result<()> {
        let [common_c, common_cpp] =
            COMMON_HEADERS.map(|name| fs_err::read_to_string(context.toolchain.include_folder().join(name)));
        let texts = [
            &exports.c_header,
            &exports.cpp_header,
            &common_c?,
            &common_cpp?,
            &self.pkg_config(context, native_flags)?,
        ];
        self.companions(context.output)
            .iter()
            .zip(texts)
            .try_for_each(|(path, text)| files::write_if_changed(path, text))
    }

    fn pkg_config(&self, context: &Context, native_flags: &[OsString]) -> Result<String> {
        let word = |flag: &OsString| {
            shlex::try_quote(&flag.to_string_lossy()).map(|it| it.replace('#', "\\#").replace('$', "$$"))
        };
        let file = word(&context.output.file_name().unwrap_or_default().into())?;
        let mut libraries = vec![format!("${{pcfiledir}}/{file}")];
        if self.is_static {
            libraries.extend(
                native_flags
                    .iter()
                    .chain(&context.toolchain.php_link_flags()?)
                    .map(word)
                    .collect::<Result<Vec<_>, _>>()?,
            );
            libraries.push("-lstdc++ -lm".into());
        } else {
            libraries.push("-Wl,-rpath,${pcfiledir}".into());
        }
        libraries.extend(context.mode.sanitize.then(|| "-fsanitize=address,undefined".into()));
        let package = context.request.project.map(|project| &project.manifest.package);
        let version = package.and_then(|package| package.version.as_deref()).unwrap_or("0");
        Ok(format!(
            "Name: {}\nDescription: PHP, compiled by php-aot\nVersion: {}\nCflags: -I${{pcfiledir}}/include\nLibs: {}\n",
            self.name,
            version.trim().trim_start_matches('v'),
            libraries.join(" ")
        ))
    }
}

impl Exports {
    pub fn object(&self, Context { toolchain, mode, .. }: &Context) -> Result<PathBuf> {
        let text = toolchain.cache.store_text(self.definitions.as_bytes())?;
        let key = Key::of((toolchain.prelude_key(*mode), toolchain.header_key("php-aot/exports.h"), &text));
        let object = toolchain.cache.path(Bucket::Objects, &key).with_extension("o");
        Cache::ensure(&object, |made| toolchain.compile(*mode, &[&text], Branches::Unknown, made))?;
        Ok(object)
    }
}
