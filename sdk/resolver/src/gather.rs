//! Loads the releases that the requirements can reach, a wave of packages at a time.

use std::sync::Arc;

use anyhow::Result;
use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;
use php_aot_package::matches_pattern;
use php_aot_repository::{Link, Name, Release, Spec};
use php_aot_versions::Constraint;

use crate::pool::{Entry, Excluded, Exclusion, Role};
use crate::{Chosen, Reach, Resolver, Scope};

struct Gatherer<'a> {
    resolver: &'a Resolver<'a>,
    scope: &'a Scope<'a>,
    root_requires: HashMap<Name, Spec>,
    entries: Vec<Entry>,
    excluded: Vec<Excluded>,
    /// The versions to load in the next wave, and those that earlier waves have covered.
    next: IndexMap<Name, Constraint>,
    covered: HashMap<Name, Constraint>,
    /// Loaded as far as the project's own constraint, beyond which nothing can be chosen.
    complete: HashSet<Name>,
    /// The locked packages that keep each name, their own or one that they replace, from being loaded.
    holders: HashMap<Name, Vec<Arc<Release>>>,
    /// Locked, but linked from a folder: these are read again, since the lock cannot hold them back.
    linked: HashSet<Name>,
    /// Links that have been followed, and releases that have been taken.
    followed: HashSet<Link>,
    taken: HashSet<usize>,
    warned: HashSet<Name>,
}

fn address(release: &Release) -> usize {
    std::ptr::from_ref(release).addr()
}

pub(crate) fn reachable(
    resolver: &Resolver,
    requires: &[Link],
    scope: &Scope,
) -> Result<(Vec<Entry>, Vec<Excluded>)> {
    let mut gatherer = Gatherer {
        resolver,
        scope,
        root_requires: requires.iter().map(|link| (link.target, link.spec)).collect(),
        entries: Vec::new(),
        excluded: Vec::new(),
        next: IndexMap::new(),
        covered: HashMap::default(),
        complete: HashSet::default(),
        holders: HashMap::default(),
        linked: HashSet::default(),
        followed: HashSet::default(),
        taken: HashSet::default(),
        warned: HashSet::default(),
    };
    gatherer.start(requires)?;
    while !gatherer.next.is_empty() {
        gatherer.load_wave()?;
    }
    Ok((gatherer.entries, gatherer.excluded))
}

pub(crate) fn exclusive_names(release: &Release) -> Result<impl Iterator<Item = Name>> {
    Ok([release.name].into_iter().chain(release.written_links()?.replaces.iter().map(|link| link.target)))
}

impl Gatherer<'_> {
    fn start(&mut self, requires: &[Link]) -> Result<()> {
        let Scope { locked, unlock, .. } = *self.scope;
        let is_held = |it: &&Chosen| {
            !unlock.is_empty() && !unlock.iter().any(|pattern| matches_pattern(pattern, &it.release.name))
        };
        let mut held = Vec::new();
        for chosen in locked.iter().filter(is_held) {
            for name in exclusive_names(&chosen.release)? {
                self.holders.entry(name).or_default().push(chosen.release.clone());
            }
            let package = chosen.release.package()?;
            if package.get("dist")["type"] == "path" && package.get("transport-options")["symlink"] != false {
                self.linked.insert(chosen.release.name);
            } else {
                held.push(Entry::new(chosen.clone(), Role::Held));
            }
        }
        self.covered.extend(exclusive_names(&self.resolver.root)?.map(|name| (name, Constraint::any())));
        for entry in held {
            self.covered.extend(exclusive_names(&entry.release)?.map(|name| (name, Constraint::any())));
            let stand_ins = entry.release.written_links()?.stand_ins().map(|link| link.target);
            let mut names = [entry.release.name].into_iter().chain(stand_ins);
            let is_allowed = names.any(|name| self.resolver.stabilities.allow(name, &entry.release.version));
            drop(names);
            if is_allowed {
                self.add(entry, false)?;
            } else {
                self.excluded.push(Excluded { entry, reason: Exclusion::Unstable });
            }
        }
        for link in requires
            .iter()
            .filter(|link| !link.target.is_platform() && !self.covered.contains_key(&link.target))
        {
            self.next.insert(link.target, (*link.spec).clone());
            self.complete.insert(link.target);
        }
        self.next.retain(|name, _| !self.covered.contains_key(name));
        Ok(())
    }

    fn load_wave(&mut self) -> Result<()> {
        let stabilities = &self.resolver.stabilities;
        let wave = std::mem::take(&mut self.next);
        let wanted: Vec<_> = wave.keys().map(|name| stabilities.wanted(*name)).collect();
        self.covered.extend(wave);
        let (covered, taken) = (&self.covered, &self.taken);
        let accepts = |release: &Release| {
            let fits = |version| covered.get(&release.name).is_some_and(|it| it.matches(version));
            !taken.contains(&address(release))
                && release.versions().any(|version| fits(version) && stabilities.allow(release.name, version))
        };
        for release in self.resolver.repositories.load(&wanted, accepts)? {
            self.taken.insert(address(&release));
            let aliases = self.scope.aliases.iter().filter(|alias| alias.package == *release.name);
            let aliases = aliases.filter(|alias| release.versions().any(|version| *version == alias.version));
            let root_aliases = aliases.map(|alias| alias.alias.clone()).collect();
            let may_unlock = !self.linked.contains(&release.name);
            self.add(Entry { release, root_aliases, role: Role::Available }, may_unlock)?;
        }
        Ok(())
    }

    fn add(&mut self, entry: Entry, may_unlock: bool) -> Result<()> {
        let release = entry.release.clone();
        let previous = self.entries.last().map(|it| it.release.written_links()).transpose()?;
        let written = release.written_links()?;
        let is_repeat =
            previous.is_some_and(|it| Arc::ptr_eq(it, written)) && !written.requires_self_version();
        self.entries.push(entry);
        if is_repeat && self.holders.is_empty() {
            return Ok(());
        }
        let may_unlock = may_unlock && self.scope.reach != Reach::Listed;
        for alias in release.branch_alias.as_deref().map(Some).into_iter().chain([None]) {
            let links = if written.requires_self_version() { release.links(alias)? } else { written.clone() };
            for &link in &links.requires {
                let is_wanted = match (self.holders.contains_key(&link.target), may_unlock) {
                    (false, _) => true,
                    (true, true) => self.try_unlock(link.target)?,
                    (true, false) => {
                        self.linked.contains(&link.target) && !self.covered.contains_key(&link.target)
                    }
                };
                if is_wanted {
                    self.want(link);
                }
            }
        }
        for name in written.replaces.iter().map(|link| link.target).filter(|_| may_unlock) {
            if self.covered.contains_key(&name)
                && self.holders.contains_key(&name)
                && self.try_unlock(name)?
            {
                self.want_as_required(name)?;
            }
        }
        Ok(())
    }

    /// Widens what is loaded of a package to take in the versions that `link` allows.
    fn want(&mut self, link: Link) {
        let name = link.target;
        if !self.followed.insert(link) || self.complete.contains(&name) || name.is_platform() {
            return;
        }
        let spec = self.root_requires.get(&name).copied().filter(|root| !link.spec.is_subset_of(root));
        let spec = spec.unwrap_or(link.spec);
        let so_far = self.covered.get(&name).or(self.next.get(&name));
        if !so_far.is_some_and(|so_far| spec.is_subset_of(so_far)) {
            self.next.insert(name, so_far.map_or_else(|| (*spec).clone(), |so_far| so_far.union(&spec)));
            self.covered.remove(&name);
        }
    }

    /// Wants a package as the project and each entry so far ask for it.
    fn want_as_required(&mut self, target: Name) -> Result<()> {
        let mut links: Vec<_> =
            self.root_requires.get(&target).map(|&spec| Link { target, spec }).into_iter().collect();
        for entry in &self.entries {
            if entry.release.written_links()?.requires.iter().any(|link| link.target == target) {
                links.extend(entry.release.links(None)?.requires.iter().filter(|link| link.target == target));
            }
        }
        links.into_iter().for_each(|link| self.want(link));
        Ok(())
    }

    /// Unlocks a dependency, unless the project requires what holds it and `-W` was not given.
    fn try_unlock(&mut self, name: Name) -> Result<bool> {
        let mut required = Vec::new();
        for holder in self.holders[&name].iter().filter(|_| self.scope.reach != Reach::AllDependencies) {
            if exclusive_names(holder)?.any(|name| self.root_requires.contains_key(&name)) {
                required.push(holder.name);
            }
        }
        for name in required.iter().filter(|name| self.warned.insert(**name)) {
            let message =
                format!("{name} stays locked, since the project requires it too; -W would update it");
            self.resolver.reporter.warn(&message);
        }
        if required.is_empty() {
            self.unlock(name)?;
        }
        Ok(required.is_empty())
    }

    fn unlock(&mut self, name: Name) -> Result<()> {
        let is_required = |name| self.root_requires.contains_key(&name);
        let may_move = |replacer| {
            self.scope.reach == Reach::AllDependencies || !(is_required(name) || is_required(replacer))
        };
        let holders = self.holders.remove(&name).unwrap_or_default();
        let replacers: Vec<_> =
            holders.iter().map(|it| it.name).filter(|it| *it != name && may_move(*it)).collect();
        for replacer in replacers {
            if self.holders.contains_key(&replacer) {
                self.unlock(replacer)?;
                self.want_as_required(replacer)?;
            }
        }

        self.covered.remove(&name);
        self.complete.remove(&name);
        self.followed.retain(|link| link.target != name);
        let was_linked = self.linked.remove(&name);
        let is_old =
            |entry: &mut Entry| entry.release.name == name && (was_linked || entry.role == Role::Held);
        for old in self.entries.extract_if(.., is_old).collect::<Vec<_>>() {
            self.taken.remove(&address(&old.release));
            if old.role != Role::Held {
                continue;
            }
            // The packages that stay locked still need it, or need what it replaced.
            let needed = self.required_by_held()?;
            needed.iter().filter(|link| link.target == name).for_each(|link| self.want(*link));
            for &replaced in &old.release.links(None)?.replaces {
                if needed.iter().any(|link| link.target == replaced.target)
                    && self.holders.contains_key(&replaced.target)
                {
                    self.unlock(replaced.target)?;
                    self.want(replaced);
                }
            }
        }
        Ok(())
    }

    fn required_by_held(&self) -> Result<Vec<Link>> {
        let mut links = Vec::new();
        for entry in self.entries.iter().filter(|entry| entry.role == Role::Held) {
            links.extend(&entry.release.links(None)?.requires);
        }
        Ok(links)
    }
}
