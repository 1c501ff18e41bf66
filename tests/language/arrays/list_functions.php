<?php

// @runs

require __DIR__ . '/../support/helpers.inc';

$shared = 'shared';
$lone = [1, 2];
$alias = &$lone[0];
unset($alias);
$gappy = [1, 2, 3];
unset($gappy[1]);
$popped = [1, 2, 3];
unset($popped[2]);
$lists = [[], [1], range(1, 9), ['a' => 1, 2], [1, &$shared], $lone, $gappy, $popped];

function with_next(array $list): string
{
    $list[] = 'next';
    ob_start();
    var_dump($list);
    return preg_replace('/\s+/', '', ob_get_clean());
}

foreach ($lists as $list) {
    foreach ([[0, null], [1, null], [1, 1], [1, 99], [0, 0], [-1, null], [0, -1], [9, null]] as [$offset, $length]) {
        echo with_next(array_slice($list, $offset, $length)), "\n";
    }
    foreach ($lists as $other) {
        echo with_next(array_merge($list, $other)), with_next(array_merge($list, [], $other)), "\n";
        echo with_next([...$list, 0, ...$other]), with_next([5 => 0, ...$list]), "\n";
    }
    show(end($list), key($list));
    uasort($list, fn($first, $second) => $second <=> $first);
    show($list);
}
show(
    range(3, 3),
    range(3, 1),
    range(PHP_INT_MAX - 1, PHP_INT_MAX),
    count(range(0, 2000)),
    str_split(''),
    str_split("a\0é"),
);
attempt(fn() => range(PHP_INT_MIN, PHP_INT_MAX));

foreach (["\0", ' ', '?', '@', "\x7f", "\xbf", '', '  ', '1', 1, null] as $value) {
    show(
        in_array($value, ["\0", ' ', '1', '?', "\x7f"], true),
        in_array($value, ['@', "\xbf"], true),
        in_array($value, [], true),
    );
}
