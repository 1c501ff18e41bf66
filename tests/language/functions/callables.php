<?php

// @runs

require __DIR__ . '/../support/helpers.inc';

class Target
{
    public static function make()
    {
        return static::class;
    }

    public function __invoke(&$value)
    {
        return ++$value;
    }
}

$n = 1;
foreach (['Target::make', ['Target', 'make'], new Target(), 'nope', [1, 2], ['Target', 'nope'], 5] as $callable) {
    attempt(fn () => $callable($n));
}
$list = [3, 1, 2];
usort($list, fn ($a, $b) => $a <=> $b);
show($list, preg_replace_callback('/\d/', fn ($m) => $m[0] * 2, 'a1b2'));
attempt(fn () => array_map(fn () => throw new Exception('from a callback'), $list));
