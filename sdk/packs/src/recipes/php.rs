//! PHP's own build system says which objects make up the core and each extension, and compiles them.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use php_aot_support::files;

use crate::catalog::{self, Family, Library};
use crate::pack::{Description, FORMAT, archive};
use crate::workshop::Workshop;
use crate::{Series, symbols};

const OPTIONS: [&str; 5] =
    ["--disable-all", "--enable-cli", "--enable-embed=static", "--disable-cgi", "--disable-phpdbg"];

/// What `configure` learns by running a program, which it cannot do for another processor. The names that
/// start with `ac_` are those of PHP 8.2.
const FACTS_OF_LINUX: [(&str, &str); 8] = [
    ("ac_cv_copy_file_range", "yes"),
    ("ac_cv_pread", "yes"),
    ("ac_cv_pwrite", "yes"),
    ("php_cv_func_pread", "yes"),
    ("php_cv_func_pwrite", "yes"),
    ("php_cv_func_ttyname_r", "yes"),
    ("php_cv_have_stack_limit", "yes"),
    ("php_cv_sizeof_intmax_t", "8"),
];

/// These take the longest by far, so they start first.
const SLOWEST: [&str; 2] = ["Zend/zend_execute.lo", "ext/date/lib/parse_date.lo"];

/// The licences of PHP, of Zend, and of the code that PHP bundles.
const LICENCES: [&str; 3] = ["LICENSE", "Zend/LICENSE", "README.REDIST.BINS"];

pub(crate) struct PhpSource<'a> {
    workshop: &'a Workshop<'a>,
    folder: PathBuf,
    pub version: String,
}

pub(crate) struct Configured<'a> {
    source: &'a PhpSource<'a>,
    folder: PathBuf,
    /// As the Makefile names them: `ext/ctype/ctype.lo`.
    objects: Vec<String>,
}

impl<'a> PhpSource<'a> {
    pub fn unpack(workshop: &'a Workshop, tarball: &Path, series: Series) -> Result<Self> {
        let folder = workshop.unpack(tarball, "source")?;
        let header = std::fs::read_to_string(folder.join("main/php_version.h")).unwrap_or_default();
        let version = header.lines().find_map(|line| line.strip_prefix("#define PHP_VERSION "));
        let version = version.with_context(|| format!("{} is not a release of PHP", tarball.display()))?;
        let version = version.trim_matches('"').to_owned();
        let is_wanted = Series::of_version(&version) == Some(series);
        ensure!(is_wanted, "{} is PHP {version}, not {series}", tarball.display());
        Ok(Self { workshop, folder, version })
    }

    pub fn configure(&self, family: &Family) -> Result<Configured<'_>> {
        let folder = self.workshop.folder().join(format!("with-{}", family.name));
        fs_err::create_dir(&folder)?;
        let mut configure = self.workshop.configure("../source/configure", &folder);
        configure.args(OPTIONS).args(family.options).envs(FACTS_OF_LINUX).env("PHP_UNAME", "Linux");
        self.point_to(family.libraries, &mut configure);
        self.workshop.run(&mut configure)?;

        let makefile = fs_err::read_to_string(folder.join("Makefile"))?;
        let lists = ["PHP_GLOBAL_OBJS = ", "PHP_SAPI_OBJS = ", "PHP_CLI_OBJS = "];
        let lists = makefile.lines().filter_map(|line| lists.iter().find_map(|list| line.strip_prefix(list)));
        // That one is the list of extensions, of which each program has its own.
        let objects = lists.flat_map(str::split_whitespace).filter(|it| *it != "main/internal_functions.lo");
        Ok(Configured { source: self, folder, objects: objects.map(Into::into).collect() })
    }

    /// Sets the variables that `configure` takes in place of pkg-config's answers.
    fn point_to(&self, libraries: &[Library], configure: &mut Command) {
        let top = self.workshop.folder().join("libraries");
        let folder = |library: &Library| top.join(library.name()).display().to_string();
        let linked = libraries
            .iter()
            .map(|library| format!("-L{}/lib -l{} ", folder(library), library.archives().join(" -l")));
        let linked = linked.collect::<String>() + "-lm";
        for library in libraries {
            let prefix = match library {
                Library::Curl => "CURL",
                Library::Libxml2 => "LIBXML",
                Library::Oniguruma => "ONIG",
                Library::OpenSsl => "OPENSSL",
                Library::Sqlite => "SQLITE",
                Library::Zlib => "ZLIB",
            };
            configure.env(format!("{prefix}_CFLAGS"), format!("-I{}/include", folder(library)));
            configure.env(format!("{prefix}_LIBS"), &linked);
        }
    }
}

impl Configured<'_> {
    /// The objects of an extension, or with `None` those of the core.
    fn objects_of(&self, extension: Option<&str>) -> impl Iterator<Item = &str> {
        self.objects.iter().map(String::as_str).filter(move |object| {
            let owner = object.strip_prefix("ext/").and_then(|rest| rest.split('/').next());
            owner.filter(|name| !catalog::CORE.contains(name)) == extension
        })
    }

    pub fn compile(&self, with_core: bool, extensions: &[&str]) -> Result<()> {
        let parts = with_core.then_some(None).into_iter().chain(extensions.iter().copied().map(Some));
        let mut arguments: Vec<_> = parts.flat_map(|part| self.objects_of(part)).collect();
        arguments.sort_by_key(|object| !SLOWEST.contains(object));
        let workshop = self.source.workshop;
        let flags = format!("EXTRA_CFLAGS=-w -ffile-prefix-map={}/=", workshop.folder().display());
        arguments.push(&flags);
        workshop.make(&self.folder, &arguments)
    }

    pub fn gather_core(&self, tarball: &Path, out: &Path) -> Result<()> {
        let (workshop, source) = (self.source.workshop, &self.source.folder);
        // A program has a `main` of its own, and calls this one when it is asked to be `php`.
        let mut rename = workshop.command(workshop.target.tool("objcopy"), &self.folder);
        rename.args(["--redefine-sym", "main=php_cli_main"]);
        // In PHP 8.2 the embedding API has a symbol of this name too.
        workshop.run(rename.args(["--localize-symbol", "HARDCODED_INI", "sapi/cli/php_cli.o"]))?;
        self.archive(None, &out.join(archive("php")))?;

        let installed = self.folder.join("headers");
        let mut install = workshop.command("make", &self.folder);
        workshop.run(install.arg("install-headers").arg(format!("phpincludedir={}", installed.display())))?;
        files::copy_all(&installed, &out.join("include"))?;

        let licences: Vec<_> =
            LICENCES.iter().map(|name| fs_err::read(source.join(name))).collect::<Result<_, _>>()?;
        fs_err::write(out.join("LICENSE"), licences.join(&b'\n'))?;
        fs_err::write(out.join("symbols.json"), serde_json::to_vec(&symbols::read(source)?)?)?;
        // Extensions that are wanted later have to come from the very same release.
        fs_err::copy(tarball, out.join("source"))?;
        let description =
            Description { format: FORMAT, php: self.source.version.clone(), target: workshop.target };
        Ok(fs_err::write(out.join("pack.json"), serde_json::to_vec(&description)?)?)
    }

    pub fn gather_extension(&self, name: &str, out: &Path) -> Result<()> {
        self.archive(Some(name), &out.join(archive(name)))
    }

    fn archive(&self, extension: Option<&str>, archive: &Path) -> Result<()> {
        let objects: Vec<_> =
            self.objects_of(extension).map(|it| Path::new(it).with_extension("o")).collect();
        self.source.workshop.archive(&self.folder, &objects, archive)
    }
}
