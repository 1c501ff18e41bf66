<?php

// @runs

require __DIR__ . '/../support/helpers.inc';

final class Vector
{
    public $label;
    public int $uses = 7;

    public function __construct(
        public readonly float $x,
        public readonly float $y = 0,
    ) {
    }

    public function plus(Vector $other): Vector
    {
        return new Vector($this->x + $other->x, $this->y + $other->y);
    }

    public function times(float $factor): static
    {
        return new static($this->x * $factor, $this->y * $factor);
    }

    // It makes an object, and gives up afterwards if the divisor is unusual.
    public function ratio(Vector $other, $divisor)
    {
        $sum = $this->plus($other);
        return $sum->x / $divisor;
    }

    public function twice(Vector $other, $divisor)
    {
        return $this->plus($other)->plus($other)->x / $divisor;
    }
}

class Box
{
    public function __construct(
        public $content,
    ) {
    }

    public function emptied(): static
    {
        return new Box(null);
    }

    public function size($size): ?float
    {
        return $size;
    }
}

class Crate extends Box
{
    public string $note = 'new';
}

class Loop
{
    public $own;

    public function __construct(
        public $content,
    ) {
        $this->own = $this;
    }
}

class Bare
{
    public $list = [];
    public ?Bare $next;
    public float $weight = 1;

    public function weigh($weight)
    {
        return $this->weight = $weight + 1;
    }
}

function boxed($content, $divisor)
{
    $box = new Crate([$content, 1]);
    return $divisor / $divisor ? $box : null;
}

function looped($content)
{
    return new Loop($content);
}

function unwrapped($content)
{
    return (new Box($content))->content;
}

function divided($left, $right)
{
    return [intdiv($left, $right), $left % $right, ['rest' => $left - $right]];
}

function bare()
{
    return new Bare();
}

function grown(int $depth)
{
    return $depth === 0 ? new Box(0) : new Box([grown($depth - 1), grown($depth - 1)]);
}

function objectsKeepTheirNumbers()
{
    $unit = new Vector(1, 2);
    foreach ([1, 2, 2, '2', 0, 4.0, 2, null, 1] as $divisor) {
        attempt(fn() => $unit->ratio($unit, $divisor), fn() => $unit->twice($unit, $divisor));
        attempt(fn() => spl_object_id(boxed($unit, $divisor)));
        show(array_map('spl_object_id', [bare(), bare(), bare(), bare(), bare()]));
    }
}

function sums()
{
    $sum = new Vector(0);
    foreach ([1, 2, 0.5, 3, '4', 5, PHP_INT_MAX] as $factor) {
        $sum = $sum->plus((new Vector(1, $factor))->times($factor));
        [$quotient, $rest, ['rest' => $difference]] = divided(100, (int) $factor ?: -7);
        show(spl_object_id($sum), $sum, $quotient, $rest, $difference);
    }
}

objectsKeepTheirNumbers();
sums();
for ($round = 0; $round < 4; $round++) {
    attempt(fn() => (new Box(1))->emptied(), fn() => (new Crate(1))->emptied());
    attempt(...array_map(fn($size) => fn() => (new Box(1))->size($size), [1, 1.5, null, '2', 'x']));
    show(bare(), bare()->weigh($round), bare()->weigh(0.5), grown(2), spl_object_id(grown(3)));
    unwrapped(new Noisy("unwrapped $round"));
    boxed(new Noisy("boxed $round"), 1);
    looped(new Noisy("looped $round"));
    show(gc_collect_cycles());
}
leaks([
    'made and given up' => fn($text) => [boxed($text, 1), boxed($text, '1'), boxed($text, 0)],
    'unwrapped' => fn($text) => unwrapped([$text]),
    'looped' => fn($text) => looped($text),
]);
