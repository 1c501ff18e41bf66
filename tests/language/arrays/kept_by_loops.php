<?php

// @runs

require __DIR__ . '/../support/helpers.inc';

function accumulated(array $list, int $end)
{
    for ($i = 1; $i < $end; $i++) {
        $list[$i] = $list[$i - 1] + ($list[$i] ?? 1);
    }
    return $list;
}

function doubled(array $list, int $end)
{
    for ($i = 0; $i < $end; $i++) {
        $list[] = $list[$i] * 2;
    }
    return $list;
}

function scattered(array $list, array $keys)
{
    $before = $list;
    for ($i = 0; $i < count($keys); $i++) {
        $list[$keys[$i]] = ($list[$i] ?? 0) + ($before[$i] ?? 0) + $i;
    }
    return [$before, $list];
}

function shift(array &$target, array &$source, int $end)
{
    for ($i = 0; $i < $end; $i++) {
        $target[$i + 1] = $source[$i] + 1;
    }
}

function add_rows(array $rows, int $to, int $from)
{
    for ($i = 0; $i < 12; $i++) {
        $rows[$to][$i + 1] = $rows[$from][$i] + 1;
    }
    return $rows;
}

$gapped = range(1, 6);
unset($gapped[2]);
$shared = 5;
$lists = [
    [], [1], range(1, 8), range(1, 70), $gapped, [1, &$shared, 3], [1, 2.5, '3'], [1 => 2, 0 => 1], [PHP_INT_MAX, 1],
];
foreach ($lists as $list) {
    $first = $second = $third = $list;
    shift($first, $first, 12);
    shift($second, $third, 3);
    echo json_encode([
        accumulated($list, 0),
        accumulated($list, 20),
        doubled($list, 20),
        scattered($list, [2, 9, 7, 40, 3, -1, 0]),
        add_rows([$list, $list], 0, 0),
        add_rows([$list, range(0, 12)], 0, 1),
        [$first, $second, $third, $list, $shared],
    ]), "\n";
}
