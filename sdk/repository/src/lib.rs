//! Where packages come from: Composer repositories, git, folders and archives, and the platform.
//! Also what is known against packages, and the project's policy on that.

mod artifact;
mod catalog;
mod definition;
mod guess;
mod link;
mod listing;
mod notice;
mod path;
mod platform;
mod policy;
mod release;
mod remote;
mod repositories;
mod search;
mod vcs;

pub use guess::{guess_version, references, repository_around};
pub use link::{Link, Links, Name, Spec};
pub use notice::{ABANDONED, ADVISORIES, Notice};
pub use platform::{IgnoredPlatform, Platform};
pub use policy::{Occasion, Policy, Verdict};
pub use release::Release;
pub use repositories::{Found, Repositories, Wanted};
pub use search::{SearchHit, SearchMode};
