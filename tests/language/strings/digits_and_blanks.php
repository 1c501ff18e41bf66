<?php

// @runs

namespace App;

require __DIR__ . '/../support/helpers.inc';

$texts = ['0', '7', '007', '', ' 7', '7 ', '-7', '1e2', '7a', '999999999999999999', '9999999999999999999'];
foreach ($texts as $text) {
    show((int) $text, is_numeric($text), $text == 7, $text < '10', $text >= 7.5, $text & '3');
    attempt(fn () => $text + 1, fn () => $text * $text, fn () => 21 / $text, fn () => 1.5 - $text, fn () => 9 % $text);
}
foreach (["\0\v a\f \t\r\n", '', '  ', '..a.', 'a'] as $text) {
    show(...array_map('bin2hex', [trim($text), ltrim($text), rtrim($text), trim($text, '.'), rtrim($text, ' ..a')]));
}
$word = 'b';
$object = new \stdClass();
foreach ([1, '1', 'b', 1.0, $object, new \stdClass()] as $wanted) {
    $list = [1, &$word, $object];
    show(in_array($wanted, $list, true), in_array($wanted, [1.0, 'c'], $word === 'b'));
}
