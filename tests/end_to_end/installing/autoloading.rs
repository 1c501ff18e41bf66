//! The autoloader and `InstalledVersions`, held against Composer's where it can be.

use serde_json::json;

use super::fixtures::{Project, manifest, with};
use crate::support::Expect;

/// Prints all that a program can learn from the autoloader.
const FACTS: &str = r#"
    use Composer\InstalledVersions as Versions;
    $real = fn ($paths) => array_map('realpath', (array) $paths);
    $classes = ['App\Main', 'AppTest\MainTest', 'Lib\Sub\Item', 'Old_Thing', 'Legacy\Deep\Part', 'Mapped', 'Hidden',
        'Fallback', 'Dev\Tool', 'Lib\Misplaced', 'Absent'];
    $facts = [
        array_map(fn ($class) => class_exists($class), $classes),
        array_map($real, $loader->getClassMap() + $loader->getPrefixesPsr4() + $loader->getPrefixes()),
        [$real($loader->getFallbackDirsPsr4()), $loader->isClassMapAuthoritative()],
        [$real(explode(':', get_include_path())), array_keys($GLOBALS['__composer_autoload_files'])],
    ];
    foreach (Versions::getInstalledPackages() as $name) {
        $path = Versions::getInstallPath($name);
        // Their order differs between releases of Composer.
        $ranges = explode(' || ', Versions::getVersionRanges($name));
        sort($ranges);
        $facts[] = [$name, $ranges, Versions::getVersion($name), Versions::getReference($name),
            Versions::isInstalled($name, false), $path ? realpath($path) : null];
    }
    $facts[] = ['install_path' => realpath(Versions::getRootPackage()['install_path'])] + Versions::getRootPackage();
    foreach (['psr4', 'namespaces', 'classmap', 'files'] as $map) {
        $facts[] = array_map($real, require "vendor/composer/autoload_$map.php");
    }
    echo json_encode($facts, JSON_PRETTY_PRINT);
"#;

/// Uses every kind of rule, and of package.
fn varied_project() -> Project {
    let project = Project::empty();
    let library = [
        ("src/Sub/Item.php", r"<?php namespace Lib\Sub; class Item {}"),
        ("src/Wrong.php", r"<?php namespace Lib; class Misplaced {}"),
        ("old/Old/Thing.php", "<?php class Old_Thing {}"),
        ("maps/any.inc", "<?php class Mapped {}"),
        ("maps/tests/hidden.php", "<?php class Hidden {}"),
        ("load.php", "<?php echo 'lib ';"),
    ];
    let library = with(
        project.publish("test/lib", "1.2.0", &library),
        json!({
            "require": {"test/zero": "*"}, "provide": {"test/api": "1.0"}, "replace": {"test/part": "self.version"},
            "include-path": ["old"],
            "autoload": {
                "psr-4": {"Lib\\": "src"}, "psr-0": {"Old_": "old/"}, "classmap": ["maps"], "files": ["load.php"],
                "exclude-from-classmap": ["/maps/**/hidden.php"],
            },
        }),
    );
    let legacy =
        [("Part.php", r"<?php namespace Legacy\Deep; class Part {}"), ("load.php", "<?php echo 'zero ';")];
    let legacy = with(
        project.publish("test/zero", "0.1.0", &legacy),
        json!({"target-dir": "Legacy/Deep", "autoload": {"psr-0": {"Legacy\\Deep": ""}, "files": ["load.php"]}}),
    );
    let tool = project.publish("test/tool", "3.0.0", &[("Tool.php", "<?php namespace Dev; class Tool {}")]);
    let tool = with(tool, json!({"autoload": {"psr-4": {"Dev\\": ""}}}));
    let set = json!({"name": "test/set", "version": "1.0.0", "type": "metapackage"});
    let own = json!({
        "version": "2.0.0",
        "require": {"test/lib": "1.2.0 as 1.9.0", "test/set": "*"},
        "require-dev": {"test/tool": "*"},
        "autoload": {"psr-4": {"App\\": "src/", "": "other/"}, "files": ["load.php"]},
        "autoload-dev": {"psr-4": {"AppTest\\": "tests/"}},
    });
    project.write("composer.json", with(manifest(&[library, legacy, tool, set]), own).to_string());
    project.write("src/Main.php", "<?php namespace App; class Main {}");
    project.write("tests/MainTest.php", "<?php namespace AppTest; class MainTest {}");
    project.write("other/Fallback.php", "<?php class Fallback {}");
    project.write("load.php", "<?php echo 'app ';");
    project
}

#[test]
fn programs_see_what_they_see_under_composer() {
    let project = varied_project();
    for flags in ["", " --no-dev", " --optimize-autoloader", " --classmap-authoritative"] {
        let arguments = format!("install{flags}");
        let seen = [project.composer(&arguments), project.tool(&arguments)].map(|mut install| {
            project.remove("vendor");
            install.succeeds();
            project.php(FACTS) + &project.read("vendor/composer/installed.json")
        });
        let [theirs, ours] = seen.each_ref().map(|facts| facts.lines().collect::<Vec<_>>());
        let same = theirs.iter().zip(&ours).take_while(|(a, b)| a == b).count();
        let around = |lines: &[&str]| lines[same.saturating_sub(8)..lines.len().min(same + 4)].join("\n");
        assert!(theirs == ours, "{arguments}:\n{}\nis not\n{}", around(&ours), around(&theirs));
    }
}

#[test]
fn each_tool_accepts_the_vendor_folder_of_the_other() {
    let project = varied_project();
    project.tool("install").succeeds();
    let facts = project.php(FACTS);
    assert!(project.composer("install").succeeds().stderr.contains("Nothing to install"));
    assert_eq!(project.php(FACTS), facts);
    assert!(project.tool("install").succeeds().stderr.contains("nothing to install"));
    assert_eq!(project.php(FACTS), facts);
}

#[test]
fn our_autoloader_and_composers_work_in_one_process() {
    let (ours, theirs) = (varied_project(), Project::new(json!({"autoload": {"psr-4": {"Other\\": ""}}})));
    theirs.write("Thing.php", "<?php namespace Other; class Thing {}");
    ours.tool("install").succeeds();
    theirs.composer("install").succeeds();
    for (first, second) in [(&ours, &theirs), (&theirs, &ours)] {
        let code = format!(
            r"require '{}'; new App\Main; new Other\Thing; echo Composer\InstalledVersions::getVersion('test/lib');",
            second.path("vendor/autoload.php").display()
        );
        assert_eq!(first.php(&code), "zero lib app 1.2.0.0");
    }
}

#[test]
fn a_project_can_be_moved() {
    let project = varied_project();
    project.tool("install --optimize-autoloader").succeeds();
    let moved = Project::empty();
    moved.remove(".");
    std::fs::rename(project.path("."), moved.path(".")).unwrap();
    assert_eq!(moved.php(r"new App\Main; new Lib\Sub\Item; new Mapped;"), "zero lib app ");
}

#[test]
fn dump_autoload_keeps_to_the_last_install_on_dev_packages() {
    let project = varied_project();
    let has_dev = || project.php(r"echo (int) class_exists('AppTest\MainTest');").ends_with('1');
    project.tool("install --no-dev").succeeds();
    project.tool("dump-autoload").succeeds();
    assert!(!has_dev());
    project.tool("dump-autoload --dev").succeeds();
    assert!(has_dev());
}

#[test]
fn a_fresh_autoloader_is_kept_until_anything_that_it_depends_on_changes() {
    let project = Project::new(json!({"autoload": {"classmap": ["map"], "psr-4": {"": "later"}}}));
    project.write("map/deep/a.php", "<?php class A {}");
    let rewrite_in_secret = || {
        let path = project.path("map/deep/a.php");
        let modified = path.metadata().unwrap().modified().unwrap();
        std::fs::write(&path, "<?php class B {}").unwrap();
        std::fs::File::open(path).unwrap().set_modified(modified).unwrap();
    };
    let changes: [(&dyn Fn(), &str); 6] = [
        (&rewrite_in_secret, "B"),
        (&|| project.write("map/deep/c.php", "<?php class C {}"), "B C"),
        (&|| project.remove("map/deep/a.php"), "C"),
        (&|| project.write("later/D.php", "<?php class D {}"), "C D"),
        (&|| project.remove("vendor/composer/autoload_static.php"), "C D"),
        (&|| project.write("composer.json", r#"{"autoload": {"classmap": ["later"]}}"#), "D"),
    ];
    for (change, classes) in changes {
        let dump = || project.tool("dump-autoload --optimize").succeeds().stderr;
        assert!((0..20).any(|_| dump().contains("Kept")));
        change();
        assert!(dump().contains("Generated"));
        assert_eq!(
            project.php(r"echo implode(' ', preg_grep('/^.$/', array_keys($loader->getClassMap())));"),
            classes
        );
    }
}

#[test]
fn strict_flags_turn_warnings_into_exit_codes() {
    let project =
        Project::new(json!({"autoload": {"psr-4": {"App\\": "src"}, "classmap": ["a.php", "b.php"]}}));
    project.write("src/Wrong.php", "<?php namespace App; class Right {}");
    project.write("a.php", "<?php class Twin {}");
    project.write("b.php", "<?php class Twin {}");
    project.tool("dump-autoload --optimize").succeeds();
    project.tool("dump-autoload --strict-psr").fails_with(&["need --optimize"]);
    project.tool("dump-autoload -o --strict-psr").fails_with(&[r"App\Right in src/Wrong.php", "PSR-4"]);
    assert!(
        project.tool("dump-autoload -o --strict-ambiguous").exits_with(2).stderr.contains("also in b.php")
    );
}

#[test]
fn a_classmap_rule_that_leads_nowhere_is_an_error() {
    let project = Project::new(json!({"autoload": {"classmap": ["missing"]}}));
    project.tool("dump-autoload").fails_with(&["missing, which does not exist"]);
}

#[test]
fn the_platform_check_stops_a_program_on_a_php_that_is_too_old() {
    let require = json!({"php": ">=99.1", "ext-absent": "*"});
    let project = Project::new(json!({"require": require, "config": {"platform-check": true}}));
    project.tool("dump-autoload").succeeds();
    let ran = project.command("php").args(["-d", "display_errors=1", "vendor/autoload.php"]).exits_with(255);
    assert!(ran.stdout.contains("PHP 99.1.0 or later") && ran.stdout.contains("extension absent"));

    project.tool("dump-autoload --ignore-platform-req php --ignore-platform-req ext-*").succeeds();
    assert_eq!(project.php("echo 'runs';"), "runs");
}

#[test]
fn text_of_a_package_stays_text() {
    let (project, folder) = (Project::empty(), "it's '.exit(9).' $x ?>");
    let files =
        [(&*format!("{folder}/A.php"), "<?php class A {}"), (&*format!("{folder}/load.php"), "loaded")];
    let rules = json!({"psr-0": {folder: folder}, "classmap": [folder], "files": [files[1].0]});
    let library =
        with(project.publish("test/lib", "1.0.0", &files), json!({"autoload": rules, "type": "x'y\\"}));
    project.require(&[library]);
    project.tool("install").succeeds();
    assert_eq!(project.php(r"new A; echo count(Composer\InstalledVersions::getAllRawData());"), "loaded1");
}
