//! What each key of a `project.yml` becomes.

use std::path::Path;

use anyhow::{Result, bail};
use php_aot_manifest::Object;
use php_aot_support::{Failure, files};
use serde_json::Value;

use super::sources::Sources;

#[derive(Default)]
pub struct Translation {
    pub name: Option<String>,
    pub version: Option<String>,
    pub is_library: bool,
    pub sources: Sources,
    /// The manifest's build settings.
    pub tables: Object,
    /// What is not carried over, each with its reason.
    pub left: Vec<String>,
}

fn text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

impl Translation {
    /// The file's paths start at `base`, which is inside `folder`.
    pub fn of(keys: Object, folder: &Path, base: &Path) -> Result<Self> {
        let (mut this, mut sources, mut ignored) = (Self::default(), None, Vec::new());
        let path = |written: String| {
            files::relative(folder, &files::normalize(&folder.join(base).join(written)))
                .to_string_lossy()
                .into_owned()
        };
        for (key, value) in keys.iter().filter(|(_, value)| !value.is_null()) {
            let prefixed = |prefix: &'static str| move |rest: String| format!("{prefix}{rest}");
            match key.replace('_', "-").as_str() {
                "name" => this.name = this.scalar(key, value),
                "version" => this.version = this.scalar(key, value),
                "mode" | "build-mode" | "type" => this.mode(key, value),
                "sources" => sources = Some(Vec::from_iter(this.list(key, value).map(path))),
                "ignore" => ignored.extend(this.list(key, value).map(path)),
                "cxx-std" => this.carry(key, value, ["native", "cxx-flags"], prefixed("-std=")),
                "cxx-flags" | "cxxflags" => this.flags(key, value, "cxx-flags")?,
                "c-flags" => this.flags(key, value, "c-flags")?,
                "ld-flags" | "ldflags" => this.flags(key, value, "link-flags")?,
                "defines" => this.carry(key, value, ["native", "flags"], prefixed("-D")),
                "include-paths" => this.carry(key, value, ["native", "include"], path),
                "link-paths" => {
                    this.carry(key, value, ["native", "link-flags"], |it| format!("-L{}", path(it)))
                }
                "link-libs" => this.carry(key, value, ["native", "link-flags"], prefixed("-l")),
                "objects" => this.carry(key, value, ["native", "link-flags"], path),
                "bundled-files" => {
                    this.carry(key, value, ["embed", "include"], |it| format!("/{}", path(it)))
                }
                "ext-deps" | "extension-dependencies" => {
                    this.carry(key, value, ["runtime", "extensions"], |it| it.to_lowercase())
                }
                "php-version" if text(value).is_some_and(|it| it == "8.2" || it == "8.4") => {
                    *this.setting(&["runtime", "php"]) = text(value).into()
                }
                "php-version" => this.leave(key, "php-aot builds for PHP 8.2 and 8.4"),
                "job" if value.as_u64().is_some_and(|count| count > 0) => {
                    *this.setting(&["build", "jobs"]) = value.clone()
                }
                "march" if value.is_string() => {
                    *this.setting(&["profile", "release", "target-cpu"]) = value.clone()
                }
                "lto" | "debug" if value.is_boolean() => {
                    *this.setting(&["profile", "release", key]) = value.clone()
                }
                "optimize" => this.leave(key, "`build --release` optimises"),
                "sanitize" => this.leave(key, "that is `build --sanitize`"),
                "build-dir" | "output" => this.leave(key, "a build goes to target/, or where `-o` says"),
                "cpp-compiler" => this.leave(key, "the variable CXX names the compiler"),
                "target-platform" => this.leave(key, "that is `publish --target`"),
                _ => this.leave(key, "php-aot has no such setting"),
            }
        }
        this.sources = Sources::find(
            folder,
            &sources.unwrap_or_else(|| vec![path(".".into())]),
            ignored,
            &mut this.left,
        )?;
        let (native, excluded) = (this.sources.native.clone(), this.sources.excluded.clone());
        this.extend(["native", "sources"], native);
        this.extend(["embed", "exclude"], excluded.iter().map(|path| format!("/{path}")));
        Ok(this)
    }

    fn leave(&mut self, key: &str, reason: &str) {
        self.left.push(format!("`{key}`: {reason}"));
    }

    fn scalar(&mut self, key: &str, value: &Value) -> Option<String> {
        text(value).or_else(|| {
            self.leave(key, "it is not a single value");
            None
        })
    }

    fn mode(&mut self, key: &str, value: &Value) {
        match value.as_str().unwrap_or_default() {
            "bin" | "binary" | "cli" => {}
            "lib" | "library" | "shared" => self.is_library = true,
            _ => {
                self.is_library = true;
                self.leave(key, "php-aot builds executables and C libraries, so this has become a library");
            }
        }
    }

    /// An entry may be a table with a `path` and an `if`.
    fn list(&mut self, key: &str, value: &Value) -> std::vec::IntoIter<String> {
        let mut kept = Vec::new();
        for entry in value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice) {
            let condition =
                entry["if"].as_str().map(|it| it.replace([' ', '"', '\''], "").replace("===", "=="));
            match text(entry).or_else(|| text(&entry["path"])) {
                Some(item)
                    if condition
                        .is_none_or(|it| it == "PHP_OS_FAMILY==Linux" || it == "PHP_OS_FAMILY!=Windows") =>
                {
                    kept.push(item)
                }
                Some(item) => self
                    .leave(key, &format!("{item} is only for {}", entry["if"].as_str().unwrap_or_default())),
                None => self.leave(key, &format!("{entry} is not understood")),
            }
        }
        kept.into_iter()
    }

    fn flags(&mut self, key: &str, value: &Value, setting: &str) -> Result<()> {
        for line in self.list(key, value) {
            let Some(words) = shlex::split(&line) else {
                bail!(Failure::new(format!("`{key}` has a quote that is not closed")))
            };
            self.extend(["native", setting], words);
        }
        Ok(())
    }

    fn carry(&mut self, key: &str, value: &Value, place: [&str; 2], translate: impl Fn(String) -> String) {
        let items = self.list(key, value).map(translate);
        self.extend(place, items);
    }

    fn extend(&mut self, place: [&str; 2], items: impl IntoIterator<Item = String>) {
        for item in items {
            match self.setting(&place) {
                Value::Array(list) => list.push(item.into()),
                unset => *unset = vec![item].into(),
            }
        }
    }

    fn setting(&mut self, place: &[&str]) -> &mut Value {
        place[1..]
            .iter()
            .fold(self.tables.entry(place[0]).or_insert(Value::Null), |table, key| &mut table[*key])
    }
}
