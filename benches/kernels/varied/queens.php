<?php

// Backtracking: queens on a board, and a memoised count of partitions.
// check-size: 6

declare(strict_types=1);

function isSafe(array $columns, int $column): bool
{
    $row = count($columns);
    foreach ($columns as $otherRow => $other) {
        if ($other === $column || abs($other - $column) === ($row - $otherRow)) {
            return false;
        }
    }
    return true;
}

function placements(int $size, array $columns = []): int
{
    if (count($columns) === $size) {
        return 1;
    }
    $count = 0;
    foreach (range(0, $size - 1) as $column) {
        if (isSafe($columns, $column)) {
            $count += placements($size, [...$columns, $column]);
        }
    }
    return $count;
}

function partitions(int $total, int $largest): int
{
    static $known = [];
    if ($total === 0 || $largest === 1) {
        return 1;
    }
    return $known["$total:$largest"] ??=
        (partitions($total, $largest - 1) + ($total >= $largest ? partitions($total - $largest, $largest) : 0))
        % 1000003;
}

function run(int $size): void
{
    echo placements($size), ' ', partitions($size * 80, $size * 80), "\n";
}

run((int) ($argv[1] ?? 11));
