<?php

// @dies Maximum execution time

function count_to(int $last)
{
    for ($i = 0; $i < $last; $i++);
}

set_time_limit(1);
count_to(PHP_INT_MAX);
