//! All that `show` says of one package.

use php_aot_manifest::Object;
use php_aot_package::Package;
use serde_json::{Value, json};

use super::output::{self, Format};
use crate::shell::Shell;

/// Keys of Composer's JSON output, with those of the metadata that they come from.
const SECTIONS: [(&str, &str); 9] = [
    ("suggests", "suggest"),
    ("support", "support"),
    ("autoload", "autoload"),
    ("include_path", "include-path"),
    ("requires", "require"),
    ("devRequires", "require-dev"),
    ("provides", "provide"),
    ("conflicts", "conflict"),
    ("replaces", "replace"),
];

pub fn print(
    shell: &Shell,
    package: &Package,
    versions: &[&str],
    latest: Option<&Package>,
    path: Option<String>,
    format: Format,
) {
    let origin = |key: &str| {
        let origin = package.get(key);
        origin
            .is_object()
            .then(|| json!({"type": origin["type"], "url": origin["url"], "reference": origin["reference"]}))
    };
    let always = [
        ("name", json!(package.pretty_name)),
        ("description", package.get("description").clone()),
        ("keywords", package.texts("keywords").collect()),
        ("type", package.kind().into()),
        ("homepage", package.get("homepage").clone()),
        ("names", package.names().collect()),
        ("versions", json!(versions)),
    ];
    let licenses: Value = package.texts("license").map(|id| json!({"osi": id})).collect();
    let optional = [
        ("licenses", package.get("license").is_array().then_some(licenses).into()),
        ("latest", latest.map(|latest| latest.pretty_version.as_str()).into()),
        ("source", origin("source").into()),
        ("dist", origin("dist").into()),
        ("path", path.into()),
        ("released", package.get("time").clone()),
        ("replacement", latest.unwrap_or(package).get("abandoned").as_str().into()),
    ];
    let sections = SECTIONS.map(|(key, source)| (key, package.get(source).clone()));
    let present = optional.into_iter().chain(sections).filter(|(_, value): &(_, Value)| !value.is_null());
    let facts: Object = always.into_iter().chain(present).map(|(key, value)| (key.into(), value)).collect();
    if format == Format::Json {
        return output::json(shell, &facts.into());
    }

    let is_section =
        |(key, value): &(&String, &Value)| value.is_object() && SECTIONS.iter().any(|it| it.0 == *key);
    let (sections, lines): (Vec<_>, Vec<_>) = facts.iter().partition(is_section);
    let rows = |members: Vec<(&String, &Value)>, indent: &str| {
        let rows = members.into_iter().map(|(key, value)| vec![format!("{indent}{key}"), flat(value)]);
        output::table(shell, &rows.filter(|row| !row[1].is_empty()).collect::<Vec<_>>());
    };
    rows(lines, "");
    for (key, table) in sections {
        shell.print(format!("\n{key}"));
        rows(table.as_object().into_iter().flatten().collect(), "  ");
    }
}

fn flat(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(flat).collect::<Vec<_>>().join(", "),
        // These are a source, a licence, or autoload rules, whose keys are namespaces.
        Value::Object(members) if members.contains_key("url") || members.contains_key("osi") => {
            members.values().map(flat).collect::<Vec<_>>().join(" ")
        }
        Value::Object(members) => {
            members.iter().map(|(key, it)| format!("{key} => {}", flat(it))).collect::<Vec<_>>().join(", ")
        }
        other => other.to_string(),
    }
}
