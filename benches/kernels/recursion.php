<?php

// Recursive calls: typed, untyped, mutual, and with a reference parameter.
// check-size: 27

function fib(int $n): int
{
    return $n < 2 ? $n : fib($n - 1) + fib($n - 2);
}

function tak($x, $y, $z)
{
    if ($y >= $x) {
        return $z;
    }
    return tak(tak($x - 1, $y, $z), tak($y - 1, $z, $x), tak($z - 1, $x, $y));
}

function female(int $n): int
{
    return $n === 0 ? 1 : $n - male(female($n - 1));
}

function male(int $n): int
{
    return $n === 0 ? 0 : $n - female(male($n - 1));
}

function hanoi($disks, $from, $to, $via, &$trace)
{
    if ($disks == 0) {
        return;
    }
    hanoi($disks - 1, $from, $via, $to, $trace);
    $trace = ($trace * 7 + $from * 3 + $to) & 0xffffff;
    hanoi($disks - 1, $via, $to, $from, $trace);
}

$n = (int) ($argv[1] ?? 35);
$trace = 0;
hanoi($n - 13, 0, 2, 1, $trace);
echo 'fib ', fib($n), "\n";
echo 'tak ', tak($n - 7, 18, 9), "\n";
echo 'female ', female($n * 3), "\n";
echo "hanoi $trace\n";
