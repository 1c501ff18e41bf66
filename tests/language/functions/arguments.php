<?php

// @runs

require __DIR__ . '/../support/helpers.inc';

function named($a, $b = new stdClass(), $c = PHP_INT_SIZE, ...$rest)
{
    $a = 'changed';
    return [func_num_args(), func_get_args(), $rest];
}

function extra($a)
{
    return [func_get_arg(2), func_get_args()];
}

attempt(
    fn () => named(1, c: 3),
    fn () => named(...[1, 2], ...['c' => 3, 'z' => 4]),
    fn () => named(1, 2, 3, 4, k: 5),
    fn () => named(1, a: 2),
    fn () => named(b: 2),
    fn () => extra(1, 2, 3),
    fn () => extra(1, nope: 2),
    fn () => array_slice(array: [1, 2], offset: 1, preserve_keys: true),
    fn () => missing(show('not evaluated')),
);
