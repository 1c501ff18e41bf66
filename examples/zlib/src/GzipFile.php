<?php

declare(strict_types=1);

namespace Example;

use LogicException;
use PhpAot\Native;

/** The file is closed with the object. */
#[Native('gzFile', free: 'gzclose')]
final class GzipFile
{
    #[Native('gzopen')]
    public static function open(string $path, string $mode): ?self
    {
        throw new LogicException('this needs php-aot');
    }

    #[Native('gzwrite')]
    public function write(string $bytes): int
    {
        throw new LogicException('this needs php-aot');
    }
}
