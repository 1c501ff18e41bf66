<?php

declare(strict_types=1);

namespace App;

use PhpAot\Native;

final class Text
{
    /** A compiled program calls the C++ function. The body is for plain php. */
    #[Native('text::distance')]
    public static function distance(string $from, string $to): int
    {
        return levenshtein($from, $to);
    }
}
