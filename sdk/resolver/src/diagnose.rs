//! Finds out why nothing in the pool meets a requirement.

use std::collections::BTreeSet;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use php_aot_repository::{ABANDONED, ADVISORIES, Link, Name, Notice, Release};

use crate::Resolver;
use crate::explain::versions;
use crate::pool::{Excluded, Exclusion, Id, Pool, Role};

/// A resolution that failed.
pub(crate) struct Case<'a> {
    pub resolver: &'a Resolver<'a>,
    pub pool: &'a Pool,
    pub requires: &'a [Link],
}

pub(crate) struct Finding {
    pub text: String,
    pub hint: Option<String>,
}

impl Finding {
    pub fn plain(text: String) -> Self {
        Self { text, hint: None }
    }

    fn new(text: String, hint: impl Into<String>) -> Option<Self> {
        Some(Self { text, hint: Some(hint.into()) })
    }
}

fn fits(release: &Release, link: Link) -> bool {
    release.name == link.target && release.versions().any(|version| link.spec.matches(version))
}

impl Case<'_> {
    /// Names candidates, with the versions that were pruned in their favour and that `link` allows.
    pub fn describe(&self, ids: &BTreeSet<Id>, link: Option<Link>) -> String {
        let mut by_name: IndexMap<(Name, &str), Vec<&Arc<Release>>> = IndexMap::new();
        for candidate in ids.iter().map(|id| &self.pool[*id]) {
            let note = match candidate.role {
                Role::Root => " (the project)",
                Role::Held | Role::Pinned => " (locked)",
                Role::Platform | Role::Available => "",
            };
            let is_meant =
                |it: &&Arc<Release>| link.is_none_or(|link| link.target != it.name || fits(it, link));
            let releases =
                [&candidate.release].into_iter().chain(candidate.stands_for.iter().filter(is_meant));
            by_name.entry((candidate.name(), note)).or_default().extend(releases);
        }
        let each = by_name.into_iter().map(|((name, note), releases)| match &*name {
            "__root__" => "the project".into(),
            _ => format!("{name} {}{note}", versions(releases)),
        });
        each.collect::<Vec<_>>().join(" and ")
    }

    /// The text continues "... requires X, but".
    pub fn why_unmet(&self, link: Link) -> Finding {
        let found = if link.target.is_platform() {
            self.in_platform(link)
        } else {
            self.in_excluded(link).or_else(|| self.in_pool(link)).or_else(|| self.in_repositories(link))
        };
        found.unwrap_or_else(|| self.not_found(link))
    }

    fn in_platform(&self, Link { target: name, .. }: Link) -> Option<Finding> {
        let platform = self.resolver.platform;
        let escape = format!("or pass --ignore-platform-req={name}");
        let mut finding = match (platform.get(name).ok().flatten(), platform.is_overridden(name)) {
            (Some(it), true) => Finding::new(
                format!("`config.platform` sets {it}"),
                format!("change `config.platform.{name}`, {escape}"),
            ),
            (None, true) => Finding::new(
                "`config.platform` turns it off".into(),
                format!("remove `config.platform.{name}`, {escape}"),
            ),
            (Some(it), false) => {
                Finding::new(format!("this system has {it}"), format!("install a matching {name}, {escape}"))
            }
            (None, false) if platform.lacks_php() => Finding::new(
                "there is no `php` on PATH".into(),
                "install PHP, or pass --ignore-platform-reqs",
            ),
            (None, false) => Finding::new(
                "this system's PHP does not have it".into(),
                format!("install or enable {name}, {escape}"),
            ),
        }?;
        if let Some(providers) = self.providers(name) {
            finding.text += &format!(" (packages that provide it: {providers})");
        }
        Some(finding)
    }

    fn providers(&self, name: Name) -> Option<String> {
        let in_pool = self.pool.named(name).map(|id| self.pool[id].name()).filter(|other| *other != name);
        let mut providers: IndexSet<_> = in_pool.map(|name| name.to_string()).collect();
        providers.extend(self.resolver.repositories.providers_of(name));
        Some(providers.into_iter().take(6).collect::<Vec<_>>().join(", ")).filter(|list| !list.is_empty())
    }

    fn in_excluded(&self, link: Link) -> Option<Finding> {
        let is_meant = |it: &&Excluded| {
            fits(&it.entry.release, link)
                || it.entry.release.links(None).is_ok_and(|links| links.offers(link))
        };
        let excluded: Vec<_> = self.pool.excluded.iter().filter(is_meant).collect();
        let subject = format!(
            "{} {}",
            excluded.first()?.entry.release.name,
            versions(excluded.iter().map(|it| &it.entry.release))
        );
        let notices = excluded
            .iter()
            .filter_map(|it| if let Exclusion::Notices(all) = &it.reason { Some(all) } else { None });
        let notices: Vec<_> = notices.flatten().collect();
        match &excluded[0].reason {
            _ if !notices.is_empty() => Some(blocked(&subject, &notices)),
            Exclusion::Limit(limit) => Finding::new(
                format!("this run allows only {limit}, and not {subject}"),
                "loosen the constraint on the command line",
            ),
            _ => Finding::new(
                format!("the locked {subject} is less stable than the project allows"),
                format!("name {} in the command too", link.target),
            ),
        }
    }

    pub fn refusal(&self, excluded: &Excluded) -> Finding {
        let notices =
            if let Exclusion::Notices(all) = &excluded.reason { all.iter().collect() } else { Vec::new() };
        blocked(&format!("the locked {}", excluded.entry.release), &notices)
    }

    /// Something that cannot move has the name, at another version.
    fn in_pool(&self, link: Link) -> Option<Finding> {
        let name = link.target;
        let holds = |id: &Id| {
            self.pool[*id].role != Role::Available && self.pool[*id].exclusive_names().any(|it| it == name)
        };
        let Some(holder) = self.pool.named(name).find(holds).map(|id| &self.pool[id]) else {
            return self.ruled_out_by_held(link);
        };
        let replaced = holder.links.replaces.iter().find(|link| link.target == name);
        let release = &holder.release;
        let state = match (holder.role, replaced) {
            (Role::Root, None) => {
                let hint = "set the project's `version`, a branch alias, or COMPOSER_ROOT_VERSION";
                return Finding::new(
                    format!("that is the project itself, at {}", release.pretty_version),
                    hint,
                );
            }
            (Role::Root, Some(replaced)) => {
                return Some(Finding::plain(format!("the project replaces {replaced}")));
            }
            (_, Some(replaced)) => format!("the locked {release} replaces {replaced}"),
            (_, None) => format!("it is locked at {}", release.pretty_version),
        };
        match holder.role {
            Role::Pinned => Finding::new(state, "run `php-aot update` to lock versions that fit"),
            _ => Finding::new(
                state,
                format!("name {} in the command too, or pass -W to let dependencies move", release.name),
            ),
        }
    }

    fn ruled_out_by_held(&self, link: Link) -> Option<Finding> {
        let found = self.resolver.repositories.everywhere(link.target);
        let fitting: Vec<_> =
            found.iter().flat_map(|it| &it.releases).filter(|release| fits(release, link)).collect();
        self.pool.iter().filter(|(_, it)| it.role == Role::Held && !fitting.is_empty()).find_map(
            |(_, held)| {
                let other = held.links.requires.iter().find(|it| it.target == link.target)?;
                let is_allowed =
                    |release: &&Arc<Release>| self.resolver.stabilities.allow(release.name, &release.version);
                fitting
                    .iter()
                    .copied()
                    .filter(is_allowed)
                    .all(|release| !fits(release, *other))
                    .then_some(())?;
                fitting.iter().copied().any(|release| is_allowed(&release)).then_some(())?;
                let hint = format!("name {} in the command too", held.name());
                Finding::new(format!("the locked {} requires {other}", held.release), hint)
            },
        )
    }

    fn in_repositories(&self, link: Link) -> Option<Finding> {
        let name = link.target;
        if self.pool.iter().any(|(_, candidate)| candidate.role == Role::Pinned) {
            return Finding::new(
                "the lock does not have it".into(),
                "run `php-aot update` to lock versions that fit",
            );
        }
        let found = self.resolver.repositories.everywhere(name);
        let visible = || found.iter().filter(|it| !it.is_hidden).flat_map(|it| &it.releases);
        let fitting: Vec<_> = visible().filter(|release| fits(release, link)).collect();
        let stabilities = &self.resolver.stabilities;
        let is_stable_enough =
            |release: &&Arc<Release>| release.versions().any(|it| stabilities.allow(name, it));
        let own = self.requires.iter().find(|own| own.target == name && own.spec != link.spec);
        if let Some(own) = own.filter(|own| !fitting.is_empty() && !fitting.iter().any(|it| fits(it, **own)))
        {
            return Finding::new(
                format!("the project requires {own}"),
                format!("change the project's constraint on {name}"),
            );
        }
        if let Some(best) = fitting.iter().map(|release| release.version.stability()).min() {
            if fitting.iter().any(is_stable_enough) {
                return Some(Finding::plain(format!(
                    "{} cannot be used with the other requirements",
                    versions(fitting)
                )));
            }
            let text = format!(
                "{} is below the minimum stability, {}",
                versions(fitting),
                stabilities.least_for(name)
            );
            return Finding::new(
                text,
                format!("allow it with `php-aot add {name}:@{best}`, or lower `minimum-stability`"),
            );
        }
        if let Some(hidden) =
            found.iter().find(|it| it.is_hidden && it.releases.iter().any(|it| fits(it, link)))
        {
            let text = format!(
                "{} has only {}, and hides the match in {}",
                found[0].repository,
                versions(visible()),
                hidden.repository
            );
            return Finding::new(
                text,
                "set `canonical` to false on the first repository, or `exclude` the package from it",
            );
        }
        visible().next()?;
        let others = self.providers(name).map_or(String::new(), |list| format!(" (other providers: {list})"));
        Finding::new(
            format!("its versions are {}{others}", versions(visible())),
            format!("`php-aot show --all {name}` lists them"),
        )
    }

    fn not_found(&self, Link { target: name, .. }: Link) -> Finding {
        if let Some(providers) = self.providers(name) {
            let text = format!("no package that is required by name provides that (providers: {providers})");
            return Finding { text, hint: Some(format!("add a package that provides {name}")) };
        }
        let hint = match self.resolver.repositories.nearest_names(&name).as_slice() {
            [] => format!("check the spelling of {name}, or add the repository that has it"),
            near => format!("did you mean {}?", near.join(" or ")),
        };
        Finding { text: "no repository has that package".into(), hint: Some(hint) }
    }
}

fn blocked(subject: &str, notices: &[&Notice]) -> Finding {
    let Some(list) = notices.first().map(|notice| notice.list.as_str()) else {
        return Finding::plain(format!("{subject} is blocked"));
    };
    let on_list = notices.iter().filter(|notice| notice.list == list);
    let details: IndexSet<_> = on_list
        .flat_map(|it| [it.id(), it.data["reason"].as_str(), it.data["url"].as_str()])
        .flatten()
        .collect();
    let details = details.into_iter().take(6).collect::<Vec<_>>().join(", ");
    let details = if details.is_empty() { details } else { format!(" ({details})") };
    let (state, key) = match list {
        ADVISORIES => ("is under a security advisory".into(), "ignore-id"),
        ABANDONED => ("is abandoned".into(), "ignore"),
        _ => (format!("is on the {list} list"), "ignore"),
    };
    let hint = format!("choose another version, or make an exception in `config.policy.{list}.{key}`");
    Finding { text: format!("{subject} {state}{details}"), hint: Some(hint) }
}
