//! Which of several candidates to try first.

use std::cmp::Ordering;

use foldhash::HashMap;
use php_aot_repository::Name;
use php_aot_versions::{Stability, Version};

use crate::pool::{Candidate, Form, Id, Pool};

#[derive(Clone, Default)]
pub struct Preference {
    pub stable: bool,
    pub lowest: bool,
    /// With `stable` and `lowest`, a branch goes before a prerelease.
    pub dev_over_prerelease: bool,
    /// Versions to stay at where possible, for `--minimal-changes`.
    pub kept: HashMap<Name, Version>,
}

impl Preference {
    /// `Greater` if `a` is the better. Two named branches have no order.
    fn rank(&self, name: Name, a: &Version, b: &Version) -> Option<Ordering> {
        if a == b {
            return Some(Ordering::Equal);
        }
        if let Some(kept) = self.kept.get(&name).filter(|kept| *kept == a || *kept == b) {
            return Some((kept == a).cmp(&(kept == b)));
        }
        if self.stable && a.stability() != b.stability() {
            let pair = [a.stability(), b.stability()];
            let is_lifted = self.lowest && self.dev_over_prerelease && !pair.contains(&Stability::Stable);
            let [a, b] =
                pair.map(|it| if is_lifted && it == Stability::Dev { Stability::Stable } else { it });
            return Some(b.cmp(&a));
        }
        (!a.is_branch() || !b.is_branch()).then(|| if self.lowest { b.compare(a) } else { a.compare(b) })
    }

    /// Leaves the best of some candidates of one package.
    pub(crate) fn keep_best(&self, pool: &Pool, ids: &mut Vec<Id>) {
        ids.sort_unstable_by_key(|id| (!pool[*id].is_alias(), *id));
        let mut count = 1;
        for at in 1..ids.len() {
            let (best, next) = (&pool[ids[0]], &pool[ids[at]]);
            match self.rank(best.name(), next.version(), best.version()) {
                Some(Ordering::Greater) => count = 1,
                Some(Ordering::Equal) => count += 1,
                _ => continue,
            }
            ids[count - 1] = ids[at];
        }
        ids.truncate(count);
        let is_root_alias = |id: &Id| matches!(pool[*id].form, Form::RootAlias(_));
        if ids.iter().any(is_root_alias) {
            ids.retain(is_root_alias);
        }
    }

    /// The best candidates of each package among `ids`, in the order to try them for `required`.
    pub(crate) fn choose(&self, pool: &Pool, ids: &[Id], required: Option<Name>) -> Vec<Id> {
        let mut by_name: indexmap::IndexMap<Name, Vec<Id>, foldhash::fast::RandomState> = Default::default();
        ids.iter().for_each(|id| by_name.entry(pool[*id].name()).or_default().push(*id));
        let mut order: Vec<Id> = Vec::new();
        for mut versions in by_name.into_values() {
            self.keep_best(pool, &mut versions);
            for id in versions {
                // `goes_before` is not transitive, so a library's sort may not be given it.
                let passed =
                    order.iter().rev().take_while(|other| !goes_before(pool, **other, id, required)).count();
                order.insert(order.len() - passed, id);
            }
        }
        order
    }
}

/// An alias goes before its package, a package before its replacer, and the required name's vendor
/// before others. Then the order of the repositories decides.
fn goes_before(pool: &Pool, a: Id, b: Id, required: Option<Name>) -> bool {
    let (first, second) = (&pool[a], &pool[b]);
    let replaces =
        |it: &Candidate, other: &Candidate| it.links.replaces.iter().any(|link| link.target == other.name());
    let vendor = required.and_then(|name| Some(name.as_str().split_once('/')?.0));
    let is_of_vendor = |it: &Candidate| vendor.is_some_and(|vendor| it.name().starts_with(vendor));
    if first.name() == second.name() && first.is_alias() != second.is_alias() {
        first.is_alias()
    } else if replaces(first, second) || replaces(second, first) {
        !replaces(first, second)
    } else {
        (!is_of_vendor(first), a) < (!is_of_vendor(second), b)
    }
}
