//! Runs a program in order to build it better.
//!
//! A first build, unoptimised, reports types, branches and generated code. A second one is optimised with those, and
//! counts its branches for the C++ compiler. So each run is made twice.

mod profile;

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context as _, Result};
use php_aot_compiler::Point;
use php_aot_support::{Failure, Reporter, process};

use self::profile::FileProfile;
pub use self::profile::{OPENING_TAG, Profile};
use crate::{Request, Stage};

/// Longer code is more likely a cache of data than worth compiling.
const LONGEST_GENERATED: usize = 1 << 20;

/// Writes the request's profile.
pub fn train(request: &Request, runs: &[Vec<OsString>], reporter: &dyn Reporter) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let [observed, counted] = ["observed", "counted"].map(|name| scratch.path().join(name));
    let program = scratch.path().join("program").join(request.output.file_name().unwrap_or_default());

    fs_err::create_dir(&observed)?;
    let names = crate::run(request, Stage::Observing(&observed), &program, reporter)?.names;
    run_all(runs, reporter, || Command::new(&program))?;
    let mut profile = read_observed(&observed, &names)?;

    fs_err::create_dir(&counted)?;
    crate::run(request, Stage::Counting(&profile), &program, reporter)?;
    run_all(runs, reporter, || {
        let mut command = Command::new(&program);
        // The paths that the objects were compiled in are left out whole.
        command.env("GCOV_PREFIX", &counted).env("GCOV_PREFIX_STRIP", "999").stdout(Stdio::null());
        command
    })?;
    for file in fs_err::read_dir(&counted)? {
        let path = file?.path();
        profile.add_branches(
            path.file_stem().unwrap_or_default().to_string_lossy().into(),
            &fs_err::read(&path)?,
        );
    }
    profile.save(&request.profile)?;
    reporter.status("Wrote", &request.profile.display().to_string());
    Ok(())
}

/// A run that fails still shows what is hot, unless a signal ends it before it can tell.
fn run_all(runs: &[Vec<OsString>], reporter: &dyn Reporter, program: impl Fn() -> Command) -> Result<()> {
    for arguments in runs {
        reporter.status("Training", &format!("with {arguments:?}"));
        let mut command = program();
        let status = command.args(arguments).status().with_context(|| process::cannot_run(&command))?;
        if status.code().is_none() {
            let failure = Failure::new(format!("the training run was stopped ({status})"));
            return Err(failure
                .with_hint("the program has to end by itself; the profile is as it was")
                .into());
        }
    }
    Ok(())
}

/// Reads what `runtime-cpp/src/host/training.cpp` has left. `names` are those of the files, by their keys.
fn read_observed(folder: &Path, names: &HashMap<u64, String>) -> Result<Profile> {
    let mut profile = Profile::default();
    for file in fs_err::read_dir(folder)? {
        let path = file?.path();
        let Ok(text) = String::from_utf8(fs_err::read(&path)?) else { continue };
        match path.file_stem().and_then(|kind| kind.to_str()) {
            Some("observations") => {
                let added = text.lines().try_for_each(|line| add_observation(&mut profile, line, names));
                added.context("the training run's report is cut short; check the free disk space")?;
            }
            // The offset of the data after it would be another in compiled code.
            _ if text.len() > LONGEST_GENERATED || text.to_ascii_lowercase().contains("__halt_compiler") => {}
            Some("evaluated") => _ = profile.evaluated.insert(text),
            _ => _ = profile.included.insert(text),
        }
    }
    Ok(profile)
}

fn add_observation(profile: &mut Profile, line: &str, names: &HashMap<u64, String>) -> Option<()> {
    let numbers: Vec<u64> = line.split(' ').map(|number| number.parse().ok()).collect::<Option<_>>()?;
    let [key, function, point, tags, count] = numbers.try_into().ok()?;
    let file = profile
        .files
        .entry(names.get(&key)?.clone())
        .or_insert(FileProfile { key, functions: Default::default() });
    file.functions.entry(function as usize).or_default().add(Point(point as usize), tags as u32, count);
    Some(())
}
