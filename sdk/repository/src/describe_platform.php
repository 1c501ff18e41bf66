<?php

// Prints this PHP's platform packages with their versions, and the files that decide what they are.

declare(strict_types=1);

$packages = array_fill_keys(array_keys(array_filter([
    'php' => true,
    'php-debug' => PHP_DEBUG,
    'php-zts' => PHP_ZTS,
    'php-64bit' => PHP_INT_SIZE === 8,
    'php-ipv6' => @inet_pton('::') !== false,
])), PHP_VERSION);

foreach (array_diff(get_loaded_extensions(), ['Core', 'standard']) as $extension) {
    $packages['ext-' . strtr(strtolower($extension), ' ', '-')] = (string) phpversion($extension);
}

$constants = [
    'PCRE_VERSION' => ['pcre'],
    'LIBXML_DOTTED_VERSION' => ['libxml'],
    'LIBXSLT_DOTTED_VERSION' => ['libxslt', 'xsl'],
    'INTL_ICU_VERSION' => ['icu'],
    'ICONV_VERSION' => ['iconv'],
    'GMP_VERSION' => ['gmp'],
    'GD_VERSION' => ['gd'],
    'OPENSSL_VERSION_TEXT' => ['openssl'],
    'SODIUM_LIBRARY_VERSION' => ['libsodium'],
    'ZLIB_VERSION' => ['zlib'],
    'ZipArchive::LIBZIP_VERSION' => ['zip-libzip', 'zip'],
    'PGSQL_LIBPQ_VERSION' => ['pgsql-libpq'],
    'MB_ONIGURUMA_VERSION' => ['mbstring-oniguruma'],
];
$libraries = [];
foreach (array_filter($constants, 'defined', ARRAY_FILTER_USE_KEY) as $constant => $names) {
    $libraries += array_fill_keys($names, (string) constant($constant));
}
foreach (array_intersect(['dom', 'SimpleXML', 'xml', 'xmlreader', 'xmlwriter'], get_loaded_extensions()) as $user) {
    $libraries[strtolower($user) . '-libxml'] = LIBXML_DOTTED_VERSION;
}
if (function_exists('curl_version')) {
    $libraries['curl'] = (string) (curl_version()['version'] ?? '');
}
if (class_exists(SQLite3::class)) {
    $libraries['sqlite3-sqlite'] = (string) SQLite3::version()['versionString'];
}
foreach ($libraries as $name => $text) {
    if (preg_match('/\d+(\.\d+)+/', $text, $match) === 1) {
        $packages["lib-$name"] = $match[0];
    }
}

$scanned = array_filter(array_map('trim', explode(',', (string) php_ini_scanned_files())));
$folders = [...array_map('dirname', $scanned), PHP_CONFIG_FILE_SCAN_DIR, PHP_CONFIG_FILE_PATH];
$sources = [PHP_BINARY, php_ini_loaded_file(), ini_get('extension_dir'), ...$scanned, ...$folders];
echo "\n", json_encode(
    ['packages' => $packages, 'sources' => array_values(array_unique(array_filter($sources)))],
    JSON_THROW_ON_ERROR,
);
