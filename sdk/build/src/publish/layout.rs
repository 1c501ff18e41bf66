//! Where files lie in a published program. Nothing of the machine that built it shows in their paths, times
//! or permissions.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

use php_aot_support::files;

use crate::tree::{Kind, Node, Tree};

/// Which folder of the disk becomes which of the program.
pub struct Layout {
    mounts: BTreeMap<PathBuf, PathBuf>,
}

impl Layout {
    /// The project's folder becomes `/`, and what a link in it leads to outside takes that link's place. If
    /// the program has files beside the project too, then the folder that they share becomes `/`.
    pub fn of(tree: &Tree, project: &Path) -> Self {
        let alone = Self::with_top(tree, project, project);
        let beside = tree.files_under(Path::new("/")).filter(|file| alone.place(file).is_none());
        let shared = beside.filter_map(|file| project.ancestors().find(|folder| file.starts_with(folder)));
        // A path that shares only `/` with the project does not move with it.
        let top = shared.filter(|folder| folder.parent().is_some()).min_by_key(|it| it.as_os_str().len());
        top.map_or(alone, |top| Self::with_top(tree, project, top))
    }

    fn with_top(tree: &Tree, project: &Path, top: &Path) -> Self {
        let mut layout = Self { mounts: BTreeMap::from([(top.into(), "/".into())]) };
        let mut pending = vec![project.to_owned()];
        while let Some(folder) = pending.pop() {
            for (link, _) in tree.nodes_under(&folder).filter(|(_, node)| node.kind == Kind::Link) {
                if let (Some(place), Ok(target)) = (layout.place(link), link.canonicalize())
                    && layout.place(&target).is_none()
                    && !top.starts_with(&target)
                {
                    layout.mounts.insert(target.clone(), place);
                    pending.push(target);
                }
            }
        }
        layout
    }

    /// `None` for a file that stays outside the program.
    pub fn place(&self, path: &Path) -> Option<PathBuf> {
        let (folder, mount) = path.ancestors().find_map(|folder| self.mounts.get_key_value(folder))?;
        Some(mount.components().chain(path.strip_prefix(folder).ok()?.components()).collect())
    }

    /// The tree's nodes by their places.
    pub fn apply(&self, tree: &Tree) -> BTreeMap<PathBuf, Node> {
        let placed = tree.nodes.iter().filter_map(|(path, node)| {
            let place = self.place(path)?;
            let content = match node.kind {
                Kind::Link => {
                    let target = self.place(&path.canonicalize().ok()?).filter(|target| *target != place)?;
                    let way = Path::new(".").join(files::relative(place.parent()?, &target));
                    let written = Path::new(OsStr::from_bytes(&node.content));
                    let is_same =
                        written.is_relative() && files::normalize(&place.with_file_name(written)) == target;
                    if is_same { node.content.clone() } else { way.into_os_string().into_vec().into() }
                }
                _ => node.content.clone(),
            };
            let permissions = match node.kind {
                Kind::File if node.mode & 0o100 == 0 => 0o644,
                Kind::File | Kind::Folder => 0o755,
                Kind::Link => 0o777,
            };
            Some((
                place,
                Node { kind: node.kind, mode: node.mode & !0o7777 | permissions, modified: 0, content },
            ))
        });
        placed.collect()
    }
}
