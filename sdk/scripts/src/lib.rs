//! Runs a project's scripts, and says when only Composer can.

mod callback;
pub mod environment;
mod hand_over;
mod runner;
mod step;

pub use hand_over::{NeedsComposer, check_plugins};
pub use runner::Scripts;

/// The events of `dump-autoload`.
pub const AUTOLOAD_EVENTS: &[&str] = &["pre-autoload-dump", "post-autoload-dump"];
/// The events of `install`. The installer fires those about packages and the autoloader.
pub const INSTALL_EVENTS: &[&str] = EVENTS.split_at(EVENTS.len() - 2).0;
/// The events of `update`, `add` and `remove`.
pub const UPDATE_EVENTS: &[&str] = EVENTS.split_at(2).1;

const EVENTS: &[&str] = &[
    "pre-install-cmd",
    "post-install-cmd",
    "pre-pool-create",
    "pre-file-download",
    "post-file-download",
    "pre-operations-exec",
    "pre-package-install",
    "post-package-install",
    "pre-package-update",
    "post-package-update",
    "pre-package-uninstall",
    "post-package-uninstall",
    "pre-autoload-dump",
    "post-autoload-dump",
    "pre-update-cmd",
    "post-update-cmd",
];
