//! A pack as one file, to carry to a machine that cannot or should not build it.
//!
//! The file is a gzipped tar of the pack's folder, in which `core/pack.json` comes first.

use std::io::{BufReader, BufWriter, Read};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use flate2::Compression;
use flate2::bufread::GzDecoder;
use flate2::write::GzEncoder;
use php_aot_support::{Failure, Reporter, files};
use walkdir::WalkDir;

use crate::pack::{Description, FORMAT};
use crate::{PackId, Series, StaticPack};

const DESCRIPTION: &str = "core/pack.json";
const MAX_UNPACKED_BYTES: u64 = 2 << 30;

pub fn export(pack: &StaticPack, output: &Path, reporter: &dyn Reporter) -> Result<()> {
    let _lock = pack.id().lock(reporter)?;
    let mut names = vec![DESCRIPTION.into()];
    let walk = WalkDir::new(&pack.folder).sort_by_file_name().into_iter();
    for file in walk.filter_entry(|entry| entry.path() != pack.programs_folder()) {
        let file = file?;
        let name = file.path().strip_prefix(&pack.folder)?;
        names.extend((file.file_type().is_file() && name != DESCRIPTION).then(|| name.to_owned()));
    }
    files::write_with(output, 0o666, |file| {
        let mut archive = tar::Builder::new(GzEncoder::new(BufWriter::new(file), Compression::default()));
        archive.mode(tar::HeaderMode::Deterministic);
        names.iter().try_for_each(|name| archive.append_path_with_name(pack.folder.join(name), name))?;
        archive.into_inner()?.finish()?.into_inner()?;
        Ok(())
    })
}

/// Installs the pack in `file`, in place of one for the same PHP and target.
pub fn import(file: &Path, reporter: &dyn Reporter) -> Result<StaticPack> {
    let not_a_pack = || {
        Failure::new(format!("{} is not a whole runtime pack", file.display()))
            .with_hint("`php-aot runtime export` makes one")
    };
    let input = GzDecoder::new(BufReader::new(fs_err::File::open(file)?));
    let mut archive = tar::Archive::new(input.take(MAX_UNPACKED_BYTES));
    let mut entries = archive.entries()?;
    let json = first_file(&mut entries).with_context(not_a_pack)?;
    if let Some(format) = json["format"].as_u64().filter(|&format| format > FORMAT.into()) {
        let message =
            format!("{} is a pack of format {format}, and this php-aot reads {FORMAT}", file.display());
        return Err(Failure::new(message).with_hint("upgrade php-aot").into());
    }
    let description: Description = serde_json::from_value(json).with_context(not_a_pack)?;
    let series = Series::of_version(&description.php).with_context(not_a_pack)?;
    let id = PackId { series, target: description.target };

    let (folder, _lock) = (id.folder()?, id.lock(reporter)?);
    let scratch = tempfile::tempdir_in(folder.parent().unwrap_or(&folder))?;
    let unpacked = scratch.path().join("new");
    files::write(&unpacked.join(DESCRIPTION), serde_json::to_vec(&description)?)?;
    entries.try_for_each(|entry| unpack_file(entry?, &unpacked)).with_context(not_a_pack)?;
    // The compression's own checksum comes after the last entry.
    std::io::copy(&mut archive.into_inner(), &mut std::io::sink()).with_context(not_a_pack)?;
    ensure!(unpacked.join("core/libphp.a").is_file(), not_a_pack());
    if folder.exists() {
        fs_err::rename(&folder, scratch.path().join("old"))?;
    }
    fs_err::rename(unpacked, folder)?;
    StaticPack::open(id)?.with_context(not_a_pack)
}

fn first_file(entries: &mut tar::Entries<impl Read>) -> Result<serde_json::Value> {
    match entries.next().transpose()? {
        Some(entry) if entry.path()? == Path::new(DESCRIPTION) => Ok(serde_json::from_reader(entry)?),
        _ => bail!("it does not start with {DESCRIPTION}"),
    }
}

fn unpack_file(mut entry: tar::Entry<impl Read>, folder: &Path) -> Result<()> {
    // The time of a pack's files tells builds that it has changed.
    entry.set_preserve_mtime(false);
    let is_unpacked = entry.header().entry_type().is_file() && entry.unpack_in(folder)?;
    ensure!(is_unpacked, "{} is not a plain file inside it", entry.path()?.display());
    Ok(())
}
