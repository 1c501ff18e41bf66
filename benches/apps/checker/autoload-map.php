<?php

declare(strict_types=1);

// Prints, one sorted fact a line, what vendor/autoload.php of the current folder sets up.

use Composer\InstalledVersions;

$root = getcwd();
$loader = require "$root/vendor/autoload.php";
$relative = static fn (string $path): string
    => str_replace("$root/", '', realpath($path) ?: "missing:" . basename($path));
$facts = [];

foreach (array_map($relative, array_slice(get_included_files(), 1)) as $file) {
    if (!preg_match('~^vendor/(composer/)?[^/]+$~', $file)) {
        $facts[] = "file $file";
    }
}

$maps = [
    'psr-4' => $loader->getPrefixesPsr4() + ['' => $loader->getFallbackDirsPsr4()],
    'psr-0' => $loader->getPrefixes() + ['' => $loader->getFallbackDirs()],
    'class' => $loader->getClassMap(),
];
foreach ($maps as $kind => $map) {
    foreach ($map as $name => $paths) {
        // Composer before 2.8 orders the folders of a shared prefix by chance.
        $paths = array_map($relative, (array) $paths);
        sort($paths);
        $facts[] = "$kind $name " . implode(' ', $paths);
    }
}

foreach (InstalledVersions::getInstalledPackages() as $name) {
    $facts[] = "installed $name " . InstalledVersions::getVersionRanges($name);
}

sort($facts);
echo implode("\n", $facts), "\n";
