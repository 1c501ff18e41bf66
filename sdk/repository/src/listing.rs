//! A metadata file of a Composer repository.
//!
//! Of the thousands of releases that an update looks at, it locks a hundred. So one pass notes where each
//! member is in the text, and a value is decoded only when it is asked for.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result};
use foldhash::HashMap;
use php_aot_manifest::Object;
use php_aot_package::{Package, branch_alias};
use php_aot_versions::Version;
use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::release::{Details, ListedLinks, read_table};
use crate::remote::Additions;
use crate::{Link, Name, Release};

/// In a minified file, each release lists only what differs from the one before, and this removes a key.
const UNSET: &str = "\"__unset\"";

pub(crate) struct Listing {
    /// The names that the file has a list for, even an empty one.
    pub names: Vec<Name>,
    pub releases: Vec<Arc<Release>>,
    /// The top-level keys other than `packages`.
    pub rest: Object,
}

/// A JSON value's place in a file.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Span {
    start: u32,
    end: u32,
}

pub(crate) struct File {
    text: String,
    /// The keys and values of all its releases, in order.
    members: Vec<(Span, Span)>,
    additions: Arc<OnceLock<Additions>>,
}

impl Listing {
    pub fn parse(bytes: Vec<u8>, additions: &Arc<OnceLock<Additions>>) -> Result<Self> {
        let text = String::from_utf8(bytes)?;
        let mut outline = Outline { origin: text.as_ptr().addr(), ..Outline::default() };
        let mut json = serde_json::Deserializer::from_str(&text);
        Level(&mut outline, Depth::File).deserialize(&mut json)?;
        json.end()?;
        let Outline { members, rows, names, rest, .. } = outline;
        let file = Arc::new(File { text, members, additions: additions.clone() });
        let is_minified = rest.get("minified").is_some_and(|format| format == "composer/2.0");
        let mut releases = Vec::with_capacity(rows.len());
        for rows in rows.chunk_by(|a, b| is_minified && a.list == b.list) {
            let mut state = State::default();
            for row in rows {
                file.members[row.members.start as usize..row.members.end as usize].iter().for_each(
                    |&(key, value)| state.set(file.raw(key), Some(value).filter(|it| file.raw(*it) != UNSET)),
                );
                let members = rows[0].members.start..row.members.end;
                releases.push(Arc::new(state.release(&file, names[row.list], members)?));
            }
        }
        Ok(Self { names, releases, rest })
    }
}

impl File {
    fn raw(&self, span: Span) -> &str {
        &self.text[span.start as usize..span.end as usize]
    }

    fn value(&self, span: Option<Span>) -> Value {
        span.and_then(|span| serde_json::from_str(self.raw(span)).ok()).unwrap_or_default()
    }

    /// A string, or the digits of a number.
    fn string(&self, span: Span) -> Cow<'_, str> {
        let raw = self.raw(span);
        match raw.contains('\\').then(|| serde_json::from_str(raw).ok()).flatten() {
            Some(unescaped) => Cow::Owned(unescaped),
            None => raw.trim_matches('"').into(),
        }
    }

    pub fn links(&self, table: Span) -> Result<Vec<Link>> {
        match serde_json::from_str::<indexmap::IndexMap<&str, &str>>(self.raw(table)) {
            Ok(plain) => {
                plain.into_iter().map(|(target, constraint)| Link::parse(target, constraint)).collect()
            }
            Err(_) => read_table(&self.value(Some(table))),
        }
    }

    pub fn package(&self, name: Name, members: Range<u32>) -> Result<Package> {
        let members = &self.members[members.start as usize..members.end as usize];
        let latest: HashMap<&str, _> = members.iter().map(|member| (self.raw(member.0), *member)).collect();
        let set = latest.into_values().filter(|(_, value)| self.raw(*value) != UNSET);
        let mut data: Object =
            set.map(|(key, value)| (self.string(key).into(), self.value(Some(value)))).collect();
        data.entry("name").or_insert(name.as_str().into());
        for kind in ["require", "require-dev", "conflict", "provide", "replace"] {
            // Composer drops a link to the package itself.
            let table = data.get_mut(kind).and_then(Value::as_object_mut);
            table.into_iter().for_each(|table| table.retain(|target, _| !target.eq_ignore_ascii_case(&name)));
        }
        if let Some(additions) = self.additions.get() {
            additions.apply(&mut data);
        }
        Package::from_object(data)
    }
}

/// The members of a release that resolution needs.
#[derive(Default)]
struct State {
    name: Option<Span>,
    version: Option<Span>,
    normal_version: Option<Span>,
    extra: Option<Span>,
    default_branch: Option<Span>,
    abandoned: Option<Span>,
    tables: [Option<Span>; 4],
    read_name: Option<Name>,
    links: Option<Arc<ListedLinks>>,
}

impl State {
    fn set(&mut self, quoted_key: &str, value: Option<Span>) {
        let slot = match &quoted_key[1..quoted_key.len() - 1] {
            "name" => {
                self.read_name = None;
                &mut self.name
            }
            "version" => &mut self.version,
            "version_normalized" => &mut self.normal_version,
            "extra" => &mut self.extra,
            "default-branch" => &mut self.default_branch,
            "abandoned" => &mut self.abandoned,
            "require" => &mut self.tables[0],
            "conflict" => &mut self.tables[1],
            "provide" => &mut self.tables[2],
            "replace" => &mut self.tables[3],
            _ => return,
        };
        *slot = value;
    }

    fn release(&mut self, file: &Arc<File>, listed_as: Name, members: Range<u32>) -> Result<Release> {
        let name = *self
            .read_name
            .get_or_insert_with(|| self.name.map_or(listed_as, |it| Name::new(&file.string(it))));
        let pretty_version =
            file.string(self.version.with_context(|| format!("a release of {name} has no version"))?);
        let version = match self.normal_version.map(|normal| Version::normal(file.string(normal))) {
            Some(version) if !version.is_default_branch() => version,
            _ => Version::parse(&pretty_version).with_context(|| format!("cannot read {name}"))?,
        };
        let alias = version.is_dev().then(|| {
            branch_alias(&pretty_version, &file.value(self.extra), file.value(self.default_branch) == true)
        });
        self.links.take_if(|links| links.tables != self.tables);
        let links = self
            .links
            .get_or_insert_with(|| Arc::new(ListedLinks { tables: self.tables, read: OnceLock::new() }));
        Ok(Release {
            name,
            version,
            pretty_version: pretty_version.into(),
            branch_alias: alias.flatten().map(Box::new),
            is_abandoned: self.abandoned.is_some_and(|it| !matches!(file.raw(it), "false" | "null" | "\"\"")),
            position: 0,
            details: Details::Listed { file: file.clone(), members, links: links.clone() },
        })
    }
}

#[derive(Default)]
struct Outline {
    /// The address of the text.
    origin: usize,
    members: Vec<(Span, Span)>,
    rows: Vec<Row>,
    names: Vec<Name>,
    rest: Object,
}

struct Row {
    /// An index into `names`.
    list: usize,
    members: Range<u32>,
}

impl Outline {
    fn span(&self, value: &RawValue) -> Span {
        let start = value.get().as_ptr().addr() - self.origin;
        Span { start: start as u32, end: (start + value.get().len()) as u32 }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Depth {
    File,
    Packages,
    /// A list of releases, or an object with their versions as keys.
    Versions,
    Release,
}

/// Reads the value at one depth of `{"packages": {NAME: [RELEASE, ...]}}` into the outline.
struct Level<'a>(&'a mut Outline, Depth);

impl<'de> DeserializeSeed<'de> for Level<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Level<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Composer's package metadata")
    }

    fn visit_unit<E: Error>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        // PHP writes an empty object as a list, so at other depths there are no items.
        while self.1 == Depth::Versions && items.next_element_seed(Level(self.0, Depth::Release))?.is_some() {
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<(), A::Error> {
        let Self(outline, depth) = self;
        if depth == Depth::Release {
            let start = outline.members.len() as u32;
            while let Some((key, value)) = members.next_entry::<&RawValue, &RawValue>()? {
                outline.members.push((outline.span(key), outline.span(value)));
            }
            outline
                .rows
                .push(Row { list: outline.names.len() - 1, members: start..outline.members.len() as u32 });
            return Ok(());
        }
        while let Some(key) = members.next_key::<String>()? {
            match depth {
                Depth::File if key == "packages" => {
                    members.next_value_seed(Level(outline, Depth::Packages))?
                }
                Depth::File => drop(outline.rest.insert(key, members.next_value()?)),
                Depth::Packages => {
                    outline.names.push(Name::new(&key));
                    members.next_value_seed(Level(outline, Depth::Versions))?;
                }
                _ => members.next_value_seed(Level(outline, Depth::Release))?,
            }
        }
        Ok(())
    }
}
