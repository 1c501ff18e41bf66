//! Times a script as a native program, under php and under its JIT.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::{Result, ensure};
use php_aot_manifest::Project;
use php_aot_sources::Selection;
use php_aot_support::{Failure, process};
use php_aot_toolchain::Interpreter;

const WITHOUT_JIT: [&str; 2] = ["opcache.enable_cli=0", "xdebug.mode=off"];

/// OPcache otherwise leaves alone a file that was saved in the last two seconds.
const WITH_JIT: [&str; 6] = [
    "opcache.enable=1",
    "opcache.enable_cli=1",
    "opcache.file_update_protection=0",
    "opcache.jit=tracing",
    "opcache.jit_buffer_size=128M",
    "xdebug.mode=off",
];

/// The scripts directly in `benches/` that have `filter` in their names. Its folders are for their helpers.
pub fn find(project: &Project, filter: &str) -> Result<Vec<PathBuf>> {
    let folder = project.root.join("benches");
    let mut scripts = Selection { project: Some(project), paths: &[], exclude: &[] }.files()?;
    scripts.retain(|script| script.parent() == Some(&folder));
    let hint = "write benches/NAME.php: a script that does the work, and prints its result";
    ensure!(!scripts.is_empty(), Failure::new("the project has no benchmarks").with_hint(hint));
    scripts.retain(|script| name(script).contains(filter));
    ensure!(!scripts.is_empty(), "no benchmark has `{filter}` in its name");
    Ok(scripts)
}

pub fn name(script: &Path) -> String {
    script.file_stem().unwrap_or_default().to_string_lossy().into()
}

/// The median of some figures, and their range.
#[derive(Debug, PartialEq)]
pub struct Spread {
    pub median: f64,
    pub least: f64,
    pub most: f64,
}

impl Spread {
    fn of(figures: impl Iterator<Item = f64>) -> Self {
        let mut sorted: Vec<_> = figures.collect();
        sorted.sort_by(f64::total_cmp);
        let last = sorted.len() - 1;
        Self {
            median: sorted[last / 2].midpoint(sorted[last.div_ceil(2)]),
            least: sorted[0],
            most: sorted[last],
        }
    }
}

pub struct Timing {
    pub engine: &'static str,
    pub seconds: Spread,
    /// Its time over the native program's in the same round.
    pub ratio: Spread,
}

pub struct Bench<'a> {
    project: &'a Project,
    php: Interpreter,
    pub has_jit: bool,
}

impl<'a> Bench<'a> {
    pub fn new(project: &'a Project) -> Result<Self> {
        let php = Interpreter::exactly(project.manifest.runtime.php.as_deref())?;
        let question = "exit(function_exists('opcache_get_status') && !empty(opcache_get_status()['jit']['on']) ? 0 : 1);";
        let has_jit = process::run(php.command(WITH_JIT).args(["-r", question]))?.status.success();
        Ok(Self { project, php, has_jit })
    }

    /// The native program comes first. The engines take turns, so that a busy machine slows them alike.
    pub fn measure(&self, script: &Path, native: &Path, rounds: usize) -> Result<Vec<Timing>> {
        let mut engines =
            vec![("native", Command::new(native)), ("php", self.interpreted(script, &WITHOUT_JIT))];
        engines.extend(self.has_jit.then(|| ("php with JIT", self.interpreted(script, &WITH_JIT))));
        let (mut times, mut expected) = (vec![Vec::new(); engines.len()], None);
        // The first round warms the caches, and is not counted.
        for _ in 0..=rounds {
            for ((engine, command), times) in engines.iter_mut().zip(&mut times) {
                let started = Instant::now();
                let printed = process::read(command.current_dir(&self.project.root))?;
                times.push(started.elapsed().as_secs_f64());
                agree(expected.get_or_insert_with(|| printed.clone()), &printed, engine)?;
            }
        }
        let timings = engines.iter().zip(&times).map(|((engine, _), own)| Timing {
            engine,
            seconds: Spread::of(own[1..].iter().copied()),
            ratio: Spread::of(own.iter().zip(&times[0]).skip(1).map(|(own, native)| own / native)),
        });
        Ok(timings.collect())
    }

    fn interpreted(&self, script: &Path, settings: &[&str]) -> Command {
        let own = settings.iter().map(ToString::to_string);
        let mut command = self.php.command(self.project.manifest.runtime.ini_lines().chain(own));
        command.arg(script);
        command
    }
}

fn agree(expected: &[u8], printed: &[u8], engine: &str) -> Result<(), Failure> {
    if expected == printed {
        return Ok(());
    }
    let shared = expected.iter().zip(printed).take_while(|(left, right)| left == right).count();
    let start = shared.saturating_sub(20);
    let [first, other] =
        [expected, printed].map(|text| String::from_utf8_lossy(&text[start..text.len().min(start + 60)]));
    let message = format!(
        "the results differ: the first native run printed {first:?} where {engine} printed {other:?}"
    );
    Err(Failure::new(message)
        .with_hint("a benchmark has to print the same each time, so no times or random values"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_median_of_an_even_number_is_between_the_middle_two() {
        assert_eq!(
            Spread::of([9.0, 1.0, 2.0, 4.0].into_iter()),
            Spread { median: 3.0, least: 1.0, most: 9.0 }
        );
        assert_eq!(Spread::of([9.0, 1.0, 2.0].into_iter()).median, 2.0);
    }
}
