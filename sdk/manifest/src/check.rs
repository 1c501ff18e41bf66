//! What a manifest must satisfy beyond the types of its keys.

use php_aot_diagnostics::{Diagnostic, Severity};
use php_aot_support::{SourceProblem, nearest};
use php_aot_versions::{Constraint, Stability, Version};
use serde_json::Value;

use crate::document::unknown_key;
use crate::toml::{TOOL_VERSION_KEY, TomlManifest};
use crate::{Autoload, Description, Document, Format, Object, composer};

pub(crate) fn tool_version(document: &Document, data: &Object) -> Result<(), SourceProblem> {
    let Some(written) = data.get("package").and_then(|package| package.get(TOOL_VERSION_KEY)?.as_str())
    else {
        return Ok(());
    };
    let ours = env!("CARGO_PKG_VERSION");
    let diagnostic = match semver::VersionReq::parse(written) {
        Ok(range) if ours.parse().is_ok_and(|ours| range.matches(&ours)) => return Ok(()),
        Ok(range) => Diagnostic::error(format!("the project needs php-aot {range}, and this is {ours}"))
            .with_help("install a matching php-aot, or widen the range"),
        Err(error) => Diagnostic::error(format!("`{written}` is not a SemVer range: {error}"))
            .with_help("write a range such as \">=0.1\""),
    };
    Err(document.at_value(&["package", TOOL_VERSION_KEY], diagnostic))
}

pub(crate) fn settings(document: &Document, settings: &TomlManifest) -> Result<(), SourceProblem> {
    for (index, program) in settings.bin.iter().enumerate() {
        let name = &program.name;
        let message = if ["", ".", ".."].contains(&name.as_str()) || name.contains(['/', '\\', '\0']) {
            format!("`{name}` cannot be the name of a file")
        } else if settings.bin[..index].iter().any(|earlier| earlier.name == *name) {
            format!("two programs are named `{name}`")
        } else {
            continue;
        };
        return Err(document.at_value(&["bin", &index.to_string(), "name"], Diagnostic::error(message)));
    }
    let is_minor = |text: &str| {
        text.split_once('.')
            .is_some_and(|(major, minor)| major.parse::<u8>().and(minor.parse::<u8>()).is_ok())
    };
    match &settings.runtime.php {
        Some(php) if !is_minor(php) => {
            let diagnostic = Diagnostic::error(format!("`{php}` is not a minor version of PHP"));
            Err(document.at_value(&["runtime", "php"], diagnostic.with_help("write one such as \"8.2\"")))
        }
        _ => Ok(()),
    }
}

/// Returns the warnings.
pub(crate) fn description(
    document: &Document,
    data: &Object,
    package: &Description,
) -> Result<Vec<SourceProblem>, SourceProblem> {
    requirements(document, package)?;
    let at_key = |path: &[&str], diagnostic| document.at_key(&document.format.place(path), diagnostic);
    let warning = |diagnostic| Diagnostic { severity: Severity::Warning, ..diagnostic };
    // Composer lets other tools keep keys of their own here, so only a near miss is worth a word.
    let misspelt = data.keys().filter(|key| {
        !composer::KEYS.contains(&key.as_str()) && !nearest(key, composer::KEYS.iter().copied()).is_empty()
    });
    let mut warnings: Vec<_> =
        misspelt.map(|key| at_key(&[key], warning(unknown_key(key, composer::KEYS)))).collect();
    for (section, rules) in [("autoload", &package.autoload), ("autoload-dev", &package.autoload_dev)] {
        let keys = data.get(section).and_then(Value::as_object).into_iter().flat_map(Object::keys);
        for key in keys.filter(|key| !Autoload::KEYS.contains(&key.as_str())) {
            let diagnostic = unknown_key(key, Autoload::KEYS);
            match document.format {
                Format::Toml => return Err(at_key(&[section, key], diagnostic)),
                Format::Json => warnings.push(at_key(&[section, key], warning(diagnostic))),
            }
        }
        if let Some(prefix) = rules.psr4.keys().find(|prefix| !prefix.is_empty() && !prefix.ends_with('\\')) {
            let diagnostic =
                Diagnostic::error(format!("the PSR-4 prefix `{prefix}` must end with a backslash"));
            return Err(at_key(&[section, "psr-4", prefix], diagnostic));
        }
    }
    Ok(warnings)
}

fn requirements(document: &Document, package: &Description) -> Result<(), SourceProblem> {
    let at_value = |path: &[&str], diagnostic| document.at_value(&document.format.place(path), diagnostic);
    if let Some(Err(error)) = package.version.as_deref().map(Version::parse) {
        let diagnostic = Diagnostic::error(error.to_string()).with_help("write one such as \"1.2.0\"");
        return Err(at_value(&["version"], diagnostic));
    }
    if let Some(Err(error)) = package.minimum_stability.as_deref().map(str::parse::<Stability>) {
        let mut diagnostic = Diagnostic::error(error.to_string());
        if let Some(near) = nearest(&error.text, Stability::ALL.map(Stability::as_str)).first() {
            diagnostic = diagnostic.with_help(format!("did you mean `{near}`?"));
        }
        return Err(at_value(&["minimum-stability"], diagnostic));
    }
    let Description { require, require_dev, conflict, replace, provide, .. } = package;
    let sections = [
        ("require", require),
        ("require-dev", require_dev),
        ("conflict", conflict),
        ("replace", replace),
        ("provide", provide),
    ];
    for (section, links) in sections {
        for (name, constraint) in links {
            let at_key = |diagnostic| document.at_key(&document.format.place(&[section, name]), diagnostic);
            if section.starts_with("require")
                && package.name.as_ref().is_some_and(|own| own.eq_ignore_ascii_case(name))
            {
                return Err(at_key(Diagnostic::error(format!(
                    "{name} is the project itself, and cannot require itself"
                ))));
            }
            if name.is_empty()
                || !name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.-/".contains(&byte))
            {
                let diagnostic = Diagnostic::error(format!("`{name}` is not the name of a package"));
                return Err(at_key(diagnostic.with_help("write vendor/project, php or ext-NAME")));
            }
            if let Some(Err(error)) = (constraint != "self.version").then(|| Constraint::parse(constraint)) {
                let help = "write one such as \"^1.2\", \">=1.2 <2\", \"1.2.*\" or \"dev-main\"";
                return Err(at_value(&[section, name], Diagnostic::error(error.to_string()).with_help(help)));
            }
        }
    }
    Ok(())
}
