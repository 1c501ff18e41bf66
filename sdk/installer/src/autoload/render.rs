//! The autoloader's files. They have Composer's names and shapes, since other tools read them.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use md5::{Digest, Md5};
use php_aot_manifest::Project;
use php_aot_package::content_hash;
use php_aot_support::files;

use super::class_map::ClassMap;
use super::rules::{Prefixes, Rules};
use super::{AutoloadOptions, Change};
use crate::php::{self, Php};

const INITIALIZER: &str = "ComposerAutoloaderInit";

const ENTRY: &str = "require_once __DIR__ . '/composer/autoload_real.php';

return {{}}::getLoader();
";

const MAP: &str = "$vendorDir = dirname(__DIR__);
$baseDir = {{}};

return {{}};
";

/// Constant expressions, which OPcache keeps ready-made.
const STATIC_MAPS: &str = "namespace Composer\\Autoload;

class ComposerStaticInit{{}}
{
    public static $files = {{}};

    public static $prefixDirsPsr4 = {{}};

    public static $prefixDirsPsr0 = {{}};

    public static $classMap = {{}};
}
";

/// Only the loader's public methods are used: the class may be that of another project in this process.
const SET_UP: &str = r"use Composer\Autoload\ClassLoader;
use Composer\Autoload\ComposerStaticInit{{}} as Maps;

class {{}}
{
    private static $loader;

    public static function getLoader(): ClassLoader
    {
        if (self::$loader !== null) {
            return self::$loader;
        }
        if (!class_exists(ClassLoader::class, false)) {
            require __DIR__ . '/ClassLoader.php';
        }
        require __DIR__ . '/autoload_static.php';

        $loader = new ClassLoader(dirname(__DIR__));
        foreach (Maps::$prefixDirsPsr4 as $prefix => $folders) {
            $loader->setPsr4($prefix, $folders);
        }
        foreach (Maps::$prefixDirsPsr0 as $prefix => $folders) {
            $loader->set($prefix, $folders);
        }
        $loader->addClassMap(Maps::$classMap);
{{}}        $loader->register({{}});
        self::$loader = $loader;

        $load = Closure::bind(static function (string $file): void {
            require $file;
        }, null, null);
        foreach (Maps::$files as $key => $file) {
            if (empty($GLOBALS['__composer_autoload_files'][$key])) {
                $GLOBALS['__composer_autoload_files'][$key] = true;
                $load($file);
            }
        }

        return $loader;
    }
}
";

pub(super) struct Output<'a> {
    pub project: &'a Project,
    pub rules: &'a Rules,
    pub classes: &'a ClassMap,
    pub options: &'a AutoloadOptions,
    pub platform_check: Option<Vec<u8>>,
}

impl Output<'_> {
    /// Gives all the paths.
    pub fn write(&self) -> Result<Vec<PathBuf>> {
        let write = |(path, content): Change| {
            content
                .map_or_else(|| files::remove(&path), |content| files::write_if_changed(&path, content))?;
            Ok(path)
        };
        self.render()?.into_iter().map(write).collect()
    }

    /// `autoload.php` comes last, so that it never leads to a file that is not there.
    pub fn render(&self) -> Result<Vec<Change>> {
        let (vendor, rules) = (self.project.vendor_dir(), self.rules);
        let folder = vendor.join("composer");
        let suffix = self.suffix(&vendor)?;
        let initializer = Php::code(format!("{INITIALIZER}{suffix}"));

        let places = Places::of(&vendor, &self.project.root);
        let map = |content| php::file(MAP, [places.root_from_vendor(), content]);
        let [files, psr4, psr0, classes] = self.tables(0, |path| places.by_variable(path));
        let include_paths = Php::list(rules.include_paths.iter().map(|path| places.by_variable(path)));
        let statics =
            [Php::code(&*suffix)].into_iter().chain(self.tables(1, |path| places.by_constant(path)));
        let prepends = Php::flag(self.project.config.flag("prepend-autoloader", true));
        let set_up = [Php::code(&*suffix), initializer.clone(), self.extra_steps(&suffix), prepends];
        let contents = [
            ("ClassLoader.php", Some(include_bytes!("../../php/ClassLoader.php").into())),
            ("autoload_psr4.php", Some(map(psr4))),
            ("autoload_namespaces.php", Some(map(psr0))),
            ("autoload_classmap.php", Some(map(classes))),
            ("autoload_files.php", (!rules.files.is_empty()).then(|| map(files))),
            ("include_paths.php", (!rules.include_paths.is_empty()).then(|| map(include_paths))),
            ("platform_check.php", self.platform_check.clone()),
            ("autoload_static.php", Some(php::file(STATIC_MAPS, statics))),
            ("autoload_real.php", Some(php::file(SET_UP, set_up))),
            ("../autoload.php", Some(php::file(ENTRY, [initializer]))),
        ];
        Ok(contents.map(|(name, content)| (files::normalize(&folder.join(name)), content)).into())
    }

    fn tables(&self, depth: usize, path: impl Fn(&Path) -> Php) -> [Php; 4] {
        let prefixes = |prefixes: &Prefixes| {
            let list = |folders: &[PathBuf]| Php::list(folders.iter().map(|folder| path(folder)));
            Php::table(depth, prefixes.iter().rev().map(|(prefix, folders)| (prefix, list(folders))))
        };
        [
            Php::table(depth, self.rules.files.iter().map(|(key, file)| (key, path(file)))),
            prefixes(&self.rules.psr4),
            prefixes(&self.rules.psr0),
            Php::table(depth, self.classes.files.iter().map(|(class, file)| (class, path(file)))),
        ]
    }

    /// The statements that only some projects need.
    fn extra_steps(&self, suffix: &str) -> Php {
        let include_paths = "$paths = require __DIR__ . '/include_paths.php';
        set_include_path(implode(PATH_SEPARATOR, $paths) . PATH_SEPARATOR . get_include_path());";
        let steps = [
            (self.platform_check.is_some(), "require __DIR__ . '/platform_check.php';"),
            (!self.rules.include_paths.is_empty(), include_paths),
            (self.project.config.flag("use-include-path", false), "$loader->setUseIncludePath(true);"),
            (self.options.authoritative, "$loader->setClassMapAuthoritative(true);"),
            (self.options.apcu, "$loader->setApcuPrefix({{}});"),
        ];
        let needed = steps.iter().filter(|(is_needed, _)| *is_needed);
        let template: String = needed.map(|(_, step)| format!("        {step}\n")).collect();
        // APCu outlives a deployment, so by default each dump has keys of its own.
        let fresh_prefix =
            || format!("{:x}", Md5::digest(format!("{suffix}{:?}", std::time::SystemTime::now())));
        let prefix = self.options.apcu.then(|| self.options.apcu_prefix.clone().unwrap_or_else(fresh_prefix));
        Php::code(php::fill(&template, prefix.map(Php::text)))
    }

    /// Tells this project's classes from those of another in the same process. Once chosen, it stays.
    fn suffix(&self, vendor: &Path) -> Result<String> {
        let is_word = |character: char| character.is_ascii_alphanumeric() || character == '_';
        if let Some(suffix) =
            self.project.config.get("autoloader-suffix").as_str().filter(|it| !it.is_empty())
        {
            ensure!(suffix.chars().all(is_word), "`autoloader-suffix` may hold only letters, digits and `_`");
            return Ok(suffix.into());
        }
        let entry = std::fs::read_to_string(vendor.join("autoload.php")).unwrap_or_default();
        let earlier =
            entry.split_once(INITIALIZER).and_then(|(_, rest)| rest.split(|it| !is_word(it)).next());
        Ok(match earlier {
            Some(suffix) => suffix.into(),
            None if self.project.lock_path().exists() => content_hash(&self.project.manifest.composer),
            None => format!("{:x}", Md5::digest(self.project.root.as_os_str().as_encoded_bytes())),
        })
    }
}

/// Writes paths so that the project can be moved.
struct Places<'a> {
    vendor: &'a Path,
    root: &'a Path,
    /// The way from where `vendor/` really is, which is what PHP's `__DIR__` starts at, to the root.
    way_to_root: PathBuf,
}

impl<'a> Places<'a> {
    fn of(vendor: &'a Path, root: &'a Path) -> Self {
        let real_vendor = vendor.canonicalize().unwrap_or_else(|_| vendor.into());
        Self { vendor, root, way_to_root: files::relative(&real_vendor, root) }
    }

    fn root_from_vendor(&self) -> Php {
        let climbs = self.way_to_root.iter().take_while(|part| *part == "..").count();
        let above = format!("{}$vendorDir{}", "dirname(".repeat(climbs), ")".repeat(climbs));
        let rest: PathBuf = self.way_to_root.iter().skip(climbs).collect();
        if rest.as_os_str().is_empty() { Php::code(above) } else { Php::below(&above, &rest) }
    }

    fn by_variable(&self, path: &Path) -> Php {
        match path.strip_prefix(self.vendor) {
            Ok(rest) => Php::below("$vendorDir", rest),
            Err(_) => self.outside_vendor(path, |rest| Php::below("$baseDir", rest)),
        }
    }

    fn by_constant(&self, path: &Path) -> Php {
        let from_vendor = |way: &Path| Php::below("__DIR__", &Path::new("..").join(way));
        match path.strip_prefix(self.vendor) {
            Ok(rest) => from_vendor(rest),
            Err(_) => self.outside_vendor(path, |rest| from_vendor(&self.way_to_root.join(rest))),
        }
    }

    /// A path that shares only `/` with the project does not move with it.
    fn outside_vendor(&self, path: &Path, from_root: impl Fn(&Path) -> Php) -> Php {
        if path.starts_with(self.root) || path.iter().nth(1) == self.root.iter().nth(1) {
            from_root(&files::relative(self.root, path))
        } else {
            Php::text(path.as_os_str().as_encoded_bytes())
        }
    }
}
