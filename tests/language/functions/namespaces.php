<?php

// @runs

namespace App\Inner;

use function strtoupper as upper;

use const PHP_INT_SIZE as SIZE;

require __DIR__ . '/../support/helpers.inc';

const LOCAL = 'local';

function measure()
{
    return strlen('abc');
}

if (true) {
    function count($value)
    {
        return __FUNCTION__;
    }
}

show(measure(), count([]), \count([]), upper(LOCAL), namespace\LOCAL, SIZE, E_ALL, __NAMESPACE__, Missing::class);
attempt(fn () => MISSING, fn () => Sub\missing());
