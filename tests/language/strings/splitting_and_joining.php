<?php

// @runs

namespace App;

require __DIR__ . '/../support/helpers.inc';

foreach (['', ',', 'a', ',a,,b,', str_repeat('xy,', 20), "é,\0,"] as $text) {
    attempt(fn () => explode(',', $text), fn () => explode(',,', $text), fn () => explode('', $text));
}
$shared = 'r';
$gapped = ['a', 'b', 'c'];
unset($gapped[1]);
foreach ([[], ['a'], ['', ''], ['a', 1, 2.5], ['a', &$shared], $gapped, ['k' => 'a', 'b'], ['a', []]] as $parts) {
    attempt(fn () => implode('', $parts), fn () => implode(' – ', $parts));
}
show(...array_map(fn ($number) => dechex($number), [0, 9, 255, -1, PHP_INT_MAX, PHP_INT_MIN]));

// Each length meets a capital at each place, beside the bytes next to the alphabet.
for ($length = 0; $length <= 17; $length++) {
    $plain = substr(str_repeat("@[`{\xC1\xDA", 3), 0, $length);
    $lowered = [strtolower($plain)];
    for ($place = 0; $place < $length; $place++) {
        $lowered[] = strtolower(substr_replace($plain, $place % 2 ? 'A' : 'Z', $place, 1));
        $lowered[] = strtolower(substr("{$plain}ZZZ", 0, $place));
    }
    echo $length, ' ', md5(serialize($lowered)), "\n";
}
