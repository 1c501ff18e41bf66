//! Where the time of a build went.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use php_aot_support::Reporter;

const OBJECTS_SHOWN: usize = 10;

#[derive(Default)]
pub struct Timings {
    pub steps: Stopwatch,
    pub objects: Stopwatch,
}

#[derive(Default)]
pub struct Stopwatch(Mutex<Vec<(String, Duration)>>);

impl Stopwatch {
    pub fn time<T>(&self, name: impl Into<String>, work: impl FnOnce() -> T) -> T {
        let started = Instant::now();
        let result = work();
        self.0.lock().expect("nothing panics under the lock").push((name.into(), started.elapsed()));
        result
    }

    fn laps(self) -> Vec<(String, Duration)> {
        self.0.into_inner().expect("nothing panics under the lock")
    }
}

impl Timings {
    pub fn show(self, reporter: &dyn Reporter) {
        let mut objects = self.objects.laps();
        objects.sort_by_key(|&(_, time)| std::cmp::Reverse(time));
        objects.truncate(OBJECTS_SHOWN);
        for (verb, laps) in [("Step", self.steps.laps()), ("Slowest", objects)] {
            laps.iter().for_each(|(name, time)| {
                reporter.status(verb, &format!("{:7.2}s {name}", time.as_secs_f64()))
            });
        }
    }
}
