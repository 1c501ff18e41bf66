<?php

// Closures over lists of associative records: array_map, array_filter, usort, array_reduce.
// check-size: 23

function generator_from(int $seed): Closure
{
    return function (int $bound) use (&$seed): int {
        $seed = ($seed * 1103515245 + 12345) & 0x7fffffff;
        return ($seed >> 8) % $bound;
    };
}

function compose(callable $first, callable $second): Closure
{
    return fn ($value) => $second($first($value));
}

function settle(array $orders, int $discount): int
{
    $price = compose(
        fn ($cents) => $cents - intdiv($cents * $discount, 100),
        fn ($cents) => $cents < 5000 ? $cents + 499 : $cents,
    );
    $open = array_filter($orders, fn ($order) => $order['quantity'] > 1);
    $bills = array_map(
        fn ($order) => ['id' => $order['id'], 'total' => $price($order['cents'] * $order['quantity'])],
        $open,
    );
    usort($bills, fn ($a, $b) => $b['total'] <=> $a['total'] ?: $a['id'] <=> $b['id']);
    return array_reduce($bills, fn ($sum, $bill) => ($sum * 31 + $bill['id'] + $bill['total']) % 1000000007, 0);
}

$rounds = (int) ($argv[1] ?? 400);
$random = generator_from(3);
$checksum = 0;
for ($round = 0; $round < $rounds; $round++) {
    $orders = array_map(
        fn ($id) => ['id' => $id, 'cents' => 100 + $random(9000), 'quantity' => $random(9)],
        range(1, 2000),
    );
    $checksum = ($checksum * 7 + settle($orders, $round % 30)) % 1000000007;
}
echo "checksum $checksum\n";
