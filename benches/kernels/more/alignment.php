<?php

// Dynamic programming: edit distance in a full table, and a knapsack in one row. Untyped.
// check-size: 101

function edit_distance($from, $to)
{
    $table = [range(0, strlen($to))];
    for ($i = 1; $i <= strlen($from); $i++) {
        $table[$i][0] = $i;
        for ($j = 1; $j <= strlen($to); $j++) {
            $change = $table[$i - 1][$j - 1] + ($from[$i - 1] === $to[$j - 1] ? 0 : 1);
            $table[$i][$j] = min($table[$i - 1][$j] + 1, $table[$i][$j - 1] + 1, $change);
        }
    }
    return $table[strlen($from)][strlen($to)];
}

function knapsack($items, $capacity)
{
    $best = array_fill(0, $capacity + 1, 0);
    foreach ($items as $item) {
        for ($room = $capacity; $room >= $item['weight']; $room--) {
            $best[$room] = max($best[$room], $best[$room - $item['weight']] + $item['worth']);
        }
    }
    return $best[$capacity];
}

function strand($length)
{
    for ($text = ''; strlen($text) < $length;) {
        $text .= 'acgt'[mt_rand(0, 3)];
    }
    return $text;
}

$size = (int) ($argv[1] ?? 500);
mt_srand(2);
$distance = 0;
for ($round = 0; $round < 25; $round++) {
    $distance += edit_distance(strand($size), strand($size));
}
$items = array_map(fn () => ['weight' => mt_rand(1, 99), 'worth' => mt_rand(1, 999)], range(1, $size));
echo "distance $distance\nworth ", knapsack($items, 20 * $size), "\n";
