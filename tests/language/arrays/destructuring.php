<?php

// @runs

require __DIR__ . '/../support/helpers.inc';

[$a, [, $b], $c] = [1, [2, 3]];
['x' => $x, show('y') => $list[show(0)]] = ['x' => 4, 'y' => 5];
[$a, $b] = [$b, $a];
show($a, $b, $c, $x, $list);
$pair = [1, 2];
[$pair, $second] = $pair;
[$none] = null;
[$character] = 'text';
show($pair, $second, $none, $character);
$rows = [[1, [2]], [3, [4]]];
foreach ($rows as [&$first, [$inner]]) {
    $first += $inner;
}
show($rows, [...[1, 'k' => 2], ...new ArrayIterator(['k' => 3, 4])]);
attempt(fn () => [...$x]);
