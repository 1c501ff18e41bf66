//! Tells whether any of a set of files has changed, without reading them.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

/// Each path with its inode, size and time of change, or nothing where there was no such file.
/// The time is that of the inode, which no program can set back.
#[derive(Serialize, Deserialize)]
pub struct Snapshot(Vec<(PathBuf, Option<[i64; 4]>)>);

impl Snapshot {
    pub fn of(paths: impl IntoIterator<Item = PathBuf>) -> Self {
        Self(paths.into_iter().map(|path| (path.clone(), state(&path))).collect())
    }

    pub fn is_current(&self) -> bool {
        self.0.iter().all(|(path, then)| state(path) == *then)
    }

    /// Whether every file was last changed before this Unix time.
    pub fn predates(&self, seconds: i64, nanoseconds: i64) -> bool {
        self.0
            .iter()
            .filter_map(|(_, state)| *state)
            .all(|[_, _, changed @ ..]| changed < [seconds, nanoseconds])
    }
}

fn state(path: &Path) -> Option<[i64; 4]> {
    let file = path.metadata().ok()?;
    Some([file.ino() as i64, file.size() as i64, file.ctime(), file.ctime_nsec()])
}
