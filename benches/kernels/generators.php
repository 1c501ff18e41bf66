<?php

// A lazy pipeline of generators, with keys, yield from and send().
// check-size: 100003

function readings(int $seed, int $count): Generator
{
    for ($i = 0; $i < $count; $i++) {
        $seed = ($seed * 1103515245 + 12345) & 0x7fffffff;
        yield $i => ($seed >> 8) % 1000;
    }
}

function chain(iterable $first, iterable $second): Generator
{
    yield from $first;
    yield from $second;
}

function within(iterable $values, int $low, int $high): Generator
{
    foreach ($values as $key => $value) {
        if ($value >= $low && $value <= $high) {
            yield $key => $value;
        }
    }
}

function smoothed(iterable $values): Generator
{
    $level = 0;
    foreach ($values as $key => $value) {
        $level = ($level * 3 + $value) >> 2;
        yield $key => $level;
    }
}

function changes(iterable $values): Generator
{
    $previous = null;
    foreach ($values as $key => $value) {
        if ($previous !== null) {
            yield $key => $value - $previous;
        }
        $previous = $value;
    }
}

function digest(): Generator
{
    $sum = 0;
    while (true) {
        $value = yield $sum;
        $sum = ($sum * 31 + $value) & 0xfffffff;
    }
}

$count = (int) ($argv[1] ?? 3000000);
$digest = digest();
$rises = 0;
foreach (changes(smoothed(within(chain(readings(1, $count), readings(2, $count)), 100, 899))) as $key => $change) {
    if ($change > 0) {
        $rises++;
    }
    $digest->send($key + abs($change));
}
echo "rises $rises\ndigest {$digest->current()}\n";
