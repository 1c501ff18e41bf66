//! Installs, updates, adds and removes a project's dependencies, and answers questions about them.

mod add;
mod audit;
mod candidate;
mod changes;
mod ensure;
mod install;
mod remove;
mod session;
mod update;

pub use add::{AddRequest, Requirement, add};
pub use audit::{Audit, Finding};
pub use candidate::{best_first, first_for_platform};
pub use ensure::install_missing;
pub use remove::{RemoveRequest, remove};
pub use session::{Options, Session, root_package};
pub use update::UpdateRequest;
