<?php

// Prints what `pack.rs` needs to know about the system's `php`.

declare(strict_types=1);

$settings = [];
$extensions = [];
foreach (get_loaded_extensions() as $name) {
    // OPcache would optimise away parts of a skeleton, and other engine extensions expect bytecode.
    if (in_array(strtolower($name), array_map(strtolower(...), get_loaded_extensions(true)), true)) {
        continue;
    }
    $extension = new ReflectionExtension($name);
    foreach (array_keys($extension->getINIEntries()) as $key) {
        $value = get_cfg_var($key);
        if (is_string($value)) {
            $settings[$key] = $value;
        }
    }
    $symbols = [...$extension->getFunctions(), ...$extension->getClasses(), ...$extension->getConstants()];
    $needs = array_keys(array_diff($extension->getDependencies(), ['Conflicts']));
    $extensions[] = [
        'name' => strtolower($name),
        'needs' => array_map(strtolower(...), $needs),
        'symbols' => array_map(strtolower(...), array_keys($symbols)),
    ];
}

$scanned = array_map(trim(...), explode(',', (string) php_ini_scanned_files()));
$files = array_filter([php_ini_loaded_file(), PHP_CONFIG_FILE_PATH, PHP_CONFIG_FILE_SCAN_DIR, ...$scanned]);

echo json_encode(
    [
        'settings' => (object) $settings,
        'extensions' => $extensions,
        'extension_folder' => ini_get('extension_dir'),
        'ini_files' => array_values($files),
    ],
    JSON_THROW_ON_ERROR | JSON_INVALID_UTF8_SUBSTITUTE,
);
