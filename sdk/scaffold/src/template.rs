//! The files that a project starts with: built in, or from a folder or a git repository.

use std::collections::BTreeMap;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use include_dir::{Dir, include_dir};
use php_aot_manifest::Config;
use php_aot_registry_client::{Client, Mirror};
use php_aot_support::{Failure, Reporter, files, nearest};
use walkdir::WalkDir;

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../templates");
const NAMES: [&str; 4] = ["app", "lib", "console", "native"];

/// What belongs to the template's own checkout, and not to a new project.
const LEFT_OUT: [&str; 5] = [".git", "auth.json", "composer.lock", "target", "vendor"];

pub enum Entry {
    File { content: Vec<u8>, mode: u32 },
    Link(PathBuf),
}

/// By their paths in the project.
pub type Entries = BTreeMap<PathBuf, Entry>;

impl Entry {
    pub fn write(&self, path: &Path) -> Result<()> {
        match self {
            Self::File { content, mode } => files::write_with_mode(path, content, *mode),
            Self::Link(target) => {
                fs_err::create_dir_all(path.parent().unwrap_or(path))?;
                Ok(fs_err::os::unix::fs::symlink(target, path)?)
            }
        }
    }
}

/// `template` is a name, a folder or a git URL, tried in that order. `package` is the new project's name.
pub fn load(template: &str, package: &str, cwd: &Path, reporter: &dyn Reporter) -> Result<Entries> {
    if NAMES.contains(&template) {
        let mut entries = Entries::new();
        for top in ["common", template] {
            add_built_in(BUILT_IN.get_dir(top).expect("each name has a folder"), package, &mut entries);
        }
        return Ok(entries);
    }
    let folder = cwd.join(template);
    let is_bare_repository = git2::Repository::open_bare(&folder).is_ok();
    if folder.is_dir() && !is_bare_repository {
        return read_folder(&folder);
    }
    if is_bare_repository || template.contains(':') {
        let mirror = Mirror::current(&Client::new(&Config::of_user()?, cwd, reporter)?, template)?;
        let checkout = tempfile::tempdir()?;
        git2::Repository::clone(&mirror.repository.path().to_string_lossy(), checkout.path())?;
        return read_folder(checkout.path());
    }
    let guess = nearest(template, NAMES).first().map(|near| format!("did you mean `{near}`?"));
    let hint = guess.unwrap_or_else(|| format!("a template is {}, a folder or a git URL", NAMES.join(", ")));
    bail!(Failure::new(format!("there is no template `{template}`")).with_hint(hint))
}

fn add_built_in(folder: &Dir, package: &str, entries: &mut Entries) {
    for file in folder.files() {
        let text = file.contents_utf8().expect("the templates are text");
        let content = text.replace("{{name}}", package).replace(r"Vendor\Library", &namespace(package));
        entries.insert(
            file.path().iter().skip(1).collect(),
            Entry::File { content: content.into(), mode: 0o666 },
        );
    }
    folder.dirs().for_each(|inner| add_built_in(inner, package, entries));
}

/// `Acme\HttpClient` for `acme/http-client`.
fn namespace(package: &str) -> String {
    let capitalize = |word: &str| word[..1].to_ascii_uppercase() + &word[1..];
    let parts = package.split('/').map(|part| {
        let words = part.split(|it: char| !it.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
        let name: String = words.map(capitalize).collect();
        let is_legal = name.starts_with(char::is_alphabetic) && name != "Namespace";
        if is_legal { name } else { format!("_{name}") }
    });
    parts.collect::<Vec<_>>().join("\\")
}

fn read_folder(top: &Path) -> Result<Entries> {
    let is_kept =
        |it: &walkdir::DirEntry| it.depth() != 1 || !LEFT_OUT.iter().any(|name| it.file_name() == *name);
    let mut entries = Entries::new();
    for found in WalkDir::new(top).min_depth(1).into_iter().filter_entry(is_kept) {
        let found = found?;
        let entry = if found.path_is_symlink() {
            Entry::Link(fs_err::read_link(found.path())?)
        } else if found.file_type().is_file() {
            let is_program = found.metadata()?.permissions().mode() & 0o100 != 0;
            Entry::File { content: fs_err::read(found.path())?, mode: if is_program { 0o777 } else { 0o666 } }
        } else {
            continue;
        };
        entries.insert(found.path().strip_prefix(top)?.into(), entry);
    }
    Ok(entries)
}
