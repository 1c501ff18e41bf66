<?php

// @runs

require __DIR__ . '/../support/helpers.inc';

set_error_handler(fn($level, $message) => print "$message\n");

function all($x)
{
    attempt(
        fn() => [
            ceil($x),
            round($x),
            round($x, 2),
            round($x, 12),
            sin($x),
            cos($x),
            tan($x),
            atan($x),
            exp($x),
            log($x),
        ],
        fn() => [atan2($x, 2), fmod($x, 0.75), fmod(1, $x), pow($x, 0), pow($x, 2), pow($x, 19), $x ** 2, $x ** 3],
        fn() => ["$x", "<$x>", $x . '|' . $x . '|'],
    );
}

$numbers = [
    0,
    -3,
    10,
    3037000500,
    PHP_INT_MIN,
    0.0,
    -0.0,
    -0.3,
    0.5,
    1.005,
    2.5,
    0.0001,
    0.00001,
    0.1 + 0.2,
    9999999999.9999,
    1e10,
    1e15,
    1e200,
];
foreach ([...$numbers, INF, NAN, '1.5', 'a', null, true, []] as $x) {
    all($x);
}
foreach ([17, -1, 3] as $precision) {
    ini_set('precision', $precision);
    show(implode(' ', array_map(fn($x) => "$x", [0.1, 1234.5, 0.1 + 0.2])));
}
ini_restore('precision');

mt_srand(2);
$digest = hash_init('md5');
for ($round = 0; $round < 200000; $round++) {
    $x = mt_rand(-999999999, 999999999) / (10 ** mt_rand(0, 9));
    $digits = mt_rand() . mt_rand() . mt_rand(0, 99);
    hash_update(
        $digest,
        pack('d*', $x ** 2, round($x), round($x, 1), round($x, 4)) . $x . serialize([$digits + 0, "-$digits" * 1]),
    );
}
show(hash_final($digest));
foreach (
    [
    '9223372036854775807',
    '9223372036854775808',
    '-9223372036854775808',
    '-9223372036854775809',
    str_repeat('0', 30),
    str_repeat('9', 400),
    ] as $text
) {
    show($text + 0, is_numeric($text), (int) $text, $text == '9223372036854775809');
}
