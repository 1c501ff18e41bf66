//! How library code tells the user what is happening, without knowing about terminals.

use crate::SourceProblem;

pub trait Reporter: Sync {
    /// A step in Cargo's style, such as `Installing` `psr/log 3.0.0`.
    fn status(&self, verb: &str, message: &str);
    /// A step that is shown only with `--verbose`.
    fn detail(&self, verb: &str, message: &str);
    fn warn(&self, message: &str);
    fn hint(&self, message: &str);
    fn problem(&self, problem: &SourceProblem);
    /// A bar of `total` steps, which goes away when it is dropped.
    fn progress(&self, verb: &str, total: u64) -> Box<dyn Progress>;
}

pub trait Progress: Send + Sync {
    /// One step, named `finished`, is done.
    fn advance(&self, finished: &str);
}

/// Reports nothing.
pub struct Silent;

impl Reporter for Silent {
    fn status(&self, _: &str, _: &str) {}
    fn detail(&self, _: &str, _: &str) {}
    fn warn(&self, _: &str) {}
    fn hint(&self, _: &str) {}
    fn problem(&self, _: &SourceProblem) {}
    fn progress(&self, _: &str, _: u64) -> Box<dyn Progress> {
        Box::new(Silent)
    }
}

impl Progress for Silent {
    fn advance(&self, _: &str) {}
}
