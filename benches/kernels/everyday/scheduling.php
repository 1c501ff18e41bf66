<?php

// Dynamic programming: the best set of jobs that do not overlap, and the best breaks for a paragraph.
// check-size: 50

declare(strict_types=1);

function bestProfit(array $jobs): int
{
    usort($jobs, fn (array $a, array $b) => $a['end'] <=> $b['end']);
    $best = [0];
    foreach ($jobs as $index => $job) {
        [$low, $high] = [0, $index];
        while ($low < $high) {
            $middle = intdiv($low + $high, 2);
            if ($jobs[$middle]['end'] <= $job['start']) {
                $low = $middle + 1;
            } else {
                $high = $middle;
            }
        }
        $best[] = max($best[$index], $best[$low] + $job['profit']);
    }
    return end($best);
}

function leastRaggedness(array $lengths, int $width): int
{
    $count = count($lengths);
    $cost = array_fill(0, $count + 1, 0);
    for ($first = $count - 1; $first >= 0; $first--) {
        $cost[$first] = PHP_INT_MAX;
        $used = -1;
        for ($last = $first; $last < $count && ($used += $lengths[$last] + 1) <= $width; $last++) {
            $cost[$first] = min($cost[$first], (($width - $used) ** 2) + $cost[$last + 1]);
        }
    }
    return $cost[0];
}

function run(int $count): void
{
    mt_srand(8);
    $total = 0;
    for ($round = 0; $round < 250; $round++) {
        $jobs = $lengths = [];
        for ($index = 0; $index < $count; $index++) {
            $start = mt_rand(0, 100000);
            $jobs[] = ['start' => $start, 'end' => $start + mt_rand(1, 900), 'profit' => mt_rand(1, 99)];
            $lengths[] = 1 + ($start % 9);
        }
        $total += bestProfit($jobs) + leastRaggedness($lengths, 120);
    }
    echo $total, "\n";
}

run((int) ($argv[1] ?? 3000));
