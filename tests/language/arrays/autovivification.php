<?php

// @runs

require __DIR__ . '/../support/helpers.inc';

foreach ([null, false, true, 0, '', 'text', new stdClass()] as $value) {
    attempt(fn () => $value['a']['b'], fn () => [$value['a'][] = 1, $value], fn () => [$value['n']++, $value]);
    attempt(function () use ($value) {
        unset($value['a']['b']);
        return $value;
    });
}

foreach ([null, false, 0] as $own) {
    attempt(fn () => $own[$own] = 1);
}
