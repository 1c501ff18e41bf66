<?php

// @runs

require __DIR__ . '/../support/helpers.inc';

function write(string $text, $offset, $value)
{
    $copy = $text;
    $result = $text[$offset] = $value;
    return [$text, $copy, $result];
}

$text = 'abc';
foreach ([0, -1, 5, -5, '1', '1x', 'x', 1.7, null, true] as $offset) {
    attempt(fn () => $text[$offset], fn () => [isset($text[$offset]), $text[$offset] ?? 'none']);
    attempt(fn () => write($text, $offset, 'XY'), fn () => write($text, $offset, ''));
}
attempt(fn () => $text[] = 'd', fn () => $text[0] .= 'd', fn () => $text[0][0] = 'd', fn () => $text[0]++);
