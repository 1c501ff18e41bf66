<?php

namespace Composer\Autoload;

/**
 * php-aot's class loader, with the public interface of Composer's.
 *
 * Types are in comments, because existing subclasses and mocks override these methods without any. The
 * properties have Composer's names and shapes, because a Composer autoloader that is included later in the
 * same process finds this class already declared, and fills them directly.
 */
class ClassLoader
{
    /** @var array<string, self> By vendor folder, in the order in which they are asked. */
    private static $registered = [];

    /** @var (\Closure(string): mixed)|null */
    private static $include = null;

    /** @var string|null */
    private $vendorDir;

    /** @var array<string, string> */
    private $classMap = [];

    /** @var array<string, list<string>> */
    private $prefixDirsPsr4 = [];

    /** @var array<string, array<string, int>> Only Composer's autoloaders write it, and nothing reads it. */
    private $prefixLengthsPsr4 = [];

    /** @var list<string> */
    private $fallbackDirsPsr4 = [];

    /** @var array<string, array<string, list<string>>> By first letter, then by prefix. */
    private $prefixesPsr0 = [];

    /** @var list<string> */
    private $fallbackDirsPsr0 = [];

    /** @var array<string, true> */
    private $absent = [];

    /** @var bool */
    private $isAuthoritative = false;

    /** @var bool */
    private $usesIncludePath = false;

    /** @var string|null */
    private $apcuPrefix = null;

    /** @param string|null $vendorDir */
    public function __construct($vendorDir = null)
    {
        $this->vendorDir = $vendorDir;
    }

    /** @return array<string, self> */
    public static function getRegisteredLoaders()
    {
        return self::$registered;
    }

    /**
     * @param bool $prepend
     * @return void
     */
    public function register($prepend = false)
    {
        spl_autoload_register([$this, 'loadClass'], true, $prepend);
        if ($this->vendorDir !== null) {
            unset(self::$registered[$this->vendorDir]);
            $own = [$this->vendorDir => $this];
            self::$registered = $prepend ? $own + self::$registered : self::$registered + $own;
        }
    }

    /** @return void */
    public function unregister()
    {
        spl_autoload_unregister([$this, 'loadClass']);
        unset(self::$registered[(string) $this->vendorDir]);
    }

    /**
     * @param string $class
     * @return true|null
     */
    public function loadClass($class)
    {
        $file = $this->findFile($class);
        if (!$file) {
            return null;
        }
        $include = self::$include ?? self::$include = self::includer();
        $include($file);

        return true;
    }

    /**
     * @param string $class
     * @return string|false
     */
    public function findFile($class)
    {
        if (isset($this->classMap[$class])) {
            return $this->classMap[$class];
        }
        if ($this->isAuthoritative || isset($this->absent[$class])) {
            return false;
        }
        $file = $this->apcuPrefix === null ? $this->search($class) : $this->recall($this->apcuPrefix, $class);
        if ($file === false) {
            $this->absent[$class] = true;
        }

        return $file;
    }

    /** @return array<string, string> */
    public function getClassMap()
    {
        return $this->classMap;
    }

    /**
     * @param array<string, string> $classMap
     * @return void
     */
    public function addClassMap(array $classMap)
    {
        $this->classMap = $this->classMap ? array_merge($this->classMap, $classMap) : $classMap;
    }

    /** @return array<string, list<string>> */
    public function getPrefixesPsr4()
    {
        return $this->prefixDirsPsr4;
    }

    /** @return list<string> */
    public function getFallbackDirsPsr4()
    {
        return $this->fallbackDirsPsr4;
    }

    /**
     * @param string $prefix
     * @param list<string>|string $paths
     * @return void
     */
    public function setPsr4($prefix, $paths)
    {
        if (!$prefix) {
            $this->fallbackDirsPsr4 = self::listOf($paths);
        } elseif (substr($prefix, -1) === '\\') {
            $this->prefixDirsPsr4[$prefix] = self::listOf($paths);
        } else {
            throw new \InvalidArgumentException("The PSR-4 prefix $prefix must end with a namespace separator.");
        }
    }

    /**
     * @param string $prefix
     * @param list<string>|string $paths
     * @param bool $prepend
     * @return void
     */
    public function addPsr4($prefix, $paths, $prepend = false)
    {
        $known = $prefix ? $this->prefixDirsPsr4[$prefix] ?? [] : $this->fallbackDirsPsr4;
        self::setPsr4($prefix, self::joined($known, self::listOf($paths), (bool) $prepend));
    }

    /** @return array<string, list<string>> */
    public function getPrefixes()
    {
        return array_merge([], ...array_values($this->prefixesPsr0));
    }

    /** @return list<string> */
    public function getFallbackDirs()
    {
        return $this->fallbackDirsPsr0;
    }

    /**
     * @param string $prefix
     * @param list<string>|string $paths
     * @return void
     */
    public function set($prefix, $paths)
    {
        if ($prefix) {
            $this->prefixesPsr0[$prefix[0]][$prefix] = self::listOf($paths);
        } else {
            $this->fallbackDirsPsr0 = self::listOf($paths);
        }
    }

    /**
     * @param string $prefix
     * @param list<string>|string $paths
     * @param bool $prepend
     * @return void
     */
    public function add($prefix, $paths, $prepend = false)
    {
        $known = $prefix ? $this->prefixesPsr0[$prefix[0]][$prefix] ?? [] : $this->fallbackDirsPsr0;
        self::set($prefix, self::joined($known, self::listOf($paths), (bool) $prepend));
    }

    /** @return bool */
    public function getUseIncludePath()
    {
        return $this->usesIncludePath;
    }

    /**
     * @param bool $useIncludePath
     * @return void
     */
    public function setUseIncludePath($useIncludePath)
    {
        $this->usesIncludePath = $useIncludePath;
    }

    /** @return bool */
    public function isClassMapAuthoritative()
    {
        return $this->isAuthoritative;
    }

    /**
     * @param bool $classMapAuthoritative
     * @return void
     */
    public function setClassMapAuthoritative($classMapAuthoritative)
    {
        $this->isAuthoritative = $classMapAuthoritative;
    }

    /** @return string|null */
    public function getApcuPrefix()
    {
        return $this->apcuPrefix;
    }

    /**
     * @param string|null $apcuPrefix Has no effect where APCu is off.
     * @return void
     */
    public function setApcuPrefix($apcuPrefix)
    {
        $this->apcuPrefix = function_exists('apcu_enabled') && apcu_enabled() ? $apcuPrefix : null;
    }

    /** @return string|false */
    private function recall(string $prefix, string $class)
    {
        $isKnown = false;
        /** @var string|false $file */
        $file = apcu_fetch($prefix . $class, $isKnown);
        if (!$isKnown) {
            $file = $this->search($class);
            apcu_add($prefix . $class, $file);
        }

        return $file;
    }

    /** @return string|false */
    private function search(string $class)
    {
        $path = strtr($class, '\\', '/') . '.php';
        // The longest namespace first.
        for ($namespace = $class; ($end = strrpos($namespace, '\\')) !== false;) {
            $namespace = substr($class, 0, $end);
            foreach ($this->prefixDirsPsr4[$namespace . '\\'] ?? [] as $folder) {
                $file = $folder . substr($path, $end);
                if (file_exists($file)) {
                    return $file;
                }
            }
        }

        return self::firstExisting($this->fallbackDirsPsr4, $path) ?? $this->searchPsr0($class, $path);
    }

    /** @return string|false */
    private function searchPsr0(string $class, string $psr4Path)
    {
        $nameStart = (int) strrpos($psr4Path, '/');
        $path = substr($psr4Path, 0, $nameStart) . strtr(substr($psr4Path, $nameStart), '_', '/');
        $folders = [];
        foreach ($this->prefixesPsr0[$class[0] ?? ''] ?? [] as $prefix => $ofPrefix) {
            if (strncmp($class, $prefix, strlen($prefix)) === 0) {
                $folders = array_merge($folders, $ofPrefix);
            }
        }

        return self::firstExisting(array_merge($folders, $this->fallbackDirsPsr0), $path)
            ?? ($this->usesIncludePath ? stream_resolve_include_path($path) : false);
    }

    /** @param array<string> $folders */
    private static function firstExisting(array $folders, string $path): ?string
    {
        foreach ($folders as $folder) {
            if (file_exists("$folder/$path")) {
                return "$folder/$path";
            }
        }

        return null;
    }

    /**
     * @param list<string>|string $paths
     * @return list<string>
     */
    private static function listOf($paths): array
    {
        return is_array($paths) ? $paths : [$paths];
    }

    /**
     * @param list<string> $known
     * @param list<string> $added
     * @return list<string>
     */
    private static function joined(array $known, array $added, bool $addedFirst): array
    {
        return $addedFirst ? array_merge($added, $known) : array_merge($known, $added);
    }

    /**
     * Includes files in a scope that has neither `$this` nor `self`.
     *
     * @return \Closure(string): mixed
     */
    private static function includer(): \Closure
    {
        /** @var \Closure(string): mixed */
        return \Closure::bind(static function (string $file) {
            return include $file;
        }, null, null);
    }
}
