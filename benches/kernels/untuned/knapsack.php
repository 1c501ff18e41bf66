<?php

// Dynamic programming on tables of integers: a knapsack, ways to make change, and a chain of matrices.
// check-size: 3

function best_load($items, $capacity)
{
    $best = array_fill(0, $capacity + 1, 0);
    foreach ($items as $item) {
        for ($room = $capacity; $room >= $item['weight']; $room--) {
            $best[$room] = max($best[$room], $best[$room - $item['weight']] + $item['value']);
        }
    }
    return $best[$capacity];
}

function ways_to_pay($coins, $amount)
{
    $ways = array_fill(0, $amount + 1, 0);
    $ways[0] = 1;
    foreach ($coins as $coin) {
        for ($sum = $coin; $sum <= $amount; $sum++) {
            $ways[$sum] = ($ways[$sum] + $ways[$sum - $coin]) % 1000000007;
        }
    }
    return $ways[$amount];
}

function cheapest_product($sizes)
{
    $count = count($sizes) - 1;
    $cost = array_fill(0, $count, array_fill(0, $count, 0));
    for ($length = 1; $length < $count; $length++) {
        for ($first = 0; $first + $length < $count; $first++) {
            $last = $first + $length;
            $least = PHP_INT_MAX;
            for ($cut = $first; $cut < $last; $cut++) {
                $total = $cost[$first][$cut] + $cost[$cut + 1][$last]
                    + $sizes[$first] * $sizes[$cut + 1] * $sizes[$last + 1];
                if ($total < $least) {
                    $least = $total;
                }
            }
            $cost[$first][$last] = $least;
        }
    }
    return $cost[0][$count - 1];
}

$checksum = 0;
for ($round = 1, $rounds = (int) ($argv[1] ?? 30); $round <= $rounds; $round++) {
    $items = $sizes = [];
    for ($i = 1; $i <= 120; $i++) {
        $items[] = ['weight' => 5 + ($i * $i + $round) % 90, 'value' => 10 + ($i * 31 * $round) % 200];
        $sizes[] = 2 + ($i * 17 + $round * $i * $i) % 60;
    }
    $checksum += best_load($items, 3000) + ways_to_pay([1, 2, 5, 10, 20, 50, 100, 200], 40000 + $round);
    $checksum += cheapest_product($sizes);
}
echo "checksum $checksum\n";
