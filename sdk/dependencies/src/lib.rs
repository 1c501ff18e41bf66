//! Installs, updates, adds and removes a project's dependencies, and answers questions about them.

mod add;
mod audit;
mod candidate;
mod changes;
mod dependents;
mod ensure;
mod install;
mod inventory;
mod latest;
mod migrate;
mod production;
mod remove;
mod session;
mod update;
mod validate;

pub use add::{AddRequest, Requirement, add};
pub use audit::{Audit, Finding};
pub use candidate::{best_first, first_for_platform};
pub use dependents::Dependent;
pub use ensure::install_missing;
pub use inventory::{Branch, Inventory};
pub use latest::{Lag, Step};
pub use migrate::migrate;
pub use production::without_dev;
pub use remove::{RemoveRequest, remove};
pub use session::{Options, Session, root_package};
pub use update::UpdateRequest;
pub use validate::{Remark, Topic, manifest_remarks};
