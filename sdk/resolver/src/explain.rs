//! Words the rules that cannot hold together as a chain from the project's own requirements.

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::HashSet;
use indexmap::{IndexMap, IndexSet};
use php_aot_repository::{Link, Name, Release, Spec};
use php_aot_support::Failure;

use crate::UNSOLVABLE_EXIT_CODE;
use crate::diagnose::{Case, Finding};
use crate::pool::{Excluded, Id, Role};
use crate::rules::{Cause, RuleId, Rules};

const MAX_STEPS: usize = 24;

/// Rules about different versions of the same two packages are one step.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Topic {
    Root(Name),
    Requires { from: Name, target: Name, is_met: bool },
    Conflicts { from: Name, target: Name },
    OneOf(Name),
}

#[derive(Default)]
struct Step {
    subjects: BTreeSet<Id>,
    specs: IndexSet<Spec>,
    /// The candidates that meet the link, or that share the name.
    objects: BTreeSet<Id>,
}

pub(crate) fn explain(
    case: &Case,
    rules: &Rules,
    core: &[RuleId],
    refused: &[&Excluded],
    headline: &str,
) -> Failure {
    let steps = steps(case, rules, core);
    let mut findings: Vec<Finding> = refused.iter().map(|excluded| case.refusal(excluded)).collect();
    findings.extend(in_order(case, &steps).into_iter().filter_map(|topic| word(case, topic, &steps[&topic])));

    let hints: IndexSet<_> = findings.iter().filter_map(|finding| finding.hint.clone()).collect();
    let mut hints: Vec<_> = hints.into_iter().take(3).collect();
    let roles = |role| steps.values().flat_map(|step| &step.subjects).any(|id| case.pool[*id].role == role);
    let is_clash = steps.keys().any(|topic| matches!(topic, Topic::Conflicts { .. } | Topic::OneOf(_)));
    if hints.is_empty() || is_clash {
        hints.insert(
            0,
            if roles(Role::Held) {
                "name the locked packages in the command too, or pass -W to let dependencies move".into()
            } else if roles(Role::Pinned) {
                "run `php-aot update` to lock versions that fit".into()
            } else {
                "loosen or remove one of the project's requirements above".into()
            },
        );
    }
    let mut lines: Vec<_> = findings.into_iter().map(|finding| finding.text).collect();
    if lines.len() > MAX_STEPS {
        let omitted: Vec<_> = lines.drain(MAX_STEPS / 2..lines.len() - MAX_STEPS / 2).collect();
        omitted.iter().for_each(|line| case.resolver.reporter.detail("Also", line));
        lines.insert(MAX_STEPS / 2, format!("({} more steps, which --verbose shows)", omitted.len()));
    }
    let message = format!("{headline}\n  {}", lines.join("\n  "));
    Failure { message, hints, exit_code: UNSOLVABLE_EXIT_CODE }
}

fn steps(case: &Case, rules: &Rules, core: &[RuleId]) -> IndexMap<Topic, Step> {
    let pool = case.pool;
    let is_other = |rule: &&RuleId| !matches!(rules.cause(**rule), Cause::OneOf(_));
    let involved: HashSet<Id> = core
        .iter()
        .filter(is_other)
        .flat_map(|rule| rules.literals(*rule))
        .map(|literal| literal.id())
        .collect();
    let mut steps: IndexMap<Topic, Step> = IndexMap::new();
    for &rule in core {
        let (topic, subject, link) = match rules.cause(rule) {
            Cause::Root(link) => (Topic::Root(link.target), None, Some(link)),
            Cause::Requires(id, link) => {
                let is_met = rules.literals(rule).len() > 1;
                (Topic::Requires { from: pool[id].name(), target: link.target, is_met }, Some(id), Some(link))
            }
            Cause::Conflicts(id, link) => {
                (Topic::Conflicts { from: pool[id].name(), target: link.target }, Some(id), Some(link))
            }
            Cause::OneOf(name) => (Topic::OneOf(name), None, None),
            Cause::Fixed | Cause::Alias | Cause::Learned(_) => continue,
        };
        let step = steps.entry(topic).or_default();
        step.subjects.extend(subject);
        step.specs.extend(link.map(|link| link.spec));
        let ids = rules.literals(rule).iter().map(|literal| literal.id());
        step.objects.extend(ids.filter(|id| Some(*id) != subject && involved.contains(id)));
    }
    steps
}

/// Depth first from each of the project's requirements, so that each step follows from the one above.
fn in_order(case: &Case, steps: &IndexMap<Topic, Step>) -> IndexSet<Topic> {
    let mut order = IndexSet::new();
    let mut stack: Vec<Topic> =
        steps.keys().rev().copied().filter(|topic| matches!(topic, Topic::Root(_))).collect();
    while let Some(topic) = stack.pop() {
        if order.insert(topic) && !matches!(topic, Topic::Conflicts { .. }) {
            let reached: HashSet<Name> =
                steps[&topic].objects.iter().map(|id| case.pool[*id].name()).collect();
            let follows = |next: &&Topic| matches!(next, Topic::Requires { from, .. } | Topic::Conflicts { from, .. } if reached.contains(from));
            stack.extend(steps.keys().rev().filter(follows));
        }
    }
    order.extend(steps.keys());
    order
}

fn word(case: &Case, topic: Topic, step: &Step) -> Option<Finding> {
    let subject = || case.describe(&step.subjects, None);
    let specs = alternatives(&step.specs);
    let requirement = |subject: String, target: Name| {
        let start = format!("{subject} requires {target} {specs}");
        let spec = step.specs.iter().fold(Default::default(), |all, spec| spec.union(&all));
        let link = Link { target, spec: Spec::new(&specs, spec) };
        if step.objects.is_empty() {
            let Finding { text, hint } = case.why_unmet(link);
            return Finding { text: format!("{start}, but {text}"), hint };
        }
        let is_plain = |id: &Id| case.pool[*id].name() == target && case.pool[*id].role == Role::Available;
        let met_by = (!step.objects.iter().all(is_plain)).then(|| case.describe(&step.objects, Some(link)));
        Finding::plain(met_by.map_or(start.clone(), |met_by| format!("{start}, which is met by {met_by}")))
    };
    Some(match topic {
        Topic::Root(target) => requirement("the project".into(), target),
        Topic::Requires { target, .. } => requirement(subject(), target),
        Topic::Conflicts { target, .. } => {
            let others = case.describe(&step.objects, None);
            Finding::plain(format!("{} conflicts with {target} {specs}, and so with {others}", subject()))
        }
        Topic::OneOf(name) => {
            let (own, replacers): (BTreeSet<Id>, _) =
                step.objects.iter().partition(|id| case.pool[**id].name() == name);
            Finding::plain(match (own.is_empty(), replacers.is_empty()) {
                (true, true) => return None,
                (false, true) => format!("only one version of {name} can be installed"),
                (true, false) => format!(
                    "only one of {} can be installed, since each replaces {name}",
                    case.describe(&replacers, None)
                ),
                (false, false) => {
                    format!(
                        "{} replaces {name}, so the two cannot both be installed",
                        case.describe(&replacers, None)
                    )
                }
            })
        }
    })
}

fn alternatives(specs: &IndexSet<Spec>) -> String {
    let texts: Vec<_> = specs.iter().map(|spec| spec.text()).collect();
    match texts.as_slice() {
        [first, _, _, .., last] => format!("{first} ... {last}"),
        few => few.join(" or "),
    }
}

/// Such as `1.0.0, 1.1.0` or `1.0.0 to 2.3.1`.
pub(crate) fn versions<'a>(releases: impl IntoIterator<Item = &'a Arc<Release>>) -> String {
    let mut releases: Vec<_> = releases.into_iter().collect();
    releases
        .sort_by(|a, b| a.version.compare(&b.version).then_with(|| a.pretty_version.cmp(&b.pretty_version)));
    releases.dedup_by(|a, b| a.version == b.version);
    let (branches, numbered): (Vec<_>, Vec<_>) = releases.into_iter().partition(|it| it.version.is_branch());
    let texts = |releases: &[&Arc<Release>]| {
        releases.iter().map(|it| it.pretty_version.to_string()).collect::<Vec<_>>()
    };
    let mut parts = match numbered.as_slice() {
        [first, _, _, .., last] => vec![format!("{} to {}", first.pretty_version, last.pretty_version)],
        few => texts(few),
    };
    parts.extend(texts(&branches).into_iter().take(3));
    parts.join(", ")
}
