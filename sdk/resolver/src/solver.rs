//! A conflict-driven clause-learning solver.
//!
//! It differs from a general one in how it decides. Only a candidate that an open requirement asks for is
//! ever tried, the preferred one first, and what stays undecided is not installed.

use crate::Preference;
use crate::pool::{Id, Pool};
use crate::rules::{Cause, Literal, RuleId, Rules};

/// The number of open decisions. What holds at level 0 follows from the rules alone.
type Level = u32;

/// The given rules that cannot hold together.
pub(crate) type Core = Vec<RuleId>;

/// A rule as one clause. For [`Cause::OneOf`] that is "not both" of two of its candidates.
#[derive(Clone, Copy)]
struct Clause {
    rule: RuleId,
    pair: Option<[Literal; 2]>,
}

#[derive(Clone, Copy, Default)]
struct Assignment {
    level: Level,
    /// Absent for a decision.
    reason: Option<Clause>,
}

/// What a learned rule follows from.
struct Derivation {
    rules: Vec<RuleId>,
    /// The candidates, settled at level 0, that were left out of it.
    settled: Vec<Id>,
}

struct Solver<'a> {
    pool: &'a Pool,
    rules: &'a mut Rules,
    preference: &'a Preference,
    /// By literal.
    is_true: Vec<bool>,
    /// By candidate.
    assignments: Vec<Assignment>,
    trail: Vec<Literal>,
    propagated: usize,
    level: Level,
    /// By literal: the rules to look at when it becomes false, the newest last.
    watchers: Vec<Vec<RuleId>>,
    /// By rule.
    watched: Vec<[Literal; 2]>,
    derivations: Vec<Derivation>,
    /// The choices that were as good as a decision, with the level before it.
    runners_up: Vec<(Level, Vec<Id>)>,
}

/// The installed candidates, in the order in which they were settled.
pub(crate) fn solve(pool: &Pool, rules: &mut Rules, preference: &Preference) -> Result<Vec<Id>, Core> {
    let mut solver = Solver {
        pool,
        preference,
        is_true: vec![false; 2 * pool.len()],
        assignments: vec![Assignment::default(); pool.len()],
        trail: Vec::new(),
        propagated: 0,
        level: 0,
        watchers: vec![Vec::new(); 2 * pool.len()],
        watched: Vec::with_capacity(rules.len() as usize),
        derivations: Vec::new(),
        runners_up: Vec::new(),
        rules,
    };
    solver.start()?;
    let mut root_level = Level::MAX;
    loop {
        if solver.level < root_level {
            solver.meet_root_requirements()?;
            root_level = solver.level;
        }
        solver.meet_all_rules()?;
        root_level = root_level.min(solver.level);
        // A runner-up that was settled later anyway may make the first choice needless.
        let Some((level, id)) = solver.runner_up_settled_later() else { break };
        solver.backtrack(level);
        solver.decide(id)?;
    }
    Ok(solver.trail.iter().filter(|literal| literal.installs()).map(|literal| literal.id()).collect())
}

impl Solver<'_> {
    fn holds(&self, literal: Literal) -> bool {
        self.is_true[literal.index()]
    }

    fn is_settled(&self, id: Id) -> bool {
        self.holds(Literal::installed(id)) || self.holds(Literal::absent(id))
    }

    fn level_of(&self, id: Id) -> Level {
        self.assignments[id as usize].level
    }

    fn assign(&mut self, literal: Literal, reason: Option<Clause>) {
        self.is_true[literal.index()] = true;
        self.assignments[literal.id() as usize] = Assignment { level: self.level, reason };
        self.trail.push(literal);
    }

    /// Makes a literal true, or gives back the clause if it is false.
    fn imply(&mut self, literal: Literal, clause: Clause) -> Result<(), Clause> {
        if self.holds(!literal) {
            return Err(clause);
        }
        if !self.holds(literal) {
            self.assign(literal, Some(clause));
        }
        Ok(())
    }

    fn literals_of<'s>(&'s self, clause: &'s Clause) -> &'s [Literal] {
        clause.pair.as_ref().map_or(self.rules.literals(clause.rule), |pair| pair)
    }

    fn start(&mut self) -> Result<(), Core> {
        for rule in 0..self.rules.len() {
            let literals = self.rules.literals(rule);
            self.watched.push([literals[0], literals[literals.len().min(2) - 1]]);
            if let [only] = *literals {
                self.imply(only, Clause { rule, pair: None }).map_err(|conflict| self.core(conflict))?;
            }
        }
        let (own, others): (Vec<_>, Vec<_>) = (0..self.rules.len()).partition(|rule| self.is_root(*rule));
        others.into_iter().chain(own).for_each(|rule| self.watch(rule));
        self.settle()
    }

    fn is_root(&self, rule: RuleId) -> bool {
        matches!(self.rules.cause(rule), Cause::Root(_))
    }

    fn watch(&mut self, rule: RuleId) {
        let watched = match (self.rules.cause(rule), self.rules.literals(rule)) {
            (_, [_]) => &[],
            (Cause::OneOf(_), all) => all,
            _ => &self.watched[rule as usize],
        };
        watched.iter().for_each(|literal| self.watchers[literal.index()].push(rule));
    }

    fn propagate(&mut self) -> Result<(), Clause> {
        while let Some(&literal) = self.trail.get(self.propagated) {
            self.propagated += 1;
            let mut watchers = std::mem::take(&mut self.watchers[(!literal).index()]);
            // Those that stay are packed towards the end, which keeps their order.
            let (mut unseen, mut kept, mut outcome) = (watchers.len(), watchers.len(), Ok(()));
            while unseen > 0 && outcome.is_ok() {
                unseen -= 1;
                let rule = watchers[unseen];
                if !self.move_watch(rule, !literal) {
                    kept -= 1;
                    watchers[kept] = rule;
                    outcome = self.enforce(rule, !literal);
                }
            }
            watchers.drain(unseen..kept);
            self.watchers[(!literal).index()] = watchers;
            outcome?;
        }
        Ok(())
    }

    fn other_watch(&self, rule: RuleId, literal: Literal) -> Literal {
        let [first, second] = self.watched[rule as usize];
        if first == literal { second } else { first }
    }

    /// Watches another literal in place of one that became false, if the rule needs and has one.
    fn move_watch(&mut self, rule: RuleId, falsified: Literal) -> bool {
        let other = self.other_watch(rule, falsified);
        if self.holds(other) || matches!(self.rules.cause(rule), Cause::OneOf(_)) {
            return false;
        }
        let Some(&next) = self.rules.literals(rule).iter().find(|it| **it != other && !self.holds(!**it))
        else {
            return false;
        };
        self.watched[rule as usize] = [other, next];
        self.watchers[next.index()].push(rule);
        true
    }

    fn enforce(&mut self, rule: RuleId, falsified: Literal) -> Result<(), Clause> {
        if !matches!(self.rules.cause(rule), Cause::OneOf(_)) {
            return self.imply(self.other_watch(rule, falsified), Clause { rule, pair: None });
        }
        for at in 0..self.rules.literals(rule).len() {
            let other = self.rules.literals(rule)[at];
            if other != falsified {
                self.imply(other, Clause { rule, pair: Some([falsified, other]) })?;
            }
        }
        Ok(())
    }

    /// Propagates, learning from each conflict, until nothing more follows.
    fn settle(&mut self) -> Result<(), Core> {
        while let Err(conflict) = self.propagate() {
            if self.level == 0 {
                return Err(self.core(conflict));
            }
            self.learn(conflict);
        }
        Ok(())
    }

    fn decide(&mut self, id: Id) -> Result<(), Core> {
        self.level += 1;
        self.assign(Literal::installed(id), None);
        self.settle()
    }

    fn backtrack(&mut self, level: Level) {
        while let Some(literal) = self.trail.pop_if(|it| self.assignments[it.id() as usize].level > level) {
            self.is_true[literal.index()] = false;
        }
        self.runners_up.retain(|(before, _)| *before < level);
        (self.level, self.propagated) = (level, self.trail.len());
    }

    /// Resolves a conflict back to the first literal that alone stands for this level's share in it, and
    /// goes back to where the resulting rule forces that literal the other way.
    fn learn(&mut self, conflict: Clause) {
        let mut is_seen = vec![false; self.pool.len()];
        let mut derivation = Derivation { rules: Vec::new(), settled: Vec::new() };
        let (mut earlier, mut open, mut clause) = (Vec::new(), 0, conflict);
        let mut trail = self.trail.iter().rev();
        let forced = loop {
            derivation.rules.push(clause.rule);
            for &literal in self.literals_of(&clause) {
                if !std::mem::replace(&mut is_seen[literal.id() as usize], true) {
                    match self.level_of(literal.id()) {
                        0 => derivation.settled.push(literal.id()),
                        level if level == self.level => open += 1,
                        _ => earlier.push(literal),
                    }
                }
            }
            let latest =
                *trail.find(|it| is_seen[it.id() as usize]).expect("this level has a part in the conflict");
            open -= 1;
            match self.assignments[latest.id() as usize].reason {
                Some(reason) if open > 0 => clause = reason,
                _ => break !latest,
            }
        };
        self.backtrack(earlier.iter().map(|literal| self.level_of(literal.id())).max().unwrap_or(0));
        let cause = Cause::Learned(self.derivations.len() as u32);
        let rule = self.rules.add(cause, earlier.into_iter().chain([forced]));
        self.derivations.push(derivation);
        // A textbook would watch `forced`. Composer's pair finds some consequences later, which is harmless
        // for a rule that the given ones imply, but can change which answer is found.
        let literals = self.rules.literals(rule);
        let newest = literals.iter().find(|it| **it != forced && self.level_of(it.id()) == self.level);
        self.watched.push([
            literals[0],
            *newest.filter(|_| literals.len() > 2).unwrap_or(&literals[literals.len() - 1]),
        ]);
        self.watch(rule);
        self.assign(forced, Some(Clause { rule, pair: None }));
    }

    /// Decides for one of a rule's candidates, if the rule needs one and has a choice.
    fn meet(&mut self, rule: RuleId) -> Result<bool, Core> {
        let literals = self.rules.literals(rule);
        let is_idle = |literal: &Literal| {
            if literal.installs() { self.holds(*literal) } else { !self.holds(!*literal) }
        };
        if literals.iter().any(is_idle) {
            return Ok(false);
        }
        let open: Vec<Id> =
            literals.iter().map(|literal| literal.id()).filter(|id| !self.is_settled(*id)).collect();
        if open.len() < 2 {
            return Ok(false);
        }
        let required = match self.rules.cause(rule) {
            Cause::Root(link) | Cause::Requires(_, link) => Some(link.target),
            _ => None,
        };
        let choices = self.preference.choose(self.pool, &open, required);
        let Some((&first, others)) = choices.split_first() else { return Ok(false) };
        if !others.is_empty() {
            self.runners_up.push((self.level, others.to_vec()));
        }
        self.decide(first).map(|()| true)
    }

    /// Takes the project's requirements in their order, and starts over when a conflict undoes a choice.
    fn meet_root_requirements(&mut self) -> Result<(), Core> {
        let rules: Vec<_> = (0..self.rules.len()).filter(|rule| self.is_root(*rule)).collect();
        let mut at = 0;
        while let Some(&rule) = rules.get(at) {
            let before = self.level;
            let went_back = self.meet(rule)? && self.level <= before;
            at = if went_back && at + 1 < rules.len() { 0 } else { at + 1 };
        }
        Ok(())
    }

    /// Goes round the rules until a whole round needs no decision.
    fn meet_all_rules(&mut self) -> Result<(), Core> {
        let (mut rule, mut idle) = (0, 0);
        while idle < self.rules.len() {
            idle = if self.meet(rule)? { 0 } else { idle + 1 };
            rule = (rule + 1) % self.rules.len();
        }
        Ok(())
    }

    fn runner_up_settled_later(&self) -> Option<(Level, Id)> {
        self.runners_up.iter().find_map(|(before, ids)| {
            let id = ids.iter().rfind(|id| self.is_settled(**id) && self.level_of(**id) > before + 1)?;
            Some((*before, *id))
        })
    }

    /// The given rules behind a conflict at level 0.
    fn core(&self, conflict: Clause) -> Core {
        let mut is_used = vec![false; self.rules.len() as usize];
        let mut is_seen = vec![false; self.pool.len()];
        let mut rules = vec![conflict.rule];
        let mut settled: Vec<Id> = self.literals_of(&conflict).iter().map(|literal| literal.id()).collect();
        while !rules.is_empty() || !settled.is_empty() {
            if let Some(id) = settled.pop().filter(|id| !std::mem::replace(&mut is_seen[*id as usize], true))
                && let Some(reason) = &self.assignments[id as usize].reason
            {
                rules.push(reason.rule);
                settled.extend(self.literals_of(reason).iter().map(|literal| literal.id()));
            }
            if let Some(rule) =
                rules.pop().filter(|rule| !std::mem::replace(&mut is_used[*rule as usize], true))
                && let Cause::Learned(index) = self.rules.cause(rule)
            {
                let derivation = &self.derivations[index as usize];
                rules.extend(&derivation.rules);
                settled.extend(&derivation.settled);
            }
        }
        let is_given = |rule: &RuleId| !matches!(self.rules.cause(*rule), Cause::Learned(_));
        (0..self.rules.len()).filter(|rule| is_used[*rule as usize]).filter(is_given).collect()
    }
}
