//! What makes a published program differ from a built one: which files may go in ([`screen`]), where they
//! lie in it ([`layout`]), and what is shipped beside it ([`archive`]).

pub(crate) mod archive;
pub(crate) mod layout;
pub(crate) mod screen;

use std::path::{Path, PathBuf};

use php_aot_packs::Target;
use php_aot_support::{Reporter, files};

use self::layout::Layout;
use crate::bundle::Contents;
use crate::roots::Roots;
use crate::tree::Tree;
use crate::units::Unit;

pub struct Publication {
    pub target: Target,
    pub strip_sources: bool,
    /// Where to write a `.tar.gz` of the program too.
    pub archive: Option<PathBuf>,
    /// How `vendor/` differs without dev packages: a file's new content, or `None` for what goes.
    pub vendor_changes: Vec<(PathBuf, Option<Vec<u8>>)>,
    /// Whether the project is only the folder of a lone script.
    pub is_lone_script: bool,
}

impl Publication {
    /// Turns what a built program would carry into what the published one does.
    pub(crate) fn rearrange<'a>(
        &self,
        built: Contents<'a>,
        tree: &Tree,
        units: &[Unit],
        roots: &Roots,
        reporter: &dyn Reporter,
    ) -> Contents<'a> {
        let layout = lay_out(tree, roots, reporter);
        let scripts =
            built.scripts.into_iter().filter_map(|(path, script)| Some((layout.place(&path)?, script)));
        let mut contents = Contents {
            nodes: layout.apply(tree),
            scripts: scripts.collect(),
            entry: layout.place(&built.entry).unwrap_or(built.entry),
            is_published: true,
            ..built
        };
        for unit in units.iter().filter(|_| self.strip_sources) {
            let Some(place) = layout.place(&unit.script.path) else { continue };
            match contents.scripts.get(&place).zip(contents.nodes.get_mut(&place)) {
                Some(((_, skeleton), node)) => node.content = skeleton.as_slice().into(),
                None => {
                    let name = &unit.script.name;
                    reporter
                        .warn(&format!("{name} is left out: it is not valid PHP, so it cannot be stripped"));
                    contents.nodes.remove(&place);
                }
            }
        }
        contents
    }
}

/// Warns of the files that stay out although the program may want them.
pub(crate) fn lay_out(tree: &Tree, roots: &Roots, reporter: &dyn Reporter) -> Layout {
    let project = roots.project.as_deref().unwrap_or(Path::new("/"));
    for (path, reason) in &tree.withheld {
        let message = format!("{} is left out: it {reason}", files::relative(project, path).display());
        if path.ancestors().any(|folder| roots.packages.contains_key(folder)) {
            reporter.detail("Screening", &message);
        } else {
            reporter.warn(&format!("{message}; `include` under [embed] can name it"));
        }
    }
    let layout = Layout::of(tree, project);
    for file in tree.files_under(Path::new("/")).filter(|file| layout.place(file).is_none()) {
        reporter.warn(&format!("{} is left out: it does not move with the project", file.display()));
    }
    layout
}
