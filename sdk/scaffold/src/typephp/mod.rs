//! `init --from`: a TypePHP project's `project.yml` as a manifest.

mod keys;
mod sources;

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use php_aot_manifest::{Document, Format, MAX_MANIFEST_BYTES, Object, Project, TOML_FILE};
use php_aot_support::{Failure, files};
use serde_json::{Value, json};

use self::keys::Translation;
use crate::{SCHEMA_FILE, Scaffold};

/// TypePHP has every function at hand, and calls `main` itself.
const FUNCTIONS_FILE: &str = "php-aot-functions.php";
const ENTRY_FILE: &str = "php-aot-main.php";

impl Scaffold<'_> {
    /// As [`Self::create`]. It warns of each key that it cannot carry over.
    pub fn import(&self, project_file: &Path, folder: &Path) -> Result<String> {
        let failure = Failure::new(format!("{} already has a {TOML_FILE}", folder.display()));
        ensure!(
            !folder.join(TOML_FILE).exists(),
            failure.with_hint("remove it, to import the project again")
        );
        let (folder, project_file) = (fs_err::canonicalize(folder)?, fs_err::canonicalize(project_file)?);
        let Some(base) = project_file.parent().and_then(|base| base.strip_prefix(&folder).ok()) else {
            let failure = Failure::new(format!("{} is outside {}", project_file.display(), folder.display()));
            bail!(failure.with_hint("run `init` in the folder of the project"));
        };
        let mut translation = Translation::of(read(&project_file)?, &folder, base)?;
        let name = self.package_name(&folder.join(translation.name.as_deref().unwrap_or_default()));
        let mut autoload = json!({"classmap": translation.sources.class_paths});
        let functions = &translation.sources.function_files;
        let mut scripts =
            Vec::from_iter((!functions.is_empty()).then(|| (FUNCTIONS_FILE, functions_script(functions))));
        if !functions.is_empty() {
            autoload["files"] = json!([FUNCTIONS_FILE]);
        }
        if !translation.sources.excluded.is_empty() {
            autoload["exclude-from-classmap"] = json!(translation.sources.excluded);
        }

        let mut composer = Document::read(&folder.join("composer.json"), Format::Json)?;
        let mut tables = Object::new();
        if let Some(composer) = &mut composer {
            extend_autoload(composer, &autoload)?;
            translation.left.extend(
                translation.version.map(|_| "`version`: composer.json says what the package is".into()),
            );
        } else {
            let kind = if translation.is_library { "library" } else { "project" };
            let facts = [
                ("name", Some(name.as_str())),
                ("version", translation.version.as_deref()),
                ("type", Some(kind)),
            ];
            let given = [("description", self.description), ("license", self.license)];
            let package =
                facts.into_iter().chain(given).filter_map(|(key, value)| Some((key.into(), value?.into())));
            tables.extend([
                ("package".into(), Value::Object(package.collect())),
                ("autoload".into(), autoload),
            ]);
        }
        let short_name =
            translation.name.as_deref().unwrap_or_else(|| name.rsplit('/').next().unwrap_or_default());
        if translation.is_library {
            tables.insert("lib".into(), json!({"name": short_name}));
        } else {
            tables.insert("bin".into(), json!([{"name": short_name, "path": ENTRY_FILE}]));
            scripts.push((ENTRY_FILE, include_str!("entry.txt").into()));
        }
        tables.extend(translation.tables);
        let text = format!("#:schema {SCHEMA_FILE}\n\n{}", toml_edit::ser::to_string_pretty(&tables)?);
        let manifest = Document { path: folder.join(TOML_FILE), format: Format::Toml, text };
        Project::from_documents(&folder, composer.clone(), Some(manifest.clone()))?;

        for (name, text) in scripts {
            match folder.join(name).exists() {
                true => self.reporter.warn(&format!("{name} is there already, and is kept")),
                false => files::write(&folder.join(name), text)?,
            }
        }
        self.finish(&folder, true, composer.iter().chain([&manifest]))?;
        translation.left.iter().for_each(|left| self.reporter.warn(&format!("not carried over: {left}")));
        if translation.is_library {
            self.reporter.hint(
                "mark what the library offers with `#[PhpAot\\Export]`, then run `php-aot build --lib`",
            );
        }
        Ok(name)
    }
}

fn read(path: &Path) -> Result<Object> {
    ensure!(
        fs_err::metadata(path)?.len() <= MAX_MANIFEST_BYTES,
        "{} is too large for a project file",
        path.display()
    );
    let text = fs_err::read_to_string(path)?;
    serde_norway::from_str(text.trim_start_matches('\u{feff}'))
        .with_context(|| format!("{} is not a YAML mapping", path.display()))
}

fn extend_autoload(composer: &mut Document, added: &Value) -> Result<()> {
    let old = Value::Object(composer.parse()?);
    for (key, paths) in added.as_object().into_iter().flatten() {
        let mut all = old["autoload"][key].as_array().cloned().unwrap_or_default();
        let new: Vec<_> =
            paths.as_array().into_iter().flatten().filter(|path| !all.contains(path)).cloned().collect();
        all.extend(new);
        composer.set(&["autoload", key], all.into())?;
    }
    Ok(())
}

/// The autoloader may have loaded one for a class by then, so each is required once.
fn functions_script(paths: &[String]) -> String {
    let line = |path: &String| {
        format!("require_once __DIR__ . '/{}';\n", path.replace('\\', r"\\").replace('\'', r"\'"))
    };
    format!(
        "<?php\n\n// The files that declare functions or constants, which no autoloader finds.\n\n{}",
        paths.iter().map(line).collect::<String>()
    )
}
