//! Everything that a build makes is stored under the hash of all that went into it.
//!
//! So nothing is ever stale, and projects share entries. Sources are known by their content. Programs (php-aot,
//! PHP, the C++ compiler) are known by a [`Stamp`]. What that misses is a change to the system's C and C++
//! headers with no change to the compiler, which leaves old objects as valid as they were.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::Result;
use php_aot_support::files;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Key(String);

impl Key {
    pub fn of(inputs: impl Hash) -> Self {
        let mut digest = Digest(blake3::Hasher::new());
        inputs.hash(&mut digest);
        Self(digest.0.finalize().to_hex()[..32].into())
    }

    /// True of about one key in `count`.
    pub fn is_one_in(&self, count: u32) -> bool {
        u32::from_str_radix(&self.0[..8], 16).is_ok_and(|number| number % count == 0)
    }
}

impl fmt::Display for Key {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

struct Digest(blake3::Hasher);

impl Hasher for Digest {
    fn write(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    fn finish(&self) -> u64 {
        unreachable!("a key takes the whole digest")
    }
}

/// Tells whether a file has been changed or replaced, without reading it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Stamp {
    path: PathBuf,
    size_and_time: Option<(u64, i64, i64)>,
}

impl Stamp {
    pub fn of(path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        let size_and_time = path.metadata().ok().map(|file| (file.size(), file.mtime(), file.mtime_nsec()));
        Self { path, size_and_time }
    }

    pub fn is_current(&self) -> bool {
        *self == Self::of(&self.path)
    }
}

#[derive(Clone, Copy)]
pub enum Bucket {
    Packs,
    Runtime,
    Surveys,
    Units,
    Texts,
    Objects,
    Links,
    Scripts,
    Symbols,
    Verdicts,
    Native,
}

impl Bucket {
    /// A change of format takes a new number.
    fn folder(self) -> &'static str {
        match self {
            Self::Packs => "packs-v1",
            Self::Runtime => "runtime-v1",
            Self::Surveys => "surveys-v1",
            Self::Units => "units-v1",
            Self::Texts => "texts-v1",
            Self::Objects => "objects-v1",
            Self::Links => "links-v1",
            Self::Scripts => "scripts-v1",
            Self::Symbols => "symbols-v1",
            Self::Verdicts => "verdicts-v1",
            Self::Native => "native-v1",
        }
    }
}

#[derive(Clone)]
pub struct Cache {
    root: PathBuf,
}

impl Cache {
    pub fn of_user() -> Result<Self> {
        Ok(Self { root: php_aot_support::home()?.join("build") })
    }

    pub fn folder(&self, bucket: Bucket) -> PathBuf {
        self.root.join(bucket.folder())
    }

    pub fn path(&self, bucket: Bucket, key: &Key) -> PathBuf {
        self.folder(bucket).join(&key.0)
    }

    /// An entry that cannot be read counts as absent, and so is made again.
    pub fn load<T: DeserializeOwned>(&self, bucket: Bucket, key: &Key) -> Option<T> {
        serde_json::from_slice(&std::fs::read(self.path(bucket, key)).ok()?).ok()
    }

    pub fn store(&self, bucket: Bucket, key: &Key, value: &impl Serialize) -> Result<()> {
        files::write(&self.path(bucket, key), serde_json::to_vec(value)?)
    }

    pub fn remember<T: Serialize + DeserializeOwned>(
        &self,
        bucket: Bucket,
        key: &Key,
        compute: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        if let Some(known) = self.load(bucket, key) {
            return Ok(known);
        }
        let value = compute()?;
        self.store(bucket, key, &value)?;
        Ok(value)
    }

    /// Stores `text` in [`Bucket::Texts`], under its own hash.
    pub fn store_text(&self, text: &[u8]) -> Result<Key> {
        let key = Key::of(text);
        files::write_if_changed(&self.path(Bucket::Texts, &key), text)?;
        Ok(key)
    }

    /// Has `make` write the file or folder for `path`, unless it is there. Concurrent builds wait for
    /// each other, and do not repeat the work.
    pub fn ensure(path: &Path, make: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
        if path.exists() {
            return Ok(());
        }
        let folder = path.parent().unwrap_or(path);
        fs_err::create_dir_all(folder)?;
        let lock_path = path.with_added_extension("lock");
        let lock = fs_err::File::create(&lock_path)?;
        lock.file().lock()?;
        if !path.exists() {
            let scratch = tempfile::tempdir_in(folder)?;
            let made = scratch.path().join("made");
            make(&made)?;
            fs_err::rename(made, path)?;
        }
        // Whoever still waits on the lock finds the entry, so the file may already be gone.
        let _ = std::fs::remove_file(lock_path);
        Ok(())
    }
}
