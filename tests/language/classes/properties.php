<?php

// @runs

require __DIR__ . '/../support/helpers.inc';

final class Point
{
    public int $late;

    public function __construct(public readonly int $x, private readonly array $tags = [])
    {
    }

    public function retag()
    {
        $this->tags[] = 1;
    }
}

$point = new Point('1');
$none = null;
attempt(
    fn () => $point->x++,
    fn () => $point->retag(),
    fn () => $point->tags,
    fn () => $point->late,
    fn () => $point->late = '2',
    fn () => $point->late .= 'x',
    fn () => $point->dynamic = 1,
    fn () => $none->a = 1,
    fn () => $none?->a->b(show('skipped'))['c'],
    fn () => $none->call(),
    fn () => clone $point,
);
