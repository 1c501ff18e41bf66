<?php

// Immutable points, rectangles and colours: clips and blends the layers of a scene.
// check-size: 3

declare(strict_types=1);

final class Point
{
    public function __construct(public readonly int $x, public readonly int $y)
    {
    }

    public function moved(int $right, int $down): self
    {
        return new self($this->x + $right, $this->y + $down);
    }
}

final class Rectangle
{
    public function __construct(public readonly Point $from, public readonly Point $to)
    {
    }

    public function moved(int $right, int $down): self
    {
        return new self($this->from->moved($right, $down), $this->to->moved($right, $down));
    }

    public function overlap(self $other): ?self
    {
        $from = new Point(max($this->from->x, $other->from->x), max($this->from->y, $other->from->y));
        $to = new Point(min($this->to->x, $other->to->x), min($this->to->y, $other->to->y));
        return $from->x < $to->x && $from->y < $to->y ? new self($from, $to) : null;
    }

    public function area(): int
    {
        return ($this->to->x - $this->from->x) * ($this->to->y - $this->from->y);
    }
}

final class Colour
{
    public function __construct(public readonly float $red, public readonly float $green, public readonly float $blue)
    {
    }

    public function blended(self $other, float $share): self
    {
        return new self(
            $this->red + (($other->red - $this->red) * $share),
            $this->green + (($other->green - $this->green) * $share),
            $this->blue + (($other->blue - $this->blue) * $share),
        );
    }
}

function run(int $frames): void
{
    $layers = [];
    for ($index = 0; $index < 100; $index++) {
        $corner = new Point($index * 37 % 500, $index * 91 % 400);
        $layers[] = [new Rectangle($corner, $corner->moved(200, 150)), new Colour($index / 100, 0.5, 1)];
    }
    $window = new Rectangle(new Point(100, 100), new Point(400, 300));
    $colour = new Colour(0, 0, 0);
    $covered = 0;
    for ($frame = 0; $frame < $frames; $frame++) {
        foreach ($layers as [$shape, $tint]) {
            $visible = $shape->moved($frame % 50, -($frame % 30))->overlap($window);
            if ($visible !== null) {
                $covered += $visible->area();
                $colour = $colour->blended($tint, $visible->area() / $window->area());
            }
        }
    }
    printf("%d %.6f\n", $covered, $colour->red + $colour->green + $colour->blue);
}

run((int) ($argv[1] ?? 14000));
