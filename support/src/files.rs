//! Files are written by rename, so that a reader or a crash never meets half of one.

use std::fs::Permissions;
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result};

/// Starts the name of a file until it is whole.
const UNFINISHED: &str = ".php-aot-unfinished-";

/// Replaces the file at `path`, making its folder if need be.
pub fn write(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    write_with_mode(path, content.as_ref(), 0o666)
}

/// As [`write`], with permissions (less the umask) for the new file.
pub fn write_with_mode(path: &Path, content: &[u8], mode: u32) -> Result<()> {
    write_with(path, mode, |file| file.write_all(content))
}

/// As [`write`], but an equal file is left alone, with its time of change.
pub fn write_if_changed(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    let content = content.as_ref();
    if std::fs::read(path).is_ok_and(|old| old == content) { Ok(()) } else { write(path, content) }
}

/// Replaces a file that the user owns: it keeps its permissions, a link to it stays a link, and the
/// new content is on the disk before the old goes.
pub fn write_document(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let old = target.metadata().ok();
    write_with(&target, 0o666, |file| {
        if let Some(old) = old {
            file.set_permissions(old.permissions())?;
        }
        file.write_all(content.as_ref())?;
        file.sync_data()
    })
}

/// As [`write_with_mode`], for content that `fill` writes piece by piece.
pub fn write_with(
    path: &Path,
    mode: u32,
    fill: impl FnOnce(&mut std::fs::File) -> io::Result<()>,
) -> Result<()> {
    let attempt = || -> io::Result<()> {
        let folder = path.parent().unwrap_or(Path::new("."));
        std::fs::create_dir_all(folder)?;
        let mut file = tempfile::Builder::new()
            .prefix(UNFINISHED)
            .permissions(Permissions::from_mode(mode))
            .tempfile_in(folder)?;
        fill(file.as_file_mut())?;
        file.persist(path)?;
        Ok(())
    };
    attempt().with_context(|| format!("cannot write {}", path.display()))
}

/// Copies a file, or a folder with all that is in it, making the folders above `to` if need be.
pub fn copy_all(from: &Path, to: &Path) -> Result<()> {
    if from.is_dir() {
        return fs_err::read_dir(from)?.try_for_each(|entry| {
            let name = entry?.file_name();
            copy_all(&from.join(&name), &to.join(&name))
        });
    }
    fs_err::create_dir_all(to.parent().unwrap_or(to))?;
    Ok(fs_err::copy(from, to).map(drop)?)
}

/// Removes what a killed run was writing in `folder`. No other run may be writing there.
pub fn remove_unfinished(folder: &Path) -> Result<()> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut left = entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(UNFINISHED));
    left.try_for_each(|entry| remove(&entry.path()))
}

/// The content of a file, or `None` if there is no such file.
pub fn read_if_present(path: &Path) -> Result<Option<Vec<u8>>> {
    match fs_err::read(path) {
        Ok(content) => Ok(Some(content)),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error.into()),
    }
}

/// Removes a file, link or folder if it is there. Links are not followed.
pub fn remove(path: &Path) -> Result<()> {
    match path.symlink_metadata() {
        Ok(found) if found.is_dir() => Ok(fs_err::remove_dir_all(path)?),
        Ok(_) => Ok(fs_err::remove_file(path)?),
        Err(_) => Ok(()),
    }
}

/// `path` without `.` and `..`, worked out from its text alone.
pub fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match (component, normal.components().next_back()) {
            (Component::CurDir, _) | (Component::ParentDir, Some(Component::RootDir)) => {}
            (Component::ParentDir, Some(Component::Normal(_))) => drop(normal.pop()),
            _ => normal.push(component),
        }
    }
    normal
}

/// The way from the folder `from` to `to`; both are absolute and normal. Empty if they are the same.
pub fn relative(from: &Path, to: &Path) -> PathBuf {
    let shared = from.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    from.components().skip(shared).map(|_| Component::ParentDir).chain(to.components().skip(shared)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_are_simplified_by_their_text() {
        assert_eq!(normalize(Path::new("/a/./b/../../../c/")), Path::new("/c"));
        assert_eq!(normalize(Path::new("../a/../b")), Path::new("../b"));
        assert_eq!(relative(Path::new("/p/vendor/bin"), Path::new("/p/src")), Path::new("../../src"));
    }

    #[test]
    fn a_document_keeps_its_link_and_permissions() {
        let folder = tempfile::tempdir().unwrap();
        let (file, link) = (folder.path().join("file"), folder.path().join("link"));
        write_with_mode(&file, b"old", 0o600).unwrap();
        std::os::unix::fs::symlink(&file, &link).unwrap();
        write_document(&link, "new").unwrap();
        assert_eq!(std::fs::read(&file).unwrap(), b"new");
        assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }
}
