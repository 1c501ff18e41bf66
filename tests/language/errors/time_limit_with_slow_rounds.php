<?php

// @dies Maximum execution time

function ways(int $steps): int
{
    return $steps < 2 ? 1 : ways($steps - 1) + ways($steps - 2);
}

function repeat(int $times): int
{
    for ($all = 0, $i = 0; $i < $times; $i++) {
        $all ^= ways(30);
    }
    return $all;
}

set_time_limit(1);
repeat(PHP_INT_MAX);
