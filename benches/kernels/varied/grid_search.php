<?php

// Breadth-first search and A* on a maze, with the SPL's queues.
// check-size: 31

declare(strict_types=1);

function maze(int $size): array
{
    $seed = 7;
    $rows = [];
    for ($y = 0; $y < $size; $y++) {
        $row = '';
        for ($x = 0; $x < $size; $x++) {
            $seed = ($seed * 1103515245 + 12345) % 2147483648;
            $row .= ($seed >> 16) % 100 < 22 && $x + $y > 4 ? '#' : '.';
        }
        $rows[] = $row;
    }
    return $rows;
}

function neighbours(array $maze, int $x, int $y): array
{
    $found = [];
    foreach ([[0, 1], [1, 0], [0, -1], [-1, 0]] as [$dx, $dy]) {
        $nextX = $x + $dx;
        $nextY = $y + $dy;
        if ($nextX >= 0 && ($maze[$nextY][$nextX] ?? '#') === '.') {
            $found[] = [$nextX, $nextY];
        }
    }
    return $found;
}

function flood(array $maze): int
{
    $queue = new SplQueue();
    $queue->enqueue([0, 0]);
    $steps = ['0,0' => 0];
    while (!$queue->isEmpty()) {
        [$x, $y] = $queue->dequeue();
        foreach (neighbours($maze, $x, $y) as [$nextX, $nextY]) {
            $key = "$nextX,$nextY";
            if (!isset($steps[$key])) {
                $steps[$key] = $steps["$x,$y"] + 1;
                $queue->enqueue([$nextX, $nextY]);
            }
        }
    }
    return max($steps);
}

function search(array $maze, int $goal): int
{
    $open = new SplPriorityQueue();
    $open->insert([0, 0], 0);
    $cost = [[0]];
    $visited = 0;
    while (!$open->isEmpty()) {
        [$x, $y] = $open->extract();
        $visited++;
        foreach (neighbours($maze, $x, $y) as [$nextX, $nextY]) {
            $next = $cost[$y][$x] + 1 + ($nextX * $nextY) % 3;
            if ($next < ($cost[$nextY][$nextX] ?? PHP_INT_MAX)) {
                $cost[$nextY][$nextX] = $next;
                $open->insert([$nextX, $nextY], -($next + abs($goal - $nextX) + abs($goal - $nextY)));
            }
        }
    }
    return $visited;
}

function run(int $size): void
{
    $maze = maze($size);
    for ($round = 0; $round < 3; $round++) {
        echo flood($maze), ' ', search($maze, $size - 1 - $round), "\n";
    }
}

run((int) ($argv[1] ?? 420));
