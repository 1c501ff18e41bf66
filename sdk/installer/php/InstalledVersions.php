<?php

namespace Composer;

use Composer\Autoload\ClassLoader;
use Composer\Semver\VersionParser;

/**
 * Tells a program which packages are installed. It is php-aot's, with the public interface of Composer's.
 *
 * @phpstan-type Root array{
 *     name: string, pretty_version: string, version: string, reference: string|null, type: string,
 *     install_path: string, aliases: list<string>, dev: bool
 * }
 * @phpstan-type Entry array{
 *     pretty_version?: string, version?: string, reference?: string|null, type?: string,
 *     install_path?: string|null, aliases?: list<string>, dev_requirement: bool,
 *     replaced?: list<string>, provided?: list<string>
 * }
 * @phpstan-type Listing array{root: Root, versions: array<string, Entry>}
 */
class InstalledVersions
{
    /** @var Listing|null What `reload()` was given, in place of the listing beside this file. */
    private static $installed = null;

    /** @var array<string, Listing|null> By vendor folder. */
    private static $installedByVendor = [];

    /** @return list<string> The names of all packages that are installed, replaced or provided. */
    public static function getInstalledPackages()
    {
        return array_keys(self::entries());
    }

    /**
     * @param string $type
     * @return list<string>
     */
    public static function getInstalledPackagesByType($type)
    {
        $names = [];
        foreach (self::listings() as $listing) {
            foreach ($listing['versions'] as $name => $entry) {
                if (($entry['type'] ?? null) === $type) {
                    $names[] = $name;
                }
            }
        }

        return $names;
    }

    /**
     * @param string $packageName
     * @param bool $includeDevRequirements
     * @return bool
     */
    public static function isInstalled($packageName, $includeDevRequirements = true)
    {
        $entry = self::entries()[$packageName] ?? null;

        return $entry !== null && ($includeDevRequirements || empty($entry['dev_requirement']));
    }

    /**
     * @param string $packageName
     * @param string|null $constraint
     * @return bool
     */
    public static function satisfies(VersionParser $parser, $packageName, $constraint)
    {
        $wanted = $parser->parseConstraints((string) $constraint);

        return $parser->parseConstraints(self::getVersionRanges($packageName))->matches($wanted);
    }

    /**
     * @param string $packageName
     * @return string Every version that the name is installed as, as a constraint.
     */
    public static function getVersionRanges($packageName)
    {
        $entry = self::entry($packageName);
        $own = isset($entry['pretty_version']) ? [$entry['pretty_version']] : [];
        $ranges = array_merge($own, $entry['aliases'] ?? [], $entry['replaced'] ?? [], $entry['provided'] ?? []);

        return implode(' || ', $ranges);
    }

    /**
     * @param string $packageName
     * @return string|null Null for a name that is only replaced or provided, as in the next three methods.
     */
    public static function getVersion($packageName)
    {
        return self::entry($packageName)['version'] ?? null;
    }

    /**
     * @param string $packageName
     * @return string|null
     */
    public static function getPrettyVersion($packageName)
    {
        return self::entry($packageName)['pretty_version'] ?? null;
    }

    /**
     * @param string $packageName
     * @return string|null
     */
    public static function getReference($packageName)
    {
        return self::entry($packageName)['reference'] ?? null;
    }

    /**
     * @param string $packageName
     * @return string|null
     */
    public static function getInstallPath($packageName)
    {
        return self::entry($packageName)['install_path'] ?? null;
    }

    /** @return Root */
    public static function getRootPackage()
    {
        return self::listings()[0]['root'];
    }

    /**
     * @deprecated It knows of one autoloader only; use getAllRawData().
     * @return Listing|array{}
     */
    public static function getRawData()
    {
        $listing = self::listingIn(dirname(__DIR__));
        if ($listing === null) {
            return [];
        }

        return $listing;
    }

    /** @return list<Listing> */
    public static function getAllRawData()
    {
        return self::listings();
    }

    /**
     * @param Listing $data
     * @return void
     */
    public static function reload($data)
    {
        self::$installed = $data;
        self::$installedByVendor = [];
    }

    /** @return Entry */
    private static function entry(string $name): array
    {
        $entry = self::entries()[$name] ?? null;
        if ($entry === null) {
            throw new \OutOfBoundsException("Package \"$name\" is not installed");
        }

        return $entry;
    }

    /** @return array<string, Entry> Of two autoloaders with the same package, the first one counts. */
    private static function entries(): array
    {
        $entries = [];
        foreach (self::listings() as $listing) {
            $entries = $entries ? $entries + $listing['versions'] : $listing['versions'];
        }

        return $entries;
    }

    /** @return list<Listing> One for each registered autoloader, and for this file's if it is not among them. */
    private static function listings(): array
    {
        $knowsLoaders = method_exists(ClassLoader::class, 'getRegisteredLoaders');
        $vendors = $knowsLoaders ? array_keys(ClassLoader::getRegisteredLoaders()) : [];
        $listings = [];
        foreach (array_unique(array_merge($vendors, [dirname(__DIR__)])) as $vendor) {
            $listing = self::listingIn($vendor);
            if ($listing) {
                $listings[] = $listing;
            }
        }

        return $listings;
    }

    /** @return Listing|null */
    private static function listingIn(string $vendor): ?array
    {
        if (self::$installed !== null && $vendor === dirname(__DIR__)) {
            return self::$installed;
        }
        if (!array_key_exists($vendor, self::$installedByVendor)) {
            $file = "$vendor/composer/installed.php";
            /** @var Listing|null $listing */
            $listing = is_file($file) ? require $file : null;
            self::$installedByVendor[$vendor] = $listing;
        }

        return self::$installedByVendor[$vendor];
    }
}
