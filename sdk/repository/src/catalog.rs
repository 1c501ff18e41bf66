//! The releases of a repository that lists all of them at once.

use std::sync::Arc;

use indexmap::IndexMap;

use crate::{Name, Release};

#[derive(Default)]
pub(crate) struct Catalog {
    by_name: IndexMap<Name, Vec<Arc<Release>>>,
    count: u32,
}

impl Catalog {
    pub fn add(&mut self, mut release: Arc<Release>) {
        self.count += 1;
        if let Some(unshared) = Arc::get_mut(&mut release) {
            unshared.position = self.count;
        }
        self.by_name.entry(release.name).or_default().push(release);
    }

    pub fn get(&self, name: Name) -> Option<&[Arc<Release>]> {
        self.by_name.get(&name).map(Vec::as_slice)
    }

    pub fn names(&self) -> impl Iterator<Item = Name> {
        self.by_name.keys().copied()
    }

    pub fn releases(&self) -> impl Iterator<Item = &Arc<Release>> {
        self.by_name.values().flatten()
    }
}

impl FromIterator<Release> for Catalog {
    fn from_iter<I: IntoIterator<Item = Release>>(releases: I) -> Self {
        let mut catalog = Self::default();
        releases.into_iter().for_each(|release| catalog.add(Arc::new(release)));
        catalog
    }
}
