//! The resolver against a search of every selection, on seeded random repositories.

use std::sync::Arc;

use fastrand::Rng;
use php_aot_manifest::Config;
use php_aot_registry_client::Client;
use php_aot_repository::{IgnoredPlatform, Link, Platform, Policy, Release, Repositories};
use php_aot_resolver::{Preference, Resolver, Scope, Stabilities};
use php_aot_support::{Failure, Silent};
use serde_json::{Value, json};

const PACKAGES: usize = 6;
const VERSIONS: u8 = 4;
/// Names from `PACKAGES` on exist only where they are provided or replaced.
const NAMES: usize = PACKAGES + 2;

/// A package, and a set of its versions as bits.
type Range = (usize, u8);
/// The version of each package, or 0.
type Selection = [u8; PACKAGES];

#[derive(Clone, Debug, Default)]
struct Version {
    requires: Vec<Range>,
    conflicts: Vec<Range>,
    provides: Vec<Range>,
    replaces: Vec<Range>,
}

#[derive(Debug)]
struct Problem {
    requires: Vec<Range>,
    packages: Vec<Vec<Version>>,
}

fn name(package: usize) -> String {
    format!("test/p{package}")
}

fn constraint(versions: u8) -> String {
    let listed = (1..=VERSIONS).filter(|version| versions & 1 << version != 0);
    listed.map(|version| format!("^{version}")).collect::<Vec<_>>().join(" || ")
}

fn table(ranges: &[Range]) -> Value {
    ranges.iter().map(|(package, versions)| (name(*package), constraint(*versions))).collect()
}

impl Problem {
    fn random(random: &mut Rng) -> Self {
        let mut ranges = |names: std::ops::Range<usize>, own: usize, percent: u8| {
            let mut range = |package| {
                let versions = (random.u8(1..1 << VERSIONS) | random.u8(..1 << VERSIONS)) << 1;
                (random.u8(..100) < percent).then_some((package, versions))
            };
            names.filter(|package| *package != own).filter_map(&mut range).collect::<Vec<_>>()
        };
        let mut packages = vec![Vec::<Version>::new(); PACKAGES];
        for (own, versions) in packages.iter_mut().enumerate() {
            for _ in 0..VERSIONS {
                // Releases with the same links are those that pruning acts on.
                let same = versions.last().filter(|_| ranges(0..1, NAMES, 35).len() == 1).cloned();
                versions.push(same.unwrap_or_else(|| Version {
                    requires: ranges(0..NAMES, own, 22),
                    conflicts: ranges(0..PACKAGES, own, 9),
                    provides: ranges(PACKAGES..PACKAGES + 1, own, 40),
                    replaces: ranges(PACKAGES + 1..NAMES, own, 40),
                }));
            }
        }
        let mut requires = ranges(0..PACKAGES, NAMES, 40);
        // A provider is only found if something names it, so one release names them all.
        packages[0]
            .push(Version { requires: (1..PACKAGES).map(|it| (it, !0)).collect(), ..Version::default() });
        packages[0].last_mut().unwrap().requires.push((NAMES, !0));
        requires.retain(|(package, _)| *package != 0);
        Self { requires, packages }
    }

    fn repository(&self) -> Value {
        let releases = self.packages.iter().enumerate().flat_map(|(package, versions)| {
            (1..).zip(versions).map(move |(number, version)| {
                json!({
                    "name": name(package),
                    "version": format!("{number}.0.0"),
                    "require": table(&version.requires),
                    "conflict": table(&version.conflicts),
                    "provide": table(&version.provides),
                    "replace": table(&version.replaces),
                })
            })
        });
        json!([{"type": "package", "package": releases.collect::<Value>()}, {"packagist.org": false}])
    }

    fn is_met_by(&self, selection: &Selection) -> bool {
        let chosen = || {
            (0..PACKAGES)
                .filter(|it| selection[*it] > 0)
                .map(|it| &self.packages[it][selection[it] as usize - 1])
        };
        let is_present = |&(package, versions): &Range| match selection.get(package) {
            Some(version) => versions & !1 & 1 << version != 0,
            None => chosen()
                .flat_map(|it| it.provides.iter().chain(&it.replaces))
                .any(|offer| offer.0 == package && offer.1 & versions != 0),
        };
        selection[0] > 0
            && self.requires.iter().all(is_present)
            && chosen().all(|it| it.requires.iter().all(is_present) && !it.conflicts.iter().any(is_present))
            && chosen().filter(|it| !it.replaces.is_empty()).count() <= 1
    }

    fn solutions(&self) -> Vec<Selection> {
        let base = usize::from(VERSIONS) + 1;
        let selection = |number: usize| std::array::from_fn(|at| (number / base.pow(at as u32) % base) as u8);
        (0..base.pow(PACKAGES as u32)).map(selection).filter(|it| self.is_met_by(it)).collect()
    }

    fn resolve(&self, lowest: bool) -> Result<Selection, Failure> {
        let client = Client::new(&Config::default(), "/nowhere".as_ref(), &Silent).unwrap();
        let root = json!({"name": "test/root", "version": "1.0.0"}).as_object().unwrap().clone();
        let resolver = Resolver {
            root: Arc::new(Release::from_object(root).unwrap()),
            repositories: &Repositories::new(
                [&Value::Null, &self.repository()],
                "/nowhere".into(),
                &client,
                &Silent,
            )
            .unwrap(),
            platform: &Platform::new(&Default::default()).unwrap(),
            ignored: &IgnoredPlatform::default(),
            policy: &Policy::default(),
            stabilities: Stabilities::default(),
            preference: Preference { lowest, ..Preference::default() },
            reporter: &Silent,
        };
        let others = self
            .requires
            .iter()
            .map(|(package, versions)| Link::parse(&name(*package), &constraint(*versions)));
        let requires: Vec<_> =
            [Link::parse(&name(0), "*")].into_iter().chain(others).map(Result::unwrap).collect();
        let solution = resolver
            .resolve(&requires, &Scope::default())
            .map_err(|error| error.downcast::<Failure>().unwrap())?;
        Ok(std::array::from_fn(|package| {
            let mut versions = solution.iter().filter(|it| *it.release.name == name(package));
            let version = versions.next().map_or(0, |it| it.release.version.numbers().next().unwrap() as u8);
            assert!(versions.next().is_none(), "two versions of {}", name(package));
            version
        }))
    }
}

#[test]
fn it_finds_an_answer_exactly_when_there_is_one() {
    let (mut solved, mut refused) = (0, 0);
    for seed in 0..400 {
        let problem = Problem::random(&mut Rng::with_seed(seed));
        let solutions = problem.solutions();
        for lowest in [false, true] {
            match problem.resolve(lowest) {
                Ok(answer) => {
                    assert!(
                        solutions.contains(&answer),
                        "seed {seed}: {answer:?} breaks a rule of {problem:?}"
                    );
                    solved += 1;
                }
                Err(failure) => {
                    assert_eq!(solutions.first(), None, "seed {seed}: {failure}");
                    assert!(
                        failure.message.contains("\n  the project requires test/p"),
                        "seed {seed}: {failure}"
                    );
                    refused += 1;
                }
            }
        }
    }
    assert!(solved > 100 && refused > 100, "{solved} solved and {refused} refused make a lopsided sample");
}
