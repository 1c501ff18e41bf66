//! The program's files and settings, as the tables that `runtime-cpp/src/host/program.h` declares.

use std::collections::HashMap;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::Result;
use php_aot_toolchain::{Bucket, ZendProblem};

use crate::Context;
use crate::tree::Tree;
use crate::units::{Native, Unit};

/// The tables are assembly. No text of the user's is in them: they point into `bytes`.
#[derive(Default, Hash)]
pub struct Bundle {
    tables: String,
    bytes: Vec<u8>,
}

impl Bundle {
    pub(crate) fn new(
        context: &Context,
        tree: &Tree,
        units: &[Unit],
        entry: &Path,
        ini: &str,
    ) -> Result<Self> {
        let mut bundle = Self::default();
        let mut scripts = HashMap::new();
        for (unit, native) in units.iter().filter_map(|unit| Some((unit, unit.native()?))) {
            let skeleton = fs_err::read(context.toolchain.cache.path(Bucket::Texts, &native.skeleton))?;
            scripts.insert(&unit.script.path, bundle.script(native, &skeleton));
        }

        let newest = tree.nodes.values().filter_map(|node| node.modified).max().unwrap_or_default();
        let mut nodes: Vec<_> = tree.nodes.iter().collect();
        nodes.sort_by_key(|(path, _)| path.as_os_str().as_bytes());
        let entries: Vec<_> = (nodes.iter())
            .map(|(path, node)| {
                let (name, content) = (bundle.path(path), bundle.text(&node.content));
                let script = scripts.get(path).map_or("0", String::as_str);
                format!("{name}, {content}, {}, {}, {script}", node.mode, node.modified.unwrap_or(newest))
            })
            .collect();

        let php = &context.toolchain.pack.php;
        let fields =
            [bundle.path(entry), bundle.path(php), bundle.text(ini.as_bytes()), bundle.list(&entries)];
        bundle.tables += &format!(".globl php_aot_program\nphp_aot_program:\n.quad {}\n", fields.join(", "));
        Ok(bundle)
    }

    /// Writes the bundle into `folder`, and gives the file to link.
    pub fn write(&self, folder: &Path) -> Result<PathBuf> {
        let (assembly, bytes) = (folder.join("bundle.s"), folder.join("bundle.bin"));
        fs_err::write(&bytes, &self.bytes)?;
        let path: String = bytes.as_os_str().as_bytes().iter().map(|byte| format!("\\{byte:03o}")).collect();
        let start = format!(
            ".section .note.GNU-stack, \"\"\n.section .rodata\n.Lbytes:\n.incbin \"{path}\"\n.balign 8\n"
        );
        fs_err::write(&assembly, start + &self.tables)?;
        Ok(assembly)
    }

    fn text(&mut self, text: &[u8]) -> String {
        let fields = format!(".Lbytes + {}, {}", self.bytes.len(), text.len());
        self.bytes.extend_from_slice(text);
        self.bytes.push(0);
        fields
    }

    fn path(&mut self, path: &Path) -> String {
        self.text(path.as_os_str().as_bytes())
    }

    /// Adds the rows, and gives their address.
    fn table(&mut self, rows: &[String]) -> String {
        let label = format!(".L{}", self.tables.len());
        self.tables += &format!("{label}:\n");
        self.tables.extend(rows.iter().map(|row| format!(".quad {row}\n")));
        label
    }

    fn list(&mut self, rows: &[String]) -> String {
        if rows.is_empty() { "0, 0".into() } else { format!("{}, {}", self.table(rows), rows.len()) }
    }

    fn script(&mut self, native: &Native, skeleton: &[u8]) -> String {
        let (early, late) = (self.warnings(&native.early_warnings), self.warnings(&native.late_warnings));
        let row = format!("{}, {}, {early}, {late}", native.symbol, self.text(skeleton));
        self.table(&[row])
    }

    fn warnings(&mut self, warnings: &[ZendProblem]) -> String {
        let row = |warning: &ZendProblem| {
            format!("{}, {}, {}", warning.level, warning.line, self.text(&warning.message))
        };
        let rows: Vec<_> = warnings.iter().map(row).collect();
        self.list(&rows)
    }
}
