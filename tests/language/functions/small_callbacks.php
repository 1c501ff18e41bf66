<?php

// @runs

require __DIR__ . '/../support/helpers.inc';

$shared = 4;
$gapped = range(0, 20);
unset($gapped[0], $gapped[9]);
$lists = [[3, 1, 2], [2, &$shared, PHP_INT_MAX], ['b' => 2.5, 7 => '1', 'a' => 0], $gapped, [1, null, 'x'], [1, []]];
foreach ($lists as $list) {
    foreach ([2, 0.5] as $factor) {
        attempt(
            fn () => array_map(fn ($item) => $item * $factor, $list),
            fn () => array_map(fn (int $item): int => $item + 1, $list),
            fn () => array_map(fn ($item, $more = 1) => $item + $more, $list),
            fn () => array_filter($list, fn ($item) => $item % 3 > $factor),
            fn () => usort($list, fn ($left, $right) => $left - $right) ? $list : null,
            fn () => usort($list, fn ($left, $right) => $left > $right) ? $list : null,
        );
    }
}

$things = [new Noisy('b', [2]), new Noisy('a', [1]), new Noisy('c')];
usort($things, fn (Noisy $left, Noisy $right) => $left->other <=> $right->other);
$others = array_map(fn (Noisy $thing) => $thing->other, $things);
$same = array_map(fn ($thing) => $thing, $things);
unset($things);
show($others, array_map(fn (Noisy $thing) => $thing->other[0], $same));
