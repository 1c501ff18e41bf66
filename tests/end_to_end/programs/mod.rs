//! `build`, `run`, `clean` and `doctor`, and the programs that they make.

mod bundle;
mod commands;
mod debugging;
mod host;
mod training;
mod tuning;

use crate::support::{Expect, Folder};
