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

function declaration($optional = 1, $required)
{
    return "${required}";
}

echo "ran\n";
