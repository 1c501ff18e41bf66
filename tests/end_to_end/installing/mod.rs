//! `vendor/`, the autoloader, scripts and the commands around them.

mod archives;
mod autoloading;
mod checkouts;
mod downloads;
pub mod fixtures;
mod interruptions;
mod scripts;
mod settings;
mod starting;
