//! Takes out the releases that `--with`, or the policy on advisories and malware, rules out.

use anyhow::Result;
use foldhash::HashMap;
use php_aot_repository::{ABANDONED, ADVISORIES, Link, Name, Notice, Occasion, Verdict};

use crate::gather::exclusive_names;
use crate::pool::{Entry, Excluded, Exclusion, Role};
use crate::{Resolver, Scope};

pub(crate) fn permitted(
    resolver: &Resolver,
    entries: Vec<Entry>,
    scope: &Scope,
    excluded: &mut Vec<Excluded>,
) -> Result<Vec<Entry>> {
    let is_install = entries.iter().all(|entry| entry.role == Role::Pinned);
    let mut names: Vec<_> = entries.iter().map(|entry| entry.release.name).collect();
    names.dedup();
    names.sort();
    names.dedup();
    let occasion = if is_install { Occasion::Install } else { Occasion::Update };
    let mut notices: HashMap<Name, Vec<Notice>> = HashMap::default();
    for notice in resolver.repositories.notices(&names, resolver.policy, occasion)? {
        notices.entry(notice.package).or_default().push(notice);
    }
    let locked: HashMap<_, _> =
        scope.locked.iter().map(|it| (it.release.name, &it.release.version)).collect();

    let objection = |entry: &Entry| -> Result<Option<Exclusion>> {
        let release = &entry.release;
        let links = release.written_links()?;
        let has_name = |name| release.name == name || links.stand_ins().any(|link| link.target == name);
        let breaks =
            |limit: &&Link| has_name(limit.target) && !entry.versions().any(|it| limit.spec.matches(it));
        if let Some(limit) = scope.limits.iter().find(breaks) {
            return Ok(Some(Exclusion::Limit(*limit)));
        }
        if notices.is_empty() && !release.is_abandoned {
            return Ok(None);
        }
        let abandoned = release.is_abandoned.then(|| Notice::abandoned(release.name));
        let blocks = |notice: &&Notice| {
            let is_list = ![ADVISORIES, ABANDONED].contains(&&*notice.list);
            let stays =
                entry.role.is_locked() || (is_list && locked.get(&release.name) == Some(&&release.version));
            let occasion = if stays { Occasion::Install } else { Occasion::Update };
            resolver.policy.judge(notice, &release.version, occasion) == Verdict::Refused
        };
        let about = exclusive_names(release)?.filter_map(|name| notices.get(&name)).flatten();
        let blocking: Vec<_> = about.chain(&abandoned).filter(blocks).cloned().collect();
        Ok((!blocking.is_empty()).then_some(Exclusion::Notices(blocking)))
    };
    let mut permitted = Vec::with_capacity(entries.len());
    for entry in entries {
        match objection(&entry)? {
            Some(reason) => excluded.push(Excluded { entry, reason }),
            None => permitted.push(entry),
        }
    }
    Ok(permitted)
}
