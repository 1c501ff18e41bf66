<?php

declare(strict_types=1);

namespace Example;

use PhpAot\Native;

final class Fnv
{
    #[Native('fnv_hash')]
    public static function hash(string $bytes): int
    {
        return (int) hexdec(hash('fnv1a32', $bytes));
    }

    #[Native('fnv_language')]
    public static function language(): string
    {
        return 'PHP';
    }
}
