<?php

// @runs

require __DIR__ . '/../support/helpers.inc';

class Collector extends Noisy
{
    public function __call($name, $arguments)
    {
        return [$name, $arguments];
    }
}

function gathers($first = 'a', &$second = 'b', $third = 'c', ...$rest)
{
    $second = 'written';
    return [$first, $third, $rest];
}

function calls()
{
    show(gathers(third: yield 1, extra: yield 2, first: yield 3));
    show(gathers(second: $variable, third: gathers(...[yield 4], more: yield from [5, 6])), $variable);
    show((new Collector('receiver'))->missing(new Noisy('argument'), ...[yield 7], last: yield 8)[0]);
    show((fn (...$all) => count($all))(...range(1, 20000), ...[yield 9]));
}

function drive(int $steps)
{
    $generator = calls();
    while ($generator->valid() && $steps-- > 0) {
        $generator->send(show('sent ' . $generator->current()));
    }
    return $generator;
}

drive(100);
show('dropped');
drive(7);
attempt(fn () => drive(7)->throw(new Exception('thrown in')));
(fn () => (new Collector('receiver'))->missing(new Noisy('argument'), yield))()->current();
leaks(['dropped' => function ($text) {
    (fn () => gathers($text, extra: [$text], third: yield))()->current();
}]);
