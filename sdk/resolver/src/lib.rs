//! Chooses the versions that Composer would choose.
//!
//! `gather` loads the releases that the requirements can reach, `prune` drops those that cannot win,
//! `rules` turns the rest into clauses, and `solver` satisfies them. Where several answers are valid the
//! order of candidates, of rules and of decisions picks one, so each of these orders is Composer's.

mod diagnose;
mod explain;
mod gather;
mod pool;
mod preference;
mod prune;
mod rules;
mod screen;
mod solver;

use std::sync::Arc;

use anyhow::Result;
use foldhash::HashMap;
use php_aot_package::{Alias, RootAlias};
use php_aot_repository::{IgnoredPlatform, Link, Name, Platform, Policy, Release, Repositories, Wanted};
use php_aot_support::Reporter;
use php_aot_versions::{Stability, Version};

use crate::pool::{Entry, Excluded, Pool, Role};
pub use crate::preference::Preference;
use crate::rules::Rules;

/// Composer's exit status when the requirements cannot be met.
pub const UNSOLVABLE_EXIT_CODE: u8 = 2;

/// A release with the aliases that the project's `1.0 as 2.0` requirements give it.
#[derive(Clone)]
pub struct Chosen {
    pub release: Arc<Release>,
    pub root_aliases: Vec<Alias>,
}

impl Chosen {
    /// Whether it, or one of its aliases, is, provides or replaces what `link` asks for.
    pub fn meets(&self, link: Link) -> bool {
        let release = &self.release;
        let aliases = release.branch_alias.as_deref().into_iter().chain(&self.root_aliases);
        let is_offer = |offer: &Link| offer.target == link.target;
        aliases.map(Some).chain([None]).any(|alias| {
            if release.name == link.target {
                return link.spec.matches(alias.map_or(&release.version, |alias| &alias.version));
            }
            release.written_links().is_ok_and(|links| links.stand_ins().any(is_offer))
                && release.links(alias).is_ok_and(|links| links.offers(link))
        })
    }
}

#[derive(Clone, Default)]
pub struct Stabilities {
    pub minimum: Stability,
    pub flags: HashMap<Name, Stability>,
}

impl Stabilities {
    pub fn least_for(&self, name: Name) -> Stability {
        self.flags.get(&name).copied().unwrap_or(self.minimum)
    }

    /// What to ask the repositories for.
    pub fn wanted(&self, name: Name) -> Wanted {
        Wanted { name, with_branches: self.least_for(name) == Stability::Dev }
    }

    pub fn allow(&self, name: Name, version: &Version) -> bool {
        version.stability() <= self.least_for(name)
    }
}

/// How far a partial update goes beyond the packages that it names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Reach {
    #[default]
    Listed,
    /// Their dependencies too, except those that the project requires.
    Dependencies,
    AllDependencies,
}

/// What an update may choose from.
#[derive(Default)]
pub struct Scope<'a> {
    pub locked: &'a [Chosen],
    /// Patterns of the locked packages that may change. With none, all may.
    pub unlock: &'a [String],
    pub reach: Reach,
    /// The constraints of `--with`, which hold for this run only.
    pub limits: &'a [Link],
    pub aliases: &'a [RootAlias],
}

pub struct Resolver<'a> {
    /// The project. Its conflicts, provides and replaces count; what it requires is given to each call.
    pub root: Arc<Release>,
    pub repositories: &'a Repositories<'a>,
    pub platform: &'a Platform,
    pub ignored: &'a IgnoredPlatform,
    pub policy: &'a Policy,
    pub stabilities: Stabilities,
    pub preference: Preference,
    pub reporter: &'a dyn Reporter,
}

impl Resolver<'_> {
    /// The packages that meet `requires`, the last one decided first.
    pub fn resolve(&self, requires: &[Link], scope: &Scope) -> Result<Vec<Chosen>> {
        let (entries, mut excluded) = gather::reachable(self, requires, scope)?;
        let entries = screen::permitted(self, entries, scope, &mut excluded)?;
        let pool = self.pool(entries, requires, excluded)?;
        let gathered = pool.len();
        let pool = prune::prune(pool, requires, &self.preference);
        self.reporter.detail("Weighing", &format!("{} of {gathered} versions", pool.len()));
        self.solve(&pool, requires, "the requirements cannot all be met")
    }

    /// Those of a solution's packages that a part of its requirements needs.
    pub fn needed_by(&self, requires: &[Link], solution: &[Chosen]) -> Result<Vec<Chosen>> {
        let entries = solution.iter().map(|chosen| Entry::new(chosen.clone(), Role::Available)).collect();
        let headline = "the requirements can be met only with the help of the dev requirements";
        self.solve(&self.pool(entries, requires, Vec::new())?, requires, headline)
    }

    /// Checks that locked packages suit each other, the platform and the policy.
    pub fn verify(&self, requires: &[Link], locked: &[Chosen]) -> Result<()> {
        let entries = locked.iter().map(|chosen| Entry::new(chosen.clone(), Role::Pinned)).collect();
        let mut excluded = Vec::new();
        let entries = screen::permitted(self, entries, &Scope::default(), &mut excluded)?;
        self.solve(
            &self.pool(entries, requires, excluded)?,
            requires,
            "the locked packages cannot be installed",
        )?;
        Ok(())
    }

    /// The project and the platform come before `entries`.
    fn pool(&self, entries: Vec<Entry>, requires: &[Link], excluded: Vec<Excluded>) -> Result<Pool> {
        let fixed = |release, role| Entry::new(Chosen { release, root_aliases: Vec::new() }, role);
        let mut all = vec![fixed(self.root.clone(), Role::Root)];
        let provided = self.root.links(None)?;
        for name in pool::platform_names(all.iter().chain(&entries), requires, self.ignored)? {
            let is_provided = |release: &Arc<Release>| {
                provided
                    .provides
                    .iter()
                    .any(|link| link.target == name && link.spec.matches(&release.version))
            };
            all.extend(
                self.platform.get(name)?.filter(|it| !is_provided(it)).map(|it| fixed(it, Role::Platform)),
            );
        }
        Pool::new(all.into_iter().chain(entries), excluded)
    }

    fn solve(&self, pool: &Pool, requires: &[Link], headline: &str) -> Result<Vec<Chosen>> {
        let mut rules = Rules::new(pool, requires, self.ignored);
        let refused: Vec<_> = pool.excluded.iter().filter(|excluded| excluded.was_locked()).collect();
        let core = match rules.unmet() {
            unmet if !unmet.is_empty() || !refused.is_empty() => unmet,
            _ => match solver::solve(pool, &mut rules, &self.preference) {
                Ok(installed) => {
                    return Ok(installed.into_iter().rev().filter_map(|id| pool.chosen(id)).collect());
                }
                Err(core) => core,
            },
        };
        let case = diagnose::Case { resolver: self, pool, requires };
        Err(explain::explain(&case, &rules, &core, &refused, headline).into())
    }
}
