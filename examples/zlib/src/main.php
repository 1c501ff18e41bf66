<?php

declare(strict_types=1);

use Example\GzipFile;
use Example\Zlib;

require __DIR__ . '/../vendor/autoload.php';

$text = str_repeat("All work and no play\0", 100);
$packed = Zlib::compress($text);
printf("CRC-32: %08x\n", Zlib::checksum(0, $text));
printf("smaller: %s\n", var_export(strlen($packed) < strlen($text), true));
printf("the same again: %s\n", var_export(Zlib::uncompress($packed, strlen($text)) === $text, true));

if (isset($argv[1])) {
    GzipFile::open($argv[1], 'wb')?->write($text);
}
