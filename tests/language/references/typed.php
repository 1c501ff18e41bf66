<?php

// @runs

require __DIR__ . '/../support/helpers.inc';

class Typed
{
    public int $number = PHP_INT_MAX;
    public ?string $text = null;
    public static float $ratio = 1.0;
    public int $unset;
}

$typed = new Typed();
$number = &$typed->number;
attempt(function () use (&$number) {
    $number++;
}, function () use (&$number) {
    return $number = '12';
}, function () use (&$number, $typed) {
    $typed->text = &$number;
}, function () use ($typed) {
    $alias = &$typed->unset;
}, function () {
    $alias = &Typed::$ratio;
    $alias = 3;
    return $alias;
});
