//! Asks questions of the PHP that a program will run on, through `runtime-cpp/tools/inspector.cpp`.

use std::io::{BufWriter, Seek, Write};
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};
use php_aot_packs::catalog;
use php_aot_support::process;
use serde::{Deserialize, Serialize};

use crate::system::without_tag;
use crate::{Bucket, Cache, Key, Toolchain};

/// `E_ERROR | E_PARSE | E_CORE_ERROR | E_COMPILE_ERROR`
const FATAL_LEVELS: u32 = 1 | 4 | 16 | 64;

const ALL_ENABLED: &str = "disable_functions=\ndisable_classes=";

/// An error or warning that Zend raises when it compiles a file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ZendProblem {
    pub level: u32,
    pub line: u32,
    pub message: Vec<u8>,
}

impl ZendProblem {
    pub fn is_fatal(&self) -> bool {
        self.level & FATAL_LEVELS != 0
    }

    /// Whether Zend gave up on the file's nesting. The inspector puts a crash on line 0.
    pub fn is_too_deep(&self) -> bool {
        self.message == b"memory exhausted" || self.line == 0
    }
}

#[derive(Hash)]
pub struct Inspector {
    program: PathBuf,
    ini: String,
    overrides: String,
}

impl Inspector {
    /// `ini` is as in php.ini, and `overrides` as in `PHP_AOT_INI`.
    pub fn new(toolchain: &Toolchain, extensions: &[String], ini: String, overrides: String) -> Result<Self> {
        let program = match &toolchain.native {
            None => toolchain.inspector_program(extensions)?,
            // To know of fewer functions than the program has costs only a little speed, and spares building
            // each extension for this machine too.
            Some(native) => {
                let is_default = |name: &&String| catalog::DEFAULTS.contains(&name.as_str());
                let defaults: Vec<_> = extensions.iter().filter(is_default).cloned().collect();
                native.provide(&defaults)?;
                native.inspector_program(&defaults)?
            }
        };
        Ok(Self { program, ini, overrides })
    }

    fn command(&self, more_overrides: &str) -> Command {
        let mut command = Command::new(&self.program);
        command
            .arg(format!("{}display_errors=0\nlog_errors=1\n", self.ini))
            .arg(format!("{}\n{more_overrides}", self.overrides));
        command
    }

    /// The compiler's `Platform`, as JSON. It includes the functions that the settings disable.
    pub fn platform(&self, cache: &Cache) -> Result<Vec<u8>> {
        let code = without_tag(include_str!("describe_platform.php"));
        let path = cache.path(Bucket::Packs, &Key::of((self, code)));
        Cache::ensure(&path, |made| {
            Ok(fs_err::write(made, process::read(self.command(ALL_ENABLED).arg(code))?)?)
        })?;
        Ok(fs_err::read(path)?)
    }

    /// What Zend says about each of the files, which are given by name and text.
    pub fn check(&self, files: &[(&str, &[u8])]) -> Result<Vec<Vec<ZendProblem>>> {
        let mut problems = vec![Vec::new(); files.len()];
        if files.is_empty() {
            return Ok(problems);
        }
        let mut input = BufWriter::new(tempfile::tempfile()?);
        for field in files.iter().flat_map(|(name, text)| [name.as_bytes(), text]) {
            input.write_all(&u32::try_from(field.len())?.to_ne_bytes())?;
            input.write_all(field)?;
        }
        input.rewind()?;
        let answer = process::read(self.command("").stdin(input.into_inner()?))?;
        let fields: Vec<_> = answer.split(|&byte| byte == 0).collect();
        let number =
            |field: &[u8]| String::from_utf8_lossy(field).parse::<u32>().context("PHP's answer is garbled");
        for [file, level, line, message] in fields.as_chunks().0 {
            let problem =
                ZendProblem { level: number(level)?, line: number(line)?, message: message.to_vec() };
            problems[number(file)? as usize].push(problem);
        }
        Ok(problems)
    }
}
