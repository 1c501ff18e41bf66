//! What is known against the packages that a project uses.

use anyhow::Result;
use php_aot_package::{Lock, Package};
use php_aot_repository::{ABANDONED, Name, Notice, Occasion, Repositories, Verdict};

use crate::Session;

pub struct Finding<'a> {
    pub package: &'a Package,
    pub notice: Notice,
    pub verdict: Verdict,
}

pub struct Audit<'a> {
    pub findings: Vec<Finding<'a>>,
}

impl<'a> Audit<'a> {
    pub fn passes(&self) -> bool {
        self.findings.iter().all(|finding| finding.verdict != Verdict::Refused)
    }

    /// Those that the project has made no exception for.
    pub fn open(&self) -> impl Iterator<Item = &Finding<'a>> {
        self.findings.iter().filter(|finding| !matches!(finding.verdict, Verdict::Excepted(_)))
    }
}

impl Session<'_> {
    pub fn audit<'p>(&self, packages: &[&'p Package], repositories: &Repositories) -> Result<Audit<'p>> {
        let names: Vec<_> = packages.iter().map(|package| Name::new(&package.name)).collect();
        let notices = repositories.notices(&names, &self.policy, Occasion::Audit)?;
        let mut findings = Vec::new();
        for (&package, name) in packages.iter().zip(names) {
            let abandoned = (!package.get("abandoned").is_null()).then(|| Notice::abandoned(name));
            for notice in notices.iter().filter(|notice| notice.package == name).cloned().chain(abandoned) {
                let verdict = self.policy.judge(&notice, &package.version, Occasion::Audit);
                findings.extend((verdict != Verdict::Clear).then_some(Finding { package, notice, verdict }));
            }
        }
        Ok(Audit { findings })
    }

    /// Warns of findings, if the options ask for an audit, and says whether it passed.
    pub(crate) fn summarize_audit(&self, lock: &Lock, repositories: &Repositories) -> bool {
        if !self.options.audit || self.options.offline {
            return true;
        }
        match self.audit(&self.to_install(lock).collect::<Vec<_>>(), repositories) {
            Ok(audit) => {
                let mut names: Vec<_> = audit
                    .open()
                    .filter(|it| it.notice.list != ABANDONED)
                    .map(|it| &*it.package.name)
                    .collect();
                names.dedup();
                if !names.is_empty() {
                    self.reporter
                        .warn(&format!("there are advisories or other notices against {}", names.join(", ")));
                    self.reporter.hint("`php-aot audit` shows them");
                }
                audit.passes()
            }
            Err(error) => {
                self.reporter.warn(&format!("the audit could not be made: {error:#}"));
                true
            }
        }
    }
}
