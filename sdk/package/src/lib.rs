//! A package's metadata, the project as a package, and `composer.lock`.

mod canonical;
mod hosts;
mod lock;
mod package;
mod root;

pub use canonical::timestamp;
pub use lock::{Lock, PLUGIN_API_VERSION, content_hash};
pub use package::{Alias, LinkKind, Origin, Package, branch_alias};
pub use root::{GuessedVersion, RootAlias, RootPackage};

/// Whether a name is PHP, an extension, a system library or Composer, which are not installed.
pub fn is_platform_name(name: &str) -> bool {
    if name.contains('/') {
        return false;
    }
    let name = name.to_ascii_lowercase();
    let part = name.strip_prefix("ext-").or(name.strip_prefix("lib-"));
    let is_word = |word: &str| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_alphanumeric());
    part.is_some_and(|part| part.split(['_', '.', '-']).all(is_word))
        || matches!(name.as_str(), "php" | "php-64bit" | "php-ipv6" | "php-zts" | "php-debug" | "hhvm")
        || matches!(name.as_str(), "composer" | "composer-plugin-api" | "composer-runtime-api")
}

/// Whether a name fits a pattern in which `*`, and nothing else, is a wildcard. Case does not matter.
pub fn matches_pattern(pattern: &str, name: &str) -> bool {
    let (pattern, name) = (pattern.to_lowercase(), name.to_lowercase());
    let Some((leading, last)) = pattern.rsplit_once('*') else { return pattern == name };
    let mut pieces = leading.split('*');
    let middle = pieces.next().and_then(|first| name.strip_prefix(first)?.strip_suffix(last));
    middle.and_then(|middle| pieces.try_fold(middle, |rest, piece| Some(rest.split_once(piece)?.1))).is_some()
}
