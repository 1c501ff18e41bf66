<?php

// @runs

require __DIR__ . '/../support/helpers.inc';

function inner()
{
    $received = yield 1;
    debug_print_backtrace();
    return $received;
}

function outer()
{
    show(yield from inner(), yield from [5 => 2], yield from new ArrayIterator([3]));
    yield from 4;
}

function &references(array &$list)
{
    foreach ($list as &$value) {
        yield $value;
    }
}

attempt(function () {
    foreach (outer() as $key => $value) {
        show($key, $value);
    }
});
$list = [1, 2];
foreach (references($list) as &$value) {
    $value *= 2;
}
show($list);
