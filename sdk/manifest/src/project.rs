//! A project: its folder, and its one or two manifests as one model.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use php_aot_diagnostics::Diagnostic;
use php_aot_support::{Failure, SourceProblem, nearest, variable};

use crate::toml::{self, TomlManifest};
use crate::{
    Build, Checking, Config, Description, Document, Embed, Format, Formatting, Library, Linting,
    NATIVE_IN_EXTRA, Native, Object, Profiles, Program, Runtime, TOML_FILE, check,
};

#[derive(Clone, Debug)]
pub struct Project {
    /// The folder of the manifest, with links resolved.
    pub root: PathBuf,
    pub manifest: Manifest,
    pub config: Config,
}

#[derive(Clone, Debug)]
pub struct Manifest {
    /// The file that names the dependencies.
    pub document: Document,
    /// The content of `composer.json`, or of the one that `php-aot.toml` stands for.
    pub composer: Object,
    /// The same, typed.
    pub package: Description,
    pub bins: Vec<Program>,
    pub lib: Library,
    pub native: Native,
    pub runtime: Runtime,
    pub embed: Embed,
    pub build: Build,
    pub profile: Profiles,
    pub fmt: Formatting,
    pub check: Checking,
    pub lint: Linting,
    pub warnings: Vec<SourceProblem>,
}

fn composer_file() -> String {
    variable("COMPOSER").unwrap_or_else(|| "composer.json".into())
}

impl Project {
    /// The folder of the project that holds `folder`.
    pub fn find_root(folder: &Path) -> Result<Option<PathBuf>> {
        let names = [composer_file(), TOML_FILE.into()];
        let folder = fs_err::canonicalize(folder)?;
        Ok(folder.ancestors().find(|root| names.iter().any(|name| root.join(name).is_file())).map(Into::into))
    }

    /// The project that holds `folder`, if there is one.
    pub fn discover(folder: &Path) -> Result<Option<Self>> {
        Self::find_root(folder)?.map(|root| Self::load(&root)).transpose()
    }

    /// As [`Self::discover`], where having no project is an error.
    pub fn containing(folder: &Path) -> Result<Self> {
        Self::discover(folder)?.ok_or_else(|| {
            let message =
                format!("no {TOML_FILE} or {} in {} or above it", composer_file(), folder.display());
            Failure::new(message)
                .with_hint("start a project with `php-aot new NAME` or `php-aot init`")
                .into()
        })
    }

    pub fn load(root: &Path) -> Result<Self> {
        let json = Document::read(&root.join(composer_file()), Format::Json)?;
        Self::from_documents(root, json, Document::read(&root.join(TOML_FILE), Format::Toml)?)
    }

    /// A project whose empty `composer.json` is not yet written.
    pub fn blank(folder: &Path) -> Result<Self> {
        let root = fs_err::canonicalize(folder)?;
        let document =
            Document { path: root.join(composer_file()), format: Format::Json, text: "{\n}\n".into() };
        Self::with_document(&root, document)
    }

    /// The project as it would be with `document` as the file that names its dependencies.
    pub fn with_document(root: &Path, document: Document) -> Result<Self> {
        match document.format {
            Format::Toml => Self::from_documents(root, None, Some(document)),
            Format::Json => Self::from_documents(
                root,
                Some(document),
                Document::read(&root.join(TOML_FILE), Format::Toml)?,
            ),
        }
    }

    pub fn from_documents(root: &Path, json: Option<Document>, toml: Option<Document>) -> Result<Self> {
        let (mut settings, mut toml_data) = (TomlManifest::default(), Object::new());
        if let Some(toml) = &toml {
            toml_data = toml.parse()?;
            // A manifest for a later release may have keys that this one does not know.
            check::tool_version(toml, &toml_data)?;
            settings = toml.interpret(&toml_data, |path| path.to_vec())?;
            check::settings(toml, &settings)?;
        }
        let (composer, document) = match (json, toml) {
            (Some(json), toml) => {
                toml.map_or(Ok(()), |toml| only_build_settings(&toml, &toml_data))?;
                (json.parse()?, json)
            }
            (None, Some(toml)) => (toml::to_composer(&toml_data), toml),
            (None, None) => bail!("{} has no manifest", root.display()),
        };
        let package: Description = document.interpret(&composer, |path| document.format.place(path))?;
        let warnings = check::description(&document, &composer, &package)?;
        let config = Config::of_user()?.overlaid(&package.config);
        let TomlManifest { bin: bins, lib, native, runtime, embed, build, profile, fmt, check, lint, .. } =
            settings;
        let native = native.map_or_else(|| native_in_extra(&document, &composer), Ok)?;
        let manifest = Manifest {
            document,
            composer,
            package,
            bins,
            lib,
            native,
            runtime,
            embed,
            build,
            profile,
            fmt,
            check,
            lint,
            warnings,
        };
        Ok(Self { root: root.to_owned(), manifest, config })
    }

    /// The package's name without its vendor, or else the name of the folder.
    pub fn short_name(&self) -> String {
        match self.manifest.package.name.as_deref().and_then(|name| name.rsplit('/').next()) {
            Some(name) => name.into(),
            None => self.root.file_name().map_or("app".into(), |name| name.to_string_lossy().into()),
        }
    }

    pub fn vendor_dir(&self) -> PathBuf {
        self.config.folder("vendor-dir", "vendor", &self.root)
    }

    pub fn bin_dir(&self) -> PathBuf {
        self.config.folder("bin-dir", "{$vendor-dir}/bin", &self.root)
    }

    pub fn target_dir(&self) -> PathBuf {
        self.root.join("target")
    }

    pub fn lock_path(&self) -> PathBuf {
        let manifest = composer_file();
        self.root.join(format!("{}.lock", manifest.strip_suffix(".json").unwrap_or(&manifest)))
    }

    /// The `[[bin]]` tables, else Composer's `bin`, else `src/main.php` if it exists. Paths are absolute.
    pub fn programs(&self) -> Vec<Program> {
        let mut programs = self.manifest.bins.clone();
        if programs.is_empty() {
            programs.extend(self.manifest.package.bin.as_slice().iter().map(Program::at));
        }
        if programs.is_empty() && self.root.join("src/main.php").is_file() {
            programs.push(Program { name: self.short_name(), path: "src/main.php".into() });
        }
        programs
            .into_iter()
            .map(|program| Program { path: self.root.join(program.path), ..program })
            .collect()
    }

    /// The program that `--bin` names, or the only one.
    pub fn program(&self, wanted: Option<&str>) -> Result<Program> {
        let programs = self.programs();
        let names = || programs.iter().map(|program| program.name.as_str());
        let choices = format!("choose one with --bin: {}", names().collect::<Vec<_>>().join(", "));
        let failure = match (wanted, programs.as_slice()) {
            (_, []) => Failure::new("the project has no program")
                .with_hint(format!("write src/main.php, or name a script in a [[bin]] table of {TOML_FILE}")),
            (None, [only]) => return Ok(only.clone()),
            (None, _) => Failure::new("the project has several programs").with_hint(choices),
            (Some(name), _) => {
                if let Some(program) = programs.iter().find(|program| program.name == name) {
                    return Ok(program.clone());
                }
                let guess = nearest(name, names()).first().map(|near| format!("did you mean `{near}`?"));
                Failure::new(format!("the project has no program `{name}`"))
                    .with_hint(guess.unwrap_or(choices))
            }
        };
        Err(failure.into())
    }
}

fn native_in_extra(document: &Document, composer: &Object) -> Result<Native, SourceProblem> {
    let [tool, key] = NATIVE_IN_EXTRA;
    let table = composer.get("extra").and_then(|extra| extra.get(tool)?.get(key)?.as_object());
    table.map_or(Ok(Native::default()), |table| {
        document.interpret(table, |path| [&["extra", tool, key], path].concat())
    })
}

fn only_build_settings(document: &Document, data: &Object) -> Result<(), SourceProblem> {
    let in_package = data.get("package").and_then(|package| package.as_object()).into_iter().flatten();
    let mut misplaced = (data.keys())
        .filter(|key| *key != "package" && !toml::BUILD_TABLES.contains(&key.as_str()))
        .map(|key| vec![key.as_str()])
        .chain(
            in_package.filter(|(key, _)| *key != toml::TOOL_VERSION_KEY).map(|(key, _)| vec!["package", key]),
        );
    let Some(path) = misplaced.next() else { return Ok(()) };
    let message = format!("`{}` cannot be here, since the project has a composer.json", path.join("."));
    let help = "beside a composer.json this file holds build settings only; move the entry there";
    Err(document.at_key(&path, Diagnostic::error(message).with_help(help)))
}
