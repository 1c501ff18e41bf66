<?php

// @dies Maximum execution time

function spin(int $n)
{
    while (true) {
        $n ^= 1;
    }
}

set_time_limit(1);
spin(0);
