//! A repository of type `path`: the folders that match a pattern.

use std::path::Path;

use anyhow::{Context, Result, bail};
use php_aot_manifest::{Document, Format, Object, Project, TOML_FILE, php_json};
use php_aot_package::RootPackage;
use php_aot_support::{Failure, variable};
use serde_json::{Value, json};
use sha1::{Digest, Sha1};

use crate::Release;
use crate::catalog::Catalog;
use crate::definition::Definition;
use crate::guess::{guess, head_commit, repository_around};

pub(crate) fn read(root: &Path, definition: &Definition) -> Result<Catalog> {
    let pattern = expand_variables(&definition.url);
    let mut options = definition.settings["options"].as_object().cloned().unwrap_or_default();
    options.entry("relative").or_insert((!pattern.starts_with('/')).into());
    let folders = matching_folders(root, &pattern)?;
    let fixed_part: std::path::PathBuf = Path::new(&pattern)
        .iter()
        .take_while(|part| !part.to_string_lossy().contains(['*', '{', '?']))
        .collect();
    if folders.is_empty() && !root.join(fixed_part).is_dir() {
        bail!(
            Failure::new("there is no such folder")
                .with_hint("a relative `url` starts at the project's folder")
        );
    }
    let mut releases = Vec::new();
    for url in folders {
        let read = read_folder(root, &url, &options);
        releases.extend(read.with_context(|| format!("cannot read the package in {url}"))?);
    }
    Ok(releases.into_iter().collect())
}

/// A leading `~` or `$NAME`.
fn expand_variables(url: &str) -> String {
    let (first, rest) = url.split_at(url.find('/').unwrap_or(url.len()));
    let name = if first == "~" { Some("HOME") } else { first.strip_prefix('$') };
    name.map_or(url.into(), |name| variable(name).unwrap_or_default() + rest)
}

/// Each is spelled as the pattern is, since that goes into the lock.
fn matching_folders(root: &Path, pattern: &str) -> Result<Vec<String>> {
    if let Some((before, rest)) = pattern.split_once('{')
        && let Some((choices, after)) = rest.split_once('}')
    {
        let each =
            choices.split(',').map(|choice| matching_folders(root, &format!("{before}{choice}{after}")));
        return Ok(each.collect::<Result<Vec<_>>>()?.concat());
    }
    let mut found = vec![String::new()];
    for part in pattern.trim_end_matches('/').split('/') {
        let mut next = Vec::new();
        for parent in &found {
            if !part.contains(['*', '?', '[']) {
                next.push(format!("{parent}{part}/"));
                continue;
            }
            let wildcard = glob::Pattern::new(&part.replace("**", "*"))?;
            let entries = root.join(parent).read_dir().into_iter().flatten().flatten();
            let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
            let names =
                names.filter(|name| wildcard.matches(name) && name.starts_with('.') == part.starts_with('.'));
            next.extend(names.map(|name| format!("{parent}{name}/")));
        }
        found = next;
    }
    found.retain(|folder| root.join(folder).is_dir());
    found.sort();
    Ok(found.iter().map(|folder| folder.trim_end_matches('/').into()).collect())
}

/// The manifest's content, and the text that its reference is made from.
fn manifest_in(folder: &Path) -> Result<Option<(Object, String)>> {
    if let Some(document) = Document::read(&folder.join("composer.json"), Format::Json)? {
        return Ok(Some((document.parse()?, document.text)));
    }
    let Some(document) = Document::read(&folder.join(TOML_FILE), Format::Toml)? else { return Ok(None) };
    let content = Project::with_document(folder, document)?.manifest.composer;
    let text = php_json::pretty(&content.clone().into(), php_json::DEFAULT_INDENT) + "\n";
    Ok(Some((content, text)))
}

fn read_folder(root: &Path, url: &str, options: &Object) -> Result<Vec<Release>> {
    let folder = root.join(url);
    let Some((mut package, text)) = manifest_in(&folder)? else { return Ok(Vec::new()) };
    let settings = Value::Object(options.clone());
    let content_hash = || format!("{:x}", Sha1::digest(text + &serialize(&settings)));
    let reference = match settings["reference"].as_str().unwrap_or("auto") {
        "none" => None,
        "auto" if folder.join(".git").is_dir() => commit_at(&folder).or_else(|| Some(content_hash())),
        _ => Some(content_hash()),
    };
    package.insert("dist".into(), json!({"type": "path", "url": url, "reference": reference}));
    let transport = options.iter().filter(|(key, _)| ["symlink", "relative"].contains(&key.as_str()));
    package.insert("transport-options".into(), transport.map(|(key, value)| (key, value.clone())).collect());

    let chosen = package.get("name").and_then(|name| settings["versions"].get(name.as_str()?));
    let from_environment = || {
        let shares_commit = |_: &String| commit_at(&folder).is_some_and(|it| Some(it) == commit_at(root));
        RootPackage::version_from_environment().filter(shares_commit).map(Value::from)
    };
    let versions = match chosen.or(package.get("version")).cloned().or_else(from_environment) {
        Some(version) => vec![version],
        None => match guess(&folder, &package) {
            Some((base, feature)) => {
                feature.into_iter().chain([base.pretty_version]).map(Value::from).collect()
            }
            None => vec!["dev-main".into()],
        },
    };
    let release = |version| {
        package.insert("version".into(), version);
        Release::from_object(package.clone())
    };
    versions.into_iter().map(release).collect()
}

fn commit_at(folder: &Path) -> Option<String> {
    head_commit(&repository_around(folder)?).map(|commit| commit.to_string())
}

/// PHP's `serialize`, which Composer hashes the options with.
fn serialize(value: &Value) -> String {
    let array = |members: Vec<String>| format!("a:{}:{{{}}}", members.len(), members.concat());
    match value {
        Value::Null => "N;".into(),
        Value::Bool(on) => format!("b:{};", u8::from(*on)),
        Value::Number(number) => format!("{}:{number};", if number.is_f64() { 'd' } else { 'i' }),
        Value::String(text) => format!("s:{}:\"{text}\";", text.len()),
        Value::Array(items) => array(
            items.iter().enumerate().map(|(index, item)| format!("i:{index};{}", serialize(item))).collect(),
        ),
        Value::Object(members) => array(
            members.iter().map(|(key, item)| serialize(&key.as_str().into()) + &serialize(item)).collect(),
        ),
    }
}
