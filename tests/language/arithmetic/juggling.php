<?php

// @runs

require __DIR__ . '/../support/helpers.inc';

$values = [null, true, 0, 1.5, '', '1', '1e1', '5 apples', 'abc', [], [1], new stdClass()];
foreach ($values as $a) {
    attempt(fn () => ++$a, fn () => --$a, fn () => ~$a, fn () => +$a, fn () => (int) $a, fn () => (array) $a);
    foreach ($values as $b) {
        attempt(fn () => $a + $b, fn () => $a . $b, fn () => $a | $b, fn () => [$a == $b, $a < $b, $a > $b]);
    }
}
