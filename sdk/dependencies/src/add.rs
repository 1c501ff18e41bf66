//! `add`. The manifest is edited in memory, and written only once the requirements are resolved.

use anyhow::{Context, Result, bail};
use php_aot_manifest::Project;
use php_aot_package::{Package, content_hash, is_platform_name};
use php_aot_repository::{Name, Spec};
use php_aot_resolver::UNSOLVABLE_EXIT_CODE;
use php_aot_support::{Failure, Reporter};
use php_aot_versions::Constraint;

use crate::candidate::{first_for_platform, recommended_constraint};
use crate::session::Sources;
use crate::{Options, Session, UpdateRequest};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Requirement {
    pub name: String,
    pub constraint: Option<String>,
}

impl Requirement {
    /// Reads `name`, `name:constraint`, `name=constraint` or `name constraint`.
    pub fn parse(word: &str) -> Self {
        match word.trim().split_once([':', '=', ' ']) {
            Some((name, constraint)) => {
                Self { name: name.into(), constraint: Some(constraint.trim().into()) }
            }
            None => Self { name: word.trim().into(), constraint: None },
        }
    }

    /// A constraint may also be the next word.
    pub fn parse_all(words: &[String]) -> Vec<Self> {
        let mut all: Vec<Self> = Vec::new();
        for word in words {
            let next = Self::parse(word);
            let is_name =
                (next.name.contains('/') && !next.name.starts_with("dev-")) || is_platform_name(&next.name);
            match all.last_mut().filter(|last| last.constraint.is_none() && !is_name) {
                Some(last) => last.constraint = Some(word.clone()),
                None => all.push(next),
            }
        }
        all
    }
}

pub struct AddRequest {
    pub requirements: Vec<Requirement>,
    pub dev: bool,
    /// Write the exact version where no constraint is given.
    pub fixed: bool,
    pub sort: bool,
    /// Only edit the manifest.
    pub no_update: bool,
    pub update: UpdateRequest,
}

pub fn add(
    project: &Project,
    request: &AddRequest,
    options: &Options,
    reporter: &dyn Reporter,
) -> Result<()> {
    for Requirement { name, constraint } in &request.requirements {
        Spec::parse(constraint.as_deref().unwrap_or("*"))
            .with_context(|| format!("bad constraint on {name}"))?;
    }
    let is_open = |it: &&Requirement| it.constraint.is_none() && !is_platform_name(&it.name);
    let open: Vec<_> = request.requirements.iter().filter(is_open).map(|it| Name::new(&it.name)).collect();
    let draft = request.edit(project, &[])?;
    let session = Session::new(&draft, options, reporter)?;
    let sources = session.sources()?;
    if request.no_update {
        let chosen = open.iter().map(|name| session.best(&sources, *name)).collect::<Result<Vec<_>>>()?;
        let edited = request.edit(project, &chosen.iter().collect::<Vec<_>>())?;
        request.report(&edited, reporter);
        return Session::new(&edited, options, reporter)?.save(None);
    }

    let old = session.lock()?;
    let manifest = &project.manifest.package;
    let is_partial = old.is_some() && !(manifest.require.is_empty() && manifest.require_dev.is_empty());
    let packages = request.requirements.iter().filter(|_| is_partial).map(|it| it.name.clone()).collect();
    let resolved =
        session.resolve(&UpdateRequest { packages, ..request.update.clone() }, old.as_ref(), &sources);
    let mut lock = resolved.map_err(|mut error| {
        // Composer looks for each package before it resolves, and fails differently if there is none.
        if let Some(failure) =
            error.downcast_mut::<Failure>().filter(|it| it.exit_code == UNSOLVABLE_EXIT_CODE)
        {
            if open.iter().any(|name| session.best(&sources, *name).is_err()) {
                failure.exit_code = 1;
            }
            failure.hints.push("no file was changed".into());
        }
        error
    })?;

    let chosen: Vec<_> =
        lock.all_packages().filter(|package| open.iter().any(|name| **name == package.name)).collect();
    let edited = if chosen.is_empty() { draft.clone() } else { request.edit(&draft, &chosen)? };
    request.report(&edited, reporter);
    let session = session.continued_in(&edited)?;
    lock.content_hash = content_hash(&edited.manifest.composer);
    lock.stability_flags.extend(session.root.stability_flags.clone());
    session.apply(old.as_ref(), &lock, &sources)
}

impl AddRequest {
    /// A requirement without a constraint gets one that suits its package in `chosen`, or else `*`.
    fn edit(&self, project: &Project, chosen: &[&Package]) -> Result<Project> {
        let [section, other] = if self.dev { ["require-dev", "require"] } else { ["require", "require-dev"] };
        let mut document = project.manifest.document.clone();
        let link = |Requirement { name, constraint }: &Requirement| {
            let constraint = match chosen.iter().find(|package| package.name.eq_ignore_ascii_case(name)) {
                Some(package) if self.fixed => package.pretty_version.clone(),
                Some(package) => recommended_constraint(package),
                None => constraint.clone().unwrap_or("*".into()),
            };
            (name.to_lowercase(), constraint)
        };
        let links: Vec<_> = self.requirements.iter().map(link).collect();
        document.set_links(section, &links, self.sort || project.config.flag("sort-packages", false))?;
        links.iter().try_for_each(|(name, _)| document.remove_link(other, name))?;
        Project::with_document(&project.root, document)
    }

    fn report(&self, edited: &Project, reporter: &dyn Reporter) {
        let manifest = &edited.manifest.package;
        let (links, purpose) =
            if self.dev { (&manifest.require_dev, " for development") } else { (&manifest.require, "") };
        for (name, constraint) in links {
            if self.requirements.iter().any(|it| it.name.eq_ignore_ascii_case(name)) {
                reporter.status("Requiring", &format!("{name} {constraint}{purpose}"));
            }
        }
    }
}

impl Session<'_> {
    fn best(&self, sources: &Sources, name: Name) -> Result<Package> {
        let releases = self.candidates(&sources.repositories, name, &Constraint::any())?;
        if let Some(best) = first_for_platform(releases, &sources.platform, &self.options.ignored)? {
            return best.package();
        }
        let failure =
            Failure::new(format!("no version of {name} suits this platform and the minimum stability"));
        match sources.repositories.nearest_names(&name).as_slice() {
            [] => bail!(failure.with_hint(format!("`php-aot show --all {name}` lists its versions"))),
            near => bail!(failure.with_hint(format!("did you mean {}?", near.join(" or ")))),
        }
    }
}
