<?php

// @warns Undefined variable $second

function lines($object)
{
    $sum = $first
        + $second;
    $list = [
        $third,
        $object
            ->a
            ->b,
    ];
    return strlen(
        $fourth
    );
}

lines(null);

eval(<<<'PHP'
    echo basename(__FILE__), "\n";
    PHP);
$joined = <<<TEXT
    text
    TEXT . [];
