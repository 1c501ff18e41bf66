<?php

// @runs

require __DIR__ . '/../support/helpers.inc';

leaks([
    'groups' => fn($text) => preg_match('/(?<a>k)(x)?(k)/', $text, $groups, PREG_OFFSET_CAPTURE),
    'all matches' => fn($text) => (
        preg_match_all('/(?<a>kk)/', $text, $groups) + preg_match_all('/(k)/', $text, $groups, PREG_SET_ORDER)
    ),
    'matches with a mark' => fn($text) => preg_match_all('/(kk)|k(*:m)/', $text, $groups),
    'replacing' => fn($text) => preg_replace('/(k)k/', '$1-', $text) . str_replace(['kk', 'a'], ['ab', 'cd'], $text),
    'characters' => fn($text) => preg_split('//u', $text, -1, PREG_SPLIT_NO_EMPTY),
    'formats' => fn($text) => sprintf("%5s$text", $text) . htmlspecialchars("<$text") . mb_strtoupper($text),
    'closures' => fn($text) => (fn() => fn() => $text)()(),
    'copies' => function ($text) {
        $map = [$text => $text, 5 => [$text]];
        $copy = $map;
        $copy["$text!"] = $text;
        $nothing = null;
        $nothing[$text][] = clone new Exception($text);
    },
]);
