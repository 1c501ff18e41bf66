<?php

// @runs

require __DIR__ . '/../support/helpers.inc';

function rounds(int $from, int $to): array
{
    for ($below = 0, $i = $from; $i < $to; $i++) {
        $below++;
    }
    for ($up_to = 0, $j = $from; $j <= $to; $j++) {
        if (++$up_to > 20000) {
            break;
        }
    }
    return [$below, $i, $up_to, $j];
}

function total(array $list, int $count)
{
    for ($sum = 0, $i = 0; $i < $count; $i++) {
        $sum += $list[$i];
    }
    return $sum;
}

foreach ([-1, 0, 1, 4095, 4096, 4097, 8192, 8193] as $count) {
    show(
        rounds(0, $count),
        rounds(PHP_INT_MIN + 1, PHP_INT_MIN + 1 + $count),
        rounds(PHP_INT_MAX - abs($count), PHP_INT_MAX),
    );
}
foreach ([4095, 4096, 4097] as $odd_one) {
    show(total(array_replace(range(1, 9000), [$odd_one => 0.5]), 9000), total(array_replace(range(1, 9000), [
        $odd_one => '7',
    ]), 9000));
}
