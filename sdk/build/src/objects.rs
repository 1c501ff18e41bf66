//! Generated C++ to objects. Starting the C++ compiler costs as much as a small file does, so neighbouring
//! files share an object.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use anyhow::Result;
use php_aot_compiler::Heat;
use php_aot_support::Failure;
use php_aot_toolchain::{Branches, Bucket, Cache, Key, Mode, Rejected};
use rayon::prelude::*;

use crate::selection::Script;
use crate::units::{Code, Native, OUR_FAULT, Unit};
use crate::{Context, Stage};

/// How much C++ goes into one object. A project's own files change often, and dependencies seldom.
const OWN_GROUP_BYTES: usize = 60_000;
const DEPENDENCY_GROUP_BYTES: usize = 300_000;

/// About one file in this many starts a group whatever came before it, so that an edit which moves one
/// boundary does not move all that follow.
const FIXED_BOUNDARY_ODDS: u32 = 16;

struct Member<'a> {
    script: &'a Script,
    native: &'a Native,
    code: &'a Code,
}

struct Job<'a> {
    members: Vec<Member<'a>>,
    mode: Mode,
    /// The C++ compiler's profile.
    counts: Option<Vec<u8>>,
    is_counted: bool,
}

impl<'a> Job<'a> {
    fn new(context: &Context, members: Vec<Member<'a>>) -> Result<Self> {
        let heat = members[0].code.heat;
        let is_cold = heat == Heat::Cold;
        let mode =
            Mode { optimize: context.mode.optimize && !is_cold, hurries: heat == Heat::Warm, ..context.mode };
        let mut job = Self {
            members,
            mode,
            counts: None,
            is_counted: !is_cold && matches!(context.stage, Stage::Counting(_)),
        };
        if let (false, Stage::Final(Some(profile))) = (is_cold, context.stage) {
            job.counts = profile.branches(&Key::of(job.texts()))?;
        }
        Ok(job)
    }

    fn texts(&self) -> Vec<&'a Key> {
        self.members.iter().map(|member| &member.code.text).collect()
    }

    fn branches(&self) -> Branches<'_> {
        self.counts
            .as_deref()
            .map_or(if self.is_counted { Branches::Counted } else { Branches::Unknown }, Branches::Known)
    }

    fn name(&self) -> String {
        let first = &self.members[0].script.name;
        if self.members.len() == 1 {
            first.clone()
        } else {
            format!("{first} and {} more", self.members.len() - 1)
        }
    }

    /// In proportion to the time that it takes.
    fn weight(&self) -> usize {
        let size: usize = self.members.iter().map(|member| member.code.size).sum();
        match self.mode {
            Mode { optimize: false, .. } => size,
            Mode { hurries: true, .. } => 4 * size,
            _ => 6 * size,
        }
    }
}

pub(crate) fn compile(context: &Context, units: &[Unit]) -> Result<Vec<PathBuf>> {
    let toolchain = &context.toolchain;
    let jobs: Vec<_> =
        group(units).into_iter().map(|members| Job::new(context, members)).collect::<Result<_>>()?;
    let mut prelude_keys = HashMap::new();
    let mut object_of = |job: &Job| {
        let prelude = &*prelude_keys.entry(job.mode).or_insert_with(|| toolchain.prelude_key(job.mode));
        toolchain
            .cache
            .path(Bucket::Objects, &Key::of((prelude, job.texts(), job.branches())))
            .with_extension("o")
    };
    let objects: Vec<_> = jobs.iter().map(&mut object_of).collect();
    let mut missing: Vec<_> = jobs.iter().zip(&objects).filter(|(_, object)| !object.exists()).collect();
    if missing.is_empty() {
        return Ok(objects);
    }

    let program = context.output.file_name().unwrap_or_default().to_string_lossy();
    let owners: BTreeSet<_> =
        missing.iter().map(|(job, _)| job.members[0].script.package.as_deref()).collect();
    for owner in owners.iter().flatten().chain(owners.contains(&None).then_some(&&*program)) {
        context.reporter.status("Compiling", owner);
    }
    let progress = context.reporter.progress("Building", missing.len() as u64);
    // With the largest first, no core is left alone with one at the end.
    missing.sort_by_key(|(job, _)| std::cmp::Reverse(job.weight()));
    missing.into_iter().par_bridge().try_for_each(|(job, object)| {
        let make = |made: &Path| toolchain.compile(job.mode, &job.texts(), job.branches(), made);
        let compiled = context.timings.objects.time(job.name(), || Cache::ensure(object, make));
        progress.advance(&job.members[0].script.name);
        compiled.map_err(|error| {
            error.downcast().map_or_else(|other| other, |said| blame(&said, &job.members).into())
        })
    })?;
    Ok(objects)
}

/// A group never spans packages, so that projects with the same dependency share its objects.
fn group<'a>(units: &'a [Unit]) -> Vec<Vec<Member<'a>>> {
    let natives = units.iter().filter_map(|unit| Some((unit.script, unit.native()?)));
    let mut members: Vec<_> = natives
        .flat_map(|(script, native)| native.cpp.iter().map(move |code| Member { script, native, code }))
        .collect();
    members.sort_by_key(|member| member.code.heat);
    let mut groups: Vec<Vec<Member>> = Vec::new();
    let mut size = 0;
    for member in members {
        let Member { script, code, .. } = member;
        let limit = if script.package.is_some() { DEPENDENCY_GROUP_BYTES } else { OWN_GROUP_BYTES };
        size += code.size;
        let may_join = size <= limit && !Key::of(&script.name).is_one_in(FIXED_BOUNDARY_ODDS);
        let is_alike =
            |other: &Member| (&other.script.package, other.code.heat) == (&script.package, code.heat);
        match groups.last_mut() {
            Some(last) if may_join && is_alike(&last[0]) => last.push(member),
            _ => {
                groups.push(vec![member]);
                size = code.size;
            }
        }
    }
    groups
}

/// Thanks to `#line`, the C++ compiler's messages name PHP files and lines.
fn blame(said: &Rejected, group: &[Member]) -> Failure {
    let place_in = |message: &str, Member { script, native, .. }: &Member| {
        let (_, after) = message.split_once(&format!("{}:", script.name))?;
        let line: u32 = after.split([':', ',']).next()?.parse().ok()?;
        let around =
            native.functions.iter().filter(|function| (function.line..=function.end_line).contains(&line));
        let innermost =
            around.min_by_key(|function| (function.end_line - function.line, u32::MAX - function.line))?;
        Some(format!("`{}` ({}:{line})", innermost.name, script.name))
    };
    let place = said.0.lines().find_map(|message| group.iter().find_map(|member| place_in(message, member)));
    let place = place
        .unwrap_or_else(|| group.iter().map(|it| it.script.name.as_str()).collect::<Vec<_>>().join(", "));
    Failure::new(format!("the C++ compiler rejects the code that was generated for {place}\n{said}"))
        .with_hint(OUR_FAULT)
        .with_hint("`--emit cpp` writes that code to a file")
}
