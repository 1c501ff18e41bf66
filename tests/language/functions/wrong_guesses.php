<?php

// @runs

// Each function runs long enough on one kind of value to be on its fast version, and then meets another.

require __DIR__ . '/../support/helpers.inc';

/** @param list<int> $numbers */
function total($numbers)
{
    $sum = 0;
    foreach ($numbers as $key => $number) {
        $sum += $number * 2 - $key;
    }
    return $sum;
}

function fill(&$cells, $values)
{
    for ($i = 0; $i < count($values); $i++) {
        $cells[$i % 3] = $values[$i];
        $cells[] = $i;
        [$cells[0], $cells[1]] = [$cells[1] ?? null, $cells[0]];
    }
}

function power($base, $times)
{
    for ($result = 1; $times > 0; $times--) {
        $result *= $base;
        $result = $result > 1e30 ? 3 : $result;
    }
    return $result;
}

function halves($count, $start)
{
    for ($sum = $start ? 1 : 0; $count > 0; $count--) {
        if ($count === 7) {
            break;
        }
        $sum = $sum * 2 + 0.5;
    }
    return $sum;
}

class Point
{
    public ?Countable $owner = null;

    public function __construct(public $x, public int|float $y = 0)
    {
    }

    public function shifted($by): static
    {
        $this->y += $by;
        return $this;
    }

    public function sum()
    {
        return $this->x + $this->y;
    }
}

class Lazy extends Point
{
    public function __construct()
    {
        unset($this->x);
        $this->y = 1;
    }

    public function __get($name)
    {
        return show(40);
    }
}

function walk($points, $by)
{
    $sum = 0;
    foreach ($points as $point) {
        $point->shifted($by);
        $sum += $point->sum();
    }
    return $sum;
}

$shared = 5;
attempt(
    fn () => total([1, 2, 3]),
    fn () => total([1, 2, PHP_INT_MAX, 4, 0.5, '6', null, 7]),
    fn () => total([1, 2, &$shared, 9 => 3, 4]),
    fn () => total([1, 2, 'name' => 3]),
    fn () => total([1, 2, '3 apples', [], 4]),
    fn () => [halves(0, 0), halves(1, 1), halves(3, 0), halves(7, 1), halves(9, 1), halves(2.5, 0), halves(0, 1)],
    fn () => [power(7, 5), power(7, 60), power(1.5, 3), power('2', 3.5)],
);

$cells = [0, &$shared];
$before = $cells;
fill($cells, [1, 2, str_repeat('s', 2), new Noisy('cell'), 3, 4, 5, 6.5, 7, 8]);
show($cells, $before, $shared);

$points = [new Point(1), new Point(2), new Point(2.5), new Lazy(), new Point('3'), new Point(4)];
attempt(
    fn () => walk($points, 1),
    fn () => walk($points, PHP_INT_MAX),
    fn () => walk([...$points, null], 1),
    fn () => walk($points, 'x'),
);

foreach ([new ArrayObject(), new SplStack(), new ArrayObject(), new stdClass(), null, new stdClass()] as $owner) {
    attempt(fn () => get_debug_type($points[0]->owner = $owner));
}

function takes_none()
{
    return strrev('surplus');
}
show(takes_none(1, 2));
