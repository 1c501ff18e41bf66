//! Links a program as a library, which shows nothing but its exports.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, bail};
use php_aot_support::{Failure, files, process};

use crate::link::flags_for_shared;
use crate::{Link, Linkage, Toolchain};

impl Toolchain<'_> {
    /// What links a library to PHP. A static pack cannot be part of one, since it is not position-independent.
    pub fn php_link_flags(&self) -> Result<Vec<OsString>> {
        let Linkage::Shared { library, .. } = &self.pack.linkage else {
            let failure =
                Failure::new("a library needs the system's PHP, with its headers and its embed library");
            bail!(failure.with_hint("on Debian or Ubuntu: apt install php-dev libphp-embed"));
        };
        Ok(flags_for_shared(library))
    }

    /// `output` is in a scratch folder.
    pub fn link_shared_library(
        &self,
        link: &Link,
        soname: &str,
        exported: &[String],
        output: &Path,
    ) -> Result<()> {
        let script = output.with_extension("map");
        files::write(&script, format!("{{ global: {}; local: *; }};\n", exported.join("; ")))?;
        let mut command = Command::new(&self.cxx.path);
        // PHP keeps pointers into it until the process ends.
        command.args(["-shared", "-Wl,-z,defs,-z,nodelete"]).args(link.mode.sanitizer_flags());
        command
            .args(["-Xlinker", "--version-script", "-Xlinker"])
            .arg(script)
            .args(["-Xlinker", "-soname", "-Xlinker", soname]);
        self.choose_optimizer(&mut command, link);
        command.args(&link.inputs).args(&link.flags).args(self.php_link_flags()?);
        process::read(command.arg("-o").arg(output)).map(drop)
    }

    /// `output` is in a scratch folder. Its host has to link with [`Link::flags`], and with PHP.
    pub fn link_static_library(&self, link: &Link, exported: &[String], output: &Path) -> Result<()> {
        let object = output.with_extension("o");
        let mut command = Command::new(&self.cxx.path);
        // Symbols cannot be made local while they name groups.
        command.args(["-r", "-nostdlib", "-Wl,--force-group-allocation", "-flinker-output=nolto-rel"]);
        self.choose_optimizer(&mut command, link);
        process::read(command.args(&link.inputs).arg("-o").arg(&object))?;
        let kept = exported.iter().map(|symbol| format!("--keep-global-symbol={symbol}"));
        process::read(Command::new("objcopy").args(kept).arg(&object))?;
        process::read(Command::new("ar").arg("qcsD").arg(output).arg(object)).map(drop)
    }
}
