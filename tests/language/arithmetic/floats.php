<?php

// @runs

require __DIR__ . '/../support/helpers.inc';

function compare(float $a, int|float $b)
{
    show($a == $b, $a != $b, $a < $b, $a >= $b, !($a > $b), $a <=> $b, $a === $b, (bool) $a, (int) $a, -$a, "$a");
}

foreach ([0.0, -0.0, 0.1 + 0.2, 9007199254740992.0, 1e19, -INF, NAN] as $a) {
    foreach ([0, 0.3, 9007199254740993, NAN] as $b) {
        compare($a, $b);
    }
}
attempt(fn () => 1.5 % 2, fn () => 1 / -0.0, fn () => [1, 2][1.7], fn () => 1e20 | 0);
