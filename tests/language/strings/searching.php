<?php

// @runs

require __DIR__ . '/../support/helpers.inc';

set_error_handler(fn($level, $message) => print "$message\n");
$texts = ['', 'a', 'aaa', 'Ab ab', '12', " \t\v", "a\0b", 'é1', 'abcabcabc'];
foreach ($texts as $text) {
    show(
        ctype_alpha($text),
        ctype_digit($text),
        ctype_alnum($text),
        ctype_space($text),
        strtoupper($text),
        implode('-', [$text]),
    );
    show(strtr($text, 'ab', 'ba'), strtr($text, 'aab', 'xy'), strtr($text, '', 'x'), strtr($text, $text . 'c', 'xyz'));
    foreach (['', 'a', 'aa', 'ab', "\0", 'a..c'] as $part) {
        show(
            strspn($text, $part),
            strcspn($text, $part),
            strspn($text, $part, 1),
            strcspn($text, $part, 3),
            strspn($text, $part, -1),
        );
        show(str_replace($part, '', $text), str_replace($part, 'aXa', $text), trim($text, $part), rtrim($text, $part));
        show(
            str_replace([$part, 'X'], 'XX', $text),
            str_replace([$part, 'b'], ['b', 'c'], $text),
            str_replace([$part, 'b'], ['b'], $text),
        );
        attempt(
            fn() => strpos($text, $part, 2),
            fn() => str_replace($part, [], $text),
            fn() => str_replace([1, $part], [2, 3], $text),
        );
    }
    attempt(fn() => [str_repeat($text, 0), str_repeat($text, 1), str_repeat($text, 3)], fn() => str_repeat($text, -1));
}

foreach (['UTF-8', 'UCS-2'] as $default) {
    mb_internal_encoding($default);
    foreach (['', 'Ab cD', 'long ASCII text', 'Éa', "eight by\xff"] as $text) {
        show(
            mb_strlen($text),
            mb_strlen($text, 'utf-8'),
            mb_strlen($text, 'UCS-2'),
            mb_check_encoding($text),
            mb_check_encoding($text, null),
        );
        show(bin2hex(mb_strtolower($text)), bin2hex(mb_strtoupper($text, 'UTF-8')));
        foreach ([0, 2, 9, -2, -99] as $offset) {
            show(...array_map(fn($length) => bin2hex(mb_substr($text, $offset, $length)), [null, 0, 1, 99, -1, -99]));
        }
        attempt(fn() => mb_strlen($text, 'unknown'));
    }
}
