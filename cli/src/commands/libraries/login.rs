//! `login` and `logout`.

use std::io::IsTerminal;

use anyhow::{Context as _, Result};
use php_aot_config::Settings;
use php_aot_library::Registry;
use php_aot_manifest::Project;
use php_aot_support::Reporter;

use crate::commands::Context;

#[derive(clap::Args)]
pub struct RegistryOption {
    /// A Gitea registry's URL, or the name of a repository [default: packagist]
    #[arg(long)]
    registry: Option<String>,
}

impl RegistryOption {
    fn find(&self, context: &Context) -> Result<Registry> {
        Registry::find(self.registry.as_deref(), Project::discover(&context.cwd)?.as_ref(), &context.cwd)
    }
}

#[derive(clap::Args)]
pub struct Login {
    /// The token [default: a line of standard input, which other users cannot see]
    token: Option<String>,
    #[command(flatten)]
    registry: RegistryOption,
    /// Whose token it is; Packagist needs this
    #[arg(short, long, value_name = "NAME")]
    username: Option<String>,
}

impl Login {
    pub fn run(self, context: &Context) -> Result<()> {
        let registry = self.registry.find(context)?;
        let host = registry.host()?;
        let token = self.token.map_or_else(|| read_token(context, &host), Ok)?;
        let file = Settings::User.log_in(&host, registry.login(self.username, &token)?)?;
        context.shell.status("Saved", &format!("the token for {host} in {}", file.display()));
        Ok(())
    }
}

fn read_token(context: &Context, host: &str) -> Result<String> {
    let (input, mut line) = (std::io::stdin(), String::new());
    if input.is_terminal() {
        context.shell.status("Waiting", &format!("for the token for {host}; paste it, and press Enter"));
    }
    input.read_line(&mut line).context("cannot read the token from standard input")?;
    Ok(line)
}

pub fn log_out(context: &Context, registry: &RegistryOption) -> Result<()> {
    let host = registry.find(context)?.host()?;
    match Settings::User.log_out(&host)? {
        Some(file) => {
            context.shell.status("Removed", &format!("the token for {host} from {}", file.display()))
        }
        None => context.shell.warn(&format!("there is no token for {host} to remove")),
    }
    Ok(())
}
