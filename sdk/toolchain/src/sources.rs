//! The files of `runtime-cpp/`, which are embedded in php-aot.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use include_dir::{Dir, DirEntry, include_dir};
use php_aot_support::{files, variable};

use crate::{Bucket, Cache, Key};

static EMBEDDED: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../runtime-cpp");

type Files = BTreeMap<PathBuf, Cow<'static, [u8]>>;

pub struct Sources {
    /// Where the compiler finds them.
    pub folder: PathBuf,
    files: Files,
}

impl Sources {
    /// `PHP_AOT_RUNTIME_DIR` names a folder to use in place of the embedded one, for work on the runtime.
    pub fn load(cache: &Cache) -> Result<Self> {
        let mut files = Files::new();
        if let Some(folder) = variable("PHP_AOT_RUNTIME_DIR") {
            let folder = fs_err::canonicalize(folder)?;
            read_folder(&folder, Path::new(""), &mut files)?;
            return Ok(Self { folder, files });
        }
        list_embedded(&EMBEDDED, &mut files);
        let folder = cache.path(Bucket::Runtime, &Key::of(&files));
        Cache::ensure(&folder, |made| {
            files.iter().try_for_each(|(path, text)| files::write(&made.join(path), text))
        })?;
        Ok(Self { folder, files })
    }

    /// The files in `folder` that are compiled.
    pub fn under(&self, folder: &str) -> impl Iterator<Item = PathBuf> {
        let is_source =
            move |path: &&PathBuf| path.starts_with(folder) && path.extension().is_some_and(|it| it == "cpp");
        self.files.keys().filter(is_source).cloned()
    }

    /// The functions that a file replaces by the macros of `src/host/libc.h`.
    pub fn replaced_functions(&self, file: &Path) -> Vec<String> {
        let text = String::from_utf8_lossy(&self.files[file]);
        let named_by = |opening, ending| {
            let names = text.split(opening).skip(1).filter_map(|rest: &str| rest.split(')').next());
            names.map(move |name| format!("{name}{ending}"))
        };
        named_by("REPLACED(", "").chain(named_by("REPLACED_WITH_64(", "64")).collect()
    }

    /// The hash of a file and of all that it includes from this folder.
    pub fn key(&self, file: &Path) -> Key {
        let mut reached = BTreeMap::new();
        let mut pending = vec![file.to_owned()];
        while let Some(path) = pending.pop() {
            if let Some((path, text)) = self.files.get_key_value(&path)
                && reached.insert(path, text).is_none()
            {
                for line in String::from_utf8_lossy(text).lines().filter(|line| line.starts_with("#include"))
                {
                    let name = line.split(['"', '<', '>']).nth(1).unwrap_or_default();
                    pending.extend([
                        files::normalize(&path.with_file_name(name)),
                        Path::new("include").join(name),
                    ]);
                }
            }
        }
        Key::of(reached)
    }
}

fn list_embedded(folder: &'static Dir, files: &mut Files) {
    for entry in folder.entries() {
        match entry {
            DirEntry::Dir(inner) => list_embedded(inner, files),
            DirEntry::File(file) => drop(files.insert(file.path().into(), file.contents().into())),
        }
    }
}

fn read_folder(root: &Path, folder: &Path, files: &mut Files) -> Result<()> {
    for entry in fs_err::read_dir(root.join(folder))? {
        let path = folder.join(entry?.file_name());
        if root.join(&path).is_dir() {
            read_folder(root, &path, files)?;
        } else {
            files.insert(path.clone(), fs_err::read(root.join(path))?.into());
        }
    }
    Ok(())
}
