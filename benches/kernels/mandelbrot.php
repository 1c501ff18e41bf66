<?php

// Escape times of the Mandelbrot set: scalar float loops, typed.
// check-size: 173

declare(strict_types=1);

const MAX_ITERATIONS = 200;

function escapeTime(float $re, float $im): int
{
    $x = $y = 0.0;
    for ($i = 0; $i < MAX_ITERATIONS; $i++) {
        $xx = $x * $x;
        $yy = $y * $y;
        if ($xx + $yy > 4.0) {
            break;
        }
        $y = 2.0 * $x * $y + $im;
        $x = $xx - $yy + $re;
    }
    return $i;
}

function render(int $size): void
{
    $inside = 0;
    $checksum = 0;
    for ($row = 0; $row < $size; $row++) {
        for ($column = 0; $column < $size; $column++) {
            $time = escapeTime(2.5 * $column / $size - 2.0, 2.5 * $row / $size - 1.25);
            if ($time === MAX_ITERATIONS) {
                $inside++;
            }
            $checksum = ($checksum * 31 + $time) % 1000000007;
        }
    }
    echo "inside $inside\nchecksum $checksum\n";
}

render((int) ($argv[1] ?? 900));
