<?php

// @runs

require __DIR__ . '/../support/helpers.inc';

function edges(int $a, int $b)
{
    show($a + $b, $a - $b, $a * $b, -$a, $a <=> $b, $a & $b, $a ^ ~$b);
    attempt(fn () => $a / $b, fn () => $a % $b, fn () => intdiv($a, $b), fn () => $a << $b, fn () => $a >> $b);
    show(++$a, --$b, $a--, $b++);
}

foreach ([0, -1, 3, PHP_INT_MAX, PHP_INT_MIN] as $a) {
    foreach ([0, -1, 2, 64, PHP_INT_MAX, PHP_INT_MIN] as $b) {
        edges($a, $b);
    }
}
