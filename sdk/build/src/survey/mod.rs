//! What a file is seen to need: other files, their methods, and extensions.

mod includes;
mod mentions;
mod symbols;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use php_aot_toolchain::{Bucket, Inspector, Key, Toolchain, ZendProblem};
use serde::{Deserialize, Serialize};

pub use self::mentions::{Callable, Mentions, Parts};
use self::symbols::{Call, Symbols};
use crate::Context;

/// A file of this many bytes cannot nest deeply enough to fill the parser's stack.
const TOO_SMALL_TO_OVERFLOW: usize = 100_000;

#[derive(Default, Serialize, Deserialize)]
pub struct Survey {
    pub includes: BTreeSet<PathBuf>,
    pub extensions: BTreeSet<String>,
    /// Those that it takes to open an address that the file spells out.
    pub stream_extensions: BTreeSet<String>,
    /// Of extensions' functions, where the file does not ask whether they are there.
    pub unguarded_calls: Vec<Call>,
    /// The functions of extensions that the file declares itself.
    pub polyfills: BTreeSet<String>,
    /// Only for a build that optimises.
    pub parts: Parts,
    pub may_have_interface: bool,
}

pub struct Surveyor<'a> {
    entry_folder: &'a Path,
    /// Without a pack, only includes are found.
    with_pack: Option<WithPack<'a>>,
}

struct WithPack<'a> {
    toolchain: &'a Toolchain<'a>,
    symbols: Symbols<'a>,
    finds_parts: bool,
    key: Key,
}

impl<'a> Surveyor<'a> {
    pub(crate) fn new(context: Option<&'a Context>, entry: &'a Path) -> Self {
        let entry_folder = entry.parent().unwrap_or(entry);
        let with_pack = context.map(|Context { toolchain, tool, mode, .. }| WithPack {
            toolchain,
            symbols: Symbols::of(&toolchain.pack),
            finds_parts: mode.optimize,
            key: Key::of((
                tool,
                &toolchain.pack.extensions,
                &toolchain.pack.unavailable,
                entry_folder,
                mode.optimize,
            )),
        });
        Self { entry_folder, with_pack }
    }

    pub fn survey(&self, path: &Path, text: &[u8]) -> Result<Survey> {
        let Some(WithPack { toolchain, key, .. }) = &self.with_pack else { return self.read(path, text) };
        toolchain.cache.remember(Bucket::Surveys, &Key::of((key, path, text)), || self.read(path, text))
    }

    fn read(&self, path: &Path, text: &[u8]) -> Result<Survey> {
        let file = self.is_safe_to_parse(text)?.then(|| php_aot_syntax::parse(text).ok()).flatten();
        let mut survey =
            Survey { may_have_interface: php_aot_interop::may_have_interface(text), ..Survey::default() };
        survey
            .includes
            .extend(file.iter().flat_map(|file| includes::includes(path, file, self.entry_folder)));
        if let Some(WithPack { symbols, finds_parts, .. }) = &self.with_pack {
            symbols.find(text, file.as_ref(), &mut survey);
            survey.parts = file.as_ref().filter(|_| *finds_parts).map(Parts::of).unwrap_or_default();
        }
        Ok(survey)
    }

    /// mago bounds most kinds of nesting, and Zend bounds all of them.
    fn is_safe_to_parse(&self, text: &[u8]) -> Result<bool> {
        if text.len() <= TOO_SMALL_TO_OVERFLOW {
            return Ok(true);
        }
        let Some(WithPack { toolchain, .. }) = &self.with_pack else { return Ok(false) };
        let zend = Inspector::new(toolchain, &[], "short_open_tag=0\n".into(), String::new())?;
        Ok(!zend.check(&[("file", text)])?[0].iter().any(ZendProblem::is_too_deep))
    }
}
