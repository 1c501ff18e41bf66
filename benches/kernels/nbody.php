<?php

// Gravity between objects with typed float properties.
// check-size: 9001

declare(strict_types=1);

final class Body
{
    public function __construct(
        public float $x,
        public float $y,
        public float $z,
        public float $vx,
        public float $vy,
        public float $vz,
        public readonly float $mass,
    ) {
    }

    public function drift(float $dt): void
    {
        $this->x += $dt * $this->vx;
        $this->y += $dt * $this->vy;
        $this->z += $dt * $this->vz;
    }
}

final class StarSystem
{
    /** @var list<Body> */
    private array $bodies = [];

    public function __construct(int $planets)
    {
        $this->bodies[] = new Body(0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 40.0);
        for ($i = 1; $i <= $planets; $i++) {
            $radius = 2.5 * $i * ($i % 2 === 0 ? 1 : -1);
            $speed = sqrt(40.0 / abs($radius)) * ($radius <=> 0.0);
            $this->bodies[] = new Body($radius, 0.0, 0.05 * $i, 0.0, $speed, 0.01, 0.002 * $i);
        }
    }

    public function step(float $dt): void
    {
        $count = count($this->bodies);
        for ($i = 0; $i < $count; $i++) {
            $a = $this->bodies[$i];
            for ($j = $i + 1; $j < $count; $j++) {
                $b = $this->bodies[$j];
                $dx = $a->x - $b->x;
                $dy = $a->y - $b->y;
                $dz = $a->z - $b->z;
                $squared = $dx * $dx + $dy * $dy + $dz * $dz;
                $pull = $dt / ($squared * sqrt($squared));
                $a->vx -= $dx * $b->mass * $pull;
                $a->vy -= $dy * $b->mass * $pull;
                $a->vz -= $dz * $b->mass * $pull;
                $b->vx += $dx * $a->mass * $pull;
                $b->vy += $dy * $a->mass * $pull;
                $b->vz += $dz * $a->mass * $pull;
            }
        }
        foreach ($this->bodies as $body) {
            $body->drift($dt);
        }
    }

    public function describe(): void
    {
        foreach ($this->bodies as $body) {
            printf("%.6f %.6f %.6f\n", $body->x, $body->y, $body->z);
        }
    }
}

$steps = (int) ($argv[1] ?? 300000);
$system = new StarSystem(5);
for ($i = 0; $i < $steps; $i++) {
    $system->step(0.005);
}
$system->describe();
