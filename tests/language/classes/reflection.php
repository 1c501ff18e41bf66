<?php

// @runs

require __DIR__ . '/../support/helpers.inc';

#[Attribute]
class Tag
{
}

/** A function. */
#[Tag]
function &described(int|string $a, ?array &$b = [PHP_INT_SIZE], ...$c): iterable
{
    static $kept = 1;
    yield $kept;
}

function closures($captured)
{
    /** Attached across the assignment. */
    $first = function () use ($captured) {
    };
    return [$first, /** Adjacent. */ fn ($x) => $x + $captured];
}

foreach (['described', ...closures(1)] as $function) {
    $reflection = new ReflectionFunction($function);
    echo $reflection;
    show($reflection->isGenerator(), $reflection->getStaticVariables(), count($reflection->getAttributes()));
}
