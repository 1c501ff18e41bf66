<?php

// @runs

require __DIR__ . '/../support/helpers.inc';

function casts(int $left, int $right)
{
    return [(int) ($left / $right), floor($left / $right), ceil($left / $right), ($left / $right) * 1.0];
}

function castsByConstants(int $left)
{
    show((int) ($left / -1), floor($left / -1));
    return [(int) ($left / 3), (int) ($left / -7), floor($left / 2), (float) ($left / -1000), 0.5 - ($left / 10)];
}

function extremes($left, $right)
{
    return [min($left, $right), max($left, $right), min($left, $right, 1), max($left, $right, 1), $left ** 2];
}

function updates($start, $operand)
{
    $list = [$start, $start, $start, $start];
    $object = new class ($start) {
        public int $whole = PHP_INT_MAX - 1;
        public ?float $part = null;

        public function __construct(
            public $any,
        ) {
        }
    };
    attempt(function () use ($list, $operand) {
        return [$list[0] += $operand, $list[1]++, --$list[2], $list[3] /= $operand, $list];
    });
    attempt(fn() => [$object->any *= $operand, $object->any++, $object->part += $operand, $object->whole += $operand]);
}

$integers = [0, 1, -1, 7, -7, 2 ** 52 - 1, 2 ** 52, 2 ** 53 + 1, -2 ** 53 - 3, 3 * (2 ** 60 + 1), PHP_INT_MAX];
foreach ([...$integers, PHP_INT_MIN] as $left) {
    show(castsByConstants($left));
    foreach ($integers as $right) {
        attempt(fn() => casts($left, $right));
    }
}
$numbers = [0, 0.0, -0.0, 1, 1.0, 2.5, -3, 3037000500, PHP_INT_MAX, (float) PHP_INT_MAX, INF, NAN];
foreach ($numbers as $left) {
    foreach ($numbers as $right) {
        show(extremes($left, $right));
    }
}
foreach ([null, true, 3, 1.5, '4', PHP_INT_MAX] as $start) {
    foreach ([null, true, false, 2, 0.5, '7', PHP_INT_MAX] as $operand) {
        updates($start, $operand);
    }
}
