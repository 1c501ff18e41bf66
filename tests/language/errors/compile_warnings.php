<?php

// @warns "continue" targeting switch

function never_called($a)
{
    switch ($a) {
        case 1:
            continue;
    }
    return "${a}";
}

// phpcs:ignore PEAR.Functions.ValidDefaultValue -- the deprecation is what is tested
function declaration($optional = 1, $required)
{
    return "${required}";
}

echo "ran\n";
