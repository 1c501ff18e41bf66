<?php

// @runs
// A key that native code hashes has to be found by Zend's functions, and the other way round.

function keys(): Generator
{
    foreach (["az~\x7f\x01 Q", "\0", "caf\xc3\xa9s", "abcdefgh\xff", "\x80bcdefghijklmnopqrstuvw"] as $letters) {
        for ($length = 0; $length <= 33; $length++) {
            yield substr(str_repeat($letters, 40), 0, $length);
        }
    }
}

$byZend = array_flip(iterator_to_array(keys()));
$native = [];
foreach (keys() as $position => $key) {
    echo $byZend[$key] ?? 'missing', ' ';
    $native[$key] = $position;
}
echo "\n";
var_dump(array_diff_key($native, $byZend), array_diff_key($byZend, $native), $native === $byZend);
