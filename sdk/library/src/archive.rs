//! A library's zip file. It holds no time, owner or umask, so the same files give the same bytes.

use std::io::{Cursor, Write};
use std::path::PathBuf;

use anyhow::Result;
use php_aot_support::files;
use zip::write::SimpleFileOptions;
use zip::{DateTime, ZipWriter};

use crate::Library;
use crate::contents::{Content, Contents, Entry};
use crate::edition::Edition;

pub(crate) struct Archive {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
}

impl Archive {
    pub fn write(library: &Library, edition: &Edition) -> Result<Self> {
        let entries = Contents::gather(library)?.entries;
        let bytes = zip(&entries)?;
        let name = format!("{}-{}.zip", edition.name.replace('/', "-"), edition.pretty_version);
        let path = library.project.target_dir().join("package").join(name);
        files::write(&path, &bytes)?;
        let (count, size) = (entries.len(), bytes.len() as f64 / 1024.0);
        let plural = if count == 1 { "" } else { "s" };
        library.reporter.status("Packaged", &format!("{edition} ({count} file{plural}, {size:.1} KiB)"));
        Ok(Self { path, bytes })
    }
}

fn zip(entries: &[Entry]) -> Result<Vec<u8>> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().last_modified_time(DateTime::DEFAULT);
    for Entry { name, content } in entries {
        match content {
            Content::File { bytes, is_executable } => {
                writer
                    .start_file(name, options.unix_permissions(if *is_executable { 0o755 } else { 0o644 }))?;
                writer.write_all(bytes)?;
            }
            Content::Link { target } => writer.add_symlink(name, target, options)?,
        }
    }
    Ok(writer.finish()?.into_inner())
}
