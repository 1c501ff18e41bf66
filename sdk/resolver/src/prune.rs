//! Drops the releases that can never be chosen, which are most of them.
//!
//! If two releases have the same links, no conflict tells them apart, and a requirement allows both, then
//! the solver would only ever take the preferred one for that requirement.

use std::ops::Range;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use php_aot_repository::{Link, Links, Name, Spec};

use crate::Preference;
use crate::pool::{Id, Pool, Role};

/// The constraints that the pool puts on one name.
#[derive(Default)]
struct Demands {
    requires: HashSet<Spec>,
    conflicts: HashSet<Spec>,
}

pub(crate) fn prune(mut pool: Pool, requires: &[Link], preference: &Preference) -> Pool {
    let mut demands: HashMap<Name, Demands> = HashMap::default();
    requires.iter().for_each(|link| _ = demands.entry(link.target).or_default().requires.insert(link.spec));
    let mut versions: HashMap<Name, Vec<Id>> = HashMap::default();
    // Candidates of one kind have the same links.
    let mut kind_by_links: HashMap<Links, u32> = HashMap::default();
    let mut kinds: Vec<u32> = Vec::with_capacity(pool.len());
    for (id, candidate) in pool.iter() {
        if candidate.role == Role::Available {
            versions.entry(candidate.name()).or_default().push(id);
        }
        if id > 0 && Arc::ptr_eq(&candidate.links, &pool[id - 1].links) {
            kinds.push(kinds[id as usize - 1]);
            continue;
        }
        let links = &candidate.links;
        links
            .requires
            .iter()
            .for_each(|link| _ = demands.entry(link.target).or_default().requires.insert(link.spec));
        links
            .conflicts
            .iter()
            .for_each(|link| _ = demands.entry(link.target).or_default().conflicts.insert(link.spec));
        kinds.push(*kind_by_links.entry(sorted(links)).or_insert(id));
    }

    let mut keeps: Vec<bool> = pool.iter().map(|(_, candidate)| candidate.role != Role::Available).collect();
    let mut beaten_by: Vec<Option<Id>> = vec![None; pool.len()];
    for (name, ids) in versions {
        let Some(demands) = demands.get(&name) else { continue };
        let line = Line::new(&pool, ids);
        let mut classes: Vec<(u32, Vec<u32>)> =
            line.ids.iter().map(|id| (kinds[*id as usize], Vec::new())).collect();
        for (number, range) in (0..).zip(line.ranges(&demands.conflicts)) {
            classes[range].iter_mut().for_each(|(_, conflicts)| conflicts.push(number));
        }
        let mut numbers = HashMap::default();
        let classes: Vec<u32> =
            (0..).zip(classes).map(|(at, class)| *numbers.entry(class).or_insert(at)).collect();

        let (mut members, mut rivals) = (Vec::new(), Vec::new());
        for range in line.ranges(&demands.requires) {
            members.clear();
            members.extend(range.map(|at| (classes[at], line.ids[at])));
            members.sort_by_key(|(class, _)| *class);
            for class in members.chunk_by(|a, b| a.0 == b.0) {
                rivals.clear();
                rivals.extend(class.iter().map(|(_, id)| *id));
                preference.keep_best(&pool, &mut rivals);
                rivals.iter().for_each(|id| keeps[pool[*id].real as usize] = true);
                class
                    .iter()
                    .for_each(|(_, id)| _ = beaten_by[*id as usize].get_or_insert(pool[rivals[0]].real));
            }
        }
    }
    drop_unfit_for_held(&pool, &demands, &mut keeps);

    for (id, winner) in (0..).zip(beaten_by).filter(|(id, _): &(Id, _)| !keeps[*id as usize]) {
        if let Some(winner) = winner.filter(|_| !pool[id].is_alias()) {
            let release = pool[id].release.clone();
            pool[winner].stands_for.push(release);
        }
    }
    pool.retain(&keeps)
}

fn sorted(links: &Links) -> Links {
    let mut links = links.clone();
    for list in links.lists_mut() {
        list.sort_by_key(|link| link.target.as_ptr());
    }
    links
}

/// A locked package that is still required rules out the versions that it does not allow.
fn drop_unfit_for_held(pool: &Pool, demands: &HashMap<Name, Demands>, keeps: &mut [bool]) {
    let is_required = |name| demands.get(&name).is_some_and(|demands| !demands.requires.is_empty());
    let aliased: HashSet<Id> = pool.iter().filter(|(_, it)| it.is_alias()).map(|(_, it)| it.real).collect();
    for (_, held) in
        pool.iter().filter(|(_, it)| it.role == Role::Held && it.exclusive_names().any(is_required))
    {
        for link in &held.links.requires {
            for id in pool.named(link.target).filter(|id| !aliased.contains(&pool[*id].real)) {
                let candidate = &pool[id];
                let is_unfit = candidate.name() == link.target && !link.spec.matches(candidate.version());
                keeps[id as usize] &= !(is_unfit && candidate.role == Role::Available);
            }
        }
    }
}

/// The candidates of one package: the numbered versions from low to high, then the named branches.
struct Line<'a> {
    pool: &'a Pool,
    ids: Vec<Id>,
    numbered: usize,
}

impl<'a> Line<'a> {
    fn new(pool: &'a Pool, mut ids: Vec<Id>) -> Self {
        ids.sort_by(|a, b| {
            let (a, b) = (pool[*a].version(), pool[*b].version());
            a.is_branch().cmp(&b.is_branch()).then_with(|| a.compare(b))
        });
        Self { pool, numbered: ids.partition_point(|id| !pool[*id].version().is_branch()), ids }
    }

    /// The stretches that the intervals and branches of `specs` allow, each once.
    fn ranges(&self, specs: &HashSet<Spec>) -> Vec<Range<usize>> {
        let (numbered, mut ranges) = (&self.ids[..self.numbered], Vec::new());
        for spec in specs {
            for interval in spec.intervals() {
                let before =
                    |side| numbered.partition_point(|id| interval.locate(self.pool[*id].version()) < side);
                ranges.push(before(std::cmp::Ordering::Equal)..before(std::cmp::Ordering::Greater));
            }
            let branches =
                (self.numbered..self.ids.len()).filter(|at| spec.matches(self.pool[self.ids[*at]].version()));
            ranges.extend(branches.map(|at| at..at + 1));
        }
        ranges.sort_by_key(|range| (range.end, range.start));
        ranges.dedup();
        ranges
    }
}
