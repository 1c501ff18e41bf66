//! Names and constraints. Tens of thousands of releases repeat a few hundred of each, so each is read
//! once, kept until the process ends, and compared by its address.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result};
use foldhash::{HashMap, HashSet};
use php_aot_package::{LinkKind, is_platform_name};
use php_aot_versions::{Constraint, ParseError, Version};

const SELF_VERSION: &str = "self.version";

#[derive(Default)]
struct Interned {
    names: HashSet<&'static str>,
    specs: HashMap<&'static str, Spec>,
    constraints: HashSet<&'static Constraint>,
}

fn interned() -> MutexGuard<'static, Interned> {
    static INTERNED: LazyLock<Mutex<Interned>> = LazyLock::new(Mutex::default);
    INTERNED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A package's name in lower case.
#[derive(Clone, Copy, Debug, Eq, PartialOrd, Ord)]
pub struct Name(&'static str);

impl Name {
    pub fn new(text: &str) -> Self {
        let names = &mut interned().names;
        if let Some(known) = names.get(text) {
            return Self(known);
        }
        let lower = text.to_lowercase();
        let name = names.get(lower.as_str()).copied().unwrap_or_else(|| lower.leak());
        names.insert(name);
        Self(name)
    }

    pub fn as_str(self) -> &'static str {
        self.0
    }

    pub fn is_platform(self) -> bool {
        is_platform_name(self.0)
    }
}

impl PartialEq for Name {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Hash for Name {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.as_ptr().hash(state);
    }
}

impl Deref for Name {
    type Target = str;

    fn deref(&self) -> &str {
        self.0
    }
}

impl fmt::Display for Name {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.0)
    }
}

/// A constraint with the text that it was written as. Two are equal if they allow the same versions.
#[derive(Clone, Copy, Debug, Eq)]
pub struct Spec {
    text: &'static str,
    constraint: &'static Constraint,
}

impl Spec {
    pub fn parse(text: &str) -> Result<Self, ParseError> {
        if let Some(known) = interned().specs.get(text) {
            return Ok(*known);
        }
        // `self.version` allows nothing until `Links::at` says which version is meant.
        let constraint = if text == SELF_VERSION { Constraint::default() } else { Constraint::parse(text)? };
        let spec = Self::new(text, constraint);
        interned().specs.insert(spec.text, spec);
        Ok(spec)
    }

    pub fn new(text: &str, constraint: Constraint) -> Self {
        let constraints = &mut interned().constraints;
        let constraint =
            constraints.get(&constraint).copied().unwrap_or_else(|| Box::leak(Box::new(constraint)));
        constraints.insert(constraint);
        Self { text: text.to_owned().leak(), constraint }
    }

    pub fn exactly(version: &Version, pretty_version: &str) -> Self {
        Self::new(pretty_version, Constraint::exactly(version.clone()))
    }

    pub fn any() -> Self {
        Self::new("*", Constraint::any())
    }

    pub fn text(self) -> &'static str {
        self.text
    }

    fn is_self_version(self) -> bool {
        self.text == SELF_VERSION
    }
}

impl PartialEq for Spec {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.constraint, other.constraint)
    }
}

impl Hash for Spec {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::from_ref(self.constraint).hash(state);
    }
}

impl Deref for Spec {
    type Target = Constraint;

    fn deref(&self) -> &Constraint {
        self.constraint
    }
}

impl fmt::Display for Spec {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.text)
    }
}

/// What one package says of another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Link {
    pub target: Name,
    pub spec: Spec,
}

impl Link {
    pub fn parse(target: &str, constraint: &str) -> Result<Self> {
        let spec = Spec::parse(constraint).with_context(|| format!("bad constraint on {target}"))?;
        Ok(Self { target: Name::new(target), spec })
    }

    /// With `self.version` replaced by `own`.
    #[must_use]
    pub fn at(self, own: Spec) -> Self {
        if self.spec.is_self_version() { Self { spec: own, ..self } } else { self }
    }
}

impl fmt::Display for Link {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} {}", self.target, self.spec)
    }
}

/// The links that bear on resolution, each list in the order written.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Links {
    pub requires: Vec<Link>,
    pub conflicts: Vec<Link>,
    pub provides: Vec<Link>,
    pub replaces: Vec<Link>,
}

impl Links {
    pub(crate) const KINDS: [LinkKind; 4] =
        [LinkKind::Require, LinkKind::Conflict, LinkKind::Provide, LinkKind::Replace];

    /// `read` is given each index into [`Self::KINDS`].
    pub(crate) fn read(read: impl Fn(usize) -> Result<Vec<Link>>) -> Result<Self> {
        Ok(Self { requires: read(0)?, conflicts: read(1)?, provides: read(2)?, replaces: read(3)? })
    }

    pub(crate) fn without(mut self, target: Name) -> Self {
        self.lists_mut().into_iter().for_each(|list| list.retain(|link| link.target != target));
        self
    }

    pub fn lists_mut(&mut self) -> [&mut Vec<Link>; 4] {
        [&mut self.requires, &mut self.conflicts, &mut self.provides, &mut self.replaces]
    }

    /// What the package can be required as, besides its own name.
    pub fn stand_ins(&self) -> impl Iterator<Item = &Link> {
        self.provides.iter().chain(&self.replaces)
    }

    /// Whether the package provides or replaces what `link` asks for.
    pub fn offers(&self, link: Link) -> bool {
        self.stand_ins().any(|offer| offer.target == link.target && offer.spec.intersects(&link.spec))
    }

    pub fn requires_self_version(&self) -> bool {
        self.requires.iter().any(|link| link.spec.is_self_version())
    }

    pub(crate) fn has_self_version(&self) -> bool {
        self.requires_self_version()
            || self.conflicts.iter().chain(self.stand_ins()).any(|it| it.spec.is_self_version())
    }

    /// With `self.version` spelled out. An alias requires at its own version, and provides, replaces and
    /// conflicts at both its own and the real one.
    pub(crate) fn at(&self, real: Spec, alias: Option<Spec>) -> Self {
        let at_both = |links: &[Link]| {
            let relative = links.iter().filter(|link| link.spec.is_self_version());
            let at_alias = relative.filter_map(|link| Some(link.at(alias?)));
            links.iter().map(|link| link.at(real)).chain(at_alias).collect()
        };
        Self {
            requires: self.requires.iter().map(|link| link.at(alias.unwrap_or(real))).collect(),
            conflicts: at_both(&self.conflicts),
            provides: at_both(&self.provides),
            replaces: at_both(&self.replaces),
        }
    }
}
