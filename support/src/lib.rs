//! Errors, progress reports and file writing, shared by the crates that do I/O.

mod failure;
pub mod files;
pub mod process;
mod reporter;
mod secrets;
mod snapshot;

use std::path::PathBuf;

use anyhow::Result;

pub use failure::{Failure, SourceProblem};
pub use reporter::{Progress, Reporter, Silent};
pub use secrets::is_secret;
pub use snapshot::Snapshot;

/// The folder of every cache: `$PHP_AOT_HOME`, or `php-aot` in the platform's cache folder.
pub fn home() -> Result<PathBuf> {
    if let Some(home) = variable("PHP_AOT_HOME") {
        return Ok(std::path::absolute(home)?);
    }
    let caches = dirs::cache_dir().ok_or_else(|| {
        Failure::new("this user has no cache folder").with_hint("set PHP_AOT_HOME to a writable folder")
    })?;
    Ok(caches.join("php-aot"))
}

/// An environment variable; an empty one counts as unset.
pub fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

/// Whether an environment variable is set to anything but `0`.
pub fn switch(name: &str) -> bool {
    variable(name).is_some_and(|value| value != "0")
}

/// The candidates that `wrong` may be a misspelling of, the likeliest first.
pub fn nearest<'a>(wrong: &str, candidates: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    let wrong = wrong.to_lowercase();
    let allowed = (wrong.len() / 3).clamp(1, 4);
    let mut close: Vec<_> = candidates
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(wrong.len()) <= allowed)
        .map(|candidate| (strsim::osa_distance(&wrong, &candidate.to_lowercase()), candidate))
        .filter(|(distance, _)| *distance <= allowed)
        .collect();
    close.sort_unstable();
    close.dedup();
    close.into_iter().map(|(_, candidate)| candidate).take(3).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nearest_ranks_by_distance_and_drops_strangers() {
        let names = ["dev-dependencies", "dependencies", "scripts"];
        assert_eq!(nearest("dependancies", names), ["dependencies"]);
        assert!(nearest("colour", names).is_empty());
    }
}
