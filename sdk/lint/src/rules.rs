//! Which rules are on, and how severe each is.

use std::collections::BTreeMap;

use mago_linter::registry::RuleRegistry;
use mago_linter::settings::Settings;
use php_aot_diagnostics::Severity;
use php_aot_manifest::{Level, Linting};
use php_aot_support::{Failure, nearest};

pub const UNREACHABLE: &str = "unreachable-code";

/// Those that point at a likely mistake or at dead code. The others are matters of taste, or of one framework.
const ON_BY_DEFAULT: [&str; 20] = [
    "deprecated-cast",
    "explicit-nullable-param",
    "invalid-open-tag",
    "no-dead-store",
    "no-empty-comment",
    "no-noop",
    "no-parameter-shadowing",
    "no-redundant-continue",
    "no-redundant-label",
    "no-redundant-use",
    "no-redundant-variable",
    "no-self-assignment",
    "no-short-opening-tag",
    "no-unsafe-finally",
    "no-unused-closure-capture",
    "no-unused-global",
    "no-unused-static",
    "no-void-reference-return",
    "optional-param-order",
    UNREACHABLE,
];

pub struct Rule {
    pub code: &'static str,
    pub description: &'static str,
    pub level: Level,
}

impl Rule {
    /// `None` if it is off.
    pub(crate) fn severity(&self) -> Option<Severity> {
        match self.level {
            Level::Allow => None,
            Level::Warn => Some(Severity::Warning),
            Level::Deny => Some(Severity::Error),
        }
    }
}

/// Every rule, by its code, at the level that `options` give it.
pub fn rules(options: &Linting) -> Result<BTreeMap<&'static str, Rule>, Failure> {
    let magos = RuleRegistry::build(&Settings::default(), None, true);
    let all = magos.rules().iter().map(|rule| (rule.code(), rule.meta().description));
    let all = all.chain([(UNREACHABLE, "Detects statements that follow one which never completes.")]);
    let mut rules = BTreeMap::new();
    for (code, description) in all {
        let default = if ON_BY_DEFAULT.contains(&code) { Level::Warn } else { Level::Allow };
        rules.insert(
            code,
            Rule { code, description, level: options.rules.get(code).copied().unwrap_or(default) },
        );
    }
    if let Some(unknown) = options.rules.keys().find(|code| !rules.contains_key(code.as_str())) {
        let guess =
            nearest(unknown, rules.keys().copied()).first().map(|near| format!("did you mean `{near}`?"));
        let failure = Failure::new(format!("[lint.rules] names `{unknown}`, which is no rule"));
        return Err(failure.with_hint(guess.unwrap_or_else(|| "`php-aot lint --list` lists them".into())));
    }
    Ok(rules)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_default_is_a_rule() {
        let rules = rules(&Linting::default()).unwrap();
        assert_eq!(ON_BY_DEFAULT.iter().find(|code| !rules.contains_key(*code)), None);
    }
}
