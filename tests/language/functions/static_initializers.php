<?php

// @runs
// @needs 8.3

function next_number(int $start): int
{
    static $number = print("once\n") ? $start * 2 : 0, $fixed = [1];
    return $number++ + count($fixed);
}

function recurring(int $depth): string
{
    static $text = $depth > 0 ? recurring($depth - 1) . 'outer' : 'inner';
    return $text;
}

class Colour
{
    public const RED = 'red';
}

$name = 'RED';
echo next_number(5), next_number(9), recurring(2), Colour::{$name}, "\n";
