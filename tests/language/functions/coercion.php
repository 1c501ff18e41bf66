<?php

// @runs

require __DIR__ . '/../support/helpers.inc';

function scalar(int $i = 0, float $f = 0, string $s = '', bool $b = false, int|string|null $u = null)
{
    return func_get_args();
}

function back($value): int
{
    return $value;
}

function nothing(): int
{
}

foreach ([1, 1.0, 1.5, '1', '1x', 'x', true, null, []] as $value) {
    attempt(fn () => scalar($value), fn () => scalar(0, $value, $value, $value, $value), fn () => back($value));
    attempt(fn () => strlen($value));
}
attempt(fn () => nothing(), fn () => back());
