//! Generated C++ to objects. Starting the C++ compiler costs as much as a small file does, so neighbouring
//! files share an object.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::Result;
use php_aot_support::Failure;
use php_aot_toolchain::{Bucket, Cache, Key, Rejected};
use rayon::prelude::*;

use crate::Context;
use crate::selection::Script;
use crate::units::{Native, OUR_FAULT, Unit};

/// How much C++ goes into one object. A project's own files change often, and dependencies seldom.
const OWN_GROUP_BYTES: usize = 60_000;
const DEPENDENCY_GROUP_BYTES: usize = 300_000;

/// About one file in this many starts a group whatever came before it, so that an edit which moves one
/// boundary does not move all that follow.
const FIXED_BOUNDARY_ODDS: u32 = 16;

type Member<'a> = (&'a Script, &'a Native);

pub(crate) fn compile(context: &Context, units: &[Unit]) -> Result<Vec<PathBuf>> {
    let (toolchain, mode) = (&context.toolchain, context.request.mode);
    let prelude_key = toolchain.prelude_key(mode);
    let groups = group(units);
    let object_of = |group: &Vec<Member>| {
        toolchain.cache.path(Bucket::Objects, &Key::of((&prelude_key, texts(group)))).with_extension("o")
    };
    let objects: Vec<_> = groups.iter().map(object_of).collect();
    let mut missing: Vec<_> = groups.iter().zip(&objects).filter(|(_, object)| !object.exists()).collect();
    if missing.is_empty() {
        return Ok(objects);
    }

    let prelude = toolchain.prelude(mode)?;
    let program = context.request.output.file_name().unwrap_or_default().to_string_lossy();
    let owners: BTreeSet<_> = missing.iter().map(|(group, _)| group[0].0.package.as_deref()).collect();
    for owner in owners.iter().flatten().chain(owners.contains(&None).then_some(&&*program)) {
        context.reporter.status("Compiling", owner);
    }
    let progress = context.reporter.progress("Building", missing.len() as u64);
    // With the largest first, no core is left alone with one at the end.
    missing.sort_by_key(|(group, _)| std::cmp::Reverse(group.iter().map(|it| it.1.cpp_size).sum::<usize>()));
    missing.into_iter().par_bridge().try_for_each(|(group, object)| {
        let compiled = Cache::ensure(object, |made| toolchain.compile(mode, &prelude, &texts(group), made));
        progress.advance(&group[0].0.name);
        compiled
            .map_err(|error| error.downcast().map_or_else(|other| other, |said| blame(&said, group).into()))
    })?;
    Ok(objects)
}

fn texts<'a>(group: &[Member<'a>]) -> Vec<&'a Key> {
    group.iter().map(|(_, native)| &native.cpp).collect()
}

/// A group never spans packages, so that projects with the same dependency share its objects.
fn group<'a>(units: &'a [Unit]) -> Vec<Vec<Member<'a>>> {
    let mut groups: Vec<Vec<Member>> = Vec::new();
    let mut size = 0;
    for (script, native) in units.iter().filter_map(|unit| Some((unit.script, unit.native()?))) {
        let limit = if script.package.is_some() { DEPENDENCY_GROUP_BYTES } else { OWN_GROUP_BYTES };
        size += native.cpp_size;
        let may_join = size <= limit && !Key::of(&script.name).is_one_in(FIXED_BOUNDARY_ODDS);
        match groups.last_mut() {
            Some(last) if may_join && last[0].0.package == script.package => last.push((script, native)),
            _ => {
                groups.push(vec![(script, native)]);
                size = native.cpp_size;
            }
        }
    }
    groups
}

/// Thanks to `#line`, the C++ compiler's messages name PHP files and lines.
fn blame(said: &Rejected, group: &[Member]) -> Failure {
    let place_in = |message: &str, (script, native): &Member| {
        let (_, after) = message.split_once(&format!("{}:", script.name))?;
        let line: u32 = after.split([':', ',']).next()?.parse().ok()?;
        let around =
            native.functions.iter().filter(|function| (function.line..=function.end_line).contains(&line));
        let innermost =
            around.min_by_key(|function| (function.end_line - function.line, u32::MAX - function.line))?;
        Some(format!("`{}` ({}:{line})", innermost.name, script.name))
    };
    let place = said.0.lines().find_map(|message| group.iter().find_map(|member| place_in(message, member)));
    let place =
        place.unwrap_or_else(|| group.iter().map(|it| it.0.name.as_str()).collect::<Vec<_>>().join(", "));
    Failure::new(format!("the C++ compiler rejects the code that was generated for {place}\n{said}"))
        .with_hint(OUR_FAULT)
        .with_hint("`--emit cpp` writes that code to a file")
}
