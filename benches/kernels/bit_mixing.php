<?php

// Hashing under PHP's integer rules: << wraps, >> keeps the sign, and * overflows into a float.
// check-size: 70001

function xorshift(int $state): int
{
    $state ^= $state << 13;
    $state ^= ($state >> 7) & 0x01ffffffffffffff;
    return $state ^ ($state << 17);
}

// A 32-bit product in two halves, because the whole one can leave the int range.
function multiply32($a, $b)
{
    return (($a & 0xffff) * $b + (((($a >> 16) * $b) & 0xffff) << 16)) & 0xffffffff;
}

function mix32($hash, $word)
{
    $word = multiply32($word, 0xcc9e2d51);
    $word = (($word << 15) | ($word >> 17)) & 0xffffffff;
    $hash ^= multiply32($word, 0x1b873593);
    $hash = (($hash << 13) | ($hash >> 19)) & 0xffffffff;
    return ($hash * 5 + 0xe6546b64) & 0xffffffff;
}

// Lets the product overflow, and folds the rounded float back into an int.
function fold($hash, $byte, &$overflows)
{
    $product = $hash * 33;
    if (is_float($product)) {
        $overflows++;
        $product = (int) ($product / 1099511627776.0);
    }
    return $product ^ $byte;
}

$rounds = (int) ($argv[1] ?? 6000000);
$state = 88172645463325252;
$mixed = 0;
$folded = 5381;
$overflows = 0;
for ($i = 0; $i < $rounds; $i++) {
    $state = xorshift($state);
    $mixed = mix32($mixed, $state & 0xffffffff);
    $folded = fold($folded, ($state >> 56) & 0xff, $overflows);
}
printf("state %d\nmixed %08x\nfolded %d after %d overflows\n", $state, $mixed, $folded, $overflows);
