<?php

// @runs

require __DIR__ . '/../support/helpers.inc';

function joinings($left, $right)
{
    $own = "$left" . '';
    $own .= $right;
    $shared = $own;
    $own .= $right;
    $own .= $own;
    $table = [$left . $right => 1, $left . $right . ':' => 2, $left . $right . 'a long suffix' => 3];
    return json_encode([$left, $own, $shared, $table, isset($table[implode([$left, $right])]), (string) $right]);
}

function kinds($text, $part)
{
    return [
        strpos($text, $part),
        str_contains($text, $part),
        str_starts_with($text, $part),
        str_ends_with($text, $part),
        ctype_digit($text),
        ctype_alpha($text),
        ctype_alnum($text),
        ctype_space($text),
        $text == 'abc',
        (int) $part,
    ];
}

$pieces = [0, 9, 10, -1, 4321, 10000, 999999, 9999999, 10000000, "\0", "\xc3\xa9"];
for ($length = 0; $length <= 17; $length++) {
    $pieces[] = substr('abcdefghijklmnopqrstuvwxyz', 0, $length);
}
foreach ($pieces as $left) {
    $all = '';
    foreach ($pieces as $right) {
        $all .= joinings($left, $right);
    }
    show($left, md5($all));
}
$wrong = 0;
for ($number = 0; $number < 11000000; $number += 1 + ($number >> 10)) {
    $wrong += (int) ('#' . $number !== '#' . number_format($number, 0, '', ''));
}
show($wrong);
foreach (['', 'a', 'abc', '12', '1a', " \t", "\0", "\xe9", 'abcdefgh', "0123456789abcdefghij\0"] as $text) {
    foreach (['', 'a', 'h', '7', "\0", "\1", 'bc'] as $part) {
        echo json_encode(kinds(str_repeat($text, 1), $part));
    }
    echo "\n";
}
show(implode(',', [1, -20, PHP_INT_MIN]), implode('', [7]), implode(', ', [1, '2', 3.5]), implode('---', [1, 2]));
