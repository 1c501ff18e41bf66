//! `search`.

use anyhow::Result;
use php_aot_dependencies::{Options, Session};
use php_aot_repository::{SearchHit, SearchMode};
use serde_json::json;

use super::output::{self, Format};
use crate::commands::Context;

#[derive(clap::Args)]
pub struct Search {
    #[arg(required = true)]
    words: Vec<String>,
    /// Look in the packages' names only
    #[arg(short = 'N', long, conflicts_with = "only_vendor")]
    only_name: bool,
    /// Look for vendors
    #[arg(short = 'O', long)]
    only_vendor: bool,
    /// Only packages of this type
    #[arg(short = 't', long = "type", value_name = "TYPE")]
    kind: Option<String>,
    #[arg(short, long, default_value = "text")]
    format: Format,
}

impl Search {
    pub fn run(self, context: &Context) -> Result<()> {
        let (project, options) = (context.project_or_blank()?, Options::default());
        let session = Session::new(&project, &options, context.shell)?;
        let mode = match (self.only_name, self.only_vendor) {
            (true, _) => SearchMode::Names,
            (_, true) => SearchMode::Vendors,
            _ => SearchMode::Everything,
        };
        let hits = session.repositories()?.search(&self.words.join(" "), mode, self.kind.as_deref())?;
        let row = |hit: &SearchHit| {
            let is_abandoned = hit.more.get("abandoned").is_some_and(|flag| flag != false);
            let mark = if is_abandoned { "(abandoned) " } else { "" };
            vec![hit.name.clone(), format!("{mark}{}", hit.description.as_deref().unwrap_or_default())]
        };
        match self.format {
            Format::Text => output::table(context.shell, &hits.iter().map(row).collect::<Vec<_>>()),
            Format::Json => output::json(context.shell, &json!(hits)),
        }
        Ok(())
    }
}
