<?php

// @dies Allowed memory size

function hoard()
{
    while (true) {
        $kept[] = str_repeat('x', 1 << 20);
    }
}

hoard();
