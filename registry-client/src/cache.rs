//! Answers to earlier requests. An entry is one line of JSON, then the body.

use std::io::{BufRead, BufReader, Read};
use std::path::PathBuf;

use anyhow::Result;
use php_aot_support::files;
use serde::{Deserialize, Serialize};

use crate::{cache_folder, cache_key, without_credentials};

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Validators {
    pub last_modified: Option<String>,
    pub etag: Option<String>,
}

pub(crate) struct Answer {
    pub validators: Validators,
    /// Absent where the server has no such file.
    pub body: Option<Vec<u8>>,
}

pub(crate) struct Entry(PathBuf);

impl Entry {
    pub fn of(url: &str) -> Result<Self> {
        Ok(Self(cache_folder()?.join("http-v1").join(cache_key(&without_credentials(url)))))
    }

    /// An entry that is damaged or cut short counts as absent.
    pub fn load(&self) -> Option<Answer> {
        let mut file = BufReader::new(std::fs::File::open(&self.0).ok()?);
        let (mut head, mut body) = (String::new(), Vec::new());
        file.read_line(&mut head).ok()?;
        let (validators, length): (Validators, Option<usize>) = serde_json::from_str(&head).ok()?;
        file.read_to_end(&mut body).ok()?;
        (body.len() == length.unwrap_or(0)).then(|| Answer { validators, body: length.map(|_| body) })
    }

    pub fn store(&self, answer: &Answer) -> Result<()> {
        let head = serde_json::to_vec(&(&answer.validators, answer.body.as_ref().map(Vec::len)))?;
        files::write(&self.0, [&head, &b"\n"[..], answer.body.as_deref().unwrap_or_default()].concat())
    }
}
