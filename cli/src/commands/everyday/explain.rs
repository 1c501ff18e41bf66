use std::path::PathBuf;

use anyhow::Result;
use php_aot_build::{Form, Request};

use crate::commands::Context;
use crate::commands::programs::{Program, ProgramOptions};

#[derive(clap::Args)]
pub struct Arguments {
    /// A function or `Class::method`, with as much of its namespace as tells it apart; or `{main}`
    function: String,
    /// The entry script, or a library's file [default: the project's program]
    file: Option<PathBuf>,
    /// Choose among the project's programs
    #[arg(long, value_name = "NAME", conflicts_with = "file")]
    bin: Option<String>,
    /// What to print: text, or the control-flow graph for Graphviz
    #[arg(long, value_name = "FORM", default_value = "text")]
    emit: Emitted,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Emitted {
    Text,
    Dot,
}

impl Arguments {
    pub fn run(self, context: &Context) -> Result<()> {
        let options = ProgramOptions::choosing(self.file, self.bin);
        let Program { project, entry, name } = options.find(context)?;
        let folder =
            project.as_ref().map_or_else(|| context.cwd.join("target"), |project| project.target_dir());
        let request = options.request(context, project.as_ref(), entry, folder.join("release").join(name));
        let form = match self.emit {
            Emitted::Text => Form::Text,
            Emitted::Dot => Form::Dot,
        };
        let request = Request { optimize: true, ..request };
        context
            .shell
            .print(php_aot_build::explain(&request, &self.function, form, context.shell)?.trim_end());
        Ok(())
    }
}
