use std::num::NonZeroUsize;
use std::time::Instant;

use anyhow::{Context as _, Result};
use php_aot_bench::{Bench, Spread, Timing};
use php_aot_build::Request;
use php_aot_support::Reporter;

use crate::commands::Context;
use crate::commands::programs::{ProgramOptions, build_and_tell};

#[derive(clap::Args)]
pub struct Arguments {
    /// Run only the benchmarks that have this in their names
    filter: Option<String>,
    /// How many times to time each
    #[arg(long, value_name = "N", default_value = "5")]
    runs: NonZeroUsize,
}

impl Arguments {
    pub fn run(self, context: &Context) -> Result<()> {
        let project = context.project()?;
        let scripts = php_aot_bench::find(&project, self.filter.as_deref().unwrap_or_default())?;
        php_aot_dependencies::install_missing(&project, context.shell)?;
        let bench = Bench::new(&project)?;
        if !bench.has_jit {
            context.shell.warn("this php has no JIT, which comes with OPcache, so that is left out");
        }
        for script in scripts {
            let name = php_aot_bench::name(&script);
            let output = project.target_dir().join("benches").join(&name);
            let request = ProgramOptions::default().request(context, Some(&project), script, output);
            let request = Request { optimize: true, ..request };
            build_and_tell(context, &request, "release", Instant::now())?;
            context.shell.status("Measuring", &name);
            let timings = bench.measure(&request.entry, &request.output, self.runs.get());
            context
                .shell
                .print(table(&name, &timings.with_context(|| format!("the benchmark {name} failed"))?));
        }
        Ok(())
    }
}

fn table(name: &str, timings: &[Timing]) -> String {
    let mut table = String::from(name);
    for (index, Timing { engine, seconds, ratio }) in timings.iter().enumerate() {
        let Spread { median, least, most } = seconds;
        table += &format!("\n  {engine:12} {median:8.3} s ({least:.3} to {most:.3})");
        if index > 0 {
            let Spread { median, least, most } = ratio;
            table += &format!("  {median:.2} times as long ({least:.2} to {most:.2})");
        }
    }
    table
}
