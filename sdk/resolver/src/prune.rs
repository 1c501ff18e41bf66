//! Drops the releases that can never be chosen, which are most of them.
//!
//! If two releases have the same links, no conflict tells them apart, and a requirement allows both, then
//! the solver would only ever take the preferred one for that requirement. What stays affects the order of
//! the rules, so this keeps what Composer keeps, although fewer would do.

use std::cmp::Ordering;
use std::ops::Range;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use php_aot_repository::{Link, Links, Name, Spec};
use php_aot_versions::Interval;

use crate::Preference;
use crate::pool::{Id, Pool, Role};

/// The constraints that the pool puts on each name.
#[derive(Default)]
struct Demands {
    requires: HashMap<Name, HashSet<Spec>>,
    conflicts: HashMap<Name, HashSet<Spec>>,
}

fn note(demands: &mut HashMap<Name, HashSet<Spec>>, links: &[Link]) {
    for link in links {
        demands.entry(link.target).or_default().insert(link.spec);
    }
}

struct Pruner<'a> {
    pool: &'a Pool,
    preference: &'a Preference,
    demands: Demands,
    /// The following are by candidate. Those of one kind have the same links.
    kinds: Vec<Id>,
    keeps: Vec<bool>,
    beaten_by: Vec<Option<Id>>,
}

pub(crate) fn prune(mut pool: Pool, requires: &[Link], preference: &Preference) -> Pool {
    let mut pruner = Pruner::new(&pool, requires, preference);
    let available: Vec<_> = pool.iter().filter(|(_, candidate)| candidate.role == Role::Available).collect();
    let mut by_name: HashMap<Name, Vec<Id>> = HashMap::default();
    for run in available.chunk_by(|a, b| a.1.name() == b.1.name()) {
        by_name.entry(run[0].1.name()).or_default().extend(run.iter().map(|(id, _)| id));
    }
    for (name, ids) in by_name {
        pruner.keep_best_as(name, ids.clone());
        // The releases of a package that replaces another also compete under that name.
        let open = ids.iter().filter(|id| !pruner.keeps[pool[**id].real as usize]);
        let replaced: HashSet<_> = open.flat_map(|id| pool[*id].exclusive_names().skip(1)).collect();
        for replaced in replaced {
            let replaces = |id: &Id| pool[*id].exclusive_names().any(|name| name == replaced);
            pruner.keep_best_as(replaced, ids.iter().copied().filter(replaces).collect());
        }
    }
    pruner.drop_unfit_for_held();

    let Pruner { keeps, beaten_by, .. } = pruner;
    for (id, winner) in (0..).zip(beaten_by).filter(|(id, _): &(Id, _)| !keeps[*id as usize]) {
        if let Some(winner) = winner.filter(|_| !pool[id].is_alias()) {
            let release = pool[id].release.clone();
            pool[winner].stands_for.push(release);
        }
    }
    pool.retain(&keeps)
}

impl<'a> Pruner<'a> {
    fn new(pool: &'a Pool, requires: &[Link], preference: &'a Preference) -> Self {
        let (mut demands, mut kinds) = (Demands::default(), Vec::with_capacity(pool.len()));
        note(&mut demands.requires, requires);
        let mut first_with: HashMap<Links, Id> = HashMap::default();
        for (id, candidate) in pool.iter() {
            if id > 0 && Arc::ptr_eq(&candidate.links, &pool[id - 1].links) {
                kinds.push(kinds[id as usize - 1]);
                continue;
            }
            let mut links = Links::clone(&candidate.links);
            note(&mut demands.requires, &links.requires);
            note(&mut demands.conflicts, &links.conflicts);
            links.lists_mut().into_iter().for_each(|list| list.sort_by_key(|link| link.target.as_ptr()));
            kinds.push(*first_with.entry(links).or_insert(id));
        }
        let keeps = pool.iter().map(|(_, candidate)| candidate.role != Role::Available).collect();
        Self { pool, preference, demands, kinds, keeps, beaten_by: vec![None; pool.len()] }
    }

    /// For each requirement on `name`, keeps the best of each class among the candidates of one package.
    fn keep_best_as(&mut self, name: Name, ids: Vec<Id>) {
        let Some(requires) = self.demands.requires.get(&name) else { return };
        let (pool, line) = (self.pool, Line::new(self.pool, ids));
        // A candidate's marks are the conflicts, and its own replacements, that its version falls under.
        let own_marks = |id: &Id| -> Vec<usize> {
            let replaces =
                pool[*id].links.replaces.iter().filter(|link| link.spec.matches(pool[*id].version()));
            replaces.map(|link| link.target.as_ptr().addr()).collect()
        };
        let mut marks: Vec<_> = line.ids.iter().map(own_marks).collect();
        let conflicts = self.demands.conflicts.get(&name).map_or(Vec::new(), |specs| line.stretches(specs));
        for (number, stretch) in conflicts.iter().enumerate() {
            stretch.places().for_each(|at| marks[at].push(number));
        }
        let mut first_with = HashMap::default();
        let class =
            |(id, marks): (&Id, _)| *first_with.entry((self.kinds[*id as usize], marks)).or_insert(*id);
        let classes: Vec<Id> = line.ids.iter().zip(&marks).map(class).collect();

        let stretches = line.stretches(requires);
        let mut allowed_by = vec![0; line.ids.len()];
        for stretch in &stretches {
            stretch.places().for_each(|at| allowed_by[at] += 1);
            self.keep_best(stretch.places().map(|at| (classes[at], line.ids[at])));
        }
        let left_out =
            (0..line.ids.len()).filter(|at| allowed_by[*at] < stretches.len() && !marks[*at].is_empty());
        self.keep_best(left_out.map(|at| (classes[at], line.ids[at])));
    }

    /// `members` are candidates with their classes.
    fn keep_best(&mut self, members: impl Iterator<Item = (Id, Id)>) {
        let (mut members, mut best): (Vec<_>, _) = (members.collect(), Vec::new());
        members.sort_by_key(|(class, _)| *class);
        for class in members.chunk_by(|a, b| a.0 == b.0) {
            best.clear();
            best.extend(class.iter().map(|(_, id)| *id));
            self.preference.keep_best(self.pool, &mut best);
            for id in &best {
                self.keeps[self.pool[*id].real as usize] = true;
            }
            for (_, id) in class {
                self.beaten_by[*id as usize].get_or_insert(self.pool[best[0]].real);
            }
        }
    }

    /// A locked package that is still required rules out the versions that it does not allow.
    fn drop_unfit_for_held(&mut self) {
        let pool = self.pool;
        let is_required = |name| self.demands.requires.contains_key(&name);
        let aliased: HashSet<Id> =
            pool.iter().filter(|(_, it)| it.is_alias()).map(|(_, it)| it.real).collect();
        let held =
            pool.iter().filter(|(_, it)| it.role == Role::Held && it.exclusive_names().any(is_required));
        for link in held.flat_map(|(_, held)| &held.links.requires) {
            for id in pool.named(link.target).filter(|id| !aliased.contains(&pool[*id].real)) {
                let candidate = &pool[id];
                let is_unfit = candidate.name() == link.target && !link.spec.matches(candidate.version());
                self.keeps[id as usize] &= !(is_unfit && candidate.role == Role::Available);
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

/// The places on a line that one alternative of a constraint allows.
#[derive(PartialEq, Eq, Hash)]
struct Stretch {
    numbered: Range<usize>,
    branches: Vec<usize>,
}

impl Stretch {
    fn places(&self) -> impl Iterator<Item = usize> {
        self.numbered.clone().chain(self.branches.iter().copied())
    }
}

impl<'a> Line<'a> {
    fn new(pool: &'a Pool, mut ids: Vec<Id>) -> Self {
        ids.sort_by(|a, b| {
            let (a, b) = (pool[*a].version(), pool[*b].version());
            a.is_branch().cmp(&b.is_branch()).then_with(|| a.compare(b))
        });
        Self { pool, numbered: ids.partition_point(|id| !pool[*id].version().is_branch()), ids }
    }

    fn range(&self, interval: &Interval) -> Range<usize> {
        let before = |side| {
            self.ids[..self.numbered].partition_point(|id| interval.locate(self.pool[*id].version()) < side)
        };
        before(Ordering::Equal)..before(Ordering::Greater)
    }

    /// Each is given once, from low to high.
    fn stretches(&self, specs: &HashSet<Spec>) -> Vec<Stretch> {
        let mut stretches = HashSet::default();
        for spec in specs {
            let branches =
                (self.numbered..self.ids.len()).filter(|at| spec.matches(self.pool[self.ids[*at]].version()));
            if spec.is_any() {
                stretches.insert(Stretch { numbered: 0..self.numbered, branches: branches.collect() });
                continue;
            }
            stretches.extend(
                spec.intervals().iter().map(|it| Stretch { numbered: self.range(it), branches: Vec::new() }),
            );
            stretches.extend(branches.map(|at| Stretch { numbered: 0..0, branches: vec![at] }));
        }
        let mut stretches: Vec<_> = stretches.into_iter().collect();
        stretches.sort_by_key(|it| (it.numbered.end, it.numbered.start, it.branches.clone()));
        stretches
    }
}
