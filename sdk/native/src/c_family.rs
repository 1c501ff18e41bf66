//! A package's C and C++, and their adapters.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Once;

use anyhow::{Context, Result, bail, ensure};
use php_aot_interop::adapters::Bindings;
use php_aot_interop::adapters::cpp::{self, Header};
use php_aot_support::{Failure, files};
use php_aot_toolchain::{Bucket, Key, Rejected, run_compiler};
use rayon::prelude::*;

use crate::objects::{Compilation, Object};
use crate::sources::{Language, own_header, source_files};
use crate::{Builder, Built, Package, blame, pkg_config};

struct Job<'a> {
    builder: &'a Builder<'a>,
    package: &'a Package<'a>,
    library_flags: Vec<String>,
    announcement: Once,
}

pub fn build(builder: &Builder, package: &Package, bindings: &Bindings, built: &mut Built) -> Result<()> {
    let (settings, target) = (package.settings, builder.toolchain.pack.target());
    let libraries = pkg_config::find(&settings.libraries, target, builder.is_static())
        .with_context(|| package.cannot_build())?;
    let paths =
        Vec::from_iter(source_files(package.folder, settings).with_context(|| package.cannot_build())?);
    let job = Job { builder, package, library_flags: libraries.compiling, announcement: Once::new() };
    let sources: Vec<_> = paths
        .par_iter()
        .with_max_len(1)
        .map(|path| Ok((path.as_path(), job.source(path)?)))
        .collect::<Result<_>>()?;
    if !bindings.adapters.is_empty() {
        sources.iter().try_for_each(|(path, object)| job.check_against_headers(path, object))?;
        built.inputs.push(job.adapters(bindings, &sources)?.path);
    }
    built.inputs.extend(sources.into_iter().map(|(_, object)| object.path));
    built.flags.extend(settings.link_flags.iter().map(|flag| from_anywhere(flag, package.folder)));
    built.flags.extend(libraries.linking.into_iter().map(Into::into));
    Ok(())
}

/// The linker does not run in the package's folder.
fn from_anywhere(flag: &str, folder: &Path) -> OsString {
    match flag.strip_prefix("-L").filter(|path| !path.is_empty()) {
        Some(path) => ["-L".as_ref(), folder.join(path).as_os_str()].join("".as_ref()),
        None if !flag.starts_with('-') && folder.join(flag).exists() => folder.join(flag).into(),
        None => flag.into(),
    }
}

impl Job<'_> {
    fn compilation<'a>(&'a self, source: &'a Path, language: Language) -> Compilation<'a> {
        let (Builder { toolchain, mode, .. }, settings) = (self.builder, self.package.settings);
        let (defaults, own): (&[&str], _) = match language {
            Language::C => (&["-x", "c"], &settings.c_flags),
            Language::Cxx => (&["-x", "c++", "-std=gnu++20"], &settings.cxx_flags),
        };
        let level = if mode.optimize { "-O2" } else { "-O0" };
        let ours = defaults
            .iter()
            .copied()
            .chain([level, "-iquote", "."])
            .chain(toolchain.keeps_lines().then_some("-g"));
        let mut flags: Vec<String> = ours.map(Into::into).collect();
        flags.extend(
            settings.include.iter().map(|folder| format!("-I{}", Path::new(".").join(folder).display())),
        );
        flags.extend([&self.library_flags, &settings.flags, own].into_iter().flatten().cloned());
        flags.extend(mode.link_wide_flags().into_iter().map(Into::into));
        Compilation { toolchain, folder: self.package.folder, source, flags }
    }

    fn compile(&self, compilation: &Compilation) -> Result<Object> {
        compilation.cached().map(Ok).unwrap_or_else(|| {
            let message = format!("the native code of {}", self.package.name.unwrap_or("the project"));
            self.announcement.call_once(|| self.builder.reporter.status("Compiling", &message));
            compilation.run()
        })
    }

    fn source(&self, path: &Path) -> Result<Object> {
        let compiled = self.compile(&self.compilation(path, Language::of(path).unwrap_or(Language::Cxx)));
        let object = compiled.map_err(|error| self.rejected(error))?;
        if self.package.name.is_none() && !object.warnings.is_empty() {
            self.builder.reporter.warn(object.warnings.trim_end());
        }
        Ok(object)
    }

    fn rejected(&self, error: anyhow::Error) -> anyhow::Error {
        Failure::new(format!("{}\n{error}", self.package.cannot_build())).into()
    }

    fn includes(&self, object: &Object, header: &Path) -> bool {
        object.inputs.iter().any(|input| files::normalize(&self.package.folder.join(input)) == header)
    }

    fn own_header(&self, name: &str) -> Option<PathBuf> {
        own_header(self.package.folder, self.package.settings, name)
    }

    /// The adapters trust the headers, and the linker cannot tell if a C function differs from its declaration.
    fn check_against_headers(&self, source: &Path, object: &Object) -> Result<()> {
        let headers = self.package.settings.headers.iter().filter_map(|name| self.own_header(name));
        let unseen: Vec<_> = headers.filter(|header| !self.includes(object, header)).collect();
        let text = String::from_utf8_lossy(&fs_err::read(self.package.folder.join(source))?).into_owned();
        if unseen.is_empty()
            || !self.package.declarations().iter().any(|it| text.contains(it.target.as_str()))
        {
            return Ok(());
        }
        let compilation = self.compilation(source, Language::of(source).unwrap_or(Language::Cxx));
        for header in unseen {
            let ask = || {
                let mut command = compilation.command();
                let outcome =
                    run_compiler(command.args(["-fsyntax-only", "-w", "-include"]).arg(source).arg(&header));
                Ok(outcome.err().map(|said| said.to_string()).unwrap_or_default())
            };
            let said: String = self.builder.toolchain.cache.remember(
                Bucket::Native,
                &Key::of((&object.path, fs_err::read(&header)?)),
                ask,
            )?;
            if let Some(problem) = blame::conflict(self.package, source, &said) {
                bail!(problem);
            }
        }
        Ok(())
    }

    fn header(&self, name: &str, sources: &[(&Path, Object)]) -> Result<Header> {
        ensure!(
            !name.is_empty() && !name.contains(['"', '\n', '\r']),
            "{name:?} in the native `headers` cannot be included"
        );
        let is_in_c = |source: &Path| Language::of(source) == Some(Language::C);
        let is_c = name.ends_with(".h")
            && self.own_header(name).is_some_and(|header| {
                let has_only_c = !sources.is_empty() && sources.iter().all(|(source, _)| is_in_c(source));
                has_only_c
                    || sources
                        .iter()
                        .any(|(source, object)| is_in_c(source) && self.includes(object, &header))
            });
        Ok(Header { path: name.into(), is_c })
    }

    fn adapters(&self, bindings: &Bindings, sources: &[(&Path, Object)]) -> Result<Object> {
        let toolchain = self.builder.toolchain;
        let headers: Vec<_> = self
            .package
            .settings
            .headers
            .iter()
            .map(|name| self.header(name, sources))
            .collect::<Result<_>>()?;
        let source = toolchain
            .cache
            .path(Bucket::Texts, &toolchain.cache.store_text(cpp::source(&headers, bindings).as_bytes())?);
        let mut compilation = self.compilation(&source, Language::Cxx);
        // They need these whatever the package's own code is compiled with.
        compilation
            .flags
            .extend(["-std=gnu++20", "-fexceptions", "-frtti", "-w", "-fmax-errors=1"].map(Into::into));
        compilation.flags.push(format!("-I{}", toolchain.include_folder().display()));
        self.compile(&compilation).map_err(|error| {
            let problem =
                error.downcast_ref().and_then(|Rejected(said)| blame::disagreement(self.package, said));
            problem.map_or_else(|| self.rejected(error), Into::into)
        })
    }
}
