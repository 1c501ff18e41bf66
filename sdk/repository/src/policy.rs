//! `config.policy`, and the older `config.audit`: which notices block a package or fail an audit.

use anyhow::{Context, Result, bail};
use indexmap::IndexMap;
use php_aot_manifest::Config;
use php_aot_package::matches_pattern;
use php_aot_support::{Failure, switch, variable};
use php_aot_versions::{Constraint, Version};
use serde_json::{Value, json};

use crate::{ABANDONED, ADVISORIES, Notice};

const MALWARE: &str = "malware";
const UNREACHABLE: &str = "ignore-unreachable";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Occasion {
    Update,
    /// Also a version that an update leaves as it is locked.
    Install,
    Audit,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The notice does not concern this version, or its list is off.
    Clear,
    /// The project has made an exception, perhaps with a reason.
    Excepted(Option<String>),
    /// An audit shows it, and passes.
    Reported,
    Refused,
}

#[derive(Clone, Default)]
pub struct Policy {
    lists: IndexMap<String, Rules>,
    /// The occasions on which a repository may be out of reach.
    lenient: Vec<Occasion>,
}

#[derive(Clone)]
struct Rules {
    blocks_update: bool,
    blocks_install: bool,
    /// `ignore`, `report` or `fail`.
    audit: String,
    exceptions: Vec<Exception>,
    has_sources: bool,
}

#[derive(Clone)]
struct Exception {
    /// The key that it stands under: `ignore`, `ignore-id`, `ignore-severity` or `ignore-source`.
    key: &'static str,
    subject: String,
    versions: Constraint,
    reason: Option<String>,
    on_block: bool,
    on_audit: bool,
}

impl Policy {
    pub fn of(config: &Config) -> Result<Self> {
        let (policy, audit) = (config.get("policy"), config.get("audit"));
        if policy == false || variable("COMPOSER_POLICY").is_some_and(|value| value == "0") {
            return Ok(Self::default());
        }
        let mut settings = json!({
            ADVISORIES: {"block": audit["block-insecure"], "ignore": audit["ignore"], "ignore-severity": audit["ignore-severity"]},
            ABANDONED: {"block": audit["block-abandoned"], "audit": audit["abandoned"], "ignore": audit["ignore-abandoned"]},
            MALWARE: true,
        });
        for (list, value) in policy.as_object().into_iter().flatten().filter(|(key, _)| *key != UNREACHABLE) {
            settings[list] = value.clone();
        }
        let lists = settings.as_object().into_iter().flatten().filter(|(_, rules)| **rules != false);
        let read = |(list, rules): (&String, _)| {
            Ok((
                list.clone(),
                Rules::read(list, rules).with_context(|| format!("bad `config.policy.{list}`"))?,
            ))
        };
        let occasions =
            [("update", Occasion::Update), ("install", Occasion::Install), ("audit", Occasion::Audit)];
        let is_lenient = |name: &str| match &policy[UNREACHABLE] {
            Value::Array(names) => names.contains(&name.into()),
            Value::Bool(all) => *all,
            _ => (name == "audit") == (audit[UNREACHABLE] == true),
        };
        let lenient = occasions.into_iter().filter(|(name, _)| is_lenient(name)).map(|(_, it)| it).collect();
        let policy = Self { lists: lists.map(read).collect::<Result<_>>()?, lenient };
        let is_off = switch("COMPOSER_NO_BLOCKING") || switch("COMPOSER_NO_SECURITY_BLOCKING");
        Ok(if is_off { policy.without_blocking() } else { policy })
    }

    #[must_use]
    pub fn without_blocking(mut self) -> Self {
        self.lists
            .values_mut()
            .for_each(|rules| (rules.blocks_update, rules.blocks_install) = (false, false));
        self
    }

    #[must_use]
    pub fn without_advisories(mut self) -> Self {
        self.lists.retain(|list, _| list != ADVISORIES && list != ABANDONED);
        self
    }

    /// Makes an audit `ignore`, `report` or `fail` on a list.
    pub fn set_audit(&mut self, list: &str, mode: &str) {
        self.lists.get_mut(list).into_iter().for_each(|rules| rules.audit = mode.into());
    }

    pub fn ignore_severities(&mut self, severities: &[String]) -> Result<()> {
        let exceptions = Exception::read_all("ignore-severity", &json!(severities))?;
        self.lists
            .get_mut(ADVISORIES)
            .into_iter()
            .zip([exceptions])
            .for_each(|(rules, new)| rules.exceptions.extend(new));
        Ok(())
    }

    pub fn ignore_unreachable(&mut self, occasion: Occasion) {
        self.lenient.push(occasion);
    }

    pub(crate) fn ignores_unreachable(&self, occasion: Occasion) -> bool {
        self.lenient.contains(&occasion)
    }

    /// The lists to ask repositories for. An update may keep locked versions, so it has an install's too.
    pub(crate) fn lists_for(&self, occasion: Occasion) -> Result<Vec<&str>> {
        let matters =
            |rules: &Rules| rules.apply(occasion) || (occasion == Occasion::Update && rules.blocks_install);
        let lists = || self.lists.iter().filter(|(list, rules)| *list != ABANDONED && matters(rules));
        if let Some((list, _)) = lists().find(|(_, rules)| rules.has_sources) {
            bail!(
                Failure::new(format!("php-aot cannot ask the `sources` of `config.policy.{list}`"))
                    .with_hint(
                        "use Composer for this command, or go on without the list by passing --no-blocking"
                    )
            );
        }
        Ok(lists().map(|(list, _)| list.as_str()).collect())
    }

    /// Whether an exception needs more of an advisory than its ID.
    pub(crate) fn needs_full_advisories(&self) -> bool {
        let mut exceptions = self.lists.get(ADVISORIES).into_iter().flat_map(|rules| &rules.exceptions);
        exceptions.any(|it| it.on_block && !it.subject.contains('/') && !it.subject.starts_with("PKSA-"))
    }

    pub fn judge(&self, notice: &Notice, version: &Version, occasion: Occasion) -> Verdict {
        let Some(rules) = self.lists.get(&notice.list).filter(|rules| rules.apply(occasion)) else {
            return Verdict::Clear;
        };
        // A branch moves, so its version does not tell whether it has the fix.
        let is_branch = notice.list == ADVISORIES && version.is_dev() && occasion != Occasion::Audit;
        if is_branch || !notice.affected.matches(version) {
            return Verdict::Clear;
        }
        match rules.exceptions.iter().find(|exception| exception.covers(notice, version, occasion)) {
            Some(exception) => Verdict::Excepted(exception.reason.clone()),
            None if occasion == Occasion::Audit && rules.audit != "fail" => Verdict::Reported,
            None => Verdict::Refused,
        }
    }
}

impl Rules {
    fn read(list: &str, settings: &Value) -> Result<Self> {
        let mut variables = vec![format!("COMPOSER_POLICY_{}_BLOCK", list.to_uppercase())];
        let mut audit = settings["audit"].as_str().map(String::from);
        if list == ABANDONED {
            variables.push("COMPOSER_SECURITY_BLOCKING_ABANDONED".into());
            audit = variable("COMPOSER_AUDIT_ABANDONED").or(audit);
        }
        let audit = audit.unwrap_or("fail".into());
        if !["ignore", "report", "fail"].contains(&audit.as_str()) {
            bail!("`audit` is `{audit}`, and not ignore, report or fail");
        }
        let forced =
            variables.iter().find_map(|name| variable(name)).map(|it| !["0", "false", "off"].contains(&&*it));
        let blocks = forced.or(settings["block"].as_bool()).unwrap_or(list != ABANDONED);
        let scope =
            if list == MALWARE { settings["block-scope"].as_str().unwrap_or("all") } else { "update" };
        let mut exceptions = Vec::new();
        for key in ["ignore", "ignore-id", "ignore-severity", "ignore-source"] {
            exceptions.extend(Exception::read_all(key, &settings[key])?);
        }
        Ok(Self {
            blocks_update: blocks && scope != "install",
            blocks_install: blocks && scope != "update",
            audit,
            exceptions,
            has_sources: settings["sources"][0].is_object(),
        })
    }

    fn apply(&self, occasion: Occasion) -> bool {
        match occasion {
            Occasion::Update => self.blocks_update,
            Occasion::Install => self.blocks_install,
            Occasion::Audit => self.audit != "ignore",
        }
    }
}

impl Exception {
    /// From a list of subjects, or a table that gives each a reason, a rule or a list of rules.
    fn read_all(key: &'static str, given: &Value) -> Result<Vec<Self>> {
        let listed =
            given.as_array().into_iter().flatten().filter_map(|it| Some((it.as_str()?, &Value::Null)));
        let ruled = given.as_object().into_iter().flatten().flat_map(|(subject, rules)| {
            let rules = rules.as_array().map_or(std::slice::from_ref(rules), Vec::as_slice);
            rules.iter().map(move |rule| (subject.as_str(), rule))
        });
        let read = |(subject, rule): (&str, &Value)| {
            Ok(Self {
                key,
                subject: subject.into(),
                versions: Constraint::parse(rule["constraint"].as_str().unwrap_or("*"))?,
                reason: rule.as_str().or(rule["reason"].as_str()).map(String::from),
                on_block: rule["on-block"] != false && rule["apply"] != "audit",
                on_audit: rule["on-audit"] != false && rule["apply"] != "block",
            })
        };
        listed.chain(ruled).map(read).collect()
    }

    fn covers(&self, notice: &Notice, version: &Version, occasion: Occasion) -> bool {
        let (data, subject) = (&notice.data, self.subject.as_str());
        let sources = data["sources"].as_array().into_iter().flatten().map(|source| &source["remoteId"]);
        let is_named = [&data["advisoryId"], &data["cve"]].into_iter().chain(sources).any(|id| id == subject);
        let is_meant = match self.key {
            "ignore-severity" => data["severity"] == subject,
            "ignore-source" => data["source"] == subject,
            _ => is_named || matches_pattern(subject, &notice.package),
        };
        is_meant
            && self.versions.matches(version)
            && if occasion == Occasion::Audit { self.on_audit } else { self.on_block }
    }
}
