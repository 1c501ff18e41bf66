<?php

// @runs

function depth(int $n): int
{
    return $n === 0 ? 0 : 1 + depth($n - 1);
}

echo depth(200_000), "\n";
$fiber = new Fiber(fn () => print(depth(20_000)));
$fiber->start();
