<?php

// @runs

require __DIR__ . '/../support/helpers.inc';

function counter()
{
    static $count = 0, $log = [];
    global $total, $made;
    $made = $log[] = ++$count;
    $total += $count;
    return $log;
}

class Base
{
    public static function next()
    {
        static $n = 0;
        return ++$n;
    }
}

class Derived extends Base
{
}

$total = 10;
counter();
show(counter(), $total, $made, Base::next(), Derived::next());
show((new ReflectionFunction('counter'))->getStaticVariables());
$GLOBALS['fresh']['k'] = 1;
unset($GLOBALS['total']);
show($fresh, isset($total), isset($GLOBALS['made']), $_SERVER['argc']);
