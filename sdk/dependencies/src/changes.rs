//! Says how a lock changed, or why it did not.

use std::collections::BTreeMap;

use anyhow::Result;
use php_aot_package::{Lock, Package};
use php_aot_repository::{Link, Name, Spec};
use php_aot_resolver::Scope;
use php_aot_support::{Failure, Reporter, Silent};
use php_aot_versions::{Bound, Constraint};

use crate::session::{Sources, chosen};
use crate::{Session, UpdateRequest};

/// Each package that differs, before and after.
fn differences<'a>(old: Option<&'a Lock>, new: &'a Lock) -> Vec<[Option<&'a Package>; 2]> {
    let mut pairs: BTreeMap<&str, [Option<&Package>; 2]> = BTreeMap::new();
    for (side, lock) in [old, Some(new)].into_iter().enumerate() {
        for package in lock.into_iter().flat_map(Lock::all_packages) {
            pairs.entry(&package.name).or_default()[side] = Some(package);
        }
    }
    let identity = |package: Option<&'a Package>| package.map(|it| (&it.version, it.reference()));
    pairs.into_values().filter(|[old, new]| identity(*old) != identity(*new)).collect()
}

/// With `briefly`, the packages are only counted.
pub(crate) fn report(old: Option<&Lock>, new: &Lock, briefly: bool, reporter: &dyn Reporter) {
    let differences = differences(old, new);
    match differences.len() {
        0 => return reporter.status("Locking", "no changes"),
        1 => reporter.status("Locking", "1 package"),
        count => reporter.status("Locking", &format!("{count} packages")),
    }
    for pair in differences.into_iter().filter(|_| !briefly) {
        match pair {
            [Some(old), Some(new)] => {
                reporter.status("Updating", &format!("{old} -> {}", new.full_version()))
            }
            [None, Some(new)] => reporter.status("Adding", &new.to_string()),
            [Some(old), None] => reporter.status("Dropping", &old.to_string()),
            [None, None] => {}
        }
    }
}

impl Session<'_> {
    /// If a partial update changed nothing, says what keeps each named package from a newer version.
    pub(crate) fn explain_standstill(
        &self,
        request: &UpdateRequest,
        old: &Lock,
        new: &Lock,
        sources: &Sources,
    ) -> Result<()> {
        if request.prefer_lowest
            || request.patch_only
            || !request.limits.is_empty()
            || !differences(Some(old), new).is_empty()
        {
            return Ok(());
        }
        let is_named =
            |package: &&Package| request.packages.iter().any(|name| name.eq_ignore_ascii_case(&package.name));
        for package in old.all_packages().filter(is_named).filter(|package| !package.version.is_dev()) {
            let target = Name::new(&package.name);
            let above =
                Constraint::between(Some(Bound { version: package.version.clone(), inclusive: false }), None);
            let mut newer = self.candidates(&sources.repositories, target, &above)?;
            newer.retain(|release| release.version.stability() <= package.version.stability());
            let Some(newest) = newer.first() else { continue };
            let start = format!(
                "{target} stays at {}, although there is {}",
                package.pretty_version, newest.pretty_version
            );

            let mut requires = self.requirements(true)?;
            let own = requires.iter().position(|link| link.target == target).map(|at| requires.remove(at));
            let wanted = own.map_or(above.clone(), |own| own.spec.intersection(&above));
            if let Some(own) = own.filter(|_| !newer.iter().any(|release| wanted.matches(&release.version))) {
                self.reporter.warn(&format!("{start}: the project requires {own}"));
                self.reporter
                    .hint(&format!("`php-aot add {target}` moves the requirement to the newest version"));
                continue;
            }
            requires
                .insert(0, Link { target, spec: Spec::new(&format!(">{}", package.pretty_version), wanted) });
            let locked = chosen(old, old.all_packages())?;
            let scope = Scope {
                locked: &locked,
                unlock: &request.packages,
                reach: request.reach,
                limits: &[],
                aliases: &self.root.aliases,
            };
            let mut resolver = self.resolver(sources)?;
            resolver.reporter = &Silent;
            if let Some(Ok(failure)) =
                resolver.resolve(&requires, &scope).err().map(anyhow::Error::downcast::<Failure>)
            {
                let chain = failure.message.split_once('\n').map_or("", |(_, chain)| chain);
                self.reporter.warn(&format!("{start}; a newer version fails like this:\n{chain}"));
                failure.hints.iter().for_each(|hint| self.reporter.hint(hint));
            }
        }
        Ok(())
    }
}
