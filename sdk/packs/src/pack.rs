//! A pack on the disk.
//!
//! ```text
//! core/            pack.json, include/, libphp.a, symbols.json, LICENSE, and PHP's tarball as `source`
//! extensions/NAME/ libNAME.a
//! libraries/NAME/  include/, lib/, LICENSE
//! programs/        what is linked from the rest, such as the pack's own `php`
//! ```

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use php_aot_support::{Failure, Reporter, files};
use serde::{Deserialize, Serialize};

use crate::catalog::{self, Extension, Library};
use crate::{Series, Symbols, Target};

/// Of the layout above, in the cache and in an exported pack.
pub(crate) const FORMAT: u32 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PackId {
    pub series: Series,
    pub target: Target,
}

impl fmt::Display for PackId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "PHP {} for {}", self.series, self.target)
    }
}

impl PackId {
    pub(crate) fn folder(self) -> Result<PathBuf> {
        Ok(php_aot_support::home()?.join(format!("runtimes-v{FORMAT}/{}-{}", self.series, self.target)))
    }

    /// Waits until no other run is changing the pack, and keeps others out while the file is open.
    pub(crate) fn lock(self, reporter: &dyn Reporter) -> Result<fs_err::File> {
        let path = self.folder()?.with_added_extension("lock");
        fs_err::create_dir_all(path.parent().unwrap_or(&path))?;
        let file = fs_err::File::options().read(true).write(true).create(true).truncate(false).open(path)?;
        if file.file().try_lock().is_err() {
            reporter.status("Waiting", &format!("for another run that is working on {self}"));
            file.file().lock()?;
        }
        Ok(file)
    }

    /// Gives whether there was anything to remove.
    pub fn remove(self, reporter: &dyn Reporter) -> Result<bool> {
        let (folder, _lock) = (self.folder()?, self.lock(reporter)?);
        if !folder.exists() {
            return Ok(false);
        }
        // Moved first, so that an interrupted removal leaves no half pack.
        let bin = tempfile::tempdir_in(folder.parent().unwrap_or(&folder))?;
        fs_err::rename(&folder, bin.path().join("pack"))?;
        Ok(true)
    }
}

/// `core/pack.json`
#[derive(Serialize, Deserialize)]
pub(crate) struct Description {
    pub format: u32,
    /// Such as `8.2.32`.
    pub php: String,
    pub target: Target,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StaticPack {
    pub version: String,
    pub series: Series,
    pub target: Target,
    pub folder: PathBuf,
}

pub struct Licence {
    /// The name of what it covers.
    pub subject: &'static str,
    pub path: PathBuf,
}

impl StaticPack {
    pub fn open(id: PackId) -> Result<Option<Self>> {
        let folder = id.folder()?;
        let Some(json) = files::read_if_present(&folder.join("core/pack.json"))? else { return Ok(None) };
        let description: Description = serde_json::from_slice(&json).with_context(|| damaged(id))?;
        Ok(Some(Self { version: description.php, series: id.series, target: id.target, folder }))
    }

    pub fn installed() -> Result<Vec<Self>> {
        let ids =
            Series::ALL.into_iter().flat_map(|series| Target::ALL.map(|target| PackId { series, target }));
        ids.filter_map(|id| Self::open(id).transpose()).collect()
    }

    pub fn id(&self) -> PackId {
        PackId { series: self.series, target: self.target }
    }

    pub fn include_folders(&self) -> Vec<PathBuf> {
        let top = self.folder.join("core/include");
        ["", "main", "TSRM", "Zend", "ext", "ext/date/lib"].map(|folder| top.join(folder)).into()
    }

    pub fn core_archive(&self) -> PathBuf {
        self.folder.join("core/libphp.a")
    }

    pub fn programs_folder(&self) -> PathBuf {
        self.folder.join("programs")
    }

    /// Of every extension in PHP's source, whether a pack can have it or not.
    pub fn symbols(&self) -> Result<Symbols> {
        let json = fs_err::read(self.folder.join("core/symbols.json")).with_context(|| damaged(self.id()))?;
        serde_json::from_slice(&json).with_context(|| damaged(self.id()))
    }

    /// The extensions that have been built.
    pub fn extensions(&self) -> Vec<Extension> {
        catalog::extensions().filter(|it| extension_folder(&self.folder, it.name).exists()).collect()
    }

    /// All that a program with these extensions links.
    pub fn archives(&self, extensions: &[Extension]) -> Vec<PathBuf> {
        let own = extensions.iter().map(|it| extension_folder(&self.folder, it.name).join(archive(it.name)));
        let libraries = catalog::libraries_of(extensions).into_iter().flat_map(|library| {
            let folder = library_folder(&self.folder, library).join("lib");
            library.archives().iter().map(move |name| folder.join(archive(name)))
        });
        own.chain([self.core_archive()]).chain(libraries).collect()
    }

    /// Of PHP, and of the C libraries that these extensions bring.
    pub fn licences(&self, extensions: &[Extension]) -> Vec<Licence> {
        let libraries = catalog::libraries_of(extensions).into_iter();
        let folders = libraries.map(|library| (library.name(), library_folder(&self.folder, library)));
        let folders = [("php", self.folder.join("core"))].into_iter().chain(folders);
        folders.map(|(subject, folder)| Licence { subject, path: folder.join("LICENSE") }).collect()
    }
}

pub(crate) fn extension_folder(pack: &Path, name: &str) -> PathBuf {
    pack.join("extensions").join(name)
}

pub(crate) fn library_folder(pack: &Path, library: Library) -> PathBuf {
    pack.join("libraries").join(library.name())
}

pub(crate) fn archive(name: &str) -> String {
    format!("lib{name}.a")
}

fn damaged(id: PackId) -> Failure {
    Failure::new(format!("the pack of {id} is damaged"))
        .with_hint(format!("remove it with `php-aot runtime remove {} --target {}`", id.series, id.target))
}
