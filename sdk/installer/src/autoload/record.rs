//! What the last autoloader was made from. While none of that changes, no class is searched for again.

use std::path::{Path, PathBuf};

use anyhow::Result;
use php_aot_registry_client::{cache_folder, cache_key};
use php_aot_support::{Snapshot, files};
use rustix::time::{ClockId, Timespec, clock_gettime};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
struct Content {
    inputs: String,
    sources: Snapshot,
    outputs: Snapshot,
    classes: usize,
}

pub(super) struct Record {
    path: PathBuf,
    inputs: String,
    /// By the clock that stamps files, which lags behind the usual one.
    opened: Timespec,
}

impl Record {
    /// `inputs` describes all that the autoloader depends on, apart from files. Call it before reading those.
    pub fn open(vendor: &Path, inputs: &str) -> Result<Self> {
        Ok(Self {
            path: cache_folder()?.join("autoloaders-v1").join(cache_key(&vendor.to_string_lossy())),
            inputs: cache_key(inputs),
            opened: clock_gettime(ClockId::RealtimeCoarse),
        })
    }

    /// The number of mapped classes, if the autoloader would come out as it is.
    pub fn classes_if_current(&self) -> Option<usize> {
        let last: Content = serde_json::from_slice(&std::fs::read(&self.path).ok()?).ok()?;
        (last.inputs == self.inputs && last.outputs.is_current() && last.sources.is_current())
            .then_some(last.classes)
    }

    /// Nothing is kept if a source may have changed after it was read, or if the cache cannot be written.
    pub fn keep(self, sources: Vec<PathBuf>, outputs: Vec<PathBuf>, classes: usize) {
        // Another release of the tool may write another autoloader.
        let outputs = Snapshot::of(outputs.into_iter().chain(std::env::current_exe()));
        let sources = Snapshot::of(sources);
        if sources.predates(self.opened.tv_sec, self.opened.tv_nsec)
            && let Ok(json) = serde_json::to_vec(&Content { inputs: self.inputs, sources, outputs, classes })
        {
            let _ = files::write(&self.path, json);
        }
    }
}
