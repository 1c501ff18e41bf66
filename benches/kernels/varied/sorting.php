<?php

// Merge sort and quicksort, as they are usually written in PHP.
// check-size: 1000

declare(strict_types=1);

function mergeSort(array $items): array
{
    if (count($items) <= 1) {
        return $items;
    }
    $middle = intdiv(count($items), 2);
    $left = mergeSort(array_slice($items, 0, $middle));
    $right = mergeSort(array_slice($items, $middle));
    $merged = [];
    $i = $j = 0;
    while ($i < count($left) && $j < count($right)) {
        $merged[] = $left[$i] <= $right[$j] ? $left[$i++] : $right[$j++];
    }
    return array_merge($merged, array_slice($left, $i), array_slice($right, $j));
}

function quickSort(array &$items, int $low, int $high): void
{
    if ($low >= $high) {
        return;
    }
    $pivot = $items[$high];
    $split = $low;
    for ($i = $low; $i < $high; $i++) {
        if ($items[$i] < $pivot) {
            [$items[$i], $items[$split]] = [$items[$split], $items[$i]];
            $split++;
        }
    }
    [$items[$high], $items[$split]] = [$items[$split], $items[$high]];
    quickSort($items, $low, $split - 1);
    quickSort($items, $split + 1, $high);
}

function run(int $count): void
{
    mt_srand(3);
    $items = [];
    for ($i = 0; $i < $count; $i++) {
        $items[] = mt_rand(0, 1000000);
    }
    $merged = mergeSort($items);
    quickSort($items, 0, $count - 1);
    echo $merged === $items ? 'same ' : 'different ', $items[$count >> 1], "\n";
}

run((int) ($argv[1] ?? 250000));
