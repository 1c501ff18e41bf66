//! The pool's links as clauses.

use std::collections::VecDeque;
use std::ops::Range;

use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;
use php_aot_repository::{IgnoredPlatform, Link, Name};

use crate::pool::{Form, Id, Pool};

/// That a candidate is installed, or that it is not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Literal(u32);

impl Literal {
    pub fn installed(id: Id) -> Self {
        Self(id << 1)
    }

    pub fn absent(id: Id) -> Self {
        !Self::installed(id)
    }

    pub fn id(self) -> Id {
        self.0 >> 1
    }

    pub fn installs(self) -> bool {
        self.0 & 1 == 0
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// Within a rule: the absences from the last candidate to the first, then the rest from the first.
    pub fn order(self) -> i64 {
        if self.installs() { i64::from(self.id()) } else { -1 - i64::from(self.id()) }
    }
}

impl std::ops::Not for Literal {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

pub(crate) type RuleId = u32;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Cause {
    Fixed,
    Root(Link),
    Requires(Id, Link),
    Conflicts(Id, Link),
    /// An alias and its release are installed together.
    Alias,
    /// Unlike the others, this rule holds if at most one of its literals is false.
    OneOf(Name),
    /// An index into the solver's derivations.
    Learned(u32),
}

#[derive(Default)]
pub(crate) struct Rules {
    rules: Vec<(Cause, Range<u32>)>,
    literals: Vec<Literal>,
}

impl Rules {
    pub fn new(pool: &Pool, requires: &[Link], ignored: &IgnoredPlatform) -> Self {
        let mut writer = Writer {
            pool,
            ignored,
            rules: Self::default(),
            is_visited: vec![false; pool.len()],
            visited: Vec::new(),
            claims: IndexMap::default(),
            providers: HashMap::default(),
        };
        for (id, _) in pool.iter().filter(|(_, candidate)| candidate.role.is_fixed()) {
            writer.visit(id);
            writer.rules.add(Cause::Fixed, [Literal::installed(id)]);
        }
        for link in requires.iter().filter_map(|link| ignored.relax(*link)) {
            let providers: Vec<_> = pool.meeting(link).collect();
            providers.iter().for_each(|id| writer.visit(*id));
            writer.rules.add(Cause::Root(link), providers.into_iter().map(Literal::installed));
        }
        for (id, candidate) in pool.iter().filter(|(_, candidate)| candidate.is_alias()) {
            if candidate.form != Form::BranchAlias || writer.is_visited[candidate.real as usize] {
                writer.visit(id);
            }
        }
        writer.add_conflicts();
        writer.rules
    }

    pub fn add(&mut self, cause: Cause, literals: impl IntoIterator<Item = Literal>) -> RuleId {
        let start = self.literals.len();
        self.literals.extend(literals);
        self.literals[start..].sort_unstable_by_key(|literal| literal.order());
        self.rules.push((cause, start as u32..self.literals.len() as u32));
        self.len() - 1
    }

    pub fn len(&self) -> RuleId {
        self.rules.len() as RuleId
    }

    pub fn cause(&self, rule: RuleId) -> Cause {
        self.rules[rule as usize].0
    }

    pub fn literals(&self, rule: RuleId) -> &[Literal] {
        let range = &self.rules[rule as usize].1;
        &self.literals[range.start as usize..range.end as usize]
    }

    /// The project's requirements that nothing in the pool meets.
    pub fn unmet(&self) -> Vec<RuleId> {
        (0..self.len()).filter(|rule| self.literals(*rule).is_empty()).collect()
    }
}

struct Writer<'a> {
    pool: &'a Pool,
    ignored: &'a IgnoredPlatform,
    rules: Rules,
    is_visited: Vec<bool>,
    visited: Vec<Id>,
    /// The visited releases that have or replace each name.
    claims: IndexMap<Name, Vec<Id>, foldhash::fast::RandomState>,
    providers: HashMap<Link, Vec<Id>>,
}

impl Writer<'_> {
    /// Writes the requirements of a candidate and, breadth first, of all that could meet them.
    fn visit(&mut self, first: Id) {
        let pool = self.pool;
        let mut queue = VecDeque::new();
        self.enqueue(first, &mut queue);
        while let Some(id) = queue.pop_front() {
            let candidate = &pool[id];
            self.visited.push(id);
            if candidate.is_alias() {
                self.enqueue(candidate.real, &mut queue);
                for [from, to] in [[id, candidate.real], [candidate.real, id]] {
                    self.rules.add(Cause::Alias, [Literal::absent(from), Literal::installed(to)]);
                }
                if candidate.links.requires == pool[candidate.real].links.requires {
                    continue;
                }
            } else {
                for name in candidate.exclusive_names() {
                    let claims = self.claims.entry(name).or_default();
                    claims.extend(Some(id).filter(|id| claims.last() != Some(id)));
                }
            }
            for link in candidate.links.requires.iter().filter_map(|link| self.ignored.relax(*link)) {
                if !self.providers.contains_key(&link) {
                    let providers: Vec<_> = pool.meeting(link).collect();
                    providers.iter().for_each(|provider| self.enqueue(*provider, &mut queue));
                    self.providers.insert(link, providers);
                }
                let providers = &self.providers[&link];
                if providers.binary_search(&id).is_err() {
                    let installed = providers.iter().copied().map(Literal::installed);
                    self.rules
                        .add(Cause::Requires(id, link), [Literal::absent(id)].into_iter().chain(installed));
                }
            }
        }
    }

    fn enqueue(&mut self, id: Id, queue: &mut VecDeque<Id>) {
        if !std::mem::replace(&mut self.is_visited[id as usize], true) {
            queue.push_back(id);
        }
    }

    fn add_conflicts(&mut self) {
        let (pool, mut written) = (self.pool, HashSet::default());
        for &id in &self.visited {
            let matters =
                |link: &&Link| self.claims.contains_key(&link.target) && !self.ignored.ignores(link.target);
            for &link in pool[id].links.conflicts.iter().filter(matters) {
                for &other in
                    self.providers.entry(link).or_insert_with(|| pool.meeting(link).collect()).iter()
                {
                    let counts = !pool[other].is_alias() || pool[other].name() == link.target;
                    if counts
                        && other != id
                        && self.is_visited[other as usize]
                        && written.insert((id.min(other), id.max(other)))
                    {
                        self.rules.add(Cause::Conflicts(id, link), [id, other].map(Literal::absent));
                    }
                }
            }
        }
        for (name, claims) in self.claims.iter().filter(|(_, claims)| claims.len() > 1) {
            self.rules.add(Cause::OneOf(*name), claims.iter().copied().map(Literal::absent));
        }
    }
}
