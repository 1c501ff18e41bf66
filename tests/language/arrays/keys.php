<?php

// @runs

require __DIR__ . '/../support/helpers.inc';

foreach ([1, '1', '01', '-0', 1.9, true, null, PHP_INT_MAX, -5, [], new stdClass(), STDIN] as $key) {
    attempt(fn () => [$key => 'a', 'b'], fn () => [1 => 'x'][$key], fn () => isset([1 => 'x'][$key]));
    attempt(function () use ($key) {
        $list = [];
        $list[$key] ??= 1;
        $list[$key] += 2;
        $list[] = 3;
        unset($list[$key]);
        return $list;
    });
}
