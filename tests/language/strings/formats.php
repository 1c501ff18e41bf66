<?php

// @runs

require __DIR__ . '/../support/helpers.inc';

set_error_handler(fn($level, $message) => print "$message\n");
$numbers = [
    0,
    7,
    -7,
    1234567,
    PHP_INT_MIN,
    0.0,
    -0.0,
    0.004,
    -0.004,
    0.5,
    1.005,
    2.675,
    -1.5,
    999.9996,
    1234567.891,
    1e13,
    1e20,
    INF,
    NAN,
];
$formats = [
    '%d',
    '%5d|',
    '%-5d|',
    '%05d',
    '%-05d',
    '%s',
    '%6s',
    '%06s',
    '%.1s',
    '%f',
    '%.0f',
    '%.2F',
    '%08.2f',
    '%-9.3f|',
    '%.f',
    '%x',
    '%04X',
];
foreach ([...$numbers, 'ab', '-1', '', null] as $value) {
    show(...array_map(fn($format) => sprintf($format, $value), $formats));
}
foreach (['', '100%%', '%%%s%%', '%', '%s%s', '%1$s', '%00d', '%ld', '%1100s', '%900s%900s', "a\0%s"] as $format) {
    attempt(fn() => md5(sprintf($format, "x$format")));
}
foreach ($numbers as $number) {
    show(
        number_format($number),
        number_format($number, 2),
        number_format($number, 3, ',', ' '),
        number_format($number, 1, '', '..'),
    );
    show(number_format($number, -2), number_format($number, 9), number_format($number, 2, null, null));
}
mt_srand(1);
$all = '';
for ($round = 0; $round < 20000; $round++) {
    $number = mt_rand(-99999999, 99999999) / (10 ** mt_rand(0, 9));
    $decimals = mt_rand(0, 8);
    $text = sprintf("%.{$decimals}f", $number);
    $all .= $text . number_format($number, $decimals) . serialize([$text + 0, $text * 3, $text < 10, (int) $text]);
}
show(md5($all));
foreach (
    [
    '-0',
    '-0.0',
    '-',
    '1.',
    '.5',
    '1.5.',
    '-1.50',
    '1.5e1',
    '0.1234567890123456',
    '-99999999999999999',
    ] as $text
) {
    attempt(
        fn() => [is_numeric($text), (int) $text, $text == 0, $text == '-1.5'],
        fn() => $text * 1,
        fn() => $text % 7,
        fn() => $text << 1,
    );
}

foreach (['', 'plain', '<a href="x">\'&amp;</a>', "é<\xff", "\0<"] as $text) {
    show(
        bin2hex(htmlspecialchars($text)),
        htmlspecialchars($text, ENT_QUOTES, 'utf-8'),
        htmlspecialchars($text, ENT_NOQUOTES),
    );
    show(htmlspecialchars($text, ENT_QUOTES | ENT_HTML5), htmlspecialchars($text, ENT_QUOTES, 'unknown'));
}
ini_set('default_charset', 'unknown');
show(htmlspecialchars('<'));
