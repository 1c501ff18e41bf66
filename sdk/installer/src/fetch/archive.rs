//! Unpacks archives. Nothing is written through a link, since links are made after all else.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use fs_err::os::unix::fs::OpenOptionsExt;
use php_aot_package::Package;
use php_aot_support::{Reporter, files};
use tar::EntryType;

use crate::installed::stays_inside;

const MAX_UNPACKED_BYTES: u64 = 4 << 30;
const MAX_ENTRIES: usize = 500_000;
const MAX_LINK_BYTES: u64 = 4096;

/// Makes the folder `destination`. An archive that is one folder gives that folder's content.
pub(super) fn unpack(
    package: &Package,
    file: &Path,
    destination: &Path,
    reporter: &dyn Reporter,
) -> Result<()> {
    let dist = package.dist().context("it has no `dist`")?;
    let mut tree = Tree::new(destination.with_added_extension("unpacked"))?;
    let mut input = BufReader::with_capacity(64 << 10, fs_err::File::open(file)?);
    let file_name = Path::new(dist.url.split(['?', '#']).next().unwrap_or_default()).file_name();
    let file_name = Path::new(file_name.unwrap_or_default());
    match dist.kind {
        "zip" => read_zip(input, &mut tree)?,
        "tar" | "xz" => read_tar(decompressed(input)?, &mut tree)?,
        "gzip" => tree.file(&file_name.with_extension(""), 0, &mut decompressed(input)?)?,
        "file" => tree.file(file_name, 0, &mut input)?,
        other => bail!("`{other}` archives are not supported, only zip, tar, xz, gzip and file"),
    }
    tree.finish(destination, |link| {
        reporter.warn(&format!("{package}: the link {} leads out of it, and is left out", link.display()));
    })
}

fn read_zip(input: BufReader<fs_err::File>, tree: &mut Tree) -> Result<()> {
    let mut archive = zip::ZipArchive::new(input).context("its archive is not a whole zip file")?;
    tree.check_room(archive.len(), archive.decompressed_size().unwrap_or(0).try_into().unwrap_or(u64::MAX))?;
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index)?;
        // Tools on Windows have written backslashes, and most leave UTF-8 names unmarked.
        let name = str::from_utf8(entry.name_raw()).unwrap_or(entry.name()).replace('\\', "/");
        let path = Path::new(&name);
        if name.ends_with('/') {
            tree.folder(path)?;
        } else if entry.is_symlink() {
            let mut target = Vec::new();
            entry.take(MAX_LINK_BYTES).read_to_end(&mut target)?;
            tree.link(path, Path::new(OsStr::from_bytes(&target)))?;
        } else {
            tree.file(path, entry.unix_mode().unwrap_or(0), &mut entry)?;
        }
    }
    Ok(())
}

/// Repositories say `tar` whatever the compression is.
fn decompressed(mut input: BufReader<fs_err::File>) -> Result<Box<dyn Read>> {
    Ok(match input.fill_buf()? {
        [0x1f, 0x8b, ..] => Box::new(flate2::bufread::MultiGzDecoder::new(input)),
        [b'B', b'Z', b'h', ..] => Box::new(bzip2::bufread::MultiBzDecoder::new(input)),
        [0xfd, b'7', b'z', b'X', b'Z', ..] => Box::new(lzma_rust2::XzReader::new(input, true)),
        _ => Box::new(input),
    })
}

fn read_tar(input: impl Read, tree: &mut Tree) -> Result<()> {
    let mut archive = tar::Archive::new(input.take(2 * MAX_UNPACKED_BYTES));
    for entry in archive.entries()? {
        let mut entry = entry.context("its archive is not a whole tar file")?;
        let (path, target) =
            (entry.path()?.into_owned(), entry.link_name()?.unwrap_or_default().into_owned());
        match entry.header().entry_type() {
            EntryType::Directory => tree.folder(&path)?,
            EntryType::Symlink => tree.link(&path, &target)?,
            EntryType::Link => {
                let mut original = fs_err::File::open(tree.admit(&target)?)?;
                tree.file(&path, entry.header().mode()?, &mut original)?;
            }
            EntryType::Regular | EntryType::Continuous | EntryType::GNUSparse => {
                tree.check_room(0, entry.size())?;
                tree.file(&path, entry.header().mode()?, &mut entry)?;
            }
            _ => {}
        }
    }
    // The compression's own checksum comes after the last entry.
    io::copy(&mut archive.into_inner(), &mut io::sink()).context("its archive is damaged")?;
    Ok(())
}

/// A folder that is being filled.
struct Tree {
    root: PathBuf,
    folders: HashSet<PathBuf>,
    links: Vec<(PathBuf, PathBuf)>,
    entries: usize,
    bytes: u64,
    buffer: Vec<u8>,
}

impl Tree {
    fn new(root: PathBuf) -> Result<Self> {
        fs_err::create_dir(&root)?;
        let folders = HashSet::from([root.clone()]);
        Ok(Self { root, folders, links: Vec::new(), entries: 0, bytes: 0, buffer: vec![0; 128 << 10] })
    }

    fn check_room(&self, entries: usize, bytes: u64) -> Result<()> {
        ensure!(self.entries + entries <= MAX_ENTRIES, "its archive has more than {MAX_ENTRIES} entries");
        let fits = self.bytes.saturating_add(bytes) <= MAX_UNPACKED_BYTES;
        ensure!(fits, "its archive unpacks to more than the limit of {} GiB", MAX_UNPACKED_BYTES >> 30);
        Ok(())
    }

    fn admit(&mut self, name: &Path) -> Result<PathBuf> {
        ensure!(stays_inside(name), "the path {name:?} in its archive leads out of the package");
        self.check_room(1, 0)?;
        self.entries += 1;
        Ok(self.root.join(files::normalize(name)))
    }

    fn make_folder(&mut self, folder: &Path) -> Result<()> {
        if !self.folders.contains(folder) {
            fs_err::create_dir_all(folder)?;
            self.folders.insert(folder.into());
        }
        Ok(())
    }

    fn folder(&mut self, name: &Path) -> Result<()> {
        let folder = self.admit(name)?;
        self.make_folder(&folder)
    }

    /// Of `mode`, only whether the owner may run the file is kept.
    fn file(&mut self, name: &Path, mode: u32, content: &mut impl Read) -> Result<()> {
        let path = self.admit(name)?;
        self.make_folder(path.parent().unwrap_or(&path))?;
        let mode = if mode & 0o100 == 0 { 0o666 } else { 0o777 };
        let mut file =
            fs_err::OpenOptions::new().write(true).create(true).truncate(true).mode(mode).open(path)?;
        loop {
            let count = content.read(&mut self.buffer).with_context(|| format!("{name:?} is damaged"))?;
            if count == 0 {
                return Ok(());
            }
            self.check_room(0, count as u64)?;
            self.bytes += count as u64;
            file.write_all(&self.buffer[..count])?;
        }
    }

    fn link(&mut self, name: &Path, target: &Path) -> Result<()> {
        let path = self.admit(name)?;
        self.make_folder(path.parent().unwrap_or(&path))?;
        self.links.push((path, target.into()));
        Ok(())
    }

    fn finish(self, destination: &Path, left_out: impl Fn(&Path)) -> Result<()> {
        let mut top =
            fs_err::read_dir(&self.root)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
        top.retain(|path| !path.ends_with(".DS_Store"));
        let content = match top.as_slice() {
            [only] if only.is_dir() && self.links.iter().all(|(link, _)| link.starts_with(only)) => only,
            _ => &self.root,
        };
        for (link, target) in &self.links {
            let name = files::relative(content, link);
            ensure!(link.symlink_metadata().is_err(), "its archive writes through the link {name:?}");
            if points_inside(&name, target) {
                fs_err::os::unix::fs::symlink(target, link)?;
            } else {
                left_out(&name);
            }
        }
        fs_err::rename(content, destination)?;
        files::remove(&self.root)
    }
}

/// A `..` is trusted only at the start of a target: after a name, which may be a link, it could go anywhere.
fn points_inside(link: &Path, target: &Path) -> bool {
    let mut rest = target.strip_prefix(".").unwrap_or(target);
    for _ in 1..link.components().count() {
        rest = rest.strip_prefix("..").unwrap_or(rest);
    }
    stays_inside(rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_may_climb_only_as_far_as_it_is_deep() {
        let inside = |link, target| points_inside(Path::new(link), Path::new(target));
        assert!(inside("bin/tool", "../src/tool.php") && inside("a/b/c", "./../.."));
        assert!(!inside("bin/tool", "../../x") && !inside("tool", "/etc") && !inside("a/b", "link/../x"));
    }
}
