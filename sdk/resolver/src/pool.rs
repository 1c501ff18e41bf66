//! The candidates of one resolution: each release, and each of its aliases.

use std::sync::Arc;

use anyhow::Result;
use foldhash::{HashMap, HashSet};
use php_aot_package::Alias;
use php_aot_repository::{IgnoredPlatform, Link, Links, Name, Notice, Release};
use php_aot_versions::Version;

use crate::Chosen;

/// A candidate's place in the pool.
pub(crate) type Id = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Root,
    Platform,
    /// Locked, in an install: it has to be there.
    Pinned,
    /// Locked, in a partial update: it is the only version, but may be dropped.
    Held,
    Available,
}

impl Role {
    pub fn is_fixed(self) -> bool {
        matches!(self, Self::Root | Self::Platform | Self::Pinned)
    }

    pub fn is_locked(self) -> bool {
        matches!(self, Self::Pinned | Self::Held)
    }
}

pub(crate) struct Entry {
    pub release: Arc<Release>,
    pub root_aliases: Vec<Alias>,
    pub role: Role,
}

impl Entry {
    pub fn new(Chosen { release, root_aliases }: Chosen, role: Role) -> Self {
        Self { release, root_aliases, role }
    }

    pub fn versions(&self) -> impl Iterator<Item = &Version> {
        self.release.versions().chain(self.root_aliases.iter().map(|alias| &alias.version))
    }
}

/// A release that was kept out of the pool, for saying why a requirement is not met.
pub(crate) struct Excluded {
    pub entry: Entry,
    pub reason: Exclusion,
}

pub(crate) enum Exclusion {
    Limit(Link),
    Notices(Vec<Notice>),
    /// It is locked, and less stable than the project now allows.
    Unstable,
}

impl Excluded {
    /// A locked package that the policy refuses fails the run, whether or not it is still needed.
    pub fn was_locked(&self) -> bool {
        self.entry.role.is_locked() && matches!(self.reason, Exclusion::Notices(_))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    Real,
    BranchAlias,
    RootAlias(u8),
}

pub(crate) struct Candidate {
    pub release: Arc<Release>,
    pub links: Arc<Links>,
    pub role: Role,
    pub form: Form,
    /// The release itself, if this is an alias; else its own place.
    pub real: Id,
    alias: Option<Box<Alias>>,
    /// The pruned releases that this one was preferred to.
    pub stands_for: Vec<Arc<Release>>,
}

impl Candidate {
    pub fn name(&self) -> Name {
        self.release.name
    }

    pub fn version(&self) -> &Version {
        self.alias.as_ref().map_or(&self.release.version, |alias| &alias.version)
    }

    pub fn is_alias(&self) -> bool {
        self.form != Form::Real
    }

    /// The names that no other installed package may have.
    pub fn exclusive_names(&self) -> impl Iterator<Item = Name> {
        [self.name()].into_iter().chain(self.links.replaces.iter().map(|link| link.target))
    }

    fn meets(&self, link: Link) -> bool {
        if self.name() == link.target {
            return link.spec.matches(self.version());
        }
        self.links.offers(link)
    }
}

pub(crate) struct Pool {
    /// A release and its aliases are next to each other.
    candidates: Vec<Candidate>,
    /// The candidates that have, provide or replace each name.
    by_name: HashMap<Name, Vec<Id>>,
    pub excluded: Vec<Excluded>,
}

impl Pool {
    pub fn new(entries: impl Iterator<Item = Entry>, excluded: Vec<Excluded>) -> Result<Self> {
        let mut candidates = Vec::with_capacity(entries.size_hint().0);
        for Entry { release, root_aliases, role } in entries {
            let real = (candidates.len() + usize::from(release.branch_alias.is_some())) as Id;
            let of_branch = release.branch_alias.clone().map(|alias| (Form::BranchAlias, Some(alias)));
            let of_root =
                (0..).zip(root_aliases).map(|(at, alias)| (Form::RootAlias(at), Some(Box::new(alias))));
            for (form, alias) in of_branch.into_iter().chain([(Form::Real, None)]).chain(of_root) {
                // The project's requirements are rules of their own.
                let mut links = release.links(alias.as_deref())?;
                if role == Role::Root {
                    Arc::make_mut(&mut links).requires.clear();
                }
                candidates.push(Candidate {
                    release: release.clone(),
                    links,
                    role,
                    form,
                    real,
                    alias,
                    stands_for: Vec::new(),
                });
            }
        }
        Ok(Self { candidates, by_name: HashMap::default(), excluded }.indexed())
    }

    fn indexed(mut self) -> Self {
        self.by_name.clear();
        for (id, candidate) in (0..).zip(&self.candidates) {
            for name in
                [candidate.name()].into_iter().chain(candidate.links.stand_ins().map(|link| link.target))
            {
                let ids = self.by_name.entry(name).or_default();
                if ids.last() != Some(&id) {
                    ids.push(id);
                }
            }
        }
        self
    }

    /// Keeps the releases whose own candidate is marked, with their aliases.
    pub fn retain(mut self, keeps: &[bool]) -> Self {
        let old = (0..).zip(std::mem::take(&mut self.candidates));
        let kept = old.filter(|(_, candidate): &(Id, _)| keeps[candidate.real as usize]);
        let moved = |(new, (old, candidate)): (Id, (Id, Candidate))| Candidate {
            real: new + candidate.real - old,
            ..candidate
        };
        self.candidates = (0..).zip(kept).map(moved).collect();
        self.indexed()
    }

    pub fn len(&self) -> usize {
        self.candidates.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = (Id, &Candidate)> {
        (0..).zip(&self.candidates)
    }

    /// Those that have, provide or replace the name, at any version.
    pub fn named(&self, name: Name) -> impl Iterator<Item = Id> {
        self.by_name.get(&name).into_iter().flatten().copied()
    }

    pub fn meeting(&self, link: Link) -> impl Iterator<Item = Id> {
        self.named(link.target).filter(move |id| self[*id].meets(link))
    }

    /// What an installed candidate adds to the lock. An alias goes with its release.
    pub fn chosen(&self, id: Id) -> Option<Chosen> {
        let candidate =
            Some(&self[id]).filter(|it| !it.is_alias() && !matches!(it.role, Role::Root | Role::Platform))?;
        let aliases = self.candidates[id as usize + 1..].iter().take_while(|it| it.real == id);
        let root_aliases = aliases.filter_map(|it| it.alias.as_deref().cloned()).collect();
        Some(Chosen { release: candidate.release.clone(), root_aliases })
    }
}

impl std::ops::Index<Id> for Pool {
    type Output = Candidate;

    fn index(&self, id: Id) -> &Candidate {
        &self.candidates[id as usize]
    }
}

impl std::ops::IndexMut<Id> for Pool {
    fn index_mut(&mut self, id: Id) -> &mut Candidate {
        &mut self.candidates[id as usize]
    }
}

/// The platform packages that can affect the answer.
pub(crate) fn platform_names<'a>(
    entries: impl Iterator<Item = &'a Entry>,
    requires: &[Link],
    ignored: &IgnoredPlatform,
) -> Result<Vec<Name>> {
    let mut named: HashSet<Name> = requires.iter().map(|link| link.target).collect();
    let (mut replaced, mut previous) = (HashSet::default(), None);
    for entry in entries {
        let links = entry.release.written_links()?;
        if previous.replace(Arc::as_ptr(links)) != Some(Arc::as_ptr(links)) {
            named.extend(links.requires.iter().chain(&links.conflicts).map(|link| link.target));
            replaced.extend(links.replaces.iter().map(|link| link.target));
        }
    }
    named.retain(|name| !ignored.ignores(*name));
    let mut names: Vec<_> = named.union(&replaced).copied().filter(|name| name.is_platform()).collect();
    names.sort();
    Ok(names)
}
