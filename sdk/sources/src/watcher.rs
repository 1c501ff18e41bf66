//! Notices changes to a project's own files and manifests.
//!
//! It polls, which also works on the shared folders of containers and networks, where the kernel sends no events.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::{Duration, Instant, SystemTime};

use ignore::{DirEntry, WalkBuilder};
use php_aot_manifest::{Project, TOML_FILE};
use php_aot_support::files;

use crate::Selection;

const SHORTEST_PAUSE: Duration = Duration::from_millis(150);

/// The pause is this many times as long as a look, so that a large project does not keep a core busy.
const PAUSE_FACTOR: u32 = 5;

const SETTINGS: [&str; 4] = [TOML_FILE, "phpunit.xml", "phpunit.xml.dist", "phpunit.dist.xml"];

type State = BTreeSet<(PathBuf, SystemTime, u64)>;

pub struct Watcher {
    project: Project,
    state: State,
    pause: Duration,
}

impl Watcher {
    pub fn new(project: Project) -> Self {
        Self { state: look(&project).unwrap_or_default(), project, pause: SHORTEST_PAUSE }
    }

    /// Pauses, then gives a file that has changed since the last call, by its path in the project.
    pub fn poll(&mut self) -> Option<PathBuf> {
        std::thread::sleep(self.pause);
        let started = Instant::now();
        let state = look(&self.project)?;
        self.pause = SHORTEST_PAUSE.max(started.elapsed() * PAUSE_FACTOR);
        let changed = files::relative(&self.project.root, &state.symmetric_difference(&self.state).next()?.0);
        self.state = state;
        // A manifest that is broken for now is for the command to report.
        if let Ok(project) = Project::load(&self.project.root) {
            self.project = project;
        }
        Some(changed)
    }

    pub fn wait(&mut self) -> PathBuf {
        std::iter::repeat_with(|| self.poll()).flatten().next().expect("polling never ends")
    }
}

/// `None` if a folder went away meanwhile.
fn look(project: &Project) -> Option<State> {
    let own = Selection { project: Some(project), paths: &[], exclude: &[] }.files().ok()?;
    let native = php_aot_native::own_files(&project.root, &project.manifest.native).into_iter();
    let native = native
        .flat_map(|top| WalkBuilder::new(top).filter_entry(|entry| entry.file_name() != "target").build());
    let native = native
        .flatten()
        .map(DirEntry::into_path)
        .filter(|path| path.is_file() && !path.ends_with("Cargo.lock"));
    let settings = SETTINGS.map(|name| project.root.join(name));
    let paths = own.into_iter().chain(native).chain(settings).chain([project.manifest.document.path.clone()]);
    let stamp = |path: PathBuf| {
        let file = path.metadata().ok()?;
        Some((path, file.modified().ok()?, file.len()))
    };
    Some(paths.filter_map(stamp).collect())
}
