<?php

// @runs

declare(strict_types=1);

require __DIR__ . '/../support/helpers.inc';

function half(float $number): int
{
    return $number > 2 ? $number / 2 : 1;
}

attempt(fn () => half(1), fn () => half(4), fn () => half('1'), fn () => strlen(1), fn () => array_map('half', ['1']));
