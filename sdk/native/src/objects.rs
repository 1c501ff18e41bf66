//! Compiles a C or C++ file, unless the cache has it with the same flags and headers.
//!
//! A package's files are known by their content and their paths inside it, so that projects share its objects.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, anyhow};
use php_aot_toolchain::{Bucket, Key, Stamp, Toolchain, run_compiler};

pub struct Compilation<'a> {
    pub toolchain: &'a Toolchain<'a>,
    /// The package's, where the compiler runs.
    pub folder: &'a Path,
    pub source: &'a Path,
    pub flags: Vec<String>,
}

pub struct Object {
    pub path: PathBuf,
    /// The source, and all that it includes.
    pub inputs: Vec<PathBuf>,
    /// Empty if it was in the cache.
    pub warnings: String,
}

impl Compilation<'_> {
    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.toolchain.cxx.path);
        // Its messages are read for the word `error`.
        command.current_dir(self.folder).env("LC_ALL", "C").args(&self.flags);
        command
    }

    fn key(&self) -> Key {
        Key::of((&self.toolchain.cxx.key, &self.flags, self.source, self.state_of(self.source)))
    }

    fn state_of(&self, input: &Path) -> Key {
        if input.is_absolute() {
            Key::of(Stamp::of(input))
        } else {
            Key::of(std::fs::read(self.folder.join(input)).ok())
        }
    }

    fn object_from(&self, inputs: Vec<PathBuf>) -> Object {
        let key =
            Key::of((self.key(), Vec::from_iter(inputs.iter().map(|input| (input, self.state_of(input))))));
        Object {
            path: self.toolchain.cache.path(Bucket::Native, &key).with_extension("o"),
            inputs,
            warnings: String::new(),
        }
    }

    pub fn cached(&self) -> Option<Object> {
        let inputs = self.toolchain.cache.load(Bucket::Native, &self.key())?;
        Some(self.object_from(inputs)).filter(|object| object.path.exists())
    }

    pub fn run(&self) -> Result<Object> {
        let cache = &self.toolchain.cache;
        fs_err::create_dir_all(cache.folder(Bucket::Native))?;
        let scratch = tempfile::tempdir_in(cache.folder(Bucket::Native))?;
        let (made, rule) = (scratch.path().join("made.o"), scratch.path().join("made.d"));
        let mut command = self.command();
        command
            .args(["-MD", "-MT", "made", "-MF"])
            .arg(&rule)
            .arg(format!("-ffile-prefix-map={}=.", self.folder.display()));
        let warnings =
            run_compiler(command.arg("-c").arg(Path::new(".").join(self.source)).arg("-o").arg(&made))?;

        let rule = fs_err::read_to_string(rule)?;
        let rule = depfile::parse(&rule).map_err(|_| anyhow!("the compiler's list of headers is garbled"))?;
        let inputs: Vec<PathBuf> =
            rule.find("made").unwrap_or_default().iter().map(|input| input.as_ref().into()).collect();
        cache.store(Bucket::Native, &self.key(), &inputs)?;
        let object = self.object_from(inputs);
        fs_err::rename(made, &object.path)?;
        Ok(Object { warnings, ..object })
    }
}
