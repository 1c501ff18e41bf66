//! The order in which the `files` of packages are loaded. Programs depend on it being Composer's.

use std::cmp::Reverse;
use std::collections::HashMap;

use php_aot_package::{LinkKind, Package};

/// Packages by how much is built on them, then by name. A package scores one for each package that requires
/// it, plus that package's own score.
pub(super) fn dependencies_first(mut packages: Vec<&Package>) -> Vec<&Package> {
    let mut dependents = HashMap::<&str, Vec<&str>>::new();
    for package in &packages {
        for (name, _) in package.links(LinkKind::Require) {
            dependents.entry(name).or_default().push(&package.name);
        }
    }
    // A package that is still being scored counts as zero, which ends a cycle.
    let mut scores = HashMap::<&str, u128>::new();
    let dependents_of = |name| dependents.get(name).map_or(&[][..], Vec::as_slice);
    let mut pending: Vec<_> = packages.iter().rev().map(|package| (package.name.as_str(), false)).collect();
    while let Some((name, is_ready)) = pending.pop() {
        if is_ready {
            let gains = dependents_of(name).iter().map(|dependent| scores[dependent].saturating_add(1));
            scores.insert(name, gains.fold(0, u128::saturating_add));
        } else if !scores.contains_key(name) {
            scores.insert(name, 0);
            pending.push((name, true));
            pending.extend(dependents_of(name).iter().rev().map(|dependent| (*dependent, false)));
        }
    }
    let score = |package: &Package| Reverse(scores[package.name.as_str()]);
    packages.sort_by(|a, b| score(a).cmp(&score(b)).then_with(|| natord::compare(&a.name, &b.name)));
    packages
}
