//! Makes `docs/reference.md` from the arguments and the manifest's schema.

use serde_json::Value;

use crate::Arguments;

fn reference() -> String {
    let tool = Arguments::described();
    let mut page =
        String::from("# Reference\n\nThis page is made from `--help` and from `php-aot schema`.\n\n");
    page += &format!("## Commands\n\n```text\n{}```\n", super::help("php-aot", &tool));
    for (name, command) in super::commands(&tool) {
        page += &format!("\n### {name}\n\n```text\n{}```\n", super::help(&name, command));
    }
    let schema: Value = serde_json::from_str(&php_aot_manifest::schema()).unwrap();
    page + "\n## php-aot.toml\n\n| Key | Meaning |\n|---|---|\n" + &rows("", &schema, &schema)
}

fn rows(prefix: &str, table: &Value, schema: &Value) -> String {
    let keys = table["properties"].as_object().into_iter().flatten();
    let row = |(key, entry): (&String, &Value)| {
        let meaning =
            entry["description"].as_str().unwrap_or_default().replace('\n', " ").replace('|', "\\|");
        let target =
            [&entry["allOf"][0], &entry["items"], entry].into_iter().find_map(|it| it["$ref"].as_str());
        let inner = target.and_then(|target| schema.pointer(&target[1..])).unwrap_or(&Value::Null);
        format!("| `{prefix}{key}` | {meaning} |\n{}", rows(&format!("{prefix}{key}."), inner, schema))
    };
    keys.map(row).collect()
}

#[test]
fn the_stored_reference_is_current() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/reference.md");
    if php_aot_support::switch("UPDATE_EXPECTED") {
        std::fs::write(path, reference()).unwrap();
    }
    let is_current = std::fs::read_to_string(path).unwrap() == reference();
    assert!(is_current, "run `UPDATE_EXPECTED=1 cargo test -p php-aot --bin php-aot`");
}
