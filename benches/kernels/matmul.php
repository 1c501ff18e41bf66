<?php

// Matrix products on nested arrays of floats, untyped.
// check-size: 97

function make_matrix($n, $salt)
{
    $m = [];
    for ($i = 0; $i < $n; $i++) {
        for ($j = 0; $j < $n; $j++) {
            $m[$i][$j] = (($i * $salt + $j * 7 + $i * $j) % 19 - 9) / 7.0;
        }
    }
    return $m;
}

// Row by column: reads only.
function multiply($a, $b)
{
    $n = count($a);
    $c = [];
    for ($i = 0; $i < $n; $i++) {
        $row = [];
        for ($j = 0; $j < $n; $j++) {
            $sum = 0;
            for ($k = 0; $k < $n; $k++) {
                $sum += $a[$i][$k] * $b[$k][$j];
            }
            $row[] = $sum;
        }
        $c[] = $row;
    }
    return $c;
}

// Row by row: writes into the nested result.
function multiply_in_place($a, $b)
{
    $n = count($a);
    $c = array_fill(0, $n, array_fill(0, $n, 0.0));
    foreach ($a as $i => $row) {
        foreach ($row as $k => $factor) {
            foreach ($b[$k] as $j => $value) {
                $c[$i][$j] += $factor * $value;
            }
        }
    }
    return $c;
}

$n = (int) ($argv[1] ?? 270);
$a = make_matrix($n, 3);
$product = multiply_in_place(multiply($a, make_matrix($n, 11)), $a);
$trace = 0.0;
$total = 0.0;
foreach ($product as $i => $row) {
    $trace += $row[$i];
    $total += array_sum($row);
}
printf("trace %.4f\nsum %.4f\n", $trace, $total);
