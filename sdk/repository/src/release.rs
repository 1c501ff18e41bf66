//! One version of a package, read only as far as resolution needs.

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result};
use compact_str::CompactString;
use php_aot_manifest::Object;
use php_aot_package::{Alias, Package};
use php_aot_versions::Version;
use serde_json::Value;

use crate::listing::{File, Span};
use crate::{Link, Links, Name, Spec};

pub struct Release {
    pub name: Name,
    pub version: Version,
    pub pretty_version: CompactString,
    pub branch_alias: Option<Box<Alias>>,
    pub is_abandoned: bool,
    /// Its place in a repository that lists all of its packages at once.
    pub(crate) position: u32,
    pub(crate) details: Details,
}

pub(crate) enum Details {
    Whole(Box<(Package, Arc<Links>)>),
    /// The members of `file` that describe it; of two with one key the later counts.
    Listed {
        file: Arc<File>,
        members: Range<u32>,
        links: Arc<ListedLinks>,
    },
}

/// Shared by a run of releases that have the same links.
pub(crate) struct ListedLinks {
    pub tables: [Option<Span>; 4],
    pub read: OnceLock<Arc<Links>>,
}

impl Release {
    /// Keeps the order of the links, which decides between equally good answers.
    pub fn from_object(given: Object) -> Result<Self> {
        let tables = Links::KINDS.map(|kind| given.get(kind.key()).cloned().unwrap_or_default());
        Self::whole(Package::from_object(given)?, |_, kind| read_table(&tables[kind]))
    }

    pub fn from_package(package: Package) -> Result<Self> {
        Self::whole(package, |package, kind| read_table(package.get(Links::KINDS[kind].key())))
    }

    fn whole(package: Package, table: impl Fn(&Package, usize) -> Result<Vec<Link>>) -> Result<Self> {
        let links =
            Links::read(|kind| table(&package, kind)).with_context(|| format!("cannot read {package}"))?;
        Ok(Self {
            name: Name::new(&package.name),
            version: package.version.clone(),
            pretty_version: package.pretty_version.as_str().into(),
            branch_alias: package.branch_alias().map(Box::new),
            is_abandoned: !package.get("abandoned").is_null(),
            position: 0,
            details: Details::Whole(Box::new((package, Arc::new(links)))),
        })
    }

    /// The links, with `self.version` not yet spelled out.
    pub fn written_links(&self) -> Result<&Arc<Links>> {
        match &self.details {
            Details::Whole(whole) => Ok(&whole.1),
            Details::Listed { file, links, .. } => {
                if let Some(read) = links.read.get() {
                    return Ok(read);
                }
                let read = Links::read(|kind| links.tables[kind].map_or(Ok(Vec::new()), |at| file.links(at)))
                    .with_context(|| format!("cannot read {self}"))?;
                Ok(links.read.get_or_init(|| Arc::new(read.without(self.name))))
            }
        }
    }

    /// The links of the release itself, or of one of its aliases.
    pub fn links(&self, alias: Option<&Alias>) -> Result<Arc<Links>> {
        let written = self.written_links()?;
        if !written.has_self_version() {
            return Ok(written.clone());
        }
        let alias = alias.map(|alias| Spec::exactly(&alias.version, &alias.pretty_version));
        Ok(Arc::new(written.at(Spec::exactly(&self.version, &self.pretty_version), alias)))
    }

    /// Its own version, then that of its branch alias.
    pub fn versions(&self) -> impl Iterator<Item = &Version> {
        [&self.version].into_iter().chain(self.branch_alias.as_ref().map(|alias| &alias.version))
    }

    /// All of its metadata.
    pub fn package(&self) -> Result<Package> {
        match &self.details {
            Details::Whole(whole) => Ok(whole.0.clone()),
            Details::Listed { file, members, .. } => file.package(self.name, members.clone()),
        }
    }
}

impl fmt::Display for Release {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} {}", self.name, self.pretty_version)
    }
}

pub(crate) fn read_table(table: &Value) -> Result<Vec<Link>> {
    let entries = table.as_object().into_iter().flatten();
    entries.filter_map(|(target, constraint)| Some(Link::parse(target, constraint.as_str()?))).collect()
}
