<?php

// @runs

require __DIR__ . '/../support/helpers.inc';

function factorial(int $n)
{
    for ($product = 1; $n > 1; $n--) {
        $product *= $n;
    }
    return $product;
}

function countPastTheEnd()
{
    for ($i = PHP_INT_MAX - 1, $steps = 0; $steps < 3; $i++, $steps++) {
        show($i);
    }
}

show(factorial(20), factorial(21), factorial(171), 2 ** 63, 2 ** -1, (-2) ** 63, 0 ** 0);
countPastTheEnd();
