<?php

// @runs

require __DIR__ . '/../support/helpers.inc';

/** @param list<int> $items */
function reverse(array $items, int $low, int $high): array
{
    for (; $low <= $high; $low++, $high--) {
        [$items[$low], $items[$high]] = [$items[$high], $items[$low]];
    }
    return $items;
}

/** @param list<int> $items */
function bubble(array $items, int $count): array
{
    for ($round = 0; $round < $count; $round++) {
        for ($at = 0; $at + 1 < $count; $at++) {
            if ($items[$at] > $items[$at + 1]) {
                $kept = $items[$at];
                $items[$at] = $items[$at + 1];
                $items[$at + 1] = $kept;
            }
        }
    }
    return $items;
}

/** @param array<int, int> $items */
function grow(array $items, int $count): array
{
    for ($at = 0; $at < $count; $at++) {
        $old = $items[$at];
        $items[$at + 1] = $old + 1;
        $items[$at] = -$old;
    }
    return $items;
}

/** @param list<int> $items */
function rename_same(array $items, int $first, int $second, string $name): array
{
    for ($round = 0; $round < 2; $round++) {
        $old = $items[$first];
        $items[$second] = $name;
        $items[$first] = $old + $round;
    }
    return $items;
}

$shared = 7;
$bound = [1, &$shared, 3, 4];
attempt(
    fn () => [reverse([1, 2, 3, 4, 5], 0, 4), reverse([3 => 1, 2 => 2, 1 => 3, 0 => 4], 0, 3)],
    fn () => [reverse([1, 2.5, 'three', [4], null, 6], 0, 5), reverse([1, 2], 0, 3)],
    fn () => [reverse($bound, 0, 3), $bound],
    fn () => [bubble([5, 3, 4, 1, 2], 5), bubble([5, 0.5, '4', 1], 4)],
    fn () => array_sum(grow([1], 40)) . ' ' . array_sum(grow([-1 => 0, 0 => 1], 40)),
    fn () => [rename_same([1, 2], 0, 0, str_repeat('x', 3)), rename_same([1, 2], 0, 1, str_repeat('x', 3))],
);
