//! The program's files and settings, as the tables that `runtime-cpp/src/host/program.h` declares.

use std::collections::{BTreeMap, HashMap};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::{Path, PathBuf};

use anyhow::Result;
use php_aot_toolchain::ZendProblem;

use crate::selection::{Origin, Script};
use crate::training::OPENING_TAG;
use crate::tree::{Kind, Node};
use crate::units::Native;

/// Every program has these bytes.
const SIGNATURE: &[u8] = b"\0the files of a php-aot program\0";

/// What a program carries. All paths are as the program sees them.
pub struct Contents<'a> {
    pub nodes: BTreeMap<PathBuf, Node>,
    /// The compiled files, each with its skeleton.
    pub scripts: BTreeMap<PathBuf, (&'a Native, Vec<u8>)>,
    pub generated: Vec<(&'a Script, &'a Native, Vec<u8>)>,
    /// Empty unless the program is built for training.
    pub training_folder: PathBuf,
    pub entry: PathBuf,
    /// Empty for a program that is its own interpreter.
    pub php_binary: PathBuf,
    pub ini: String,
    pub is_published: bool,
    pub allows_overrides: bool,
}

/// The tables are assembly. No text of the user's is in them: they point into `bytes`.
#[derive(Hash)]
pub struct Bundle {
    tables: String,
    bytes: Vec<u8>,
}

/// Whether a build made this file. An earlier executable in a project's folder is not part of the next one.
pub fn is_built_program(path: &Path) -> bool {
    let is_elf = || {
        let mut start = [0; 4];
        std::fs::File::open(path).is_ok_and(|file| file.read_exact_at(&mut start, 0).is_ok())
            && start == *b"\x7fELF"
    };
    let is_executable = path.metadata().is_ok_and(|file| file.is_file() && file.mode() & 0o100 != 0);
    ((is_executable && is_elf()) || path.extension().is_some_and(|it| it == "a"))
        && std::fs::read(path).is_ok_and(|bytes| memchr::memmem::find(&bytes, SIGNATURE).is_some())
}

impl Bundle {
    pub fn new(contents: &Contents) -> Self {
        let mut bundle = Self { tables: String::new(), bytes: SIGNATURE.into() };
        let scripts =
            contents.scripts.iter().map(|(path, (native, skeleton))| (path, bundle.script(native, skeleton)));
        let scripts: HashMap<_, _> = scripts.collect();

        let newest = contents.nodes.values().map(|node| node.modified).max().unwrap_or_default();
        let mut nodes: Vec<_> = contents.nodes.iter().collect();
        nodes.sort_by_key(|(path, _)| path.as_os_str().as_bytes());
        let entries: Vec<_> = (nodes.iter())
            .map(|(path, node)| {
                let (name, content) = (bundle.path(path), bundle.text(&node.content));
                let script = scripts.get(path).map_or("0", String::as_str);
                let modified = if node.kind == Kind::Folder { newest } else { node.modified };
                format!("{name}, {content}, {}, {modified}, {script}", node.mode)
            })
            .collect();

        let generated = contents
            .generated
            .iter()
            .map(|(script, native, skeleton)| bundle.generated(script, native, skeleton));
        let generated: Vec<_> = generated.collect();

        let fields = [
            bundle.path(&contents.entry),
            bundle.path(&contents.php_binary),
            bundle.text(contents.ini.as_bytes()),
            bundle.list(&entries),
            bundle.list(&generated),
            bundle.path(&contents.training_folder),
            u8::from(contents.is_published).to_string(),
            u8::from(contents.allows_overrides).to_string(),
        ];
        bundle.tables += &format!(".globl php_aot_program\nphp_aot_program:\n.quad {}\n", fields.join(", "));
        bundle
    }

    /// Writes the bundle into `folder`, and gives the file to link.
    pub fn write(&self, folder: &Path, is_relocatable: bool) -> Result<PathBuf> {
        let (assembly, bytes) = (folder.join("bundle.s"), folder.join("bundle.bin"));
        fs_err::write(&bytes, &self.bytes)?;
        let path: String = bytes.as_os_str().as_bytes().iter().map(|byte| format!("\\{byte:03o}")).collect();
        let section = if is_relocatable { ".data.rel.ro, \"aw\"" } else { ".rodata" };
        let start = format!(
            ".section .note.GNU-stack, \"\"\n.section .rodata\n.Lbytes:\n.incbin \"{path}\"\n.section {section}\n.balign 8\n"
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

    fn generated(&mut self, script: &Script, native: &Native, skeleton: &[u8]) -> String {
        let is_evaluated = script.origin == Origin::Generated { is_evaluated: true };
        let start = if is_evaluated { OPENING_TAG.len() } else { 0 };
        format!(
            "{}, {}, {}",
            self.text(&script.text[start..]),
            u8::from(is_evaluated),
            self.script(native, &skeleton[start..])
        )
    }

    fn warnings(&mut self, warnings: &[ZendProblem]) -> String {
        let row = |warning: &ZendProblem| {
            format!("{}, {}, {}", warning.level, warning.line, self.text(&warning.message))
        };
        let rows: Vec<_> = warnings.iter().map(row).collect();
        self.list(&rows)
    }
}
