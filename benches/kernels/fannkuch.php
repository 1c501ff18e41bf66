<?php

// Pancake flips over the first permutations of eleven items: small int arrays, copied and swapped.
// check-size: 50021

function next_permutation(&$items)
{
    $last = count($items) - 1;
    $i = $last - 1;
    while ($i >= 0 && $items[$i] >= $items[$i + 1]) {
        $i--;
    }
    if ($i < 0) {
        return false;
    }
    $j = $last;
    while ($items[$j] <= $items[$i]) {
        $j--;
    }
    [$items[$i], $items[$j]] = [$items[$j], $items[$i]];
    for ($i++, $j = $last; $i < $j; $i++, $j--) {
        $swap = $items[$i];
        $items[$i] = $items[$j];
        $items[$j] = $swap;
    }
    return true;
}

function count_flips($stack)
{
    $flips = 0;
    while (($top = $stack[0]) != 0) {
        for ($i = 0, $j = $top; $i < $j; $i++, $j--) {
            $swap = $stack[$i];
            $stack[$i] = $stack[$j];
            $stack[$j] = $swap;
        }
        $flips++;
    }
    return $flips;
}

$limit = (int) ($argv[1] ?? 800000);
$items = [5, 0, 1, 2, 3, 4, 6, 7, 8, 9, 10];
$seen = 0;
$most = 0;
$checksum = 0;
do {
    $flips = count_flips($items);
    $most = max($most, $flips);
    $checksum += $seen % 2 == 0 ? $flips : -$flips;
} while (++$seen < $limit && next_permutation($items));
echo "permutations $seen\nmost flips $most\nchecksum $checksum\n";
