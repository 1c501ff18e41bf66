//! Files that look as if they were never meant to be published.

use std::path::Path;

const SECRET_NAMES: [&str; 6] = [".env", "auth.json", ".netrc", ".git-credentials", ".htpasswd", ".pgpass"];
const SECRET_EXTENSIONS: [&str; 5] = ["env", "p12", "pfx", "ppk", "jks"];
/// As in `.env.example`.
const TEMPLATES: [&str; 4] = ["example", "dist", "sample", "template"];

pub fn is_secret(path: &Path, content: &[u8]) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    SECRET_NAMES.contains(&name.as_str())
        || SECRET_EXTENSIONS.contains(&extension)
        || (name.starts_with(".env.") && !TEMPLATES.contains(&extension))
        || has_private_key(&String::from_utf8_lossy(content))
}

/// A key in PEM form, also inside a string of JSON or PHP. Code that handles keys has the same first line,
/// but no data on the next.
fn has_private_key(text: &str) -> bool {
    let blocks = text.split("-----BEGIN ").skip(1).filter_map(|block| block.split_once("-----"));
    blocks.filter(|(label, _)| label.contains("PRIVATE KEY")).any(|(_, rest)| {
        let rest = rest.replace(r"\r", "\r").replace(r"\n", "\n");
        rest.starts_with(['\r', '\n']) && rest.trim_start().starts_with(char::is_alphanumeric)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secrets_are_known_by_name_or_content() {
        let key = format!("-----BEGIN EC PRIVATE KEY-----\r\n{}\r\n", "Ab+/".repeat(16));
        let in_json = format!(r#"{{"private_key": "-----BEGIN PRIVATE KEY-----\n{}\n"}}"#, "Ab12".repeat(16));
        for (name, content) in
            [("a/.env.local", ""), ("Auth.json", ""), ("tls.txt", &key), ("a.json", &in_json)]
        {
            assert!(is_secret(name.as_ref(), content.as_bytes()), "{name}");
        }
        let mention = "Paste what follows -----BEGIN PRIVATE KEY----- into the form.";
        for (name, content) in [("environment.ini", ""), ("id_rsa.pub", ""), ("README.md", mention)] {
            assert!(!is_secret(name.as_ref(), content.as_bytes()), "{name}");
        }
    }
}
