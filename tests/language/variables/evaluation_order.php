<?php

// @runs

require __DIR__ . '/../support/helpers.inc';

function order()
{
    $a = 1;
    show($a + $a++, $a + $a + $a++, $a . ($a = 'x'));
    $i = 0;
    $list[$i++] = $i++;
    $list[$i] = $i = 7;
    $list[show('key')][show('inner')] = show('value');
    $list[show('once')] ??= show('default');
    show($list, [$i, $i++, $i], $i > $i--, $undefined1 > $undefined2);
}

order();
