//! A published program as a `.tar.gz`, with the licences of all that is in it and a checksum.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use flate2::Compression;
use flate2::write::GzEncoder;
use php_aot_packs::{StaticPack, catalog};
use php_aot_support::files;
use sha2::{Digest, Sha256};

use crate::roots::Roots;
use crate::tree::Tree;

const SYSTEM_LIBRARIES: &str = "This program is statically linked with the GNU C Library, which is under the \
GNU Lesser General Public License 2.1 or later (https://www.gnu.org/software/libc/), and with GCC's run-time \
libraries, which are under the GNU General Public License 3 with the GCC Runtime Library Exception.\n";

/// The files of an archive, by their paths in it.
pub struct Archive(BTreeMap<PathBuf, Vec<u8>>);

impl Archive {
    pub fn of_licences(pack: &StaticPack, extensions: &[String], roots: &Roots, tree: &Tree) -> Result<Self> {
        let folder = Path::new("licenses");
        let mut files = BTreeMap::from([(folder.join("glibc/NOTICE"), SYSTEM_LIBRARIES.into())]);
        for licence in pack.licences(&catalog::with_needs(extensions.iter().map(String::as_str))) {
            files.insert(folder.join(licence.subject).join("LICENSE"), fs_err::read(licence.path)?);
        }
        let own = roots.project.iter().map(|root| (root, PathBuf::new(), &[][..]));
        let packages =
            roots.packages.iter().map(|(root, it)| (root, folder.join(&it.name), it.licences.as_slice()));
        for (root, place, declared) in own.chain(packages) {
            let before = files.len();
            for file in tree.files_under(root).filter(|file| file.parent() == Some(root) && is_licence(file))
            {
                files.insert(
                    place.join(file.file_name().unwrap_or_default()),
                    tree.nodes[file].content.to_vec(),
                );
            }
            if files.len() == before && !declared.is_empty() {
                let note = format!("The package has no licence file. It declares: {}\n", declared.join(", "));
                files.insert(place.join("NOTICE"), note.into());
            }
        }
        Ok(Self(files))
    }

    /// Writes the archive, with `program` in it, and beside it the file that `sha256sum --check` reads.
    pub fn write(&self, program: &Path, output: &Path) -> Result<()> {
        let name = output.file_name().unwrap_or_default().to_string_lossy();
        let top = Path::new(name.trim_end_matches(".tar.gz"));
        let executable = fs_err::read(program)?;
        let program = (Path::new(program.file_name().unwrap_or_default()), &executable, 0o755);
        let others = self.0.iter().map(|(path, content)| (path.as_path(), content, 0o644));

        let mut tar = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::default()));
        for (path, content, mode) in [program].into_iter().chain(others) {
            let mut header = tar::Header::new_gnu();
            header.set_size(content.len() as u64);
            header.set_mode(mode);
            header.set_mtime(tar::DETERMINISTIC_TIMESTAMP);
            header.set_uid(0);
            header.set_gid(0);
            tar.append_data(&mut header, top.join(path), content.as_slice())?;
        }
        let bytes = tar.into_inner()?.finish()?;
        files::write(output, &bytes)?;
        files::write_with(&output.with_added_extension("sha256"), 0o666, |file| {
            writeln!(file, "{:x}  {name}", Sha256::digest(&bytes))
        })
    }
}

fn is_licence(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    !name.ends_with(".php")
        && ["license", "licence", "copying", "notice", "unlicense"]
            .iter()
            .any(|start| name.starts_with(start))
}
