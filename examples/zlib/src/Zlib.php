<?php

declare(strict_types=1);

namespace Example;

use LogicException;
use PhpAot\Native;

final class Zlib
{
    /** zlib's own function, which takes a pointer and a length. */
    #[Native('crc32')]
    public static function checksum(int $soFar, string $bytes): int
    {
        throw new LogicException('this needs php-aot');
    }

    #[Native('squeeze', free: 'free')]
    public static function compress(string $bytes, int $level = 6): string
    {
        throw new LogicException('this needs php-aot');
    }

    #[Native('expand', free: 'free')]
    public static function uncompress(string $bytes, int $limit): ?string
    {
        throw new LogicException('this needs php-aot');
    }
}
