//! A constraint is a set of versions: intervals of numbered ones, and named branches.

use std::cmp::Ordering;

use crate::{ParseError, Version, range};

/// One end of an interval.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Bound {
    pub version: Version,
    pub inclusive: bool,
}

/// An end that is `None` is open.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Interval {
    pub low: Option<Bound>,
    pub high: Option<Bound>,
}

/// A place on the line of versions: just below or just above one, or at an end of the line.
#[derive(Clone, Copy)]
enum Cut<'a> {
    Bottom,
    Beside(&'a Version, Ordering),
    Top,
}

impl Cut<'_> {
    fn compare(self, other: Self) -> Ordering {
        match (self, other) {
            (Self::Beside(a, a_side), Self::Beside(b, b_side)) => a.compare(b).then(a_side.cmp(&b_side)),
            (Self::Bottom, Self::Bottom) | (Self::Top, Self::Top) => Ordering::Equal,
            (Self::Bottom, _) | (_, Self::Top) => Ordering::Less,
            (Self::Top, _) | (_, Self::Bottom) => Ordering::Greater,
        }
    }
}

impl Interval {
    fn start(&self) -> Cut<'_> {
        let side = |bound: &Bound| if bound.inclusive { Ordering::Less } else { Ordering::Greater };
        self.low.as_ref().map_or(Cut::Bottom, |bound| Cut::Beside(&bound.version, side(bound)))
    }

    fn end(&self) -> Cut<'_> {
        let side = |bound: &Bound| if bound.inclusive { Ordering::Greater } else { Ordering::Less };
        self.high.as_ref().map_or(Cut::Top, |bound| Cut::Beside(&bound.version, side(bound)))
    }

    /// Whether a numbered version is in the interval.
    pub fn contains(&self, version: &Version) -> bool {
        self.locate(version).is_eq()
    }

    /// Whether a numbered version is below the interval, in it, or above it.
    pub fn locate(&self, version: &Version) -> Ordering {
        let place = Cut::Beside(version, Ordering::Equal);
        if place.compare(self.start()).is_lt() {
            Ordering::Less
        } else {
            place.compare(self.end()).max(Ordering::Equal)
        }
    }

    fn overlaps(&self, other: &Self) -> bool {
        self.start().compare(other.end()).is_lt() && other.start().compare(self.end()).is_lt()
    }

    fn covers(&self, other: &Self) -> bool {
        self.start().compare(other.start()).is_le() && other.end().compare(self.end()).is_le()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
struct Branches {
    /// Whether the set is every branch but those listed.
    all_but: bool,
    listed: Vec<Version>,
}

impl Branches {
    fn contains(&self, branch: &Version) -> bool {
        self.all_but != self.listed.contains(branch)
    }

    fn is_empty(&self) -> bool {
        !self.all_but && self.listed.is_empty()
    }

    fn combine(&self, other: &Self, keep: fn(bool, bool) -> bool) -> Self {
        let all_but = keep(self.all_but, other.all_but);
        let is_exception = |branch: &&Version| keep(self.contains(branch), other.contains(branch)) != all_but;
        let mut listed: Vec<_> =
            self.listed.iter().chain(&other.listed).filter(is_exception).cloned().collect();
        listed.sort_by(|a, b| a.as_str().cmp(b.as_str()));
        listed.dedup();
        Self { all_but, listed }
    }
}

/// The default is the empty set.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Constraint {
    /// Rising, apart from each other, and none of them empty.
    intervals: Vec<Interval>,
    branches: Branches,
}

impl Constraint {
    pub fn parse(text: &str) -> Result<Self, ParseError> {
        range::parse(text)
    }

    pub fn any() -> Self {
        Self {
            intervals: vec![Interval::default()],
            branches: Branches { all_but: true, listed: Vec::new() },
        }
    }

    pub fn exactly(version: Version) -> Self {
        if version.is_branch() {
            return Self {
                intervals: Vec::new(),
                branches: Branches { all_but: false, listed: vec![version] },
            };
        }
        let bound = Bound { version, inclusive: true };
        Self::between(Some(bound.clone()), Some(bound))
    }

    pub fn all_but(version: Version) -> Self {
        if version.is_branch() {
            return Self { branches: Branches { all_but: true, listed: vec![version] }, ..Self::any() };
        }
        let bound = Some(Bound { version, inclusive: false });
        let intervals =
            vec![Interval { low: None, high: bound.clone() }, Interval { low: bound, high: None }];
        Self { intervals, ..Self::any() }
    }

    /// Numbered versions only. Nothing is above or below a named branch.
    pub fn between(low: Option<Bound>, high: Option<Bound>) -> Self {
        let has_branch = low.iter().chain(&high).any(|bound| bound.version.is_branch());
        let interval = Interval { low, high };
        if has_branch || interval.start().compare(interval.end()).is_ge() {
            return Self::default();
        }
        Self { intervals: vec![interval], branches: Branches::default() }
    }

    pub fn matches(&self, version: &Version) -> bool {
        if version.is_branch() {
            self.branches.contains(version)
        } else {
            self.intervals.iter().any(|interval| interval.contains(version))
        }
    }

    /// Whether some version satisfies both, which is how a `provide` meets a `require`.
    pub fn intersects(&self, other: &Self) -> bool {
        self.intervals.iter().any(|ours| other.intervals.iter().any(|theirs| ours.overlaps(theirs)))
            || !self.branches.combine(&other.branches, |a, b| a && b).is_empty()
    }

    pub fn is_subset_of(&self, other: &Self) -> bool {
        self.intervals.iter().all(|ours| other.intervals.iter().any(|theirs| theirs.covers(ours)))
            && self.branches.combine(&other.branches, |a, b| a && !b).is_empty()
    }

    #[must_use]
    pub fn union(&self, other: &Self) -> Self {
        let mut all: Vec<&Interval> = self.intervals.iter().chain(&other.intervals).collect();
        all.sort_by(|a, b| a.start().compare(b.start()));
        let mut intervals: Vec<Interval> = Vec::new();
        for next in all {
            match intervals.last_mut().filter(|last| next.start().compare(last.end()).is_le()) {
                Some(last) if next.end().compare(last.end()).is_gt() => last.high.clone_from(&next.high),
                Some(_) => {}
                None => intervals.push(next.clone()),
            }
        }
        Self { intervals, branches: self.branches.combine(&other.branches, |a, b| a || b) }
    }

    #[must_use]
    pub fn intersection(&self, other: &Self) -> Self {
        let mut intervals = Vec::new();
        for ours in &self.intervals {
            for theirs in other.intervals.iter().filter(|theirs| ours.overlaps(theirs)) {
                let low = if ours.start().compare(theirs.start()).is_ge() { &ours.low } else { &theirs.low };
                let high = if ours.end().compare(theirs.end()).is_le() { &ours.high } else { &theirs.high };
                intervals.push(Interval { low: low.clone(), high: high.clone() });
            }
        }
        Self { intervals, branches: self.branches.combine(&other.branches, |a, b| a && b) }
    }

    pub fn is_empty(&self) -> bool {
        self.intervals.is_empty() && self.branches.is_empty()
    }

    pub fn is_any(&self) -> bool {
        self.branches.all_but && self.branches.listed.is_empty() && self.intervals == [Interval::default()]
    }

    pub fn intervals(&self) -> &[Interval] {
        &self.intervals
    }

    /// The start of the lowest interval, unless that is open.
    pub fn lower_bound(&self) -> Option<&Bound> {
        self.intervals.first()?.low.as_ref()
    }

    /// The end of the highest interval, unless that is open.
    pub fn upper_bound(&self) -> Option<&Bound> {
        self.intervals.last()?.high.as_ref()
    }

    /// The same, with everything above its highest interval too.
    #[must_use]
    pub fn without_upper_bound(&self) -> Self {
        match self.upper_bound() {
            Some(high) => self.union(&Self::between(Some(Bound { inclusive: true, ..high.clone() }), None)),
            None => self.clone(),
        }
    }
}
