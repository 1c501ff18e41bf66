//! `platform_check.php`, which stops a program on a PHP that its production packages cannot run on.

use std::collections::BTreeSet;

use php_aot_manifest::Project;
use php_aot_package::{LinkKind, Package, RootPackage};
use php_aot_versions::Constraint;
use wildmatch::WildMatch;

use super::AutoloadOptions;
use crate::Installed;
use crate::php::{self, Php};

const TEMPLATE: &str = r"(static function (): void {
    $missing = array();
    if (PHP_VERSION_ID < {{}}) {
        $missing[] = 'PHP ' . {{}} . ' or later (this is ' . PHP_VERSION . ')';
    }
    if ({{}} && PHP_INT_SIZE < 8) {
        $missing[] = 'a 64-bit PHP';
    }
    foreach ({{}} as $extension) {
        $isForTerminals = $extension === 'pcntl' || $extension === 'readline';
        if (!extension_loaded($extension) && (PHP_SAPI === 'cli' || !$isForTerminals)) {
            $missing[] = 'the PHP extension ' . $extension;
        }
    }
    if ($missing) {
        if (!headers_sent()) {
            header('HTTP/1.1 500 Internal Server Error');
        }
        throw new RuntimeException('The installed packages require ' . implode(', ', $missing) . '.');
    }
})();
";

/// Gives `None` if there is nothing to check.
pub(super) fn render(
    project: &Project,
    root: &RootPackage,
    installed: &Installed,
    options: &AutoloadOptions,
) -> Option<Vec<u8>> {
    if !project.config.flag("platform-check", true) {
        return None;
    }
    let is_ignored = |name: &str| {
        options.ignored_platform.iter().any(|pattern| WildMatch::new_case_insensitive(pattern).matches(name))
    };
    let packages = || installed.packages.iter().chain([&root.package]);
    let production = || packages().filter(|package| !installed.dev_names.contains(&package.name));
    let requirements = production().flat_map(|package| package.links(LinkKind::Require));
    let requirements: BTreeSet<_> = requirements.filter(|(name, _)| !is_ignored(name)).collect();

    let on_php = requirements.iter().filter(|(name, _)| matches!(*name, "php" | "php-64bit"));
    let lowest = on_php.filter_map(|(_, range)| lowest_release(range)).max().unwrap_or_default();
    let needs_64_bits = requirements.iter().any(|(name, _)| *name == "php-64bit");
    let checks_extensions = project.config.get("platform-check") == true;
    let extensions: BTreeSet<_> = (requirements.iter())
        .filter(|(name, range)| {
            checks_extensions && !packages().any(|package| stands_in(package, name, range))
        })
        .filter_map(|(name, _)| Some(name.strip_prefix("ext-")?.replace("zend-opcache", "zend opcache")))
        .collect();

    let [major, minor, patch] = lowest;
    let id = major.saturating_mul(10_000).saturating_add(minor.min(99) * 100 + patch.min(99));
    let values = [
        Php::code(id.to_string()),
        Php::text(format!("{major}.{minor}.{patch}")),
        Php::flag(needs_64_bits),
        Php::list(extensions.iter().map(Php::text)),
    ];
    (id > 0 || needs_64_bits || !extensions.is_empty()).then(|| php::file(TEMPLATE, values))
}

fn lowest_release(range: &str) -> Option<[u64; 3]> {
    let constraint = Constraint::parse(range).ok()?;
    let bound = constraint.lower_bound()?;
    let mut numbers = bound.version.numbers();
    let [major, minor, patch] = [(); 3].map(|()| numbers.next().unwrap_or(0));
    Some([major, minor, patch.saturating_add((!bound.inclusive).into())])
}

/// Whether `package` is a polyfill for the requirement.
fn stands_in(package: &Package, name: &str, range: &str) -> bool {
    let offers = package.links(LinkKind::Provide).chain(package.links(LinkKind::Replace));
    offers.filter(|(offered, _)| *offered == name).any(|(_, offered)| {
        let offered = if offered == "self.version" { &package.pretty_version } else { offered };
        matches!((Constraint::parse(offered), Constraint::parse(range)), (Ok(a), Ok(b)) if a.intersects(&b))
    })
}
