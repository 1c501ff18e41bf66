<?php

// Particles that move in a grid of cells, and the game of life.
// check-size: 5

declare(strict_types=1);

final class Point
{
    public function __construct(public readonly float $x, public readonly float $y)
    {
    }

    public function plus(Point $other): Point
    {
        return new Point($this->x + $other->x, $this->y + $other->y);
    }

    public static function polar(float $angle, float $length): self
    {
        return new self(cos($angle) * $length, sin($angle) * $length);
    }

    public function distanceTo(Point $other): float
    {
        return sqrt(($this->x - $other->x) ** 2 + pow($this->y - $other->y, 2));
    }
}

function generation(array $cells): array
{
    $size = count($cells);
    $next = array_fill(0, $size, array_fill(0, $size, false));
    for ($y = 0; $y < $size; $y++) {
        for ($x = 0; $x < $size; $x++) {
            $around = 0;
            foreach ([-1, 0, 1] as $dy) {
                foreach ([-1, 0, 1] as $dx) {
                    if (($dx || $dy) && $cells[($y + $dy + $size) % $size][($x + $dx + $size) % $size]) {
                        $around++;
                    }
                }
            }
            $next[$y][$x] = $around === 3 || ($around === 2 && $cells[$y][$x]);
        }
    }
    return $next;
}

function run(int $rounds): void
{
    $points = array_map(fn (int $i) => Point::polar($i, $i / 100), range(0, 9999));
    $cells = array_fill(0, 80, array_fill(0, 80, false));
    $origin = new Point(0, 0);
    $far = 0.0;
    for ($round = 0; $round < $rounds; $round++) {
        foreach ($points as $i => &$point) {
            $point = $point->plus(Point::polar($i * $round, 0.5));
            $far += round($point->distanceTo($origin)) + ceil($point->x) + fmod($point->y, 2.0);
            $cells[(int) abs($point->y) % 80][(int) floor(abs($point->x)) % 80] = $i % 3 === 0;
        }
        unset($point);
        $cells = generation($cells);
    }
    printf("%.3f %d\n", $far, array_sum(array_map('array_sum', $cells)));
}

run((int) ($argv[1] ?? 120));
