<?php

// @runs

declare(strict_types=1);

final class Point
{
    public function __construct(public float $x = 0, public float $y = 1, public ?string $label = null, $tags = [])
    {
        echo func_num_args(), ' ';
    }

    public static function at(int $x, $y = -1, $z = PHP_INT_SIZE, $w = true): array
    {
        return func_get_args();
    }

    private static function hidden(int $a): int
    {
        return $a;
    }

    public static function __callStatic(string $name, array $arguments): array
    {
        return $arguments;
    }

    public function moved(float $by): self
    {
        return new self(x: $this->x + $by, y: $this->y, tags: [self::hidden(a: 1)]);
    }
}

class Base
{
    public function __construct(&$count = 0, $step = 1)
    {
        $count += $step;
    }

    public function pair($first, $second)
    {
        return [$first, $second];
    }

    public function run()
    {
        return [$this->pair(first: 1, second: 2), self::pair(first: 1, second: 2)];
    }
}

class Renamed extends Base
{
    public function pair($second, $first)
    {
        return [$second, $first];
    }
}

function traced($a, $b = 'default', $c = false, ...$rest)
{
    return [debug_backtrace()[0]['args'], $rest];
}

function late($a = null, $b = 2, $c = 3)
{
    return [$a, $b, $c];
}

require __DIR__ . '/../support/helpers.inc';

$count = 1;
attempt(
    fn () => (new Point(y: 2, label: 'a'))->moved(by: 1),
    fn () => new Point(label: 1),
    fn () => new Point(y: show(1), x: show(2)),
    fn () => new Point(1, x: show(2)),
    fn () => new Point(z: 1, label: show('not evaluated')),
    fn () => [Point::at(x: 1, y: 2), Point::at(1, z: 2), Point::at(1, 2, w: 3)],
    fn () => Point::at(y: 2),
    fn () => Point::hidden(a: 1),
    fn () => [new Base(count: $count, step: 2), $count, new Base(step: 2)],
    fn () => new Base(count: 1),
    fn () => new Base(1),
    fn () => new Point($missing[]),
    fn () => (new Base())->pair($missing[][0], 2),
    fn () => (new Renamed())->run(),
    fn () => [traced(a: 1, c: $missing), traced(1, rest: 2), traced(1, 2, 3, 4, z: 5)],
    fn () => [late(c: 1), late(b: 1)],
);

$sum = 0;
for ($round = 0; $round < 5; $round++) {
    $sum += (new Point(x: $round, y: $round % 2 ? 0.5 : 1))->moved(by: 2)->x;
}
echo $sum, "\n";
