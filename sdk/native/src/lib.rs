//! Builds the native code of a project and its packages, and the adapters through which stubs call it.

mod blame;
mod c_family;
mod objects;
mod package;
mod pkg_config;
mod rust;
mod sources;

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Context, Result};
use php_aot_support::Reporter;
use php_aot_toolchain::{Mode, Toolchain};

pub use blame::blame_link;
pub use package::{Package, PhpFile};
pub use sources::{own_files, source_files};

pub struct Builder<'a> {
    pub toolchain: &'a Toolchain<'a>,
    pub mode: Mode,
    pub reporter: &'a dyn Reporter,
}

/// What has to be linked.
#[derive(Default)]
pub struct Built {
    /// Objects, then archives. Each is named after its content.
    pub inputs: Vec<PathBuf>,
    pub flags: Vec<OsString>,
}

impl Builder<'_> {
    pub fn build(&self, packages: &[Package]) -> Result<Built> {
        let (mut built, mut crates, mut rust_bindings) = (Built::default(), Vec::new(), Vec::new());
        for package in packages {
            let own_crates = rust::find_crates(package).with_context(|| package.cannot_build())?;
            let (in_rust, in_c) = package.bindings(&own_crates)?;
            c_family::build(self, package, &in_c, &mut built)?;
            crates.extend(own_crates);
            rust_bindings.push(in_rust);
        }
        if !crates.is_empty() {
            rust::build(self, packages, &crates, rust_bindings, &mut built)?;
        }
        Ok(built)
    }

    fn is_static(&self) -> bool {
        self.toolchain.pack.as_static().is_some() && !self.mode.sanitize
    }
}
