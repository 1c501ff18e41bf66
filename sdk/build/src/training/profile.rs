//! What training has learnt, and the file that keeps it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context as _, Result};
use base64::Engine as _;
use base64::engine::general_purpose::STANDARD as BASE64;
use php_aot_compiler::FileObservations;
use php_aot_support::{Failure, files};
use php_aot_toolchain::Key;
use serde::{Deserialize, Serialize};

use crate::selection::{Origin, Script};

const FORMAT: u32 = 1;
const WAY_OUT: &str =
    "`php-aot build --release --train` writes it anew; a build needs none, so it can also be deleted";

/// `eval` takes code as it stands after this.
pub const OPENING_TAG: &str = "<?php ";

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Profile {
    format: u32,
    /// Those that ran, by their names.
    pub(super) files: BTreeMap<String, FileProfile>,
    /// The texts of files that are not the program's, and of each `eval`.
    pub(super) included: BTreeSet<String>,
    pub(super) evaluated: BTreeSet<String>,
    /// The C++ compiler's counts in Base64, by the key of each object's texts.
    branches: BTreeMap<String, String>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct FileProfile {
    /// It changes with the file's text.
    pub key: u64,
    pub functions: FileObservations,
}

impl Profile {
    pub fn load(path: &Path) -> Result<Option<Self>> {
        #[derive(Deserialize)]
        struct Head {
            format: u32,
        }
        let Some(json) = files::read_if_present(path)? else { return Ok(None) };
        let refusal =
            |why: String| Failure::new(format!("the profile {} {why}", path.display())).with_hint(WAY_OUT);
        let damaged = |error| refusal(format!("is damaged: {error}"));
        let json = json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&json);
        match serde_json::from_slice(json).map_err(damaged)? {
            Head { format: FORMAT } => Ok(Some(serde_json::from_slice(json).map_err(damaged)?)),
            Head { format } => {
                Err(refusal(format!("has format {format}, which takes a later php-aot")).into())
            }
        }
    }

    pub(super) fn save(self, path: &Path) -> Result<()> {
        files::write(path, serde_json::to_string(&Self { format: FORMAT, ..self })? + "\n")
    }

    /// In this or another version of the file.
    pub fn has_run(&self, script: &Script) -> bool {
        self.files.contains_key(&script.name)
    }

    pub fn observations(&self, script: &Script) -> Option<&FileObservations> {
        let file = self.files.get(&script.name)?;
        (file.key == php_aot_compiler::key(&script.name, &script.text)).then_some(&file.functions)
    }

    pub fn generated_scripts(&self) -> impl Iterator<Item = Script> {
        let included = self.included.iter().map(|text| (text.clone(), false));
        included.chain(self.evaluated.iter().map(|code| (format!("{OPENING_TAG}{code}"), true))).map(
            |(text, is_evaluated)| {
                let name = format!("(generated)/{}", Key::of((&text, is_evaluated)));
                let origin = Origin::Generated { is_evaluated };
                Script {
                    origin,
                    path: name.as_str().into(),
                    name,
                    text: text.as_bytes().into(),
                    ..Script::default()
                }
            },
        )
    }

    pub fn branches(&self, texts: &Key) -> Result<Option<Vec<u8>>> {
        let counts = self.branches.get(&texts.to_string()).map(|counts| BASE64.decode(counts));
        counts.transpose().with_context(|| format!("the profile is damaged; {WAY_OUT}"))
    }

    pub(super) fn add_branches(&mut self, texts: String, counts: &[u8]) {
        self.branches.insert(texts, BASE64.encode(counts));
    }
}
