<?php

// @runs

// An optimised loop reads a row once. A constant row has no count, but must not be replaced behind its back either.

/**
 * @param int[][] $read
 * @param int[] $written
 */
function total(array &$read, array &$written, int $at): int
{
    $sum = 0;
    for ($i = 0; $i < 4; $i++) {
        $sum += $read[0][$i];
        $written[$at + $i] = 0;
    }
    return $sum;
}

$total = 'total';
for ($round = 0; $round < 3; $round++) {
    $table = [$round => $round, -1 => 0, -2 => 0];
    $table[0] = [1, 2, 3, 4];
    echo $total($table, $table, -2), "\n";
}
