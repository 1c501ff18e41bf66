//! `audit`.

use std::process::ExitCode;

use anyhow::{Result, bail};
use php_aot_dependencies::{Finding, Session};
use php_aot_repository::{ABANDONED, ADVISORIES, Occasion, Verdict};
use php_aot_support::Failure;
use serde_json::{Value, json};

use super::flags::Selection;
use super::output;
use crate::commands::Context;

#[derive(clap::Args)]
pub struct Audit {
    #[command(flatten)]
    selection: Selection,
    #[arg(short, long, default_value = "table", value_parser = ["table", "plain", "json", "summary"])]
    format: String,
    /// What an abandoned package does to the audit [default: fail]
    #[arg(long, value_parser = ["ignore", "report", "fail"])]
    abandoned: Option<String>,
    /// Pass over the advisories of a severity
    #[arg(long, value_name = "SEVERITY", value_parser = ["low", "medium", "high", "critical"])]
    ignore_severity: Vec<String>,
    /// Go on if a repository cannot be reached
    #[arg(long)]
    ignore_unreachable: bool,
}

impl Audit {
    pub fn run(self, context: &Context) -> Result<ExitCode> {
        let (project, options, shell) = (context.project()?, self.selection.options(), context.shell);
        let mut session = Session::new(&project, &options, shell)?;
        self.abandoned.iter().for_each(|mode| session.policy.set_audit(ABANDONED, mode));
        session.policy.ignore_severities(&self.ignore_severity)?;
        if self.ignore_unreachable {
            session.policy.ignore_unreachable(Occasion::Audit);
        }
        let inventory = self.selection.inventory(&session)?;
        if inventory.is_missing(!self.selection.no_dev) {
            bail!(
                Failure::new("no packages are installed")
                    .with_hint("run `php-aot install`, or pass --locked")
            );
        }
        let audit =
            session.audit(&inventory.packages.iter().collect::<Vec<_>>(), &session.repositories()?)?;

        if self.format == "json" {
            output::json(shell, &as_json(&audit.findings));
        } else {
            audit
                .findings
                .iter()
                .filter(|_| self.format != "summary")
                .for_each(|it| shell.print(as_text(it)));
            let count =
                |is_counted: fn(&str) -> bool| audit.open().filter(|it| is_counted(&it.notice.list)).count();
            let (advisories, abandoned) = (count(|list| list == ADVISORIES), count(|list| list == ABANDONED));
            let (open, ignored) = (audit.open().count(), audit.findings.len() - audit.open().count());
            let flagged = open - advisories - abandoned;
            shell.print(format!(
                "advisories: {advisories}, flagged: {flagged}, abandoned: {abandoned}, ignored: {ignored}"
            ));
        }
        Ok(u8::from(!audit.passes()).into())
    }
}

fn as_text(Finding { package, notice, verdict }: &Finding) -> String {
    let mut text = match notice.list.as_str() {
        ABANDONED => package.abandonment().unwrap_or_default(),
        ADVISORIES => {
            format!("{package}: {}", notice.data["title"].as_str().unwrap_or("a security advisory"))
        }
        list => format!("{package} is on the {list} list"),
    };
    let keys = [
        "advisoryId",
        "id",
        "cve",
        "severity",
        "affectedVersions",
        "constraint",
        "reason",
        "link",
        "url",
        "reportedAt",
    ];
    let facts = keys.into_iter().filter_map(|key| Some((key, notice.data[key].as_str()?)));
    let ignored =
        if let Verdict::Excepted(reason) = verdict { Some(reason.as_deref().unwrap_or("yes")) } else { None };
    text.extend(
        facts
            .chain(ignored.map(|reason| ("ignored", reason)))
            .map(|(key, fact)| format!("\n  {key}: {fact}")),
    );
    text + "\n"
}

/// Composer's shape, in which an empty table is `[]`.
fn as_json(findings: &[Finding]) -> Value {
    let mut report = json!({"advisories": {}, "abandoned": {}, "filter": {}});
    for Finding { package, notice, verdict } in findings {
        let (name, data) = (&package.pretty_name, &notice.data);
        let pick = |keys: &[&str]| keys.iter().map(|key| (*key, data[key].clone())).collect::<Value>();
        let mut entry = pick(&[
            "advisoryId",
            "packageName",
            "affectedVersions",
            "title",
            "cve",
            "link",
            "reportedAt",
            "sources",
            "severity",
        ]);
        let section = match (notice.list.as_str(), verdict) {
            (ADVISORIES, Verdict::Excepted(reason)) => {
                entry["ignoreReason"] = json!(reason);
                "ignored-advisories"
            }
            (ADVISORIES, _) => "advisories",
            (_, Verdict::Excepted(_)) => continue,
            (ABANDONED, _) => {
                report["abandoned"][name] = package.get("abandoned").as_str().into();
                continue;
            }
            (list, _) => {
                entry = pick(&["packageName", "listName", "constraint", "url", "reason", "id", "source"]);
                entry["listName"] = list.into();
                "filter"
            }
        };
        entry["packageName"] = name.as_str().into();
        if let Some(time) = data["reportedAt"].as_str() {
            entry["reportedAt"] = php_aot_package::timestamp(time).into();
        }
        match &mut report[section][name] {
            Value::Array(entries) => entries.push(entry),
            none => *none = json!([entry]),
        }
    }
    php_aot_manifest::php_json::through_arrays(&mut report);
    report
}
