//! The expected values are those of composer/semver.

use php_aot_versions::{Constraint, Stability, Version};

fn version(text: &str) -> Version {
    Version::parse(text).unwrap()
}

#[test]
fn versions_are_normalized() {
    let examples = [
        ("v7.3", "7.3.0.0", Stability::Stable),
        ("3.1.4+nightly", "3.1.4.0", Stability::Stable),
        ("4.2.0-b.7", "4.2.0.0-beta7", Stability::Beta),
        ("4.2rc2", "4.2.0.0-RC2", Stability::Rc),
        ("4.2.0-p1", "4.2.0.0-patch1", Stability::Stable),
        ("6.x-dev", "6.9999999.9999999.9999999-dev", Stability::Dev),
        ("dev-fix/typo", "dev-fix/typo", Stability::Dev),
        ("2031-07-09", "2031.07.09", Stability::Stable),
    ];
    for (written, normal, stability) in examples {
        assert_eq!((version(written).as_str(), version(written).stability()), (normal, stability));
    }
    assert!(["", "seven", "1.2.3.4.5", "1.0-gamma"].iter().all(|text| Version::parse(text).is_err()));
}

#[test]
fn versions_are_ordered() {
    let rising = [
        "dev-main",
        "4.2-dev",
        "4.2-alpha",
        "4.2-beta2",
        "4.2-beta10",
        "4.2-RC1",
        "4.2",
        "4.2-p1",
        "4.10",
        "4.x-dev",
    ];
    assert!(rising.map(version).is_sorted_by(|a, b| a.compare(b).is_lt()));
}

#[test]
fn constraints_allow_and_refuse() {
    let examples = [
        ("^4.2.1", "4.2.1-beta 4.9.0 4.x-dev", "4.2.0 5.0.0-alpha dev-main"),
        ("^0.4", "0.4.9", "0.5.0"),
        ("^4.2.1+build", "4.2.1", "4.2.1-beta"),
        ("~4.2", "4.2.0 4.9.0", "5.0.0"),
        ("~4.2.1", "4.2.9", "4.3.0"),
        ("4.2.*", "4.2.0 4.2.x-dev", "4.3.0"),
        ("4.2 - 5.1", "4.2.0 5.1.9", "5.2.0"),
        (">=4, <5 || dev-main", "4.0.0-RC1 dev-main", "5.0.0-beta dev-next"),
        ("!=4.2", "4.2.1 dev-main", "4.2.0"),
        ("dev-main#abc123 as 4.2.0", "dev-main", "4.2.0"),
    ];
    for (written, allowed, refused) in examples {
        let constraint = Constraint::parse(written).unwrap();
        assert!(allowed.split(' ').all(|it| constraint.matches(&version(it))), "{written} and {allowed}");
        assert!(!refused.split(' ').any(|it| constraint.matches(&version(it))), "{written} and {refused}");
    }
    assert!(["", "^", ">=4 ||", "~>4.2", "4.*.2"].iter().all(|text| Constraint::parse(text).is_err()));
}

#[test]
fn set_operations_agree_with_matching() {
    let written =
        ["*", "^1", "~1.2.0", ">1.2 <=2", "!=1.2", "1.2", "<1 || >=2", "dev-a", "!=dev-a", "dev-a || ^2"];
    let constraints = written.map(|text| Constraint::parse(text).unwrap());
    let points =
        ["0.5", "1.0", "1.2-beta", "1.2", "1.2.5", "1.9", "2.0", "2.5", "3.0", "dev-a", "dev-b"].map(version);
    for (a, b) in constraints.iter().flat_map(|a| constraints.iter().map(move |b| (a, b))) {
        for point in &points {
            assert_eq!(a.union(b).matches(point), a.matches(point) || b.matches(point));
            assert_eq!(a.intersection(b).matches(point), a.matches(point) && b.matches(point));
        }
        assert_eq!(a.intersects(b), points.iter().any(|it| a.matches(it) && b.matches(it)));
        assert_eq!(a.is_subset_of(b), points.iter().all(|it| !a.matches(it) || b.matches(it)));
    }
}
