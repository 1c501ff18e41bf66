//! The functions of the checked files that may have marks, and all that they are known to call.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};

use php_aot_diagnostics::Span;

use super::routine::{Event, Routine, Summary};
use super::{FileId, Program, may_have_marks};
use crate::Finding;

/// A position in [`Graph::nodes`].
pub type NodeId = usize;

/// In calls. The rest of a longer chain is skipped, but for its end.
const LONGEST_SHOWN: usize = 20;

pub struct Graph<'a> {
    pub program: &'a Program<'a>,
    pub nodes: Vec<Node>,
    pub immutable: Vec<(FileId, String, Span)>,
    mistakes: Vec<(FileId, Finding)>,
    by_name: HashMap<String, NodeId>,
    /// With the position of the call in each.
    callers: Vec<Vec<(NodeId, usize)>>,
}

pub struct Node {
    /// `None` for a built-in.
    pub file: Option<FileId>,
    pub routine: Routine,
}

/// For each node that reaches a goal, the shortest way there.
pub struct Ways(HashMap<NodeId, Way>);

struct Way {
    /// The position of the call that it starts with.
    call: usize,
    goal: NodeId,
}

impl<'a> Graph<'a> {
    pub fn of(program: &'a Program<'a>) -> Self {
        let mut graph = Self {
            program,
            nodes: Vec::new(),
            immutable: Vec::new(),
            mistakes: Vec::new(),
            by_name: HashMap::new(),
            callers: Vec::new(),
        };
        let mut is_read = vec![false; program.files.len()];
        for (file, is_read) in is_read.iter_mut().enumerate().take(program.first_unchecked) {
            let is_wanted = |source: &Vec<u8>| !program.forbidden.is_empty() || may_have_marks(source);
            if let Some(source) = (program.read)(file).filter(is_wanted) {
                *is_read = true;
                graph.add_file(file, &source);
            }
        }
        if !graph.nodes.is_empty() || !graph.immutable.is_empty() {
            graph.add_callees(is_read);
        }
        graph.callers = vec![Vec::new(); graph.nodes.len()];
        for (caller, node) in graph.nodes.iter().enumerate() {
            for (position, call) in node.routine.calls.iter().enumerate() {
                graph.callers[graph.by_name[&call.name.to_ascii_lowercase()]].push((caller, position));
            }
        }
        graph
    }

    fn add_file(&mut self, file: FileId, source: &[u8]) {
        let summary = Summary::of(source, self.program.symbols);
        // A polyfill does not run where PHP has the function.
        let is_polyfill =
            |routine: &Routine| self.program.symbols.function(&routine.name).is_some_and(|it| it.is_builtin);
        let routines: Vec<_> = summary.routines.into_iter().filter(|it| !is_polyfill(it)).collect();
        routines.into_iter().for_each(|routine| self.add(Some(file), routine));
        self.immutable.extend(summary.immutable.into_iter().map(|(class, span)| (file, class, span)));
        self.mistakes.extend(summary.mistakes.into_iter().map(|mistake| (file, mistake)));
    }

    fn add(&mut self, file: Option<FileId>, routine: Routine) {
        self.by_name.entry(routine.name.to_ascii_lowercase()).or_insert(self.nodes.len());
        self.nodes.push(Node { file, routine });
    }

    fn add_callees(&mut self, mut is_read: Vec<bool>) {
        // By `function` or `class::`, since the two may share a name.
        let mut homes = HashMap::new();
        for (file, declared) in self.program.files.iter().enumerate().rev() {
            let classes = declared.classes.iter().map(|class| format!("{}::", class.name));
            let owners = declared.functions.iter().map(|function| function.name.clone()).chain(classes);
            homes.extend(owners.map(|owner| (owner.to_ascii_lowercase(), file)));
        }
        let mut load = |graph: &mut Self, name: &str| {
            let owner = name.split_inclusive("::").next().unwrap_or(name).to_ascii_lowercase();
            if let Some(&file) = homes.get(&owner)
                && !std::mem::replace(&mut is_read[file], true)
                && let Some(source) = (graph.program.read)(file)
            {
                graph.add_file(file, &source);
            }
        };
        let relatives =
            self.immutable.iter().flat_map(|it| super::immutable::relatives(&it.1, self.program.symbols));
        Vec::from_iter(relatives).into_iter().for_each(|class| load(self, &format!("{}::", class.name)));
        let mut next = 0;
        while let Some(node) = self.nodes.get(next) {
            for name in Vec::from_iter(node.routine.calls.iter().map(|call| call.name.clone())) {
                load(self, &name);
                if self.find(&name).is_none() {
                    self.add(None, Routine { name, ..Routine::default() });
                }
            }
            next += 1;
        }
    }

    pub fn find(&self, name: &str) -> Option<NodeId> {
        self.by_name.get(&name.to_ascii_lowercase()).copied()
    }

    pub fn mistakes(&self) -> impl Iterator<Item = (FileId, Finding)> {
        self.mistakes.iter().cloned()
    }

    /// Those that have a file.
    pub fn written(&self) -> impl Iterator<Item = (NodeId, FileId, &Routine)> {
        self.nodes.iter().enumerate().filter_map(|(id, node)| Some((id, node.file?, &node.routine)))
    }

    /// Searches back from the goals, along the calls that are `open`.
    pub fn ways_to(&self, goals: &[NodeId], is_open: impl Fn(&Event) -> bool) -> Ways {
        let (mut ways, mut pending) =
            (HashMap::new(), VecDeque::from_iter(goals.iter().map(|&goal| (goal, goal))));
        let goals = HashSet::<_>::from_iter(goals);
        while let Some((callee, goal)) = pending.pop_front() {
            for &(caller, position) in &self.callers[callee] {
                if !goals.contains(&caller)
                    && !ways.contains_key(&caller)
                    && is_open(&self.nodes[caller].routine.calls[position])
                {
                    ways.insert(caller, Way { call: position, goal });
                    pending.push_back((caller, goal));
                }
            }
        }
        Ways(ways)
    }

    /// The first call on the way from `start`, and the names along it.
    pub fn chain(&self, start: NodeId, ways: &Ways) -> Option<(Span, String)> {
        let call_of = |node: NodeId| Some(&self.nodes[node].routine.calls[ways.0.get(&node)?.call]);
        let mut calls = std::iter::successors(call_of(start), |call| call_of(self.find(&call.name)?));
        let mut names = vec![self.nodes[start].routine.name.as_str()];
        names.extend(calls.by_ref().take(LONGEST_SHOWN).map(|call| call.name.as_str()));
        if calls.next().is_some() {
            names.pop();
            names.extend(["…", &self.nodes[ways.0[&start].goal].routine.name]);
        }
        Some((call_of(start)?.span, names.join(" → ")))
    }

    /// Each node that one of `starts` leads to, with the nearest of those.
    pub fn reached_from(&self, starts: impl Iterator<Item = NodeId>) -> BTreeMap<NodeId, NodeId> {
        let mut reached = BTreeMap::from_iter(starts.map(|start| (start, start)));
        let mut pending = VecDeque::from_iter(reached.clone());
        while let Some((caller, start)) = pending.pop_front() {
            for callee in self.nodes[caller].routine.calls.iter().filter_map(|call| self.find(&call.name)) {
                if let Entry::Vacant(new) = reached.entry(callee) {
                    pending.push_back((callee, *new.insert(start)));
                }
            }
        }
        reached
    }
}
