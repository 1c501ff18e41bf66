<?php

// Small immutable value objects: particles that bounce in a box.
// check-size: 31

declare(strict_types=1);

final class Vector
{
    public function __construct(public readonly float $x, public readonly float $y)
    {
    }

    public function plus(self $other): self
    {
        return new self($this->x + $other->x, $this->y + $other->y);
    }

    public function times(float $factor): self
    {
        return new self($this->x * $factor, $this->y * $factor);
    }

    public function dot(self $other): float
    {
        return $this->x * $other->x + $this->y * $other->y;
    }
}

final class Particle
{
    public function __construct(public Vector $position, public Vector $velocity)
    {
    }

    public function advance(Vector $gravity, float $time): void
    {
        $this->velocity = $this->velocity->plus($gravity->times($time));
        $this->position = $this->position->plus($this->velocity->times($time));
        if ($this->position->dot($this->position) > 100.0) {
            $this->velocity = $this->velocity->times(-0.9);
        }
    }
}

$steps = (int) ($argv[1] ?? 5000);
$particles = [];
for ($i = 0; $i < 300; $i++) {
    $particles[] = new Particle(new Vector($i / 100, 1.0), new Vector($i % 7 - 3, $i % 5));
}
$gravity = new Vector(0.0, -9.8);
for ($step = 0; $step < $steps; $step++) {
    foreach ($particles as $particle) {
        $particle->advance($gravity, 0.01);
    }
}
printf("energy %.6f\n", array_sum(array_map(fn ($it) => $it->velocity->dot($it->velocity), $particles)));
