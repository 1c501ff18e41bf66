<?php

// @runs

require __DIR__ . '/../support/helpers.inc';

function change(array $list)
{
    $list[0][] = 'inner';
    $list[] = $list;
    return $list;
}

$a = [[1]];
$b = $a;
$b[0][0]++;
show(change($a), $a, $b);
$a[0] = $a;
$reference = &$b[0];
$c = $b;
$reference = 'shared';
show($a, $c);
