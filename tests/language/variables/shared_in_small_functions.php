<?php

// @runs

require __DIR__ . '/../support/helpers.inc';

function nextGlobal($step)
{
    global $state;
    return $state = (($state * 31) + $step) % 1009;
}

function nextStatic($step)
{
    static $count = 1;
    $count = ($count * 3) + $step;
    return $count;
}

function peeked()
{
    return $GLOBALS['state'] + 1;
}

function sumOfGlobals()
{
    for ($round = $sum = 0; $round < 3; $round++) {
        $sum += $GLOBALS['list'][$round] + $GLOBALS['state'];
        $GLOBALS['state'] = $round;
    }
    return $sum;
}

function kindOf($character)
{
    return match ($character) {
        '+', '-' => 'sum',
        '*', '1' => 'product',
        'long name' => 'name',
    };
}

function daysOf($month)
{
    switch ($month) {
        case 2:
            return 28;
        case 4:
        case 6:
        case 9:
            return 30;
    }
    return 31;
}

class Counter
{
    public static function next()
    {
        static $count = 0;
        return $count = $count + 1;
    }
}

class Subcounter extends Counter
{
}

$list = [1, 2, 3];
$state = 1;
foreach ([1, 2, 3, '4', 5, PHP_INT_MAX >> 12, 7, 8] as $round => $step) {
    attempt(fn() => [nextGlobal($step), nextStatic($step), peeked(), Counter::next(), Subcounter::next()]);
    show(sumOfGlobals());
    if ($round === 2) {
        $old = &$state;
        unset($state);
        $state = 5;
    }
}
show($old, $state);
foreach (['+', '*', '1', str_repeat('long name', 1), substr('a long name', 2), '?'] as $character) {
    attempt(fn() => kindOf("$character"));
}
foreach ([1, 2, 4, 9, 12] as $month) {
    show(daysOf($month), daysOf((int) "$month"));
}
attempt(fn() => call_user_func('kindOf', 1), fn() => call_user_func('daysOf', '2'));
unset($state);
attempt(fn() => @peeked(), fn() => nextGlobal(1));
