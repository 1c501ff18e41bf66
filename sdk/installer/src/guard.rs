//! One run at a time changes a project.

use std::ffi::OsString;
use std::fs::{File, TryLockError};
use std::path::Path;

use anyhow::{Context, Result};
use php_aot_scripts::environment;
use php_aot_support::Reporter;

/// Names the project that is held, so that a script which calls the tool does not wait for its own caller.
const HELD: &str = "PHP_AOT_HELD_PROJECT";

/// Other runs in the project wait while this is held. Take it before reading the manifest and the lock.
pub struct ProjectGuard {
    _folder: File,
    held_before: Option<OsString>,
}

impl ProjectGuard {
    /// The lock is on the folder itself, so it leaves no file and ends with the process.
    pub fn acquire(root: &Path, reporter: &dyn Reporter) -> Result<Self> {
        let folder = File::open(root).with_context(|| format!("cannot open {}", root.display()))?;
        let held_before = environment::get(HELD);
        if held_before.as_deref() != Some(root.as_os_str()) {
            match folder.try_lock() {
                Ok(()) => {}
                Err(TryLockError::WouldBlock) => {
                    reporter.status("Blocking", "until another run in this project ends");
                    folder.lock()?;
                }
                // Some network file systems cannot lock a folder.
                Err(TryLockError::Error(error)) => reporter.detail("Unlocked", &error.to_string()),
            }
        }
        environment::set(HELD, Some(root.into()));
        Ok(Self { _folder: folder, held_before })
    }
}

impl Drop for ProjectGuard {
    fn drop(&mut self) {
        environment::set(HELD, self.held_before.take());
    }
}
